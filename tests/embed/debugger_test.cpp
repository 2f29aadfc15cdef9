#include <gtest/gtest.h>
#include <minphp/debugger.h>
#include <sys/wait.h>

#include <filesystem>
#include <fstream>
#include <thread>

namespace {

using namespace std::chrono_literals;
using minphp::Debugger;
using minphp::Engine;
using Lines = std::vector<int>;
using State = Debugger::BreakpointStatus::State;
using Step = Debugger::Step;
using Stop = Debugger::Stop;
using Texts = std::vector<std::string>;

TEST(Debugger, StopsAtABreakpointAndShowsTheVariables) {
  minphp::Engine engine;
  std::string seen;
  const auto look = [&](minphp::Debugger::Stop& stop) {
    seen = stop.frame.function + ": " + stop.evaluate(stop.frame.id, "$price * $count")->text;
  };
  minphp::Debugger debugger = *minphp::Debugger::attach(engine, {.on_stop = look});
  *debugger.add({.function = "total", .condition = "$count > 1"});
  *engine.eval("function total($price, $count) { return $price * $count; } total(5, 1); total(7, 3);");
  EXPECT_EQ(seen, "total: 21");
}

// A script's first line is the one after R"(.
class Debugging : public testing::Test {
 protected:
  explicit Debugging(minphp::Options options = {}) : engine(with_output(std::move(options))) { attach(); }

  void attach() {
    debugger = *Debugger::attach(engine, {.on_stop = [this](Stop& stop) { stopped(stop); },
                                          .on_log = [this](std::string_view text) { log.emplace_back(text); },
                                          .on_breakpoint = [this](const auto& status) { moves.push_back(status); }});
  }
  static minphp::Source source_of(const std::string& code) {
    return {code.substr(code.starts_with('\n') ? 1 : 0), "test.php", minphp::Source::Kind::Code};
  }
  minphp::Result<minphp::Value> try_to_run(const std::string& code) {
    return engine.run(*minphp::Script::compile(source_of(code)));
  }
  void run(const std::string& code) { *try_to_run(code); }
  int break_at(int line) { return debugger->add({.file = "test.php", .line = line})->id; }

  // The lines at which it stops, from a breakpoint on. Each letter is a step: in, over (next) or out.
  Lines walk(int line, std::string steps, const std::string& code) {
    const int id = break_at(line);
    on_stop = [&](Stop& stop) {
      if (lines.size() == 1) *debugger->remove(id);
      if (lines.size() > steps.size()) return;
      const char letter = steps[lines.size() - 1];
      stop.step(letter == 'i' ? Step::In : letter == 'n' ? Step::Over : Step::Out);
    };
    run(code);
    on_stop = nullptr;
    return lines;
  }
  // Stops once, at that line.
  void look(int line, const std::string& code, std::function<void(Stop&)> handler) {
    break_at(line);
    on_stop = std::move(handler);
    run(code);
    EXPECT_EQ(lines, Lines{line});
  }

  static Texts shown(Stop& stop, int id, std::size_t start = 0, std::size_t count = SIZE_MAX) {
    Texts texts;
    for (const Debugger::Variable& each : *stop.children(id, start, count))
      texts.push_back(each.name + "=" + each.text);
    return texts;
  }
  static int named(const std::vector<Debugger::Variable>& variables, const std::string& name) {
    for (const Debugger::Variable& each : variables) {
      if (each.name == name) return each.id;
    }
    return -1;
  }
  // A scope of the innermost frame, or what the rest of the path leads to from there.
  static int find(Stop& stop, const Texts& path) {
    int id = named(*stop.scopes(stop.frame.id), path[0]);
    for (std::size_t i = 1; i < path.size(); ++i) id = named(*stop.children(id), path[i]);
    return id;
  }
  static std::string value(Stop& stop, const std::string& code) {
    const auto result = stop.evaluate(stop.frame.id, code);
    return result ? result->text : result.error().message;
  }
  static std::string stack(Stop& stop, std::int64_t thread) {
    std::string text;
    for (const Debugger::Frame& frame : *stop.stack(thread))
      text += (text.empty() ? "" : " ") + frame.function + ":" + std::to_string(frame.line);
    return text;
  }

  std::string output;
  Lines lines;
  Texts log;
  std::vector<Debugger::BreakpointStatus> moves;
  std::function<void(Stop&)> on_stop;
  Engine engine;
  std::optional<Debugger> debugger;

 private:
  minphp::Options with_output(minphp::Options options) {
    options.on_output = [this](std::string_view bytes) { output += bytes; };
    return options;
  }
  void stopped(Stop& stop) {
    lines.push_back(stop.frame.line);
    if (on_stop) on_stop(stop);
  }
};

TEST_F(Debugging, ABreakpointMovesToTheNextLineWithCodeOnceItsFileIsLoaded) {
  const int id = break_at(2);
  const int beyond = break_at(40);
  EXPECT_EQ(debugger->status(id)->state, State::Pending);
  run("$a = 1;\n// nothing\n\n$b = 2;");
  EXPECT_EQ(lines, Lines{4});
  ASSERT_EQ(moves.size(), 2);
  EXPECT_EQ(moves[0].line, 4);
  EXPECT_EQ(moves[0].state, State::Set);
  EXPECT_EQ(debugger->status(beyond)->state, State::NoCode);
  EXPECT_EQ(debugger->add({.file = "test.php", .line = 3})->line, 4);
}

TEST_F(Debugging, ABreakpointFindsItsFileThroughALink) {
  const std::filesystem::path folder = testing::TempDir() + "debugger_" + std::to_string(getpid());
  std::filesystem::create_directories(folder);
  std::ofstream(folder / "real.php") << "\xef\xbb\xbf<?php\r\n\r\n$a = 1;";
  std::filesystem::create_symlink("real.php", folder / "link.php");
  *debugger->add({.file = folder / "link.php", .line = 2});
  *engine.run_file(folder / "real.php");
  std::filesystem::remove_all(folder);
  EXPECT_EQ(lines, Lines{3});
}

TEST_F(Debugging, ALineIsHitOnceForEachTimeThatItRuns) {
  for (const int line : {3, 4, 6, 8, 12}) break_at(line);
  run(R"(
function f($a, $b = 0) { return $a; }
function one() { yield 1; }
foreach ([1, 2] as $n) {
  f(
    f($n), f(2));
  if ($n > 5) echo
    "never" . f(1);
  if ($n > 5) { echo "never"; }
}
for ($i = 0; $i < 2; $i++) { $g = one(); f($g->current()); $g = one();
  $last = $i; }
$g->current();)");
  EXPECT_EQ(lines, (Lines{3, 4, 6, 8, 3, 4, 6, 8, 3, 12}));
}

TEST_F(Debugging, ACallThatStartsAGeneratorIsOneHit) {
  break_at(4);
  run("function one() { yield 1; }\nforeach ([1, 2, 3] as $n) {\n$g = one();\n$g->current();\n}");
  EXPECT_EQ(lines, (Lines{4, 4, 4}));
}

TEST_F(Debugging, FunctionBreakpointsSeeGettersConstructorsAndGenerators) {
  for (const char* name : {"\\app\\Point::X", "App\\Point::__construct", "App\\items", "App\\spin"})
    *debugger->add({.function = name});
  run(R"(
namespace App;
class Point { function __construct(private int $x) {}
  function x() { return $this->x; } }
function items() {
  yield 1; yield 2; }
function spin($n) { do { $n--; } while ($n > 0); }
for ($i = 0; $i < 3; $i++) (new Point($i))->x();
foreach (items() as $item);
spin(3);)");
  EXPECT_EQ(lines, (Lines{2, 3, 2, 3, 2, 3, 5, 6}));
}

TEST_F(Debugging, ConditionsAndHitCountsChooseTheRounds) {
  const int id = debugger->add({.file = "test.php", .line = 2, .condition = "$i % 2", .hits = {2, 8, 3}})->id;
  Texts rounds;
  on_stop = [&](Stop& stop) {
    rounds.push_back(value(stop, "$i"));
    EXPECT_EQ(stop.breakpoints, std::vector{id});
  };
  run("for ($i = 0; $i < 20; $i++) {\n$x = $i;\n}");
  EXPECT_EQ(rounds, (Texts{"5", "11"}));
  EXPECT_EQ(debugger->status(id)->hits, 10);
}

TEST_F(Debugging, AConditionThatFailsStopsAndSaysWhy) {
  *debugger->add({.file = "test.php", .line = 1, .condition = "missing()"});
  std::string problem;
  on_stop = [&](Stop& stop) { problem = stop.error->message; };
  run("echo 'on';");
  EXPECT_EQ(problem, "Call to undefined function missing()");
  EXPECT_EQ(output, "on");
}

TEST_F(Debugging, ALogPointFillsInItsMessageAndDoesNotStop) {
  *debugger->add({.file = "test.php", .line = 2, .log = "{$word} {match (1) { 1 => [$word] }} {1 % 0} {open"});
  run("foreach (['a', 'b'] as $word) {\n$x = 1;\n}");
  EXPECT_EQ(log, (Texts{"a array(1) <Modulo by zero> {open", "b array(1) <Modulo by zero> {open"}));
  EXPECT_EQ(lines, Lines{});
}

TEST_F(Debugging, MisuseIsAnError) {
  EXPECT_FALSE(debugger->add({.file = "test.php"}));
  EXPECT_FALSE(debugger->add({.file = "test.php", .line = 1, .function = "f"}));
  EXPECT_FALSE(debugger->add({.function = "f", .hits = {.every = 0}}));
  EXPECT_EQ(debugger->remove(9).error().message, "There is no breakpoint 9");
  EXPECT_EQ(Debugger::attach(engine, {}).error().message, "The engine has a debugger already");
  look(1, "$a = 1;", [](Stop& stop) {
    for (const int id : {-1, 77, 78}) {
      EXPECT_FALSE(stop.stack(id) || stop.scopes(id) || stop.children(id) || stop.set(id, "$a", "1") ||
                   stop.evaluate(id, "1") || stop.step(Step::In, id));
    }
  });
}

constexpr const char* throwing = R"(
function fail($n) {
  throw new LogicException("no $n");
}
try { fail(1); } catch (TypeError | LogicException) {}
try { array_map('intdiv', [1], [0]); } catch (Error $e) {}
function sorted($list) {
  try { usort($list, fn() => fail(2)); } catch (TypeError $e) {} finally { $list = 1; }
}
sorted([1, 2]);)";

TEST_F(Debugging, EachExceptionStopsOnceWhereItIsThrown) {
  debugger->stop_on(Debugger::Exceptions::All);
  Texts messages;
  on_stop = [&](Stop& stop) { messages.push_back(stop.error->message); };
  EXPECT_EQ(try_to_run(throwing).error().message, "no 2");
  EXPECT_EQ(lines, (Lines{2, 5, 2}));
  EXPECT_EQ(messages, (Texts{"no 1", "Division by zero", "no 2"}));
}

TEST_F(Debugging, AnUncaughtExceptionStopsWhileItsFramesAreThere) {
  debugger->stop_on(Debugger::Exceptions::Uncaught);
  on_stop = [&](Stop& stop) {
    EXPECT_EQ(stop.reason, Stop::Reason::Exception);
    EXPECT_EQ(value(stop, "$n"), "2");
    EXPECT_EQ(stack(stop, stop.thread), "fail:2 {closure:sorted():7}:7 usort:0 sorted:7 {main}:9");
  };
  EXPECT_EQ(try_to_run(throwing).error().class_name, "LogicException");
  EXPECT_EQ(lines, Lines{2});
}

TEST_F(Debugging, ACatchAroundYieldFromOrAFiberCounts) {
  debugger->stop_on(Debugger::Exceptions::Uncaught);
  run(R"(
function inner() { yield 1; throw new Exception; }
function outer() { try { yield from inner(); } catch (Exception) { echo 'a'; } }
foreach (outer() as $x);
try { (new Fiber(fn() => throw new Exception))->start(); } catch (Throwable) { echo 'b'; })");
  EXPECT_EQ(output, "ab");
  EXPECT_EQ(lines, Lines{});
}

TEST_F(Debugging, AnotherThreadPausesALoop) {
  std::thread pauser;
  *engine.define("started", [&] { pauser = std::thread([this] { debugger->pause(); }); });
  on_stop = [](Stop& stop) {
    EXPECT_EQ(stop.reason, Stop::Reason::Pause);
    *stop.evaluate(0, "$goes = false");
  };
  run("$goes = true; started(); while ($goes);");
  pauser.join();
  EXPECT_EQ(lines, Lines{1});
}

constexpr const char* calling = R"(
function twice($n) {
  $n *= 2;
  return $n;
}
$a = twice(1);
$b = twice(twice(2));
$c = array_map('twice', [1, 2]);
$d = 0;)";

TEST_F(Debugging, StepOverPassesCalls) { EXPECT_EQ(walk(5, "nnn", calling), (Lines{5, 6, 7, 8})); }
TEST_F(Debugging, StepInEntersEachCall) { EXPECT_EQ(walk(6, "iiiiii", calling), (Lines{6, 2, 3, 6, 2, 3, 7})); }
TEST_F(Debugging, StepOutGoesToTheCaller) { EXPECT_EQ(walk(6, "ioio", calling), (Lines{6, 2, 6, 2, 7})); }
TEST_F(Debugging, StepsDoNotShowHiddenFunctions) { EXPECT_EQ(walk(7, "iiio", calling), (Lines{7, 2, 3, 2, 8})); }

TEST_F(Debugging, StepOverPassesARecursiveCall) {
  EXPECT_EQ(walk(2, "nn", "function f($n) {\nif ($n) f($n - 1);\necho $n;\n}\nf(2);"), (Lines{2, 3, 4}));
  EXPECT_EQ(output, "012");
}

TEST_F(Debugging, AStepFollowsAnExceptionToItsCatch) {
  EXPECT_EQ(walk(2, "nn", "function f() {\nthrow new Exception;\n}\ntry { f(); }\ncatch (Exception) {\necho 1; }"),
            (Lines{2, 5, 6}));
}

constexpr const char* yielding = R"(
function inner() {
  yield 1;
  yield 2;
}
function outer() {
  yield from inner();
  yield 3;
}
foreach (outer() as $n) {
  echo $n;
}
echo 'end';)";

TEST_F(Debugging, StepOverAYieldStaysInTheGenerator) { EXPECT_EQ(walk(2, "nnnn", yielding), (Lines{2, 3, 4, 6, 7})); }
TEST_F(Debugging, StepInFollowsAYield) { EXPECT_EQ(walk(2, "iii", yielding), (Lines{2, 10, 9, 3})); }
TEST_F(Debugging, StepOutOfAGeneratorGoesToItsConsumer) { EXPECT_EQ(walk(2, "onn", yielding), (Lines{2, 10, 9, 10})); }

constexpr const char* switching = R"(
$fiber = new Fiber(function () {
  Fiber::suspend();
  echo 'f';
});
$fiber->start();
$fiber->resume();
Co\run(function () {
  go(function () { for ($i = 0; $i < 3; $i++) Co::sleep(0.001); });
  Co::sleep(0.002);
  echo 'c';
});)";

TEST_F(Debugging, StepOverStaysInAFiber) { EXPECT_EQ(walk(2, "nnn", switching), (Lines{2, 3, 4, 7})); }
TEST_F(Debugging, StepInEntersAndLeavesAFiber) { EXPECT_EQ(walk(5, "iii", switching), (Lines{5, 2, 6, 3})); }
TEST_F(Debugging, StepOverStaysInACoroutine) { EXPECT_EQ(walk(9, "n", switching), (Lines{9, 10})); }
TEST_F(Debugging, StepInIgnoresOtherCoroutines) { EXPECT_EQ(walk(9, "i", switching), (Lines{9, 10})); }
TEST_F(Debugging, StepInEntersANewCoroutine) { EXPECT_EQ(walk(7, "i", switching), (Lines{7, 8})); }

TEST_F(Debugging, AStepPastTheEndOfACallStopsInTheNext) {
  run("function tick() {\nreturn 1;\n}");
  debugger->pause();
  on_stop = [](Stop& stop) { stop.step(Step::Out); };
  *engine.call("tick");
  *engine.call("tick");
  EXPECT_EQ(lines, (Lines{2, 2}));
}

TEST_F(Debugging, EveryCoroutineFiberAndGeneratorHasAStack) {
  look(11, R"(
function inner($own) { yield 1; }
function outer() { yield from inner('deep'); }
function waits($own) { Co::sleep(0.001); }
function task($own) { yield; }
$generator = outer();
$generator->current();
$fiber = new Fiber(fn($own) => Fiber::suspend());
$fiber->start('fiber');
go('waits', 'asleep');
foreach (outer() as $x) go(function () {
  $here = 1;
});)",
       [](Stop& stop) {
         Texts stacks;
         Texts variables;
         for (const Debugger::Thread& thread : stop.threads()) {
           stacks.push_back(stack(stop, thread.id));
           variables.push_back(stop.evaluate(stop.stack(thread.id)->front().id, "$own")->text);
         }
         EXPECT_EQ(stacks, (Texts{"go:0 {main}:10", "Swoole\\Coroutine::sleep:0 waits:3", "{closure:test.php:10}:11",
                                  "Fiber::suspend:0 {closure:test.php:7}:7", "inner:1 outer:2", "inner:1 outer:2"}));
         EXPECT_EQ(variables, (Texts{"null", "\"asleep\"", "null", "\"fiber\"", "\"deep\"", "\"deep\""}));
         EXPECT_EQ(stop.threads()[2].id, stop.thread);
         EXPECT_EQ(stop.stack(stop.threads()[4].id, 1, 5)->at(0).function, "outer");
       });
}

TEST_F(Debugging, ARunningGeneratorLiesOnItsConsumersStack) {
  look(3, yielding, [](Stop& stop) {
    EXPECT_EQ(stack(stop, stop.thread), "inner:3 outer:6 {main}:9");
    EXPECT_EQ(stop.threads().size(), 1);
  });
}

TEST_F(Debugging, ASuspendedGeneratorCanBeStepped) {
  break_at(4);
  on_stop = [this](Stop& stop) {
    if (lines.size() == 1) *stop.step(Step::Over, stop.threads().back().id);
  };
  run("function g() { yield 1;\necho 1; }\n$g = g(); $g->current();\necho 0;\n$g->next();");
  EXPECT_EQ(lines, (Lines{4, 2}));
}

constexpr const char* holding = R"(
enum Suit { case Hearts; }
class Base { private $secret = 1; }
class Box extends Base {
  public static int $count = 3;
  private $secret = 2;
  protected int $size = 4;
  public int $hooked = 5 { get { echo 'hook'; return $this->hooked; } }
  function __construct(public readonly array $fixed = [1]) {}
  function __get($name) { echo 'magic'; }
  function __debugInfo() { echo 'magic'; return []; }
  function __toString() { echo 'magic'; return ''; }
  function show($text, ...$rest) {
    static $calls = 7;
    $nested = $copy = ['list' => [1.0, null], 5 => Suit::Hearts];
    echo json_encode([$text, $nested['list'], $copy['list'], $calls, self::$count, $this->size, $GLOBALS['top']]);
  }
}
$top = true;
(new Box)->show("é\n\xff\"$", 8);)";

TEST_F(Debugging, VariablesAreShownWithoutRunningTheScript) {
  look(15, holding, [this](Stop& stop) {
    EXPECT_EQ(shown(stop, find(stop, {"Locals"})), (Texts{"$this=Box #1", R"($text="é\n\xFF\"\$")", "$rest=array(1)",
                                                          "$calls=7", "$nested=array(2)", "$copy=array(2)"}));
    EXPECT_EQ(shown(stop, find(stop, {"Locals", "$this"})),
              (Texts{"secret (Base)=1", "secret=2", "size=4", "hooked=5", "fixed=array(1)"}));
    EXPECT_EQ(shown(stop, find(stop, {"Locals", "$nested"})), (Texts{"\"list\"=array(2)", "5=Suit::Hearts"}));
    EXPECT_EQ(shown(stop, find(stop, {"Locals", "$nested", "\"list\""})), (Texts{"0=1.0", "1=null"}));
    EXPECT_EQ(shown(stop, find(stop, {"Statics"})), (Texts{"$calls=7", "Box::$count=3"}));
    EXPECT_EQ(shown(stop, find(stop, {"Globals"})), Texts{"$top=true"});
    *stop.evaluate(stop.frame.id, "$text = ''");
    EXPECT_EQ(output, "");
  });
}

TEST_F(Debugging, VariablesCanBeSet) {
  look(15, holding, [](Stop& stop) {
    const int list = find(stop, {"Locals", "$nested", "\"list\""});
    EXPECT_EQ(stop.set(list, "1", "$calls + 1")->text, "8");
    EXPECT_EQ(shown(stop, list), (Texts{"0=1.0", "1=8"}));
    *stop.set(find(stop, {"Locals"}), "$text", "'new'");
    *stop.set(find(stop, {"Statics"}), "$calls", "70");
    *stop.set(find(stop, {"Statics"}), "Box::$count", "30");
    *stop.set(find(stop, {"Globals"}), "$top", "0");
    const int box = find(stop, {"Locals", "$this"});
    EXPECT_EQ(stop.set(box, "size", "'40'")->text, "40");
    EXPECT_EQ(stop.set(box, "size", "[]").error().class_name, "TypeError");
    EXPECT_EQ(stop.set(find(stop, {"Locals", "$this", "fixed"}), "0", "2").error().message,
              "Cannot modify readonly property $fixed");
    EXPECT_EQ(stop.set(find(stop, {"Locals"}), "$this", "2").error().message, "Cannot modify $this");
    EXPECT_EQ(stop.set(box, "other", "2").error().message, "There is nothing named other");
    EXPECT_FALSE(stop.set(stop.evaluate(0, "[1]")->id, "0", "2"));
  });
  EXPECT_EQ(output, R"(["new",[1,8],[1,null],70,30,40,0])");
}

TEST_F(Debugging, LargeValuesComeInPages) {
  look(2, "$big = range(0, 999999); $holed = [1, 2, 3, 4]; unset($holed[1]); $long = str_repeat('x', 5000);\necho 1;",
       [](Stop& stop) {
         const Debugger::Variable big = *stop.evaluate(0, "$big");
         EXPECT_EQ(big.size, 1'000'000);
         EXPECT_EQ(shown(stop, big.id, 999'998, 5), (Texts{"999998=999998", "999999=999999"}));
         EXPECT_EQ(shown(stop, big.id, 1'000'000), Texts{});
         EXPECT_EQ(shown(stop, find(stop, {"Globals", "$holed"}), 1, 1), Texts{"2=3"});
         EXPECT_TRUE(value(stop, "$long").ends_with("x... (904 more bytes)\""));
         EXPECT_EQ(shown(stop, stop.evaluate(0, "new ArrayObject([1])")->id), Texts{"storage=array(1)"});
       });
}

TEST_F(Debugging, CodeRunsInAnyFrameWithItsClassAndNamespace) {
  look(4, R"(
namespace App;
function helper() { return 'mine'; }
class A { private $p = 1; function inner($v) {
  echo $v; } }
function outer($w) { (new A)->inner(2); echo $w, eval('return $added;'); }
outer(3);)",
       [](Stop& stop) {
         EXPECT_EQ(value(stop, "helper() . $this->p . $v . static::class;"), R"("mine12App\\A")");
         EXPECT_EQ(value(stop, "$v++; $v++; return $v;"), "4");
         *stop.evaluate(stop.stack(stop.thread)->at(1).id, "$w = 5; $added = 6;");
       });
  EXPECT_EQ(output, "456");
}

TEST_F(Debugging, WhatGoesWrongInEvaluatedCodeDoesNotReachTheScript) {
  look(4, R"(
class D { function __destruct() { echo 'destroyed'; } }
set_error_handler(function () { echo 'handler'; });
Co\run(function () { $d = new D; go(function () { Co::sleep(0.001); echo 'other '; });
  var_export(error_get_last()); echo ' '; Co::sleep(0.005);
});)",
       [](Stop& stop) {
         EXPECT_EQ(value(stop, "$undefined"), "null");
         EXPECT_EQ(stop.evaluate(0, "1 +").error().class_name, "ParseError");
         EXPECT_EQ(value(stop, "throw new Exception('thrown')"), "thrown");
         EXPECT_EQ(stop.evaluate(0, "exit(3)").error().kind, minphp::Error::Kind::Exit);
         EXPECT_EQ(stop.evaluate(0, "str_repeat('x', 1 << 30)").error().kind, minphp::Error::Kind::MemoryLimit);
         EXPECT_EQ(value(stop, "Co::sleep(0.01)"), "The debugger's code cannot wait");
       });
  EXPECT_EQ(output, "NULL other destroyed");
}

TEST_F(Debugging, NoCoroutineIsPreemptedWhileItIsStopped) {
  look(3, R"(
Co::set(['enable_preemptive_scheduler' => true]);
go(function () { go(function () { Co::sleep(0.001); echo 'other'; });
  $a = 1;
});)",
       [this](Stop& stop) {
         *stop.evaluate(0, "for ($end = hrtime(true) + 50_000_000; hrtime(true) < $end;);");
         EXPECT_EQ(output, "");
       });
}

TEST_F(Debugging, ADeadlineThatPassesDuringEvaluatedCodeReachesTheScript) {
  look(
      2,
      "go(function () { try { Co::setTimeLimit(0.2);\n$a = 1;\nCo::sleep(2); } catch (Exception) { echo 'late'; }\n});",
      [](Stop& stop) {
        EXPECT_EQ(value(stop, "for ($end = hrtime(true) + 250_000_000; hrtime(true) < $end;);"), "null");
      });
  *engine.run();
  EXPECT_EQ(output, "late");
}

TEST_F(Debugging, EvaluatedCodeThatDoesNotEndIsStopped) {
  look(1, "echo 'on';",
       [](Stop& stop) { EXPECT_EQ(value(stop, "for (;;);"), "Maximum execution time of 5 seconds exceeded"); });
  EXPECT_EQ(output, "on");
}

TEST_F(Debugging, TasksAndIteratorsShowOnlyTheScriptsFrames) {
  look(3, R"(
class Items implements Iterator { function rewind(): void {} function next(): void {} function key(): int { return 0; }
  function valid(): bool {
    return false; }
  function current(): int { return 0; } }
function waits() { yield; }
function outer() { yield from waits(); }
function walks() { foreach (new Items as $item); yield; }
$scheduler = new Scheduler; $scheduler->spawn(outer()); $scheduler->spawn(walks()); $scheduler->run();)",
       [](Stop& stop) {
         const std::vector<Debugger::Thread> threads = stop.threads();
         ASSERT_EQ(threads.size(), 3);
         EXPECT_EQ(stack(stop, threads[1].id), "waits:5 outer:6");
         EXPECT_TRUE(stack(stop, stop.thread).starts_with("Items::valid:3 walks:7"));
       });
}

TEST_F(Debugging, AChildOfForkDoesNotStop) {
  break_at(1);
  const pid_t child = fork();
  run("$a = 1;");
  if (child == 0) _exit(static_cast<int>(lines.size()));
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(lines, Lines{1});
}

TEST_F(Debugging, AFrameThatEvaluatedCodeEndsIsAnError) {
  look(2, "function g($a) { yield 1; } $g = g(1); $g->current();\necho 1;", [](Stop& stop) {
    const int frame = stop.stack(stop.threads().back().id)->front().id;
    const int locals = stop.scopes(frame)->front().id;
    *stop.evaluate(frame, "$a = 2; $GLOBALS['g']->next(); unset($GLOBALS['g']);");
    EXPECT_EQ(stop.evaluate(frame, "$a").error().message, "The frame has ended");
    EXPECT_EQ(stop.children(locals).error().message, "The frame has ended");
  });
}

TEST_F(Debugging, TimeSpentStoppedIsNotTheScripts) {
  engine.set_time_limit(300ms);
  look(2, "for ($i = 0; $i < 1000; $i++);\n$a = 1;\nfor ($i = 0; $i < 1000; $i++);",
       [](Stop& /*stop*/) { std::this_thread::sleep_for(400ms); });
}

TEST_F(Debugging, StopsDoNotLiftTheTimeLimit) {
  engine.set_time_limit(20ms);
  break_at(2);
  EXPECT_EQ(try_to_run("for (;;) {\nfor ($i = 0; $i < 99; $i++); }").error().kind, minphp::Error::Kind::TimeLimit);
}

TEST_F(Debugging, AHandlerCanEndTheScript) {
  break_at(2);
  on_stop = [this](Stop& /*stop*/) { engine.interrupt(); };
  EXPECT_EQ(try_to_run("echo 1;\necho 2;").error().kind, minphp::Error::Kind::Interrupted);
  on_stop = [](Stop& /*stop*/) { throw std::runtime_error("from the host"); };
  EXPECT_EQ(try_to_run("echo 3;\necho 4;").error().message, "from the host");
  EXPECT_EQ(output, "13");
}

TEST_F(Debugging, AHandlerCanUseTheEngineAndDestroyTheDebugger) {
  break_at(3);
  look(2, "function f() { return 1; }\necho f();\necho 2;", [this](Stop& stop) {
    EXPECT_EQ(*engine.call<int>("f"), 1);
    debugger.reset();
    EXPECT_EQ(value(stop, "f()"), "1");
  });
  EXPECT_EQ(output, "12");
}

TEST_F(Debugging, TheEngineMayGoFirst) {
  break_at(2);
  run("register_shutdown_function(function () {\necho 'last'; });");
  lines.clear();
  engine = Engine();
  EXPECT_EQ(lines, Lines{2});
  EXPECT_TRUE(debugger->add({.function = "f"}));
}

TEST_F(Debugging, BreakpointsOutlastCodeThatIsFreed) {
  break_at(2);
  for (int round = 0; round < 300; ++round)
    run("$a = '" + std::string(20'000, 'x') + "';\n$b = " + std::to_string(round) + ";");
  EXPECT_EQ(lines, Lines(300, 2));
}

TEST_F(Debugging, BreakpointsOutlastARestore) {
  debugger.reset();
  *engine.checkpoint();
  attach();
  break_at(2);
  on_stop = [](Stop& stop) { *stop.evaluate(stop.frame.id, "$n *= 2"); };
  const minphp::Script script =
      *minphp::Script::compile(source_of("function f($n) {\nreturn strlen($n) + $n; }\nreturn f(4);"));
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(*engine.run<int>(script), 9);
    *engine.restore();
  }
  EXPECT_EQ(lines, Lines(3, 2));
}

TEST_F(Debugging, BreakpointsFollowAReload) {
  run("function f() {\n$a = 1;\n\nreturn $a; }\nfunction g() { yield;\nyield; }");
  *engine.eval("f(); $old = g(); $old->current();");
  const int id = break_at(3);
  EXPECT_EQ(debugger->status(id)->line, 4);
  *engine.reload(source_of("function f() {\n$a = 1;\n$a++;\nreturn $a; }\nfunction g() { yield 1;\nyield 2; }"));
  EXPECT_EQ(*engine.call<int>("f"), 2);
  EXPECT_EQ(debugger->status(id)->line, 3);
  debugger.reset();
  attach();
  EXPECT_EQ(debugger->status(break_at(3))->line, 3);
  break_at(6);
  *engine.eval("$old->next();");
  EXPECT_EQ(lines, (Lines{3, 6}));
}

class DebuggingCountedCode : public Debugging {
 protected:
  DebuggingCountedCode() : Debugging({.step_limit = 100}) {}
};

TEST_F(DebuggingCountedCode, StepsEndAtTheSameLines) {
  EXPECT_EQ(walk(6, "iiiiii", calling), (Lines{6, 2, 3, 6, 2, 3, 7}));
}

TEST_F(DebuggingCountedCode, TheDebuggersCodeTakesNoSteps) {
  const std::string code = "function spin($n) {\ndo { $n--; } while ($n > 0); } spin(5); spin(5);";
  *debugger->add({.function = "spin", .condition = "(function () { for ($i = 0; $i < 500; $i++); return true; })()"});
  on_stop = [](Stop& stop) { *stop.evaluate(0, "spin(500)"); };
  run(code);
  EXPECT_EQ(lines, (Lines{2, 2}));
  Engine plain({.step_limit = 100});
  *plain.eval(code);
  EXPECT_EQ(engine.steps_used(), plain.steps_used());
}

class DebuggingHotCode : public Debugging {
 protected:
  DebuggingHotCode() : Debugging({.time_limit = minphp::no_time_limit, .jit = minphp::Jit::Always}) {}
};

TEST_F(DebuggingHotCode, AttachesToCompiledCodeAndParkedCoroutinesAndDetachesAgain) {
  debugger.reset();
  run(R"(
function square($n) {
  return $n * $n + strlen("x") - 1; }
function sum($count) { for ($sum = $i = 0; $i < $count; $i++) $sum += square($i); return $sum; }
function numbers() { for ($i = 0;; $i++) yield square($i); }
$numbers = numbers();
function pull($count) { global $numbers; while ($count--) $numbers->next(); }
$fiber = new Fiber(function () { for (;;) { $pair = [1, 2];
  usort($pair, fn($a, $b) => Fiber::suspend() ?? 0); for ($i = 0; $i < 300; $i++) if ($i >= 100) square($i); } });
$fiber->start();
function turn($count) { global $fiber; while ($count--) $fiber->resume(); })");
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(*engine.eval<int>("pull(500); turn(50); return sum(1000);"), 332'833'500);
    attach();
    break_at(2);
    lines.clear();
    EXPECT_EQ(*engine.eval<int>("pull(2); turn(2); return sum(4);"), 14);
    EXPECT_EQ(lines.size(), 406);
    debugger.reset();
  }
}

}  // namespace
