#include "stdlib/support/byte_class.h"

#ifdef __x86_64__
#include <tmmintrin.h>
#endif

#include "base/platform/machine.h"

namespace minphp {

#ifdef __x86_64__
namespace {

// A shuffle is sixteen look-ups in a table of sixteen bytes, and gives 0 for an index whose top bit is set.
struct MemberTest {
  [[gnu::target("avx2")]] ByteBlock operator()(ByteBlock bytes) const {
    constexpr ByteBlock bits{1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const ByteBlock row = look_up(load_block(rows), bytes) | look_up(load_block(rows + block_size), bytes ^ 0x80);
    const ByteBlock bit = look_up(bits, bytes >> 4);
    return reinterpret_cast<ByteBlock>((row & bit) == bit);
  }
  [[gnu::target("avx2")]] static ByteBlock look_up(ByteBlock table, ByteBlock indices) {
    return reinterpret_cast<ByteBlock>(
        _mm_shuffle_epi8(reinterpret_cast<__m128i>(table), reinterpret_cast<__m128i>(indices)));
  }

  const char* rows;
};

[[gnu::target("avx2"), gnu::flatten]] std::uint64_t test_blocks(std::string_view text, const char* rows) {
  return passed_in_window(text, MemberTest{rows});
}

}  // namespace
#endif

std::uint64_t ByteClass::members_in_window(std::string_view text) const {
#ifdef __x86_64__
  static const bool tests_blocks = platform::has_avx2();
  if (tests_blocks) return test_blocks(text, reinterpret_cast<const char*>(rows_.data()));
#endif
  std::uint64_t bits = 0;
  for (std::size_t at = 0; at < std::min(text.size(), window_size); ++at) {
    bits |= std::uint64_t{contains(text[at])} << at;
  }
  return bits;
}

}  // namespace minphp
