#include "lang/bytecode/verifier.h"

#include <algorithm>
#include <cstdio>
#include <vector>

#include "lang/bytecode/disassembler.h"
#include "lang/bytecode/opcode.h"
#include "lang/bytecode/temporary_flow.h"

namespace minphp {
namespace {

constexpr std::int64_t word_bytes = sizeof(Instruction);

// What an operand is, as a bit in a set.
using Forms = std::uint16_t;
namespace form {
constexpr Forms absent = 1U << 0;
constexpr Forms relative = 1U << 1;  // a number that can be a RelativeClass
constexpr Forms number = 1U << 2;    // any other that is not 0
constexpr Forms variable = 1U << 3;
constexpr Forms self = 1U << 4;
constexpr Forms temporary = 1U << 5;
constexpr Forms borrowed = 1U << 6;
constexpr Forms string = 1U << 7;
constexpr Forms array = 1U << 8;
constexpr Forms scalar = 1U << 9;

constexpr Forms any_number = absent | relative | number;
constexpr Forms any_temporary = temporary | borrowed;
constexpr Forms slot = variable | self | any_temporary;
constexpr Forms constant = string | array | scalar;
constexpr Forms value = slot | constant;
}  // namespace form

Forms forms_of(OperandType type) {
  using enum OperandType;
  switch (type) {
    case None:
      return form::absent;
    case Result:
      return form::variable | form::temporary;
    case NewValue:
    case NewPlace:
    case NewClass:
    case NewCallee:
    case NewWalk:
    case NewWayBack:
    case Owned:
    case Spent:
    case Receiver:
    case WayBack:
    case Growing:
      return form::temporary;
    case Value:
    case Spread:
      return form::value;
    case MaybeValue:
      return form::value | form::absent;
    case Slot:
    case Place:
      return form::slot;
    case Literal:
      return form::constant;
    case Name:
      return form::string;
    case MaybeName:
      return form::string | form::absent;
    case Table:
      return form::array;
    case Member:
      return form::slot | form::string;
    case Position:
      return form::any_number | form::string;
    case Class:
      return form::string | form::any_temporary | form::relative;
    case ValueOrRelative:
      return form::value | form::relative;
    case Callee:
    case Walk:
    case MovingWalk:
      return form::any_temporary;
    case Variable:
      return form::variable;
    case Checked:
      return form::temporary | form::absent;
    case Target:
    case Number:
    case FunctionNumber:
    case ClassNumber:
    case ConstantNumber:
    case StaticNumber:
      break;
  }
  return form::any_number;
}

bool has_temporary(OperandKind kind, std::int32_t offset, std::int32_t wanted) {
  return kind == OperandKind::Temporary && offset == wanted;
}

// The first pass. Each check throws its Flaw, so that the later ones can rely on it.
class Encoding {
 public:
  explicit Encoding(const FunctionCode& function)
      : function_(function), entry_(function.parameters.size()), end_(function.lines.size()), word_(entry_) {}

  void check() {
    check_frame();
    find_instructions();
    for (word_ = entry_; word_ < end_; word_ += length_of(pc())) check_operands();
    for (word_ = entry_; word_ < end_; word_ += length_of(pc())) {
      check_mode();
      check_tables();
      check_neighbours();
    }
    check_regions();
  }

 private:
  void require(bool holds, std::string_view problem, std::string_view subject = {}) const {
    if (!holds) throw Flaw{word_, concat(subject, problem)};
  }

  [[nodiscard]] const Instruction& pc() const { return function_.words[word_]; }
  [[nodiscard]] bool starts_instruction(std::size_t word) const { return word < end_ && starts_[word]; }
  [[nodiscard]] std::size_t slot_count() const { return function_.locals.size() + function_.temporary_count; }
  // Out of range if it is before the start.
  [[nodiscard]] std::size_t word_at(std::int64_t offset) const {
    return offset % word_bytes == 0 ? word_ + static_cast<std::size_t>(offset / word_bytes) : SIZE_MAX;
  }

  void check_frame() const {
    const std::size_t filled = entry_ + function_.captures.size() + (function_.rest_slot() ? 1 : 0);
    require(function_.locals.size() >= filled, "the parameters and captures lack locals");
    require(entry_ < end_ && end_ <= function_.words.size(), "the code is not within the words");
    for (const Instruction& word : std::span(function_.words).subspan(end_)) {
      const Type type = constant_of(word, 0).type();
      require(type >= Type::Null && type <= Type::Array, "a constant is not a literal");
    }
  }

  void find_instructions() {
    starts_.resize(end_);
    for (;; word_ += length_of(pc())) {
      require(static_cast<std::size_t>(pc().op) < op_table.size(), "there is no such instruction");
      const OpInfo& info = info_of(pc().op);
      require(!info.is(op_form::rewritten), "only the interpreter may make it");
      require(pc().variant == 0, "it has a variant before it has run");
      require(word_ + length_of(pc()) <= end_, "it runs past the end of the code");
      const std::span<const std::byte> cache = std::as_bytes(std::span(&pc() + 1, info.cache_words));
      require(std::ranges::count(cache, std::byte{}) == std::ssize(cache), "its cache is not empty");
      starts_[word_] = true;
      if (word_ + length_of(pc()) == end_) return require(info.has(effect::ends), "it falls off the end of the code");
    }
  }

  [[nodiscard]] Forms form_of(std::string_view name, OperandKind kind, std::int32_t offset) const {
    if (kind == OperandKind::Other) {
      if (offset == 0) return form::absent;
      return offset > 0 && offset <= static_cast<int>(RelativeClass::Static) ? form::relative : form::number;
    }
    if (kind == OperandKind::Constant) {
      require(word_at(offset) >= end_ && word_at(offset) < function_.words.size(), " is outside the constants", name);
      const Value& constant = constant_of(pc(), offset);
      return constant.is_string() ? form::string : constant.is_array() ? form::array : form::scalar;
    }
    if (kind == OperandKind::Local && offset == this_offset) return form::self;
    const std::size_t slot = static_cast<std::size_t>(std::int64_t{offset} - first_slot_offset) / sizeof(Value);
    require(offset % word_bytes == 0 && slot < slot_count(), " is outside the frame", name);
    if (slot >= function_.locals.size()) return kind == OperandKind::Local ? form::borrowed : form::temporary;
    require(kind == OperandKind::Local, " is a variable, which cannot be consumed", name);
    return form::variable;
  }

  [[nodiscard]] std::size_t count_of(OperandType type) const {
    const CompiledFile& file = *function_.file;
    if (type == OperandType::FunctionNumber) return file.functions.size();
    if (type == OperandType::ClassNumber) return file.classes.size();
    return type == OperandType::ConstantNumber ? file.constants.size() : function_.statics.size();
  }

  void check_operand(std::string_view name, OperandType type, OperandKind kind, std::int32_t offset) const {
    require((form_of(name, kind, offset) & forms_of(type)) != 0, " is of the wrong kind", name);
    if (type == OperandType::Target) require(starts_instruction(word_at(offset)), " leads to no instruction", name);
    if (type > OperandType::Number)
      require(static_cast<std::size_t>(offset) < count_of(type), " is outside its table", name);
    if (type == OperandType::NewCallee)
      require(form_of(name, kind, offset + word_bytes) == form::temporary, " has no room for a callee", name);
  }

  void check_operands() const {
    const OpInfo& info = info_of(pc().op);
    check_operand("A", info.types[0], pc().kind_a(), pc().a);
    check_operand("B", info.types[1], pc().kind_b(), pc().b);
    check_operand("C", info.types[2], pc().kind_c(), pc().c);
    const std::span<const ListedOperand> list = listed_operands(pc());
    for (const ListedOperand listed : list) {
      check_operand("a listed operand", pc().op == Op::MakeClosure ? OperandType::Variable : OperandType::Value,
                    listed.kind() == OperandKind::Other ? OperandKind::Temporary : listed.kind(), listed.offset());
    }
    if (!info.is(op_form::listed)) return;
    require(pc().op != Op::MakeClosure || list.size() == function_.file->functions[pc().b]->captures.size(),
            "its list has the wrong length");
    require(pc().op != Op::Concat || !list.empty(), "it joins nothing");
  }

  void check_mode() const {
    const OpInfo& info = info_of(pc().op);
    require(!info.is(op_form::by_operator) || operator_of(pc()) <= BinaryOperator::Spaceship, "it has no operator");
    require(!info.is(op_form::by_access) || (pc().mode & place_mode::access) <= static_cast<int>(Access::Reference),
            "it has no access");
    require(!info.is(op_form::discards) || pc().has(Instruction::discards_result), "it has nowhere to put a result");
    require(!pc().has(Instruction::discards_result) || info.types[0] <= OperandType::Result,
            "its A cannot be discarded");
    require(
        !info.is(op_form::assigns) || !pc().has(Instruction::keeps_result) || pc().kind_c() == OperandKind::Temporary,
        "it leaves its result outside a temporary");
    require(!info.is(op_form::in_generator) || function_.is_generator, "it is outside a generator");
    require(!function_.is_generator || info.is(op_form::in_generator) || !info.has(effect::returns),
            "it cannot end a generator");
  }

  void check_tables() const {
    if (pc().op == Op::NewRecord) {
      const Array& keys = constant_of(pc(), pc().b).as_array();
      require(keys.size() == pc().mode && !keys->is_packed(), "its keys do not fit its values");
    } else if (pc().op == Op::CallNamed) {
      const Array& names = constant_of(pc(), pc().c).as_array();
      require(names->is_dense() && names.size() <= pc().mode &&
                  std::ranges::all_of(names->list_values(), &Value::is_string),
              "its names do not fit its arguments");
    } else if (pc().op == Op::JumpTable) {
      require(pc().kind_b() == OperandKind::Local, "it cannot consume its subject");
      for (const auto [key, offset] : constant_of(pc(), pc().c).as_array())
        require(offset.is_int() && starts_instruction(word_at(offset.as_int())), "a case leads to no instruction");
    }
  }

  // The first instruction after this one that `matches`, or null.
  template <typename Predicate>
  [[nodiscard]] const Instruction* find_later(Predicate matches) const {
    for (std::size_t word = word_ + length_of(pc()); word < end_; word += length_of(function_.words[word])) {
      if (matches(function_.words[word])) return &function_.words[word];
    }
    return nullptr;
  }

  // Where the VM looks at another instruction than the one that it runs.
  void check_neighbours() const {
    const Op op = pc().op;
    const OpInfo& info = info_of(op);
    if (info.has(effect::ends)) return;
    const Instruction& next = function_.words[word_ + length_of(pc())];
    const OpInfo& next_info = info_of(next.op);
    if (info.family == OpFamily::Arithmetic && pc().has(feeds_next)) {
      require(next_info.can_be_fed() && has_temporary(next.kind_b(), next.b, pc().a),
              "the next instruction does not take its result");
    }
    if (info.types[0] == OperandType::NewPlace) {
      require((next_info.types[0] == OperandType::Place && has_temporary(next.kind_a(), next.a, pc().a)) ||
                  (next_info.types[1] == OperandType::Place && has_temporary(next.kind_b(), next.b, pc().a)),
              "other code runs before its place is used");
    }
    require((op == Op::YieldFrom) == (next.op == Op::YieldNext) && (op != Op::YieldFrom || next.b == pc().c),
            "YieldFrom and YieldNext are not a pair");
    if (op == Op::BindStatic) {
      require(find_later([](const Instruction& each) { return each.op == Op::InitializeStatic; }) != nullptr,
              "nothing initialises its variable");
    }
    if (info.is(op_form::may_precede_callee) && (pc().mode & precedes_callee) != 0) {
      const Instruction* call =
          find_later([](const Instruction& each) { return info_of(each.op).is(op_form::listed); });
      require(call != nullptr && info_of(call->op).family == OpFamily::DirectCall, "its call does not follow");
    }
  }

  void check_regions() {
    for (const Region& region : function_.regions) {
      word_ = region.start;
      require(region.start < region.end && starts_instruction(region.start) &&
                  (region.end == end_ || starts_instruction(region.end)),
              "a region is not a range of instructions");
      require(starts_instruction(region.handler), "a region's handler is no instruction");
      require(region.handler < region.start || region.handler >= region.end, "a region guards its own handler");
      require(region.slot >= function_.locals.size() && region.slot < slot_count(), "a region's slot is no temporary");
    }
    // Of those that share a word, each must enclose the one before it, and keep no more temporaries.
    std::vector<const Region*> inner(function_.regions.empty() ? 0 : end_);
    for (const Region& region : function_.regions) {
      for (word_ = region.start; word_ < region.end; ++word_) {
        const Region* other = std::exchange(inner[word_], &region);
        require(other == nullptr ||
                    (other->start >= region.start && other->end <= region.end && other->slot >= region.slot),
                "regions do not nest with the inner one first");
      }
    }
  }

  const FunctionCode& function_;
  const std::size_t entry_;
  const std::size_t end_;
  std::size_t word_;
  std::vector<bool> starts_;
};

}  // namespace

std::optional<std::string> find_flaw(const FunctionCode& function) {
  std::optional<Flaw> flaw;
  try {
    Encoding(function).check();
    flaw = find_flaw_in_temporaries(function);
  } catch (const Flaw& thrown) {
    flaw = thrown;
  }
  if (!flaw) return std::nullopt;
  const std::size_t op =
      flaw->word < function.words.size() ? static_cast<std::size_t>(function.words[flaw->word].op) : op_table.size();
  return concat(flaw->word, ": ", op < op_table.size() ? op_table[op].name : "?", ": ", flaw->problem);
}

bool passes_verifier(const CompiledFile& file) {
  return std::ranges::none_of(file.functions, [&](const auto& function) {
    const std::optional<std::string> flaw = find_flaw(*function);
    if (!flaw) return false;
    // The flaw comes first, since it may be one that stops the disassembler.
    std::fputs(concat("Unsound bytecode in ", file.path, ":", function->line, ", at ", *flaw, "\n").c_str(), stderr);
    std::fputs(disassemble(*function).c_str(), stderr);
    return true;
  });
}

}  // namespace minphp
