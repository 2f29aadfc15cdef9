// What the hashes that no linked library has are built from
//
// Each takes its message in blocks of a fixed size. Its state is a BlockState, whose fields are named as in Nettle's
// own contexts, so that saved_state.h serves both. block_hash<Algorithm> gives it Nettle's form. An Algorithm has:
//   State, initial        the BlockState, and the first value of its words
//   digest_size
//   compress(state, block)
//   finish(state, out)
#pragma once

#include <nettle/nettle-meta.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace minphp::hashing {

template <typename Word, std::size_t words, std::size_t block_size>
struct BlockState {
  [[nodiscard]] std::uint64_t bytes() const { return (count * block_size) + index; }

  std::array<Word, words> state;
  std::uint64_t count;  // of whole blocks
  unsigned index;       // how much of `block` is filled
  std::array<std::uint8_t, block_size> block;
};

enum class Order : std::uint8_t { LowFirst, HighFirst };

// The engine runs only on processors that keep the lowest byte first.
template <Order order, typename Word>
Word in_order(Word word) {
  if constexpr (order == Order::LowFirst) return word;
  return static_cast<Word>(__builtin_bswap64(word) >> (64 - (8 * sizeof(Word))));
}

template <typename Word, std::size_t count, Order order = Order::LowFirst>
std::array<Word, count> load_words(const std::uint8_t* bytes) {
  std::array<Word, count> words;
  std::memcpy(words.data(), bytes, sizeof(words));
  for (Word& word : words) word = in_order<order>(word);
  return words;
}

template <Order order = Order::LowFirst, typename Word, std::size_t count>
void store_words(std::array<Word, count> words, std::uint8_t* out, std::size_t size = sizeof(Word) * count) {
  for (Word& word : words) word = in_order<order>(word);
  std::memcpy(out, words.data(), size);
}

template <typename Algorithm>
void absorb(typename Algorithm::State& state, const std::uint8_t* bytes, std::size_t size) {
  const std::size_t block_size = state.block.size();
  if (state.index > 0) {
    const std::size_t taken = std::min(size, block_size - state.index);
    std::memcpy(&state.block[state.index], bytes, taken);
    state.index += taken;
    if (state.index < block_size) return;
    Algorithm::compress(state, state.block.data());
    ++state.count;
    bytes += taken;
    size -= taken;
  }
  // The message cannot overlap a local copy, so its words can stay in registers.
  typename Algorithm::State local;
  local.state = state.state;
  state.count += size / block_size;
  for (; size >= block_size; size -= block_size, bytes += block_size) Algorithm::compress(local, bytes);
  state.state = local.state;
  std::memcpy(state.block.data(), bytes, size);
  state.index = size;
}

// Ends the message with the marker, zeros, and a last block whose final `trailer_size` bytes end with `length`.
template <typename Algorithm, Order order = Order::LowFirst>
void pad(typename Algorithm::State& state, std::uint8_t marker, std::size_t trailer_size = 8,
         std::array<std::uint8_t, 2> before_length = {}) {
  const std::uint64_t bits = 8 * state.bytes();
  auto& block = state.block;
  block[state.index] = marker;
  std::fill(block.begin() + state.index + 1, block.end(), 0);
  if (state.index + 1 + trailer_size > block.size()) {
    Algorithm::compress(state, block.data());
    block.fill(0);
  }
  if (trailer_size > 8) std::ranges::copy(before_length, block.end() - 10);
  store_words<order>(std::array{bits}, block.end() - 8);
  Algorithm::compress(state, block.data());
}

template <typename Algorithm, typename State = typename Algorithm::State>
constexpr nettle_hash block_hash{
    .context_size = sizeof(State),
    .digest_size = Algorithm::digest_size,
    .block_size = sizeof(State::block),
    .init = [](void* state) { *static_cast<State*>(state) = {Algorithm::initial}; },
    .update = [](void* state, std::size_t size,
                 const std::uint8_t* bytes) { absorb<Algorithm>(*static_cast<State*>(state), bytes, size); },
    .digest = [](void* state, std::size_t /*size*/,
                 std::uint8_t* out) { Algorithm::finish(*static_cast<State*>(state), out); }};

template <std::size_t words>
using RipemdState = BlockState<std::uint32_t, words, 64>;
using WhirlpoolState = BlockState<std::uint64_t, 8, 64>;
using TigerState = BlockState<std::uint64_t, 3, 64>;
using SnefruState = BlockState<std::uint32_t, 8, 32>;
using HavalState = BlockState<std::uint32_t, 8, 128>;
template <typename Word, std::size_t lanes>
using MurmurState = BlockState<Word, lanes, sizeof(Word) * lanes>;

extern const nettle_hash ripemd128, ripemd256, ripemd320, whirlpool, snefru, murmur3a, murmur3c, murmur3f;
// By the number of passes from 3, and then by the size from 128 bits in steps of 32.
extern const std::array<std::array<nettle_hash, 3>, 2> tiger;
extern const std::array<std::array<nettle_hash, 5>, 3> haval;

}  // namespace minphp::hashing
