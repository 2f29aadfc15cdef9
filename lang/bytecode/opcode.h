// The table of opcodes
//
// opcodes.def has one row for each instruction, and everything else is made from those rows: the enum Op, the
// interpreter's dispatch table, the disassembler, the verifier and docs/bytecode.md. A row gives:
//
// - the instruction's family, which for some also names an operator or an intrinsic;
// - the OperandType of each of A, B and C;
// - the words of its inline cache, and its form;
// - its own effects (effects.h), beyond those that come with its operands.
//
// The numbers of the opcodes mean nothing, and one build shuffles them (cmake/shuffled_opcodes.cmake). To ask what kind
// of instruction an Op is, ask info_of(); to go from one to a related one, use find_op().
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/text.h"
#include "grammar/operators.h"
#include "lang/bytecode/builtin_facts.h"
#include "lang/bytecode/effects.h"
#include "lang/bytecode/instruction.h"
#include "lang/values/value.h"

namespace minphp {

enum class Op : std::uint8_t {
#define MINPHP_OP(name, ...) name,
#include "lang/bytecode/opcodes.def"
};

// Opcodes have no order.
bool operator<(Op, Op) = delete;
bool operator<=(Op, Op) = delete;
bool operator>(Op, Op) = delete;
bool operator>=(Op, Op) = delete;
void operator<=>(Op, Op) = delete;

// docs/bytecode.md says what each family is, in this order.
enum class OpFamily : std::uint8_t {
  Variable,
  Step,
  Arithmetic,
  Operator,
  Comparison,
  Jump,
  ArrayLiteral,
  Element,
  Property,
  StaticProperty,
  Name,
  Declaration,
  DirectCall,
  IntrinsicCall,
  GeneratorMethod,
  FindCallee,
  CalleeUse,
  CalleeCall,
  Return,
  Iteration,
  Generator,
  Exception,
  Other,
};

enum class OperandRole : std::uint8_t {
  None,
  Write,   // a temporary, or a local that is assigned to
  Read,    // may be absent
  Edit,    // a local, or a temporary that holds a place or a value of its own
  Target,  // a byte offset from the instruction
  Number,
};

// What an operand may be. The interpreter and the JIT take this on trust, and verifier.h checks it. A temporary that is
// encoded as a local is borrowed: the instruction does not consume it.
enum class OperandType : std::uint8_t {
  None,

  // OperandRole::Write
  Result,      // a variable or a temporary; the other types of this role are temporaries
  NewValue,    // a value, which may be a reference
  NewPlace,    // a pointer to a variable, an element or a property, which the next instruction uses
  NewClass,    // a class
  NewCallee,   // two temporaries, laid out as a Callable
  NewWalk,     // the state of a foreach or a `yield from`
  NewWayBack,  // where a finally block goes on

  // OperandRole::Read
  Value,            // a slot or a constant
  MaybeValue,       // a Value, or absent
  Slot,             // a value that is not a constant
  Owned,            // a temporary's value, which may be a reference
  Spent,            // a temporary, whatever it holds
  Literal,          // a constant
  Name,             // a constant string
  MaybeName,        // a Name, or absent
  Table,            // a constant array
  Member,           // a slot or a constant string
  Position,         // an argument's number, or its Name
  Class,            // a Name, a temporary from NewClass, or a RelativeClass
  ValueOrRelative,  // a Value or a RelativeClass
  Callee,           // the first temporary from NewCallee
  Receiver,         // the second temporary from NewCallee
  Walk,             // a temporary from NewWalk
  WayBack,          // a temporary from NewWayBack, or the failure that a finally block holds up

  // OperandRole::Edit
  Variable,    // a local
  Place,       // a local, $this, or a temporary that holds a place or a value of its own
  Growing,     // a temporary's array, which stays there
  Spread,      // a Value whose elements may become references
  Checked,     // a temporary's value, which stays there; or absent
  MovingWalk,  // a Walk, which moves on

  // OperandRole::Target
  Target,

  // OperandRole::Number
  Number,
  FunctionNumber,  // in CompiledFile::functions
  ClassNumber,     // in CompiledFile::classes
  ConstantNumber,  // in CompiledFile::constants
  StaticNumber,    // of a static variable of the function
};

constexpr OperandRole role_of(OperandType type) {
  if (type == OperandType::None) return OperandRole::None;
  if (type < OperandType::Value) return OperandRole::Write;
  if (type < OperandType::Variable) return OperandRole::Read;
  if (type < OperandType::Target) return OperandRole::Edit;
  return type == OperandType::Target ? OperandRole::Target : OperandRole::Number;
}

// Whether using such an operand can run PHP code, whatever the instruction. Reading an undefined variable warns.
// Consuming a temporary or overwriting a variable may run a destructor, and a typed reference coerces what it is given.
constexpr bool may_run_php_for(OperandType type) {
  switch (type) {
    using enum OperandType;
    case Result:
    case Value:
    case MaybeValue:
    case Slot:
    case Owned:
    case Spent:
    case Member:
    case ValueOrRelative:
    case Callee:
    case Receiver:
    case WayBack:
    case Variable:
    case Place:
    case Spread:
    case MovingWalk:
      return true;
    default:
      return false;
  }
}

// How an instruction is laid out, and where it may stand.
using OpForm = std::uint8_t;
namespace op_form {
inline constexpr OpForm listed = 1U << 0;              // it has a list of operands
inline constexpr OpForm assigns = 1U << 1;             // with keeps_result, it leaves the assigned value in C
inline constexpr OpForm discards = 1U << 2;            // it has no A, and so must have discards_result
inline constexpr OpForm in_generator = 1U << 3;        // it needs a generator's frame
inline constexpr OpForm rewritten = 1U << 4;           // only the interpreter makes it, from another instruction
inline constexpr OpForm by_operator = 1U << 5;         // `mode` holds a BinaryOperator
inline constexpr OpForm by_access = 1U << 6;           // `mode` holds an Access
inline constexpr OpForm may_precede_callee = 1U << 7;  // `mode` may have the bit precedes_callee
}  // namespace op_form

// A row's second column: its family, and what sets it apart from the other members.
struct OpKinship {
  OpFamily family;
  BinaryOperator operation{};  // of Arithmetic and Comparison
  // Of IntrinsicCall and GeneratorMethod: the call that it stands for.
  Intrinsic intrinsic = Intrinsic::None;
  std::uint8_t argument_count = 0;
  std::string_view method_name{};
};

struct OpInfo : OpKinship {
  constexpr OpInfo(std::string_view op_name, OpKinship kinship, std::array<OperandType, 3> operands, std::uint8_t cache,
                   OpForm form_bits, Effects stated)
      : OpKinship(kinship),
        name(op_name),
        a(role_of(operands[0])),
        b(role_of(operands[1])),
        c(role_of(operands[2])),
        types(operands),
        cache_words(cache),
        form(form_bits),
        own_effects(with_implied(stated)) {
    if (a == OperandRole::Target || c == OperandRole::Target) own_effects |= effect::may_jump;
    const bool operands_run_php =
        is(op_form::listed) || may_run_php_for(types[0]) || may_run_php_for(types[1]) || may_run_php_for(types[2]);
    effects = operands_run_php ? with_implied(own_effects | effect::may_run_php) : own_effects;
  }

  [[nodiscard]] constexpr bool is(OpForm any) const { return (form & any) != 0; }
  [[nodiscard]] constexpr bool has(Effects any) const { return (effects & any) != 0; }
  // Whether it is the last of its basic block.
  [[nodiscard]] constexpr bool ends_block() const { return has(effect::may_jump | effect::ends | effect::returns); }
  // Whether it can take its B from arithmetic that has feeds_next.
  [[nodiscard]] constexpr bool can_be_fed() const {
    return family == OpFamily::Arithmetic || family == OpFamily::Comparison;
  }

  std::string_view name;
  OperandRole a;
  OperandRole b;
  OperandRole c;
  std::array<OperandType, 3> types;
  std::uint8_t cache_words;
  OpForm form;
  // What it may do even if its operands are harmless: each variable that it reads is defined, and nothing that it
  // consumes or overwrites is an array, an object, a resource or a reference.
  Effects own_effects;
  Effects effects = 0;  // all that it may do
};

namespace op_rows {

using namespace effect;
using namespace op_form;
using enum OpFamily;
using enum BinaryOperator;
using enum Intrinsic;

constexpr OpKinship arithmetic(BinaryOperator operation) { return {Arithmetic, operation}; }
constexpr OpKinship comparison(BinaryOperator operation) { return {Comparison, operation}; }
constexpr OpKinship intrinsic_call(Intrinsic intrinsic, std::uint8_t argument_count) {
  return {IntrinsicCall, {}, intrinsic, argument_count};
}
constexpr OpKinship generator_method(Intrinsic intrinsic, std::uint8_t argument_count, std::string_view name) {
  return {GeneratorMethod, {}, intrinsic, argument_count, name};
}

inline constexpr auto table = std::to_array<OpInfo>({
#define MINPHP_OP(name, family, a, b, c, cache, handler, form_bits, effects, meaning) \
  {#name, OpKinship{family}, {OperandType::a, OperandType::b, OperandType::c}, cache, form_bits, effects},
#include "lang/bytecode/opcodes.def"  // NOLINT(readability-duplicate-include)
});

}  // namespace op_rows

inline constexpr const auto& op_table = op_rows::table;

constexpr const OpInfo& info_of(Op op) { return op_table[static_cast<std::size_t>(op)]; }

// The member of Arithmetic or Comparison for an operator, whose C is a constant or else a slot, if there is one.
std::optional<Op> find_op(OpFamily family, BinaryOperator operation, bool with_constant);
// The instruction that stands for a call of an intrinsic with this many arguments, if there is one.
std::optional<Op> find_op(Intrinsic intrinsic, std::size_t argument_count);

// Bits of a conditional jump's mode.
namespace jump_mode {
inline constexpr std::uint8_t negated = 1;
inline constexpr std::uint8_t quiet = 2;  // an undefined variable is null, without a warning
inline constexpr std::uint8_t truthy = 4;
}  // namespace jump_mode

// Bits above the Access in the mode of an instruction that gives a place. They say what is done to the place next.
namespace place_mode {
inline constexpr std::uint8_t access = 7;
inline constexpr std::uint8_t for_element = 8;
inline constexpr std::uint8_t for_property = 16;
}  // namespace place_mode

// In the mode of arithmetic: B and C are the other way round in the source.
inline constexpr std::uint8_t operands_swapped = 0x80;

// In the mode of an instruction with op_form::may_precede_callee: it makes an argument for the next instruction that
// has a list, a call that is yet to find its callee. PHP finds the callee first, so the general handler does, before it
// can raise anything.
inline constexpr std::uint8_t precedes_callee = 0x40;

// Of an instruction with op_form::by_operator.
constexpr BinaryOperator operator_of(const Instruction& instruction) {
  return static_cast<BinaryOperator>(instruction.mode & ~(operands_swapped | precedes_callee));
}

// In the kinds of arithmetic: the next instruction has A as its B, and is arithmetic or a comparison.
inline constexpr std::uint8_t feeds_next = Instruction::keeps_result;

// As an operand of kind Other. An absent operand is 0.
enum class RelativeClass : std::uint8_t { Self = 1, Parent, Static };

constexpr std::string_view spelling(RelativeClass relative) {
  return relative == RelativeClass::Self ? "self" : relative == RelativeClass::Parent ? "parent" : "static";
}

constexpr std::optional<RelativeClass> relative_class_named(std::string_view name) {
  for (const RelativeClass relative : {RelativeClass::Self, RelativeClass::Parent, RelativeClass::Static}) {
    if (equals_ignoring_case(name, spelling(relative))) return relative;
  }
  return std::nullopt;
}

// $this is read as a local at this offset.
inline constexpr std::int32_t this_offset = 32;

inline const ListedOperand* operand_list(const Instruction& instruction, std::size_t cache_words) {
  return reinterpret_cast<const ListedOperand*>(&instruction + 1 + cache_words);
}

// A MakeClosure's list may be too long for `mode` to count.
inline std::size_t list_size(const Instruction& instruction) {
  if (!info_of(instruction.op).is(op_form::listed)) return 0;
  return instruction.op == Op::MakeClosure ? static_cast<std::size_t>(instruction.c) : instruction.mode;
}

inline std::span<const ListedOperand> listed_operands(const Instruction& instruction) {
  return {operand_list(instruction, info_of(instruction.op).cache_words), list_size(instruction)};
}

// In words.
inline std::size_t length_of(const Instruction& instruction) {
  return 1 + info_of(instruction.op).cache_words + ((list_size(instruction) + 3) / 4);
}

// The constant at an offset from the instruction.
inline const Value& constant_of(const Instruction& instruction, std::int32_t offset) {
  return *reinterpret_cast<const Value*>(reinterpret_cast<const char*>(&instruction) + offset);
}

}  // namespace minphp
