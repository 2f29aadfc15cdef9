// Concatenation of strings and integers, which raises nothing.
#pragma once

#include <span>

#include "vm/interpreter/site.h"

namespace minphp {

// Carries out a Concat. False, with nothing done, if an operand is of another type.
bool join_quickly(const Site& site, std::span<const ListedOperand> operands);

// Most pieces are short, and a call of memcpy would cost more than they do.
[[gnu::always_inline]] inline char* copy_bytes(char* to, const char* from, std::size_t size) {
  if (size > 16) {
    std::memcpy(to, from, size);
  } else if (size >= 8) {
    std::memcpy(to, from, 8);
    std::memcpy(to + size - 8, from + size - 8, 8);
  } else if (size >= 4) {
    std::memcpy(to, from, 4);
    std::memcpy(to + size - 4, from + size - 4, 4);
  } else if (size > 0) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
  return to + size;
}

// `$text .= $tail` where the string is unique and has the room. False, with nothing done, otherwise.
[[gnu::always_inline]] inline bool append_in_place(const Value& text, const Value& tail) {
  if (text.tag() != tag::string || !tail.is_string()) return false;
  StringData& string = *text.as_string();
  const std::size_t size = string.size() + tail.as_string().size();
  if (!string.is_unique() || size > string.capacity()) return false;
  copy_bytes(string.data() + string.size(), tail.as_string().c_str(), tail.as_string().size());
  string.set_size(size);
  return true;
}

}  // namespace minphp
