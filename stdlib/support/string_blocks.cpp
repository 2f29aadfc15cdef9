#include "stdlib/support/string_blocks.h"

namespace minphp {
namespace {

// Among the first `window_size` places, those at which both the first and the last byte of the needle fit. The needle
// is neither empty nor longer than the text.
[[gnu::always_inline]] inline std::uint64_t candidates_in_window(std::string_view text, std::string_view needle) {
  const std::size_t places = text.size() - needle.size() + 1;
  const auto fitting = [&](std::size_t at) __attribute__((always_inline)) {
    return passed_in_window({text.data() + at, places},
                            [wanted = filled_block(needle[at])](ByteBlock bytes) { return bytes == wanted; });
  };
  return fitting(0) & fitting(needle.size() - 1);
}

// For a candidate.
bool stands_at(std::string_view text, std::size_t place, std::string_view needle) {
  return needle.size() <= 2 || same_contents({text.data() + place, needle.size()}, needle);
}

}  // namespace

std::uint64_t places_in_window(std::string_view text, char byte) {
  return passed_in_window(text, [wanted = filled_block(byte)](ByteBlock bytes) { return bytes == wanted; });
}

std::size_t find_in_window(std::string_view text, std::string_view needle) {
  if (needle.size() > text.size()) return not_found;
  if (needle.empty()) return 0;
  for (std::uint64_t bits = candidates_in_window(text, needle); bits != 0; bits &= bits - 1) {
    if (stands_at(text, std::countr_zero(bits), needle)) return std::countr_zero(bits);
  }
  return not_found;
}

std::size_t count_in_string(std::string_view text, std::string_view needle) {
  if (needle.size() == 1 && text.size() <= window_size) return count_bits(places_in_window(text, needle[0]));
  // Comparing a long needle at every candidate would not take linear time.
  if (needle.size() == 1 || length_of(needle) > block_size) return count_text(text, needle);
  std::size_t count = 0;
  std::size_t free_from = 0;
  for (std::size_t start = 0; start + needle.size() <= text.size(); start += window_size) {
    std::uint64_t bits = candidates_in_window(text.substr(start), needle);
    if (bits == 0 && text.size() - start > 4 * window_size) {
      // Where matches are rare, the search for a distance is faster.
      const std::size_t found = find_long_text(text.substr(start), needle);
      if (found == not_found) break;
      start += found;
      bits = candidates_in_window(text.substr(start), needle);
    }
    for (; bits != 0; bits &= bits - 1) {
      const std::size_t place = start + std::countr_zero(bits);
      if (place < free_from || !stands_at(text, place, needle)) continue;
      free_from = place + needle.size();
      ++count;
    }
  }
  return count;
}

}  // namespace minphp
