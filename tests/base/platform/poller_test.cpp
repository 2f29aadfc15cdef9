// Both ways to wait, with bells as the descriptors.
#include "base/platform/poller.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <set>
#include <thread>

#include "base/platform/bell.h"

namespace minphp::platform {
namespace {

constexpr std::int64_t a_minute = 60'000'000'000;

class PlatformPoller : public testing::Test {
 protected:
  ~PlatformPoller() override {
    close(set);
    close(bell);
  }

  Poller poller;
  int set = open_watch_set();
  int bell = open_bell();
};

TEST_F(PlatformPoller, ABellIsReadableFromItsRingsUntilItIsSilenced) {
  std::array list{pollfd{.fd = -1, .events = POLLIN}, pollfd{.fd = bell, .events = POLLIN}};
  EXPECT_EQ(poller.wait_for_list(list, 1000), 0U);
  const std::jthread ringer([this] { ring_bell(bell); });
  ASSERT_EQ(poller.wait_for_list(list, a_minute), 1U);
  EXPECT_EQ(poller.report(0).descriptor, bell);
  EXPECT_EQ(poller.report(0).events, std::uint32_t{POLLIN});
  ring_bell(bell);
  silence_bell(bell);
  EXPECT_EQ(poller.wait_for_list(list, 0), 0U);
}

TEST_F(PlatformPoller, AClosedDescriptorInAListIsAnError) {
  pollfd closed{.fd = dup(bell), .events = POLLIN};
  close(closed.fd);
  ASSERT_EQ(poller.wait_for_list({&closed, 1}, 0), 1U);
  EXPECT_EQ(poller.report(0).events, std::uint32_t{POLLERR});
}

TEST_F(PlatformPoller, ASetReportsWhatWasLastAskedFor) {
  ASSERT_TRUE(change_watch(set, bell, 0, POLLIN));
  EXPECT_EQ(poller.wait_for_set(set, 1000), 0U);
  ring_bell(bell);
  for (const std::int64_t nanoseconds : {std::int64_t{0}, std::int64_t{1000}, a_minute}) {
    ASSERT_EQ(poller.wait_for_set(set, nanoseconds), 1U);
    EXPECT_EQ(poller.report(0).descriptor, bell);
    EXPECT_EQ(poller.report(0).events, std::uint32_t{POLLIN});
  }
  ASSERT_TRUE(change_watch(set, bell, POLLIN, POLLOUT));
  ASSERT_EQ(poller.wait_for_set(set, 0), 1U);
  EXPECT_EQ(poller.report(0).events, std::uint32_t{POLLOUT});
  ASSERT_TRUE(change_watch(set, bell, POLLOUT, 0));
  EXPECT_EQ(poller.wait_for_set(set, 0), 0U);
}

TEST_F(PlatformPoller, AFileCannotBeWatched) {
  std::FILE* file = std::tmpfile();
  EXPECT_FALSE(change_watch(set, fileno(file), 0, POLLIN));
  EXPECT_EQ(errno, EPERM);
  std::fclose(file);
}

TEST_F(PlatformPoller, NoneOfManyReadyDescriptorsIsLeftOut) {
  ring_bell(bell);
  std::vector<pollfd> list(700, {.events = POLLIN});
  for (pollfd& entry : list) {
    entry.fd = dup(bell);
    ASSERT_TRUE(change_watch(set, entry.fd, 0, POLLIN));
  }
  std::set<int> reported;
  for (int round = 0; round < 2; ++round) {
    const std::size_t count = poller.wait_for_set(set, 0);
    for (std::size_t index = 0; index < count; ++index) reported.insert(poller.report(index).descriptor);
  }
  EXPECT_EQ(reported.size(), list.size());
  ASSERT_EQ(poller.wait_for_list(list, 0), list.size());
  EXPECT_EQ(poller.report(list.size() - 1).descriptor, list.back().fd);
  for (const pollfd& entry : list) close(entry.fd);
}

}  // namespace
}  // namespace minphp::platform
