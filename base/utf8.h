// Reading, writing and checking UTF-8
//
// There are two readers, which agree on every sound text. They differ in how many bytes one malformed sequence takes,
// and so in how many replacement characters a script sees: take() follows the Unicode standard, as the mb_ functions
// do, and read() follows PHP's HTML and JSON functions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace minphp::utf8 {

inline constexpr char32_t malformed = 0xffff'ffff;

constexpr bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }
constexpr bool is_surrogate(char32_t character) { return character >= 0xd800 && character <= 0xdfff; }

// Takes one character from text that is not empty. A malformed one is the longest start of a sound one, or one byte.
inline char32_t take(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  if (lead < 0xc2 || lead > 0xf4) return malformed;
  // The range of the second byte rules out overlong forms, surrogates and what is past U+10FFFF.
  unsigned char lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  unsigned char highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  int missing = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
  char32_t character = lead & (0x3f >> missing);
  for (; missing > 0; --missing, lowest = 0x80, highest = 0xbf) {
    const auto byte = static_cast<unsigned char>(text.empty() ? 0 : text[0]);
    if (byte < lowest || byte > highest) return malformed;
    character = (character << 6) | (byte & 0x3f);
    text.remove_prefix(1);
  }
  return character;
}

// `*at` is not ASCII. It moves past the sequence, or past as much of a malformed one as one replacement stands for.
inline char32_t read(const char*& at, const char* end) {
  const auto starts_sequence = [](unsigned char byte) { return byte >= 0xc2 && byte <= 0xf4; };
  const auto lead = static_cast<unsigned char>(*at++);
  if (!starts_sequence(lead)) return malformed;
  const int size = lead < 0xe0 ? 2 : (lead < 0xf0 ? 3 : 4);
  char32_t character = lead & (0x7f >> size);
  bool is_sound = true;
  for (int index = 1; index < size; ++index, ++at) {
    if (at == end) return malformed;
    const auto byte = static_cast<unsigned char>(*at);
    if (byte < 0x7f || starts_sequence(byte)) return malformed;
    is_sound = is_sound && (byte & 0xc0) == 0x80;
    character = (character << 6) | (byte & 0x3f);
  }
  const bool is_overlong = character < (size == 4 ? 0x10000 : (size == 3 ? 0x800 : 0));
  return is_sound && !is_overlong && !is_surrogate(character) && character <= 0x10'ffff ? character : malformed;
}

// Writes up to four bytes, and gives their end. It encodes a surrogate too.
inline char* write(char32_t character, char* out) {
  const int following = character < 0x80 ? 0 : (character < 0x800 ? 1 : (character < 0x10000 ? 2 : 3));
  *out++ = static_cast<char>((following == 0 ? 0 : 0xff80 >> following) | (character >> (6 * following)));
  for (int index = following - 1; index >= 0; --index) {
    *out++ = static_cast<char>(0x80 | ((character >> (6 * index)) & 0x3f));
  }
  return out;
}

// The number of bytes before the first that is not ASCII.
std::size_t ascii_prefix(std::string_view text);

struct Walk {
  std::size_t bytes = 0;
  std::size_t characters = 0;
  bool is_sound = true;
};

// Passes over at most `most` characters, as take() divides them, but a block at a time where the text is sound.
Walk walk(std::string_view text, std::size_t most = SIZE_MAX);
inline bool is_valid(std::string_view text) { return walk(text).is_sound; }

}  // namespace minphp::utf8
