// Text as characters, for the mb_ functions
//
// A string stays bytes, and each call is told its encoding or takes the internal one. The work is written for UTF-8,
// where it turns positions in characters into byte offsets, and then handles bytes. A text in another encoding is
// first made UTF-8 by as_utf8(), unless all its characters have one size. Malformed bytes count as characters too.
// Every text here is part of a String.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/utf8.h"
#include "stdlib/php/mbstring/preferences.h"
#include "stdlib/support/utf8_blocks.h"
#include "stdlib/support/valid_utf8.h"
#include "vm/sdk/builtin.h"

namespace minphp::mbstring {

using EncodingName = std::optional<std::string_view>;

// For an argument that is a string. Nothing, with a ValueError, for an unknown name.
std::optional<Encoding> known_encoding(Call& call, std::size_t number);
// The same, and it reports a deprecated one.
std::optional<Encoding> named_encoding(Call& call, std::size_t number);
// The same, and the internal encoding for null.
inline std::optional<Encoding> encoding_argument(Call& call, std::size_t number) {
  const Value& name = call.argument(number);
  if (!name.is_string()) return internal_encoding(call.vm());
  if (!equals_constant(name.as_string(), "UTF-8")) return named_encoding(call, number);
  if (auto* const preferences = call.vm().states.find<Preferences>()) preferences->last_warned.reset();
  return Encoding::Utf8;
}

constexpr bool is_scalar_value(std::int64_t number) {
  return number >= 0 && number <= 0x10'ffff && !utf8::is_surrogate(static_cast<char32_t>(number));
}

bool is_valid(Vm& vm, std::string_view text, Encoding encoding);
inline bool is_valid(Vm& vm, const String& text, Encoding encoding) {
  return encoding == Encoding::Utf8 ? is_utf8(vm, text) : is_valid(vm, text.view(), encoding);
}

std::size_t count_by_decoding(Vm& vm, std::string_view text, Encoding encoding);
inline std::size_t character_count(Vm& vm, std::string_view text, Encoding encoding) {
  if (encoding == Encoding::Utf8) return walk_string(text).characters;
  return unit_of(encoding) != 0 ? text.size() / unit_of(encoding) : count_by_decoding(vm, text, encoding);
}
// The bytes that the first `count` characters of UTF-8 take, or all of them.
inline std::size_t byte_offset(std::string_view text, std::size_t count) {
  return count >= text.size() ? text.size() : walk_string(text, count).bytes;
}

// It adds the characters that it has had to replace to `errors`.
String convert(Vm& vm, std::string_view text, Encoding from, Encoding to, Substitution substitution,
               std::size_t* errors = nullptr);
inline String convert(Vm& vm, std::string_view text, Encoding from, Encoding to) {
  return convert(vm, text, from, to, substitution_of(vm));
}
// For what the script asks to have converted: mb_get_info() tells of the errors.
String convert_and_count(Vm& vm, std::string_view text, Encoding from, Encoding to);
// With as many characters, and one malformed byte for each that was malformed.
inline String as_utf8(Vm& vm, std::string_view text, Encoding encoding) {
  return convert(vm, text, encoding, Encoding::Utf8, {.mode = Substitution::Mode::Marked});
}
inline String from_utf8(Vm& vm, std::string_view text, Encoding encoding) {
  return convert(vm, text, Encoding::Utf8, encoding);
}

// At most `count` characters, from the one at `start`.
String slice(Vm& vm, std::string_view text, Encoding encoding, std::size_t start, std::size_t count);

// Empty, with the fatal error, past the memory limit.
HeapVector<char32_t> characters_of(Vm& vm, std::string_view text, Encoding encoding);
void encode(Vm& vm, Characters characters, Encoding encoding, Substitution substitution, StringBuilder& out);

// The likeliest candidate for all the texts. If `strict`, it may find none.
std::optional<Encoding> guess(Vm& vm, std::span<const String> texts, Encodings candidates, bool strict);

enum CaseMode : std::uint8_t { Upper, Lower, Title, Fold, SimpleUpper, SimpleLower, SimpleTitle, SimpleFold };
// Gives UTF-8, as as_utf8() does.
String case_as_utf8(Vm& vm, std::string_view text, CaseMode mode, Encoding encoding);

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
// For one that converts no value, and raises no diagnostic but that for a deprecated encoding.
template <auto function>
consteval Builtin quietly_encoded(std::string_view signature) {
  return encoded<function>(signature).only(effect::may_throw | effect::may_warn | effect::uses_state);
}

}  // namespace minphp::mbstring
