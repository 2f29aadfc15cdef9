// The hashes that look bytes up in large tables: Whirlpool, Tiger and Snefru.
#include <bit>
#include <string_view>

#include "stdlib/php/hash/block_hash.h"

namespace minphp::hashing {
namespace {

using Wide = std::uint64_t;
using Eight = std::array<Wide, 8>;

constexpr std::uint8_t byte_of(Wide word, std::size_t number) {
  return static_cast<std::uint8_t>(word >> (8 * number));
}

// Whirlpool, of Barreto and Rijmen

// The S-box is made of two boxes of four bits.
constexpr std::uint8_t whirlpool_box(std::size_t byte) {
  constexpr std::array<std::uint8_t, 16> outer{1, 11, 9, 12, 13, 6, 15, 3, 14, 8, 7, 4, 10, 2, 5, 0};
  constexpr std::array<std::uint8_t, 16> middle{7, 12, 11, 13, 14, 4, 9, 15, 6, 3, 8, 10, 2, 5, 1, 0};
  const auto inverse = [&](std::size_t value) { return std::ranges::find(outer, value) - outer.begin(); };
  const std::size_t high = outer[byte / 16];
  const std::size_t low = inverse(byte % 16);
  const std::size_t mixed = middle[high ^ low];
  return static_cast<std::uint8_t>((outer[high ^ mixed] << 4) | inverse(low ^ mixed));
}

// The S-box, times the row of the diffusion matrix for each column.
constexpr auto whirlpool_rows = [] {
  std::array<std::array<Wide, 256>, 8> rows{};
  for (std::size_t byte = 0; byte < 256; ++byte) {
    Wide row = 0;
    for (const unsigned factor : {1, 1, 4, 1, 8, 5, 2, 9}) {
      row <<= 8;
      for (unsigned power = whirlpool_box(byte), rest = factor; rest != 0; rest /= 2) {
        row ^= (rest & 1) * power;
        power = (power << 1) ^ ((power >> 7) * 0x11d);
      }
    }
    for (int column = 0; column < 8; ++column) rows[column][byte] = std::rotr(row, 8 * column);
  }
  return rows;
}();

constexpr auto whirlpool_constants = [] {
  std::array<Wide, 10> constants{};
  for (std::size_t at = 0; at < 8 * constants.size(); ++at)
    constants[at / 8] = (constants[at / 8] << 8) | whirlpool_box(at);
  return constants;
}();

struct Whirlpool {
  using State = WhirlpoolState;
  static constexpr Eight initial{};
  static constexpr std::size_t digest_size = 64;

  [[gnu::always_inline]] static Eight round(const Eight& rows, Eight key) {
#pragma GCC unroll 64
    for (std::size_t at = 0; at < 64; ++at) {
      const std::size_t row = at / 8;
      const std::size_t column = at % 8;
      key[row] ^= whirlpool_rows[column][byte_of(rows[(row + 8 - column) % 8], 7 - column)];
    }
    return key;
  }

  static void compress(State& state, const std::uint8_t* block) {
    const Eight message = load_words<Wide, 8, Order::HighFirst>(block);
    Eight key = state.state;
    Eight rows;
    for (std::size_t at = 0; at < 8; ++at) rows[at] = message[at] ^ key[at];
    for (const Wide constant : whirlpool_constants) {
      key = round(key, {constant});
      rows = round(rows, key);
    }
    for (std::size_t at = 0; at < 8; ++at) state.state[at] ^= rows[at] ^ message[at];
  }

  static void finish(State& state, std::uint8_t* out) {
    pad<Whirlpool, Order::HighFirst>(state, 0x80, 32);
    store_words<Order::HighFirst>(state.state, out);
  }
};

// Tiger, of Anderson and Biham

using TigerBoxes = std::array<std::array<Wide, 256>, 4>;
using Three = std::array<Wide, 3>;
constexpr Three tiger_start{0x0123'4567'89ab'cdef, 0xfedc'ba98'7654'3210, 0xf096'a5b4'c3b2'e187};

[[gnu::always_inline]] inline void schedule(Eight& x) {
  x[0] -= x[7] ^ 0xa5a5'a5a5'a5a5'a5a5;
  x[1] ^= x[0];
  x[2] += x[1];
  x[3] -= x[2] ^ (~x[1] << 19);
  x[4] ^= x[3];
  x[5] += x[4];
  x[6] -= x[5] ^ (~x[4] >> 23);
  x[7] ^= x[6];
  x[0] += x[7];
  x[1] -= x[0] ^ (~x[7] << 19);
  x[2] ^= x[1];
  x[3] += x[2];
  x[4] -= x[3] ^ (~x[2] >> 23);
  x[5] ^= x[4];
  x[6] += x[5];
  x[7] -= x[6] ^ tiger_start[0];
}

template <int passes>
void tiger_compress(const TigerBoxes& boxes, Three& sum, Eight message) {
  Three words = sum;
#pragma GCC unroll 4
  for (int pass = 0; pass < passes; ++pass) {
    if (pass > 0) schedule(message);
#pragma GCC unroll 8
    for (const Wide input : message) {
      const Wide c = words[2] ^ input;
      const Wide even =
          boxes[0][byte_of(c, 0)] ^ boxes[1][byte_of(c, 2)] ^ boxes[2][byte_of(c, 4)] ^ boxes[3][byte_of(c, 6)];
      const Wide odd =
          boxes[3][byte_of(c, 1)] ^ boxes[2][byte_of(c, 3)] ^ boxes[1][byte_of(c, 5)] ^ boxes[0][byte_of(c, 7)];
      words = {(words[1] + odd) * std::min(5 + (2 * pass), 9), c, words[0] - even};
    }
  }
  sum = {words[0] ^ sum[0], words[1] - sum[1], words[2] + sum[2]};
}

// Its authors made the boxes by shuffling each column of bytes with the hash itself, which takes well under 1 ms.
TigerBoxes make_tiger_boxes() {
  constexpr std::string_view title = "Tiger - A Fast New Hash Function, by Ross Anderson and Eli Biham";
  const Eight message = load_words<Wide, 8>(reinterpret_cast<const std::uint8_t*>(title.data()));
  TigerBoxes boxes;
  for (auto& box : boxes) {
    for (std::size_t at = 0; at < box.size(); ++at) box[at] = at * 0x0101'0101'0101'0101;
  }
  Three sum = tiger_start;
  for (std::size_t turn = 0; turn < std::size_t{5} * 256 * boxes.size(); ++turn) {
    if (turn % 3 == 0) tiger_compress<3>(boxes, sum, message);
    auto& box = boxes[turn % 4];
    for (std::size_t column = 0; column < 8; ++column) {
      Wide& first = box[turn / 4 % 256];
      Wide& second = box[byte_of(sum[turn % 3], column)];
      const Wide difference = (first ^ second) & (Wide{0xff} << (8 * column));
      first ^= difference;
      second ^= difference;
    }
  }
  return boxes;
}

const TigerBoxes& tiger_boxes() {
  static const TigerBoxes boxes = make_tiger_boxes();
  return boxes;
}

template <int passes, std::size_t bits>
struct Tiger {
  using State = TigerState;
  static constexpr Three initial = tiger_start;
  static constexpr std::size_t digest_size = bits / 8;

  static void compress(State& state, const std::uint8_t* block) {
    tiger_compress<passes>(tiger_boxes(), state.state, load_words<Wide, 8>(block));
  }
  static void finish(State& state, std::uint8_t* out) {
    pad<Tiger>(state, 1);
    store_words(state.state, out, digest_size);
  }
};

template <int passes>
constexpr std::array tiger_sizes{block_hash<Tiger<passes, 128>>, block_hash<Tiger<passes, 160>>,
                                 block_hash<Tiger<passes, 192>>};

// Snefru, of Merkle, with 8 passes and 256 bits

constexpr std::array<std::uint32_t, 4096> snefru_boxes{
#include "stdlib/php/hash/snefru_boxes.def"
};

struct Snefru {
  using State = SnefruState;
  static constexpr std::array<std::uint32_t, 8> initial{};
  static constexpr std::size_t digest_size = 32;

  static void compress(State& state, const std::uint8_t* block) {
    std::array<std::uint32_t, 16> words;
    std::ranges::copy(state.state, words.begin());
    std::ranges::copy(load_words<std::uint32_t, 8, Order::HighFirst>(block), words.begin() + 8);
    for (std::size_t pair = 0; pair < snefru_boxes.size(); pair += 512) {
      for (const int shift : {16, 8, 16, 24}) {
#pragma GCC unroll 16
        for (std::size_t at = 0; at < 16; ++at) {
          const std::uint32_t found = snefru_boxes[pair + (256 * (at / 2 % 2)) + (words[at] & 0xff)];
          words[(at + 1) % 16] ^= found;
          words[(at + 15) % 16] ^= found;
        }
#pragma GCC unroll 16
        for (std::uint32_t& word : words) word = std::rotr(word, shift);
      }
    }
    for (std::size_t at = 0; at < 8; ++at) state.state[at] ^= words[15 - at];
  }

  // The length has a block of its own.
  static void finish(State& state, std::uint8_t* out) {
    std::fill(state.block.begin() + state.index, state.block.end(), 0);
    if (state.index > 0) compress(state, state.block.data());
    store_words<Order::HighFirst>(std::array<Wide, 4>{0, 0, 0, 8 * state.bytes()}, state.block.data());
    compress(state, state.block.data());
    store_words<Order::HighFirst>(state.state, out);
  }
};

}  // namespace

constexpr nettle_hash whirlpool = block_hash<Whirlpool>;
constexpr std::array<std::array<nettle_hash, 3>, 2> tiger{tiger_sizes<3>, tiger_sizes<4>};
constexpr nettle_hash snefru = block_hash<Snefru>;

}  // namespace minphp::hashing
