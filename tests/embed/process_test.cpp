// The process is the host's: its descriptors, mappings, signal handlers, threads and forks.
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <functional>
#include <semaphore>
#include <thread>

#include "tests/support/engine_fixture.h"
#include "vm/engine/native_stack.h"

namespace embed_test {
namespace {

std::ptrdiff_t open_descriptors() { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); }

class HostProcess : public EngineTest {
 protected:
  HostProcess() {
    engine = Engine(capturing({.time_limit = 60s, .grants = Grants::everything()}));
    *engine.define("later", [this] { return promise; });
  }

  // The child's answer comes back as its exit status.
  static bool holds_in_child(const std::function<bool()>& check) {
    const pid_t child = fork();
    if (child == 0) _exit(check() ? 0 : 1);
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
  }

  // Runs until its thread is cancelled or exits, and gives what the thread ended with.
  static void* on_own_thread(std::function<void()> work, const std::function<void(pthread_t)>& meanwhile) {
    const auto start = [](void* given) -> void* {
      (*static_cast<std::function<void()>*>(given))();
      return nullptr;
    };
    pthread_t thread{};
    pthread_create(&thread, nullptr, start, &work);
    meanwhile(thread);
    void* result = nullptr;
    pthread_join(thread, &result);
    return result;
  }

  Promise<int> promise;
};

// Enough waits for the engine to open an epoll set.
constexpr std::string_view busy_pair = R"php(
  [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
  go(function () use ($near) { while (($byte = fread($near, 1)) == '.'); echo $byte; });
  for ($i = 0; $i < 100; $i++) { fwrite($far, '.'); usleep(50); }
)php";

TEST_F(HostProcess, AnIdleEngineHoldsNoDescriptor) {
  const std::ptrdiff_t before = open_descriptors();
  const auto job = engine.start<int>("later");
  run("usleep(100);");
  EXPECT_EQ(open_descriptors(), before);
  const std::jthread other([this] { promise.resolve(4); });
  *engine.run();
  EXPECT_EQ(*job.result(), 4);
  run(busy_pair);
  EXPECT_EQ(run("fwrite($far, '!'); Swoole\\Event::wait(); fclose($near); fclose($far);"), "!");
  EXPECT_EQ(open_descriptors(), before);
}

TEST_F(HostProcess, TheDescriptorThatTheHostWatchesStays) {
  const int descriptor = *engine.descriptor();
  run("usleep(1);");
  const auto job = engine.start<int>("later");
  *engine.poll();
  pollfd wake{descriptor, POLLIN, 0};
  EXPECT_EQ(poll(&wake, 1, 0), 0);
  promise.resolve(1);
  EXPECT_EQ(poll(&wake, 1, 0), 1);
}

#ifndef __SANITIZE_ADDRESS__  // The check of virtual calls that goes with it needs a pipe.
TEST_F(HostProcess, WaitsNeedNoFreeDescriptor) {
  run("[$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);");
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  const int lowest_free = open("/dev/null", O_RDONLY);
  close(lowest_free);
  std::binary_semaphore is_waiting(0);
  const std::jthread other([&] {
    is_waiting.acquire();
    promise.resolve(7);
  });
  *engine.define("release", [&] { is_waiting.release(); });
  const rlimit none_left{static_cast<rlim_t>(lowest_free), usual.rlim_max};
  setrlimit(RLIMIT_NOFILE, &none_left);
  const std::string printed = run(R"php(
    go(function () use ($far) { for ($i = 0; $i < 100; $i++) { usleep(50); fwrite($far, '.'); } release(); });
    for ($text = ''; strlen($text) < 100;) $text .= fread($near, 100);
    function depth($n) { return $n ? array_map('depth', [$n - 1])[0] + 1 : later(); }
    echo depth(100);
  )php");
  setrlimit(RLIMIT_NOFILE, &usual);
  EXPECT_EQ(printed, "107");
}
#endif

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // Both need much room for each stack.
constexpr std::string_view park_until_refused = R"php(
  for ($refusal = '', $parked = 0; !$refusal; $parked++) {
    go(function () use (&$refusal) {
      $list = [999];
      try { array_walk($list, fn ($seconds) => sleep($seconds)); } catch (Error $error) { $refusal = $error->getMessage(); }
    });
  }
  echo $refusal;
)php";

TEST_F(HostProcess, AnEngineEndsAlthoughItKeepsAllTheStacksThatItMay) {
  ASSERT_TRUE(engine.set_memory_limit(no_memory_limit));
  EXPECT_TRUE(run(park_until_refused).starts_with("Too many coroutines are suspended"));
  EXPECT_EQ(*engine.get<int>("parked"), 20'000);
  EXPECT_EQ(run("go(fn() => print('still'));"), "still");
  engine = Engine();
  EXPECT_LE(NativeStack::count(), 16U);
}

TEST_F(HostProcess, AStackThatTheSystemRefusesIsTheScriptsError) {
  EXPECT_TRUE(holds_in_child([this] {
    Engine other(capturing());
    *other.eval("go(fn() => sleep(999));");
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit little_room{(pages * getpagesize()) + (44 << 20), RLIM_INFINITY};
    setrlimit(RLIMIT_AS, &little_room);
    const bool was_refused = run(park_until_refused).find("The system has no room") != std::string::npos;
    run(park_until_refused);
    other = Engine();
    engine = Engine();
    return was_refused && output.empty();
  }));
}
#endif

TEST_F(HostProcess, IdleEnginesShareTheirNativeStacks) {
  const std::string start = "$fiber = new Fiber(fn() => Fiber::suspend(1) + 1); $fiber->start();";
  *engine.eval(start);
  const std::size_t for_one_engine = NativeStack::count();
  std::vector<Engine> engines(20);
  for (Engine& each : engines) *each.eval(start);
  EXPECT_EQ(NativeStack::count(), for_one_engine);
  for (Engine& each : engines) EXPECT_EQ(*each.eval<int>("$fiber->resume(2); return $fiber->getReturn();"), 3);
}

TEST_F(HostProcess, SignalHandlersAreOnlyBorrowed) {
  static volatile std::sig_atomic_t heard = 0;
  const auto hear = +[](int number) { heard = number; };
  heard = 0;
  const auto user_before = std::signal(SIGUSR1, hear);
  const auto quit_before = std::signal(SIGQUIT, hear);
  *engine.define("raise", [](int number) { raise(number); });
  EXPECT_EQ(
      run("go(fn() => print(Co\\System::waitSignal(SIGUSR1) == SIGUSR1)); raise(SIGUSR1); Swoole\\Event::wait();"),
      "1");
  EXPECT_EQ(heard, 0);
  run("go(function () { usleep(1000); raise(SIGQUIT); }); Swoole\\Event::wait();");
  EXPECT_EQ(heard, SIGQUIT);
  EXPECT_EQ(std::signal(SIGUSR1, user_before), hear);

  std::signal(SIGQUIT, SIG_DFL);
  run("go(fn() => sleep(999)); usleep(1000);");
  EXPECT_EQ(std::signal(SIGQUIT, quit_before), SIG_DFL);
}

TEST_F(HostProcess, AChildDoesNotChangeWhatItsParentWatches) {
  run(busy_pair);
  EXPECT_TRUE(holds_in_child([this] { return run("fclose($near); usleep(100); echo 'closed';").ends_with("closed"); }));
  EXPECT_EQ(run("fwrite($far, '!'); Swoole\\Event::wait();"), "!");
}

TEST_F(HostProcess, AChildHasItsOwnDescriptorUnderTheSameNumber) {
  pollfd wake{*engine.descriptor(), POLLIN, 0};
  const auto job = engine.start<int>("later");
  *engine.poll();
  EXPECT_TRUE(holds_in_child([&] {
    if (engine.next_deadline() || *engine.descriptor() != wake.fd) return false;
    promise.resolve(1);
    return poll(&wake, 1, 0) == 1 && engine.poll() && *job.result() == 1;
  }));
  EXPECT_EQ(poll(&wake, 1, 0), 0);
  promise.resolve(2);
  *engine.run();
  EXPECT_EQ(*job.result(), 2);
}

// ThreadSanitizer lets no child of a process with threads start one. AddressSanitizer's own locks can stay taken in it.
#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
TEST_F(HostProcess, WorkOnTheThreadPoolEndsOnBothSidesOfAFork) {
  run(R"php(
    $written = 0;
    function write() { $GLOBALS['written'] += Co\System::writeFile('/dev/null', 'x'); }
    go(fn() => usleep(1));
    for ($i = 0; $i < 40; $i++) go('write');
  )php");
  const auto finish = [this] { return run("go('write'); Swoole\\Event::wait(); echo $written;"); };
  EXPECT_TRUE(holds_in_child([&] { return finish() == "41"; }));
  EXPECT_EQ(finish(), "41");
}
#endif

TEST_F(HostProcess, AChildDrawsOtherNumbersUnlessTheScriptChoseTheSeed) {
  for (const bool is_chosen : {false, true}) {
    run(is_chosen ? "mt_srand(5);" : "mt_rand();");
    const std::string draw = "return mt_rand() * 99991 + mt_rand();";
    std::array<int, 2> pipe_ends{};
    ASSERT_EQ(pipe(pipe_ends.data()), 0);
    std::int64_t drawn = 0;
    EXPECT_TRUE(holds_in_child([&] {
      drawn = *engine.eval<std::int64_t>(draw);
      return write(pipe_ends[1], &drawn, sizeof drawn) > 0;
    }));
    EXPECT_GT(read(pipe_ends[0], &drawn, sizeof drawn), 0);
    EXPECT_EQ(*engine.eval<std::int64_t>(draw) == drawn, is_chosen);
    for (const int end : pipe_ends) close(end);
  }
}

TEST_F(HostProcess, AThreadMayExitFromAHostFunction) {
  const auto held = std::make_shared<int>();
  *engine.define("leave", [&held] { pthread_exit(held.get()); });
  *engine.define("through", [&held](const Function& callback) {
    const std::shared_ptr<int> copy = held;
    static_cast<void>(callback());
    ADD_FAILURE() << "the host function went on";
  });
  for (const char* code : {"leave();", "try { leave(); } catch (Throwable) { echo 'caught'; }",
                           "for ($i = 0;; $i++) if ($i == 50000) leave();", "through(fn() => leave());",
                           "go(fn() => through(fn() => array_map(fn() => leave(), [1])));"}) {
    const auto work = [&] {
      const std::shared_ptr<int> copy = held;
      static_cast<void>(engine.eval(code));
    };
    EXPECT_EQ(on_own_thread(work, [](pthread_t /*thread*/) {}), held.get()) << code;
    EXPECT_EQ(held.use_count(), 1) << code;
    EXPECT_EQ(run("echo 'sound';"), "sound");
  }
}

#ifndef __SANITIZE_ADDRESS__  // It does not see a cancellation unwind, and takes the stale frames for faults.
TEST_F(HostProcess, AThreadMayBeCancelledWhileItsScriptWaits) {
  std::binary_semaphore has_begun(0);
  *engine.define("begin", [&] { has_begun.release(); });
  *engine.define("hang", [] { pause(); });
  for (const char* code :
       {"begin(); hang();", "begin(); sleep(999);", "Co\\run(function () { begin(); sleep(999); });"}) {
    const auto cancel = [&](pthread_t thread) {
      has_begun.acquire();
      pthread_cancel(thread);
    };
    EXPECT_EQ(on_own_thread([&] { static_cast<void>(engine.eval(code)); }, cancel), PTHREAD_CANCELED) << code;
    EXPECT_EQ(run("echo 'sound';"), "sound");
  }
}
#endif

}  // namespace
}  // namespace embed_test
