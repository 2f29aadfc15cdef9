// The opcodes, and what the assembler, the disassembler and the VM know of each.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/text.h"
#include "grammar/operators.h"
#include "lang/bytecode/instruction.h"
#include "lang/values/value.h"

namespace minphp {

enum class Op : std::uint8_t {
#define MINPHP_OP(name, ...) name,
#include "lang/bytecode/opcodes.def"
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
  Result,    // a variable or a temporary
  NewValue,  // this one and the other New... are temporaries
  NewPlace,  // the next instruction uses it
  NewClass,
  NewCallee,   // two temporaries, laid out as a Callable
  NewWalk,     // the state of a foreach or a `yield from`
  NewWayBack,  // where a finally block goes on

  // OperandRole::Read
  Value,            // a slot or a constant
  MaybeValue,       // the same, or absent
  Slot,             // a value that is not a constant
  Owned,            // a temporary's value, which may be a reference
  Spent,            // a temporary, whatever it holds
  Literal,          // a constant
  Name,             // a constant string
  MaybeName,        // the same, or absent
  Table,            // a constant array
  Member,           // a slot or a constant string
  Position,         // an argument's number, or its Name
  Class,            // a Name, a temporary from NewClass, or a RelativeClass
  ValueOrRelative,  // a Value or a RelativeClass
  Callee,           // the first temporary from NewCallee
  Receiver,         // the second
  Walk,             // a temporary from NewWalk
  WayBack,          // a temporary from NewWayBack, or the failure that a finally block holds up

  // OperandRole::Edit
  Variable,    // a local
  Place,       // a local, $this, or a temporary that holds a place or a value of its own
  Growing,     // a temporary's array, which stays there
  Spread,      // a Value whose elements may become references
  Checked,     // a temporary's value, which stays there; or absent
  MovingWalk,  // a Walk

  // OperandRole::Target
  Target,

  // OperandRole::Number
  Number,
  FunctionNumber,  // these three count within the file
  ClassNumber,
  ConstantNumber,
  StaticNumber,  // of a static variable of the function
};

constexpr OperandRole role_of(OperandType type) {
  if (type == OperandType::None) return OperandRole::None;
  if (type < OperandType::Value) return OperandRole::Write;
  if (type < OperandType::Variable) return OperandRole::Read;
  if (type < OperandType::Target) return OperandRole::Edit;
  return type == OperandType::Target ? OperandRole::Target : OperandRole::Number;
}

namespace op_trait {
inline constexpr std::uint16_t listed = 1U << 0;        // it has a list of operands
inline constexpr std::uint16_t ends = 1U << 1;          // it never falls through to the next instruction
inline constexpr std::uint16_t returns = 1U << 2;       // it leaves the frame without releasing the temporaries
inline constexpr std::uint16_t assigns = 1U << 3;       // with keeps_result, it leaves the assigned value in C
inline constexpr std::uint16_t discards = 1U << 4;      // it has no A, and so must have discards_result
inline constexpr std::uint16_t in_generator = 1U << 5;  // it needs a generator's frame
inline constexpr std::uint16_t rewritten = 1U << 6;     // only the interpreter makes it, from another instruction
inline constexpr std::uint16_t by_operator = 1U << 7;   // `mode` holds a BinaryOperator
inline constexpr std::uint16_t by_access = 1U << 8;     // `mode` holds an Access
}  // namespace op_trait

struct OpInfo {
  constexpr OpInfo(std::string_view op_name, std::array<OperandType, 3> operands, std::uint8_t cache,
                   std::uint16_t op_traits)
      : name(op_name),
        a(role_of(operands[0])),
        b(role_of(operands[1])),
        c(role_of(operands[2])),
        types(operands),
        cache_words(cache),
        traits(op_traits) {}

  [[nodiscard]] constexpr bool is(std::uint16_t trait) const { return (traits & trait) != 0; }

  std::string_view name;
  OperandRole a;
  OperandRole b;
  OperandRole c;
  std::array<OperandType, 3> types;
  std::uint8_t cache_words;
  std::uint16_t traits;
};

inline constexpr auto op_table = [] {
  using namespace op_trait;
  return std::to_array<OpInfo>({
#define MINPHP_OP(name, a, b, c, cache, handler, traits, meaning) \
  {#name, {OperandType::a, OperandType::b, OperandType::c}, cache, traits},
#include "lang/bytecode/opcodes.def"
  });
}();

constexpr const OpInfo& info_of(Op op) { return op_table[static_cast<std::size_t>(op)]; }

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

// In the mode of arithmetic and of GetConstant: it makes an argument for the next instruction that has a list, a call
// that is yet to find its callee. PHP finds the callee first, so the general handler does, before it can raise
// anything.
inline constexpr std::uint8_t precedes_callee = 0x40;

// Of an instruction with op_trait::by_operator.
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

// All of an instruction's list, whatever its `mode` means. Zeros fill the last word.
inline std::span<const ListedOperand> listed_operands(const Instruction& instruction) {
  const std::size_t cache_words = info_of(instruction.op).cache_words;
  const ListedOperand* list = operand_list(instruction, cache_words);
  std::size_t count = 4 * (instruction.length - 1 - cache_words);
  while (count > 0 && list[count - 1].bits == 0) --count;
  return {list, count};
}

// The constant at an offset from the instruction.
inline const Value& constant_of(const Instruction& instruction, std::int32_t offset) {
  return *reinterpret_cast<const Value*>(reinterpret_cast<const char*>(&instruction) + offset);
}

}  // namespace minphp
