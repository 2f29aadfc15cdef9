// Cancelling a job, and its limits.
#include <algorithm>
#include <random>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

class HostJobs : public EngineTest {
 protected:
  HostJobs() { use({}); }
  // The last destructors may call the host functions, which use this class's members.
  void TearDown() override { engine = Engine(); }

  void use(Options options) {
    engine = Engine(capturing(std::move(options)));
    *engine.define("later", [this] { return promises.emplace_back(); });
    *engine.define("cancel_it", [this] { return job->cancel(10s); });
    run("class Noisy { function __construct(public $text) {} function __destruct() { echo $this->text; } }");
  }

  // Starts the code as a job, and gives it its first turn.
  void begin(const std::string& body, const JobLimits& limits = {}) {
    job = engine.start(*engine.eval("return function () {" + body + "};"));
    *job->set_limits(limits);
    *engine.poll();
  }

  // What has been printed by the time that cancel() returns.
  std::string cancel(Seconds grace = 10s) {
    EXPECT_TRUE(job->cancel(grace));
    EXPECT_EQ(job->result().error().kind, Kind::Cancelled);
    EXPECT_FALSE(engine.has_work());
    return std::exchange(output, {});
  }

  std::vector<Promise<int>> promises;
  std::optional<Job<>> job;
};

TEST_F(HostJobs, CancellingRunsFinallyDeferAndDestructorsButNoCatch) {
  begin(
      "$n = new Noisy('destructor '); defer(fn () => print 'defer');"
      "try { sleep(100); } catch (Throwable) { echo 'catch '; } finally { echo 'finally '; } echo 'after ';");
  EXPECT_EQ(cancel(), "finally destructor defer");
  EXPECT_FALSE(job->cancel());
}

TEST_F(HostJobs, CancellingWithNoGraceRunsNothingAndLeavesDestructorsOn) {
  begin("$n = new Noisy('destructor'); defer(fn () => print 'defer'); try { sleep(100); } finally { echo 'finally'; }");
  EXPECT_EQ(cancel(0s), "");
  EXPECT_EQ(run("new Noisy('still');"), "still");
}

TEST_F(HostJobs, AJobThatHasNotBegunNeverDoes) {
  run("function say() { echo 'begun'; }");
  job = engine.start("say", *engine.create("Noisy", "argument"));
  EXPECT_EQ(cancel(), "argument");
}

TEST_F(HostJobs, AJobIsCancelledWhereverItIsParked) {
  for (const std::string wait : {
           "later();",
           "Co::yield();",
           "(new chan)->pop();",
           "$c = new chan; $c->push(1); $c->push(2);",
           "Minphp\\select([new chan, new chan]);",
           "$w = new Co\\WaitGroup; $w->add(); $w->wait();",
           "$l = new Co\\Lock; go(function () use ($l) { $l->lock(); sleep(100); }); $l->lock();",
           "$a = [1, 2]; usort($a, fn () => sleep(100));",
           "(new Fiber(fn () => sleep(100)))->start();",
           "foreach ((function () { yield sleep(100); })() as $v) {}",
           "Minphp\\deadline(100, fn () => sleep(100));",
           "Co::join([go(fn () => sleep(100))]);",
           "Co\\run(fn () => sleep(100));",
           "$g = new Minphp\\TaskGroup; $g->go(fn () => sleep(100)); $g->wait();",
           "$s = new Scheduler; $s->new_task((function () { yield Scheduler::sleep(100); })()); $s->run();",
           "$s = new Scheduler; $s->new_task((function () { yield sleep(100); })()); $s->run(); sleep(100);",
       }) {
    for (const Seconds grace : {10s, 0s}) {
      begin("try {" + wait + "} finally { echo 'finally'; } echo 'after';");
      *engine.poll();
      EXPECT_EQ(cancel(grace), grace > 0s ? "finally" : "") << wait;
    }
  }
  EXPECT_TRUE(promises.front().resolve(1));
  EXPECT_TRUE(engine.run());
}

TEST_F(HostJobs, AStartedScriptIsCancelled) {
  job = engine.start(*Script::compile({"<?php try { sleep(100); } finally { echo 'finally'; } echo 'after';"}));
  *engine.poll();
  EXPECT_EQ(cancel(), "finally");
}

TEST_F(HostJobs, ItsCoroutinesTasksAndTimersGoToo) {
  begin(R"php(
    go(function () { try { sleep(100); } finally { echo 'child '; } });
    $held = new Noisy('timer ');
    Swoole\Timer::tick(100000, function () use ($held) {});
    unset($held);
    $s = new Scheduler;
    $s->new_task((function () { try { for (;;) yield; } finally { echo 'task '; } })());
    try { $s->run(); } finally { echo 'job'; })php");
  *engine.poll();
  EXPECT_EQ(cancel(), "task timer child job");
  EXPECT_EQ(run("echo count(Swoole\\Timer::list());"), "0");
}

TEST_F(HostJobs, WhatAJobHasLeftBehindCanBeCancelledAndItsResultStays) {
  begin("$held = new Noisy('freed'); Swoole\\Timer::tick(1, function () use ($held) {}); return 5;");
  EXPECT_TRUE(job->cancel(10s));
  EXPECT_EQ(output, "freed");
  EXPECT_FALSE(engine.has_work());
  EXPECT_EQ(*job->result()->as<int>(), 5);
}

TEST_F(HostJobs, AScriptCannotOutliveItsCancellation) {
  for (const std::string body : {
           "try { sleep(100); } finally { for (;;) {} }",
           "try { sleep(100); } finally { sleep(100); }",
           "$f = function () { try { sleep(100); } finally { return; } }; for (;;) $f();",
           "for (;;) try { try { sleep(100); } finally { throw new Exception; } } catch (Exception) {}",
           "$f = function () use (&$f) { try { sleep(100); } finally { go($f); Swoole\\Timer::after(1, $f); } }; $f();",
           "$o = new class { function __destruct() { for (;;) {} } }; sleep(100);",
           "$o = new class { function __destruct() { for (;;) {} } }; Swoole\\Timer::tick(9999, fn () => $o); $o = 0; "
           "sleep(100);",
           "$s = new Scheduler; $s->new_task((function () { try { sleep(100); } finally { for (;;) yield; } })()); "
           "$s->run();",
       }) {
    begin(body);
    *engine.poll();
    EXPECT_EQ(cancel(5ms), "") << body;
  }
}

TEST_F(HostJobs, AnExceptionFromACancelledJobIsReported) {
  begin("try { sleep(100); } finally { throw new LogicException('oops'); }");
  EXPECT_EQ(cancel(), "[Uncaught LogicException: oops]");
}

TEST_F(HostJobs, AJobIsCancelledFromInsideItself) {
  begin(
      "go(function () { try { sleep(100); } finally { echo ' child'; } });"
      "try { cancel_it(); echo 'after'; } finally { echo 'finally'; }");
  EXPECT_EQ(job->result().error().kind, Kind::Cancelled);
  *engine.poll();
  EXPECT_EQ(output, "finally child");
  EXPECT_FALSE(engine.has_work());
}

TEST_F(HostJobs, AJobThatAScriptHasHadCancelledEndsInItsNextTurn) {
  begin("try { sleep(100); } finally { echo 'finally'; }");
  EXPECT_EQ(run("var_export(cancel_it());"), "true");
  *engine.poll();
  EXPECT_EQ(output, "finally");
  EXPECT_EQ(job->result().error().kind, Kind::Cancelled);
}

TEST_F(HostJobs, ACancelledJobCanHandOverButNotLendItsTime) {
  run("$news = new chan; function listen() { echo $GLOBALS['news']->pop(); for (;;) {} }");
  const Job<> other = engine.start("listen");
  begin("try { sleep(100); } finally { $GLOBALS['news']->push('bye '); echo 'gone'; }");
  EXPECT_TRUE(job->cancel(100ms));
  EXPECT_EQ(output, "bye gone");
  EXPECT_FALSE(other.is_done());
}

TEST_F(HostJobs, AHandleOutlivesItsEngine) {
  begin("sleep(100);");
  engine = Engine();
  EXPECT_FALSE(job->cancel());
  EXPECT_TRUE(job->set_limits({.time = 1s}));
  EXPECT_FALSE(job->result());
}

TEST_F(HostJobs, ManyCancelledJobsLeaveNothingBehind) {
  use({.jit = Jit::Off});
  run("function parent_job() { go(fn () => sleep(100)); Swoole\\Timer::after(99999, fn () => 1); later(); }");
  std::size_t warm = 0;
  for (int round = 0; round < 2000; ++round) {
    if (round == 100) warm = engine.memory_used();
    job = engine.start("parent_job");
    *engine.poll();
    cancel();
  }
  EXPECT_LE(engine.memory_used(), warm);
}

TEST_F(HostJobs, AJobThatPassesItsTimeHarmsNoOther) {
  run("function think() { $n = new Noisy('never'); try { for (;;) {} } finally { echo 'never'; } }"
      "function good() { $n = new Noisy('tidy'); Co::sleep(0); return 1; }");
  const auto good = engine.start<int>("good");
  const Job<> npc = engine.start("think");
  *npc.set_limits({.time = 20ms});
  EXPECT_TRUE(engine.run());
  EXPECT_EQ(npc.result().error().kind, Kind::TimeLimit);
  EXPECT_EQ(npc.result().error().message, "Maximum execution time of 0.02 seconds exceeded");
  EXPECT_EQ(*good.result(), 1);
  EXPECT_EQ(output, "tidy");
}

TEST_F(HostJobs, TheTimeAddsUpOverTurnsAndCoversWhatTheJobStarts) {
  for (const std::string body : {
           "for (;;) Co::sleep(0);",
           "go(function () { for (;;) {} }); sleep(100);",
           "Swoole\\Timer::after(1, function () { for (;;) {} }); sleep(100);",
           "$s = new Scheduler; $s->new_task((function () { for (;;) yield; })()); $s->run();",
           "$a = [1, 2]; usort($a, function () { for (;;) {} });",
           "(new Fiber(function () { for (;;) {} }))->start();",
           "Co::set(['hook_flags' => 0]); sleep(100);",
           "ini_set('pcre.backtrack_limit', -1); ini_set('pcre.jit', 0); preg_match('/^(a+)+$/', str_repeat('a', 60) . "
           "'b');",
       }) {
    use({.time_limit = no_time_limit});
    begin(body, {.time = 5ms});
    EXPECT_TRUE(engine.run()) << body;
    EXPECT_EQ(job->result().error().kind, Kind::TimeLimit) << body;
    EXPECT_FALSE(engine.has_work()) << body;
  }
}

TEST_F(HostJobs, WaitingIsNotRunningTime) {
  begin("usleep(400000); for ($n = 0; $n < 2000; $n++) {} return 1;", {.time = 300ms});
  *engine.run();
  EXPECT_TRUE(job->result());
}

TEST_F(HostJobs, ALimitThatNoResultCanCarryIsReported) {
  begin("go(function () { Co::sleep(0); for (;;) {} }); return 1;", {.time = 200ms});
  EXPECT_TRUE(engine.run());
  EXPECT_TRUE(job->result());
  EXPECT_EQ(output, "[Maximum execution time of 0.2 seconds exceeded]");
}

TEST_F(HostJobs, StepsAreExactWhateverElseRuns) {
  const auto rounds_with = [this](Jit jit, int others) {
    use({.jit = jit, .step_limit = no_step_limit});
    run("$n = 0; function other() { for ($i = 0; $i < 3000; $i++) if ($i % 7 == 0) Co::sleep(0); }");
    for (int started = 0; started < others; ++started) engine.start("other");
    begin("go(function () { for (;;) if (++$GLOBALS['n'] % 100 == 0) Co::sleep(0); }); sleep(100);", {.steps = 20'000});
    while (engine.has_work()) EXPECT_TRUE(engine.poll(100us));
    EXPECT_EQ(job->result().error().kind, Kind::StepLimit);
    EXPECT_EQ(job->result().error().message, "Maximum of 20000 steps exceeded");
    return *engine.get<int>("n");
  };
  const int rounds = rounds_with(Jit::Off, 0);
  EXPECT_NEAR(rounds, 20'000, 5);
  EXPECT_EQ(rounds_with(Jit::Off, 3), rounds);
  EXPECT_EQ(rounds_with(Jit::Always, 3), rounds);
}

TEST_F(HostJobs, ItsStepsAreNotTheEntrys) {
  use({.step_limit = 100});
  run("function spin() { for (;;) {} } function few() { for ($n = 0; $n < 50; $n++) {} return $n; }");
  job = engine.start("spin");
  *job->set_limits({.steps = 5000});
  const auto good = engine.start<int>("few");
  EXPECT_TRUE(engine.poll());
  EXPECT_EQ(job->result().error().kind, Kind::StepLimit);
  EXPECT_EQ(*good.result(), 50);
  EXPECT_EQ(engine.eval("spin();").error().message, "Maximum of 100 steps exceeded");
}

TEST_F(HostJobs, GoingBackEndsThemWithoutRunningAnyCode) {
  const int descriptor = *engine.descriptor();
  *engine.checkpoint();
  begin(R"php(
    $held = new Noisy('destructor');
    defer(fn () => print 'defer');
    Swoole\Timer::tick(9999, function () use ($held) {});
    go(function () { $a = [1, 2]; usort($a, fn () => (new Fiber(fn () => sleep(100)))->start()); });
    Co::set(['max_exec_msec' => 1000, 'hook_flags' => SWOOLE_HOOK_SLEEP]);
    $s = new Scheduler;
    $s->new_task((function () { try { yield Scheduler::sleep(100); } finally { echo 'finally'; } })());
    try { $s->run(); } finally { echo 'finally'; })php",
        {.time = 100s});
  const Job<> unstarted = engine.start("time");
  *engine.restore();
  EXPECT_EQ(job->result().error().message, "The engine has gone back to a checkpoint");
  EXPECT_TRUE(unstarted.is_done() && !unstarted.result());
  EXPECT_FALSE(engine.has_work() || job->cancel());
  EXPECT_EQ(*engine.descriptor(), descriptor);
  EXPECT_EQ(
      run("echo go(fn () => 1), count(Swoole\\Timer::list()), Swoole\\Runtime::getHookFlags() & SWOOLE_HOOK_TCP;"),
      "102");
}

TEST_F(HostJobs, AnyMixOfPollsLimitsAndCancellationsEndsCleanly) {
  use({.time_limit = 60s, .jit = Jit::Always, .step_limit = no_step_limit});
  run(R"php(
    $channel = new chan;
    class Acts { public $me; function __construct(public $depth) {} function __destruct() { act($this->depth); } }
    function act($depth) {
      if ($depth-- == 0) return;
      try {
        match (mt_rand(0, 12)) {
          0 => go('act', $depth),
          1 => Swoole\Timer::after(1, 'act', $depth),
          2 => Co::sleep(0),
          3 => $GLOBALS['channel']->push(1, 0.001),
          4 => $GLOBALS['channel']->pop(0.001),
          5 => (new Fiber('act'))->start($depth),
          6 => new Acts($depth),
          7 => (function () use ($depth) { $a = [1, 2]; usort($a, fn () => (int) act($depth)); })(),
          8 => (function () { for ($n = 0; $n < 3000; $n++) {} })(),
          9 => (function () use ($depth) { $g = new Minphp\TaskGroup; $g->go('act', $depth); $g->wait(); })(),
          10 => (function () use ($depth) {
            $s = new Scheduler;
            $s->new_task((function () use ($depth) { try { yield act($depth); } finally { act($depth); } })());
            $s->run();
          })(),
          11 => (function () use ($depth) { $o = new Acts($depth); $o->me = $o; $o = null; gc_collect_cycles(); })(),
          12 => cancel_it(),
        };
      } finally {
        act($depth);
      }
    }
    mt_srand(1);)php");
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::vector<Job<>> jobs;
  for (int round = 0; round < 600; ++round) {
    jobs.push_back(engine.start("act", 7));
    if (random() % 3 == 0) *jobs.back().set_limits({.steps = 1 + (random() % 4000)});
    if (random() % 5 == 0) *jobs.back().set_limits({.time = 1us * (1 + (random() % 300))});
    job = jobs[jobs.size() - 1 - (random() % std::min<std::size_t>(jobs.size(), 6))];
    if (random() % 4 == 0) job->cancel(random() % 2 == 0 ? 0s : 1s);
    const Result<void> polled = random() % 4 == 0 ? engine.poll() : engine.poll(1us * (random() % 400));
    ASSERT_TRUE(polled) << polled.error().to_string();
  }
  for (const Job<>& each : jobs) each.cancel(0s);
  EXPECT_FALSE(engine.has_work());
  EXPECT_TRUE(std::ranges::all_of(jobs, &Job<>::is_done));
  output.clear();
  EXPECT_EQ(run("new Noisy('destructors run');"), "destructors run");
}

TEST_F(HostJobs, StepsNeedAnEngineThatCountsThem) {
  job = engine.start("time");
  EXPECT_EQ(job->set_limits({.steps = 10}).error().kind, Kind::Usage);
}

}  // namespace
}  // namespace embed_test
