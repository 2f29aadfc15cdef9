// Walking over the UTF-8 in a String, 32 bytes at a time
//
// Where the processor has AVX2, one step both checks a block and counts its characters, and a text of a few words takes
// a single step. The check is that of Keiser and Lemire, "Validating UTF-8 In Less Than One Instruction Per Byte". A
// text that fails it is left to base/utf8.h, which knows how malformed bytes divide into characters.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/utf8.h"
#include "stdlib/support/string_blocks.h"

namespace minphp {

// Each of these takes a text that is part of a String.
inline bool is_ascii(std::string_view text) {
  return !has_byte(text, [](auto bytes) { return bytes >= 0x80; });
}

// As utf8::walk().
utf8::Walk walk_any_string(std::string_view text, std::size_t most);
// The same, without a call for a few characters of ASCII.
inline utf8::Walk walk_string(std::string_view text, std::size_t most = SIZE_MAX) {
  const std::size_t size = std::min(text.size(), most);
  if (size <= sizeof(ByteBlock) && is_ascii({text.data(), size})) return {size, size};
  return walk_any_string(text, most);
}

// As count_utf8_starts(). It checks nothing.
std::size_t count_starts_in_string(std::string_view text);

}  // namespace minphp
