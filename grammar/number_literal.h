// The values of number tokens: decimal, 0x, 0b, 0o or a leading 0, with or without underscores.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace minphp {

// Nothing if it is too large for an integer, which makes it a float.
std::optional<std::int64_t> integer_literal(std::string_view text);
double float_literal(std::string_view text);

// A leading 0 and then an 8 or a 9, as in 089.
bool is_invalid_octal(std::string_view text);

// Whether integer_literal() gives a value.
inline bool fits_int(std::string_view text) {
  constexpr std::size_t longest_sure = 17;  // as 0xFFFFFFFFFFFFFFF is
  return text.size() <= longest_sure || integer_literal(text);
}

}  // namespace minphp
