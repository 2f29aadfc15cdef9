// RIPEMD-128, -256 and -320, of Dobbertin, Bosselaers and Preneel. Nettle has RIPEMD-160.
#include <bit>

#include "stdlib/php/hash/block_hash.h"

namespace minphp::hashing {
namespace {

using Word = std::uint32_t;
using Sixteen = std::array<std::uint8_t, 16>;

// By round and by the word of the message.
constexpr std::array<Sixteen, 5> shifts{{{11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8},
                                         {12, 13, 11, 15, 6, 9, 9, 7, 12, 15, 11, 13, 7, 8, 7, 7},
                                         {13, 15, 14, 11, 7, 7, 6, 8, 13, 14, 13, 12, 5, 5, 6, 9},
                                         {14, 11, 12, 14, 8, 6, 5, 5, 15, 12, 15, 14, 9, 9, 8, 6},
                                         {15, 12, 13, 13, 9, 5, 8, 6, 14, 11, 12, 11, 8, 6, 5, 5}}};
constexpr std::array<Word, 5> left_constants{0, 0x5a82'7999, 0x6ed9'eba1, 0x8f1b'bcdc, 0xa953'fd4e};
constexpr std::array<Word, 5> right_constants{0x50a2'8be6, 0x5c4d'd124, 0x6d70'3ef3, 0x7a6d'76e9, 0};

// The order in which a line reads the words: each round permutes that of the one before.
constexpr std::array<Sixteen, 5> word_order(bool is_right) {
  constexpr Sixteen permutation{7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 2, 14, 11, 8};
  std::array<Sixteen, 5> order{};
  for (std::size_t step = 0; step < 16; ++step) {
    order[0][step] = static_cast<std::uint8_t>(is_right ? ((9 * step) + 5) % 16 : step);
    for (std::size_t round = 1; round < order.size(); ++round) order[round][step] = permutation[order[round - 1][step]];
  }
  return order;
}
constexpr std::array<Sixteen, 5> left_order = word_order(false);
constexpr std::array<Sixteen, 5> right_order = word_order(true);

[[gnu::always_inline]] inline Word mix(std::size_t function, Word x, Word y, Word z) {
  switch (function) {
    case 0:
      return x ^ y ^ z;
    case 1:
      return (x & y) | (~x & z);
    case 2:
      return (x | ~y) ^ z;
    case 3:
      return (x & z) | (y & ~z);
    default:
      return x ^ (y | ~z);
  }
}

// Two lines of `width` words run side by side, for as many rounds. A hash of twice that size keeps them apart, and
// has them swap a word after each round.
template <std::size_t width, bool is_double>
struct Ripemd {
  using Line = std::array<Word, width>;
  static constexpr std::size_t words = is_double ? 2 * width : width;
  using State = RipemdState<words>;
  static constexpr std::size_t digest_size = 4 * words;

  static constexpr auto initial = [] {
    constexpr std::array<Word, 10> both{0x6745'2301, 0xefcd'ab89, 0x98ba'dcfe, 0x1032'5476, 0xc3d2'e1f0,
                                        0x7654'3210, 0xfedc'ba98, 0x89ab'cdef, 0x0123'4567, 0x3c2d'1e0f};
    std::array<Word, words> first{};
    for (std::size_t at = 0; at < words; ++at) first[at] = both[(5 * (at / width)) + (at % width)];
    return first;
  }();

  [[gnu::always_inline]] static void step(Line& line, std::size_t function, Word input, int shift) {
    const Word rotated = std::rotl(line[0] + mix(function, line[1], line[2], line[3]) + input, shift);
    if constexpr (width == 4) {
      line = {line[3], rotated, line[1], line[2]};
    } else {
      line = {line[4], rotated + line[4], line[1], std::rotl(line[2], 10), line[3]};
    }
  }

  static void compress(State& state, const std::uint8_t* block) {
    const auto message = load_words<Word, 16>(block);
    auto& sum = state.state;
    Line left;
    Line right;
    std::copy_n(sum.begin(), width, left.begin());
    std::copy_n(sum.end() - width, width, right.begin());
#pragma GCC unroll 5
    for (std::size_t round = 0; round < width; ++round) {
      const Word right_constant = round + 1 == width ? 0 : right_constants[round];
#pragma GCC unroll 16
      for (std::size_t at = 0; at < 16; ++at) {
        const std::size_t first = left_order[round][at];
        const std::size_t second = right_order[round][at];
        step(left, round, message[first] + left_constants[round], shifts[round][first]);
        step(right, width - 1 - round, message[second] + right_constant, shifts[round][second]);
      }
      const std::size_t swapped = width == 4 ? round : ((2 * round) + 1) % 5;
      if (is_double) std::swap(left[swapped], right[swapped]);
    }
    const auto before = sum;
    for (std::size_t at = 0; at < width; ++at) {
      if constexpr (is_double) {
        sum[at] += left[at];
        sum[width + at] += right[at];
      } else {
        sum[at] = before[(at + 1) % width] + left[(at + 2) % width] + right[(at + 3) % width];
      }
    }
  }

  static void finish(State& state, std::uint8_t* out) {
    pad<Ripemd>(state, 0x80);
    store_words(state.state, out);
  }
};

}  // namespace

constexpr nettle_hash ripemd128 = block_hash<Ripemd<4, false>>;
constexpr nettle_hash ripemd256 = block_hash<Ripemd<4, true>>;
constexpr nettle_hash ripemd320 = block_hash<Ripemd<5, true>>;

}  // namespace minphp::hashing
