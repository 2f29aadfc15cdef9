// Classes and sets of bytes, in the C locale, and parts of strings.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

namespace ascii {

constexpr bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
constexpr bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool is_alpha(char byte) { return is_lower(byte) || is_upper(byte); }
constexpr bool is_alnum(char byte) { return is_alpha(byte) || is_digit(byte); }
constexpr bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
constexpr bool is_control(char byte) { return static_cast<unsigned char>(byte) < ' ' || byte == '\x7f'; }
constexpr char to_upper(char byte) { return is_lower(byte) ? static_cast<char>(byte - ('a' - 'A')) : byte; }

inline constexpr std::string_view lower_digits = "0123456789abcdefghijklmnopqrstuvwxyz";
inline constexpr std::string_view upper_digits = "0123456789ABCDEF";

inline constexpr std::array<std::uint8_t, 256> digit_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(0xff);
  for (std::size_t value = 0; value < lower_digits.size(); ++value) {
    values[lower_digits[value]] = values[to_upper(lower_digits[value])] = value;
  }
  return values;
}();

// In bases up to 36; 255 for what is no digit in any.
constexpr unsigned digit_value(char byte) { return digit_values[static_cast<unsigned char>(byte)]; }
constexpr bool is_hex_digit(char byte) { return digit_value(byte) < 16; }
// The byte that two hexadecimal digits stand for.
constexpr char hex_pair(const char* digits) {
  return static_cast<char>((digit_value(digits[0]) << 4) | digit_value(digits[1]));
}
// Writes two digits, and gives their end.
inline char* put_hex_pair(char* out, char byte, std::string_view digits) {
  out[0] = digits[static_cast<unsigned char>(byte) >> 4];
  out[1] = digits[byte & 15];
  return out + 2;
}

}  // namespace ascii

class ByteSet {
 public:
  constexpr ByteSet() = default;
  constexpr explicit ByteSet(std::string_view bytes) {
    for (const char byte : bytes) add(byte);
  }
  // Reads "a..z" as a range, and warns about a malformed one.
  static ByteSet with_ranges(const Call& call, std::string_view list);

  constexpr void add(char byte) { members_[static_cast<unsigned char>(byte)] = true; }
  [[nodiscard]] constexpr bool contains(char byte) const { return members_[static_cast<unsigned char>(byte)]; }

  // How many bytes at the start of `text` are all members, or all not.
  [[nodiscard]] std::size_t span(std::string_view text, bool of_members) const {
    std::size_t size = 0;
#pragma GCC unroll 4
    for (; size < text.size(); ++size) {
      if (contains(text[size]) != of_members) break;
    }
    return size;
  }

 private:
  std::array<bool, 256> members_{};
};

inline std::int64_t length_of(std::string_view text) { return static_cast<std::int64_t>(text.size()); }

// What stands before the first NUL, for the functions that PHP builds on C strings.
inline std::string_view until_nul(std::string_view text) { return text.substr(0, text.find('\0')); }

// The part that substr() selects: negative numbers count from the end, and nothing is out of range.
[[gnu::always_inline]] inline std::string_view clamped_part(std::string_view text, std::int64_t offset,
                                                            std::optional<std::int64_t> length) {
  const std::int64_t size = length_of(text);
  const std::int64_t start = offset < 0 ? std::max<std::int64_t>(size + offset, 0) : std::min(offset, size);
  const std::int64_t rest = size - start;
  const std::int64_t wanted = length.value_or(rest);
  const std::int64_t count = wanted < 0 ? std::max<std::int64_t>(rest + wanted, 0) : std::min(wanted, rest);
  return {text.data() + start, static_cast<std::size_t>(count)};
}

// String's constructor, inlined for the sizes that most results have.
[[gnu::always_inline]] inline String copy_of(Heap& heap, std::string_view bytes) {
  if (bytes.size() < 2 || bytes.size() > 256) return {heap, bytes};
  StringData* const string = StringData::allocate(heap, bytes.size(), bytes.size());
  put_bytes(string->data(), bytes);
  return String::adopt(string);
}

// The same for String::uninitialized.
[[gnu::always_inline]] inline String uninitialized_string(Heap& heap, std::size_t size) {
  return size <= 256 ? String::adopt(StringData::allocate(heap, size, size)) : String::uninitialized(heap, size);
}

// Shares `whole` if `part` is all of it.
[[gnu::always_inline]] inline String part_of(Heap& heap, const String& whole, std::string_view part) {
  return part.size() == whole.size() ? whole : copy_of(heap, part);
}

// Unlike ==, this compiles to a few instructions when `known` is a constant.
[[gnu::always_inline]] inline bool equals_constant(std::string_view text, std::string_view known) {
  return text.size() == known.size() && std::memcmp(text.data(), known.data(), known.size()) == 0;
}

// Fills `size` bytes with copies of `pattern`, which is not empty. The last copy may be cut short.
char* put_repeated(char* out, std::size_t size, std::string_view pattern);

// Counts a pass over so many bytes against the engine's limits. False when one of them has ended the script.
inline bool tick_bytes(Vm& vm, std::size_t bytes) {
  return vm.tick(static_cast<std::int32_t>(std::min<std::size_t>(bytes / 64, Limits::budget_period)) + 1);
}

}  // namespace minphp
