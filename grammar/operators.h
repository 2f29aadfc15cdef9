// PHP's operators, named once for the syntax tree, constant folding and the VM.
#pragma once

#include <cstdint>

namespace minphp {

enum class BinaryOperator : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  Power,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Concat,
  LogicalXor,
  Identical,
  NotIdentical,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Spaceship,
};

// Whether it is arithmetic that gives the same for two numbers in either order.
constexpr bool is_commutative(BinaryOperator operation) {
  using enum BinaryOperator;
  return operation == Add || operation == Multiply || operation == BitAnd || operation == BitOr || operation == BitXor;
}

enum class UnaryOperator : std::uint8_t { Plus, Minus, Not, BitNot };
enum class StepKind : std::uint8_t { PreIncrement, PreDecrement, PostIncrement, PostDecrement };
enum class CastKind : std::uint8_t { Bool, Int, Float, String, Array, Object, Unset, Void };
enum class IncludeKind : std::uint8_t { Include, IncludeOnce, Require, RequireOnce, Eval };

}  // namespace minphp
