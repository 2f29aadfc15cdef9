#include "stdlib/support/clamped_range.h"

#include <gtest/gtest.h>

#include <utility>

namespace minphp {
namespace {

using Pair = std::pair<std::int64_t, std::int64_t>;

Pair of_five(std::int64_t offset, std::optional<std::int64_t> length) {
  const ClampedRange range = clamped_range(5, offset, length);
  return {range.start, range.count};
}

TEST(ClampedRange, NegativeNumbersCountFromTheEnd) {
  EXPECT_EQ(of_five(1, std::nullopt), Pair(1, 4));
  EXPECT_EQ(of_five(-2, 1), Pair(3, 1));
  EXPECT_EQ(of_five(1, -1), Pair(1, 3));
}

TEST(ClampedRange, NothingIsOutOfRange) {
  EXPECT_EQ(of_five(INT64_MIN, INT64_MAX), Pair(0, 5));
  EXPECT_EQ(of_five(INT64_MAX, INT64_MAX), Pair(5, 0));
  EXPECT_EQ(of_five(2, INT64_MIN), Pair(2, 0));
}

}  // namespace
}  // namespace minphp
