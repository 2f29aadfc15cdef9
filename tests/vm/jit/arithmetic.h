// What the IR's arithmetic and conditions mean, in C++ that shares nothing with the JIT. A float is given as its bits.
#pragma once

#include <bit>
#include <cmath>

#include "vm/jit/ir/graph.h"

namespace minphp::jit::ir {

inline double as_double(std::int64_t bits) { return std::bit_cast<double>(bits); }
inline std::int64_t as_bits(double number) { return std::bit_cast<std::int64_t>(number); }

// Before it wraps round.
inline __int128_t exact_result(Code code, std::int64_t x, std::int64_t y) {
  const __int128_t wide = x;
  switch (code) {
    case Code::Add:
    case Code::CheckedAdd:
      return wide + y;
    case Code::Subtract:
    case Code::CheckedSubtract:
      return wide - y;
    case Code::Multiply:
    case Code::CheckedMultiply:
      return wide * y;
    case Code::MultiplyHigh:
      return (wide * y) >> 64;
    case Code::And:
      return x & y;
    case Code::Or:
      return x | y;
    case Code::Xor:
      return x ^ y;
    case Code::ShiftLeft:
      return x << y;
    case Code::ShiftRight:
      return x >> y;
    case Code::ShiftRightUnsigned:
      return static_cast<std::uint64_t>(x) >> y;
    case Code::Divide:
      return x / y;
    case Code::Remainder:
      return x % y;
    case Code::FloatAdd:
      return as_bits(as_double(x) + as_double(y));
    case Code::FloatSubtract:
      return as_bits(as_double(x) - as_double(y));
    case Code::FloatMultiply:
      return as_bits(as_double(x) * as_double(y));
    case Code::FloatDivide:
      return as_bits(as_double(x) / as_double(y));
    case Code::SquareRoot:
      return as_bits(std::sqrt(as_double(x)));
    case Code::IntToFloat:
      return as_bits(static_cast<double>(x));
    case Code::FloatToInt:
      return std::abs(as_double(x)) < 0x1p63 ? static_cast<std::int64_t>(as_double(x)) : 0;
    default:
      return x;  // Reinterpret
  }
}

inline std::int64_t result_of(Code code, std::int64_t x, std::int64_t y) {
  return static_cast<std::int64_t>(exact_result(code, x, y));
}
inline bool overflows(Code code, std::int64_t x, std::int64_t y) {
  return exact_result(code, x, y) != result_of(code, x, y);
}

inline bool is_met(Condition condition, std::int64_t x, std::int64_t y) {
  switch (condition) {
    case Condition::Always:
      return true;
    case Condition::Equal:
      return x == y;
    case Condition::Less:
      return x < y;
    case Condition::Greater:
      return x > y;
    case Condition::Below:
      return static_cast<std::uint64_t>(x) < static_cast<std::uint64_t>(y);
    case Condition::Above:
      return static_cast<std::uint64_t>(x) > static_cast<std::uint64_t>(y);
    case Condition::HasBits:
      return (x & y) != 0;
    case Condition::FloatEqual:
      return as_double(x) == as_double(y);
    case Condition::FloatLess:
      return as_double(x) < as_double(y);
    case Condition::FloatLessOrEqual:
      return as_double(x) <= as_double(y);
    default:
      return !is_met(opposite(condition), x, y);
  }
}

}  // namespace minphp::jit::ir
