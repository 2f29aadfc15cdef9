#include "base/platform/threads.h"

#include <gtest/gtest.h>
#include <sched.h>

#include <thread>

namespace minphp::platform {
namespace {

TEST(PlatformThreads, OnlyTheProcessorsThatTheThreadMayUseCount) {
  std::thread([] {
    cpu_set_t only{};
    CPU_SET(sched_getcpu(), &only);
    ASSERT_EQ(sched_setaffinity(0, sizeof only, &only), 0);
    EXPECT_EQ(usable_processors(), 1U);
  }).join();
}

TEST(PlatformThreads, EachThreadFindsItsOwnStackAndNoOther) {
  const auto check = [] {
    constexpr std::ptrdiff_t most_bytes = 1 << 20;
    auto* here = static_cast<char*>(__builtin_frame_address(0));
    const char* bottom = bottom_of_stack(here, most_bytes);
    EXPECT_GT(here - bottom, most_bytes / 2);
    EXPECT_LE(here - bottom, most_bytes);
    static char elsewhere = 0;
    EXPECT_EQ(bottom_of_stack(&elsewhere, most_bytes), nullptr);
  };
  check();
  std::thread(check).join();
}

}  // namespace
}  // namespace minphp::platform
