#include "base/find.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "base/text.h"

namespace minphp {
namespace {

TEST(Find, AgreesWithTheStandardLibrary) {
  std::mt19937 random(1);
  const auto some_text = [&](std::size_t longest) {
    std::string text(random() % longest, ' ');
    for (char& byte : text) byte = "aAb`@"[random() % 5];
    return text;
  };
  for (int round = 0; round < 3000; ++round) {
    const std::string text = some_text(200);
    const std::string needle = some_text(6);
    ASSERT_EQ(find_text(text, needle), text.find(needle)) << round;
    ASSERT_EQ(find_last_text(text, needle), text.rfind(needle)) << round;
    ASSERT_EQ(find_text_ignoring_case(text, needle), lowercase(text).find(lowercase(needle))) << round;
    ASSERT_EQ(find_last_text_ignoring_case(text, needle), lowercase(text).rfind(lowercase(needle))) << round;
  }
}

TEST(Find, RepetitiveTextGivesTheSameAnswers) {
  const std::string side(5000, 'a');
  const std::string needle = std::string(100, 'a') + "b" + std::string(100, 'a');
  const std::string text = side + "b" + side;
  EXPECT_EQ(find_text(text, needle), 4900U);
  EXPECT_EQ(find_last_text_ignoring_case(text, needle), 4900U);
  EXPECT_EQ(find_text(side, needle), not_found);
}

}  // namespace
}  // namespace minphp
