#include "base/utf8.h"

#include <array>
#include <bit>

#include "base/byte_block.h"

namespace minphp::utf8 {
namespace {

constexpr std::size_t block_bytes = sizeof(ByteBlock);

// Of bytes that are each 0 or 0xff.
template <typename Mask>
std::size_t count_set(Mask mask) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(mask);
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
  return (((halves[0] & ones) + (halves[1] & ones)) * ones) >> 56;
}

// Goes on a block at a time while the UTF-8 is sound, and stops at the start of a character. The three bytes before
// the walk's position are read too, and must be sound.
void walk_blocks(std::string_view text, std::size_t most, Walk& walk) {
  const std::size_t start = walk.bytes;
  for (; walk.bytes + block_bytes <= text.size() && walk.characters + block_bytes <= most; walk.bytes += block_bytes) {
    const char* at = text.data() + walk.bytes;
    const ByteBlock bytes = load_block(at);
    const ByteBlock before = load_block(at - 1);
    const auto continues = (bytes & 0xc0) == 0x80;
    const auto must_continue = (before >= 0xc0) | (load_block(at - 2) >= 0xe0) | (load_block(at - 3) >= 0xf0);
    const auto out_of_range = (bytes > 0xf4) | ((bytes & 0xfe) == 0xc0) | ((before == 0xe0) & (bytes < 0xa0)) |
                              ((before == 0xed) & (bytes > 0x9f)) | ((before == 0xf0) & (bytes < 0x90)) |
                              ((before == 0xf4) & (bytes > 0x8f));
    if (count_set((continues ^ must_continue) | out_of_range) != 0) break;
    walk.characters += block_bytes - count_set(continues);
  }
  if (walk.bytes == start) return;
  // The last character may be cut short, so it is taken again.
  while (is_continuation(text[--walk.bytes])) {
  }
  --walk.characters;
}

}  // namespace

Walk walk(std::string_view text, std::size_t most) {
  const std::size_t ascii = ascii_prefix(text.substr(0, most));
  Walk passed{ascii, ascii};
  for (std::size_t sound_from = 0; passed.bytes < text.size() && passed.characters < most; ++passed.characters) {
    if (passed.bytes >= sound_from + 3) walk_blocks(text, most, passed);
    std::string_view rest = text.substr(passed.bytes);
    const bool is_malformed = take(rest) == malformed;
    passed.bytes = text.size() - rest.size();
    if (is_malformed) {
      passed.is_sound = false;
      sound_from = passed.bytes;
    }
  }
  return passed;
}

std::size_t ascii_prefix(std::string_view text) {
  std::size_t size = 0;
  for (; size + block_bytes <= text.size(); size += block_bytes) {
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(load_block(text.data() + size));
    if (((halves[0] | halves[1]) & 0x8080'8080'8080'8080) != 0) break;
  }
  while (size < text.size() && (text[size] & 0x80) == 0) ++size;
  return size;
}

}  // namespace minphp::utf8
