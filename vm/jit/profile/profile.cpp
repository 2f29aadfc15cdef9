#include "vm/jit/profile/profile.h"

#include "vm/engine/modules.h"
#include "vm/engine/vm.h"
#include "vm/model/operands.h"

namespace minphp::jit {
namespace {

// A built-in that looks at its caller's variables refuses to be called but by its name.
bool exposes_variables(Vm& vm, const Instruction& pc) {
  constexpr Effects by_name = effect::may_read_locals | effect::may_write_locals;
  const auto names_such = [&](OperandKind kind, std::int32_t offset) {
    return kind == OperandKind::Constant && facts_of_builtin(vm, constant_at(&pc, offset).as_string()).has(by_name);
  };
  if (pc.op == Op::CallFunction || pc.op == Op::FindFunction)
    return names_such(pc.kind_b(), pc.b) || names_such(pc.kind_c(), pc.c);
  const bool is_global =
      pc.op == Op::GetGlobals || ((pc.op == Op::VariablePlace || pc.op == Op::GetVariable) && pc.c != 0);
  return info_of(pc.op).has(by_name) && !is_global;
}

}  // namespace

bool Targets::add(std::uintptr_t identity) {
  auto* found = std::ranges::find(list, identity, &Target::identity);
  if (found == list.end()) {
    if (list.size() == most) return !std::exchange(are_too_many, true);
    list.push_back({identity, 1});
    return true;
  }
  ++found->count;
  if (found != list.begin() && found->count > found[-1].count) std::swap(*found, found[-1]);
  return false;
}

Profile::Profile(Vm& vm, Function& of)
    : function(of), is_exposed(of.code->kind == FunctionCode::Kind::Script), words_(of.code->lines.size() + 1) {
  // The translator copies all slots at each branch.
  constexpr std::size_t most_slots = 1000;
  constexpr std::size_t most_slots_by_words = 4'000'000;
  is_too_large = slot_count_of(of) > most_slots || slot_count_of(of) * words_.size() > most_slots_by_words;
  // Any built-in that opens a URL writes this variable.
  is_exposed = is_exposed ||
               std::ranges::any_of(of.code->locals, [](const String& name) { return name == "http_response_header"; });
  for (Instruction* pc = of.entry; pc < of.words.get() + of.code->lines.size(); pc += length_of(*pc)) {
    is_exposed = is_exposed || exposes_variables(vm, *pc);
    yields_keys = yields_keys || pc->op == Op::YieldFrom || (pc->op == Op::Yield && pc->kind_c() != OperandKind::Other);
    if (const Instruction* target = jump_target(*pc); target != nullptr && target <= pc)
      has_loops = at(target).is_loop_header = true;
  }
  of.starts_with_loop = at(of.entry).is_loop_header;
}

std::size_t Profile::bytes() const {
  // A deque starts with a block of 512 bytes, and a few words have targets.
  return sizeof(Profile) + 600 + (words_.size() * (sizeof(Seen) + (sizeof(Targets) / 4)));
}

}  // namespace minphp::jit
