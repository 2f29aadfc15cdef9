// The encodings that the mb_ functions know, and text in them as code points.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp::mbstring {

enum class Encoding : std::uint8_t { Utf8, Ascii, Latin1, Bytes };
using EncodingName = std::optional<std::string_view>;

std::string_view name_of(Encoding encoding);
std::optional<Encoding> find_encoding(std::string_view name);
Encoding& internal_encoding(Vm& vm);
// The internal encoding for null. Nothing, with a ValueError, for an unknown name.
std::optional<Encoding> encoding_argument(Call& call, std::size_t number);

// What malformed bytes decode to. It is written as "?".
inline constexpr char32_t malformed = 0xffff'ffff;

constexpr bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

// Takes one character from text that is not empty. A malformed one is the longest start of a sound one, or one byte.
inline char32_t take_character(std::string_view& text, Encoding encoding) {
  const auto lead = static_cast<unsigned char>(text[0]);
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  if (encoding != Encoding::Utf8) return encoding == Encoding::Ascii ? malformed : lead;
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

bool can_encode(std::int64_t character, Encoding encoding);
void put_character(StringBuilder& out, char32_t character, Encoding encoding);

// The number of bytes before the first that is not ASCII.
std::size_t ascii_prefix(std::string_view text);
bool is_valid(std::string_view text, Encoding encoding);
// The same for a whole string in UTF-8. A long one that is valid is read only once.
bool is_utf8(Vm& vm, const String& text);
// Whether is_utf8() would say yes without reading it.
bool is_known_utf8(Vm& vm, const String& text);
inline bool is_valid(Vm& vm, const String& text, Encoding encoding) {
  return encoding == Encoding::Utf8 ? is_utf8(vm, text) : is_valid(text, encoding);
}
std::size_t character_count(std::string_view text, Encoding encoding);
// The bytes that the first `count` characters take, or all of them.
std::size_t byte_offset(std::string_view text, std::size_t count, Encoding encoding);
String convert(Heap& heap, std::string_view text, Encoding from, Encoding to);

enum CaseMode : std::uint8_t { Upper, Lower, Title, Fold, SimpleUpper, SimpleLower, SimpleTitle, SimpleFold };
String convert_case(Heap& heap, std::string_view text, CaseMode mode, Encoding from, Encoding to);

// Makes a built-in of a function that takes the Encoding after the Call, where the signature ends with `$encoding`.
template <auto function, typename = decltype(function)>
struct Encoded;
template <auto function, typename Returned, typename... Parameters>
struct Encoded<function, Returned (*)(Call&, Encoding, Parameters...)> {
  static Result<Value> run(Call& call, Parameters... parameters, EncodingName /*name*/) {
    const auto encoding = encoding_argument(call, sizeof...(Parameters) + 1);
    if (!encoding) return Failed{};
    return binding::to_value(function(call, *encoding, parameters...));
  }
};
template <auto function>
consteval Builtin encoded(std::string_view signature) {
  return builtin<&Encoded<function>::run>(signature);
}

}  // namespace minphp::mbstring
