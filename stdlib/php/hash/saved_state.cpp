#include "stdlib/php/hash/saved_state.h"

#include <nettle/gosthash94.h>
#include <nettle/md2.h>
#include <nettle/md4.h>
#include <nettle/md5.h>
#include <nettle/ripemd160.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <nettle/sha3.h>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "stdlib/php/hash/block_hash.h"
#include "stdlib/support/records.h"

namespace minphp {

using namespace hashing;

Value StateList::take(Type type, std::size_t size) {
  constexpr int ill_typed = -1000;
  Value field = saved_field(list_, index_++);
  if (field.type() != type || (field.is_string() && field.as_string().size() != size)) {
    if (fault_ == 0) fault_ = ill_typed - static_cast<int>(offset_);
    field = {};
  }
  offset_ += size;
  return field;
}

template <typename Word>
void StateList::pass_number(Word& number) {
  if (heap_ != nullptr) {
    list_->append(static_cast<std::int32_t>(number));
  } else if (const Value field = take(Type::Int, sizeof(Word)); field.is_int()) {
    number = static_cast<Word>(field.as_int());
  }
}
template void StateList::pass_number(std::uint8_t&);
template void StateList::pass_number(std::uint32_t&);

void StateList::pass(std::uint64_t& number) {
  auto halves = std::bit_cast<std::array<std::uint32_t, 2>>(number);
  pass_each(halves);
  number = std::bit_cast<std::uint64_t>(halves);
}

void StateList::pass_bytes(std::span<std::uint8_t> bytes) {
  if (heap_ != nullptr) {
    list_->append(String(*heap_, std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size())));
  } else if (const Value field = take(Type::String, bytes.size()); field.is_string()) {
    std::memcpy(bytes.data(), field.as_string().c_str(), bytes.size());
  }
}

bool StateList::require(bool holds) {
  constexpr int inconsistent = -2000;
  if (!holds && fault_ == 0) fault_ = inconsistent;
  return holds;
}

namespace layouts {
namespace {

// What lies beyond the part that is filled may never have been set, and must not be shown.
template <typename State>
std::span<std::uint8_t> clean_block(State& state) {
  const std::span<std::uint8_t> block(state.block);
  std::fill(block.begin() + state.index, block.end(), 0);
  return block;
}

template <typename State>
std::uint64_t& block_count(State& state) {
  if constexpr (requires { state.count_low; }) {
    return state.count_low;
  } else {
    return state.count;
  }
}

template <typename State>
std::uint64_t bits_in(State& state) {
  return 8 * ((block_count(state) * sizeof(state.block)) + state.index);
}

template <typename State>
void set_bits(State& state, std::uint64_t bits) {
  block_count(state) = bits / 8 / sizeof(state.block);
  state.index = bits / 8 % sizeof(state.block);
}

// Where PHP also keeps how much of the block is filled.
template <typename Word, typename State>
void pass_index(StateList& list, State& state) {
  auto index = static_cast<Word>(state.index);
  list.pass(index);
  if (list.require(index < sizeof(state.block))) state.index = index;
}

}  // namespace

template <typename State>
void usual(StateList& list, void* state) {
  auto& known = *static_cast<State*>(state);
  const std::span<std::uint8_t> block = clean_block(known);
  std::uint64_t bits = bits_in(known);
  list.pass_each(known.state);
  list.pass(bits);
  if (std::uint64_t higher_bits = 0; requires { known.count_high; }) list.pass(higher_bits);
  list.pass_bytes(block);
  set_bits(known, bits);
}
template void usual<md4_ctx>(StateList&, void*);
template void usual<sha1_ctx>(StateList&, void*);
template void usual<sha256_ctx>(StateList&, void*);
template void usual<sha512_ctx>(StateList&, void*);
template void usual<ripemd160_ctx>(StateList&, void*);
template void usual<RipemdState<4>>(StateList&, void*);
template void usual<RipemdState<8>>(StateList&, void*);
template void usual<RipemdState<10>>(StateList&, void*);
template void usual<HavalState>(StateList&, void*);

void md2(StateList& list, void* state) {
  auto& known = *static_cast<md2_ctx*>(state);
  list.pass_bytes(known.X);
  list.pass_bytes(known.C);
  list.pass_bytes(clean_block(known));
  pass_index<std::uint8_t>(list, known);
}

void md5(StateList& list, void* state) {
  auto& known = *static_cast<md5_ctx*>(state);
  constexpr int low_bits = 29;
  const std::uint64_t bytes = bits_in(known) / 8;
  auto low = static_cast<std::uint32_t>(bytes % (1 << low_bits));
  auto high = static_cast<std::uint32_t>(bytes >> low_bits);
  std::array<std::uint32_t, 16> scratch{};
  list.pass(low);
  list.pass(high);
  list.pass_each(known.state);
  list.pass_bytes(clean_block(known));
  list.pass_each(scratch);
  set_bits(known, 8 * ((std::uint64_t{high} << low_bits) + low));
}

// PHP adds each byte to the state as it comes, and keeps six of the lanes inverted.
template <typename State>
void sha3(StateList& list, void* state) {
  auto& known = *static_cast<State*>(state);
  const auto invert_lanes = [&known] {
    for (const int lane : {1, 2, 8, 12, 17, 20}) known.state.a[lane] = ~known.state.a[lane];
  };
  const std::span bytes(reinterpret_cast<std::uint8_t*>(known.state.a), sizeof(known.state.a));
  for (std::size_t at = 0; at < known.index; ++at) bytes[at] ^= known.block[at];
  std::ranges::fill(known.block, 0);
  list.version = 100;
  invert_lanes();
  list.pass_bytes(bytes);
  invert_lanes();
  pass_index<std::uint32_t>(list, known);
}
template void sha3<sha3_224_ctx>(StateList&, void*);
template void sha3<sha3_256_ctx>(StateList&, void*);
template void sha3<sha3_384_ctx>(StateList&, void*);
template void sha3<sha3_512_ctx>(StateList&, void*);

void gost(StateList& list, void* state) {
  auto& known = *static_cast<gosthash94_ctx*>(state);
  const std::span<std::uint8_t> block = clean_block(known);
  std::uint64_t bits = bits_in(known);
  list.pass_each(known.hash);
  list.pass_each(known.sum);
  list.pass(bits);
  set_bits(known, bits);
  pass_index<std::uint8_t>(list, known);
  list.pass_bytes(block);
}

void whirlpool(StateList& list, void* state) {
  auto& known = *static_cast<WhirlpoolState*>(state);
  const std::span<std::uint8_t> block = clean_block(known);
  std::array<std::uint8_t, 32> length{};
  store_words<Order::HighFirst>(std::array{bits_in(known)}, &length[24]);
  list.pass_each(known.state);
  list.pass_bytes(length);
  set_bits(known, load_words<std::uint64_t, 1, Order::HighFirst>(&length[24])[0]);
  pass_index<std::uint32_t>(list, known);
  std::uint32_t bits_in_block = 8 * known.index;
  list.pass(bits_in_block);
  list.require(bits_in_block / 8 == known.index);
  list.pass_bytes(block);
}

void tiger(StateList& list, void* state) {
  auto& known = *static_cast<TigerState*>(state);
  std::uint64_t bits_compressed = 8 * sizeof(known.block) * known.count;
  list.pass_each(known.state);
  list.pass(bits_compressed);
  known.count = bits_compressed / 8 / sizeof(known.block);
  list.pass_bytes(clean_block(known));
  pass_index<std::uint32_t>(list, known);
}

void snefru(StateList& list, void* state) {
  auto& known = *static_cast<SnefruState*>(state);
  const std::span<std::uint8_t> block = clean_block(known);
  std::array<std::uint32_t, 8> scratch{};
  std::uint64_t swapped_bits = std::rotl(bits_in(known), 32);
  list.pass_each(known.state);
  list.pass_each(scratch);
  list.pass(swapped_bits);
  set_bits(known, std::rotl(swapped_bits, 32));
  pass_index<std::uint8_t>(list, known);
  list.pass_bytes(block);
}

void crc32(StateList& list, void* state) {
  auto& sum = *static_cast<std::uint32_t*>(state);
  sum = ~sum;
  list.pass(sum);
  sum = ~sum;
}

void swapped_crc32(StateList& list, void* state) {
  auto& sum = *static_cast<std::uint32_t*>(state);
  sum = __builtin_bswap32(sum);
  crc32(list, state);
  sum = __builtin_bswap32(sum);
}

// In PHP the bytes of an incomplete word are at its top, and the last word's lowest byte counts those of the block.
template <typename State>
void murmur(StateList& list, void* state) {
  auto& known = *static_cast<State*>(state);
  using Word = typename decltype(known.state)::value_type;
  constexpr std::size_t lanes = sizeof(known.state) / sizeof(Word);
  const auto gap = [&known] { return static_cast<int>(8 * (sizeof(Word) - (known.index % sizeof(Word)))); };
  auto pending = load_words<Word, lanes>(clean_block(known).data());
  pending[known.index / sizeof(Word)] = std::rotl(pending[known.index / sizeof(Word)], gap());
  pending.back() |= known.index;
  auto length = static_cast<std::uint32_t>(known.bytes());
  list.pass_each(known.state);
  list.pass_each(pending);
  list.pass(length);
  set_bits(known, std::uint64_t{8} * length);
  pending[known.index / sizeof(Word)] = std::rotr(pending[known.index / sizeof(Word)], gap());
  store_words(pending, known.block.data());
}
template void murmur<MurmurState<std::uint32_t, 1>>(StateList&, void*);
template void murmur<MurmurState<std::uint32_t, 4>>(StateList&, void*);
template void murmur<MurmurState<std::uint64_t, 2>>(StateList&, void*);

// PHP has the same library, and so the same structure.
template <typename State, typename Word>
static void xxh(StateList& list, void* state) {
  auto words = std::bit_cast<std::array<Word, sizeof(State) / sizeof(Word)>>(*static_cast<State*>(state));
  list.pass_each(words);
  const auto restored = std::bit_cast<State>(words);
  if (list.require(restored.memsize < 4 * sizeof(Word))) *static_cast<State*>(state) = restored;
}

void xxh32(StateList& list, void* state) { xxh<XXH32_state_t, std::uint32_t>(list, state); }
void xxh64(StateList& list, void* state) { xxh<XXH64_state_t, std::uint64_t>(list, state); }

}  // namespace layouts
}  // namespace minphp
