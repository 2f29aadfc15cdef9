// The classes of bytes that only PHP source has.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "base/ascii.h"

namespace minphp {

constexpr bool is_newline(char c) { return c == '\n' || c == '\r'; }

// A label is the name of a variable, a function, a class or the like.
constexpr bool starts_label(char c) { return is_alpha(c) || c == '_' || code_of(c) >= 0x80; }
constexpr bool continues_label(char c) { return starts_label(c) || is_digit(c); }
constexpr bool is_label(std::string_view text) {
  return !text.empty() && starts_label(text.front()) && std::all_of(text.begin(), text.end(), continues_label);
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

}  // namespace minphp
