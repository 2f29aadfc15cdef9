// That hot code is compiled, and what becomes of machine code in a long-lived host.
#include <sys/wait.h>
#include <unistd.h>

#include <sstream>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

class Compiled : public testing::Test {
 protected:
  struct Counters {
    long blocks = 0;
    long evictions = 0;
    long slow_steps = 0;  // instructions that took their general handler, and returns to the interpreter
    std::string text;
  };

  static Counters run(const std::string& code, Options options = {}) {
    Counters counters;
    options.time_limit = no_time_limit;
    options.settings.push_back({"minphp.jit_counters", "1"});
    options.on_log = [&](std::string_view bytes) { counters.text += bytes; };
    *Engine(options).eval<void>(code);
    std::istringstream lines(counters.text);
    for (std::string line; std::getline(lines, line);) {
      const auto last_number = [&] { return std::stol(line.substr(line.rfind(' '))); };
      if (line.starts_with("blocks")) counters.blocks = last_number();
      if (line.starts_with("evictions")) counters.evictions = last_number();
      if (line.starts_with("left")) counters.slow_steps += last_number();
      if (line.starts_with("  ")) counters.slow_steps += std::stol(line);
    }
    return counters;
  }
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
                           "$n = $point->moved($i);",
                           "$n = Point::twice($i) + Point::STEP; Point::$made++;",
                           "$n = add($i, 1);",
                           "$n = $closure($i);",
                           "$n = strlen($text) + count($list) + ord($text[2]);",
                           "$n = strpos($text, 'x');",
                           "$joined = $text . $i;",
                           "$n = $point instanceof Point ? 1 : 0;",
                           "$generator->next(); $n = $generator->current();",
                           "$n = match ($i & 3) { 0 => 5, 1 => 7, default => 9 };"}) {
    const Counters counters = run(prelude + body + "} } hot();");
    EXPECT_GT(counters.blocks, 0) << body;
    EXPECT_LT(counters.slow_steps, 1000) << body << "\n" << counters.text;
  }
}

TEST_F(Compiled, CodeThatRunsOnceIsLeftAlone) { EXPECT_EQ(run("for ($i = 0; $i < 100; $i++);").blocks, 0); }

TEST_F(Compiled, MachineCodeIsCharged) {
  const auto used_by = [](Jit mode) {
    Engine engine({.jit = mode});
    *engine.eval<void>("function f($x) { return $x * 3 + 1; } f(1); f(1.5);");
    return engine.memory_used();
  };
  EXPECT_GT(used_by(Jit::Always), used_by(Jit::Off) + 1000);
}

TEST_F(Compiled, ColdCodeMakesWayForHot) {
  const Counters counters = run(R"php(
    for ($i = 0; $i < 60; $i++) {
      eval("function rule$i(\$row) {" . str_repeat('$row[0] += $row[1];', 12) . '}');
      for ($call = 0; $call < 3; $call++) "rule$i"([1, 2]);
    }
    function next_of($n) { return $n + 1; }
    for ($start = hrtime(true), $n = 0; hrtime(true) - $start < 3e8 || $n < 20000;) $n = next_of($n);
  )php",
                                {.memory_limit = 1 << 20, .jit = Jit::Always});
  EXPECT_GT(counters.evictions, 0) << counters.text;
}

TEST_F(Compiled, MachineCodeDoesNotKeepFreedFunctionsForGood) {
  Engine engine({.memory_limit = no_memory_limit, .time_limit = no_time_limit, .jit = Jit::Always});
  const std::string padding(20'000, 'x');
  for (int number = 0; number < 400; ++number)
    ASSERT_EQ(*engine.eval<int>("return (fn () => strlen('" + padding + "') + " + std::to_string(number) + ")();"),
              20'000 + number);
  EXPECT_LT(engine.memory_used(), 2U << 20);
}

TEST_F(Compiled, BothSidesOfAForkCompileTheirOwnCode) {
  Engine engine({.jit = Jit::Always});
  *engine.eval<void>(
      "function pick($n) { return $n > 0 ? $n * 2 : $n - 100; } function other($n) { return $n + 9; }"
      "pick(0);");
  std::array<int, 2> turn{};
  ASSERT_EQ(pipe(turn.data()), 0);
  char byte = 0;
  const pid_t child = fork();
  if (child == 0) {
    const bool is_right = read(turn[0], &byte, 1) == 1 && engine.call<int>("other", 1).value_or(0) == 10 &&
                          engine.call<int>("pick", 4).value_or(0) == 8;
    _exit(is_right ? 0 : 1);
  }
  EXPECT_EQ(*engine.call<int>("pick", 3), 6);
  ASSERT_EQ(write(turn[1], &byte, 1), 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(*engine.call<int>("pick", 5), 10);
  for (const int end : turn) close(end);
}

}  // namespace
}  // namespace embed_test
