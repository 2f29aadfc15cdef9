// The opcodes, and what the assembler, the disassembler and the VM know of each.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lang/bytecode/instruction.h"
#include "lang/values/text.h"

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

struct OpInfo {
  std::string_view name;
  OperandRole a;
  OperandRole b;
  OperandRole c;
  std::uint8_t cache_words;
};

inline constexpr OpInfo op_table[] = {
#define MINPHP_OP(name, a, b, c, cache, ...) {#name, OperandRole::a, OperandRole::b, OperandRole::c, cache},
#include "lang/bytecode/opcodes.def"
};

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

}  // namespace minphp
