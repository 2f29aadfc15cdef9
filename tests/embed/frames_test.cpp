// What keeps a host's frames short: polling with a budget, and collecting in a spare moment.
#include <algorithm>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

// No time limit: a job that the budget fails to cut hangs its test, rather than pass it by being stopped.
class Frames : public EngineTest {
 protected:
  Frames() { engine = Engine(capturing({.time_limit = no_time_limit})); }
};

struct Hog {
  const char* name;
  const char* body;
};

constexpr std::array hogs{
    Hog{"Loop", "for (;;) {}"},
    Hog{"Calls", "$f = fn ($n) => $n + 1; for ($n = 0;; $n = $f($n)) {}"},
    Hog{"WithoutPreemption", "Co::set(['max_exec_msec' => 0]); Co::disableScheduler(); for (;;) {}"},
    Hog{"WithItsOwnPreemption", "Co::set(['max_exec_msec' => 0.2]); go(function () { for (;;) {} }); for (;;) {}"},
    Hog{"SortCallback", "$a = [2, 1]; usort($a, function () { for (;;) {} });"},
    Hog{"Fiber", "(new Fiber(function () { for (;;) {} }))->start();"},
    Hog{"FiberSwitches",
        "$f = new Fiber(function () { for (;;) Fiber::suspend(); }); for ($f->start();;) $f->resume();"},
    Hog{"Generator", "foreach ((function () { for (;;) yield; })() as $nothing) {}"},
    Hog{"GeneratorInABuiltin", "iterator_count((function () { for (;;) yield; })());"},
    Hog{"Destructor", "new class { function __destruct() { for (;;) {} } };"},
    Hog{"DestructorOfACycle",
        "$o = new class { public $me; function __destruct() { for (;;) {} } }; $o->me = $o; $o = 0; "
        "gc_collect_cycles();"},
    Hog{"ErrorHandler", "set_error_handler(function () { for (;;) {} }); echo $undefined;"},
    Hog{"OutputHandler", "ob_start(function () { for (;;) {} }); echo 1; ob_end_flush();"},
    Hog{"TickFunction", "register_tick_function(function () { for (;;) {} }); declare(ticks=1) { $a = 1; }"},
    Hog{"Task", "$s = new Scheduler; $s->new_task((function () { yield; for (;;) {} })()); $s->run();"},
    Hog{"TasksThatYield",
        "$s = new Scheduler; for ($n = 0; $n < 9; $n++) $s->new_task((function () { for (;;) yield; })()); $s->run();"},
    Hog{"Timer", "Swoole\\Timer::after(1, function () { for (;;) {} });"},
    Hog{"StormOfShortCoroutines", "for (;;) go(fn () => 1);"},
    Hog{"StormOfBusyCoroutines", "for (;;) go(function () { for (;;) {} });"},
    Hog{"QueueOfBusyCoroutines", "for ($n = 0; $n < 500; $n++) Swoole\\Event::defer(function () { for (;;) {} });"},
    Hog{"PingPong", "$c = new chan; go(function () use ($c) { for (;;) $c->pop(); }); for (;;) $c->push(1);"},
    Hog{"UnhookedSleep", "Co::set(['hook_flags' => 0]); sleep(1000);"},
    Hog{"Eval", "eval('for (;;) {}');"},
};

class HogTest : public EngineTest, public testing::WithParamInterface<std::tuple<Hog, Jit>> {};

TEST_P(HogTest, IsPutOffWhileAnotherJobGoesOnAndCanBeCancelled) {
  const auto [hog, jit] = GetParam();
  engine = Engine(capturing({.time_limit = no_time_limit, .jit = jit}));
  ASSERT_EQ(run(std::string("function hog() {") + hog.body +
                "} function good() { for ($n = 0; $n < 15; $n++) Co::sleep(0); return 'done'; }"),
            "");
  const Job<> bad = engine.start("hog");
  const auto good = engine.start<std::string>("good");
  int frames = 0;
  for (; !good.is_done() && frames < 70; ++frames) ASSERT_TRUE(engine.poll(1ms));
  EXPECT_EQ(*good.result(), "done");
  EXPECT_TRUE(engine.has_work());
  EXPECT_TRUE(bad.cancel(1ms));
  EXPECT_TRUE(bad.is_done());
  EXPECT_FALSE(engine.has_work());
  EXPECT_EQ(*engine.eval<int>("return 1;"), 1);
}

INSTANTIATE_TEST_SUITE_P(Frames, HogTest,
                         testing::Combine(testing::ValuesIn(hogs), testing::Values(Jit::Off, Jit::Always)),
                         [](const auto& each) {
                           return std::get<0>(each.param).name +
                                  std::string(std::get<1>(each.param) == Jit::Off ? "" : "Compiled");
                         });

TEST_F(Frames, AStartedScriptIsPutOff) {
  const auto job = engine.start<int>(*Script::compile({"<?php while (!isset($stop)) {} return 7;"}));
  for (int frame = 0; frame < 3; ++frame) ASSERT_TRUE(engine.poll(1ms));
  EXPECT_FALSE(job.is_done());
  *engine.set("stop", true);
  ASSERT_TRUE(engine.poll(10s));
  EXPECT_EQ(*job.result(), 7);
}

TEST_F(Frames, ASortIsCutBetweenTheCallsOfItsCallback) {
  run("$calls = 0; $a = range(1, 50000); shuffle($a);"
      "function work() { global $a; usort($a, function ($x, $y) { $GLOBALS['calls']++; return $x <=> $y; }); return "
      "$a[9]; }");
  const auto job = engine.start<int>("work");
  int frames = 0;
  for (; !job.is_done(); ++frames) ASSERT_TRUE(engine.poll(100us));
  EXPECT_GT(frames, 10);
  EXPECT_EQ(*job.result(), 10);
}

TEST_F(Frames, ThoseThatWerePutOffGoFirst) {
  run("function actor($name) { for (;;) { echo $name; Co::sleep(0); } }");
  for (const char* name : {"a", "b", "c"}) engine.start("actor", name);
  // A budget that is spent already still gives one turn.
  while (output.size() < 7) ASSERT_TRUE(engine.poll(-1s));
  EXPECT_EQ(output, "abcabca");
}

TEST_F(Frames, AnAmpleBudgetGivesEachOneTurn) {
  run("function actor($name) { for (;;) { go(fn () => print $name); Co::sleep(0); } }");
  for (const char* name : {"a", "b", "c"}) engine.start("actor", name);
  ASSERT_TRUE(engine.poll(1h));
  EXPECT_EQ(output, "abc");
}

TEST_F(Frames, BusyJobsTakeTurns) {
  run("function spin($name) { for (;;) $GLOBALS['last'] = $name; }");
  for (const char* name : {"a", "b", "c"}) engine.start("spin", name);
  std::string order;
  for (int frame = 0; frame < 9; ++frame) {
    ASSERT_TRUE(engine.poll(1ms));
    order += engine.get<std::string>("last").value_or("-");
  }
  // The first turn of each may be cut before its first statement.
  EXPECT_EQ(order.substr(3), "abcabc");
}

TEST_F(Frames, TheTimeLimitOnlyShortensABudget) {
  run("function spin() { for (;;) {} }");
  engine.set_time_limit(2ms);
  const Job<> job = engine.start("spin");
  for (int frame = 0; frame < 10; ++frame) ASSERT_TRUE(engine.poll(1h));
  EXPECT_FALSE(job.is_done());
}

TEST_F(Frames, AnErrorInAJobLeavesTheOthersTheirPlaces) {
  run("function quit() { exit(3); } function say($name) { echo $name; }");
  engine.start("quit");
  for (const char* name : {"a", "b"}) engine.start("say", name);
  EXPECT_EQ(engine.poll(1h).error().kind, Kind::Exit);
  ASSERT_TRUE(engine.poll(1h));
  EXPECT_EQ(output, "ab");
}

TEST_F(Frames, APlainPollPutsGoodJobsOffAtTheTimeLimit) {
  run("$turns = array_fill(0, 300, 0);"
      "function actor($id) { for (;;) { for ($i = $n = 0; $i < 20000; $i++) $n += $i % 3; $GLOBALS['turns'][$id]++; "
      "Co::sleep(0); } }");
  std::vector<Job<>> jobs;
  jobs.reserve(300);
  for (int id = 0; id < 300; ++id) jobs.push_back(engine.start("actor", id));
  engine.set_time_limit(500us);
  ASSERT_TRUE(engine.poll());
  EXPECT_EQ(engine.get<std::vector<int>>("turns")->back(), 0);
  for (int frame = 0; frame < 100; ++frame) ASSERT_TRUE(engine.poll());
  EXPECT_TRUE(std::ranges::none_of(jobs, &Job<>::is_done));
  const auto [least, most] = std::ranges::minmax(*engine.get<std::vector<int>>("turns"));
  EXPECT_LE(most - least, 1);
}

TEST_F(Frames, APlainPollStopsAJobThatNeverGivesWay) {
  run("function spin() { for (;;) {} } function good() { return 1; }");
  engine.set_time_limit(5ms);
  const Job<> bad = engine.start("spin");
  const auto good = engine.start<int>("good");
  EXPECT_EQ(engine.poll().error().kind, Kind::TimeLimit);
  EXPECT_EQ(bad.result().error().kind, Kind::TimeLimit);
  ASSERT_TRUE(engine.poll());
  EXPECT_EQ(*good.result(), 1);
}

class Collecting : public EngineTest {
 protected:
  Collecting() {
    engine = Engine(capturing({.time_limit = no_time_limit, .postpones_collection = true}));
    run(R"php(
      class Node { public $other; public $list = []; public $world; }
      function litter($pairs, $world = null) {
        for (; $pairs > 0; $pairs--) { $a = new Node; $a->other = new Node; $a->other->list = [$a]; $a->world = $world; }
      })php");
  }
};

TEST_F(Collecting, TheEngineLeavesCyclesToTheHost) {
  const std::size_t before = engine.memory_used();
  EXPECT_EQ(run("litter(50000); echo gc_status()['runs'];"), "0");
  const std::size_t littered = engine.memory_used();
  EXPECT_EQ(*engine.collect_garbage(), 150'000U);
  EXPECT_LT(engine.memory_used() - before, (littered - before) / 4);
}

TEST_F(Collecting, TheEngineStillCollectsBeforeMemoryRunsOut) {
  engine.set_memory_limit(2 << 20);
  EXPECT_EQ(run("litter(30000); echo gc_status()['runs'] > 0 ? 'collected' : 'not';"), "collected");
}

TEST_F(Collecting, ShortMomentsAddUp) {
  run("litter(20000);");
  std::size_t freed = *engine.collect_garbage(10us);
  EXPECT_GT(freed, 0U);
  EXPECT_LT(freed, 6'000U);
  for (int moment = 0; moment < 5000 && freed < 60'000; ++moment) freed += *engine.collect_garbage(200us);
  EXPECT_EQ(freed, 60'000U);
}

TEST_F(Collecting, MomentsSpareWhatIsAliveAndLoseNoGarbage) {
  run(R"php(
    $world = [];
    for ($n = 0; $n < 20000; $n++) { $unit = new Node; $unit->other = $unit; $unit->list = [$n, $unit]; $world[] = $unit; }
    unset($unit);
    gc_collect_cycles();)php");
  std::size_t freed = 0;
  for (int frame = 0; frame < 50; ++frame) {
    run("litter(100, $world); foreach (array_rand($world, 50) as $n) $copy = $world[$n]->list; unset($copy);");
    freed += *engine.collect_garbage(300us);
  }
  EXPECT_GT(freed, 0U);
  EXPECT_EQ(freed + *engine.collect_garbage(), 15'000U);
  EXPECT_EQ(run("$sum = 0; foreach ($world as $unit) $sum += $unit->other->list[0]; echo $sum;"), "199990000");
}

TEST_F(Collecting, DestructorsRunOnceEvenIfTheScriptHasTurnedTheCollectorOff) {
  run(R"php(
    class Counted extends Node { function __destruct() { $GLOBALS['ended']++; } }
    gc_disable();
    for ($ended = $n = 0; $n < 5000; $n++) { $o = new Counted; $o->other = $o; }
    unset($o);)php");
  std::size_t freed = 0;
  for (int moment = 0; moment < 5000 && freed < 5000; ++moment) freed += *engine.collect_garbage(100us);
  EXPECT_EQ(freed, 5000U);
  EXPECT_EQ(*engine.get<int>("ended"), 5000);
}

TEST_F(Collecting, AFrameLoop) {
  run("function actor() { for ($n = 0; $n < 5; $n++) { litter(10); Co::sleep(0); } }");
  engine.start("actor");
  while (engine.has_work()) {
    const auto frame_end = std::chrono::steady_clock::now() + 16ms;
    *engine.poll(4ms);
    *engine.collect_garbage(frame_end - std::chrono::steady_clock::now());
  }
  *engine.collect_garbage();
  EXPECT_EQ(run("echo gc_status()['collected'];"), "150");
}

}  // namespace
}  // namespace embed_test
