// Characters to and from references such as "&#233;", as a map of ranges says.
#include <charconv>

#include "stdlib/php/mbstring/encoding.h"

namespace minphp {
namespace {

using namespace mbstring;

struct Range {
  std::uint32_t first;
  std::uint32_t last;
  std::uint32_t offset;
  std::uint32_t mask;
};

// Check for failure.
HeapVector<Range> ranges_of(Call& call, const Array& map) {
  HeapVector<Range> ranges(call.heap());
  if (map.size() % 4 != 0) call.value_error(2, "must have a multiple of 4 elements");
  std::array<std::uint32_t, 4> numbers{};
  std::size_t count = 0;
  for (const auto [key, given] : map) {
    if (call.failed()) break;
    Value number = given.dereferenced();
    if (!number.is_int() && !number.is_null() && !coerce_scalar(call.vm(), number, type_mask::integer)) {
      if (!call.failed()) call.value_error(2, "must only be composed of values of type int");
      break;
    }
    numbers[count++ % 4] = static_cast<std::uint32_t>(to_int(call.vm(), number));
    if (count % 4 == 0) ranges.push_back({numbers[0], numbers[1], numbers[2], numbers[3]});
  }
  return ranges;
}

// Has `write` put characters into a text of the encoding.
template <typename Write>
Result<String> rewritten(Call& call, std::size_t expected_size, Encoding encoding, Write write) {
  StringBuilder out(call.heap(), expected_size);
  const auto encoder = call.failed() ? nullptr : Encoder::make(call.vm(), encoding, substitution_of(call.vm()), out);
  if (encoder == nullptr) return Failed{};
  {
    Batcher batcher(*encoder);
    write(batcher);
  }
  encoder->finish();
  return out.finish();
}

// A long map makes each character slow.
bool tick_for_map(Vm& vm, const HeapVector<Range>& ranges) {
  return tick_for_text(vm, ranges.size() * sizeof(Range) * 4);
}

void put_reference(std::uint32_t number, bool is_hex, Batcher& out) {
  std::array<char, 16> text{};
  char* const digits = put_bytes(text.data(), is_hex ? "&#x" : "&#");
  char* const end = std::to_chars(digits, text.data() + text.size(), number, is_hex ? 16 : 10).ptr;
  for (const char* at = text.data(); at < end; ++at) out.put(at < digits ? *at : to_upper(*at));
  out.put(';');
}

Result<String> encode_entities(Call& call, std::string_view text, const Array& map, EncodingName /*name*/,
                               bool is_hex) {
  const auto encoding = encoding_argument(call, 3);
  if (!encoding) return Failed{};
  const HeapVector<Range> ranges = ranges_of(call, map);
  return rewritten(call, text.size(), *encoding, [&](Batcher& out) {
    for_each_character(call.vm(), text, *encoding, [&](char32_t character) {
      if (!tick_for_map(call.vm(), ranges)) return;
      for (const Range& range : ranges) {
        if (character < range.first || character > range.last) continue;
        put_reference((character + range.offset) & range.mask, is_hex, out);
        return;
      }
      out.put(character);
    });
  });
}

// Takes "&#12;" or "&#xC;", whose semicolon is optional, from the start of the text.
std::optional<std::uint32_t> take_reference(std::string_view& text) {
  if (!text.starts_with("&#")) return std::nullopt;
  const bool is_hex = text.starts_with("&#x") || text.starts_with("&#X");
  const char* digits = text.data() + (is_hex ? 3 : 2);
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(digits, text.data() + text.size(), number, is_hex ? 16 : 10);
  if (error != std::errc() || end - digits > (is_hex ? 8 : 10)) return std::nullopt;
  text.remove_prefix(end - text.data());
  if (text.starts_with(';')) text.remove_prefix(1);
  return number;
}

char32_t take_decoded(std::string_view& text, const HeapVector<Range>& ranges) {
  std::string_view rest = text;
  if (const auto number = take_reference(rest)) {
    for (const Range& range : ranges) {
      const std::uint32_t character = *number - range.offset;
      if (character < range.first || character > range.last) continue;
      text = rest;
      return character;
    }
  }
  return utf8::take(text);
}

Result<String> decode_entities(Call& call, Encoding encoding, const String& given, const Array& map) {
  const HeapVector<Range> ranges = ranges_of(call, map);
  return rewritten(call, given.size(), encoding, [&](Batcher& out) {
    const String decoded = encoding == Encoding::Utf8 ? given : as_utf8(call.vm(), given, encoding);
    for (std::string_view text = decoded; !text.empty() && tick_for_map(call.vm(), ranges);) {
      out.put(take_decoded(text, ranges));
    }
  });
}

constexpr auto functions = builtin_table(
    builtin<encode_entities>(
        "mb_encode_numericentity(string $string, array $map, ?string $encoding = null, bool $hex = false): string"),
    encoded<decode_entities>("mb_decode_numericentity(string $string, array $map, ?string $encoding = null): string"));

}  // namespace

extern constexpr Builtins mbstring_entity_builtins{.functions = functions};

}  // namespace minphp
