#include "stdlib/php/mbstring/encoding.h"

#include <algorithm>

namespace minphp::mbstring {

std::optional<Encoding> named_encoding(Call& call, std::size_t number) {
  const Value& name = call.argument(number);
  const auto encoding = find_encoding(name.as_string());
  if (!encoding) call.value_error(number, "must be a valid encoding, \"", name.as_string(), "\" given");
  return encoding;
}

bool can_encode(std::int64_t character, Encoding encoding) {
  if (character < 0) return false;
  if (encoding != Encoding::Utf8) return character < (encoding == Encoding::Ascii ? 0x80 : 0x100);
  return character < 0xd800 || (character > 0xdfff && character <= 0x10ffff);
}

void put_character(StringBuilder& out, char32_t character, Encoding encoding) {
  if (character < 0x80 || encoding != Encoding::Utf8 || character > 0x10ffff) {
    out << (can_encode(character, encoding) ? static_cast<char>(character) : '?');
  } else if (char* room = out.reserve(4)) {
    out.advance(utf8::write(character, room) - room);
  }
}

bool is_valid(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::Utf8) return walk_string(text).is_sound;
  return encoding != Encoding::Ascii || is_ascii(text);
}

String convert(Heap& heap, std::string_view text, Encoding from, Encoding to) {
  if (from == to && is_valid(text, from)) return copy_of_piece(heap, text);
  StringBuilder out(heap, text.size());
  while (!text.empty()) {
    const std::size_t ascii = utf8::ascii_prefix(text);
    out << text.substr(0, ascii);
    text.remove_prefix(ascii);
    if (!text.empty()) put_character(out, take_character(text, from), to);
  }
  return out.finish();
}

}  // namespace minphp::mbstring
