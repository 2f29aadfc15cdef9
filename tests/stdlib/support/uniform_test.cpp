#include "stdlib/support/uniform.h"

#include <gtest/gtest.h>

#include <cstdint>

namespace minphp {
namespace {

TEST(Uniform, WordsThatWouldFavourLowNumbersAreDrawnAgain) {
  // 4,294,967,290 is the first word of an incomplete run of ten.
  std::uint32_t next = 4'294'967'292;
  EXPECT_EQ(uniform_up_to(std::uint32_t{9}, [&] { return next--; }), 9U);
  EXPECT_EQ(next, 4'294'967'288U);
}

TEST(Uniform, APowerOfTwoTakesAnyWord) {
  EXPECT_EQ(uniform_up_to(std::uint32_t{7}, [] { return UINT32_MAX; }), 7U);
}

}  // namespace
}  // namespace minphp
