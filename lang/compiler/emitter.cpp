#include "lang/compiler/emitter.h"

#include <algorithm>

namespace minphp {
namespace {

constexpr std::int32_t word_bytes = sizeof(Instruction);

std::uint32_t length_of(const Emitter::Pending& pending) {
  return 1 + info_of(pending.op).cache_words + ((pending.list_size + 3) / 4);
}

}  // namespace

Emitter::Pending& Emitter::emit(Op op, Operand a, Operand b, Operand c) {
  return pending_.emplace_back(Pending{.op = op, .a = a, .b = b, .c = c, .line = line});
}

Emitter::Pending& Emitter::emit_list(Op op, Operand a, Operand b, Operand c, std::span<const Operand> list) {
  Pending& pending = emit(op, a, b, c).with_mode(list.size());
  pending.list_start = static_cast<std::uint32_t>(lists_.size());
  pending.list_size = static_cast<std::uint32_t>(list.size());
  for (const Operand operand : list) lists_.push_back(operand);
  return pending;
}

Emitter::Pending* Emitter::producer_of(Operand result) {
  if (!result.is_temporary() || last_bound_ == position()) return nullptr;
  Pending& last = pending_.back();
  const bool writes = info_of(last.op).a == OperandRole::Write && last.a.is_temporary() && last.a.index == result.index;
  return writes && last.flags == 0 ? &last : nullptr;
}

void Emitter::mark_preceding_callee(std::uint32_t start) {
  for (Pending& pending : std::span(pending_).subspan(start)) {
    if (info_of(pending.op).is(op_form::may_precede_callee)) pending.mode |= precedes_callee;
  }
}

Operand Emitter::local(std::string_view name) {
  std::uint32_t number = local_numbers_.find(name);
  if (number == 0) {
    if (function_.locals.empty()) function_.locals.reserve(4);
    function_.locals.push_back(literals_.intern(name));
    number = static_cast<std::uint32_t>(function_.locals.size());
    local_numbers_.set(function_.locals.back(), number);
  }
  return {Operand::Kind::Local, number - 1};
}

Operand Emitter::constant(const Value& value) {
  const Value frozen = literals_.freeze(value);
  // Sharing a constant only saves a word, so the search is short.
  constexpr std::size_t reach = 16;
  for (std::size_t i = constants_.size() - std::min(reach, constants_.size()); i < constants_.size(); ++i) {
    if (constants_[i].tag() == frozen.tag() && constants_[i].as_int() == frozen.as_int())
      return {Operand::Kind::Constant, static_cast<std::int64_t>(i)};
  }
  constants_.push_back(frozen);
  return {Operand::Kind::Constant, static_cast<std::int64_t>(constants_.size() - 1)};
}

Operand Emitter::jump_table(JumpTable table) {
  const Operand operand(Operand::Kind::Constant, static_cast<std::int64_t>(constants_.size()));
  constants_.emplace_back();
  jump_tables_[operand.index] = std::move(table);
  return operand;
}

Operand Emitter::temporary() {
  function_.temporary_count = std::max(function_.temporary_count, top + 1);
  return {Operand::Kind::Temporary, top++};
}

Label Emitter::label() {
  labels_.push_back(0);
  return {static_cast<std::uint32_t>(labels_.size() - 1)};
}

void Emitter::bind(Label label) { labels_[label.number] = last_bound_ = position(); }

void Emitter::add_region(Region::Kind kind, std::uint32_t start, Label handler, Operand slot) {
  if (start == position()) return;
  function_.regions.push_back({kind, start, position(), handler.number, static_cast<std::uint32_t>(slot.index)});
}

// Replaces a jump to a Return with a copy of that. A Return can throw a TypeError, so it must not move into or out of a
// try block.
void Emitter::return_instead_of_jumping() {
  if (!function_.regions.empty()) return;
  for (Pending& pending : pending_) {
    if (pending.op != Op::Jump) continue;
    if (const Pending& target = pending_[labels_[pending.a.index]]; target.op == Op::Return) pending = target;
  }
}

// Replaces `T = true` before `return T` with `return true`, which is how `return $a < $b` ends.
void Emitter::return_without_copying() {
  if (!function_.regions.empty()) return;
  for (std::size_t i = 0; i + 1 < pending_.size(); ++i) {
    Pending& copy = pending_[i];
    const Pending& next = pending_[i + 1];
    if (copy.op == Op::Copy && copy.a.is_temporary() && next.op == Op::Return && next.b == copy.a &&
        copy.b.is_constant()) {
      copy = {.op = Op::Return, .b = copy.b, .line = next.line};
    }
  }
}

// Marks each operation whose result is the left operand of the next, which the interpreter then keeps in a register.
void Emitter::chain_arithmetic() {
  // Without tail calls, each link of a chain takes native stack.
  constexpr std::size_t longest_chain = 32;
  std::size_t chain = 0;
  for (std::size_t i = 0; i + 1 < pending_.size(); ++i) {
    Pending& first = pending_[i];
    Pending& second = pending_[i + 1];
    const std::size_t links = std::exchange(chain, 0);
    if (info_of(first.op).family != OpFamily::Arithmetic || !first.a.is_temporary() || links == longest_chain) continue;
    const OpInfo& info = info_of(second.op);
    const bool commutes = info.family == OpFamily::Arithmetic && is_commutative(info.operation);
    if (commutes && second.c == first.a) {
      std::swap(second.b, second.c);
      second.mode |= operands_swapped;
    }
    if (!info.can_be_fed() || second.b != first.a) continue;
    first.flags |= feeds_next;
    chain = links + 1;
  }
}

// `words` gives each instruction's first word, and ends with that of the constants.
std::pair<OperandKind, std::int32_t> Emitter::encode(Operand operand, std::uint32_t at,
                                                     std::span<const std::uint32_t> words) const {
  const auto slot = [](std::size_t number) { return first_slot_offset + static_cast<std::int32_t>(number * 16); };
  const auto distance = [at](std::uint32_t word) { return static_cast<std::int32_t>(word - at) * word_bytes; };
  switch (operand.kind) {
    case Operand::Kind::Local:
      return {OperandKind::Local, slot(operand.index)};
    case Operand::Kind::This:
      return {OperandKind::Local, this_offset};
    case Operand::Kind::Temporary:
    case Operand::Kind::CallResult:
      return {OperandKind::Temporary, slot(function_.locals.size() + operand.index)};
    case Operand::Kind::Borrowed:
      return {OperandKind::Local, slot(function_.locals.size() + operand.index)};
    case Operand::Kind::Constant:
      return {OperandKind::Constant, distance(words.back() + operand.index)};
    case Operand::Kind::Target:
      return {OperandKind::Other, distance(words[labels_[operand.index]])};
    default:
      return {OperandKind::Other, operand.index};
  }
}

void Emitter::assemble(Heap& heap) {
  return_instead_of_jumping();
  return_without_copying();
  chain_arithmetic();
  absl::InlinedVector<std::uint32_t, 64> words{static_cast<std::uint32_t>(function_.parameters.size())};
  words.reserve(pending_.size() + 1);
  for (const Pending& pending : pending_) words.push_back(words.back() + length_of(pending));
  function_.words.resize(words.back() + constants_.size());
  function_.lines.resize(words.back());
  for (std::size_t i = 0; i < words[0]; ++i) {
    // It never runs, but a frame points at it while its argument is checked, and so it is looked at.
    function_.words[i].op = Op::Copy;
    function_.lines[i] = function_.parameters[i].line;
  }

  for (std::size_t i = 0; i < pending_.size(); ++i) {
    const Pending& pending = pending_[i];
    const std::uint32_t at = words[i];
    const auto [kind_a, a] = encode(pending.a, at, words);
    const auto [kind_b, b] = encode(pending.b, at, words);
    const auto [kind_c, c] = encode(pending.c, at, words);
    const auto kinds = static_cast<int>(kind_a) | (static_cast<int>(kind_b) << 2) | (static_cast<int>(kind_c) << 4);
    Instruction& instruction = function_.words[at];
    instruction = {pending.op, 0, static_cast<std::uint8_t>(kinds | pending.flags), pending.mode, a, b, c};
    std::fill_n(&function_.lines[at], words[i + 1] - at, pending.line);

    auto* listed = const_cast<ListedOperand*>(operand_list(instruction, info_of(pending.op).cache_words));
    for (std::uint32_t position = 0; position < pending.list_size; ++position) {
      const Operand operand = lists_[pending.list_start + position];
      if (operand.line != 0 && operand.line != pending.line)
        function_.operand_lines.push_back({at, position, operand.line});
      const auto [kind, offset] = encode(operand, at, words);
      *listed++ = {offset | static_cast<int>(operand.kind == Operand::Kind::CallResult ? OperandKind::Other : kind)};
    }
    if (pending.op == Op::JumpTable) {
      Array offsets(heap);
      for (const auto& [key, label] : jump_tables_[pending.c.index]) {
        const Key index = key.is_int() ? Key(key.as_int()) : Key::verbatim(key.as_string().get());
        if (offsets->find(index) == nullptr) offsets->add(index, encode(label, at, words).second);
      }
      constants_[pending.c.index] = literals_.freeze(offsets);
    }
  }

  for (std::size_t i = 0; i < constants_.size(); ++i) new (&function_.words[words.back() + i]) Value(constants_[i]);
  for (Region& region : function_.regions) {
    region = {region.kind, words[region.start], words[region.end], words[labels_[region.handler]],
              region.slot + static_cast<std::uint32_t>(function_.locals.size())};
  }
}

}  // namespace minphp
