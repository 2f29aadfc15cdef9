// Searching in strings and comparing them.
#include "base/find.h"
#include "base/order.h"
#include "stdlib/php/standard/strings/linear_builtin.h"
#include "stdlib/support/natural_order.h"
#include "stdlib/support/string_blocks.h"

namespace minphp {
namespace {

using Finder = std::size_t (*)(std::string_view, std::string_view);
using Comparer = int (*)(std::string_view, std::string_view);

Failed not_contained(const Call& call, std::size_t argument) {
  return call.value_error(argument, "must be contained in argument #1 ($haystack)");
}

bool is_within(std::string_view text, std::int64_t offset) {
  return offset <= length_of(text) && offset >= -length_of(text);
}

// `found` counts from the start of `part`.
Value position_in(std::string_view text, std::string_view part, std::size_t found) {
  return found == not_found ? Value(false) : Value(part.data() - text.data() + found);
}

template <Finder find>
Result<Value> first_position(Call& call, std::string_view text, std::string_view needle, std::int64_t offset) {
  if (!is_within(text, offset)) return not_contained(call, 3);
  const std::string_view part = clamped_part(text, offset, std::nullopt);
  return position_in(text, part, find(part, needle));
}

// A negative offset is the last place at which a match may start.
template <Finder find>
Result<Value> last_position(Call& call, std::string_view text, std::string_view needle, std::int64_t offset) {
  if (!is_within(text, offset)) return not_contained(call, 3);
  const std::string_view part =
      offset >= 0 ? text.substr(offset) : text.substr(0, text.size() + offset + needle.size());
  return position_in(text, part, find(part, needle));
}

std::size_t find_last_first_byte(std::string_view text, std::string_view needle) {
  return find_last_text(text, {needle.data(), 1});  // An empty needle offers its final NUL.
}

template <Finder find>
Value split_at_match(Call& call, const String& text, std::string_view needle, bool before_needle) {
  const std::size_t found = find(text, needle);
  if (found == not_found) return false;
  return part_of(call.heap(), text, before_needle ? text.view().substr(0, found) : text.view().substr(found));
}

bool str_contains(Call& /*call*/, std::string_view text, std::string_view needle) {
  return find_in_string(text, needle) != not_found;
}
bool str_starts_with(Call& /*call*/, std::string_view text, std::string_view needle) {
  return same_bytes(text.substr(0, needle.size()), needle);
}
bool str_ends_with(Call& /*call*/, std::string_view text, std::string_view needle) {
  return same_bytes(text.substr(text.size() - std::min(text.size(), needle.size())), needle);
}

Result<std::int64_t> substr_count(Call& call, std::string_view text, std::string_view needle, std::int64_t offset,
                                  std::optional<std::int64_t> length) {
  if (needle.empty()) return call.value_error(2, "must not be empty");
  if (!is_within(text, offset)) return not_contained(call, 3);
  if (length && !is_within(clamped_part(text, offset, std::nullopt), *length)) return not_contained(call, 4);
  return count_in_string(clamped_part(text, offset, length), needle);
}

// How many bytes at the start of `text` are all in `list`, or all not.
template <bool of_members>
std::size_t span_of(std::string_view text, std::string_view list) {
  constexpr std::size_t longest_compared = 8;
  if (list.size() > longest_compared) return ByteSet(list).span(text, of_members);
  const auto ends_span = [list](auto bytes) {
    decltype(bytes == bytes) is_member{};
    for (const char member : list) is_member |= bytes == static_cast<unsigned char>(member);
    return of_members ? !is_member : is_member;
  };
  // The text is part of a String, which lets a block end where a short one does.
  const std::ptrdiff_t before = block_size - length_of(text);
  if (before <= 0) return find_byte(text.data(), text.data() + text.size(), ends_span) - text.data();
  return std::countr_zero((passed_bits(ends_span(load_block(text.data() - before))) | (1U << block_size)) >> before);
}

template <bool of_members>
std::size_t span(Call& /*call*/, std::string_view text, std::string_view list, std::int64_t offset,
                 std::optional<std::int64_t> length) {
  return span_of<of_members>(clamped_part(text, offset, length), list);
}

Result<Value> strpbrk(Call& call, const String& text, std::string_view list) {
  if (list.empty()) return call.value_error(2, "must be a non-empty string");
  const std::size_t found = span_of<false>(text, list);
  return found == text.size() ? Value(false) : Value(part_of(call.heap(), text, text.view().substr(found)));
}

// PHP hands on what memcmp gives, which is the difference of two bytes.
int compare_bytes(std::string_view left, std::string_view right) {
  if (left.data() == right.data()) return order_of(length_of(left), length_of(right));
  if (const int difference = std::memcmp(left.data(), right.data(), std::min(left.size(), right.size()))) {
    return difference;
  }
  return order_of(length_of(left), length_of(right));
}

template <Comparer order>
int compare_whole(Call& /*call*/, std::string_view left, std::string_view right) {
  return order(left, right);
}

template <Comparer order>
Result<int> compare_starts(Call& call, std::string_view left, std::string_view right, std::int64_t length) {
  if (length < 0) return call.value_error(3, "must be greater than or equal to 0");
  return order(left.substr(0, length), right.substr(0, length));
}

template <bool ignore_case>
int compare_natural(Call& /*call*/, std::string_view left, std::string_view right) {
  return compare_naturally(left, right, ignore_case);
}

Result<int> substr_compare(Call& call, std::string_view text, std::string_view other, std::int64_t offset,
                           std::optional<std::int64_t> length, bool ignore_case) {
  if (length == 0) return 0;
  if (length && *length < 0) return call.value_error(4, "must be greater than or equal to 0");
  if (offset > length_of(text)) return not_contained(call, 3);
  return (ignore_case ? compare_ignoring_case : compare_bytes)(clamped_part(text, offset, length),
                                                               clamped_part(other, 0, length));
}

std::size_t length(Call& /*call*/, std::string_view text) { return text.size(); }

constexpr auto functions = builtin_table(
    builtin<length>("strlen(string $string): int").pure().is(Intrinsic::Strlen).php_inlines(1, 1),
    linear_builtin<compare_whole<compare_bytes>>("strcmp(string $string1, string $string2): int").pure(),
    linear_builtin<compare_starts<compare_bytes>>("strncmp(string $string1, string $string2, int $length): int").pure(),
    linear_builtin<compare_whole<compare_ignoring_case>>("strcasecmp(string $string1, string $string2): int").pure(),
    linear_builtin<compare_starts<compare_ignoring_case>>(
        "strncasecmp(string $string1, string $string2, int $length): int")
        .pure(),
    linear_builtin<compare_natural<false>>("strnatcmp(string $string1, string $string2): int").pure(),
    linear_builtin<compare_natural<true>>("strnatcasecmp(string $string1, string $string2): int").pure(),
    linear_builtin<substr_compare>("substr_compare(string $haystack, string $needle, int $offset, ?int $length = null, "
                                   "bool $case_insensitive = false): int")
        .pure(),
    linear_builtin<first_position<find_in_string>>(
        "strpos(string $haystack, string $needle, int $offset = 0): int|false")
        .pure()
        .php_frameless(2, 3),
    linear_builtin<first_position<find_text_ignoring_case>>(
        "stripos(string $haystack, string $needle, int $offset = 0): int|false")
        .pure(),
    linear_builtin<last_position<find_last_text>>(
        "strrpos(string $haystack, string $needle, int $offset = 0): int|false")
        .pure(),
    linear_builtin<last_position<find_last_text_ignoring_case>>(
        "strripos(string $haystack, string $needle, int $offset = 0): int|false")
        .pure(),
    linear_builtin<split_at_match<find_in_string>>(
        "strstr(string $haystack, string $needle, bool $before_needle = false): string|false")
        .pure()
        .php_frameless(2, 3),
    linear_builtin<split_at_match<find_in_string>>(
        "strchr(string $haystack, string $needle, bool $before_needle = false): string|false")
        .pure(),
    linear_builtin<split_at_match<find_text_ignoring_case>>(
        "stristr(string $haystack, string $needle, bool $before_needle = false): string|false")
        .pure(),
    linear_builtin<split_at_match<find_last_first_byte>>(
        "strrchr(string $haystack, string $needle, bool $before_needle = false): string|false")
        .pure(),
    linear_builtin<str_contains>("str_contains(string $haystack, string $needle): bool").pure().php_frameless(2, 2),
    linear_builtin<str_starts_with>("str_starts_with(string $haystack, string $needle): bool")
        .pure()
        .php_frameless(2, 2),
    linear_builtin<str_ends_with>("str_ends_with(string $haystack, string $needle): bool").pure(),
    linear_builtin<substr_count>(
        "substr_count(string $haystack, string $needle, int $offset = 0, ?int $length = null): int")
        .pure(),
    linear_builtin<span<true>>("strspn(string $string, string $characters, int $offset = 0, ?int $length = null): int")
        .pure(),
    linear_builtin<span<false>>(
        "strcspn(string $string, string $characters, int $offset = 0, ?int $length = null): int")
        .pure(),
    linear_builtin<strpbrk>("strpbrk(string $string, string $characters): string|false").pure());

}  // namespace

extern constexpr Builtins string_search_builtins{.functions = functions};

}  // namespace minphp
