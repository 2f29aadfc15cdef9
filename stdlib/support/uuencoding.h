// The lines of uuencode: a digit for the number of bytes, and then four digits for each three of them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/ascii.h"

namespace minphp {

inline constexpr std::size_t uuencoded_line_bytes = 45;

constexpr unsigned uuencoded_value(char digit) { return (code_of(digit) - ' ') & 63; }

// From the first four digits.
constexpr std::array<char, 3> uudecoded_group(std::string_view digits) {
  std::uint32_t bits = 0;
#pragma GCC unroll 4
  for (const char digit : digits.substr(0, 4)) bits = (bits << 6) | uuencoded_value(digit);
  return {static_cast<char>(bits >> 16), static_cast<char>(bits >> 8), static_cast<char>(bits)};
}

// Writes a line of at most that many bytes, with its line break, and gives the end.
inline char* put_uuencoded_line(std::string_view bytes, char* out) {
  const auto digit = [](std::size_t value) { return static_cast<char>((value & 63) == 0 ? '`' : (value & 63) + ' '); };
  const auto byte = [bytes](std::size_t at) { return at < bytes.size() ? code_of(bytes[at]) : 0; };
  *out++ = digit(bytes.size());
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::uint32_t bits = (byte(at) << 16) | (byte(at + 1) << 8) | byte(at + 2);
#pragma GCC unroll 4
    for (int shift = 18; shift >= 0; shift -= 6) *out++ = digit(bits >> shift);
  }
  *out = '\n';
  return out + 1;
}

}  // namespace minphp
