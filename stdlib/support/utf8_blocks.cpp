#include "stdlib/support/utf8_blocks.h"

#include "base/find.h"

#ifdef __x86_64__

#include <immintrin.h>

#include <algorithm>
#include <bit>

#include "base/byte_block.h"
#include "base/platform/machine.h"

namespace minphp {
namespace {

constexpr std::size_t step_bytes = 32;

// The faults that two adjacent bytes can have. Each table says which of them a nibble allows, so a bit that all three
// nibbles allow is a fault.
constexpr unsigned char too_short = 1;  // a lead, and no continuation
constexpr unsigned char too_long = 2;   // ASCII, and a continuation
constexpr unsigned char overlong_3 = 4;
constexpr unsigned char too_large = 8;
constexpr unsigned char surrogate = 16;
constexpr unsigned char overlong_2 = 32;
constexpr unsigned char four_with_8x = 64;        // overlong after F0, and too large after F5 and above
constexpr unsigned char two_continuations = 128;  // a fault unless an earlier lead asks for it
constexpr unsigned char any_low = too_short | too_long | two_continuations;
constexpr unsigned char above_f4 = any_low | too_large | four_with_8x;
constexpr unsigned char continues = too_long | overlong_2 | two_continuations;

// clang-format off
constexpr ByteBlock by_first_high{
    too_long, too_long, too_long, too_long, too_long, too_long, too_long, too_long,
    two_continuations, two_continuations, two_continuations, two_continuations,
    too_short | overlong_2, too_short, too_short | overlong_3 | surrogate, too_short | too_large | four_with_8x};
constexpr ByteBlock by_first_low{
    any_low | overlong_3 | overlong_2 | four_with_8x, any_low | overlong_2, any_low, any_low, any_low | too_large,
    above_f4, above_f4, above_f4, above_f4, above_f4, above_f4, above_f4, above_f4,
    above_f4 | surrogate, above_f4, above_f4};
constexpr ByteBlock by_second_high{
    too_short, too_short, too_short, too_short, too_short, too_short, too_short, too_short,
    continues | overlong_3 | four_with_8x, continues | overlong_3 | too_large,
    continues | surrogate | too_large, continues | surrogate | too_large,
    too_short, too_short, too_short, too_short};
// clang-format on

[[gnu::target("avx2")]] __m256i look_up(ByteBlock table, __m256i low_nibbles) {
  return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(reinterpret_cast<__m128i>(table)),
                             low_nibbles & _mm256_set1_epi8(15));
}

// `before` is the block that precedes `bytes`.
[[gnu::target("avx2")]] bool has_fault(__m256i before, __m256i bytes) {
  const __m256i straddling = _mm256_permute2x128_si256(before, bytes, 0x21);
  const __m256i first = _mm256_alignr_epi8(bytes, straddling, 15);
  const __m256i faults = look_up(by_first_high, _mm256_srli_epi16(first, 4)) & look_up(by_first_low, first) &
                         look_up(by_second_high, _mm256_srli_epi16(bytes, 4));
  // The top bit of each byte that must be the third or the fourth of a sequence.
  const __m256i are_late = _mm256_subs_epu8(_mm256_alignr_epi8(bytes, straddling, 14), _mm256_set1_epi8(0xe0 - 0x80)) |
                           _mm256_subs_epu8(_mm256_alignr_epi8(bytes, straddling, 13), _mm256_set1_epi8(0xf0 - 0x80));
  const __m256i left = faults ^ (are_late & _mm256_set1_epi8(-128));
  return _mm256_testz_si256(left, left) == 0;
}

// The `size` bytes before `end`, at most sixteen, and then zeros. What is read before them may be the String's header.
[[gnu::target("avx2")]] __m128i load_padded(const char* end, std::size_t size) {
  constexpr ByteBlock lanes{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  // An index past the block reaches 0x80, for which the shuffle gives 0.
  const ByteBlock indices = lanes + static_cast<unsigned char>(0x80 - size);
  return _mm_shuffle_epi8(reinterpret_cast<__m128i>(load_block(end - block_size)), reinterpret_cast<__m128i>(indices));
}

[[gnu::target("avx2")]] __m256i load_last(const char* from, std::size_t size) {
  const std::size_t low = std::min<std::size_t>(size, block_size);
  return _mm256_set_m128i(load_padded(from + size, size - low), load_padded(from + low, low));
}

// The position of the set bit that has `rank` others below it.
[[gnu::target("avx2")]] unsigned select_bit(std::uint32_t bits, std::size_t rank) {
  unsigned position = 0;
#pragma GCC unroll 5
  for (unsigned width = 16; width > 0; width /= 2) {
    const auto below = static_cast<std::size_t>(std::popcount(bits << (32 - position - width)));
    position += below <= rank ? width : 0;
  }
  return position;
}

// A bit for each byte that continues no sequence. As signed bytes, those that do are the lowest.
[[gnu::target("avx2")]] std::uint32_t starts_in(__m256i bytes) {
  return _mm256_movemask_epi8(_mm256_cmpgt_epi8(bytes, _mm256_set1_epi8(-65)));
}

[[gnu::target("avx2"), gnu::flatten]] std::size_t count_starts(std::string_view text) {
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::size_t at = 0; at < text.size() / step_bytes * step_bytes; at += step_bytes) {
    count += std::popcount(starts_in(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(text.data() + at))));
  }
  const std::size_t left = text.size() % step_bytes;
  return count + std::popcount(starts_in(load_last(text.data() + text.size() - left, left)) & ((1U << left) - 1));
}

[[gnu::target("avx2"), gnu::flatten]] utf8::Walk walk_by_blocks(std::string_view text, std::size_t most) {
  __m256i before = _mm256_setzero_si256();
  std::size_t characters = 0;
  // The last block has at least one zero, which shows up a sequence that is cut short.
  for (std::size_t at = 0;; at += step_bytes) {
    const std::size_t left = text.size() - at;
    const bool is_last = left < step_bytes;
    const __m256i bytes = is_last ? load_last(text.data() + at, left)
                                  : _mm256_loadu_si256(reinterpret_cast<const __m256i*>(text.data() + at));
    if (_mm256_movemask_epi8(before | bytes) != 0 && has_fault(before, bytes)) return utf8::walk(text, most);
    before = bytes;
    std::uint32_t starts = starts_in(bytes);
    if (is_last) starts &= (1U << left) - 1;
    const auto count = static_cast<std::size_t>(std::popcount(starts));
    if (count > most - characters) return {at + select_bit(starts, most - characters), most};
    characters += count;
    if (is_last) return {text.size(), characters};
  }
}

[[gnu::always_inline]] inline bool walks_blocks() {
  static const bool has_avx2 = platform::has_avx2();
  return has_avx2;
}

}  // namespace

std::size_t count_starts_in_string(std::string_view text) {
  return walks_blocks() ? count_starts(text) : count_utf8_starts(text);
}

utf8::Walk walk_any_string(std::string_view text, std::size_t most) {
  return walks_blocks() ? walk_by_blocks(text, most) : utf8::walk(text, most);
}

}  // namespace minphp

#else

minphp::utf8::Walk minphp::walk_any_string(std::string_view text, std::size_t most) { return utf8::walk(text, most); }
std::size_t minphp::count_starts_in_string(std::string_view text) { return count_utf8_starts(text); }

#endif
