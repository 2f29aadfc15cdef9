// Finding one string in another
//
// A search tests sixteen places at a time for the needle's first and last byte, and compares the whole needle only
// where both fit. In repetitive text too many of those comparisons fail late; the search counts that work, and changes
// to the C library's linear method. So each takes linear time whatever the text. It gives a position, or not_found.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/byte_block.h"

namespace minphp {

inline constexpr std::size_t not_found = std::string_view::npos;

std::size_t find_long_text(std::string_view text, std::string_view needle);

[[gnu::always_inline]] inline std::size_t find_text(std::string_view text, std::string_view needle) {
  if (needle.size() != 1) return find_long_text(text, needle);
  // The C library is faster over a distance, but a near match is found before a call to it would have begun.
  const std::string_view near = text.substr(0, 4 * block_size);
  const auto wanted = static_cast<unsigned char>(needle[0]);
  const char* const found = find_byte(near.begin(), near.end(), [wanted](auto bytes) { return bytes == wanted; });
  return found != near.end() ? found - near.begin() : text.find(needle[0], near.size());
}
std::size_t find_text_ignoring_case(std::string_view text, std::string_view needle);
std::size_t find_last_text(std::string_view text, std::string_view needle);
std::size_t find_last_text_ignoring_case(std::string_view text, std::string_view needle);

// The occurrences that do not overlap. `needle` is not empty.
std::size_t count_text(std::string_view text, std::string_view needle);

// The bytes that do not continue a UTF-8 sequence: its characters, if it is well formed.
std::size_t count_utf8_starts(std::string_view text);

// The difference of the first bytes that differ in lower case, or else the order of the sizes as -1, 0 or 1.
int compare_ignoring_case(std::string_view left, std::string_view right);

}  // namespace minphp
