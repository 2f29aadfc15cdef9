#include "stdlib/php/hash/digest.h"

#include <libdeflate.h>
#include <nettle/md4.h>
#include <nettle/nettle-meta.h>
#include <nettle/ripemd160.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <nettle/sha3.h>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "base/platform/machine.h"
#include "stdlib/php/hash/block_hash.h"
#include "stdlib/support/string_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

static_assert(sizeof(XXH3_state_t) <= Digest::largest_state && sizeof(sha3_224_ctx) <= Digest::largest_state);
static_assert(alignof(XXH3_state_t) <= Digest::state_alignment);

using namespace hashing;
using Bytes = std::span<const std::uint8_t>;

template <typename Word>
std::uint8_t* put_big_endian(Word word, std::uint8_t* out) {
  for (int shift = 8 * (sizeof word - 1); shift >= 0; shift -= 8) *out++ = static_cast<std::uint8_t>(word >> shift);
  return out;
}

// A checksum whose whole state is one word.
template <typename Word, Word initial, Word (*step)(Word, Bytes), auto finish = std::identity()>
constexpr nettle_hash checksum{
    .context_size = sizeof(Word),
    .digest_size = sizeof(Word),
    .init = [](void* state) { *static_cast<Word*>(state) = initial; },
    .update =
        [](void* state, std::size_t size, const std::uint8_t* bytes) {
          *static_cast<Word*>(state) = step(*static_cast<Word*>(state), {bytes, size});
        },
    .digest = [](void* state, std::size_t /*size*/,
                 std::uint8_t* out) { put_big_endian(finish(*static_cast<Word*>(state)), out); }};

std::uint32_t adler32(std::uint32_t sum, Bytes bytes) { return libdeflate_adler32(sum, bytes.data(), bytes.size()); }
std::uint32_t crc32_of_zip(std::uint32_t sum, Bytes bytes) { return libdeflate_crc32(sum, bytes.data(), bytes.size()); }

// Tables for four bytes at a step. The register always shifts to the right, so a CRC that shifts to the left is kept
// with its bytes swapped, which is also how PHP writes bzip2's.
using CrcTables = std::array<std::array<std::uint32_t, 256>, 4>;

constexpr CrcTables crc_tables(std::uint32_t polynomial, bool shifts_left) {
  CrcTables tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t sum = shifts_left ? byte << 24 : byte;
    for (int bit = 0; bit < 8; ++bit) {
      sum = shifts_left ? (sum << 1) ^ ((sum >> 31) * polynomial) : (sum >> 1) ^ ((sum & 1) * polynomial);
    }
    tables[0][byte] = shifts_left ? __builtin_bswap32(sum) : sum;
  }
  for (std::size_t delay = 1; delay < tables.size(); ++delay) {
    for (std::size_t byte = 0; byte < 256; ++byte) {
      tables[delay][byte] = (tables[delay - 1][byte] >> 8) ^ tables[0][tables[delay - 1][byte] & 0xff];
    }
  }
  return tables;
}

constexpr CrcTables bzip2_tables = crc_tables(0x04c1'1db7, true);
constexpr CrcTables castagnoli_tables = crc_tables(0x82f6'3b78, false);

template <const CrcTables& tables>
std::uint32_t crc32(std::uint32_t sum, Bytes bytes) {
  sum = ~sum;
  for (; bytes.size() >= 4; bytes = bytes.subspan(4)) {
    sum = tables[3][(sum ^ bytes[0]) & 0xff] ^ tables[2][((sum >> 8) ^ bytes[1]) & 0xff] ^
          tables[1][((sum >> 16) ^ bytes[2]) & 0xff] ^ tables[0][(sum >> 24) ^ bytes[3]];
  }
  for (const std::uint8_t byte : bytes) sum = (sum >> 8) ^ tables[0][(sum ^ byte) & 0xff];
  return ~sum;
}

#ifdef __x86_64__
[[gnu::target("sse4.2")]] std::uint32_t crc32c_of_words(std::uint32_t sum, std::string_view words) {
  std::uint64_t inverse = ~sum;
  for (std::size_t at = 0; at < words.size(); at += 8) inverse = __builtin_ia32_crc32di(inverse, word_at(words, at));
  return ~static_cast<std::uint32_t>(inverse);
}
#endif

std::uint32_t crc32c(std::uint32_t sum, Bytes bytes) {
#ifdef __x86_64__
  // Each processor with AVX2 has the older instruction for this CRC.
  if (const std::size_t size = bytes.size() / 8 * 8; size > 0 && platform::has_avx2()) {
    sum = crc32c_of_words(sum, {reinterpret_cast<const char*>(bytes.data()), size});
    bytes = bytes.subspan(size);
  }
#endif
  return crc32<castagnoli_tables>(sum, bytes);
}

template <typename Word, Word prime, bool is_alternative>
Word fnv(Word sum, Bytes bytes) {
  for (const std::uint8_t byte : bytes) sum = is_alternative ? (sum ^ byte) * prime : (sum * prime) ^ byte;
  return sum;
}

// Jenkins's one-at-a-time hash.
std::uint32_t joaat(std::uint32_t sum, Bytes bytes) {
  for (const std::uint8_t byte : bytes) {
    sum += byte;
    sum += sum << 10;
    sum ^= sum >> 6;
  }
  return sum;
}

std::uint32_t finish_joaat(std::uint32_t sum) {
  sum += sum << 3;
  sum ^= sum >> 11;
  return sum + (sum << 15);
}

template <bool is_alternative>
constexpr nettle_hash fnv32 = checksum<std::uint32_t, 0x811c'9dc5, fnv<std::uint32_t, 0x0100'0193, is_alternative>>;
template <bool is_alternative>
constexpr nettle_hash fnv64 =
    checksum<std::uint64_t, 0xcbf2'9ce4'8422'2325, fnv<std::uint64_t, 0x100'0000'01b3, is_alternative>>;

void put_big_endian(XXH128_hash_t hash, std::uint8_t* out) {
  put_big_endian(hash.low64, put_big_endian(hash.high64, out));
}

// reset() reads the seed that the state last had.
XXH_errorcode start_xxh3(XXH3_state_t* state, XXH64_hash_t seed) {
  XXH3_INITSTATE(state);
  return XXH3_64bits_reset_withSeed(state, seed);
}

template <typename State, auto start, auto update, auto digest>
constexpr nettle_hash xxh{.context_size = sizeof(State),
                          .digest_size = sizeof(digest(nullptr)),
                          .init = [](void* state) { start(static_cast<State*>(state), 0); },
                          .update = [](void* state, std::size_t size,
                                       const std::uint8_t* bytes) { update(static_cast<State*>(state), bytes, size); },
                          .digest = [](void* state, std::size_t /*size*/,
                                       std::uint8_t* out) { put_big_endian(digest(static_cast<State*>(state)), out); }};

using Kind = HashAlgorithm::Kind;

constexpr auto algorithms = std::to_array<HashAlgorithm>({
    {"md2", &nettle_md2, layouts::md2},
    {"md4", &nettle_md4, layouts::usual<md4_ctx>},
    {"md5", &nettle_md5, layouts::md5},
    {"sha1", &nettle_sha1, layouts::usual<sha1_ctx>},
    {"sha224", &nettle_sha224, layouts::usual<sha256_ctx>},
    {"sha256", &nettle_sha256, layouts::usual<sha256_ctx>},
    {"sha384", &nettle_sha384, layouts::usual<sha512_ctx>},
    {"sha512/224", &nettle_sha512_224, layouts::usual<sha512_ctx>},
    {"sha512/256", &nettle_sha512_256, layouts::usual<sha512_ctx>},
    {"sha512", &nettle_sha512, layouts::usual<sha512_ctx>},
    {"sha3-224", &nettle_sha3_224, layouts::sha3<sha3_224_ctx>},
    {"sha3-256", &nettle_sha3_256, layouts::sha3<sha3_256_ctx>},
    {"sha3-384", &nettle_sha3_384, layouts::sha3<sha3_384_ctx>},
    {"sha3-512", &nettle_sha3_512, layouts::sha3<sha3_512_ctx>},
    {"ripemd128", &ripemd128, layouts::usual<RipemdState<4>>},
    {"ripemd160", &nettle_ripemd160, layouts::usual<ripemd160_ctx>},
    {"ripemd256", &ripemd256, layouts::usual<RipemdState<8>>},
    {"ripemd320", &ripemd320, layouts::usual<RipemdState<10>>},
    {"whirlpool", &whirlpool, layouts::whirlpool},
    {"tiger128,3", &tiger[0][0], layouts::tiger},
    {"tiger160,3", &tiger[0][1], layouts::tiger},
    {"tiger192,3", &tiger[0][2], layouts::tiger},
    {"tiger128,4", &tiger[1][0], layouts::tiger},
    {"tiger160,4", &tiger[1][1], layouts::tiger},
    {"tiger192,4", &tiger[1][2], layouts::tiger},
    {"snefru", &snefru, layouts::snefru},
    {"snefru256", &snefru, layouts::snefru},
    {"gost", &nettle_gosthash94, layouts::gost},
    {"gost-crypto", &nettle_gosthash94cp, layouts::gost},
    {"adler32", &checksum<std::uint32_t, 1, adler32>, layouts::one_word<std::uint32_t>, Kind::Checksum},
    {"crc32", &checksum<std::uint32_t, 0, crc32<bzip2_tables>>, layouts::swapped_crc32, Kind::Checksum},
    {"crc32b", &checksum<std::uint32_t, 0, crc32_of_zip>, layouts::crc32, Kind::Checksum},
    {"crc32c", &checksum<std::uint32_t, 0, crc32c>, layouts::crc32, Kind::Checksum},
    {"fnv132", &fnv32<false>, layouts::one_word<std::uint32_t>, Kind::Checksum},
    {"fnv1a32", &fnv32<true>, layouts::one_word<std::uint32_t>, Kind::Checksum},
    {"fnv164", &fnv64<false>, layouts::one_word<std::uint64_t>, Kind::Checksum},
    {"fnv1a64", &fnv64<true>, layouts::one_word<std::uint64_t>, Kind::Checksum},
    {"joaat", &checksum<std::uint32_t, 0, joaat, finish_joaat>, layouts::one_word<std::uint32_t>, Kind::Checksum},
    {"murmur3a", &murmur3a, layouts::murmur<MurmurState<std::uint32_t, 1>>, Kind::Murmur},
    {"murmur3c", &murmur3c, layouts::murmur<MurmurState<std::uint32_t, 4>>, Kind::Murmur},
    {"murmur3f", &murmur3f, layouts::murmur<MurmurState<std::uint64_t, 2>>, Kind::WideMurmur},
    {"xxh32", &xxh<XXH32_state_t, XXH32_reset, XXH32_update, XXH32_digest>, layouts::xxh32, Kind::Xxh32},
    {"xxh64", &xxh<XXH64_state_t, XXH64_reset, XXH64_update, XXH64_digest>, layouts::xxh64, Kind::Xxh64},
    {"xxh3", &xxh<XXH3_state_t, start_xxh3, XXH3_64bits_update, XXH3_64bits_digest>, nullptr, Kind::Xxh3},
    {"xxh128", &xxh<XXH3_state_t, start_xxh3, XXH3_128bits_update, XXH3_128bits_digest>, nullptr, Kind::Xxh3},
    {"haval128,3", &haval[0][0], layouts::usual<HavalState>},
    {"haval160,3", &haval[0][1], layouts::usual<HavalState>},
    {"haval192,3", &haval[0][2], layouts::usual<HavalState>},
    {"haval224,3", &haval[0][3], layouts::usual<HavalState>},
    {"haval256,3", &haval[0][4], layouts::usual<HavalState>},
    {"haval128,4", &haval[1][0], layouts::usual<HavalState>},
    {"haval160,4", &haval[1][1], layouts::usual<HavalState>},
    {"haval192,4", &haval[1][2], layouts::usual<HavalState>},
    {"haval224,4", &haval[1][3], layouts::usual<HavalState>},
    {"haval256,4", &haval[1][4], layouts::usual<HavalState>},
    {"haval128,5", &haval[2][0], layouts::usual<HavalState>},
    {"haval160,5", &haval[2][1], layouts::usual<HavalState>},
    {"haval192,5", &haval[2][2], layouts::usual<HavalState>},
    {"haval224,5", &haval[2][3], layouts::usual<HavalState>},
    {"haval256,5", &haval[2][4], layouts::usual<HavalState>},
});

}  // namespace

std::size_t HashAlgorithm::digest_size() const { return operations->digest_size; }

std::span<const HashAlgorithm> hash_algorithms() { return algorithms; }

const HashAlgorithm* find_hash_algorithm(std::string_view name) {
  for (const HashAlgorithm& algorithm : algorithms) {
    if (algorithm.name.size() == name.size() && equals_ignoring_case(algorithm.name, name)) return &algorithm;
  }
  return nullptr;
}

Digest::Digest(const HashAlgorithm& algorithm) : algorithm_(algorithm) { algorithm.operations->init(state()); }

Digest::Digest(const Digest& other) : algorithm_(other.algorithm_), secret_(other.secret_) {
  std::memcpy(state(), other.state(), algorithm_.operations->context_size);
}

void* Digest::state() const {
  const std::size_t gap = (0 - reinterpret_cast<std::uintptr_t>(storage_.data())) % state_alignment;
  return const_cast<char*>(storage_.data()) + gap;
}

bool Digest::configure(Call& call, const Array& options) {
  const Kind kind = algorithm_.kind;
  if (options.empty() || kind == Kind::Cryptographic || kind == Kind::Checksum) return true;
  const Value* const given_seed = options->find_text("seed");
  if (const Value* const secret = kind == Kind::Xxh3 ? options->find_text("secret") : nullptr) {
    if (given_seed == nullptr) return configure_secret(call, secret->dereferenced());
    call.vm().throw_error(algorithm_.name, ": Only one of seed or secret is to be passed for initialization");
    return false;
  }
  if (given_seed == nullptr) return true;
  const Value& seed = given_seed->dereferenced();
  if (!seed.is_int()) {
    call.deprecated("Passing a seed of a type other than int is deprecated because it is ",
                    kind == Kind::Xxh3 ? "ignored" : "the same as setting the seed to 0");
  } else if (kind == Kind::Murmur) {
    std::fill_n(static_cast<std::uint32_t*>(state()), algorithm_.digest_size() / 4, seed.as_int());
  } else if (kind == Kind::WideMurmur) {
    std::fill_n(static_cast<std::uint64_t*>(state()), 2, seed.as_int());
  } else if (kind == Kind::Xxh32) {
    XXH32_reset(static_cast<XXH32_state_t*>(state()), static_cast<XXH32_hash_t>(seed.as_int()));
  } else if (kind == Kind::Xxh64) {
    XXH64_reset(static_cast<XXH64_state_t*>(state()), seed.as_int());
  } else {
    start_xxh3(static_cast<XXH3_state_t*>(state()), seed.as_int());
  }
  return !call.failed();
}

bool Digest::configure_secret(Call& call, const Value& secret) {
  constexpr std::size_t longest = 256;
  if (!secret.is_string()) {
    call.deprecated(
        "Passing a secret of a type other than string is deprecated because it implicitly converts to a string, "
        "potentially hiding bugs");
  }
  secret_ = to_string(call.vm(), secret);
  if (call.failed()) return false;
  if (secret_.size() < XXH3_SECRET_SIZE_MIN) {
    call.vm().throw_error(algorithm_.name, ": Secret length must be >= ", XXH3_SECRET_SIZE_MIN, " bytes, ",
                          secret_.size(), " bytes passed");
    return false;
  }
  if (secret_.size() > longest)
    call.warning(algorithm_.name, ": Secret content exceeding ", longest, " bytes discarded");
  XXH3_64bits_reset_withSecret(static_cast<XXH3_state_t*>(state()), secret_.c_str(), std::min(secret_.size(), longest));
  return !call.failed();
}

void Digest::update(std::string_view bytes) {
  if (bytes.empty()) return;
  algorithm_.operations->update(state(), bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
}

bool Digest::update(Vm& vm, std::string_view bytes) {
  constexpr std::size_t stretch = 1 << 18;
  for (std::size_t at = 0; at < bytes.size(); at += stretch) {
    const std::string_view part = bytes.substr(at, stretch);
    update(part);
    if (!tick_bytes(vm, part.size())) return false;
  }
  return true;
}

DigestBytes Digest::finish() {
  DigestBytes digest;
  digest.size = algorithm_.digest_size();
  algorithm_.operations->digest(state(), digest.size, reinterpret_cast<std::uint8_t*>(digest.bytes.data()));
  return digest;
}

Hmac::Hmac(const HashAlgorithm& algorithm, std::string_view key) : inner(algorithm), outer(algorithm) {
  std::array<char, SHA3_224_BLOCK_SIZE> block{};  // the largest
  const std::size_t block_size = algorithm.operations->block_size;
  if (key.size() > block_size) {
    Digest shortened(algorithm);
    shortened.update(key);
    put_bytes(block.data(), shortened.finish());
  } else {
    put_bytes(block.data(), key);
  }
  for (char& byte : block) byte ^= 0x36;
  inner.update({block.data(), block_size});
  for (char& byte : block) byte ^= 0x36 ^ 0x5c;
  outer.update({block.data(), block_size});
}

DigestBytes Hmac::finish() {
  outer.update(inner.finish());
  return outer.finish();
}

}  // namespace minphp
