// Cutting strings into parts, and joining parts.
#include "base/digits.h"
#include "base/find.h"
#include "stdlib/php/standard/strings/linear_builtin.h"
#include "stdlib/support/byte_class.h"
#include "stdlib/support/elements.h"
#include "stdlib/support/string_blocks.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// An element and the smallest string.
constexpr std::size_t bytes_per_part = sizeof(Value) + 32;

String substr(Call& call, const String& text, std::int64_t offset, std::optional<std::int64_t> length) {
  return part_of(call.heap(), text, clamped_part(text, offset, length));
}

// For a text that fits a window, in which one test finds all the separators.
Array explode_short(Heap& heap, char separator, const String& text) {
  std::uint64_t places = places_in_window(text, separator);
  const std::uint32_t count = count_bits(places) + 1;
  Array parts(heap, count);
  Value* part = parts->push_slots(count);
  const char* start = text.c_str();
  for (; places != 0; places &= places - 1) {
    const char* const place = text.c_str() + std::countr_zero(places);
    (part++)->initialize(copy_of_piece(heap, {std::exchange(start, place + 1), place}));
  }
  part->initialize(part_of(heap, text, {start, text.view().end()}));
  return parts;
}

// Calls `visit` with each place of the separator, for as long as it gives true.
template <typename Visit>
void for_each_separator(std::string_view text, std::string_view separator, Visit visit) {
  if (separator.size() == 1) {
    return for_each_place(text, separator[0],
                          [&](std::size_t place) __attribute__((always_inline)) { return visit(text.data() + place); });
  }
  for (std::size_t found = 0; (found = find_in_string(text, separator)) != not_found && visit(text.data() + found);) {
    text.remove_prefix(found + separator.size());
  }
}

Result<Array> explode(Call& call, std::string_view separator, const String& text, std::int64_t limit) {
  if (separator.empty()) return call.value_error(1, "must not be empty");
  Heap& heap = call.heap();
  if (separator.size() == 1 && text.size() <= window_size && limit > length_of(text)) {
    return explode_short(heap, separator[0], text);
  }
  // Counting first sizes the list exactly. The first places are noted meanwhile, so that most texts are searched once.
  const std::int64_t most_cuts = limit < 0 ? INT64_MAX : std::max<std::int64_t>(limit - 1, 0);
  std::array<const char*, 256> places;
  const std::int64_t most_noted = std::min(most_cuts, std::ssize(places));
  std::int64_t noted = 0;
  if (most_noted > 0) {
    for_each_separator(text, separator, [&](const char* place) {
      places[noted] = place;
      return ++noted < most_noted;
    });
  }
  const char* const end = text.view().end();
  std::int64_t found = noted;
  if (noted == std::ssize(places) && noted < most_cuts) {
    found += static_cast<std::int64_t>(count_in_string({places.back() + separator.size(), end}, separator));
  }
  const std::int64_t count = limit < 0 ? found + 1 + limit : std::min(found, most_cuts) + 1;
  if (count <= 0) return Array();
  if (count > 64 && !heap.admit(count, sizeof(Value))) return Failed{};

  Array parts(heap, count);
  const char* start = text.c_str();
  std::int64_t cuts = limit < 0 ? count : count - 1;
  const auto cut_at = [&](const char* place) __attribute__((always_inline)) {
    parts->push_slot().initialize(copy_of_piece(heap, {std::exchange(start, place + separator.size()), place}));
    return --cuts > 0 && call.vm().tick();
  };
  bool goes_on = cuts > 0;
  for (std::int64_t index = 0; index < noted && goes_on; ++index) goes_on = cut_at(places[index]);
  if (goes_on) for_each_separator({start, end}, separator, cut_at);
  if (limit >= 0) parts->push_slot().initialize(part_of(heap, text, {start, end}));
  return parts;
}

// Null unless the array is a list of strings, whose joined size can be known beforehand.
String join_strings(Heap& heap, const String& separator, const Array& parts) {
  if (!parts->is_dense()) return {};
  const std::span<const Value> values = parts->list_values();
  std::size_t size = separator.size() * (values.size() - 1);
  for (const Value& value : values) {
    if (!value.is_string()) return {};
    size += value.as_string().size();
  }
  String joined = filled_from_end(heap, size, [values, gap = separator.view()](char* out) {
    for (std::size_t index = values.size() - 1; index > 0; --index) {
      out = put_before(put_before(out, values[index].as_string()), gap);
    }
    put_before(out, values[0].as_string());
  });
  return joined ? std::move(joined) : String::empty_string();
}

String join(Call& call, const String& separator, const Array& parts) {
  if (parts.empty()) return String::empty_string();
  if (parts.size() == 1) return to_string(call.vm(), Value((*Elements(*parts)).value.dereferenced()));
  if (String joined = join_strings(call.heap(), separator, parts)) {
    tick_bytes(call.vm(), joined.size() + parts.size());
    return joined;
  }
  // Numbers mostly have a few digits.
  StringBuilder out(call.heap(), std::min<std::size_t>(parts.size() * (separator.size() + 4), 512) + 40);
  std::string_view gap;
  for (const auto [key, value] : Elements(*parts)) {
    constexpr std::size_t longest_int = 20;
    const String text = value.is_int() ? String() : to_string(call.vm(), value);
    char* const room = call.failed() ? nullptr : out.reserve(gap.size() + (text ? text.size() : longest_int));
    if (room == nullptr || !call.vm().tick()) return {};
    char* const after_gap = put_bytes(room, std::exchange(gap, separator.view()));
    out.advance((text ? put_bytes(after_gap, text) : put_small_integer(after_gap, value.as_int())) - room);
  }
  return out.finish();
}

Result<String> implode(Call& call, const Value& separator, const Array* parts) {
  if (separator.is_array()) {
    if (call.argument_count() > 1) return call.type_error(1, "must be of type string, array given");
    return join(call, String::empty_string(), separator.as_array());
  }
  if (parts == nullptr) {
    return call.vm().type_error(call.frame().function->name,
                                "(): If argument #1 ($separator) is of type string, argument #2 ($array) must be of "
                                "type array, null given");
  }
  return join(call, separator.as_string(), *parts);
}

Result<Array> str_split(Call& call, const String& text, std::int64_t length) {
  if (length < 1) return call.value_error(2, "must be greater than 0");
  const std::size_t count = (text.size() + length - 1) / length;
  if (!call.heap().admit(count, length == 1 ? sizeof(Value) : bytes_per_part)) return Failed{};
  Array parts(call.heap(), count);
  if (length == 1) {
    for (const char byte : text.view()) parts->push_slot().initialize(String::of_byte(byte));
    return parts;
  }
  for (std::size_t part = 0; part < count; ++part) {
    parts->push_slot().initialize(part_of(call.heap(), text, text.view().substr(part * length, length)));
  }
  return parts;
}

Result<String> chunk_split(Call& call, std::string_view text, std::int64_t length, std::string_view separator) {
  if (length < 1) return call.value_error(2, "must be greater than 0");
  // Even an empty string gets one separator.
  const std::size_t count = std::max<std::size_t>((text.size() + length - 1) / length, 1);
  String chunks = String::uninitialized(call.heap(), text.size() + (count * separator.size()));
  if (!chunks) return Failed{};
  char* out = chunks->data();
  for (std::size_t chunk = 0; chunk < count; ++chunk) {
    out = put_bytes(put_bytes(out, text.substr(chunk * length, length)), separator);
  }
  return chunks;
}

struct TokenizedText final : ScratchState {
  String text;  // null before the first call, and once only delimiters were left
  std::size_t position = 0;
  // Most calls have the delimiters of the call before.
  String delimiters;
  ByteClass delimiter_class;
  ClassScanner scanner{delimiter_class, {}};
};

Value next_token(Call& call, const String& text_or_delimiters, const String* delimiters) {
  auto& state = call.vm().local_state<TokenizedText>();
  if (delimiters != nullptr) {
    state.text = text_or_delimiters;
    state.position = 0;
  }
  if (!state.text) {
    call.warning("Both arguments must be provided when starting tokenization");
    return false;
  }
  if (state.position >= state.text.size()) {
    state.text = String::empty_string();
    return false;
  }
  const String& wanted = delimiters != nullptr ? *delimiters : text_or_delimiters;
  const bool has_new_delimiters = wanted.get() != state.delimiters.get();
  if (has_new_delimiters) {
    state.delimiters = wanted;
    state.delimiter_class = ByteClass(wanted);
  }
  if (has_new_delimiters || delimiters != nullptr) state.scanner = {state.delimiter_class, state.text};
  const std::size_t start = state.scanner.find_other(state.position);
  if (start == state.text.size()) {
    state.text = {};
    return false;
  }
  const std::size_t end = state.scanner.find_member(start);
  state.position = end + 1;
  return copy_of_piece(call.heap(), {state.text.c_str() + start, end - start});
}

Result<Value> str_word_count(Call& call, std::string_view text, std::int64_t format,
                             std::optional<std::string_view> extra) {
  enum Format : std::uint8_t { Count, List, ByPosition };
  if (format < Count || format > ByPosition) return call.value_error(2, "must be a valid format value");
  if (text.empty()) return format == Count ? Value(0) : Value(Array());
  static constexpr ByteClass usual_letters("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'-");
  static constexpr ByteSet nothing;
  ByteClass letters = usual_letters;
  std::optional<ByteSet> given;
  if (extra) {
    given = byte_set_with_ranges(call, *extra);
    for (unsigned code = 0; code < 256; ++code) {
      if (given->contains(static_cast<char>(code))) letters.add(static_cast<char>(code));
    }
  }
  const ByteSet& added = given ? *given : nothing;
  const std::size_t first = (text[0] == '\'' || text[0] == '-') && !added.contains(text[0]) ? 1 : 0;
  if (text.ends_with('-') && !added.contains('-')) text.remove_suffix(1);

  if (format == Count) {
    std::int64_t count = 0;
    std::uint64_t in_word = 0;
    for (std::size_t start = first; start < text.size(); start += window_size) {
      const std::uint64_t bits = letters.members_in_window(text.substr(start));
      count += count_bits(bits & ~((bits << 1) | in_word));
      in_word = bits >> (window_size - 1);
    }
    return count;
  }
  Array words = format == List ? Array(call.heap(), 8) : Array::hash(call.heap());
  ClassScanner scanner(letters, text);
  for (std::size_t start = first; (start = scanner.find_member(start)) < text.size() && call.vm().tick();) {
    const std::size_t end = scanner.find_other(start);
    String word = copy_of_piece(call.heap(), {text.data() + start, end - start});
    if (format == List) {
      words->append(std::move(word));
    } else {
      words->add(start, std::move(word));
    }
    start = end;
  }
  return words;
}

Result<String> wordwrap(Call& call, const String& string, std::int64_t width, std::string_view line_break, bool cuts) {
  const std::string_view text = string;
  if (text.empty()) return string;
  if (line_break.empty()) return call.value_error(3, "must not be empty");
  if (width == 0 && cuts) return call.value_error(4, "cannot be true when argument #2 ($width) is 0");

  // With a break of one byte and no cutting, PHP treats two corner cases in another way.
  const bool is_simple = line_break.size() == 1 && !cuts;
  const std::int64_t size = length_of(text);
  const std::int64_t last_break = size - length_of(line_break) - (is_simple ? 0 : 1);
  StringBuilder out(call.heap(), text.size());
  std::int64_t start = 0;  // of the line
  std::int64_t space = 0;  // the last one seen
  const auto end_line = [&](std::int64_t end, std::int64_t next_start) {
    out << text.substr(start, end - start) << line_break;
    start = next_start;
  };
  for (std::int64_t at = 0; at < size && !out.failed(); ++at) {
    if (at - start < width) {
      // Until the line is full or has a break of its own, only its last space matters.
      std::string_view fitting = text.substr(at, width - (at - start));
      fitting = fitting.substr(0, fitting.find(line_break[0]));
      if (const std::size_t last = fitting.rfind(' '); last != not_found) space = at + static_cast<std::int64_t>(last);
      at += length_of(fitting);
      if (at == size) break;
    }
    if (text[at] == line_break[0] && at <= last_break && text.substr(at).starts_with(line_break)) {
      end_line(at, at + length_of(line_break));
      space = start;
      at = start - 1;
    } else if (text[at] == ' ') {
      if (at - start >= width) end_line(at, at + 1);
      space = at;
    } else if (at - start < width) {
      continue;
    } else if (start < space) {
      end_line(space, space + 1);
      if (!is_simple) ++space;
    } else if (cuts) {
      end_line(at, at);
      space = at;
    }
  }
  out << text.substr(start);
  return out.finish();
}

constexpr auto functions = builtin_table(
    builtin<substr>("substr(string $string, int $offset, ?int $length = null): string").pure().php_frameless(2, 3),
    linear_builtin<explode>("explode(string $separator, string $string, int $limit = PHP_INT_MAX): array").pure(),
    linear_builtin<implode>("implode(array|string $separator, ?array $array = null): string").php_frameless(1, 2),
    linear_builtin<implode>("join(array|string $separator, ?array $array = null): string"),
    linear_builtin<str_split>("str_split(string $string, int $length = 1): array").pure(),
    linear_builtin<chunk_split>(R"(chunk_split(string $string, int $length = 76, string $separator = "\r\n"): string)")
        .pure(),
    linear_builtin<next_token>("strtok(string $string, ?string $token = null): string|false"),
    linear_builtin<str_word_count>(
        "str_word_count(string $string, int $format = 0, ?string $characters = null): array|int")
        .pure_but_warns(),
    linear_builtin<wordwrap>(
        R"(wordwrap(string $string, int $width = 75, string $break = "\n", bool $cut_long_words = false): string)")
        .pure());

}  // namespace

extern constexpr Builtins string_split_builtins{.functions = functions};

}  // namespace minphp
