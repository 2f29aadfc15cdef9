// Trimming, padding, changing case, and other changes that go byte by byte.
#include "stdlib/php/standard/strings/linear_builtin.h"
#include "stdlib/support/random.h"
#include "stdlib/support/string_blocks.h"

namespace minphp {
namespace {

enum Side : std::uint8_t { Left, Right, Both };  // the STR_PAD_ constants

// A list of one to four bytes without a range. Comparing with each is quicker than making a set of them.
class ShortList {
 public:
  static bool takes(std::string_view list) {
    return !list.empty() && list.size() <= 4 && std::ranges::count(list, '.') < 2;
  }

  explicit ShortList(std::string_view list) {
    for (std::size_t index = 0; index < bytes_.size(); ++index) bytes_[index] = list[std::min(index, list.size() - 1)];
  }

  // For a byte or a block.
  template <typename Bytes>
  [[nodiscard]] auto contains(Bytes bytes) const {
    const auto [first, second, third, fourth] = bytes_;
    return (bytes == first) | (bytes == second) | (bytes == third) | (bytes == fourth);
  }

 private:
  std::array<unsigned char, 4> bytes_;
};

template <Side side, typename Test>
[[gnu::always_inline]] inline String trim_bytes(Heap& heap, const String& text, Test is_trimmed) {
  std::string_view rest = text;
  while (side != Left && !rest.empty() && is_trimmed(rest.back())) rest.remove_suffix(1);
  while (side != Right && !rest.empty() && is_trimmed(rest.front())) rest.remove_prefix(1);
  return part_of(heap, text, rest);
}

template <Side side>
[[gnu::noinline]] String trim_listed(Call& call, const String& text, std::string_view list) {
  if (ShortList::takes(list)) {
    return trim_bytes<side>(call.heap(), text,
                            [few = ShortList(list)](char byte) { return few.contains(code_of(byte)) != 0; });
  }
  const ByteSet set = byte_set_with_ranges(call, list);
  return trim_bytes<side>(call.heap(), text, [&set](char byte) { return set.contains(byte); });
}

template <Side side>
String trim(Call& call, const String& text, std::string_view list) {
  static constexpr std::string_view usual_list(" \n\r\t\v\0", 6);
  static constexpr ByteSet usual(usual_list);
  if (!equals_constant(list, usual_list)) return trim_listed<side>(call, text, list);
  return trim_bytes<side>(call.heap(), text, [](char byte) { return usual.contains(byte); });
}

Result<String> str_pad(Call& call, const String& text, std::int64_t length, std::string_view padding,
                       std::int64_t side) {
  if (length <= length_of(text)) return text;
  if (padding.empty()) return call.value_error(3, "must not be empty");
  if (side < Left || side > Both) return call.value_error(4, "must be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH");
  String padded = uninitialized_string(call.heap(), length);
  if (!padded || !tick_bytes(call.vm(), length)) return Failed{};
  const std::size_t gap = length - text.size();
  const std::size_t before = side == Right ? 0 : gap / (side == Both ? 2 : 1);
  char* out = padded->data();
  if (before > 0) out = put_repeated(out, before, padding);
  out = put_bytes(out, text);
  if (gap > before) put_repeated(out, gap - before, padding);
  return padded;
}

Result<String> str_repeat(Call& call, const String& text, std::int64_t times) {
  if (times < 0) return call.value_error(2, "must be greater than or equal to 0");
  if (times == 0 || text.empty()) return String::empty_string();
  if (times == 1) return text;
  std::size_t size = 0;
  if (__builtin_mul_overflow(text.size(), times, &size)) {
    return call.vm().fatal("Possible integer overflow in memory allocation (", text.size(), " * ", times, " + 32)");
  }
  if (!tick_bytes(call.vm(), size)) return Failed{};
  String repeated = uninitialized_string(call.heap(), size);
  if (repeated) put_repeated(repeated->data(), size, text);
  return repeated;
}

// Switches the case of the letters from `first` to `last`.
template <char first, char last>
String switch_case(Call& call, const String& text) {
  const auto is_switched = [](auto bytes) { return in_range<first, last>(bytes); };
  if (!has_byte(text, is_switched)) return text;
  return map_bytes(call.heap(), text, [&](auto bytes) { return is_switched(bytes) ? bytes ^ 0x20 : bytes; });
}

String str_rot13(Call& call, std::string_view text) {
  return map_bytes(call.heap(), text, [](auto bytes) {
    const decltype(bytes) folded = bytes | 0x20;
    return in_range<'a', 'm'>(folded) ? bytes + 13 : (in_range<'n', 'z'>(folded) ? bytes - 13 : bytes);
  });
}

// A copy of a String that may be written to, which one of a single byte is not. Null past the memory limit.
String writable_copy(Heap& heap, std::string_view text) {
  return filled_from_end(heap, text.size(), [text](char* end) { put_before(end, text); });
}

template <char (*change)(char)>
String change_first(Call& call, const String& text) {
  const char first = text.c_str()[0];
  if (change(first) == first) return text;
  String changed = writable_copy(call.heap(), text);
  if (changed) changed->data()[0] = change(first);
  return changed;
}

// The separators have no case, so each byte depends only on the original byte before it.
template <typename Test>
String capitalize_blocks(Heap& heap, std::string_view text, Test is_separator) {
  String words = map_blocks(heap, text, [is_separator](const char* at) {
    const ByteBlock bytes = load_block(at);
    return is_separator(load_block(at - 1)) & in_range<'a', 'z'>(bytes) ? bytes ^ 0x20 : bytes;
  });
  if (words) words->data()[0] = to_upper(text[0]);
  return words;
}

String ucwords(Call& call, std::string_view text, std::string_view separators) {
  static constexpr std::string_view usual_list = " \t\r\n\f\v";
  if (text.empty()) return String::empty_string();
  if (equals_constant(separators, usual_list)) {
    return capitalize_blocks(call.heap(), text,
                             [](ByteBlock bytes) { return in_range<'\t', '\r'>(bytes) | (bytes == ' '); });
  }
  if (ShortList::takes(separators) && std::ranges::none_of(separators, is_alpha)) {
    return capitalize_blocks(call.heap(), text,
                             [few = ShortList(separators)](ByteBlock bytes) { return few.contains(bytes); });
  }
  const ByteSet given = byte_set_with_ranges(call, separators);
  String words = writable_copy(call.heap(), text);
  if (!words) return words;
  bool starts_word = true;
  for (char& byte : std::span(words->data(), text.size())) {
    if (starts_word) byte = to_upper(byte);
    starts_word = given.contains(byte);
  }
  return words;
}

String strrev(Call& call, std::string_view text) {
  String reversed = uninitialized_string(call.heap(), text.size());
  if (!reversed) return reversed;
  char* out = reversed->data();
  const char* from = text.data() + text.size();
#pragma GCC unroll 4
  for (std::size_t words = text.size() / 8; words > 0; --words, out += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, from -= 8, 8);
    word = __builtin_bswap64(word);
    std::memcpy(out, &word, 8);
  }
  std::reverse_copy(text.data(), from, out);
  return reversed;
}

String str_shuffle(Call& call, std::string_view text) {
  String shuffled = writable_copy(call.heap(), text);
  if (!shuffled) return shuffled;
  auto& generator = call.vm().state<RandomGenerator>();
  for (std::int64_t last = length_of(text) - 1; last > 0 && call.vm().tick(); --last) {
    std::swap(shuffled->data()[last], shuffled->data()[generator.between(0, last)]);
  }
  return shuffled;
}

std::int64_t ord(Call& call, const String& text) {
  if (text.size() != 1) [[unlikely]] {
    call.deprecated(text.empty()
                        ? "Providing an empty string is deprecated"
                        : "Providing a string that is not one byte long is deprecated. Use ord($str[0]) instead");
  }
  return static_cast<unsigned char>(text.c_str()[0]);
}

String chr(Call& call, std::int64_t code) {
  if (code < 0 || code > 255) [[unlikely]] {
    call.deprecated(
        "Providing a value not in-between 0 and 255 is deprecated, this is because a byte value must be in the "
        "[0, 255] interval. The value used will be constrained using % 256");
  }
  return String::of_byte(static_cast<char>(code));
}

// The bytes among which a place of a counter such as "Az9" cycles.
struct CounterPlace {
  explicit CounterPlace(char byte)
      : lowest(is_digit(byte) ? '0' : (is_lower(byte) ? 'a' : 'A')),
        highest(static_cast<char>(lowest + (is_digit(byte) ? 9 : 25))) {}

  char lowest;
  char highest;
};

template <bool upward>
Result<String> step_counter(Call& call, std::string_view text) {
  if (text.empty()) return call.value_error(1, "must not be empty");
  if (!std::all_of(text.begin(), text.end(), is_alnum)) {
    return call.value_error(1, "must be composed only of alphanumeric ASCII characters");
  }
  if (!upward && (text[0] == '0' || text == "a" || text == "A")) {
    return call.value_error(1, "\"", text, "\" is out of decrement range");
  }
  std::string stepped(text);
  bool carries = true;
  for (auto byte = stepped.rbegin(); carries && byte != stepped.rend(); ++byte) {
    const CounterPlace place(*byte);
    carries = *byte == (upward ? place.highest : place.lowest);
    *byte = carries ? (upward ? place.lowest : place.highest) : static_cast<char>(*byte + (upward ? 1 : -1));
  }
  if (upward && carries) stepped.insert(0, 1, stepped[0] == '0' ? '1' : stepped[0]);
  if (!upward && (carries || (stepped[0] == '0' && stepped.size() > 1))) stepped.erase(0, 1);
  return call.string(stepped);
}

Result<Value> count_chars(Call& call, std::string_view text, std::int64_t mode) {
  enum Mode : std::uint8_t { AllCounts, UsedCounts, UnusedCounts, UsedBytes, UnusedBytes };
  if (mode < AllCounts || mode > UnusedBytes) return call.value_error(2, "must be between 0 and 4 (inclusive)");
  std::array<std::uint32_t, 256> counts{};
#pragma GCC unroll 4
  for (const char byte : text) ++counts[static_cast<unsigned char>(byte)];
  const bool wants_used = mode == UsedCounts || mode == UsedBytes;
  std::array<char, 256> is_used;
  for (std::size_t byte = 0; byte < counts.size(); ++byte) is_used[byte] = static_cast<char>(counts[byte] != 0);
  // A block at a time, since a branch for each byte would be mispredicted for most that are used.
  std::array<char, 256> listed;
  std::size_t size = 0;
  for (std::size_t start = 0; start < counts.size(); start += block_size) {
    const unsigned unused = passed_bits(load_block(&is_used[start]) == 0);
    for (unsigned bits = mode == AllCounts ? 0xffff
                         : wants_used      ? unused ^ 0xffff
                                           : unused;
         bits != 0; bits &= bits - 1) {
      listed[size++] = static_cast<char>(start + std::countr_zero(bits));
    }
  }
  const std::string_view bytes(listed.data(), size);
  if (mode >= UsedBytes) return call.string(bytes);
  Array table = mode == UsedCounts ? Array::hash(call.heap(), size) : Array(call.heap(), size);
  for (const char byte : bytes) table->add(code_of(byte), counts[code_of(byte)]);
  return table;
}

constexpr auto functions = builtin_table(
    linear_builtin<trim<Both>>(R"(trim(string $string, string $characters = " \n\r\t\v\x00"): string)")
        .pure_but_warns()
        .php_frameless(1, 2),
    linear_builtin<trim<Left>>(R"(ltrim(string $string, string $characters = " \n\r\t\v\x00"): string)")
        .pure_but_warns(),
    linear_builtin<trim<Right>>(R"(rtrim(string $string, string $characters = " \n\r\t\v\x00"): string)")
        .pure_but_warns(),
    linear_builtin<trim<Right>>(R"(chop(string $string, string $characters = " \n\r\t\v\x00"): string)")
        .pure_but_warns(),
    linear_builtin<str_pad>(
        R"(str_pad(string $string, int $length, string $pad_string = " ", int $pad_type = STR_PAD_RIGHT): string)")
        .pure(),
    linear_builtin<str_repeat>("str_repeat(string $string, int $times): string").pure(),
    linear_builtin<switch_case<'A', 'Z'>>("strtolower(string $string): string").pure(),
    linear_builtin<switch_case<'a', 'z'>>("strtoupper(string $string): string").pure(),
    linear_builtin<change_first<to_upper>>("ucfirst(string $string): string").pure(),
    linear_builtin<change_first<to_lower>>("lcfirst(string $string): string").pure(),
    linear_builtin<ucwords>(R"(ucwords(string $string, string $separators = " \t\r\n\f\v"): string)").pure_but_warns(),
    linear_builtin<str_rot13>("str_rot13(string $string): string").pure(),
    linear_builtin<strrev>("strrev(string $string): string").pure(),
    builtin<str_shuffle>("str_shuffle(string $string): string"),
    builtin<ord>("ord(string $character): int").pure_but_warns().is(Intrinsic::Ord),
    builtin<chr>("chr(int $codepoint): string").pure_but_warns().is(Intrinsic::Chr),
    linear_builtin<step_counter<true>>("str_increment(string $string): string").pure(),
    linear_builtin<step_counter<false>>("str_decrement(string $string): string").pure(),
    linear_builtin<count_chars>("count_chars(string $string, int $mode = 0): array|string").pure());

constexpr auto constants =
    builtin_table(constant("STR_PAD_LEFT", Left), constant("STR_PAD_RIGHT", Right), constant("STR_PAD_BOTH", Both));

}  // namespace

extern constexpr Builtins string_transform_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
