// Running code, converting values, and errors.
#include <map>
#include <unordered_map>

#include "tests/support/engine_fixture.h"

namespace {
struct Point {
  double x, y;
};
struct Tree {
  std::vector<Tree> children;
};
}  // namespace

template <>
struct minphp::Convert<Point> {
  static constexpr std::string_view php_type = "array";
  static Result<Value> to_php(Engine& engine, const Point& point) {
    return engine.value(std::map<std::string, double>{{"x", point.x}, {"y", point.y}});
  }
  static Result<Point> from_php(const Value& value) { return Point{*value.get<double>("x"), *value.get<double>("y")}; }
};

template <>
struct minphp::Convert<Tree> {
  static Result<Tree> from_php(const Value& value) { return Tree{*value.as<std::vector<Tree>>()}; }
};

namespace embed_test {
namespace {

using Embed = EngineTest;

TEST_F(Embed, ScalarsConvertOnlyWhereNothingIsLost) {
  EXPECT_EQ(*engine.eval<int>("return floor(2.5);"), 2);
  EXPECT_EQ(*engine.eval<double>("return 2;"), 2.0);
  EXPECT_EQ(*engine.eval<std::string>("return \"a\\0b\";"), std::string("a\0b", 3));
  EXPECT_FALSE(*engine.eval<bool>("return false;"));
  EXPECT_EQ(engine.eval<int>("return 2.5;").error().message, "Value must be of type int, float given");
  EXPECT_EQ(engine.eval<int>("return '2';").error().kind, Kind::Conversion);
  EXPECT_EQ(engine.eval<std::uint8_t>("return 256;").error().message, "Value must be between 0 and 255");
  EXPECT_EQ(engine.set("big", UINT64_MAX).error().class_name, "ValueError");
}

TEST_F(Embed, ContainersGoBothWays) {
  using Table = std::map<std::string, std::vector<std::optional<int>>>;
  const Table table{{"12", {1, std::nullopt}}, {"b", {}}};
  *engine.set("table", table);
  EXPECT_EQ(run("echo json_encode($table);"), R"({"12":[1,null],"b":[]})");
  EXPECT_EQ(*engine.get<Table>("table"), table);
  EXPECT_EQ(engine.eval<Table>("return ['a' => [1, 'x']];").error().message,
            "Value at ['a'][1] must be of type int, string given");
  EXPECT_EQ((engine.eval<std::unordered_map<int, bool>>("return [7 => true];")->at(7)), true);
}

TEST_F(Embed, VariantPrefersTheValuesOwnType) {
  using Either = std::variant<double, std::int64_t, std::string, std::monostate>;
  EXPECT_EQ(engine.eval<Either>("return 1;")->index(), 1U);
  EXPECT_EQ(engine.eval<Either>("return 1.0;")->index(), 0U);
  EXPECT_EQ(engine.eval<Either>("return null;")->index(), 3U);
  EXPECT_EQ(engine.eval<Either>("return [];").error().message,
            "Value must be of type float|int|string|null, array given");
  EXPECT_EQ(*engine.call<std::string>("gettype", Either("text")), "string");
}

TEST_F(Embed, OneTraitConvertsAHostsType) {
  *engine.define("flip", [](Point point) { return Point{point.y, point.x}; });
  EXPECT_EQ(engine.eval<Point>("return flip(['x' => 1, 'y' => 2]);")->x, 2);
  EXPECT_EQ(run("flip([]);"), "TypeError: flip(): Argument #1 ($arg1) must be of type float, null given");
}

TEST_F(Embed, ConvertingAnArrayThatHoldsItselfIsAnError) {
  EXPECT_FALSE(engine.eval<Tree>("$a = []; $a[0] = &$a; return $a;"));
}

TEST_F(Embed, ArraysAreValuesAndObjectsAreShared) {
  Value array = *engine.eval("return $array = ['a' => 1];");
  *array.set("b", "two");
  *array.append(3.5);
  EXPECT_EQ(array.size(), 3U);
  EXPECT_EQ(*array.get<double>(0), 3.5);
  EXPECT_TRUE(array.get("missing")->is_null());
  Value object = *engine.eval("return $object = new stdClass;");
  *object.set("items", array);
  EXPECT_EQ(run("echo count($array), count($object->items);"), "13");
}

TEST_F(Embed, CallsFunctionsMethodsAndClosures) {
  run(R"php(
    class Counter {
      function __construct(public int $count) {}
      function add(int ...$steps) { return $this->count += array_sum($steps); }
      static function zero() { return 0; }
      private function secret() {}
    })php");
  const Value counter = *engine.create("Counter", 5);
  EXPECT_EQ(*counter.call_method<int>("add", 1, 1, 1, 1, 1, 1, 1, 1, 1, 1), 15);
  EXPECT_EQ(*counter.get<int>("count"), 15);
  EXPECT_EQ(*engine.call<int>("Counter::zero"), 0);
  EXPECT_EQ(counter.call_method("secret").error().message,
            "Call to private method Counter::secret() from global scope");
  EXPECT_EQ(*engine.eval("return fn($x) => $x * 2;")->call<int>(21), 42);
  EXPECT_EQ(*engine.eval<Function>("return [new Counter(1), 'add'];")->call<int>(2), 3);
  EXPECT_EQ(engine.call("nope").error().class_name, "TypeError");
}

TEST_F(Embed, AFunctionCalledWithNumbersMayGiveAnything) {
  run("function &pick($n) { static $all = [7, 2.0, 'text', true, null, 300]; return $all[intdiv($n, 1 / ($n < 9))]; }");
  const Function pick = *engine.function("pick");
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(*pick.call<double>(0), 7.0);
    EXPECT_EQ(*pick.call<int>(1.0), 2);
    EXPECT_EQ(*pick.call<std::string>(2), "text");
    EXPECT_TRUE(*pick.call<bool>(3));
    EXPECT_TRUE(pick(4)->is_null());
    EXPECT_EQ(pick.call<std::int8_t>(5).error().class_name, "ValueError");
    EXPECT_TRUE(pick.call<void>(2));
    EXPECT_EQ(pick.call<void>(9).error().class_name, "DivisionByZeroError");
  }
}

TEST_F(Embed, ErrorsHaveClassMessageFileLineAndTrace) {
  const Script script =
      *Script::compile({"<?php\nfunction f() {\nthrow new LogicException('no', 7); }\nf();", "a.php"});
  const Error error = engine.run(script).error();
  EXPECT_EQ(error.code, 7);
  EXPECT_EQ(error.to_string(), "LogicException: no in a.php:3\nStack trace:\n#0 a.php(4): f()\n#1 {main}");
  EXPECT_EQ(output, "");
  EXPECT_THROW(*engine.eval("throw new Error;"), Exception);
}

TEST_F(Embed, SyntaxErrorsFatalErrorsAndExitAreValues) {
  EXPECT_EQ(engine.eval("\n1 +;").error().line, 2);
  EXPECT_EQ(Script::compile({"<?php 1 +;"}).error().class_name, "ParseError");
  EXPECT_EQ(engine.eval("exit(3);").error().code, 3);
  EXPECT_EQ(engine.eval("function f() {} function f() {}").error().kind, Kind::Fatal);
  EXPECT_EQ(engine.run_file("missing.php").error().kind, Kind::Usage);
  EXPECT_EQ(run("echo 'still here';"), "still here");
}

TEST_F(Embed, FatalErrorsAreReturnedWhateverTheScriptReports) {
  EXPECT_EQ(engine.eval("error_reporting(0); str_repeat('x', 1 << 30);").error().kind, Kind::MemoryLimit);
}

TEST_F(Embed, CallbacksGetOutputDiagnosticsAndIncludes) {
  Options options = capturing();
  options.on_include = [](std::string_view path) -> std::optional<std::string> {
    if (path == "broken.php") throw std::runtime_error("disk on fire");
    return path == "lib.php" ? std::optional<std::string>("<?php echo 'lib ';") : std::nullopt;
  };
  engine = Engine(options);
  EXPECT_EQ(run("require_once 'lib.php'; require_once 'lib.php'; echo $nope, 'end';"),
            "lib [Undefined variable $nope]end");
  EXPECT_EQ(run("include 'broken.php';"), "RuntimeException: disk on fire");
}

TEST_F(Embed, OutputArrivesWhileTheScriptComputes) {
  engine = Engine({.on_output = [this](std::string_view /*bytes*/) { engine.interrupt(); }});
  EXPECT_EQ(engine.eval("echo 'working'; while (true);").error().kind, Kind::Interrupted);
}

TEST_F(Embed, RepeatingAnEvalTakesNoMoreMemory) {
  const std::string code = "$f = fn() => new class {}; $f(); return ++$count;";
  // The default mode goes by the clock, so it may compile in any round.
  for (const Jit jit : {Jit::Off, Jit::Always}) {
    engine = Engine({.jit = jit});
    *engine.set("count", 0);
    // Until it has its machine code.
    for (int round = 0; round < 1000; ++round) *engine.eval(code);
    const std::size_t used = engine.memory_used();
    for (int round = 0; round < 5000; ++round) *engine.eval(code);
    EXPECT_EQ(engine.memory_used(), used);
    EXPECT_EQ(*engine.get<int>("count"), 6000);
  }
}

TEST_F(Embed, RefusedSettingThrows) {
  EXPECT_THROW(Engine({.working_folder = "/no/such/folder"}), Exception);
  EXPECT_EQ(*Engine({.settings = {{"precision", "3"}}}).eval<std::string>("return (string) M_PI;"), "3.14");
}

TEST_F(Embed, DestructionRunsShutdownFunctionsAndDestructors) {
  run("register_shutdown_function(fn() => print 'a'); $o = new class { function __destruct() { echo 'b'; } };");
  engine = Engine();
  EXPECT_EQ(output, "ab");
}

TEST_F(Embed, DroppingAHandleRunsTheDestructorAndReportsItsException) {
  EXPECT_TRUE(engine.eval("return new class { function __destruct() { echo 'bye'; throw new Error('late'); } };"));
  EXPECT_EQ(output, "bye[Uncaught Error: late]");
}

TEST_F(Embed, HandlesOutliveTheirEngine) {
  Value array = *engine.eval("return [str_repeat('x', 5)];");
  const Value text = *array.get(0);
  const Function function = *engine.function("strlen");
  auto generator = *engine.eval<Generator<>>("return (fn() => yield)();");
  engine = Engine();
  EXPECT_EQ(Value(text).as<std::string>().error().kind, Kind::Usage);
  EXPECT_EQ(array.get(0).error().kind, Kind::Usage);
  EXPECT_EQ(array.append(1).error().kind, Kind::Usage);
  EXPECT_EQ(function("x").error().kind, Kind::Usage);
  EXPECT_EQ(generator.next().error().kind, Kind::Usage);
  EXPECT_EQ(Function()().error().kind, Kind::Usage);
}

TEST_F(Embed, DistinctEvalsDoNotUseUpTheMemory) {
  Engine small({.memory_limit = 1 << 20});
  for (int i = 0; i < 5000; ++i)
    ASSERT_EQ(*small.eval<int>("return " + std::to_string(i) + " + strlen('abc');"), i + 3);
}

TEST_F(Embed, ValuesOfAnotherEngineAreRefused) {
  Engine other;
  const Value foreign = *other.eval("return [1];");
  EXPECT_EQ(engine.set("x", foreign).error().message, "The value belongs to another engine");
  *engine.define("leak", [&foreign] { return foreign; });
  EXPECT_EQ(run("leak();"), "Error: The value belongs to another engine");
}

TEST_F(Embed, AHostFunctionMayDestroyItsEngine) {
  auto owned = std::make_unique<Engine>(capturing());
  *owned->define("quit", [&owned] { owned.reset(); });
  const Function main = *owned->eval<Function>("return function () { quit(); while (true); };");
  EXPECT_EQ(main().error().kind, Kind::Interrupted);
  EXPECT_EQ(main().error().kind, Kind::Usage);
}

TEST_F(Embed, GeneratorsStepFromTheHost) {
  auto sums = *engine.eval<Generator<int>>(R"php(return (function () {
    try { for ($sum = 0;; ) $sum += yield 'sum' => $sum; } catch (Exception $e) { yield -$e->getCode(); }
    return 'done';
  })();)php");
  EXPECT_EQ(*sums.current(), 0);
  EXPECT_EQ(*sums.key<std::string>(), "sum");
  EXPECT_EQ(*sums.send(5), 5);
  EXPECT_EQ(*sums.throw_error({"Exception", "stop", 9}), -9);
  EXPECT_EQ(*sums.send(0), std::nullopt);
  EXPECT_FALSE(sums.valid());
  EXPECT_EQ(*sums.get_return<std::string>(), "done");
  EXPECT_EQ(engine.eval<Generator<>>("return [];").error().kind, Kind::Conversion);
}

TEST_F(Embed, RangeForThrowsWhatTheGeneratorThrows) {
  int sum = 0;
  const auto walk = [&] {
    for (const int n : *engine.eval<Generator<int>>("return (function () { yield 1; yield 2; nope(); })();")) sum += n;
  };
  EXPECT_THROW(walk(), Exception);
  EXPECT_EQ(sum, 3);
}

}  // namespace
}  // namespace embed_test
