#include "vm/jit/profile/liveness.h"

#include <ranges>

#include "vm/model/operands.h"

namespace minphp::jit {
namespace {

// Calls `visit` with the index and the role of each slot that the instruction names.
template <typename Visit>
void for_each_slot(const Instruction& pc, Visit visit) {
  const OpInfo& info = info_of(pc.op);
  const auto operand = [&](OperandType type, OperandKind kind, std::int32_t offset) {
    const OperandRole role = role_of(type);
    if (role == OperandRole::None || role >= OperandRole::Target || kind > OperandKind::Temporary) return;
    const std::uint32_t index = index_of_slot(offset);
    visit(index, role);
    if (type == OperandType::Callee || type == OperandType::NewCallee) visit(index + 1, role);
    if (type == OperandType::Receiver && pc.kind_c() == OperandKind::Other) visit(index - 1, role);
    if (pc.op == Op::AddArgument && role == OperandRole::Edit) {
      visit(index - 1, OperandRole::Read);
      visit(index - 2, OperandRole::Read);
    }
  };
  if (!pc.has(Instruction::discards_result) || info.a != OperandRole::Write) operand(info.types[0], pc.kind_a(), pc.a);
  operand(info.types[1], pc.kind_b(), pc.b);
  operand(info.types[2], pc.kind_c(), pc.c);
  for (const ListedOperand listed : listed_operands(pc)) {
    if (listed.kind() != OperandKind::Constant) visit(index_of_slot(listed.offset()), OperandRole::Read);
  }
}

void put(std::span<std::uint64_t> set, std::uint32_t slot) { set[slot / 64] |= std::uint64_t{1} << (slot % 64); }

}  // namespace

Liveness::Liveness(const Profile& profile)
    : function_(profile.function),
      width_((slot_count_of(function_) / 64) + 1),
      sets_((function_.code->lines.size() + 1) * width_),
      always_(width_) {
  const FunctionCode& code = *function_.code;
  const std::size_t visible = profile.is_exposed ? function_.local_count : code.parameters.size();
  for (std::uint32_t slot = 0; slot < first_local_index + visible; ++slot) put(always_, slot);
  if (const auto rest = code.rest_slot()) put(always_, first_local_index + *rest);

  std::vector<Instruction*> after_finally;
  for (Instruction* pc = function_.entry; pc < function_.words.get() + code.lines.size(); pc += length_of(*pc)) {
    instructions_.push_back(pc);
    if (pc->op == Op::CallFinally) after_finally.push_back(pc + 1);
  }
  const bool may_cycle = !code.regions.empty() || std::ranges::any_of(instructions_, [](Instruction* pc) {
    return jump_target(*pc) != nullptr && jump_target(*pc) <= pc;
  });
  std::vector<std::uint64_t> live(width_);
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (Instruction* pc : instructions_ | std::views::reverse)
      has_changed = (update(*pc, after_finally, live) && may_cycle) || has_changed;
  }
}

bool Liveness::update(Instruction& pc, std::span<Instruction* const> after_finally, std::span<std::uint64_t> live) {
  const auto set_at = [this](const Instruction* at) { return &sets_[(at - function_.words.get()) * width_]; };
  const auto join = [&](const std::uint64_t* set) {
    for (std::size_t word = 0; word < width_; ++word) live[word] |= set[word];
  };
  const OpInfo& info = info_of(pc.op);
  std::ranges::fill(live, 0);
  if (const Instruction* target = jump_target(pc)) join(set_at(target));
  // An IterateNext assigns only if it jumps.
  if (!info.has(effect::ends) && pc.op != Op::IterateNext) join(set_at(&pc + length_of(pc)));
  for_each_slot(pc, [live](std::uint32_t slot, OperandRole role) {
    if (role == OperandRole::Write) live[slot / 64] &= ~(std::uint64_t{1} << (slot % 64));
  });
  if (pc.op == Op::IterateNext) join(set_at(&pc + 1));
  if (pc.op == Op::JumpTable) {
    for (const auto [key, offset] : constant_at(&pc, pc.c).as_array())
      join(set_at(jump_from(&pc, static_cast<std::int32_t>(offset.as_int()))));
  }
  for (const Instruction* back : pc.op == Op::EndFinally ? after_finally : std::span<Instruction* const>())
    join(set_at(back));
  // It stands for the YieldNext when that has yielded.
  for_each_slot(pc, [&](std::uint32_t slot, OperandRole role) {
    if (role != OperandRole::Write || pc.op == Op::YieldFrom) put(live, slot);
  });
  const auto at = static_cast<std::uint32_t>(&pc - function_.words.get());
  for (const minphp::Region& region : function_.code->regions) {
    if (at < region.start || at >= region.end) continue;
    const bool has_handler = region.kind == minphp::Region::Kind::Catch || region.kind == minphp::Region::Kind::Finally;
    has_handler ? join(set_at(function_.words.get() + region.handler)) : put(live, first_local_index + region.slot);
  }
  join(always_.data());
  if (std::equal(live.begin(), live.end(), set_at(&pc))) return false;
  std::ranges::copy(live, set_at(&pc));
  return true;
}

const Liveness::Loop& Liveness::loop_at(Instruction* header) {
  Loop& loop = loops_[header];
  if (loop.last != nullptr) return loop;
  const auto first = std::ranges::lower_bound(instructions_, header);
  for (Instruction* pc : std::span(first, instructions_.end())) loop.last = jump_target(*pc) == header ? pc : loop.last;
  loop.reads.resize(slot_count_of(function_));
  loop.writes.resize(slot_count_of(function_));
  for (auto pc = first; pc != instructions_.end() && *pc <= loop.last; ++pc) {
    for_each_slot(**pc, [&](std::uint32_t slot, OperandRole role) {
      if (role != OperandRole::Write) loop.reads[slot] = true;
      // To write to a property leaves the variable as it is.
      if (role == OperandRole::Write || (role == OperandRole::Edit && info_of((*pc)->op).family != OpFamily::Property))
        loop.writes[slot] = true;
    });
  }
  return loop;
}

}  // namespace minphp::jit
