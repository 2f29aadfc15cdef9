// Measuring, cutting, padding and searching text by characters.
#include <utf8proc.h>

#include <algorithm>
#include <cstring>

#include "base/find.h"
#include "stdlib/php/mbstring/encoding.h"

namespace minphp {
namespace {

using namespace mbstring;

constexpr std::size_t npos = std::string_view::npos;

std::int64_t count_of(std::string_view text) { return static_cast<std::int64_t>(walk_string(text).characters); }
std::int64_t count_of(Call& call, std::string_view text, Encoding encoding) {
  return static_cast<std::int64_t>(character_count(call.vm(), text, encoding));
}

// A loop may ask at each turn, so a long text is checked only once.
std::int64_t length(Call& call, Encoding encoding, const String& text) {
  const bool may_come_again = encoding == Encoding::Utf8 && text.size() > 1024 && !text->is_unique();
  if (may_come_again && is_utf8(call.vm(), text)) return static_cast<std::int64_t>(count_starts_in_string(text));
  return count_of(call, text, encoding);
}

[[gnu::always_inline]] inline String slice_utf8(Vm& vm, std::string_view text, std::size_t start, std::size_t count) {
  text.remove_prefix(byte_offset(text, start));
  const utf8::Walk walk = walk_string(text, count);
  text = text.substr(0, walk.bytes);
  // PHP decodes the UTF-8 that it cuts, so what is malformed is replaced.
  return walk.is_sound ? copy_of_piece(vm.heap, text) : from_utf8(vm, text, Encoding::Utf8);
}

Result<String> substring(Call& call, Encoding encoding, std::string_view text, std::int64_t start,
                         std::optional<std::int64_t> count) {
  if (start == INT64_MIN || count == INT64_MIN)
    return call.value_error(start == INT64_MIN ? 2 : 3, "must be between ", INT64_MIN + 1, " and ", INT64_MAX);
  if (start < 0 || count.value_or(0) < 0) {
    const ClampedRange range = clamped_range(count_of(call, text, encoding), start, count);
    start = range.start;
    if (count) count = range.count;
  }
  const auto most = static_cast<std::size_t>(count.value_or(INT64_MAX));
  return encoding == Encoding::Utf8 ? slice_utf8(call.vm(), text, start, most)
                                    : slice(call.vm(), text, encoding, start, most);
}

// The columns of the next character of UTF-8.
[[gnu::always_inline]] inline std::int64_t take_width(std::string_view& text) {
  const char32_t character = utf8::take(text);
  return character >= 0x1100 && character != utf8::malformed &&
                 utf8proc_charwidth(static_cast<utf8proc_int32_t>(character)) == 2
             ? 2
             : 1;
}

std::int64_t width_of(Call& call, Encoding encoding, std::string_view text) {
  if (encoding != Encoding::Utf8) return width_of(call, Encoding::Utf8, as_utf8(call.vm(), text, encoding));
  // No character below U+1000 is wide.
  if (!has_byte(text, [](auto bytes) { return bytes > 0xe0; })) return count_of(text);
  auto width = static_cast<std::int64_t>(utf8::ascii_prefix(text));
  for (text.remove_prefix(width); !text.empty();) width += take_width(text);
  return width;
}

// Of the characters at the start that fit in so many columns.
std::size_t bytes_within(std::string_view text, std::int64_t width) {
  std::size_t kept = width > 0 ? utf8::ascii_prefix(text.substr(0, width)) : 0;
  width -= static_cast<std::int64_t>(kept);
  for (std::string_view rest = text.substr(kept); !rest.empty() && (width -= take_width(rest)) >= 0;)
    kept = text.size() - rest.size();
  return kept;
}

Result<String> trim_to_width(Call& call, Encoding encoding, const String& given, std::int64_t start, std::int64_t width,
                             const String& marker) {
  const String decoded = encoding == Encoding::Utf8 ? given : as_utf8(call.vm(), given, encoding);
  std::string_view text = decoded;
  const std::int64_t skipped = start < 0 ? count_of(text) + start : start;
  const std::size_t offset = byte_offset(text, skipped);
  if (skipped < 0 || (offset == text.size() && skipped > count_of(text))) return call.value_error(2, "is out of range");
  text.remove_prefix(offset);
  if (width < 0) {
    call.deprecated("passing a negative integer to argument #3 ($width) is deprecated");
    width += width_of(call, Encoding::Utf8, text);
    if (width < 0) return call.value_error(3, "is out of range");
  }
  if (bytes_within(text, width) == text.size()) {
    return offset == 0 && utf8::is_valid(text) ? given : from_utf8(call.vm(), text, encoding);
  }
  const std::size_t kept = bytes_within(text, width - width_of(call, encoding, marker));
  String result = from_utf8(call.vm(), text.substr(0, kept), encoding);
  result.append(call.heap(), marker);
  return result;
}

Result<String> pad(Call& call, Encoding encoding, const String& text, std::int64_t wanted, std::string_view padding,
                   std::int64_t side) {
  constexpr std::int64_t left_side = 0;
  constexpr std::int64_t both_sides = 2;
  const std::int64_t count = count_of(call, text, encoding);
  if (wanted <= count) return text;
  const std::int64_t period = count_of(call, padding, encoding);
  if (period == 0) return call.value_error(3, "must not be empty");
  if (side < left_side || side > both_sides)
    return call.value_error(4, "must be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH");
  const std::int64_t missing = wanted - count;
  if (!call.heap().admit((missing / period) + 2, padding.size())) return Failed{};
  const std::int64_t left = side == left_side ? missing : side == both_sides ? missing / 2 : 0;
  struct Padding {
    std::size_t whole_bytes;
    String rest;
  };
  const auto padding_of = [&](std::int64_t characters) -> Padding {
    const std::int64_t rest = characters % period;
    return {characters / period * padding.size(),
            rest == 0 ? String::empty_string() : slice(call.vm(), padding, encoding, 0, rest)};
  };
  const Padding before = padding_of(left);
  const Padding after = padding_of(missing - left);
  String padded = uninitialized_string(
      call.heap(), before.whole_bytes + before.rest.size() + text.size() + after.whole_bytes + after.rest.size());
  const auto put = [padding](char* out, const Padding& part) {
    return put_bytes(put_repeated(out, part.whole_bytes, padding), part.rest);
  };
  if (padded) put(put_bytes(put(padded->data(), before), text), after);
  return padded;
}

bool is_white_space(char32_t character) {
  if (character < 0x80) return character == ' ' || character == 0 || (character >= '\t' && character <= '\r');
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
  return (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP) || character == 0x85 ||
         character == 0x180e;
}

template <bool left, bool right>
String trim(Call& call, Encoding encoding, const String& text, std::optional<std::string_view> chosen) {
  HeapVector<char32_t> unwanted =
      chosen ? characters_of(call.vm(), *chosen, encoding) : HeapVector<char32_t>(call.heap());
  std::sort(unwanted.begin(), unwanted.end());
  const auto is_unwanted = [&](char32_t character) {
    return chosen ? std::binary_search(unwanted.begin(), unwanted.end(), character) : is_white_space(character);
  };
  const String decoded = encoding == Encoding::Utf8 ? text : as_utf8(call.vm(), text, encoding);
  std::string_view kept = decoded;
  for (std::string_view rest = kept; left && !rest.empty() && is_unwanted(utf8::take(rest));) kept = rest;
  while (right && !kept.empty()) {
    std::size_t start = kept.size() - 1;
    while (start > 0 && utf8::is_continuation(kept[start])) --start;
    std::string_view last = kept.substr(start);
    if (!is_unwanted(utf8::take(last)) || !last.empty()) break;
    kept = kept.substr(0, start);
  }
  return kept.size() == decoded.size() ? text : from_utf8(call.vm(), kept, encoding);
}

std::size_t find_bytes(std::string_view haystack, std::string_view needle, std::size_t from) {
  const std::size_t found = find_in_string(haystack.substr(from), needle);
  return found == npos ? npos : from + found;
}

// The position in characters, or false.
template <bool backward, bool caseless>
Result<Value> position(Call& call, Encoding encoding, std::string_view haystack, std::string_view needle,
                       std::int64_t offset) {
  const bool is_bytes = scheme_of(encoding) == Scheme::Latin1;
  if (caseless || (encoding != Encoding::Utf8 && !is_bytes)) {
    // The simple folding keeps the number of characters.
    const auto prepared = [&](std::string_view text) {
      return caseless ? case_as_utf8(call.vm(), text, SimpleFold, encoding) : as_utf8(call.vm(), text, encoding);
    };
    return position<backward, false>(call, Encoding::Utf8, prepared(haystack), prepared(needle), offset);
  }
  const std::int64_t skipped = offset < 0 ? count_of(call, haystack, encoding) + offset : offset;
  const std::size_t start = is_bytes ? std::min<std::size_t>(skipped, haystack.size()) : byte_offset(haystack, skipped);
  if (skipped < 0 || (start == haystack.size() && skipped > count_of(call, haystack, encoding))) {
    return call.value_error(3, "must be contained in argument #1 ($haystack)");
  }
  const std::size_t found = backward
                                ? find_last_text(haystack.substr(0, offset < 0 ? start + needle.size() : npos), needle)
                                : find_bytes(haystack, needle, start);
  if (found == npos || (found < start && offset >= 0)) return false;
  const auto count = [is_bytes](std::string_view passed) {
    return is_bytes ? passed.size() : count_starts_in_string(passed);
  };
  return found < start ? count(haystack.substr(0, found)) : skipped + count(haystack.substr(start, found - start));
}

template <bool backward, bool caseless>
Value part(Call& call, Encoding encoding, std::string_view haystack, std::string_view needle, bool before) {
  Value found = position<backward, caseless>(call, encoding, haystack, needle, 0).take();
  if (!found.is_int()) return found;
  const auto at = static_cast<std::size_t>(found.as_int());
  return slice(call.vm(), haystack, encoding, before ? 0 : at, before ? at : SIZE_MAX);
}

Result<std::int64_t> occurrences(Call& call, Encoding encoding, std::string_view haystack, std::string_view needle) {
  if (needle.empty()) return call.value_error(2, "must not be empty");
  if (encoding == Encoding::Utf8 && walk_string(needle).is_sound) return count_in_string(haystack, needle);
  const String wanted = as_utf8(call.vm(), needle, encoding);
  if (wanted.empty()) return call.failed() ? Failed{} : call.value_error(2, "must not be empty");
  return count_in_string(as_utf8(call.vm(), haystack, encoding), wanted);
}

#define MINPHP_POSITION "(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false"
#define MINPHP_PART \
  "(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false"
#define MINPHP_TRIM "(string $string, ?string $characters = null, ?string $encoding = null): string"
constexpr auto functions = builtin_table(
    quietly_encoded<length>("mb_strlen(string $string, ?string $encoding = null): int"),
    quietly_encoded<substring>(
        "mb_substr(string $string, int $start, ?int $length = null, ?string $encoding = null): string"),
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

String mbstring::slice(Vm& vm, std::string_view text, Encoding encoding, std::size_t start, std::size_t count) {
  if (encoding == Encoding::Utf8) return slice_utf8(vm, text, start, count);
  if (const std::size_t unit = unit_of(encoding); unit != 0) {
    text.remove_prefix(std::min(std::min(start, text.size()) * unit, text.size()));
    return copy_of_piece(vm.heap, text.substr(0, std::min(count, text.size()) * unit));
  }
  const String decoded = as_utf8(vm, text, encoding);
  const std::string_view rest = decoded.view().substr(byte_offset(decoded, start));
  return from_utf8(vm, rest.substr(0, byte_offset(rest, count)), encoding);
}

extern constexpr Builtins mbstring_substring_builtins{.functions = functions};

}  // namespace minphp
