// Rounding to decimal places as people expect it: 1.955 gives 1.96, although the float is a little less than 1.955.
#pragma once

#include <cstdint>

namespace minphp {

// The first four are the PHP_ROUND_ constants.
enum class RoundingMode : std::uint8_t {
  HalfAwayFromZero = 1,
  HalfTowardsZero,
  HalfEven,
  HalfOdd,
  PositiveInfinity,
  NegativeInfinity,
  TowardsZero,
  AwayFromZero,
};

// Negative places lie before the decimal point.
double round_to_places(double number, std::int64_t places, RoundingMode mode);

}  // namespace minphp
