#include "base/find.h"

#include <algorithm>
#include <string>

#include "base/order.h"
#include "base/platform/machine.h"
#include "base/text.h"

namespace minphp {
namespace {

// Tries the places at which both the first and the last byte of the needle fit, a block of places at a time.
template <bool backward, bool ignore_case>
class Search {
 public:
  Search(std::string_view text, std::string_view needle) : text_(text), needle_(needle) {}

  std::size_t run() {
    if (needle_.size() > text_.size()) return not_found;
    if (needle_.empty()) return backward ? text_.size() : 0;
    const std::size_t places = text_.size() - needle_.size() + 1;
    return places < block_size ? try_each(places) : try_blocks(places);
  }

 private:
  // Setting this bit folds the case of letters. That it merges some other bytes too only adds candidates.
  static constexpr unsigned char fold = ignore_case ? 0x20 : 0;
  // How often skip_to_first_byte() is tried, and for how many places at least.
  static constexpr std::size_t skip_period = 1024;
  static constexpr std::size_t shortest_skipped = 256;

  [[nodiscard, gnu::always_inline]] bool matches_at(std::size_t place) const {
    const std::string_view part(text_.data() + place, needle_.size());
    if (part.size() > 8) return ignore_case ? compare_ignoring_case(part, needle_) == 0 : part == needle_;
    for (std::size_t at = 0; at < part.size(); ++at) {
      if (ignore_case ? to_lower(part[at]) != to_lower(needle_[at]) : part[at] != needle_[at]) return false;
    }
    return true;
  }

  [[nodiscard]] std::size_t try_each(std::size_t places) const {
    for (std::size_t tried = 0; tried < places; ++tried) {
      const std::size_t place = backward ? places - 1 - tried : tried;
      if ((text_[place] | fold) == (needle_[0] | fold) && matches_at(place)) return place;
    }
    return not_found;
  }

  [[nodiscard]] std::size_t try_blocks(std::size_t places) const {
    const ByteBlock first = filled_block(needle_.front()) | fold;
    const ByteBlock last = filled_block(needle_.back()) | fold;
    const char* const firsts = text_.data();
    const char* const lasts = firsts + needle_.size() - 1;
    const std::size_t last_block = places - block_size;
    const auto block_after = [last_block](std::size_t tried) { return backward ? last_block - tried : tried; };
    const auto fitting = [=](std::size_t block) __attribute__((always_inline)) {
      return ((load_block(firsts + block) | fold) == first) & ((load_block(lasts + block) | fold) == last);
    };
    std::size_t compared = 0;
    std::size_t next_skip = 0;
    for (std::size_t tried = 0; tried < places; tried += block_size) {
      if (!ignore_case && tried >= next_skip && places - tried > shortest_skipped) {
        tried = skip_to_first_byte(tried, places);
        next_skip = tried + skip_period;
      }
      // Most blocks have no candidate, and are passed two at a time.
      for (const std::size_t stop = std::min(last_block, tried + skip_period); tried + block_size <= stop;
           tried += 2 * block_size) {
        if (passed_bits(fitting(block_after(tried)) | fitting(block_after(tried + block_size))) != 0) break;
      }
      const std::size_t block = block_after(std::min(tried, last_block));
      unsigned bits = passed_bits(fitting(block));
      while (bits != 0) {
        const int lane = backward ? std::bit_width(bits) - 1 : std::countr_zero(bits);
        if (matches_at(block + lane)) return block + lane;
        bits ^= 1U << lane;
        compared += needle_.size();
        if (compared > 16 * (tried + needle_.size()) + 4096) return search_in_linear_time();
      }
    }
    return not_found;
  }

  // Where the first byte is rare, the C library's wider scan is faster. This keeps `tried` a multiple of the block.
  [[nodiscard, gnu::noinline]] std::size_t skip_to_first_byte(std::size_t tried, std::size_t places) const {
    const char* const text = text_.data();
    const void* const found = backward ? platform::find_last_byte(text, needle_[0], places - tried)
                                       : std::memchr(text + tried, needle_[0], places - tried);
    if (found == nullptr) return places;
    const std::size_t place = static_cast<const char*>(found) - text;
    return (backward ? places - 1 - place : place) & ~(block_size - 1);
  }

  // For repetitive text, in which too many candidates fail late.
  [[nodiscard, gnu::cold, gnu::noinline]] std::size_t search_in_linear_time() const {
    const auto find = [](std::string_view text, std::string_view needle) {
      const void* const found = memmem(text.data(), text.size(), needle.data(), needle.size());
      return found == nullptr ? not_found : static_cast<const char*>(found) - text.data();
    };
    if (!backward && !ignore_case) return find(text_, needle_);
    const auto normalized = [](std::string_view bytes) {
      std::string copy = ignore_case ? lowercase(bytes) : std::string(bytes);
      if (backward) std::reverse(copy.begin(), copy.end());
      return copy;
    };
    // The window doubles, so that a near match does not pay for copying all of the text.
    const std::string needle = normalized(needle_);
    for (std::size_t wanted = 4 * needle.size();; wanted *= 2) {
      const std::size_t size = std::min(wanted, text_.size());
      const std::size_t found = find(normalized(text_.substr(backward ? text_.size() - size : 0, size)), needle);
      if (found != not_found) return backward ? text_.size() - found - needle.size() : found;
      if (size == text_.size()) return not_found;
    }
  }

  std::string_view text_;
  std::string_view needle_;
};

std::size_t sum_of_lanes(ByteBlock block) {
  constexpr std::uint64_t even_lanes = 0x00ff'00ff'00ff'00ff;
  std::uint64_t pairs = 0;
  for (const std::uint64_t half : std::bit_cast<std::array<std::uint64_t, 2>>(block)) {
    pairs += (half & even_lanes) + ((half >> 8) & even_lanes);
  }
  return (pairs * 0x0001'0001'0001'0001) >> 48;
}

template <typename Test>
std::size_t count_bytes(std::string_view text, Test test) {
  const char* at = text.data();
  const char* const end = at + text.size();
  std::size_t count = 0;
  while (end - at >= block_size) {
    // A lane counts to 255 at most.
    const char* const stop = at + (std::min<std::ptrdiff_t>((end - at) / block_size, 255) * block_size);
    const auto passed = [&](int block) {
      return reinterpret_cast<ByteBlock>(test(load_block(at + (block * block_size))));
    };
    ByteBlock counts{};
    for (; stop - at >= 4 * block_size; at += 4 * block_size)
      counts -= (passed(0) + passed(1)) + (passed(2) + passed(3));
    for (; at < stop; at += block_size) counts -= passed(0);
    count += sum_of_lanes(counts);
  }
  if (length_of(text) >= block_size) {
    // The last block overlaps what has been counted.
    constexpr ByteBlock to_end{16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1};
    const auto is_new = to_end <= static_cast<unsigned char>(end - at);
    return count + sum_of_lanes(reinterpret_cast<ByteBlock>(test(load_block(end - block_size)) & is_new) & 1);
  }
  for (; at < end; ++at) count += test(static_cast<unsigned char>(*at)) ? 1 : 0;
  return count;
}

ByteBlock lowered(ByteBlock block) { return in_range<'A', 'Z'>(block) ? block | 0x20 : block; }

}  // namespace

std::size_t find_long_text(std::string_view text, std::string_view needle) {
  return Search<false, false>(text, needle).run();
}

std::size_t find_text_ignoring_case(std::string_view text, std::string_view needle) {
  return Search<false, true>(text, needle).run();
}

std::size_t find_last_text(std::string_view text, std::string_view needle) {
  if (needle.size() != 1) return Search<true, false>(text, needle).run();
  const void* const found = platform::find_last_byte(text.data(), needle[0], text.size());
  return found == nullptr ? not_found : static_cast<const char*>(found) - text.data();
}

std::size_t find_last_text_ignoring_case(std::string_view text, std::string_view needle) {
  return Search<true, true>(text, needle).run();
}

std::size_t count_text(std::string_view text, std::string_view needle) {
  if (needle.size() == 1) {
    return count_bytes(text, [byte = static_cast<unsigned char>(needle[0])](auto bytes) { return bytes == byte; });
  }
  std::size_t count = 0;
  for (std::size_t found = 0; (found = find_long_text(text, needle)) != not_found; ++count) {
    text.remove_prefix(found + needle.size());
  }
  return count;
}

std::size_t count_utf8_starts(std::string_view text) {
  // As signed bytes, those that continue are the lowest.
  using SignedBlock [[gnu::vector_size(16)]] = signed char;
  return count_bytes(text, []<typename Bytes>(Bytes bytes) {
    return std::bit_cast<std::conditional_t<sizeof(Bytes) == 1, signed char, SignedBlock>>(bytes) >= -0x40;
  });
}

int compare_ignoring_case(std::string_view left, std::string_view right) {
  const std::size_t size = std::min(left.size(), right.size());
  std::size_t at = left.data() == right.data() ? size : 0;
  for (; at + block_size <= size; at += block_size) {
    const unsigned bits = passed_bits(lowered(load_block(left.data() + at)) != lowered(load_block(right.data() + at)));
    if (bits != 0) {
      at += std::countr_zero(bits);
      break;
    }
  }
  for (; at < size; ++at) {
    const int difference =
        static_cast<unsigned char>(to_lower(left[at])) - static_cast<unsigned char>(to_lower(right[at]));
    if (difference != 0) return difference;
  }
  return order_of(length_of(left), length_of(right));
}

}  // namespace minphp
