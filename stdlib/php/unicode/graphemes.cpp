// Text as graphemes: what a reader takes for one character, such as a letter with its accents, or a flag.
#include <utf8proc.h>

#include <algorithm>
#include <numeric>

#include "base/find.h"
#include "stdlib/php/unicode/normalization.h"
#include "stdlib/support/utf8_blocks.h"
#include "stdlib/support/valid_utf8.h"

namespace minphp {
namespace {

using namespace unicode;

constexpr std::size_t npos = std::string_view::npos;
constexpr std::int64_t largest_count = UINT32_MAX / 4;

enum Measure : std::uint8_t { Graphemes, Bytes, CodePoints };

utf8proc_int32_t take_code_point(std::string_view& text) {
  const char32_t character = utf8::take(text);
  return static_cast<utf8proc_int32_t>(character == utf8::malformed ? 0xfffd : character);
}

// Takes one from a text that is not empty.
std::string_view take_grapheme(std::string_view& text) {
  const char* const start = text.data();
  utf8proc_int32_t previous = take_code_point(text);
  utf8proc_int32_t state = 0;
  for (std::string_view rest = text; !rest.empty(); text = rest) {
    const utf8proc_int32_t next = take_code_point(rest);
    // Below the combining marks, only CR and LF belong together.
    const bool is_boundary = previous < 0x300 && next < 0x300
                                 ? previous != '\r' || next != '\n'
                                 : utf8proc_grapheme_break_stateful(previous, next, &state);
    if (is_boundary) break;
    previous = next;
  }
  return {start, text.data()};
}

bool has_one_for_each_byte(std::string_view text) { return is_ascii(text) && text.find("\r\n") == npos; }

std::int64_t count_of(std::string_view text) {
  if (has_one_for_each_byte(text)) return length_of(text);
  std::int64_t count = 0;
  for (; !text.empty(); ++count) take_grapheme(text);
  return count;
}

std::string_view take_graphemes(std::string_view& text, std::int64_t count) {
  const char* const start = text.data();
  for (; count > 0 && !text.empty(); --count) take_grapheme(text);
  return {start, text.data()};
}

// False, with an error, unless it is empty. The rules of a language would need ICU.
bool check_locale(Call& call, std::size_t number, std::string_view locale) {
  if (!locale.empty()) call.value_error(number, "must be empty, as the rules of locales are not supported");
  return locale.empty();
}

Value length(Call& call, const String& text) { return is_utf8(call.vm(), text) ? Value(count_of(text)) : nullptr; }

Result<Value> substring(Call& call, const String& given, std::int64_t offset, std::optional<std::int64_t> count,
                        std::string_view locale) {
  if (!std::in_range<std::int32_t>(offset)) return call.value_error(2, "is too large");
  if (!std::in_range<std::int32_t>(count.value_or(0))) return call.value_error(3, "is too large");
  if (!check_locale(call, 4, locale) || !is_utf8(call.vm(), given)) return false;
  std::string_view text = given;
  if (has_one_for_each_byte(text)) return part_of(call.heap(), given, clamped_part(text, offset, count));
  const bool counts_from_end = offset < 0 || count.value_or(0) < 0;
  const ClampedRange range = clamped_range(counts_from_end ? count_of(text) : length_of(text), offset, count);
  take_graphemes(text, range.start);
  return part_of(call.heap(), given, count ? take_graphemes(text, range.count) : text);
}

// Each grapheme in a normal form, with a byte that UTF-8 lacks on either side. So a search for bytes finds only whole
// graphemes, however they are spelled.
String searchable(Vm& vm, std::string_view text, bool is_caseless) {
  StringBuilder out(vm.heap, (2 * text.size()) + 1);
  out << '\xff';
  while (!text.empty() && !vm.failed()) {
    const std::string_view grapheme = take_grapheme(text);
    if (grapheme.size() == 1) {
      out << (is_caseless ? to_lower(grapheme[0]) : grapheme[0]);
    } else {
      normalize(vm, grapheme, is_caseless ? Form::Caseless : Form::Decomposed, out);
    }
    out << '\xff';
  }
  return out.finish();
}

std::size_t place_of_grapheme(std::string_view marked, std::int64_t index) {
  std::size_t place = 0;
  for (; index > 0; --index) place = marked.find('\xff', place + 1);
  return place;
}

template <bool backward, bool caseless>
Result<Value> position(Call& call, const String& haystack, const String& needle, std::int64_t offset,
                       std::string_view locale) {
  const auto refuse_offset = [&] { return call.value_error(3, "must be contained in argument #1 ($haystack)"); };
  if (offset > length_of(haystack) || offset < -length_of(haystack)) return refuse_offset();
  if (!check_locale(call, 4, locale) || !is_utf8(call.vm(), haystack) || !is_utf8(call.vm(), needle)) return false;
  const bool is_plain = !caseless && has_one_for_each_byte(haystack) && is_ascii(needle);
  const String text = is_plain ? haystack : searchable(call.vm(), haystack, caseless);
  const String wanted = is_plain ? needle : searchable(call.vm(), needle, caseless);
  if (call.failed()) return Failed{};
  const auto index_at = [&](std::size_t place) -> std::int64_t {
    return is_plain ? static_cast<std::int64_t>(place) : std::ranges::count(text.view().substr(0, place), '\xff');
  };
  const std::int64_t count = index_at(is_plain ? text.size() : text.size() - 1);
  if (offset > count || offset < -count) return refuse_offset();
  const std::int64_t skipped = offset < 0 ? count + offset : offset;
  const std::size_t start = is_plain ? skipped : place_of_grapheme(text, skipped);
  const bool ends_there = backward && offset < 0;
  const std::string_view range = ends_there ? text.view().substr(0, start + wanted.size()) : text.view().substr(start);
  const std::size_t found = backward ? find_last_text(range, wanted) : find_in_string(range, wanted);
  return found == npos ? Value(false) : index_at(ends_there ? found : start + found);
}

template <bool caseless>
Result<Value> part(Call& call, const String& haystack, const String& needle, bool before, std::string_view locale) {
  Value found = position<false, caseless>(call, haystack, needle, 0, locale).take();
  if (!found.is_int()) return found;
  std::string_view rest = haystack;
  const std::string_view passed = take_graphemes(rest, found.as_int());
  return part_of(call.heap(), haystack, before ? passed : rest);
}

bool check_count(Call& call, std::size_t number, std::int64_t count) {
  if (count > 0 && count <= largest_count) return true;
  call.value_error(number, "must be greater than 0 and less than or equal to ", largest_count);
  return false;
}

Result<Value> split(Call& call, std::string_view text, std::int64_t count) {
  if (!check_count(call, 2, count)) return Failed{};
  Array pieces(call.heap());
  while (!text.empty() && call.vm().tick() && !call.failed()) {
    pieces->append(copy_of_piece(call.heap(), take_graphemes(text, count)));
  }
  return pieces;
}

// The graphemes of a searchable text.
HeapVector<std::string_view> keys_of(Heap& heap, std::string_view marked) {
  HeapVector<std::string_view> keys(heap);
  const auto count = static_cast<std::size_t>(std::ranges::count(marked, '\xff'));
  if (count == 0 || !heap.admit(count, sizeof(std::string_view) + sizeof(std::int64_t))) return keys;
  keys.reserve(count);
  for (marked.remove_prefix(1); !marked.empty();
       marked.remove_prefix(std::min(keys.back().size() + 1, marked.size()))) {
    keys.push_back(marked.substr(0, marked.find('\xff')));
  }
  return keys;
}

Result<Value> distance(Call& call, const String& first, const String& second, std::int64_t insertion,
                       std::int64_t replacement, std::int64_t deletion, std::string_view locale) {
  Vm& vm = call.vm();
  if (!check_count(call, 3, insertion) || !check_count(call, 4, replacement) || !check_count(call, 5, deletion) ||
      !check_locale(call, 6, locale) || !is_utf8(vm, first) || !is_utf8(vm, second)) {
    return false;
  }
  const String from_text = searchable(vm, first, false);
  const String to_text = searchable(vm, second, false);
  const auto from = keys_of(call.heap(), from_text);
  const auto to = keys_of(call.heap(), to_text);
  HeapVector<std::int64_t> costs(to.size() + 1, call.heap());
  for (std::size_t index = 1; index < costs.size(); ++index) costs[index] = costs[index - 1] + insertion;
  for (const std::string_view key : from) {
    if (!tick_bytes(vm, 16 * to.size())) return Failed{};
    std::int64_t diagonal = std::exchange(costs[0], costs[0] + deletion);
    for (std::size_t index = 0; index < to.size(); ++index) {
      const std::int64_t replaced = diagonal + (key == to[index] ? 0 : replacement);
      diagonal =
          std::exchange(costs[index + 1], std::min({replaced, costs[index + 1] + deletion, costs[index] + insertion}));
    }
  }
  return costs.back();
}

Result<Value> extract(Call& call, std::string_view text, std::int64_t size, std::int64_t measure, std::int64_t offset,
                      Reference* next) {
  if (offset < 0) offset += length_of(text);
  if (next != nullptr && !assign(call.vm(), *next, offset)) return Failed{};
  if (measure < Graphemes || measure > CodePoints) {
    return call.value_error(3, "must be one of GRAPHEME_EXTR_COUNT, GRAPHEME_EXTR_MAXBYTES, or GRAPHEME_EXTR_MAXCHARS");
  }
  if (offset < 0 || offset >= length_of(text)) return false;
  if (size < 0) return call.value_error(2, "must be greater than or equal to 0");
  if (size > INT32_MAX) return call.value_error(2, "is too large");
  if (size == 0) return String::empty_string();
  while (offset < length_of(text) && utf8::is_continuation(text[offset])) ++offset;
  if (offset == length_of(text)) return false;
  std::int64_t end = offset;
  for (std::string_view rest = text.substr(offset); size > 0 && !rest.empty();) {
    const std::string_view grapheme = take_grapheme(rest);
    size -= measure == Graphemes
                ? 1
                : static_cast<std::int64_t>(measure == Bytes ? grapheme.size() : walk_string(grapheme).characters);
    if (size >= 0) end += length_of(grapheme);
  }
  String extracted = copy_of_piece(call.heap(), text.substr(offset, end - offset));
  if (next != nullptr && !assign(call.vm(), *next, end)) return Failed{};
  return extracted;
}

#define MINPHP_POSITION R"((string $haystack, string $needle, int $offset = 0, string $locale = ""): int|false)"
#define MINPHP_PART \
  R"((string $haystack, string $needle, bool $beforeNeedle = false, string $locale = ""): string|false)"
constexpr auto functions = builtin_table(
    builtin<length>("grapheme_strlen(string $string): int|false|null"),
    builtin<position<false, false>>("grapheme_strpos" MINPHP_POSITION),
    builtin<position<false, true>>("grapheme_stripos" MINPHP_POSITION),
    builtin<position<true, false>>("grapheme_strrpos" MINPHP_POSITION),
    builtin<position<true, true>>("grapheme_strripos" MINPHP_POSITION),
    builtin<substring>(
        R"(grapheme_substr(string $string, int $offset, ?int $length = null, string $locale = ""): string|false)"),
    builtin<part<false>>("grapheme_strstr" MINPHP_PART), builtin<part<true>>("grapheme_stristr" MINPHP_PART),
    builtin<split>("grapheme_str_split(string $string, int $length = 1): array|false"),
    builtin<distance>("grapheme_levenshtein(string $string1, string $string2, int $insertion_cost = 1, "
                      R"(int $replacement_cost = 1, int $deletion_cost = 1, string $locale = ""): int|false)"),
    builtin<extract>("grapheme_extract(string $haystack, int $size, int $type = GRAPHEME_EXTR_COUNT, int $offset = 0, "
                     "&$next = null): string|false"));
#undef MINPHP_POSITION
#undef MINPHP_PART

constexpr auto constants =
    builtin_table(constant("GRAPHEME_EXTR_COUNT", Graphemes), constant("GRAPHEME_EXTR_MAXBYTES", Bytes),
                  constant("GRAPHEME_EXTR_MAXCHARS", CodePoints));

}  // namespace

extern constexpr Builtins grapheme_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
