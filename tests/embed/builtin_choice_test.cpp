// A host removes and replaces built-ins, and gives the clock and the random source.
#include <random>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

class BuiltinChoice : public EngineTest {
 protected:
  void use(Options options) { engine = Engine(capturing(std::move(options))); }

  static std::string refusal_of(Options options) {
    try {
      const Engine made(std::move(options));
    } catch (const Exception& exception) {
      return exception.error().message;
    }
    return "";
  }
};

TEST_F(BuiltinChoice, ARemovedFunctionIsNotThereByAnyRoad) {
  use({.jit = Jit::Always, .functions = {.removed = {"STRLEN", "\\time"}}});
  for (const char* code : {"strlen('a');", "\\strlen('a');", "$f = 'strlen'; $f('a');", "strlen(...);",
                           "use function strlen as size; size('a');"}) {
    EXPECT_EQ(run(code), "Error: Call to undefined function strlen()") << code;
  }
  EXPECT_EQ(run("echo (int) function_exists('time'), (int) is_callable('time'),"
                "(int) in_array('time', get_defined_functions()['internal']);"),
            "000");
  EXPECT_EQ(run("new ReflectionFunction('time');"), "ReflectionException: Function time() does not exist");
  EXPECT_TRUE(run("array_map('strlen', ['a']);").starts_with("TypeError"));
  EXPECT_FALSE(engine.call("time"));
  EXPECT_EQ(run("function time() { return 'mine'; } echo time();"), "mine");
}

TEST_F(BuiltinChoice, AnAliasGoesWithItsFunction) {
  use({.functions = {.removed = {"Co\\go"}}});
  EXPECT_EQ(run("go(fn () => 1);"), "Error: Call to undefined function go()");
  EXPECT_EQ(run("var_export(function_exists('Swoole\\Coroutine\\go'));"), "false");
}

TEST_F(BuiltinChoice, AnAllowListLeavesOnlyItsFunctionsAndTheHosts) {
  use({.functions = {.allowed = {{"array_map", "implode", "get_defined_functions", "sort"}}}});
  *engine.define("twice", [](int number) { return 2 * number; });
  EXPECT_EQ(run("echo implode(',', array_map('twice', [1, 2]));"), "2,4");
  EXPECT_EQ(run("count([]);"), "Error: Call to undefined function count()");
  EXPECT_EQ(run("$all = get_defined_functions()['internal']; sort($all); echo implode(' ', $all);"),
            "array_map clone die exit get_defined_functions implode sort twice");
}

TEST_F(BuiltinChoice, AHostReplacesARemovedFunctionInASharedScriptToo) {
  const Script script =
      *Script::compile({"<?php for ($n = $sum = 0; $n < 5000; $n++) $sum += strlen('abc'); return $sum + time();"});
  EXPECT_GT(*engine.run<std::int64_t>(script), 1'000'000);
  use({.jit = Jit::Always, .functions = {.removed = {"time", "strlen", "random_int"}}});
  *engine.define("time(): int", [] { return 7; });
  *engine.define("strlen(string $text): int", [](const std::string& /*text*/) { return 1; });
  *engine.define("random_int(int $min, int $max): int", [](int lowest, int /*highest*/) { return lowest; });
  EXPECT_EQ(*engine.run<int>(script), 5007);
  EXPECT_EQ(
      run("echo call_user_func('random_int', 4, 9), (int) in_array('time', get_defined_functions()['internal']);"),
      "41");
}

TEST_F(BuiltinChoice, ARemovedClassIsNotThereByAnyRoad) {
  use({.classes = {.removed = {"DateTime", "ArrayIterator", "Co", "HashContext"}}});
  for (const char* code : {"new DateTime;", "DateTime::ATOM;", "DateTime::createFromFormat('U', '0');",
                           "class Mine extends DateTime {}"}) {
    EXPECT_EQ(run(code), "Error: Class \"DateTime\" not found") << code;
  }
  EXPECT_EQ(run("hash_init('md5');"), "Error: Class \"HashContext\" not found");
  EXPECT_EQ(run("Co::sleep(0);"), "Error: Class \"Co\" not found");
  EXPECT_EQ(run("echo (int) class_exists('DateTime'), (int) in_array('DateTime', get_declared_classes());"), "00");
  EXPECT_EQ(run("new ReflectionClass('DateTime');"), "ReflectionException: Class \"DateTime\" does not exist");
  EXPECT_EQ(run("echo get_class(unserialize('O:8:\"DateTime\":0:{}'));"), "__PHP_Incomplete_Class");
  EXPECT_EQ(run("echo count(new RecursiveArrayIterator([1, 2]));"), "2");
  EXPECT_EQ(run("(new ReflectionClass('RecursiveArrayIterator'))->getParentClass()->newInstance();"),
            "Error: Class \"ArrayIterator\" not found");
}

TEST_F(BuiltinChoice, ARemovedClassKeepsItsName) {
  struct Impostor {};
  use({.classes = {.removed = {"DateTimeZone"}}});
  EXPECT_FALSE(engine.define(Class<Impostor>("DateTimeZone")));
  use({.classes = {.removed = {"DateTimeZone"}}});
  EXPECT_EQ(run("class DateTimeZone {}"), ": Cannot redeclare class DateTimeZone");
}

TEST_F(BuiltinChoice, AnAllowListOfClassesLeavesWhatTheLanguageNeeds) {
  use({.classes = {.allowed = {{"SplStack"}}}});
  EXPECT_EQ(run(R"php(
    class Bag implements IteratorAggregate { function getIterator(): Generator { yield (object) ['n' => 1]; } }
    $stack = new SplStack;
    foreach (new Bag as $item) $stack[] = fn () => $item->n;
    try { intdiv($stack->pop()(), 0); } catch (DivisionByZeroError) { echo 'caught'; })php"),
            "caught");
  EXPECT_EQ(run("new Fiber('time');"), "Error: Class \"Fiber\" not found");
  EXPECT_EQ(run("new SplDoublyLinkedList;"), "Error: Class \"SplDoublyLinkedList\" not found");
}

TEST_F(BuiltinChoice, ABadNameIsRefused) {
  EXPECT_EQ(refusal_of({.functions = {.removed = {"tiem"}}}), "There is no built-in function tiem()");
  EXPECT_EQ(refusal_of({.functions = {.allowed = {{"time", ""}}}}), "There is no built-in function ()");
  EXPECT_EQ(refusal_of({.classes = {.allowed = {{"time"}}}}), "There is no built-in class time");
  EXPECT_EQ(refusal_of({.functions = {.removed = {"exit"}}}), "Cannot remove exit(): it is part of the language");
  EXPECT_EQ(refusal_of({.classes = {.removed = {"TypeError"}}}), "Cannot remove TypeError: it is part of the language");
}

Options replaying(std::uint64_t seed) {
  return {.clock = [] { return std::chrono::system_clock::time_point(1'700'000'000s + 250ms); },
          .random = std::mt19937_64(seed)};
}

TEST_F(BuiltinChoice, EveryTimeFollowsTheHostsClock) {
  use(replaying(1));
  EXPECT_EQ(run("echo time(), ' ', microtime(), ' ', date('c'), ' ', (new DateTime)->format('U.v'), ' ', strtotime('+1 "
                "sec'), ' ',"
                "mktime(0), ' ', gettimeofday()['usec'], ' ', hrtime(true), ' ', uniqid(), ' ', uniqid();"),
            "1700000000 0.25000000 1700000000 2023-11-14T22:13:20+00:00 1700000000.250 1700000001 1699920800 250000 "
            "1700000000250000000 6553f1003d090 6553f1003d091");
}

TEST_F(BuiltinChoice, EveryDrawFollowsTheHostsSource) {
  for (const char* draw : {"mt_rand()", "rand()", "random_int(0, PHP_INT_MAX)", "bin2hex(random_bytes(11))",
                           "str_shuffle('abcdefghijklmnop')", "uniqid('', true)",
                           "implode(array_rand(range(0, 99), 9))", "password_hash('a', PASSWORD_BCRYPT, ['cost' => 4])",
                           "(function () { $a = range(1, 30); mt_srand(); shuffle($a); return implode($a); })()"}) {
    const auto drawn = [&](std::uint64_t seed) {
      use(replaying(seed));
      return run(std::string("echo ") + draw + ";");
    };
    EXPECT_EQ(drawn(1), drawn(1)) << draw;
    EXPECT_NE(drawn(1), drawn(2)) << draw;
  }
}

TEST_F(BuiltinChoice, AllOfItOutlastsGoingBack) {
  std::uint64_t seed = 1;
  use({.output_limit = 20, .functions = {.removed = {"time"}}, .classes = {.removed = {"SplStack"}}, .random = [&seed] {
         return seed;
       }});
  const std::string first = run("echo mt_rand();");
  *engine.checkpoint();
  for (int round = 0; round < 2; ++round) {
    *engine.restore();
    EXPECT_EQ(run("echo mt_rand();"), first);
    EXPECT_EQ(run("echo (int) function_exists('time'), (int) class_exists('SplStack');"), "00");
    EXPECT_EQ(engine.eval("for (;;) echo 1;").error().kind, Kind::OutputLimit);
    output.clear();
  }
  *engine.restore();
  seed = 2;
  EXPECT_NE(run("echo mt_rand();"), first);
}

TEST_F(BuiltinChoice, AnEmptyAllowListKeepsEveryInterfaceAndThrowable) {
  const std::string census =
      "$n = count(get_declared_interfaces());"
      "foreach (get_declared_classes() as $c) $n += is_a($c, 'Throwable', true); echo $n;";
  const std::string all = run(census);
  use({.classes = {.allowed = std::vector<std::string>()}});
  EXPECT_EQ(run(census), all);
}

TEST_F(BuiltinChoice, ASourceThatFailsOrIsStuckEndsTheCall) {
  use({.time_limit = 50ms,
       .clock = []() -> std::chrono::system_clock::time_point { throw std::out_of_range("The replay is over"); },
       .random = [] { return UINT64_MAX; }});
  EXPECT_EQ(run("echo date('c');"), "OutOfRangeException: The replay is over");
  EXPECT_EQ(engine.eval("random_int(0, 2);").error().kind, Kind::TimeLimit);
}

}  // namespace
}  // namespace embed_test
