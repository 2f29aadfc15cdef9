// Jobs under a host's grants and limits.
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

class Jobs : public EngineTest {
 protected:
  void start(Options options) {
    options.modules = {modules::parallel()};
    options.settings = {{"minphp.parallel_threads", "1"}};
    engine = Engine(capturing(std::move(options)));
  }

  Kind failure_of(std::string_view code) {
    const Result<void> result = engine.eval<void>(code);
    return result ? Kind::Usage : result.error().kind;
  }

  // The only thread is free once the last job has stopped.
  void expect_free_thread() {
    engine.set_time_limit(60s);
    EXPECT_EQ(run("echo Minphp\\parallel('abs', -1);"), "1");
  }
};

TEST_F(Jobs, HaveTheMemoryLimit) {
  start({.memory_limit = 4 << 20, .time_limit = 60s});
  EXPECT_EQ(failure_of("try { Minphp\\parallel(fn () => strlen(str_repeat('x', 5 << 20))); } catch (Throwable) {}"),
            Kind::MemoryLimit);
  EXPECT_EQ(run("var_dump(Minphp\\parallel('ini_set', 'memory_limit', '1G'), ini_set('minphp.parallel_threads', 99));"),
            "bool(false)\nbool(false)\n");
}

TEST_F(Jobs, HaveTheHostsChoiceOfBuiltinsAndItsSources) {
  start({.time_limit = 60s,
         .functions = {.removed = {"strlen"}},
         .classes = {.removed = {"SplStack"}},
         .clock = [] { return std::chrono::system_clock::time_point(42s); },
         .random = [] { return 0x0201; }});
  EXPECT_EQ(run("echo json_encode(Minphp\\parallel(fn () =>"
                "[function_exists('strlen'), class_exists('SplStack'), time(), bin2hex(random_bytes(3))]));"),
            R"([false,false,42,"010200"])");
}

TEST_F(Jobs, EndWithTheHostsJobThatHasStartedThem) {
  start({.time_limit = 60s});
  run("function work() { Minphp\\parallel(function () { while (true); }); }");
  const Job<> job = engine.start("work");
  *engine.poll();
  EXPECT_TRUE(job.cancel());
  *engine.run();
  EXPECT_EQ(job.result().error().kind, Kind::Cancelled);
  expect_free_thread();
}

TEST_F(Jobs, EndWithTheTimeLimit) {
  start({.time_limit = 50ms});
  EXPECT_EQ(failure_of("Minphp\\parallel(function () { set_time_limit(0); while (true); });"), Kind::TimeLimit);
  expect_free_thread();
}

TEST_F(Jobs, OfEveryCoroutineEndWithAnInterrupt) {
  start({.time_limit = no_time_limit});
  *engine.define("interrupt(): void", [this] { engine.interrupt(); });
  EXPECT_EQ(failure_of(R"php(
    set_error_handler(fn () => interrupt());
    go(function () {
        try {
            Minphp\parallel(function () { trigger_error('running'); while (true); });
        } catch (Swoole\Coroutine\CanceledException) {}
    });
    sleep(1000);
  )php"),
            Kind::Interrupted);
  expect_free_thread();
}

// ThreadSanitizer lets no child of a process with threads start one. AddressSanitizer's own locks can stay taken in it.
#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
TEST_F(Jobs, StayWithTheParentOfAFork) {
  start({.time_limit = 60s});
  run(R"php(
    go(function () { try { Minphp\parallel('sleep', 999); } catch (Error $error) { echo $error->getMessage(); } });
  )php");
  const pid_t child = fork();
  if (child == 0) {
    _exit(run("Swoole\\Event::wait();").starts_with("The process was forked") ? 0 : 1);
  }
  int status = 1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(engine.has_work());
}
#endif

TEST_F(Jobs, LeaveNoThreadInAnIdleEngine) {
  start({});
  *engine.define("threads", [] { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); });
  // A thread that has been joined can stay listed for a moment.
  EXPECT_EQ(run("Minphp\\parallel('abs', 1); $busy = threads();"), "");
  EXPECT_EQ(run("while (threads() >= $busy) usleep(100); echo Minphp\\parallel('abs', -2);"), "2");
}

TEST_F(Jobs, EndWithTheirEngine) {
  start({.time_limit = no_time_limit});
  EXPECT_EQ(run(R"php(
    $running = new chan(1);
    set_error_handler(fn () => $running->push(true));
    go(fn () => Minphp\parallel(function () { trigger_error('running'); while (true); }));
    echo $running->pop();
  )php"),
            "1");
  engine = Engine();
}

TEST_F(Jobs, CallTheHostOnItsOwnThread) {
  std::vector<std::thread::id> threads;
  const auto refuse = [&](const Address& /*address*/) {
    threads.push_back(std::this_thread::get_id());
    return false;
  };
  const auto supply = [&](std::string_view /*path*/) {
    threads.push_back(std::this_thread::get_id());
    return std::optional<std::string>("<?php echo 'supplied ';");
  };
  start({.time_limit = 60s, .grants = {.network = refuse}, .on_include = supply});
  EXPECT_EQ(run(R"php(Minphp\parallel(function () {
    include 'anything';
    @stream_socket_server('tcp://127.0.0.1:0', $code, $message);
    echo $message, $unknown;
  });)php"),
            "supplied Permission denied[Undefined variable $unknown]");
  EXPECT_EQ(threads, std::vector(2, std::this_thread::get_id()));

  *engine.define("secret(): int", [] { return 1; });
  EXPECT_EQ(run("Minphp\\parallel('secret');"),
            "Error: Minphp\\parallel() cannot copy the function secret: the job does not have it");
}

TEST_F(Jobs, ReadOnlyFoldersThatCannotBeWritten) {
  std::string root = std::filesystem::temp_directory_path() / "minphp-jobs-XXXXXX";
  ASSERT_NE(mkdtemp(root.data()), nullptr);
  for (const char* folder : {"/fixed", "/outer", "/outer/written", "/other"}) {
    std::filesystem::create_directory(root + folder);
    std::ofstream(root + folder + "/file") << folder;
  }
  start({.time_limit = 60s,
         .grants = {.read = {root + "/fixed", root + "/outer"}, .write = {root + "/outer/written"}},
         .working_folder = root});
  EXPECT_EQ(run(R"php(
    $read = fn () => json_encode(array_map('is_file', ['fixed/file', 'outer/file', 'outer/written/file', 'other/file']));
    echo $read(), Minphp\parallel($read);
  )php"),
            "[true,true,true,false][true,false,false,false]");
  std::filesystem::remove_all(root);
}

}  // namespace
}  // namespace embed_test
