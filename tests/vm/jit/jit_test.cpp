// That hot code is compiled, and what becomes of machine code in a long-lived host.
#include <sys/wait.h>
#include <unistd.h>

#include <regex>
#include <sstream>
#include <thread>

#include "tests/support/engine_fixture.h"
#include "tests/support/phpt.h"

namespace embed_test {
namespace {

class Compiled : public testing::Test {
 protected:
  struct Report {
    // The number on the counters' line with this label.
    [[nodiscard]] long counter(const std::string& label) const {
      const std::size_t at = log.find("\n" + label + " ");
      return at == std::string::npos ? 0 : std::stol(log.substr(at + label.size() + 2));
    }

    [[nodiscard]] long handler_calls() const {
      std::istringstream lines(log.substr(log.find("handlers called:\n")));
      long calls = 0;
      for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("  ")) calls += std::stol(line);
      }
      return calls;
    }

    // How often anything but machine code has had to do the work.
    [[nodiscard]] long slow_steps() const {
      return handler_calls() + counter("exits") + counter("observed") + counter("left for cold code") +
             counter("left for lack of room");
    }

    // The IR of the last region of hot(), after all passes.
    [[nodiscard]] std::string final_ir() const {
      const std::size_t start = log.rfind("\n; hot:");
      return start == std::string::npos ? "" : log.substr(start, log.find("\n\n", start) - start);
    }

    std::string output;
    std::string log = "\n";
  };

  // By default it compiles at once, since Jit::Auto goes by the clock.
  static Report run(const std::string& code, Options options = {.jit = Jit::Always}) {
    Report report;
    options.time_limit = no_time_limit;
    options.settings.push_back({"minphp.jit_counters", "1"});
    options.on_output = [&](std::string_view bytes) { report.output += bytes; };
    options.on_log = [&](std::string_view bytes) { report.log += bytes; };
    *Engine(options).eval<void>(code);
    return report;
  }

  static Report run_with(const Setting& setting, const std::string& code) {
    return run(code, {.jit = Jit::Always, .settings = {setting}});
  }

  static Report dump_ir(const std::string& code) { return run_with({"minphp.jit_dump", "ir"}, code); }

  // Of one of the .phpt tests beside this file.
  static std::string code_of(const std::string& name) {
    const std::string script = test::Phpt::parse(Source::read("tests/vm/jit/" + name + ".phpt")->text).script;
    return script.substr(std::string_view("<?php").size());
  }

  static bool has(const std::string& text, const char* pattern) { return std::regex_search(text, std::regex(pattern)); }

  // The nodes by which a region goes into other code.
  static constexpr const char* any_call = R"(\b(Call|CallCode|JumpToCode|Divert)\b)";

  static constexpr std::array endless_loops = {
      "function step($n) { return $n ^ 1; } function spin() { for ($n = 0;;) $n = step($n); } spin();",
      "function ones() { for (;;) yield 1; } function spin() { foreach (ones() as $one); } spin();",
      "function few() { for ($i = 0;; $i++) if ($i < 50) yield 1; } function spin() { foreach (few() as $n); } spin();",
  };
};

TEST_F(Compiled, EverydayLoopsRunWithoutTheirHandlers) {
  const std::string prelude = R"php(
    final class Point {
      static $made = 0;
      const STEP = 2;
      function __construct(public int $x = 0) {}
      function moved(int $by): int { return $this->x + $by; }
      static function twice($n) { return 2 * $n; }
    }
    function add($a, $b) { return $a + $b; }
    function numbers() { for ($i = 0;; $i++) yield $i; }
    function hot() {
      [$n, $x, $text, $list, $row] = [1, 1.5, 'some text', range(0, 7), ['a' => 1, 'b' => 2]];
      [$point, $closure, $generator] = [new Point(), fn ($a) => $a + 1, numbers()];
      for ($i = 0; $i < 60000; $i++) {)php";
  for (const char* body : {"$n = ($n * 3 + $i) % 1001 ^ 5;",
                           "$x = $x * 0.5 + $i / 3.0;",
                           "if ($i < $n || $text === 'other') $n++;",
                           "$list[$i & 7] += $list[3] & 1;",
                           "$row['a'] = $row['b'] + $i;",
                           "$n += isset($row['c']) ? 1 : 2;",
                           "$pair = [$i, $n];",
                           "foreach ($list as $key => $item) $n = $key + $item;",
                           "$point->x += 1; $n = $point->x;",
                           "$point = new Point($i);",
                           "$point = clone $point;",
                           "$n = $point->moved($i);",
                           "$n = Point::twice($i) + Point::STEP; Point::$made++;",
                           "$n = add($i, 1);",
                           "$n = $closure($i);",
                           "$closure = fn ($a) => $a + $i; $n = $closure(1);",
                           "$list[0] = function () use (&$n) { $n++; }; $list[0]();",
                           "$n = array_map(fn ($a) => $a + $i, $list)[1];",
                           "$n = strlen($text) + count($list) + ord($text[2]);",
                           "$n = strpos($text, 'x');",
                           "$joined = $text . $i;",
                           "$n = $point instanceof Point ? 1 : 0;",
                           "$generator->next(); $n = $generator->current();",
                           "$n = match ($i & 3) { 0 => 5, 1 => 7, default => 9 };"}) {
    const Report report = run(prelude + body + "} } hot();");
    EXPECT_GT(report.counter("regions"), 0) << body;
    EXPECT_LT(report.slow_steps(), 1000) << body << report.log;
  }
}

TEST_F(Compiled, TheStepsOfAUsersIteratorNeedNoHandler) {
  const Report report = run(R"php(
    final class Countdown implements Iterator {
      private int $left = 0;
      function rewind(): void { $this->left = 20000; }
      function valid(): bool { return $this->left > 0; }
      function current(): int { return $this->left; }
      function key(): int { return 20000 - $this->left; }
      function next(): void { $this->left--; }
    }
    function hot() { $sum = 0; foreach (new Countdown() as $key => $item) $sum += $key + $item; return $sum; }
    echo hot();
  )php");
  EXPECT_EQ(report.output, "400000000");
  EXPECT_LT(report.slow_steps(), 1000) << report.log;
}

TEST_F(Compiled, TheLastOfManyLocalsNeedNoHandler) {
  std::string code = "function hot() {";
  for (int number = 1; number <= 70; ++number) code += "$v" + std::to_string(number) + " = 0;";
  const Report report = run(code + R"php(
      for ($i = 0; $i < 20000; $i++) { $v61 = $v70 + $i; $v70 = $i & 7; $v62 = [$v61]; }
      return $v62[0];
    }
    echo hot();
  )php");
  EXPECT_EQ(report.output, "20005");
  EXPECT_LT(report.slow_steps(), 1000) << report.log;
}

TEST_F(Compiled, APipelineOfGeneratorsBecomesOneLoop) {
  const Report report = dump_ir(R"php(
    function numbers(int $count) { for ($i = 0; $i < $count; $i++) yield $i; }
    function filtered($items, $keeps) { foreach ($items as $item) if ($keeps($item)) yield $item; }
    function mapped($items, $map) { foreach ($items as $item) yield $map($item); }
    function hot() {
      $sum = 0;
      foreach (mapped(filtered(numbers(20000), fn ($n) => ($n ^ 12345) > 9), fn ($n) => 77 * $n) as $n) $sum += $n;
      return $sum;
    }
    echo hot();
  )php");
  EXPECT_EQ(report.output, "15389724119");
  const std::string ir = report.final_ir();
  EXPECT_TRUE(has(ir, R"(Xor v\d+, 12345)")) << ir;
  EXPECT_TRUE(has(ir, R"(CheckedMultiply v\d+, 77)")) << ir;
  EXPECT_FALSE(has(ir, any_call)) << ir;
  EXPECT_EQ(report.handler_calls(), 0);
  EXPECT_LT(report.slow_steps(), 1000);
}

// Each of them holds a float, so one that is allocated shows as a store of a float.
TEST_F(Compiled, ObjectsClosuresAndArraysAreAllocatedOnlyIfTheyEscape) {
  const auto ir_with = [](const std::string& statement) {
    return dump_ir(R"php(
      final class Vector {
        static $kept;
        function __construct(public float $x) {}
        function plus(Vector $other): Vector { return new Vector($this->x + $other->x); }
      }
      function hot() {
        for ($x = 0.0, $i = 0; $i < 1000; $i++) {
          $vector = new Vector($x)->plus(new Vector(0.5));
          $closure = fn ($by) => $by * $x;
          $pair = [$closure(0.25), $vector->x];
          $x = $pair[1] - $pair[0];)php" +
                   statement + "} } hot();")
        .final_ir();
  };
  const char* const store_of_float = R"(Store \[.*\] f\d+)";
  const std::string ir = ir_with("");
  EXPECT_TRUE(has(ir, "FloatMultiply")) << ir;
  EXPECT_FALSE(has(ir, any_call)) << ir;
  EXPECT_FALSE(has(ir, store_of_float)) << ir;
  for (const std::string name : {"$vector", "$closure", "$pair"})
    EXPECT_TRUE(has(ir_with("Vector::$kept = " + name + ";"), store_of_float)) << name;
}

TEST_F(Compiled, ALaterOverrideDiscardsCode) {
  EXPECT_GT(run(code_of("overridden_while_running")).counter("discarded"), 0);
}

TEST_F(Compiled, ALaterHookDiscardsCode) { EXPECT_GT(run(code_of("hooked_while_running")).counter("discarded"), 0); }

TEST_F(Compiled, TakingEveryExitChangesNoOutput) {
  long added_exits = 0;
  for (const char* name : {"destructors_in_inlined_code", "ids_of_removed_objects", "overridden_while_running",
                           "traces_in_inlined_code", "variable_becomes_reference"}) {
    const Report plain = run(code_of(name));
    const Report stressed = run_with({"minphp.stress", "exits"}, code_of(name));
    EXPECT_EQ(stressed.output, plain.output) << name;
    added_exits += stressed.counter("exits") - plain.counter("exits");
  }
  EXPECT_GT(added_exits, 0);
}

TEST_F(Compiled, TheDumpShowsTheIrAfterEachPass) {
  const std::string log = dump_ir("function hot() { for ($i = 0; $i < 100; $i++); } hot();").log;
  std::size_t at = 0;
  for (const std::string stage : {"translating", "removing needless parameters", "hoisting out of loops",
                                  "removing repeats", "removing dead code"}) {
    at = log.find("; hot:1, after " + stage + "\nb0(", at);
    ASSERT_NE(at, std::string::npos) << stage << log;
  }
}

TEST_F(Compiled, ATimeLimitStopsAnInlinedEndlessLoop) {
  for (const char* code : endless_loops) {
    const Result<void> result = Engine({.time_limit = 50ms, .jit = Jit::Always}).eval<void>(code);
    ASSERT_FALSE(result) << code;
    EXPECT_EQ(result.error().kind, Kind::TimeLimit) << code;
  }
}

TEST_F(Compiled, AnInterruptStopsAnInlinedEndlessLoop) {
  for (const char* code : endless_loops) {
    Engine engine({.time_limit = no_time_limit, .jit = Jit::Always});
    const std::jthread watchdog([&engine] {
      std::this_thread::sleep_for(50ms);
      engine.interrupt();
    });
    const Result<void> result = engine.eval<void>(code);
    ASSERT_FALSE(result) << code;
    EXPECT_EQ(result.error().kind, Kind::Interrupted) << code;
  }
}

TEST_F(Compiled, ByDefaultOnlyHotCodeIsCompiled) {
  EXPECT_EQ(run("for ($i = 0; $i < 100; $i++);", {}).counter("regions"), 0);
  EXPECT_GT(run("for ($i = 0; $i < 1000000; $i++);", {}).counter("regions"), 0);
}

TEST_F(Compiled, MachineCodeIsCharged) {
  std::string code = "function f($x) {";
  for (int line = 0; line < 50; ++line) code += "$x = $x * 3 % 1001;";
  const auto used_by = [&code](Jit mode) {
    Engine engine({.jit = mode});
    *engine.eval<void>(code + "return $x; } for ($i = 0; $i < 9; $i++) f($i);");
    return engine.memory_used();
  };
  EXPECT_GT(used_by(Jit::Always), used_by(Jit::Off) + 1000);
}

// A full cache stays for eight times as long as it took to compile, so the script goes on for longer than that.
TEST_F(Compiled, ColdCodeMakesWayForHot) {
  const Report report = run(R"php(
    $start = hrtime(true);
    for ($i = 0; $i < 60; $i++) {
      eval("function rule$i(\$row) {" . str_repeat('$row[0] += $row[1];', 12) . '}');
      for ($call = 0; $call < 3; $call++) "rule$i"([1, 2]);
    }
    function next_of($n) { return $n + 1; }
    for ($n = 0; $n < 1000;) $n = next_of($n);
    for ($end = hrtime(true) + 9 * (hrtime(true) - $start); hrtime(true) < $end;) $n = next_of($n);
    for ($n = 0; $n < 1000;) $n = next_of($n);
  )php",
                            {.memory_limit = 1 << 20, .jit = Jit::Always});
  EXPECT_GT(report.counter("evictions"), 0) << report.log;
}

TEST_F(Compiled, MachineCodeDoesNotKeepFreedFunctionsForGood) {
  Engine engine({.memory_limit = no_memory_limit, .time_limit = no_time_limit, .jit = Jit::Always});
  const std::string padding(20'000, 'x');
  for (int number = 0; number < 400; ++number) {
    const std::string closure = "fn () => strlen('" + padding + "') + " + std::to_string(number);
    ASSERT_EQ(*engine.eval<int>("$f = " + closure + "; $f(); $f(); return $f();"), 20'000 + number);
  }
  EXPECT_LT(engine.memory_used(), 2U << 20);
}

TEST_F(Compiled, BothSidesOfAForkCompileTheirOwnCode) {
  Engine engine({.jit = Jit::Always});
  *engine.eval<void>(
      "function pick($n) { return $n > 0 ? $n * 2 : $n - 100; } function other($n) { return $n + 9; }"
      "function often($f, $n) { for ($i = 0; $i < 20; $i++) $result = $f($n); return $result; } often('pick', 0);");
  std::array<int, 2> turn{};
  ASSERT_EQ(pipe(turn.data()), 0);
  char byte = 0;
  const pid_t child = fork();
  if (child == 0) {
    const bool is_right = read(turn[0], &byte, 1) == 1 && engine.call<int>("often", "other", 1).value_or(0) == 10 &&
                          engine.call<int>("often", "pick", 4).value_or(0) == 8;
    _exit(is_right ? 0 : 1);
  }
  EXPECT_EQ(*engine.call<int>("often", "pick", 3), 6);
  ASSERT_EQ(write(turn[1], &byte, 1), 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(*engine.call<int>("often", "pick", 5), 10);
  for (const int end : turn) close(end);
}

}  // namespace
}  // namespace embed_test
