// The classes of bytes, their case, and their values as digits. Unlike <cctype>, these never depend on the locale,
// which is the host's to set.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace minphp {

// A byte as a number from 0 to 255, whether or not `char` is signed.
constexpr unsigned code_of(char byte) { return static_cast<unsigned char>(byte); }

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
constexpr bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool is_alpha(char byte) { return is_lower(byte) || is_upper(byte); }
constexpr bool is_alnum(char byte) { return is_alpha(byte) || is_digit(byte); }
constexpr bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }
constexpr bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
constexpr bool is_control(char byte) { return static_cast<unsigned char>(byte) < ' ' || byte == '\x7f'; }
constexpr char to_lower(char byte) { return is_upper(byte) ? static_cast<char>(byte + ('a' - 'A')) : byte; }
constexpr char to_upper(char byte) { return is_lower(byte) ? static_cast<char>(byte - ('a' - 'A')) : byte; }

inline constexpr std::string_view lower_digits = "0123456789abcdefghijklmnopqrstuvwxyz";
inline constexpr std::string_view upper_digits = "0123456789ABCDEF";

inline constexpr std::array<std::uint8_t, 256> digit_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(0xff);
  for (std::size_t value = 0; value < lower_digits.size(); ++value) {
    values[lower_digits[value]] = values[to_upper(lower_digits[value])] = value;
  }
  return values;
}();

// In bases up to 36; 255 for what is no digit in any.
constexpr unsigned digit_value(char byte) { return digit_values[static_cast<unsigned char>(byte)]; }
constexpr bool is_hex_digit(char byte) { return digit_value(byte) < 16; }
// The byte that two hexadecimal digits stand for.
constexpr char hex_pair(const char* digits) {
  return static_cast<char>((digit_value(digits[0]) << 4) | digit_value(digits[1]));
}
// Writes two digits, and gives their end.
inline char* put_hex_pair(char* out, char byte, std::string_view digits) {
  out[0] = digits[static_cast<unsigned char>(byte) >> 4];
  out[1] = digits[byte & 15];
  return out + 2;
}

}  // namespace minphp
