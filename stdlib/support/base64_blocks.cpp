// The methods are those of Muła and Lemire, "Faster Base64 Encoding and Decoding Using AVX2 Instructions" and "Base64
// encoding and decoding at almost the speed of a memory copy".
#include "stdlib/support/base64_blocks.h"

#ifdef __x86_64__

#include <immintrin.h>

#include "base/platform/machine.h"

namespace minphp {
namespace {

constexpr std::size_t digits_per_block = 32;
constexpr std::size_t bytes_per_block = 24;

[[gnu::target("avx2")]] __m256i in_both_halves(__m128i half) { return _mm256_broadcastsi128_si256(half); }

[[gnu::target("avx2")]] std::size_t encode(const char* from, std::size_t blocks, char* out) {
  const __m256i spread = in_both_halves(_mm_setr_epi8(1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10));
  // What to add to a value, for the upper case, the lower case, the ten digits, + and /.
  const __m256i offsets = in_both_halves(_mm_setr_epi8(65, 71, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -19, -16, 0, 0));
  for (std::size_t block = 0; block < blocks; ++block, from += bytes_per_block, out += digits_per_block) {
    const __m256i groups = _mm256_shuffle_epi8(
        _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(from + 12), reinterpret_cast<const __m128i*>(from)),
        spread);
    // The multiplications shift each six bits into a byte of their own.
    const __m256i values = _mm256_mulhi_epu16(groups & _mm256_set1_epi32(0x0fc0'fc00), _mm256_set1_epi32(0x0400'0040)) |
                           _mm256_mullo_epi16(groups & _mm256_set1_epi32(0x003f'03f0), _mm256_set1_epi32(0x0100'0010));
    const __m256i kinds = _mm256_sub_epi8(_mm256_subs_epu8(values, _mm256_set1_epi8(51)),
                                          _mm256_cmpgt_epi8(values, _mm256_set1_epi8(25)));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), _mm256_add_epi8(values, _mm256_shuffle_epi8(offsets, kinds)));
  }
  return blocks;
}

[[gnu::target("avx2")]] std::size_t decode(const char* from, std::size_t blocks, char* out) {
  // A byte is no digit if the entries for its two nibbles share a bit.
  const __m256i by_low = in_both_halves(_mm_setr_epi8(21, 17, 17, 17, 17, 17, 17, 17, 17, 17, 19, 26, 27, 27, 27, 26));
  const __m256i by_high = in_both_halves(_mm_setr_epi8(16, 16, 1, 2, 4, 8, 4, 8, 16, 16, 16, 16, 16, 16, 16, 16));
  const __m256i offsets = in_both_halves(_mm_setr_epi8(0, 16, 19, 4, -65, -65, -71, -71, 0, 0, 0, 0, 0, 0, 0, 0));
  const __m256i gather = in_both_halves(_mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1));
  const __m256i nibble = _mm256_set1_epi8(15);
  for (std::size_t block = 0; block < blocks; ++block, from += digits_per_block, out += bytes_per_block) {
    const __m256i digits = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
    const __m256i high = _mm256_srli_epi32(digits, 4) & nibble;
    if (_mm256_testz_si256(_mm256_shuffle_epi8(by_low, digits & nibble), _mm256_shuffle_epi8(by_high, high)) == 0) {
      return block;
    }
    const __m256i kinds = _mm256_add_epi8(high, _mm256_cmpeq_epi8(digits, _mm256_set1_epi8('/')));
    const __m256i values = _mm256_add_epi8(digits, _mm256_shuffle_epi8(offsets, kinds));
    const __m256i groups =
        _mm256_madd_epi16(_mm256_maddubs_epi16(values, _mm256_set1_epi16(0x0140)), _mm256_set1_epi32(0x0001'1000));
    _mm256_storeu_si256(
        reinterpret_cast<__m256i*>(out),
        _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(groups, gather), _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 7, 7)));
  }
  return blocks;
}

// With AVX-512, two blocks are one register, and one permutation looks up all of its bytes in a table.
constexpr std::size_t shortest_for_pairs = 512;
using PairTable = std::array<std::uint8_t, 2 * digits_per_block>;

// Each three bytes as four, in the order that puts each six bits side by side.
constexpr PairTable pair_spread = [] {
  constexpr std::array order{1, 0, 2, 1};
  PairTable table{};
  for (std::size_t at = 0; at < table.size(); ++at) table[at] = (at / 4 * 3) + order[at % 4];
  return table;
}();
// The low three bytes of each four, the highest first.
constexpr PairTable pair_gather = [] {
  PairTable table{};
  for (std::size_t at = 0; at < 2 * bytes_per_block; ++at) table[at] = (at / 3 * 4) + 2 - (at % 3);
  return table;
}();

// The masked forms spare GCC 12's headers a false warning about an uninitialised register.
constexpr std::uint64_t all_lanes = ~std::uint64_t{0};

[[gnu::target("avx512bw,avx512vbmi")]] std::size_t encode_pairs(const char* from, std::size_t pairs, char* out) {
  const __m512i spread = _mm512_loadu_si512(pair_spread.data());
  const __m512i digits = _mm512_loadu_si512(base64_digits.data());
  const __m512i shifts = _mm512_set1_epi64(0x3036'242a'1016'040a);
  for (std::size_t pair = 0; pair < pairs; ++pair, from += 2 * bytes_per_block, out += 2 * digits_per_block) {
    const __m512i groups = _mm512_maskz_permutexvar_epi8(all_lanes, spread, _mm512_loadu_si512(from));
    const __m512i values = _mm512_maskz_multishift_epi64_epi8(all_lanes, shifts, groups);
    _mm512_storeu_si512(out, _mm512_maskz_permutexvar_epi8(all_lanes, values, digits));
  }
  return pairs;
}

[[gnu::target("avx512bw,avx512vbmi")]] std::size_t decode_pairs(const char* from, std::size_t pairs, char* out) {
  const __m512i low_values = _mm512_loadu_si512(base64_values.data());
  const __m512i high_values = _mm512_loadu_si512(base64_values.data() + 64);
  const __m512i gather = _mm512_loadu_si512(pair_gather.data());
  for (std::size_t pair = 0; pair < pairs; ++pair, from += 2 * digits_per_block, out += 2 * bytes_per_block) {
    const __m512i digits = _mm512_loadu_si512(from);
    const __m512i values = _mm512_permutex2var_epi8(low_values, digits, high_values);
    if (_mm512_movepi8_mask(digits | values) != 0) return pair;
    const __m512i groups =
        _mm512_madd_epi16(_mm512_maddubs_epi16(values, _mm512_set1_epi16(0x0140)), _mm512_set1_epi32(0x0001'1000));
    _mm512_storeu_si512(out, _mm512_maskz_permutexvar_epi8(all_lanes, gather, groups));
  }
  return pairs;
}

}  // namespace

void encode_base64_blocks(std::string_view& bytes, char*& out) {
  if (bytes.size() >= shortest_for_pairs && platform::has_avx512_vbmi()) {
    constexpr std::size_t read_beyond_pair = 16;
    const std::size_t pairs =
        encode_pairs(bytes.data(), (bytes.size() - read_beyond_pair) / (2 * bytes_per_block), out);
    bytes.remove_prefix(2 * pairs * bytes_per_block);
    out += 2 * pairs * digits_per_block;
  }
  constexpr std::size_t read_beyond = 4;
  if (bytes.size() < bytes_per_block + read_beyond || !platform::has_avx2()) return;
  const std::size_t blocks = encode(bytes.data(), (bytes.size() - read_beyond) / bytes_per_block, out);
  bytes.remove_prefix(blocks * bytes_per_block);
  out += blocks * digits_per_block;
}

void decode_base64_blocks(std::string_view& text, char*& out) {
  if (text.size() >= shortest_for_pairs && platform::has_avx512_vbmi()) {
    // A pair writes sixteen bytes too many, into the room of the digits that follow.
    constexpr std::size_t following_pair = 24;
    const std::size_t pairs = decode_pairs(text.data(), (text.size() - following_pair) / (2 * digits_per_block), out);
    text.remove_prefix(2 * pairs * digits_per_block);
    out += 2 * pairs * bytes_per_block;
  }
  // A block writes eight bytes too many, into the room of the digits that follow.
  constexpr std::size_t following = 12;
  if (text.size() < digits_per_block + following || !platform::has_avx2()) return;
  const std::size_t blocks = decode(text.data(), (text.size() - following) / digits_per_block, out);
  text.remove_prefix(blocks * digits_per_block);
  out += blocks * bytes_per_block;
}

}  // namespace minphp

#else

void minphp::encode_base64_blocks(std::string_view& /*bytes*/, char*& /*out*/) {}
void minphp::decode_base64_blocks(std::string_view& /*text*/, char*& /*out*/) {}

#endif
