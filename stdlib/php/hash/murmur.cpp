// The three forms of Appleby's MurmurHash3. They differ in the number and width of their lanes, and in constants.
#include <bit>

#include "stdlib/php/hash/block_hash.h"

namespace minphp::hashing {
namespace {

template <typename Word>
struct Lane {
  Word first_factor;
  int input_shift;
  Word second_factor;
  int shift;
  Word addend;
};

constexpr std::array<Lane<std::uint32_t>, 1> narrow_lane{{{0xcc9e'2d51, 15, 0x1b87'3593, 13, 0xe654'6b64}}};
constexpr std::array<Lane<std::uint32_t>, 4> narrow_lanes{{{0x239b'961b, 15, 0xab0e'9789, 19, 0x561c'cd1b},
                                                           {0xab0e'9789, 16, 0x38b3'4ae5, 17, 0x0bca'a747},
                                                           {0x38b3'4ae5, 17, 0xa1e3'8b93, 15, 0x96cd'1c35},
                                                           {0xa1e3'8b93, 18, 0x239b'961b, 13, 0x32ac'3b17}}};
constexpr std::array<Lane<std::uint64_t>, 2> wide_lanes{
    {{0x87c3'7b91'1142'53d5, 31, 0x4cf5'ad43'2745'937f, 27, 0x52dc'e729},
     {0x4cf5'ad43'2745'937f, 33, 0x87c3'7b91'1142'53d5, 31, 0x3849'5ab5}}};

std::uint32_t avalanche(std::uint32_t word) {
  word = (word ^ (word >> 16)) * 0x85eb'ca6b;
  word = (word ^ (word >> 13)) * 0xc2b2'ae35;
  return word ^ (word >> 16);
}

std::uint64_t avalanche(std::uint64_t word) {
  word = (word ^ (word >> 33)) * 0xff51'afd7'ed55'8ccd;
  word = (word ^ (word >> 33)) * 0xc4ce'b9fe'1a85'ec53;
  return word ^ (word >> 33);
}

template <const auto& lanes>
struct Murmur {
  using Word = decltype(lanes[0].addend);
  static constexpr std::size_t count = lanes.size();
  using State = MurmurState<Word, count>;
  using Words = std::array<Word, count>;
  static constexpr Words initial{};
  static constexpr std::size_t digest_size = sizeof(Words);

  static Word scrambled(Word input, const Lane<Word>& lane) {
    return std::rotl(input * lane.first_factor, lane.input_shift) * lane.second_factor;
  }

  [[gnu::always_inline]] static void compress(State& state, const std::uint8_t* block) {
    const Words message = load_words<Word, count>(block);
    Words& sum = state.state;
#pragma GCC unroll 4
    for (std::size_t at = 0; at < count; ++at) {
      const Word neighbour = count > 1 ? sum[(at + 1) % count] : 0;
      sum[at] = (5 * (std::rotl(sum[at] ^ scrambled(message[at], lanes[at]), lanes[at].shift) + neighbour)) +
                lanes[at].addend;
    }
  }

  static void share(Words& sum) {
    for (std::size_t at = 1; at < count; ++at) sum[0] += sum[at];
    for (std::size_t at = 1; at < count; ++at) sum[at] += sum[0];
  }

  static void finish(State& state, std::uint8_t* out) {
    std::fill(state.block.begin() + state.index, state.block.end(), 0);
    const Words rest = load_words<Word, count>(state.block.data());
    Words& sum = state.state;
    for (std::size_t at = 0; at < count; ++at)
      sum[at] ^= scrambled(rest[at], lanes[at]) ^ static_cast<std::uint32_t>(state.bytes());
    share(sum);
    for (Word& word : sum) word = avalanche(word);
    share(sum);
    store_words<Order::HighFirst>(sum, out);
  }
};

}  // namespace

constexpr nettle_hash murmur3a = block_hash<Murmur<narrow_lane>>;
constexpr nettle_hash murmur3c = block_hash<Murmur<narrow_lanes>>;
constexpr nettle_hash murmur3f = block_hash<Murmur<wide_lanes>>;

}  // namespace minphp::hashing
