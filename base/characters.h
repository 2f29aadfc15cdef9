// The classes of bytes in PHP source. They never depend on the locale.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace minphp::source_text {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_newline(char c) { return c == '\n' || c == '\r'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

constexpr bool starts_label(char c) {
  return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}
constexpr bool continues_label(char c) { return starts_label(c) || is_digit(c); }

// 16 for what is no hexadecimal digit.
constexpr int digit_value(char c) {
  if (is_digit(c)) return c - '0';
  return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : 16;
}

constexpr bool same_word(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (to_lower(left[i]) != to_lower(right[i])) return false;
  }
  return true;
}

// LF, CR and CRLF each end a line.
constexpr std::uint32_t count_newlines(std::string_view text) {
  std::uint32_t count = 0;
  char previous = 0;
  for (const char c : text) {
    if (c == '\r' || (c == '\n' && previous != '\r')) ++count;
    previous = c;
  }
  return count;
}

}  // namespace minphp::source_text
