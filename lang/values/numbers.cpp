#include "lang/values/numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

#include "base/digits.h"
#include "base/text.h"

namespace minphp {
namespace {

double read_float(const char* begin, const char* end) {
  double number = 0;
  if (std::from_chars(begin, end, number).ec == std::errc()) return number;
  // Out of range, where from_chars does not say which way.
  return std::strtod(std::string(begin, end).c_str(), nullptr);
}

// Most numeric strings are a few digits and nothing else. -1 for any other.
[[gnu::always_inline]] inline std::int64_t read_plain_digits(std::string_view text) {
  constexpr std::size_t most_safe_digits = 18;
  if (text.empty() || text.size() > most_safe_digits) return -1;
  std::int64_t integer = 0;
  for (const char byte : text) {
    if (!is_digit(byte)) return -1;
    integer = (integer * 10) + (byte - '0');
  }
  return integer;
}

}  // namespace

ParsedNumber parse_number(std::string_view text) {
  if (const std::int64_t plain = read_plain_digits(text); plain >= 0) return {plain, ParsedNumber::Form::Whole};
  const char* const end = text.data() + text.size();
  const auto skip = [end](const char* at, bool (*matches)(char)) __attribute__((always_inline)) {
    while (at != end && matches(*at)) ++at;
    return at;
  };
  const auto after_sign = [end](const char* at) { return at != end && (*at == '-' || *at == '+') ? at + 1 : at; };

  const char* begin = skip(text.data(), is_space);
  const char* const digits = after_sign(begin);
  const char* const integer_end = skip(digits, is_digit);
  const char* at = integer_end;
  if (at != end && *at == '.') at = skip(at + 1, is_digit);
  if (integer_end == digits && at - digits < 2) return {0, ParsedNumber::Form::NotNumeric};
  const char* const fraction_end = at;
  if (at != end && (*at == 'e' || *at == 'E')) {
    const char* const exponent = after_sign(at + 1);
    if (exponent != end && is_digit(*exponent)) at = skip(exponent, is_digit);
  }
  if (*begin == '+') ++begin;

  const auto form = skip(at, is_space) == end ? ParsedNumber::Form::Whole : ParsedNumber::Form::Leading;
  std::int64_t integer = 0;
  if (at == integer_end && std::from_chars(begin, at, integer).ec == std::errc()) return {integer, form};
  // A price or a measure: a point, no exponent, and so few digits that one division is exact.
  if (at == fraction_end && at != integer_end && at - digits <= most_exact_digits + 1) {
    for (const char* digit = digits; digit != at; ++digit) {
      if (digit != integer_end) integer = (integer * 10) + (*digit - '0');
    }
    const double magnitude = exact_decimal(integer, at - integer_end - 1);
    return {*begin == '-' ? -magnitude : magnitude, form};
  }
  return {read_float(begin, at), form, at == integer_end};
}

std::int64_t string_to_int(std::string_view text) {
  if (const std::int64_t plain = read_plain_digits(text); plain >= 0) return plain;
  const Value number = parse_number(text).number;
  if (number.is_int()) return number.as_int();
  const double real = number.as_float();
  if (fits_int(real) || !std::isfinite(real)) return float_to_int(real);
  return real > 0 ? INT64_MAX : INT64_MIN;
}

double string_to_float(std::string_view text) {
  const ParsedNumber parsed = parse_number(text);
  const bool negative_zero = parsed.form != ParsedNumber::Form::NotNumeric && parsed.as_float() == 0 &&
                             *std::find_if_not(text.begin(), text.end(), is_space) == '-';
  return negative_zero ? -0.0 : parsed.as_float();
}

std::int64_t float_to_int(double number) {
  if (fits_int(number)) return static_cast<std::int64_t>(number);
  if (!std::isfinite(number)) return 0;
  const auto magnitude = static_cast<std::uint64_t>(std::fmod(std::fabs(number), 0x1p64));
  return static_cast<std::int64_t>(number < 0 ? 0 - magnitude : magnitude);
}

void FloatText::put(std::string_view text) { size_ += text.copy(text_.data() + size_, text.size()); }

FloatText::FloatText(double number, int precision, bool zero_fraction) {
  if (std::isnan(number)) {
    put("NAN");
    return;
  }
  if (std::signbit(number)) put("-");
  if (std::isinf(number)) {
    put("INF");
    return;
  }

  if (const char* const end = put_plain_float(text_.data() + size_, std::fabs(number), precision)) {
    size_ = end - text_.data();
    if (zero_fraction && view().find('.') == std::string_view::npos) put(".0");
    return;
  }

  std::array<char, most_digits + 16> scientific;
  const int most = precision < 0 ? 17 : std::clamp(precision, 1, most_digits);
  char* const first = scientific.data();
  const double magnitude = std::fabs(number);
  const char* const end =
      precision < 0 ? std::to_chars(first, scientific.end(), magnitude, std::chars_format::scientific).ptr
                    : std::to_chars(first, scientific.end(), magnitude, std::chars_format::scientific, most - 1).ptr;
  const char* const mark = std::find(static_cast<const char*>(first), end, 'e');
  int exponent = 0;
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
  const bool has_point = first[1] == '.';
  if (has_point) first[1] = first[0];
  std::string_view digits(has_point ? first + 1 : first, mark);
  while (digits.size() > 1 && digits.back() == '0') digits.remove_suffix(1);

  if (exponent < -4 || exponent >= most) {
    put(digits.substr(0, 1));
    put(".");
    put(digits.size() > 1 ? digits.substr(1) : "0");
    put(exponent < 0 ? "E-" : "E+");
    size_ = std::to_chars(text_.data() + size_, text_.end(), std::abs(exponent)).ptr - text_.data();
  } else if (exponent < 0) {
    put(std::string_view("0.0000").substr(0, 1 - exponent));
    put(digits);
  } else {
    const std::size_t whole = exponent + 1;
    put(digits.substr(0, whole));
    for (std::size_t place = digits.size(); place < whole; ++place) put("0");
    if (digits.size() > whole) {
      put(".");
      put(digits.substr(whole));
    } else if (zero_fraction) {
      put(".0");
    }
  }
}

Value raise_ints(std::int64_t base, std::int64_t exponent) {
  const auto real = [](std::int64_t integer) { return static_cast<double>(integer); };
  if (exponent < 0) return std::pow(real(base), real(exponent));
  // Square and multiply. On overflow the rest is finished in floats, which gives PHP's rounding.
  std::int64_t result = 1;
  while (exponent > 0) {
    if (exponent % 2 != 0) {
      --exponent;
      const Value product = multiply_ints(result, base);
      if (product.is_float()) return product.as_float() * std::pow(real(base), real(exponent));
      result = product.as_int();
    } else {
      exponent /= 2;
      const Value square = multiply_ints(base, base);
      if (square.is_float()) return real(result) * std::pow(square.as_float(), real(exponent));
      base = square.as_int();
    }
  }
  return result;
}

}  // namespace minphp
