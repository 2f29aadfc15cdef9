// The bulk of a base64 conversion, where the processor has AVX2 or more. Elsewhere these do nothing.
// Each takes whole blocks from the front of its input and moves `out` on. The caller finishes the rest.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace minphp {

inline constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
inline constexpr std::uint8_t no_base64_digit = 0xff;
inline constexpr std::array<std::uint8_t, 256> base64_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(no_base64_digit);
  for (std::size_t value = 0; value < base64_digits.size(); ++value) values[base64_digits[value]] = value;
  return values;
}();

void encode_base64_blocks(std::string_view& bytes, char*& out);
// Stops at a block that holds anything but digits. `out` has room for three quarters of the text.
void decode_base64_blocks(std::string_view& text, char*& out);

}  // namespace minphp
