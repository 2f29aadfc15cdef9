#include "base/fixed_point.h"

#include <charconv>
#include <cmath>
#include <cstdint>

#include "base/digits.h"

namespace minphp {

FixedPointText::FixedPointText(double number, int decimals) {
  const double magnitude = std::fabs(number);
  if (magnitude >= 1e13 || decimals > 6) {
    view_ = {text_.data(),
             std::to_chars(text_.begin(), text_.end(), magnitude, std::chars_format::fixed, decimals).ptr};
    return;
  }
  // Prices and percentages fit in an integer, which is several times faster to write.
  const auto whole = static_cast<std::uint64_t>(static_cast<std::int64_t>(magnitude));
  const std::uint64_t unit = whole_powers_of_ten[decimals];
  const std::uint64_t fraction = scaled_exactly(magnitude, decimals) - (whole * unit);
  char* const point = put_digits(text_.data(), fraction == unit ? whole + 1 : whole);
  *point = '.';
  put_spread_digits(point + 1, spread_digits(fraction == unit ? 0 : fraction * whole_powers_of_ten[8 - decimals]));
  view_ = {text_.data(), decimals == 0 ? point : point + 1 + decimals};
}

}  // namespace minphp
