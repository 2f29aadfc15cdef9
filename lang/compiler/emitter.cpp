#include "lang/compiler/emitter.h"

#include <absl/container/fixed_array.h>

#include <algorithm>

namespace minphp {
namespace {

constexpr std::int32_t word_bytes = sizeof(Instruction);

std::uint32_t length_of(const Emitter::Pending& pending) {
  return 1 + info_of(pending.op).cache_words + ((pending.list_size + 3) / 4);
}

// Turns Operands into kinds and offsets, once the sizes of the frame and of the code are known.
class Encoder {
 public:
  // `label_words` gives the word of each label.
  Encoder(std::size_t local_count, std::uint32_t first_constant_word, std::span<const std::uint32_t> label_words)
      : label_words_(label_words) {
    const std::int32_t first_temporary = first_slot_offset + (static_cast<std::int32_t>(local_count) * slot_bytes);
    form_of(Operand::Kind::Local) = {OperandKind::Local, first_slot_offset, slot_bytes};
    form_of(Operand::Kind::This) = {OperandKind::Local, this_offset, 0};
    form_of(Operand::Kind::Temporary) = {OperandKind::Temporary, first_temporary, slot_bytes};
    form_of(Operand::Kind::CallResult) = {OperandKind::Temporary, first_temporary, slot_bytes};
    form_of(Operand::Kind::Borrowed) = {OperandKind::Local, first_temporary, slot_bytes};
    form_of(Operand::Kind::Constant) = {OperandKind::Constant, 0, word_bytes};
    first_constant_word_ = first_constant_word;
  }

  // The instruction whose operands come next.
  void move_to(std::uint32_t word) {
    word_ = word;
    form_of(Operand::Kind::Constant).base = distance_to(first_constant_word_);
  }
  [[nodiscard]] int kind(Operand operand) const { return static_cast<int>(form_of(operand).kind); }
  [[nodiscard]] std::int32_t offset(Operand operand) const {
    if (operand.kind == Operand::Kind::Target) return distance_to(label_words_[operand.index]);
    return form_of(operand).base + (operand.index * form_of(operand).stride);
  }

 private:
  static constexpr std::int32_t slot_bytes = sizeof(Value);

  struct Form {
    OperandKind kind = OperandKind::Other;
    std::int32_t base = 0;
    std::int32_t stride = 1;
  };

  Form& form_of(Operand::Kind kind) { return forms_[static_cast<std::size_t>(kind)]; }
  [[nodiscard]] const Form& form_of(Operand operand) const { return forms_[static_cast<std::size_t>(operand.kind)]; }
  [[nodiscard]] std::int32_t distance_to(std::uint32_t word) const {
    return static_cast<std::int32_t>(word - word_) * word_bytes;
  }

  std::array<Form, static_cast<std::size_t>(Operand::Kind::Target) + 1> forms_;
  std::span<const std::uint32_t> label_words_;
  std::uint32_t first_constant_word_;
  std::uint32_t word_ = 0;
};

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

Operand Emitter::constant(const Value& given) {
  const Value value = literals_.keep(given);
  // A null or a bool is all in its tag.
  const auto bits = [](const Value& of) {
    return of.type() > Type::True ? static_cast<std::uint64_t>(of.as_int()) : 0;
  };
  const std::uint64_t hash = ((bits(value) + value.tag()) * 0x9e37'79b9'7f4a'7c15U) >> 59;
  std::uint32_t& number = recent_constants_[hash];
  if (number >= constants_.size() || constants_[number].tag() != value.tag() ||
      bits(constants_[number]) != bits(value)) {
    number = static_cast<std::uint32_t>(constants_.size());
    constants_.push_back(value);
  }
  return {Operand::Kind::Constant, number};
}

Operand Emitter::jump_table(JumpTable table) {
  const Operand operand(Operand::Kind::Constant, static_cast<std::int64_t>(constants_.size()));
  constants_.emplace_back();
  jump_tables_[operand.index] = std::move(table);
  return operand;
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

void Emitter::assemble(Heap& heap) {
  return_instead_of_jumping();
  return_without_copying();
  chain_arithmetic();
  function_.locals = locals_.names();
  // Each instruction's first word, and then that of the constants.
  absl::FixedArray<std::uint32_t, 128> words(pending_.size() + 1);
  std::uint32_t* next = words.data();
  std::uint32_t end = *next = static_cast<std::uint32_t>(function_.parameters.size());
  for (const Pending& pending : pending_) *++next = end += length_of(pending);
  for (std::uint32_t& label : labels_) label = words[label];
  function_.words.resize(end + constants_.size());
  function_.lines.resize(end);
  for (std::size_t i = 0; i < words[0]; ++i) {
    // It never runs, but a frame points at it while its argument is checked, and so it is looked at.
    function_.words[i].op = Op::Copy;
    function_.lines[i] = function_.parameters[i].line;
  }

  Encoder encoder(function_.locals.size(), end, labels_);
  next = words.data();
  for (const Pending& pending : pending_) {
    const std::uint32_t at = *next++;
    const std::uint32_t length = *next - at;
    encoder.move_to(at);
    const int kinds = encoder.kind(pending.a) | (encoder.kind(pending.b) << 2) | (encoder.kind(pending.c) << 4);
    Instruction& instruction = function_.words[at];
    instruction = {pending.op,
                   0,
                   static_cast<std::uint8_t>(kinds | pending.flags),
                   pending.mode,
                   encoder.offset(pending.a),
                   encoder.offset(pending.b),
                   encoder.offset(pending.c)};
    std::fill_n(&function_.lines[at], length, pending.line);

    auto* listed = const_cast<ListedOperand*>(operand_list(instruction, info_of(pending.op).cache_words));
    for (std::uint32_t position = 0; position < pending.list_size; ++position) {
      const Operand operand = lists_[pending.list_start + position];
      if (operand.line != 0 && operand.line != pending.line)
        function_.operand_lines.push_back({at, position, operand.line});
      const bool is_result = operand.kind == Operand::Kind::CallResult;
      *listed++ = {encoder.offset(operand) |
                   (is_result ? static_cast<int>(OperandKind::Other) : encoder.kind(operand))};
    }
    if (pending.op == Op::JumpTable) {
      Array offsets(heap);
      for (const auto& [key, label] : jump_tables_[pending.c.index]) {
        const Key index = key.is_int() ? Key(key.as_int()) : Key::verbatim(key.as_string().get());
        if (offsets->find(index) == nullptr) offsets->add(index, encoder.offset(label));
      }
      constants_[pending.c.index] = literals_.keep(offsets);
    }
  }

  // The constants among the words hold no counts.
  for (std::size_t i = 0; i < constants_.size(); ++i) (new (&function_.words[end + i]) Value())->set_raw(constants_[i]);
  for (Region& region : function_.regions) {
    region = {region.kind, words[region.start], words[region.end], labels_[region.handler],
              region.slot + static_cast<std::uint32_t>(function_.locals.size())};
  }
}

}  // namespace minphp
