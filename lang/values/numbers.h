// Numbers to and from text, and PHP's integer arithmetic. Nothing here raises a diagnostic.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "lang/values/value.h"

namespace minphp {

struct ParsedNumber {
  enum class Form : std::uint8_t {
    NotNumeric,  // the number is then the integer 0
    Leading,     // "12 apples"
    Whole,       // white space may stand on either side
  };

  Value number;  // an int or a float
  Form form;
  bool overflowed = false;  // written as an integer, but too large for one

  [[nodiscard]] bool is_numeric() const { return form == Form::Whole; }
  [[nodiscard]] double as_float() const {
    return number.is_int() ? static_cast<double>(number.as_int()) : number.as_float();
  }
};

ParsedNumber parse_number(std::string_view text);

// (int) and (float) of a string.
std::int64_t string_to_int(std::string_view text);
double string_to_float(std::string_view text);

inline bool fits_int(double number) { return number >= -0x1p63 && number < 0x1p63; }
inline bool is_exact_int(double number) {
  return fits_int(number) && static_cast<double>(static_cast<std::int64_t>(number)) == number;
}
// (int) of a float: it wraps, and what is not finite gives 0.
std::int64_t float_to_int(double number);

// A float as `echo` writes it, with `precision` significant digits or, for -1, the fewest that read back the same.
class FloatText {
 public:
  static constexpr int shortest = -1;

  // `zero_fraction` writes 1.0 where echo writes 1, as var_export does.
  explicit FloatText(double number, int precision = shortest, bool zero_fraction = false);

  [[nodiscard]] std::string_view view() const { return {text_.data(), size_}; }
  operator std::string_view() const { return view(); }

 private:
  static constexpr int most_digits = 500;

  void put(std::string_view text);

  std::array<char, most_digits + 16> text_;
  std::size_t size_ = 0;
};

inline Value add_ints(std::int64_t left, std::int64_t right) {
  std::int64_t sum = 0;
  if (__builtin_add_overflow(left, right, &sum)) return static_cast<double>(left) + static_cast<double>(right);
  return sum;
}

inline Value subtract_ints(std::int64_t left, std::int64_t right) {
  std::int64_t difference = 0;
  if (__builtin_sub_overflow(left, right, &difference)) return static_cast<double>(left) - static_cast<double>(right);
  return difference;
}

inline Value multiply_ints(std::int64_t left, std::int64_t right) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(left, right, &product)) return static_cast<double>(left) * static_cast<double>(right);
  return product;
}

// `right` is not 0.
inline Value divide_ints(std::int64_t left, std::int64_t right) {
  if (right == -1) return subtract_ints(0, left);
  if (left % right == 0) return left / right;
  return static_cast<double>(left) / static_cast<double>(right);
}

Value raise_ints(std::int64_t base, std::int64_t exponent);

}  // namespace minphp
