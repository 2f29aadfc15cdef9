#include "base/ascii.h"

#include <gtest/gtest.h>

#include <locale>

namespace minphp {
namespace {

TEST(Ascii, EveryByteIsClassedAsInTheCLocale) {
  const std::locale& c = std::locale::classic();
  for (int code = 0; code < 256; ++code) {
    SCOPED_TRACE(code);
    const auto byte = static_cast<char>(code);
    EXPECT_EQ(is_digit(byte), std::isdigit(byte, c));
    EXPECT_EQ(is_hex_digit(byte), std::isxdigit(byte, c));
    EXPECT_EQ(is_alnum(byte), std::isalnum(byte, c));
    EXPECT_EQ(is_blank(byte), std::isblank(byte, c));
    EXPECT_EQ(is_space(byte), std::isspace(byte, c));
    EXPECT_EQ(is_control(byte), std::iscntrl(byte, c));
    EXPECT_EQ(to_lower(byte), std::tolower(byte, c));
    EXPECT_EQ(to_upper(byte), std::toupper(byte, c));
  }
}

TEST(Ascii, DigitsHaveValuesUpToBase36) {
  EXPECT_EQ(digit_value('7'), 7U);
  EXPECT_EQ(digit_value('F'), 15U);
  EXPECT_EQ(digit_value('z'), 35U);
  EXPECT_EQ(digit_value('\xe9'), 255U);
  EXPECT_EQ(hex_pair("c3"), '\xc3');
}

}  // namespace
}  // namespace minphp
