// Measuring, cutting, padding and searching text by characters.
#include <utf8proc.h>

#include <algorithm>
#include <cstring>

#include "base/find.h"
#include "stdlib/php/mbstring/encoding.h"
#include "stdlib/support/room.h"

namespace minphp {
namespace {

using namespace mbstring;

constexpr std::size_t npos = std::string_view::npos;

std::int64_t count_of(std::string_view text, Encoding encoding) {
  return static_cast<std::int64_t>(character_count(text, encoding));
}

// A loop may ask at each turn, so a long text is checked only once.
std::int64_t length(Call& call, Encoding encoding, const String& text) {
  const bool may_come_again = encoding == Encoding::Utf8 && text.size() > 1024 && !text->is_unique();
  if (may_come_again && is_utf8(call.vm(), text)) return static_cast<std::int64_t>(count_starts_in_string(text));
  return count_of(text, encoding);
}

// PHP decodes the UTF-8 that it cuts, so what is malformed comes out as "?".
String piece(Call& call, std::string_view text, Encoding encoding) {
  return encoding == Encoding::Utf8 ? convert(call.heap(), text, encoding, encoding) : call.string(text);
}

Result<String> substring(Call& call, Encoding encoding, std::string_view text, std::int64_t start,
                         std::optional<std::int64_t> count) {
  if (start == INT64_MIN || count == INT64_MIN)
    return call.value_error(start == INT64_MIN ? 2 : 3, "must be between ", INT64_MIN + 1, " and ", INT64_MAX);
  if (start < 0) start = std::max<std::int64_t>(0, count_of(text, encoding) + start);
  text.remove_prefix(byte_offset(text, start, encoding));
  if (count && *count < 0) count = std::max<std::int64_t>(0, count_of(text, encoding) + *count);
  const auto most = static_cast<std::size_t>(count.value_or(INT64_MAX));
  if (encoding != Encoding::Utf8) return copy_of_piece(call.heap(), text.substr(0, most));
  const utf8::Walk walk = walk_string(text, most);
  text = text.substr(0, walk.bytes);
  return walk.is_sound ? copy_of_piece(call.heap(), text) : piece(call, text, encoding);
}

String cut(Call& call, Encoding encoding, std::string_view text, std::int64_t start,
           std::optional<std::int64_t> count) {
  const auto size = static_cast<std::int64_t>(text.size());
  const auto boundary = [&](std::int64_t at, std::int64_t lowest) {
    while (encoding == Encoding::Utf8 && at > lowest && at < size && utf8::is_continuation(text[at])) --at;
    return at;
  };
  start = start < 0 ? std::max<std::int64_t>(0, size + start) : std::min(start, size);
  const std::int64_t bytes =
      std::clamp<std::int64_t>(count.value_or(size) < 0 ? size - start + *count : count.value_or(size), 0, size);
  start = boundary(start, 0);
  return call.string(text.substr(start, boundary(start + bytes, start) - start));
}

Result<Array> split(Call& call, Encoding encoding, std::string_view text, std::int64_t count) {
  if (count <= 0) return call.value_error(2, "must be greater than 0");
  if (count > UINT32_MAX / 4) return call.value_error(2, "is too large");
  const std::size_t expected = (character_count(text, encoding) + count - 1) / count;
  if (!call.heap().admit(expected, sizeof(Value))) return Failed{};
  Array pieces(call.heap(), expected);
  while (!text.empty() && call.vm().tick()) {
    // As in PHP, the first byte alone says how long a character is.
    std::size_t size = 0;
    for (std::int64_t taken = 0; taken < count && size < text.size(); ++taken) {
      const auto lead = static_cast<unsigned char>(text[size]);
      size += encoding != Encoding::Utf8 || lead < 0xc2 || lead > 0xf7 ? 1 : std::countl_one(lead);
    }
    pieces->append(copy_of_piece(call.heap(), text.substr(0, size)));
    text.remove_prefix(std::min(size, text.size()));
  }
  return pieces;
}

// The columns of the next character.
[[gnu::always_inline]] inline std::int64_t take_width(std::string_view& text, Encoding encoding) {
  const char32_t character = take_character(text, encoding);
  return character >= 0x1100 && character != utf8::malformed &&
                 utf8proc_charwidth(static_cast<utf8proc_int32_t>(character)) == 2
             ? 2
             : 1;
}

std::int64_t width_of(Call& /*call*/, Encoding encoding, std::string_view text) {
  // No character below U+1000 is wide.
  if (!has_byte(text, [](auto bytes) { return bytes > 0xe0; })) return count_of(text, encoding);
  auto width = static_cast<std::int64_t>(utf8::ascii_prefix(text));
  for (text.remove_prefix(width); !text.empty();) width += take_width(text, encoding);
  return width;
}

// Of the characters at the start that fit in so many columns.
std::size_t bytes_within(std::string_view text, std::int64_t width, Encoding encoding) {
  std::size_t kept = width > 0 ? utf8::ascii_prefix(text.substr(0, width)) : 0;
  width -= static_cast<std::int64_t>(kept);
  for (std::string_view rest = text.substr(kept); !rest.empty() && (width -= take_width(rest, encoding)) >= 0;)
    kept = text.size() - rest.size();
  return kept;
}

Result<String> trim_to_width(Call& call, Encoding encoding, std::string_view text, std::int64_t start,
                             std::int64_t width, const String& marker) {
  const std::int64_t skipped = start < 0 ? count_of(text, encoding) + start : start;
  const std::size_t offset = byte_offset(text, skipped, encoding);
  if (skipped < 0 || (offset == text.size() && skipped > count_of(text, encoding)))
    return call.value_error(2, "is out of range");
  text.remove_prefix(offset);
  if (width < 0) {
    call.deprecated("passing a negative integer to argument #3 ($width) is deprecated");
    width += width_of(call, encoding, text);
    if (width < 0) return call.value_error(3, "is out of range");
  }
  if (bytes_within(text, width, encoding) == text.size()) return convert(call.heap(), text, encoding, encoding);
  const std::size_t kept = bytes_within(text, width - width_of(call, encoding, marker), encoding);
  String result = convert(call.heap(), text.substr(0, kept), encoding, encoding);
  result.append(call.heap(), marker);
  return result;
}

Result<String> pad(Call& call, Encoding encoding, const String& text, std::int64_t wanted, std::string_view padding,
                   std::int64_t side) {
  constexpr std::int64_t left_side = 0;
  constexpr std::int64_t both_sides = 2;
  const std::int64_t count = count_of(text, encoding);
  if (wanted <= count) return text;
  if (padding.empty()) return call.value_error(3, "must not be empty");
  if (side < left_side || side > both_sides)
    return call.value_error(4, "must be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH");
  const std::int64_t missing = wanted - count;
  const std::int64_t period = count_of(padding, encoding);
  if (!call.heap().admit((missing / period) + 2, padding.size())) return Failed{};
  const auto bytes_of = [&](std::int64_t characters) {
    return (characters / period * padding.size()) + byte_offset(padding, characters % period, encoding);
  };
  const std::int64_t left = side == left_side ? missing : side == both_sides ? missing / 2 : 0;
  const std::size_t before = bytes_of(left);
  const std::size_t after = bytes_of(missing - left);
  String padded = uninitialized_string(call.heap(), before + text.size() + after);
  if (padded) put_repeated(put_bytes(put_repeated(padded->data(), before, padding), text), after, padding);
  return padded;
}

template <bool left, bool right>
String trim(Call& call, Encoding encoding, const String& text, std::optional<std::string_view> chosen) {
  HeapVector<char32_t> unwanted(call.heap());
  for (std::string_view rest = chosen.value_or(""); !rest.empty();) {
    if (!admit_growth(unwanted)) return text;
    unwanted.push_back(take_character(rest, encoding));
  }
  std::sort(unwanted.begin(), unwanted.end());
  const auto is_unwanted = [&](char32_t character) {
    if (chosen) return std::binary_search(unwanted.begin(), unwanted.end(), character);
    if (character < 0x80) return character == ' ' || character == 0 || (character >= '\t' && character <= '\r');
    const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
    return (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP) || character == 0x85 ||
           character == 0x180e;
  };
  std::string_view kept = text;
  for (std::string_view rest = kept; left && !rest.empty() && is_unwanted(take_character(rest, encoding));) kept = rest;
  while (right && !kept.empty()) {
    std::size_t start = kept.size() - 1;
    while (encoding == Encoding::Utf8 && start > 0 && utf8::is_continuation(kept[start])) --start;
    std::string_view last = kept.substr(start);
    if (!is_unwanted(take_character(last, encoding)) || !last.empty()) break;
    kept = kept.substr(0, start);
  }
  return kept.size() == text.size() ? text : piece(call, kept, encoding);
}

std::size_t find_bytes(std::string_view haystack, std::string_view needle, std::size_t from) {
  const std::size_t found = find_in_string(haystack.substr(from), needle);
  return found == npos ? npos : from + found;
}

// The position in characters, or false.
template <bool backward, bool caseless>
Result<Value> position(Call& call, Encoding encoding, std::string_view haystack, std::string_view needle,
                       std::int64_t offset) {
  if constexpr (caseless) {
    // The simple folding keeps the number of characters.
    const auto fold = [&](std::string_view text) {
      return convert_case(call.vm(), text, SimpleFold, encoding, Encoding::Utf8);
    };
    return position<backward, false>(call, Encoding::Utf8, fold(haystack), fold(needle), offset);
  }
  const std::int64_t skipped = offset < 0 ? count_of(haystack, encoding) + offset : offset;
  const std::size_t start = byte_offset(haystack, skipped, encoding);
  if (skipped < 0 || (start == haystack.size() && skipped > count_of(haystack, encoding))) {
    return call.value_error(3, "must be contained in argument #1 ($haystack)");
  }
  const std::size_t found = backward
                                ? find_last_text(haystack.substr(0, offset < 0 ? start + needle.size() : npos), needle)
                                : find_bytes(haystack, needle, start);
  if (found == npos || (found < start && offset >= 0)) return false;
  const auto count = [encoding](std::string_view passed) {
    return encoding == Encoding::Utf8 ? count_starts_in_string(passed) : passed.size();
  };
  return found < start ? count(haystack.substr(0, found)) : skipped + count(haystack.substr(start, found - start));
}

template <bool backward, bool caseless>
Value part(Call& call, Encoding encoding, std::string_view haystack, std::string_view needle, bool before) {
  Value found = position<backward, caseless>(call, encoding, haystack, needle, 0).take();
  if (!found.is_int()) return found;
  const std::size_t at = byte_offset(haystack, found.as_int(), encoding);
  return piece(call, before ? haystack.substr(0, at) : haystack.substr(at), encoding);
}

Result<std::int64_t> occurrences(Call& call, Encoding /*encoding*/, std::string_view haystack,
                                 std::string_view needle) {
  if (needle.empty()) return call.value_error(2, "must not be empty");
  return count_in_string(haystack, needle);
}

#define MINPHP_POSITION "(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false"
#define MINPHP_PART \
  "(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false"
#define MINPHP_TRIM "(string $string, ?string $characters = null, ?string $encoding = null): string"
constexpr auto functions = builtin_table(
    quietly_encoded<length>("mb_strlen(string $string, ?string $encoding = null): int"),
    quietly_encoded<substring>(
        "mb_substr(string $string, int $start, ?int $length = null, ?string $encoding = null): string"),
    quietly_encoded<cut>(
        "mb_strcut(string $string, int $start, ?int $length = null, ?string $encoding = null): string"),
    quietly_encoded<split>("mb_str_split(string $string, int $length = 1, ?string $encoding = null): array"),
    quietly_encoded<width_of>("mb_strwidth(string $string, ?string $encoding = null): int"),
    encoded<trim_to_width>(
        R"(mb_strimwidth(string $string, int $start, int $width, string $trim_marker = "", ?string $encoding = null): string)"),
    quietly_encoded<pad>(
        "mb_str_pad(string $string, int $length, string $pad_string = \" \", int $pad_type = STR_PAD_RIGHT, "
        "?string $encoding = null): string"),
    quietly_encoded<trim<true, true>>("mb_trim" MINPHP_TRIM),
    quietly_encoded<trim<true, false>>("mb_ltrim" MINPHP_TRIM),
    quietly_encoded<trim<false, true>>("mb_rtrim" MINPHP_TRIM),
    quietly_encoded<position<false, false>>("mb_strpos" MINPHP_POSITION),
    quietly_encoded<position<true, false>>("mb_strrpos" MINPHP_POSITION),
    quietly_encoded<position<false, true>>("mb_stripos" MINPHP_POSITION),
    quietly_encoded<position<true, true>>("mb_strripos" MINPHP_POSITION),
    quietly_encoded<part<false, false>>("mb_strstr" MINPHP_PART),
    quietly_encoded<part<true, false>>("mb_strrchr" MINPHP_PART),
    quietly_encoded<part<false, true>>("mb_stristr" MINPHP_PART),
    quietly_encoded<part<true, true>>("mb_strrichr" MINPHP_PART),
    quietly_encoded<occurrences>("mb_substr_count(string $haystack, string $needle, ?string $encoding = null): int"));

}  // namespace

extern constexpr Builtins mbstring_substring_builtins{.functions = functions};

}  // namespace minphp
