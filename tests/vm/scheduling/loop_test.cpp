#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <random>
#include <string>
#include <vector>

#include "tests/support/loopback.h"
#include "tests/support/process.h"
#include "vm/scheduling/timers.h"

namespace minphp::test {
namespace {

struct LoggedTimer final : Timer {
  void expired() override { log->push_back(this); }

  std::vector<const LoggedTimer*>* log = nullptr;
  Deadline deadline = 0;
};

TEST(TimerQueue, ExpiresByDeadlineThenByOrderOfArming) {
  Heap heap;
  TimerQueue queue(heap);
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::vector<LoggedTimer> timers(500);
  std::vector<const LoggedTimer*> expired;
  std::vector<const LoggedTimer*> expected;
  for (int step = 0; step < 3000; ++step) {
    LoggedTimer& timer = timers[random() % timers.size()];
    std::erase(expected, &timer);
    if (random() % 4 == 0) {
      queue.disarm(timer);
      continue;
    }
    timer.log = &expired;
    timer.deadline = static_cast<Deadline>(random() % 100);
    queue.arm(timer, timer.deadline);
    expected.push_back(&timer);
  }
  std::stable_sort(expected.begin(), expected.end(),
                   [](const LoggedTimer* left, const LoggedTimer* right) { return left->deadline < right->deadline; });
  queue.expire_until(49);
  EXPECT_EQ(queue.earliest(), 50);
  queue.expire_until(99);
  EXPECT_EQ(expired, expected);
  EXPECT_TRUE(queue.empty());
}

TEST(Loop, DeadlockGivesAFailingStatusAndEachStack) {
  const ProcessResult result = run_process(
      {cli_path(), "-r",
       "function left($c) { $c->pop(); } function right() { Co::yield(); } go('left', new chan); go('right');"});
  EXPECT_EQ(result.status, 255);
  EXPECT_NE(result.output.find("deadlock"), std::string::npos);
  EXPECT_NE(result.output.find("left("), std::string::npos);
  EXPECT_NE(result.output.find("right()"), std::string::npos);
}

TEST(Loop, ExitInACoroutineGivesItsStatus) {
  const ProcessResult result =
      run_process({cli_path(), "-r", "go(fn() => sleep(100)); go(function () { usleep(1); exit(3); });"});
  EXPECT_EQ(result.status, 3);
  EXPECT_EQ(result.output, "");
}

TEST(Loop, QuitSignalPrintsEveryStackAndTheScriptGoesOn) {
  const BackgroundScript script({"-r", R"php(
    function doze() { sleep(100); }
    go('doze');
    usleep(1000);
    function spin() { echo "ready\n"; flush(); while (true); }
    spin();
  )php"});
  ASSERT_EQ(script.output().receive_through("\n"), "ready\n");
  for (int dump = 0; dump < 2; ++dump) {
    script.send_signal(SIGQUIT);
    const std::string stacks = script.output().receive_through("started at");
    EXPECT_NE(stacks.find("spin()"), std::string::npos) << stacks;
    EXPECT_NE(stacks.find("doze()"), std::string::npos) << stacks;
  }
}

TEST(Loop, SignalWakesItsWaiter) {
  const BackgroundScript script({"-r", R"php(
    go(function () { echo Co\System::waitSignal([SIGUSR1, SIGUSR2]) === SIGUSR2 ? "second\n" : "wrong\n"; });
    echo "ready\n";
  )php"});
  ASSERT_EQ(script.output().receive_through("\n"), "ready\n");
  script.send_signal(SIGUSR2);
  EXPECT_EQ(script.output().receive_through("\n"), "second\n");
}

}  // namespace
}  // namespace minphp::test
