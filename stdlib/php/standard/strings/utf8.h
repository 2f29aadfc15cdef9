// One UTF-8 sequence at a time, as PHP's HTML and JSON functions read it.
#pragma once

namespace minphp::utf8 {

inline constexpr char32_t malformed = 0xffff'ffff;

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
  const bool is_surrogate = character >= 0xd800 && character <= 0xdfff;
  return is_sound && !is_overlong && !is_surrogate && character <= 0x10'ffff ? character : malformed;
}

// Gives the end of what it wrote.
inline char* write(char32_t character, char* out) {
  const int following = character < 0x80 ? 0 : (character < 0x800 ? 1 : (character < 0x10000 ? 2 : 3));
  *out++ = static_cast<char>((following == 0 ? 0 : 0xff80 >> following) | (character >> (6 * following)));
  for (int index = following - 1; index >= 0; --index) {
    *out++ = static_cast<char>(0x80 | ((character >> (6 * index)) & 0x3f));
  }
  return out;
}

}  // namespace minphp::utf8
