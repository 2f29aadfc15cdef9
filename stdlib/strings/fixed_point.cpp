#include "stdlib/strings/fixed_point.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>

namespace minphp {
namespace {

constexpr std::array<std::uint64_t, 7> powers_of_ten{1, 10, 100, 1'000, 10'000, 100'000, 1'000'000};

// The number times 10 to the `decimals`, rounded half to even with no error on the way.
std::uint64_t scaled(double magnitude, int decimals) {
  constexpr int mantissa_bits = 52;
  constexpr std::uint64_t hidden_bit = std::uint64_t{1} << mantissa_bits;
  const auto bits = std::bit_cast<std::uint64_t>(magnitude);
  const int shift = 1023 + mantissa_bits - static_cast<int>(bits >> mantissa_bits);
  if (shift > 100) return 0;
  const __uint128_t product =
      static_cast<__uint128_t>((bits & (hidden_bit - 1)) | hidden_bit) * powers_of_ten[decimals];
  const __uint128_t half = __uint128_t{1} << (shift - 1);
  return static_cast<std::uint64_t>((product + half - 1 + ((product >> shift) & 1)) >> shift);
}

}  // namespace

FixedPointText::FixedPointText(double number, int decimals) {
  const double magnitude = std::fabs(number);
  if (magnitude >= 1e13 || decimals >= static_cast<int>(powers_of_ten.size())) {
    view_ = {text_.data(),
             std::to_chars(text_.begin(), text_.end(), magnitude, std::chars_format::fixed, decimals).ptr};
    return;
  }
  // Prices and percentages fit in an integer, which is several times faster to write.
  std::uint64_t digits = scaled(magnitude, decimals);
  char* at = text_.end();
  for (int written = 0; written <= decimals || digits != 0; ++written, digits /= 10) {
    if (written == decimals && decimals > 0) *--at = '.';
    *--at = static_cast<char>('0' + (digits % 10));
  }
  view_ = {at, text_.end()};
}

}  // namespace minphp
