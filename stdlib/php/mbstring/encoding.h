// Text as characters, for the mb_ functions
//
// A string stays bytes, and each call is told its encoding or takes the internal one. UTF-8 is the only encoding here
// whose characters take more than one byte, so most functions turn positions in characters into byte offsets, and then
// work on the bytes. Malformed bytes count as characters too. Every text here is part of a String.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/utf8.h"
#include "stdlib/support/encodings.h"
#include "stdlib/support/utf8_blocks.h"
#include "stdlib/support/valid_utf8.h"
#include "vm/sdk/builtin.h"

namespace minphp::mbstring {

using EncodingName = std::optional<std::string_view>;

// For an argument that is a string. Nothing, with a ValueError, for an unknown name.
std::optional<Encoding> named_encoding(Call& call, std::size_t number);
// The same, and the internal encoding for null.
inline std::optional<Encoding> encoding_argument(Call& call, std::size_t number) {
  const Value& name = call.argument(number);
  if (!name.is_string()) return internal_encoding(call.vm());
  if (equals_constant(name.as_string(), "UTF-8")) return Encoding::Utf8;
  return named_encoding(call, number);
}

// Takes one character from text that is not empty. A malformed one is written as "?".
inline char32_t take_character(std::string_view& text, Encoding encoding) {
  if (encoding == Encoding::Utf8) return utf8::take(text);
  const auto byte = static_cast<unsigned char>(text[0]);
  text.remove_prefix(1);
  return byte >= 0x80 && encoding == Encoding::Ascii ? utf8::malformed : byte;
}

bool can_encode(std::int64_t character, Encoding encoding);
void put_character(StringBuilder& out, char32_t character, Encoding encoding);

bool is_valid(std::string_view text, Encoding encoding);
inline bool is_valid(Vm& vm, const String& text, Encoding encoding) {
  return encoding == Encoding::Utf8 ? is_utf8(vm, text) : is_valid(text, encoding);
}
inline std::size_t character_count(std::string_view text, Encoding encoding) {
  return encoding == Encoding::Utf8 ? walk_string(text).characters : text.size();
}
// The bytes that the first `count` characters take, or all of them.
inline std::size_t byte_offset(std::string_view text, std::size_t count, Encoding encoding) {
  if (encoding != Encoding::Utf8 || count >= text.size()) return std::min(count, text.size());
  return walk_string(text, count).bytes;
}
String convert(Heap& heap, std::string_view text, Encoding from, Encoding to);

enum CaseMode : std::uint8_t { Upper, Lower, Title, Fold, SimpleUpper, SimpleLower, SimpleTitle, SimpleFold };
String convert_case(Vm& vm, std::string_view text, CaseMode mode, Encoding from, Encoding to);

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
// For one that raises no diagnostic and converts no value. Only the internal encoding keeps it from being pure.
template <auto function>
consteval Builtin quietly_encoded(std::string_view signature) {
  return encoded<function>(signature).only(effect::may_throw | effect::uses_state);
}

}  // namespace minphp::mbstring
