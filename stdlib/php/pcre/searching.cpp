// preg_match, preg_match_all, preg_grep, preg_split and preg_quote.
#include "base/byte_set.h"
#include "stdlib/php/pcre/matcher.h"
#include "stdlib/support/array_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

constexpr std::int64_t pattern_order = 1;
constexpr std::int64_t set_order = 2;
constexpr std::int64_t order_bits = 0xff;
constexpr std::int64_t split_no_empty = 1;
constexpr std::int64_t split_delimiter_capture = 2;
constexpr std::int64_t split_offset_capture = 4;
constexpr std::int64_t grep_invert = 1;

// A way to gather matches gives their number, and fills `results` unless that is null.
using Gather = std::int64_t (*)(Heap& heap, const Pattern& pattern, Matcher& matcher, std::int64_t flags,
                                Array* results);

std::int64_t gather_first(Heap& /*heap*/, const Pattern& /*pattern*/, Matcher& matcher, std::int64_t flags,
                          Array* results) {
  const bool matches = matcher.next();
  if (matches && results != nullptr) *results = matcher.captures(flags);
  return matches ? 1 : 0;
}

std::int64_t gather_by_match(Heap& heap, const Pattern& /*pattern*/, Matcher& matcher, std::int64_t flags,
                             Array* results) {
  std::int64_t count = 0;
  for (; matcher.next(); ++count) {
    if (results != nullptr) results->edit(heap).append(matcher.captures(flags));
  }
  return count;
}

std::int64_t gather_by_group(Heap& heap, const Pattern& pattern, Matcher& matcher, std::int64_t flags, Array* results) {
  constexpr std::size_t usual_matches = 8;
  const std::uint32_t groups = pattern.group_count;
  bool matches = matcher.next();
  Array columns(heap, groups);
  Value* const column = columns->push_slots(groups);
  for (std::uint32_t group = 0; group < groups; ++group) {
    column[group].initialize(matches ? Array(heap, usual_matches) : Array());
  }
  Array marks;
  std::int64_t count = 0;
  for (; matches && matcher.admit_groups(); matches = matcher.next(), ++count) {
    for (std::uint32_t group = 0; group < groups; ++group)
      column[group].as_array()->append(matcher.capture(group, flags));
    if (String mark = matcher.mark()) marks.edit(heap).add(count, std::move(mark));
  }
  *results = pattern.names.empty() ? columns : Array::hash(heap, pattern.names.size() * 2);
  ArrayData& table = **results;
  for (std::uint32_t group = 0; group < pattern.names.size(); ++group) {
    if (pattern.names[group]) table.set(pattern.names[group], column[group]);
    table.append(column[group]);
  }
  columns = Array();
  if (!marks.empty()) table.set_text("MARK", marks);
  return count;
}

template <bool is_global>
Result<Value> preg_match(Call& call, const String& regex, const String& subject, Reference* matches, std::int64_t flags,
                         std::int64_t offset) {
  Vm& vm = call.vm();
  const Ref<Pattern> pattern = begin_preg_call(call, regex);
  if (!pattern) return false;
  const std::int64_t order = flags & order_bits;
  if (order > (is_global ? set_order : 0)) return call.value_error(4, "must be a PREG_* constant");
  if (offset == INT64_MIN) return call.value_error(5, "must be greater than ", INT64_MIN);
  if (offset < 0) offset = std::max<std::int64_t>(length_of(subject) + offset, 0);

  Array results;
  Value count = false;
  if (offset > length_of(subject)) {
    set_preg_error(vm, PregError::Internal);
  } else {
    Matcher matcher(vm, *pattern, subject, offset);
    const Gather gather = !is_global                                 ? gather_first
                          : order == set_order || matches == nullptr ? gather_by_match
                                                                     : gather_by_group;
    const std::int64_t found = gather(vm.heap, *pattern, matcher, flags, matches != nullptr ? &results : nullptr);
    if (!matcher.failed()) count = found;
  }
  if (matches != nullptr && !vm.failed()) assign(vm, *matches, std::move(results));
  return count;
}

Value preg_grep(Call& call, const String& regex, const Array& subjects, std::int64_t flags) {
  const Ref<Pattern> pattern = begin_preg_call(call, regex);
  if (!pattern) return false;
  Array kept(call.heap());
  for (const auto [key, value] : subjects) {
    const String subject = to_string(call.vm(), value);
    Matcher matcher(call.vm(), *pattern, subject);
    const bool matches = matcher.next();
    if (matcher.failed()) break;
    if (matches == ((flags & grep_invert) == 0)) kept->add(key, value.copy_for_container());
  }
  return kept;
}

Value preg_split(Call& call, const String& regex, const String& subject, std::int64_t limit, std::int64_t flags) {
  const Ref<Pattern> pattern = begin_preg_call(call, regex);
  if (!pattern) return false;
  const bool keeps_empty = (flags & split_no_empty) == 0;
  const std::int64_t piece_flags = (flags & split_offset_capture) != 0 ? preg_flag::offset_capture : 0;
  Matcher matcher(call.vm(), *pattern, subject);
  Array pieces(call.heap(), 8);
  std::size_t start = 0;
  for (std::int64_t left = limit == 0 || limit == -1 ? INT64_MAX : limit; left > 1 && matcher.next();
       start = matcher.end()) {
    if ((flags & split_delimiter_capture) != 0 && !matcher.admit_groups()) return false;
    if (keeps_empty || matcher.start() > start) {
      pieces->append(matcher.piece(start, matcher.start(), piece_flags));
      --left;
    }
    for (std::uint32_t group = 1; (flags & split_delimiter_capture) != 0 && group < matcher.group_count(); ++group) {
      if (keeps_empty || !matcher.text_of(group).empty()) pieces->append(matcher.capture(group, piece_flags));
    }
  }
  if (matcher.failed()) return false;
  if (keeps_empty || start < subject.size()) pieces->append(matcher.piece(start, subject.size(), piece_flags));
  return pieces;
}

String preg_quote(Call& call, const String& text, std::optional<std::string_view> delimiter) {
  static constexpr ByteSet operators(".\\+*?[^]$(){}=!<>|:-#");
  const char extra = delimiter && !delimiter->empty() ? delimiter->front() : '\0';
  const auto growth = [extra](char byte) {
    return byte == '\0' ? 3 : operators.contains(byte) || byte == extra ? 1 : 0;
  };
  std::size_t size = text.size();
  for (const char byte : text.view()) size += growth(byte);
  if (size == text.size()) return text;
  String quoted = String::uninitialized(call.heap(), size);
  if (!quoted) return quoted;
  char* out = quoted->data();
  for (const char byte : text.view()) {
    if (growth(byte) > 0) *out++ = '\\';
    out = put_bytes(out, byte == '\0' ? "000" : std::string_view(&byte, 1));
  }
  return quoted;
}

constexpr auto functions = builtin_table(
    builtin<preg_match<false>>(
        "preg_match(string $pattern, string $subject, &$matches = null, int $flags = 0, int $offset = 0): int|false"),
    builtin<preg_match<true>>("preg_match_all(string $pattern, string $subject, &$matches = null, int $flags = 0, int "
                              "$offset = 0): int|false"),
    builtin<preg_grep>("preg_grep(string $pattern, array $array, int $flags = 0): array|false"),
    builtin<preg_split>("preg_split(string $pattern, string $subject, int $limit = -1, int $flags = 0): array|false"),
    builtin<preg_quote>("preg_quote(string $str, ?string $delimiter = null): string").pure());

constexpr auto constants = builtin_table(
    constant("PREG_PATTERN_ORDER", pattern_order), constant("PREG_SET_ORDER", set_order),
    constant("PREG_OFFSET_CAPTURE", preg_flag::offset_capture),
    constant("PREG_UNMATCHED_AS_NULL", preg_flag::unmatched_as_null), constant("PREG_SPLIT_NO_EMPTY", split_no_empty),
    constant("PREG_SPLIT_DELIM_CAPTURE", split_delimiter_capture),
    constant("PREG_SPLIT_OFFSET_CAPTURE", split_offset_capture), constant("PREG_GREP_INVERT", grep_invert));

}  // namespace

extern constexpr Builtins preg_search_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
