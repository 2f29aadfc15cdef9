// Decimal numbers of any length
//
// A number is its text. Sums, comparisons and rounding work on the digits as they stand, in linear time. Products,
// quotients, powers and roots go through GMP, on the digits without their point. Every operation is given the `scale`
// of its result, which is the count of digits after the point, and cuts off what is beyond that.
//
// A result is a null String if a limit has refused it.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp::bcmath {

inline constexpr std::int64_t largest_scale = INT32_MAX;

// It borrows its digits.
struct Decimal {
  // Nothing if the text is not well-formed.
  static std::optional<Decimal> read(std::string_view text);

  [[nodiscard]] bool is_zero() const { return whole.empty() && fraction.empty(); }
  [[nodiscard]] Decimal negated() const { return {!is_negative && !is_zero(), whole, fraction, scale}; }
  [[nodiscard]] Decimal cut_to(std::size_t new_scale) const;

  bool is_negative = false;   // never for zero
  std::string_view whole;     // without leading zeros, and so empty below 1
  std::string_view fraction;  // without trailing zeros
  std::size_t scale = 0;      // as it was written
};

enum class Rounding : std::uint8_t {
  HalfAwayFromZero,
  HalfTowardsZero,
  HalfEven,
  HalfOdd,
  TowardsZero,
  AwayFromZero,
  NegativeInfinity,
  PositiveInfinity,
};

// decimal.cpp
String text_of(Heap& heap, const Decimal& number, std::size_t scale);
int compare(const Decimal& left, const Decimal& right);
String add(Heap& heap, const Decimal& left, const Decimal& right, std::size_t scale);
// Negative places lie before the point.
String round(Heap& heap, const Decimal& number, std::int64_t places, Rounding rounding);

// products.cpp. A divisor is not zero.
String multiply(Vm& vm, const Decimal& left, const Decimal& right, std::size_t scale);
String divide(Vm& vm, const Decimal& dividend, const Decimal& divisor, std::size_t scale);
// It also gives the whole quotient, if asked to.
String remainder(Vm& vm, const Decimal& dividend, const Decimal& divisor, std::size_t scale,
                 String* quotient = nullptr);
String raise(Vm& vm, const Decimal& base, std::int64_t exponent, std::size_t scale);
// All three are whole, and the exponent is not negative.
String raise_modulo(Vm& vm, const Decimal& base, const Decimal& exponent, const Decimal& modulus, std::size_t scale);
String square_root(Vm& vm, const Decimal& number, std::size_t scale);

}  // namespace minphp::bcmath
