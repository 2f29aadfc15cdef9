// One UTF-8 sequence at a time, in text that ends with a NUL.
#pragma once

#include <cstddef>

namespace minphp::utf8_sequence {

struct Decoded {
  char32_t code = 0;
  std::size_t size = 0;  // 0 if it is malformed
};

// The size that a first byte announces; 0 if no sequence starts with it.
constexpr std::size_t announced_size(char first) {
  const auto byte = static_cast<unsigned char>(first);
  return byte < 0x80 ? 1 : byte < 0xc2 ? 0 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : byte < 0xf5 ? 4 : 0;
}

// `*at` is not ASCII.
inline Decoded decode(const char* at) {
  const std::size_t size = announced_size(*at);
  char32_t code = static_cast<unsigned char>(*at) & (0x7fU >> size);
  for (std::size_t index = 1; index < size; ++index) {
    if ((at[index] & 0xc0) != 0x80) return {};
    code = (code << 6) | (at[index] & 0x3f);
  }
  if (size == 3 && (code < 0x800 || (code >= 0xd800 && code < 0xe000))) return {};
  if (size == 4 && (code < 0x10000 || code > 0x10ffff)) return {};
  return {code, size};
}

// How many bytes one replacement character stands for.
inline std::size_t malformed_size(const char* at) {
  std::size_t size = 1;
  while (size < announced_size(*at) && announced_size(at[size]) == 0) ++size;
  return size;
}

// Gives the end of what it wrote.
inline char* encode(char* out, char32_t code) {
  const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  *out++ = static_cast<char>((trailing == 0 ? 0 : 0xff80U >> trailing) | (code >> (6 * trailing)));
  for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6)
    *out++ = static_cast<char>(0x80 | ((code >> shift) & 0x3f));
  return out;
}

}  // namespace minphp::utf8_sequence
