// The encoding of instructions
//
// Code is a sequence of 16-byte words, the size of a Value, so a function's constants follow its code in the same
// array. An instruction is a first word (struct Instruction), then the words of its inline cache, then its list of
// operands, four to a word. The cache starts as zeros, and each engine fills in its own copy of the code.
//
// The three operands A, B and C are byte offsets, from the frame for a slot and from the instruction for a constant or
// a jump, so that reaching one takes a single addition. docs/bytecode.md lists what each instruction does with them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace minphp {

enum class Op : std::uint8_t;

// A slot's operand is its byte offset from the frame. A constant's is its byte offset from the instruction.
enum class OperandKind : std::uint8_t {
  Local,      // borrowed; may be undefined, a reference or an alias
  Temporary,  // consumed by the instruction that reads it
  Constant,
  Other,  // no operand, or a number; in an operand list, a temporary that holds a call's result
};

// Whether an instruction that keeps the operand's value must count it anew.
constexpr bool is_borrowed(OperandKind kind) { return kind == OperandKind::Local || kind == OperandKind::Constant; }

// The size of a frame's header, which the slots follow.
inline constexpr std::int32_t first_slot_offset = 64;

struct alignas(16) Instruction {
  // Bits of `kinds` above the three operands' kinds.
  static constexpr std::uint8_t discards_result = 1U << 6;
  // An assignment leaves its value in C, a call keeps a returned reference, and IterateNext gives one.
  static constexpr std::uint8_t keeps_result = 1U << 7;
  // The variant of a loop's header in a function that is hot.
  static constexpr std::uint8_t compiled_variant = 13;

  Op op;
  std::uint8_t variant;  // the interpreter's choice among the opcode's cases; 0 until the instruction has run
  std::uint8_t kinds;
  std::uint8_t mode;
  std::int32_t a;
  std::int32_t b;
  std::int32_t c;

  [[nodiscard]] OperandKind kind_a() const { return static_cast<OperandKind>(kinds & 3U); }
  [[nodiscard]] OperandKind kind_b() const { return static_cast<OperandKind>((kinds >> 2) & 3U); }
  [[nodiscard]] OperandKind kind_c() const { return static_cast<OperandKind>((kinds >> 4) & 3U); }
  [[nodiscard]] bool has(std::uint8_t flag) const { return (kinds & flag) != 0; }
  // For an engine's own copy, once it knows more. The new opcode has the same length.
  void become(Op other) {
    op = other;
    forget_variant();
  }
  // Those above `compiled_variant` are a debugger's marks, which stay.
  void forget_variant() {
    if (variant <= compiled_variant) variant = 0;
  }
  void drop_b() {
    kinds |= static_cast<std::uint8_t>(static_cast<unsigned>(OperandKind::Other) << 2);
    b = 0;
  }
  template <typename Enum>
  [[nodiscard]] Enum mode_as() const {
    return static_cast<Enum>(mode);
  }
};
static_assert(sizeof(Instruction) == 16);

// An entry of an operand list: an offset, with the kind in its low bits.
struct ListedOperand {
  std::int32_t bits;

  [[nodiscard]] OperandKind kind() const { return static_cast<OperandKind>(bits & 3); }
  [[nodiscard]] std::int32_t offset() const { return bits & ~3; }
};

// Longer argument lists go through an array, and longer concatenations are split.
inline constexpr std::size_t longest_operand_list = 255;

// Why an element, property or variable is fetched.
enum class Access : std::uint8_t {
  Read,
  Quiet,      // by isset and ??
  List,       // by destructuring
  Write,      // to write inside it
  Update,     // to read and then write inside it
  Unset,      // to unset inside it
  Reference,  // to share it
};

}  // namespace minphp
