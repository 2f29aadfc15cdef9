#include "grammar/number_literal.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <string>

#include "base/ascii.h"

namespace minphp {
namespace {

struct Digits {
  int base;
  std::string_view text;
};

Digits digits_of(std::string_view text) {
  if (text.size() < 2 || text[0] != '0') return {10, text};
  switch (to_lower(text[1])) {
    case 'x':
      return {16, text.substr(2)};
    case 'o':
      return {8, text.substr(2)};
    case 'b':
      return {2, text.substr(2)};
    default:
      return {text.find_first_of(".eE") == std::string_view::npos ? 8 : 10, text};
  }
}

// For a decimal that no double can hold: whether it is too large rather than too small.
bool is_huge(std::string_view text) {
  const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
  const auto point = static_cast<double>(std::min(mantissa.find('.'), mantissa.size()));
  const auto first_digit = static_cast<double>(mantissa.find_first_not_of("0."));
  const std::string_view exponent = text.substr(mantissa.size());
  double power = 0;
  for (const char c : exponent) {
    if (is_digit(c)) power = power * 10 + digit_value(c);
  }
  return point - first_digit + (exponent.find('-') == std::string_view::npos ? power : -power) > 0;
}

double decimal_literal(std::string_view text) {
  std::string plain;
  if (text.find('_') != std::string_view::npos) {
    plain = text;
    std::erase(plain, '_');
    text = plain;
  }
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc()) return value;
  return is_huge(text) ? std::numeric_limits<double>::infinity() : 0.0;
}

}  // namespace

std::optional<std::int64_t> integer_literal(std::string_view text) {
  std::int64_t value = 0;
  // Nearly all are short decimals.
  if (text.size() <= std::numeric_limits<std::int64_t>::digits10 && !text.starts_with('0')) {
    for (const char c : text) value = c == '_' ? value : (value * 10) + (c - '0');
    return value;
  }
  const auto [base, digits] = digits_of(text);
  for (const char c : digits) {
    if (c == '_') continue;
    const auto digit = static_cast<int>(digit_value(c));
    if (digit >= base) break;
    if (__builtin_mul_overflow(value, base, &value) || __builtin_add_overflow(value, digit, &value)) return {};
  }
  return value;
}

double float_literal(std::string_view text) {
  const auto [base, digits] = digits_of(text);
  if (base == 10) return decimal_literal(digits);
  double value = 0;  // rounded at each digit, as PHP's is
  for (const char c : digits) {
    if (c != '_') value = value * base + digit_value(c);
  }
  return value;
}

bool is_invalid_octal(std::string_view text) {
  return text[0] == '0' && digits_of(text).base == 8 && text.find_first_of("89") != std::string_view::npos;
}

}  // namespace minphp
