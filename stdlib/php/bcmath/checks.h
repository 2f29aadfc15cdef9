// The checks that the functions and BcMath\Number share. Each gives nothing, or false, with PHP's error.
#pragma once

#include "stdlib/php/bcmath/decimal.h"

namespace minphp::bcmath {

inline Value or_failure(String text) { return text ? Value(std::move(text)) : Value(); }

inline std::optional<Decimal> decimal_argument(Call& call, std::size_t argument, std::string_view text) {
  std::optional<Decimal> number = call.failed() ? std::nullopt : Decimal::read(text);
  if (!number && !call.failed()) call.value_error(argument, "is not well-formed");
  return number;
}

inline bool is_scale(Call& call, std::size_t argument, std::optional<std::int64_t> scale) {
  if (scale && (*scale < 0 || *scale > largest_scale))
    call.value_error(argument, "must be between 0 and ", largest_scale);
  return !call.failed();
}

// `name` is "Division" or "Modulo".
inline bool is_divisor(Vm& vm, const Decimal& divisor, std::string_view name) {
  if (divisor.is_zero()) vm.throw_new("DivisionByZeroError", name, " by zero");
  return !divisor.is_zero();
}

// `complain` raises the error for what is wrong with the exponent.
template <typename Complain>
std::optional<std::int64_t> exponent_for(Vm& vm, const Decimal& base, const Decimal& exponent, Complain complain) {
  const std::optional<std::int64_t> size = exponent.whole.empty() ? 0 : parse_integer_key(exponent.whole);
  if (!exponent.fraction.empty() || !size) {
    complain(exponent.fraction.empty() ? "is too large" : "cannot have a fractional part");
  } else if (exponent.is_negative && base.is_zero()) {
    vm.throw_new("DivisionByZeroError", "Negative power of zero");
  } else {
    return exponent.is_negative ? -*size : *size;
  }
  return std::nullopt;
}

// For a modular power, whose exponent is this argument, and whose modulus is the next.
inline bool are_exponent_and_modulus(Call& call, std::size_t argument, const Decimal& exponent,
                                     const Decimal& modulus) {
  if (!exponent.fraction.empty() || exponent.is_negative) {
    call.value_error(
        argument, exponent.fraction.empty() ? "must be greater than or equal to 0" : "cannot have a fractional part");
  } else if (!modulus.fraction.empty()) {
    call.value_error(argument + 1, "cannot have a fractional part");
  }
  return !call.failed() && is_divisor(call.vm(), modulus, "Modulo");
}

inline bool is_precision(Call& call, std::size_t argument, std::int64_t places) {
  if (places > largest_scale) call.value_error(argument, "must be between ", INT64_MIN, " and ", largest_scale);
  return !call.failed();
}

// Of a case of RoundingMode.
inline Rounding rounding_of(Object& mode) {
  constexpr std::array<std::string_view, 8> names{"HalfAwayFromZero", "HalfTowardsZero", "HalfEven",
                                                  "HalfOdd",          "TowardsZero",     "AwayFromZero",
                                                  "NegativeInfinity", "PositiveInfinity"};
  return static_cast<Rounding>(std::ranges::find(names, mode.slot(0).as_string().view()) - names.begin());
}

}  // namespace minphp::bcmath
