// Cutting strings into parts, and joining parts.
#include "base/digits.h"
#include "base/find.h"
#include "stdlib/php/standard/strings/linear_builtin.h"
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

Result<Array> explode(Call& call, std::string_view separator, const String& text, std::int64_t limit) {
  if (separator.empty()) return call.value_error(1, "must not be empty");
  Heap& heap = call.heap();
  // Counting first sizes the list exactly, but a small limit must not cost a pass over a long text.
  std::int64_t count = std::max<std::int64_t>(limit, 1);
  if (limit < 0 || limit > 8) {
    const auto all = static_cast<std::int64_t>(count_text(text, separator)) + 1;
    count = limit < 0 ? all + limit : std::min(all, limit);
  }
  if (count <= 0) return Array();
  if (count > 64 && !heap.admit(count, sizeof(Value))) return Failed{};
  Array parts(heap, count);
  const char* start = text.c_str();
  const char* const end = start + text.size();
  std::int64_t cuts = limit < 0 ? count : count - 1;
  const auto cut_at = [&](const char* place) {
    parts->push_slot().initialize(copy_of(heap, {std::exchange(start, place + separator.size()), place}));
    return --cuts > 0 && call.vm().tick();
  };
  if (cuts > 0 && separator.size() == 1) {
    for_each_place(text, separator[0], [&](std::size_t place) { return cut_at(text.c_str() + place); });
  } else if (cuts > 0) {
    for (std::size_t found = 0;
         (found = find_long_text({start, end}, separator)) != not_found && cut_at(start + found);) {
    }
  }
  if (limit >= 0) parts->push_slot().initialize(part_of(heap, text, {start, end}));
  return parts;
}

// Null unless the array is a list of strings, whose joined size can be known beforehand.
String join_strings(Heap& heap, std::string_view separator, const Array& parts) {
  if (!parts->is_dense()) return {};
  const std::span<const Value> values = parts->list_values();
  std::size_t size = separator.size() * (values.size() - 1);
  for (const Value& value : values) {
    if (!value.is_string()) return {};
    size += value.as_string().size();
  }
  if (values.size() == 1) return values[0].as_string();
  String joined = uninitialized_string(heap, size);
  if (!joined) return String::empty_string();
  char* out = put_bytes(joined->data(), values[0].as_string());
  for (const Value& value : values.subspan(1)) out = put_bytes(put_bytes(out, separator), value.as_string());
  return joined;
}

String join(Call& call, std::string_view separator, const Array& parts) {
  if (parts.empty()) return String::empty_string();
  if (String joined = join_strings(call.heap(), separator, parts)) {
    tick_bytes(call.vm(), joined.size() + parts.size());
    return joined;
  }
  StringBuilder out(call.heap());
  std::string_view gap;
  for (const auto [key, value] : Elements(*parts)) {
    constexpr std::size_t longest_int = 20;
    const String text = value.is_int() ? String() : to_string(call.vm(), value);
    char* const room = call.failed() ? nullptr : out.reserve(gap.size() + (text ? text.size() : longest_int));
    if (room == nullptr || !call.vm().tick()) return {};
    char* const after_gap = put_bytes(room, std::exchange(gap, separator));
    out.advance((text ? put_bytes(after_gap, text) : put_integer(after_gap, value.as_int())) - room);
  }
  return out.finish();
}

Result<String> implode(Call& call, const Value& separator, const Array* parts) {
  if (separator.is_array()) {
    if (call.argument_count() > 1) return call.type_error(1, "must be of type string, array given");
    return join(call, "", separator.as_array());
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
    parts->append(part_of(call.heap(), text, text.view().substr(part * length, length)));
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

struct TokenizedText final : ModuleState {
  String text;  // null before the first call, and once only delimiters were left
  std::size_t position = 0;
};

Value next_token(Call& call, const String& text_or_delimiters, std::optional<std::string_view> delimiters) {
  auto& state = call.vm().local_state<TokenizedText>();
  if (delimiters) {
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
  const ByteSet set(delimiters.value_or(text_or_delimiters.view()));
  std::string_view rest = state.text.view().substr(state.position);
  rest.remove_prefix(set.span(rest, true));
  if (rest.empty()) {
    state.text = {};
    return false;
  }
  const std::size_t size = set.span(rest, false);
  state.position = state.text.size() - rest.size() + size + 1;
  return call.string(rest.substr(0, size));
}

Result<Value> str_word_count(Call& call, std::string_view text, std::int64_t format,
                             std::optional<std::string_view> extra) {
  enum Format : std::uint8_t { Count, List, ByPosition };
  if (format < Count || format > ByPosition) return call.value_error(2, "must be a valid format value");
  if (text.empty()) return format == Count ? Value(0) : Value(Array());
  ByteSet letters = byte_set_with_ranges(call, extra.value_or(""));
  std::string_view rest = text;
  if ((rest[0] == '\'' || rest[0] == '-') && !letters.contains(rest[0])) rest.remove_prefix(1);
  if (rest.ends_with('-') && !letters.contains('-')) rest.remove_suffix(1);
  for (const char byte : std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'-")) letters.add(byte);

  if (format == Count) {
    std::int64_t count = 0;
    bool in_word = false;
    for (const char byte : rest) {
      count += static_cast<int>(letters.contains(byte)) & static_cast<int>(!in_word);
      in_word = letters.contains(byte);
    }
    return count;
  }
  Array words = format == List ? Array(call.heap()) : Array::hash(call.heap());
  while (call.vm().tick()) {
    rest.remove_prefix(letters.span(rest, false));
    if (rest.empty()) break;
    const std::string_view word = rest.substr(0, letters.span(rest, true));
    words->add(format == List ? words.size() : word.data() - text.data(), call.string(word));
    rest.remove_prefix(word.size());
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
    builtin<substr>("substr(string $string, int $offset, ?int $length = null): string"),
    linear_builtin<explode>("explode(string $separator, string $string, int $limit = PHP_INT_MAX): array"),
    linear_builtin<implode>("implode(array|string $separator, ?array $array = null): string"),
    linear_builtin<implode>("join(array|string $separator, ?array $array = null): string"),
    linear_builtin<str_split>("str_split(string $string, int $length = 1): array"),
    linear_builtin<chunk_split>(R"(chunk_split(string $string, int $length = 76, string $separator = "\r\n"): string)"),
    linear_builtin<next_token>("strtok(string $string, ?string $token = null): string|false"),
    linear_builtin<str_word_count>(
        "str_word_count(string $string, int $format = 0, ?string $characters = null): array|int"),
    linear_builtin<wordwrap>(
        R"(wordwrap(string $string, int $width = 75, string $break = "\n", bool $cut_long_words = false): string)"));

}  // namespace

extern constexpr Builtins string_split_builtins{.functions = functions};

}  // namespace minphp
