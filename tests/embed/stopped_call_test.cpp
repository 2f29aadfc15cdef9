// Limits across slow steps, and what a call that is cut short leaves for the next.
#include <thread>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

class StoppedCall : public EngineTest {
 protected:
  StoppedCall() { restart({.time_limit = 60s}); }

  void restart(Options options) {
    engine = Engine(capturing(std::move(options)));
    *engine.define("stop", [this] { engine.interrupt(); });
  }

  void run_until_stopped(const std::string& code) {
    EXPECT_EQ(engine.eval(code).error().kind, Kind::Interrupted) << code;
  }
};

TEST_F(StoppedCall, ASlowHostFunctionIsNotHiddenByManyQuickCalls) {
  int calls = 0;
  *engine.define("quick", [] {});
  *engine.define("slow", [&calls] {
    ++calls;
    std::this_thread::sleep_for(30ms);
    throw std::runtime_error("failed");
  });
  engine.set_time_limit(50ms);
  const auto result =
      engine.eval("for ($i = 0; $i < 9000; $i++) quick(); for (;;) try { slow(); } catch (Exception) {}");
  EXPECT_EQ(result.error().kind, Kind::TimeLimit);
  EXPECT_LE(calls, 2);
}

TEST_F(StoppedCall, SlowCallbacksAndSequencesCountToo) {
  int calls = 0;
  const auto dawdle = [&calls] {
    std::this_thread::sleep_for(30ms);
    return ++calls;
  };
  engine = Engine({.time_limit = 50ms, .on_log = [=](std::string_view /*entry*/) { dawdle(); }});
  *engine.define("rows", [=] { return Sequence([=] { return std::optional(dawdle()); }); });
  for (const char* code : {"for (;;) error_log('x');", "foreach (rows() as $row);", "iterator_count(rows());"}) {
    calls = 0;
    EXPECT_EQ(engine.eval(code).error().kind, Kind::TimeLimit) << code;
    EXPECT_LE(calls, 3) << code;
  }
}

TEST_F(StoppedCall, NoHostFunctionIsCalledAfterAnInterrupt) {
  int calls = 0;
  *engine.define("tally", [&] {
    if (++calls == 20'001) engine.interrupt();
  });
  run_until_stopped("for (;;) { tally(); tally(); tally(); tally(); }");
  EXPECT_EQ(calls, 20'001);
}

// The time starts at the first look at the limits, and is over by the second.
TEST_F(StoppedCall, CopyingALargeValueCountsAsManySteps) {
  for (const std::string step : {"$copy = $text . 'y';", "$copy = $list; $copy[0] = 1;"}) {
    restart({.time_limit = no_time_limit});
    *engine.eval("$turns = 0; $text = str_repeat('x', 1 << 20); $list = range(0, 1 << 16); $copy = $text . $text;");
    engine.set_time_limit(1ns);
    EXPECT_EQ(engine.eval("for (;; $turns++) { " + step + " }").error().kind, Kind::TimeLimit);
    EXPECT_LE(*engine.get<int>("turns"), 3) << step;
  }
}

TEST_F(StoppedCall, CompilingIsGivenUp) {
  std::string source;
  for (int line = 0; line < 5000; ++line) source += "$a = 1;\n";
  engine.interrupt();
  run_until_stopped("function declared_early() {}" + source);
  EXPECT_EQ(run("var_dump(function_exists('declared_early'));"), "bool(false)\n");
  EXPECT_EQ(run(source + "echo $a;"), "1");
}

TEST_F(StoppedCall, ALateInterruptEndsTheVeryNextCallThatRunsCode) {
  const auto negate = *engine.eval<Function>("return fn($n) => -$n;");
  for (int round = 0; round < 400; ++round) {
    ASSERT_EQ(*negate.call<int>(round), -round);
    if (round % 50 != 0) continue;
    engine.interrupt();
    EXPECT_TRUE(engine.set("unrelated", 1));
    EXPECT_EQ(negate.call<int>(1).error().kind, Kind::Interrupted);
  }
}

TEST_F(StoppedCall, ALateInterruptSparesTheShutdownFunctions) {
  run("register_shutdown_function(fn() => print('saved'));");
  engine.interrupt();
  engine = Engine();
  EXPECT_EQ(output, "saved");
}

TEST_F(StoppedCall, ItsOutputBuffersGoAndOlderOnesStay) {
  run("ob_start(); echo 'older ';");
  run_until_stopped("ob_start(fn() => 'handled'); ob_start(); echo 'half a page'; stop();");
  EXPECT_EQ(run("echo ob_get_level(); ob_end_flush();"), "older 1");
}

TEST_F(StoppedCall, AnExitFlushesItsOutputBuffers) {
  EXPECT_EQ(run("ob_start(fn($text) => strtoupper($text)); echo 'bye'; exit;"), "BYE: The script exited with status 0");
  EXPECT_EQ(run("echo ob_get_level();"), "0");
}

TEST_F(StoppedCall, BuffersWorkAgainAfterAFatalErrorInAHandler) {
  EXPECT_FALSE(engine.eval("ob_start(fn() => ob_start()); ob_end_flush();"));
  EXPECT_EQ(run("ob_start(); echo 'a'; echo strtoupper(ob_get_clean());"), "A");
}

TEST_F(StoppedCall, ItsHandlersAndErrorLevelAreUndone) {
  run("set_error_handler(fn() => print('lasting')); error_reporting(E_ALL & ~E_NOTICE);");
  run_until_stopped(
      "set_error_handler(fn() => print('brief')); set_exception_handler('abs'); error_reporting(0); stop();");
  run_until_stopped("@stop();");
  EXPECT_EQ(run("echo $missing; var_dump(get_exception_handler(), error_reporting() == (E_ALL & ~E_NOTICE));"),
            "lastingNULL\nbool(true)\n");
}

TEST_F(StoppedCall, ItsCoroutinesAndTimersEndAndOlderOnesGoOn) {
  run(R"php($gate = new chan; go(function () use ($gate) { $gate->pop(); go(fn() => print($gate->pop())); });)php");
  const std::size_t before = engine.memory_used();
  run_until_stopped(R"php(
    $gate->push(1);
    Swoole\Timer::tick(99999, fn() => print('tick'));
    for ($i = 0; $i < 50; $i++) go(fn() => go(fn() => array_map('sleep', [999])));
    stop();
  )php");
  EXPECT_LT(engine.memory_used(), before + (100 << 10));
  EXPECT_EQ(run("$gate->push('older');"), "older");
  EXPECT_FALSE(engine.has_work());
}

TEST_F(StoppedCall, LoweredLimitsLastForOneCall) {
  EXPECT_EQ(run("var_dump(set_time_limit(7)); ini_set('memory_limit', '2M'); echo ini_get('max_execution_time');"),
            "bool(true)\n7");
  EXPECT_EQ(
      run("echo ini_get('max_execution_time'), ' ', ini_get('memory_limit'), ' ', strlen(str_repeat('x', 3 << 20));"),
      "60 128M 3145728");
  EXPECT_EQ(engine.eval("ini_set('max_execution_time', '0.001'); for (;;);").error().kind, Kind::TimeLimit);
  EXPECT_EQ(run("for ($end = hrtime(true) + 5e6; hrtime(true) < $end;); echo 'ran';"), "ran");
}

TEST_F(StoppedCall, RaisedLimitsStay) {
  restart({.grants = {.raise_limits = true}});
  run("set_time_limit(90); ini_set('memory_limit', '1G');");
  EXPECT_EQ(run("echo ini_get('max_execution_time'), ' ', ini_get('memory_limit');"), "90 1G");
}

TEST_F(StoppedCall, OnlyTheHostsLimitCountsWaiting) {
  EXPECT_EQ(run("ini_set('max_execution_time', '0.2'); usleep(250000); echo 'awake';"), "awake");
  for (const bool may_raise : {false, true}) {
    restart({.time_limit = 50ms, .grants = {.raise_limits = may_raise}});
    EXPECT_EQ(engine.eval("ini_set('max_execution_time', '0.04'); sleep(999);").error().kind, Kind::TimeLimit);
  }
}

TEST_F(StoppedCall, AScriptCannotStretchALimitThatTheHostGaveAsASetting) {
  restart({.time_limit = no_time_limit, .settings = {{"max_execution_time", "30"}}});
  EXPECT_EQ(run("echo json_encode([set_time_limit(0), set_time_limit(31), set_time_limit(9)]);"), "[false,false,true]");
}

TEST_F(StoppedCall, KeptNativeStacksAreChargedByTheirDepth) {
  restart({.memory_limit = 4 << 20, .time_limit = 60s});
  const auto result = engine.eval(R"php(
    function dive($depth) { return $depth ? array_map('dive', [$depth - 1]) : Fiber::suspend(); }
    for ($fibers = [], $count = 0;; $count++) ($fibers[] = new Fiber('dive'))->start(100);
  )php");
  EXPECT_EQ(result.error().kind, Kind::MemoryLimit);
  // Each level takes 400 bytes of native stack or more, besides 250 of frames.
  EXPECT_LT(*engine.get<int>("count"), 80);
  EXPECT_TRUE(engine.set("fibers", nullptr));
  EXPECT_LT(engine.memory_used(), 1U << 20);
}

}  // namespace
}  // namespace embed_test
