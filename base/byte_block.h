// Scanning and rewriting text sixteen bytes at a time.
//
// A test is a generic lambda, such as `[](auto byte) { return (byte == '<') | (byte == '>'); }`. It is given whole
// blocks, and single unsigned bytes near the end of the text.
#pragma once

#include <bit>
#include <cstddef>
#include <cstring>

namespace minphp {

using ByteBlock [[gnu::vector_size(16)]] = unsigned char;
inline constexpr std::ptrdiff_t block_size = sizeof(ByteBlock);

inline ByteBlock load_block(const char* from) {
  ByteBlock block;
  std::memcpy(&block, from, sizeof block);
  return block;
}
inline void store_block(char* to, ByteBlock block) { std::memcpy(to, &block, sizeof block); }
inline ByteBlock filled_block(char byte) { return ByteBlock{} + static_cast<unsigned char>(byte); }

// A bit for each byte that passed a comparison of blocks.
template <typename Comparison>
unsigned passed_bits(Comparison passed) {
#ifdef __SSE2__
  using Signs [[gnu::vector_size(16)]] = char;
  return __builtin_ia32_pmovmskb128(reinterpret_cast<Signs>(passed));
#else
  unsigned bits = 0;
  for (int lane = 0; lane < block_size; ++lane) bits |= (passed[lane] & 1U) << lane;
  return bits;
#endif
}

// For tests: whether a byte, or each byte of a block, lies in a range.
template <unsigned char lowest, unsigned char highest, typename Bytes>
auto in_range(Bytes bytes) {
  return static_cast<Bytes>(bytes - lowest) <= static_cast<unsigned char>(highest - lowest);
}

// The first byte that passes the test, or `end`.
template <typename Test>
const char* find_byte(const char* at, const char* end, Test test) {
  if (end - at < block_size) {
    while (at < end && !test(static_cast<unsigned char>(*at))) ++at;
    return at;
  }
  const char* const last = end - block_size;
  for (; at < last; at += block_size) {
    if (const unsigned bits = passed_bits(test(load_block(at)))) return at + std::countr_zero(bits);
  }
  return last + std::countr_zero(passed_bits(test(load_block(last))) | (1U << block_size));
}

}  // namespace minphp
