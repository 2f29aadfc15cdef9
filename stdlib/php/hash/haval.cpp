// HAVAL, of Zheng, Pieprzyk and Seberry.
#include <bit>

#include "stdlib/php/hash/block_hash.h"

namespace minphp::hashing {
namespace {

using Word = std::uint32_t;
using Words = std::array<Word, 8>;

// The fraction of pi: the first state, and then a constant for each step of the passes after the first.
constexpr std::array<Word, 136> pi{
    0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89, 0x452821e6,
    0x38d01377, 0xbe5466cf, 0x34e90c6c, 0xc0ac29b7, 0xc97c50dd, 0x3f84d5b5, 0xb5470917, 0x9216d5d9, 0x8979fb1b,
    0xd1310ba6, 0x98dfb5ac, 0x2ffd72db, 0xd01adfb7, 0xb8e1afed, 0x6a267e96, 0xba7c9045, 0xf12c7f99, 0x24a19947,
    0xb3916cf7, 0x0801f2e2, 0x858efc16, 0x636920d8, 0x71574e69, 0xa458fea3, 0xf4933d7e, 0x0d95748f, 0x728eb658,
    0x718bcd58, 0x82154aee, 0x7b54a41d, 0xc25a59b5, 0x9c30d539, 0x2af26013, 0xc5d1b023, 0x286085f0, 0xca417918,
    0xb8db38ef, 0x8e79dcb0, 0x603a180e, 0x6c9e0e8b, 0xb01e8a3e, 0xd71577c1, 0xbd314b27, 0x78af2fda, 0x55605c60,
    0xe65525f3, 0xaa55ab94, 0x57489862, 0x63e81440, 0x55ca396a, 0x2aab10b6, 0xb4cc5c34, 0x1141e8ce, 0xa15486af,
    0x7c72e993, 0xb3ee1411, 0x636fbc2a, 0x2ba9c55d, 0x741831f6, 0xce5c3e16, 0x9b87931e, 0xafd6ba33, 0x6c24cf5c,
    0x7a325381, 0x28958677, 0x3b8f4898, 0x6b4bb9af, 0xc4bfe81b, 0x66282193, 0x61d809cc, 0xfb21a991, 0x487cac60,
    0x5dec8032, 0xef845d5d, 0xe98575b1, 0xdc262302, 0xeb651b88, 0x23893e81, 0xd396acc5, 0x0f6d6ff3, 0x83f44239,
    0x2e0b4482, 0xa4842004, 0x69c8f04a, 0x9e1f9b5e, 0x21c66842, 0xf6e96c9a, 0x670c9c61, 0xabd388f0, 0x6a51a0d2,
    0xd8542f68, 0x960fa728, 0xab5133a3, 0x6eef0b6c, 0x137a3be4, 0xba3bf050, 0x7efb2a98, 0xa1f1651d, 0x39af0176,
    0x66ca593e, 0x82430e88, 0x8cee8619, 0x456f9fb4, 0x7d84a5c3, 0x3b8b5ebe, 0xe06f75d8, 0x85c12073, 0x401a449f,
    0x56c16aa6, 0x4ed3aa62, 0x363f7706, 0x1bfedf72, 0x429b023d, 0x37d0d724, 0xd00a1248, 0xdb0fead3, 0x49f1c09b,
    0x075372c9, 0x80991b7b, 0x25d479d8, 0xf6e8def7, 0xe3fe501a, 0xb6794c3b, 0x976ce0bd, 0x04c006ba, 0xc1a94fb6,
    0x409f60c4};

// The order in which those passes read the message.
constexpr std::array<std::array<std::uint8_t, 32>, 4> word_order{
    {{5,  14, 26, 18, 11, 28, 7,  16, 0,  23, 20, 22, 1, 10, 4,  8,
      30, 3,  21, 9,  17, 24, 29, 6,  19, 12, 15, 13, 2, 25, 31, 27},
     {19, 9,  4, 20, 28, 17, 8,  22, 29, 14, 25, 12, 24, 30, 16, 26,
      31, 15, 7, 3,  1,  0,  18, 27, 13, 6,  21, 10, 23, 11, 5,  2},
     {24, 4,  0,  14, 2, 7,  28, 23, 26, 6,  30, 20, 18, 25, 19, 3,
      22, 11, 31, 21, 8, 27, 12, 9,  1,  29, 5,  15, 17, 10, 16, 13},
     {27, 3, 21, 26, 17, 11, 20, 29, 19, 0,  12, 7,  13, 8, 31, 10,
      5,  9, 14, 30, 18, 6,  28, 24, 2,  23, 16, 22, 4,  1, 25, 15}}};

// By the number of passes and by pass: which words of the state are its function's x6 to x0, as octal digits.
constexpr std::array<std::array<Word, 5>, 3> arguments{{{01035624, 04210536, 06123450},
                                                        {02614530, 03520164, 01436025, 06405213},
                                                        {03410526, 06210345, 02604315, 01532046, 02506431}}};

[[gnu::always_inline]] inline Word mix(std::size_t pass, const Words& words, Word digits) {
  const auto x = [&](int number) { return words[(digits >> (3 * number)) & 7]; };
  switch (pass) {
    case 0:
      return (x(1) & (x(0) ^ x(4))) ^ (x(2) & x(5)) ^ (x(3) & x(6)) ^ x(0);
    case 1:
      return (x(2) & ((x(1) & ~x(3)) ^ (x(4) & x(5)) ^ x(6) ^ x(0))) ^ (x(4) & (x(1) ^ x(5))) ^ (x(3) & x(5)) ^ x(0);
    case 2:
      return (x(3) & ((x(1) & x(2)) ^ x(6) ^ x(0))) ^ (x(1) & x(4)) ^ (x(2) & x(5)) ^ x(0);
    case 3:
      return (x(4) & ((x(5) & ~x(2)) ^ (x(3) & ~x(6)) ^ x(1) ^ x(6) ^ x(0))) ^ (x(3) & ((x(1) & x(2)) ^ x(5) ^ x(6))) ^
             (x(2) & x(6)) ^ x(0);
    default:
      return (x(0) & ((x(1) & x(2) & x(3)) ^ ~x(5))) ^ (x(1) & x(4)) ^ (x(2) & x(5)) ^ (x(3) & x(6));
  }
}

template <std::size_t passes>
void compress_block(HavalState& state, const std::uint8_t* block) {
  const auto message = load_words<Word, 32>(block);
  Words w = state.state;
#pragma GCC unroll 5
  for (std::size_t pass = 0; pass < passes; ++pass) {
#pragma GCC unroll 32
    for (std::size_t step = 0; step < 32; ++step) {
      const Word input = pass == 0 ? message[step] : message[word_order[pass - 1][step]] + pi[(32 * pass) + step - 24];
      const Word fresh = std::rotr(mix(pass, w, arguments[passes - 3][pass]), 7) + std::rotr(w[7], 11) + input;
      w = {fresh, w[0], w[1], w[2], w[3], w[4], w[5], w[6]};
    }
  }
  for (std::size_t at = 0; at < w.size(); ++at) state.state[at] += w[at];
}

// Adds pieces of the words that a short digest leaves out to those that it keeps.
void fold(Words& words, std::size_t kept) {
  // The bits at which the words are cut, by the number kept from 4.
  constexpr std::array<std::array<int, 8>, 4> cuts{
      {{0, 8, 16, 24, 32}, {0, 6, 12, 19, 25, 32}, {0, 5, 10, 16, 21, 26, 32}, {0, 4, 9, 13, 18, 22, 27, 32}}};
  if (kept == words.size()) return;
  const auto& cut = cuts[kept - 4];
  for (std::size_t at = 0; at < kept; ++at) {
    Word pieces = 0;
    std::size_t piece = 0;
    for (std::size_t spare = 0; spare < words.size() - kept; ++spare) {
      piece = kept == 7 ? 6 - at : (at + kept - spare) % kept;
      pieces |= words[7 - spare] & static_cast<Word>((1ULL << cut[piece + 1]) - (1ULL << cut[piece]));
    }
    words[at] += std::rotr(pieces, cut[piece]);
  }
}

template <std::size_t passes, std::size_t bits>
struct Haval {
  using State = HavalState;
  static constexpr Words initial{pi[0], pi[1], pi[2], pi[3], pi[4], pi[5], pi[6], pi[7]};
  static constexpr std::size_t digest_size = bits / 8;

  static void compress(State& state, const std::uint8_t* block) { compress_block<passes>(state, block); }
  static void finish(State& state, std::uint8_t* out) {
    constexpr std::uint8_t version = 1;
    pad<Haval>(state, 1, 10, {(passes << 3) | version, bits >> 2});
    fold(state.state, bits / 32);
    store_words(state.state, out, digest_size);
  }
};

template <std::size_t passes>
constexpr std::array sizes{block_hash<Haval<passes, 128>>, block_hash<Haval<passes, 160>>,
                           block_hash<Haval<passes, 192>>, block_hash<Haval<passes, 224>>,
                           block_hash<Haval<passes, 256>>};

}  // namespace

constexpr std::array<std::array<nettle_hash, 5>, 3> haval{sizes<3>, sizes<4>, sizes<5>};

}  // namespace minphp::hashing
