#include "base/utf8.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>

namespace minphp::utf8 {
namespace {

std::string encoded(char32_t character) {
  std::array<char, 4> bytes{};
  return {bytes.data(), write(character, bytes.data())};
}

TEST(Utf8, BothReadersReadBackWhatIsWrittenButRefuseSurrogates) {
  for (const char32_t character : {0x80U, 0x7ffU, 0x800U, 0xd7ffU, 0xd800U, 0xdfffU, 0xffffU, 0x10000U, 0x10ffffU}) {
    const std::string bytes = encoded(character);
    const char32_t expected = is_surrogate(character) ? malformed : character;
    std::string_view text = bytes;
    const char* at = bytes.data();
    EXPECT_EQ(take(text), expected);
    EXPECT_EQ(read(at, bytes.data() + bytes.size()), expected);
  }
}

TEST(Utf8, TheReadersDifferInTheLengthOfAMalformedSequence) {
  const std::string_view overlong = "\xe0\x80\x80";
  std::string_view text = overlong;
  const char* at = overlong.data();
  EXPECT_EQ(take(text), malformed);
  EXPECT_EQ(text.size(), 2U);
  EXPECT_EQ(read(at, overlong.data() + overlong.size()), malformed);
  EXPECT_EQ(at - overlong.data(), 3);
}

TEST(Utf8, AWalkByBlocksAgreesWithTakingEachCharacter) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string bytes;
    for (auto count = random() % 60; count > 0; --count) bytes += encoded(random() % (0x80U << (random() % 14)));
    if (round % 2 == 0 && !bytes.empty()) bytes[random() % bytes.size()] = static_cast<char>(random());
    Walk expected;
    for (std::string_view text = bytes; !text.empty(); ++expected.characters) {
      if (take(text) == malformed) expected.is_sound = false;
    }
    ASSERT_EQ(walk(bytes).characters, expected.characters) << round;
    ASSERT_EQ(is_valid(bytes), expected.is_sound) << round;
  }
}

}  // namespace
}  // namespace minphp::utf8
