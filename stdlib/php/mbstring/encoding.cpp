#include "stdlib/php/mbstring/encoding.h"

#include <algorithm>

#include "stdlib/support/room.h"

namespace minphp::mbstring {
namespace {

std::string_view deprecation_of(Encoding encoding) {
  switch (encoding) {
    case Encoding::Base64:
      return "Base64 via mbstring is deprecated; use base64_encode/base64_decode instead";
    case Encoding::QuotedPrintable:
      return "QPrint via mbstring is deprecated; use quoted_printable_encode/quoted_printable_decode instead";
    case Encoding::Uuencode:
      return "Uuencode via mbstring is deprecated; use convert_uuencode/convert_uudecode instead";
    default:
      return "HTML entities via mbstring is deprecated; use htmlspecialchars, htmlentities, or "
             "mb_encode_numericentity/mb_decode_numericentity instead";
  }
}

bool is_unchanged(std::string_view text, Encoding from, Encoding to) {
  if (from == Encoding::Utf8 && to == Encoding::Utf8) return walk_string(text).is_sound;
  if (scheme_of(from) == Scheme::Latin1 && scheme_of(to) == Scheme::Latin1) return true;
  return extends_ascii(from) && extends_ascii(to) && is_ascii(text);
}

}  // namespace

std::optional<Encoding> known_encoding(Call& call, std::size_t number) {
  const std::string_view name = call.argument(number).as_string();
  const auto encoding = find_encoding(name);
  if (!encoding) call.value_error(number, "must be a valid encoding, \"", until_nul(name), "\" given");
  return encoding;
}

std::optional<Encoding> named_encoding(Call& call, std::size_t number) {
  const auto encoding = known_encoding(call, number);
  if (!encoding) return std::nullopt;
  if (!is_transfer(*encoding)) {
    if (auto* const preferences = call.vm().states.find<Preferences>()) preferences->last_warned.reset();
  } else if (std::exchange(call.vm().state<Preferences>().last_warned, encoding) != encoding) {
    call.deprecated("Handling ", deprecation_of(*encoding));
  }
  return call.failed() ? std::nullopt : encoding;
}

bool is_valid(Vm& vm, std::string_view text, Encoding encoding) {
  if (encoding == Encoding::Utf8) return walk_string(text).is_sound;
  if (scheme_of(encoding) == Scheme::Latin1 || (extends_ascii(encoding) && is_ascii(text))) return true;
  if (scheme_of(encoding) == Scheme::Ascii) return false;
  bool is_sound = true;
  const auto check = [&is_sound](char32_t character) { is_sound = is_sound && character != malformed; };
  return for_each_character(vm, text, encoding, check) && is_sound;
}

std::size_t count_by_decoding(Vm& vm, std::string_view text, Encoding encoding) {
  std::size_t count = 0;
  for_each_character(vm, text, encoding, [&count](char32_t /*character*/) { ++count; });
  return count;
}

String convert(Vm& vm, std::string_view text, Encoding from, Encoding to, Substitution substitution,
               std::size_t* errors) {
  // These carry bytes, whatever the other encoding is said to be.
  if (to == Encoding::Base64 || to == Encoding::QuotedPrintable) {
    from = Encoding::Bytes;
  } else if (is_transfer(from) && from != Encoding::HtmlEntities) {
    to = Encoding::Bytes;
  }
  String converted;
  if (is_unchanged(text, from, to)) {
    converted = copy_of_piece(vm.heap, text);
  } else {
    StringBuilder out(vm.heap, text.size() * std::max<std::size_t>(unit_of(to), 1));
    if (const auto encoder = Encoder::make(vm, to, substitution, out)) {
      decode(vm, text, from, *encoder);
      encoder->finish();
      if (errors != nullptr) *errors += encoder->errors;
    }
    converted = out.finish();
  }
  return converted ? std::move(converted) : String::empty_string();
}

String convert_and_count(Vm& vm, std::string_view text, Encoding from, Encoding to) {
  auto& preferences = vm.state<Preferences>();
  return convert(vm, text, from, to, preferences.substitution, &preferences.errors);
}

HeapVector<char32_t> characters_of(Vm& vm, std::string_view text, Encoding encoding) {
  HeapVector<char32_t> characters(vm.heap);
  // No encoding has more characters than bytes.
  if (!vm.heap.admit(text.size(), sizeof(char32_t))) return characters;
  characters.reserve(text.size());
  for_each_character(vm, text, encoding, [&characters](char32_t character) { characters.push_back(character); });
  return characters;
}

void encode(Vm& vm, Characters characters, Encoding encoding, Substitution substitution, StringBuilder& out) {
  const auto encoder = Encoder::make(vm, encoding, substitution, out);
  if (encoder == nullptr) return;
  encoder->put(characters);
  encoder->finish();
}

}  // namespace minphp::mbstring
