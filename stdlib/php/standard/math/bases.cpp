// Numbers in bases from 2 to 36.
#include <charconv>
#include <cmath>

#include "stdlib/support/string_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

std::string_view without_prefix(std::string_view text, unsigned base) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  if (text.size() < 2 || text[0] != '0') return text;
  const char mark = to_lower(text[1]);
  return (base == 16 && mark == 'x') || (base == 8 && mark == 'o') || (base == 2 && mark == 'b') ? text.substr(2)
                                                                                                 : text;
}

// An int, or a float if it is too large for one.
Value read_digits(Call& call, std::string_view text, unsigned base) {
  std::int64_t integer = 0;
  std::optional<double> real;
  bool has_strays = false;
  for (const char byte : without_prefix(text, base)) {
    const unsigned digit = digit_value(byte);
    std::int64_t next = 0;
    if (digit >= base) {
      has_strays = true;
    } else if (real || __builtin_mul_overflow(integer, base, &next) || __builtin_add_overflow(next, digit, &next)) {
      real = (real.value_or(static_cast<double>(integer)) * base) + digit;
    } else {
      integer = next;
    }
  }
  if (has_strays && call.can_raise())
    call.vm().deprecated("Invalid characters passed for attempted conversion, these have been ignored");
  return real ? Value(*real) : Value(integer);
}

String write_digits(Heap& heap, std::uint64_t number, int base) {
  std::array<char, 64> digits;
  return {heap, {digits.data(), std::to_chars(digits.begin(), digits.end(), number, base).ptr}};
}

template <unsigned base>
Value from_base(Call& call, std::string_view text) {
  return read_digits(call, text, base);
}

template <int base>
String to_base(Call& call, std::int64_t number) {
  std::array<char, 64> digits;
  char* at = digits.end();
  auto rest = static_cast<std::uint64_t>(number);
  do {
    *--at = lower_digits[rest % base];
  } while ((rest /= base) != 0);
  return copy_of(call.heap(), {at, digits.end()});
}

Result<String> base_convert(Call& call, std::string_view text, std::int64_t from, std::int64_t to) {
  const auto is_base = [](std::int64_t base) { return base >= 2 && base <= 36; };
  if (!is_base(from) || !is_base(to))
    return call.value_error(is_base(from) ? 3 : 2, "must be between 2 and 36 (inclusive)");
  const Value number = read_digits(call, text, static_cast<unsigned>(from));
  if (number.is_int()) return write_digits(call.heap(), number.as_int(), static_cast<int>(to));
  double rest = number.as_float();
  if (std::isinf(rest)) return call.vm().throw_new("ValueError", "An infinite value cannot be converted to base ", to);
  std::array<char, 1024> digits;
  char* at = digits.end();
  for (const auto base = static_cast<double>(to); rest >= 1; rest = std::floor(rest / base)) {
    *--at = lower_digits[static_cast<std::size_t>(std::fmod(rest, base))];
  }
  return call.string({at, digits.end()});
}

constexpr auto functions = builtin_table(
    builtin<from_base<2>>("bindec(string $binary_string): int|float").pure_but_warns(),
    builtin<from_base<8>>("octdec(string $octal_string): int|float").pure_but_warns(),
    builtin<from_base<16>>("hexdec(string $hex_string): int|float").pure_but_warns(),
    builtin<to_base<2>>("decbin(int $num): string").pure(), builtin<to_base<8>>("decoct(int $num): string").pure(),
    builtin<to_base<16>>("dechex(int $num): string").pure().php_frameless(1, 1),
    builtin<base_convert>("base_convert(string $num, int $from_base, int $to_base): string").pure_but_warns());

}  // namespace

extern constexpr Builtins math_base_builtins{.functions = functions};

}  // namespace minphp
