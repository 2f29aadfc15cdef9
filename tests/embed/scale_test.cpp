// Many engines: at once, on threads, and one after another.
#include <malloc.h>

#include <filesystem>
#include <thread>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

// Without optimisation the full counts would take minutes.
#ifdef NDEBUG
constexpr int scale = 100;
#else
constexpr int scale = 2;
#endif

std::ptrdiff_t open_descriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), std::filesystem::directory_iterator());
}

TEST(Scale, TenThousandEnginesLiveAtOnceWithoutDescriptors) {
  const std::ptrdiff_t descriptors = open_descriptors();
  std::vector<Engine> engines(100 * scale);
  for (std::size_t index = 0; index < engines.size(); ++index) *engines[index].set("id", index);
  for (std::size_t index = 0; index < engines.size(); ++index) {
    ASSERT_EQ(*engines[index].eval<std::size_t>("return $id;"), index);
  }
  EXPECT_EQ(open_descriptors(), descriptors);
}

TEST(Scale, EightThreadsShareOneCompiledFile) {
  const Script script = *Script::compile({R"php(<?php
    const TABLE = ['one' => 1, 'two' => [2]];
    enum Suit: string { case Hearts = 'h'; }
    class Box { static $made = 0; function __construct(public $item = TABLE) { self::$made++; } }
    function items($n) { static $calls = 0; while ($n--) yield new Box; }
    $sum = 0;
    foreach (items(50) as $box) { $box->item['two'][] = 3; $sum += array_sum($box->item['two']); }
    $fiber = new Fiber(function () { $a = [2, 1]; usort($a, fn() => Fiber::suspend(1)); });
    go(function () use (&$sum) { usleep(100); $sum++; });
    usleep(200);
    return $sum + Box::$made + $fiber->start() + preg_match('/h/', json_encode(Suit::from('h'))) + strlen(date('Y'));
  )php"});
  std::vector<std::jthread> threads;
  for (int count = 0; count < 8; ++count) {
    threads.emplace_back([&script] {
      for (int round = 0; round < 10; ++round) EXPECT_EQ(Engine({.time_limit = 60s}).run<int>(script).value_or(0), 307);
    });
  }
}

TEST(Scale, AnEngineMovesBetweenThreads) {
  Engine engine;
  auto numbers = *engine.eval<Generator<int>>("return (function () { yield 1; yield 2; })();");
  std::jthread([&numbers] { *numbers.next(); }).join();
  EXPECT_EQ(*numbers.current(), 2);
}

void live_and_die(int round) {
  Engine engine({.memory_limit = 1 << 20, .on_output = [](std::string_view) {}});
  const Promise<> never;
  *engine.define("never", [&never] { return never; });
  switch (round % 50) {
    case 0:
      *engine.eval("go(function () { $a = [1, 2]; usort($a, fn() => sleep(100)); }); go(fn() => never());");
      break;
    case 1:
      engine.set_time_limit(200us);
      EXPECT_FALSE(engine.eval("go(function () { $a = [1, 2]; usort($a, fn() => never()); }); while (true);"));
      break;
    case 2:
      EXPECT_FALSE(engine.eval("go(fn() => sleep(100)); for ($s = 'x';;) $s .= $s;"));
      break;
    case 3:
      *engine.eval("$f = new Fiber(function () { $a = [1, 2]; usort($a, fn() => Fiber::suspend()); }); $f->start();");
      break;
    default:
      *engine.eval("$o = new stdClass; $o->self = $o; $g = (fn() => yield $o)(); $g->current();");
  }
}

// Under AddressSanitizer, malloc counts nothing and LeakSanitizer does the checking.
TEST(Scale, AHundredThousandLivesLeakNothing) {
  for (int round = 0; round < 200; ++round) live_and_die(round);
  const std::ptrdiff_t descriptors = open_descriptors();
  const std::size_t bytes = mallinfo2().uordblks;
  for (int round = 0; round < 1000 * scale; ++round) live_and_die(round);
  // The slack is for malloc's caches.
  EXPECT_LE(mallinfo2().uordblks, bytes + (32 << 10));
  EXPECT_EQ(open_descriptors(), descriptors);
}

}  // namespace
}  // namespace embed_test
