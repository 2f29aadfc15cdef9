// Conversions both ways, and the misuse of handles.
#include <cmath>
#include <map>
#include <random>
#include <unordered_map>

#include "tests/support/engine_fixture.h"

struct Point {
  double x;
  double y;
};

template <>
struct minphp::Convert<Point> {
  static constexpr std::string_view php_type = "array";
  static Result<Value> to_php(Engine& engine, const Point& point) {
    Value array = *engine.array();
    *array.set("x", point.x);
    *array.set("y", point.y);
    return array;
  }
  static Result<Point> from_php(const Value& value) { return Point{*value.get<double>("x"), *value.get<double>("y")}; }
};

// The number of nodes in a tree, whose children are the elements 0 and 1.
struct NodeCount {
  std::size_t count;
  std::array<char, 1000> ballast{};
};

template <>
struct minphp::Convert<NodeCount> {
  static Result<NodeCount> from_php(const Value& node) {
    NodeCount total{1};
    for (std::size_t index = 0; index < node.size(); ++index) {
      Result<NodeCount> child = node.get<NodeCount>(index);
      if (!child) return child;
      total.count += child->count;
    }
    return total;
  }
};

template <>
inline constexpr bool minphp::is_bound<std::minstd_rand> = true;

namespace embed_test {
namespace {

class Values : public EngineTest {
 protected:
  template <typename T>
  std::string json(T&& value) {
    const Result<std::string> text = engine.call<std::string>("json_encode", std::forward<T>(value));
    return text ? *text : text.error().message;
  }
  template <typename T>
  T from(const std::string& expression) {
    return *engine.eval<T>("return " + expression + ";");
  }
  template <typename T>
  std::string refusal(const std::string& expression) {
    const Result<T> result = engine.eval<T>("return " + expression + ";");
    return result ? "accepted" : result.error().message;
  }
};

TEST_F(Values, ANumberThatWouldChangeIsRefused) {
  EXPECT_EQ(refusal<float>("-1e39"), "Value must be within the range of a 32-bit float");
  EXPECT_EQ(refusal<float>("16777217"), "Value must be a number that a 32-bit float holds exactly");
  EXPECT_EQ(refusal<double>("PHP_INT_MAX"), "Value must be a number that a 64-bit float holds exactly");
  EXPECT_EQ(refusal<std::vector<float>>("[1, 1e39]"), "Value at [1] must be within the range of a 32-bit float");
  EXPECT_EQ(refusal<std::vector<double>>("[2**53 + 1]"),
            "Value at [0] must be a number that a 64-bit float holds exactly");
  EXPECT_EQ(refusal<std::vector<std::uint8_t>>("[255, 256]"), "Value at [1] must be between 0 and 255");
  EXPECT_EQ(refusal<std::vector<std::size_t>>("[-1]"), "Value at [0] must be between 0 and 9223372036854775807");
  EXPECT_EQ(json(std::vector<std::uint64_t>{1, UINT64_MAX}), "Value must be between 0 and 9223372036854775807");
  EXPECT_EQ(json(1e400L), "Value must be within the range of a 64-bit float");
}

TEST_F(Values, TheQuickWaysRefuseThemToo) {
  *engine.define("narrow", [](float number) { return number; });
  EXPECT_EQ(run("narrow(1e39);"),
            "ValueError: narrow(): Argument #1 ($arg1) must be within the range of a 32-bit float");
  EXPECT_FALSE(from<Function>("fn() => 1e39").call<float>());
  EXPECT_FALSE(from<Function>("fn() => -1").call<unsigned>());
  EXPECT_FALSE(from<Value>("['a' => 1e39]").get<float>("a"));
  EXPECT_FALSE(from<Generator<float>>("(fn() => yield 1e39)()").current());
}

TEST_F(Values, AFloatIsRoundedAndAnExactNumberPasses) {
  EXPECT_EQ(from<float>("0.1"), 0.1F);
  EXPECT_EQ(from<float>("3.4028235e38"), std::numeric_limits<float>::max());
  EXPECT_EQ(from<float>("-INF"), -INFINITY);
  EXPECT_EQ(from<double>("PHP_INT_MIN"), -0x1p63);
  EXPECT_EQ(from<std::vector<double>>("[1, 2.5]"), (std::vector{1.0, 2.5}));
  EXPECT_EQ(from<std::vector<int>>("[1, 2.0]"), (std::vector{1, 2}));
}

TEST_F(Values, ACStringIsNotCutShort) {
  EXPECT_EQ(from<Value>(R"("a\0b")").as<const char*>().error().message, "Value must not contain any null bytes");
}

TEST_F(Values, PairsTuplesAndArraysAreListsOfTheirSize) {
  const auto [name, age] = *engine.eval<std::pair<std::string, int>>("return ['Ada', 36];");
  EXPECT_EQ(name + std::to_string(age), "Ada36");
  EXPECT_EQ(json(std::tuple(1, "a", std::array{0.5, 2.5}, std::tuple())), R"([1,"a",[0.5,2.5],[]])");
  using Pair = std::pair<int, int>;
  using Names = std::array<std::string, 2>;
  EXPECT_EQ(from<Names>("['a', 'b']"), (Names{"a", "b"}));
  EXPECT_EQ(refusal<Names>("['a']"), "Value must have 2 elements, 1 given");
  EXPECT_EQ(refusal<Names>("['a', 1]"), "Value at [1] must be of type string, int given");
  EXPECT_EQ(refusal<Pair>("[1, 2, 3]"), "Value must have 2 elements, 3 given");
  EXPECT_EQ(refusal<Pair>("[1 => 1, 0 => 2]"), "Value must be a list");
  EXPECT_EQ(refusal<std::vector<Pair>>("[[1, 2], [3, 'x']]"), "Value at [1][1] must be of type int, string given");
}

TEST_F(Values, ASetIsAListOfItsMembers) {
  EXPECT_EQ(json(std::set<std::string>{"b", "a"}), R"(["a","b"])");
  EXPECT_EQ(from<std::set<int>>("[3, 'k' => 1, 3]"), (std::set{1, 3}));
  EXPECT_EQ(from<std::unordered_multiset<int>>("[3, 3]").count(3), 2U);
}

TEST_F(Values, ASpanIsCopiedToPhp) {
  const std::array numbers{1, 2, 3};
  EXPECT_EQ(json(std::span(numbers).subspan(1)), "[2,3]");
  EXPECT_EQ(json(std::as_bytes(std::span("ab", 2))), R"("ab")");
}

TEST_F(Values, ElementsAreReadFromEveryLayout) {
  using Table = std::map<std::string, std::string>;
  run("$r = ['a' => 'x']; $r['b'] = 'y'; $h = ['a' => 'x', 5 => 'z', 'gone' => 1]; unset($h['gone']);"
      "$holes = [1, 2, 3]; unset($holes[1]); $n = 4; $refs = [&$n, 5];");
  EXPECT_EQ(from<Table>("$r"), (Table{{"a", "x"}, {"b", "y"}}));
  EXPECT_EQ(from<Table>("$h"), (Table{{"5", "z"}, {"a", "x"}}));
  EXPECT_EQ((from<std::map<int, int>>("$holes")), (std::map<int, int>{{0, 1}, {2, 3}}));
  EXPECT_EQ(from<std::vector<int>>("$holes"), (std::vector{1, 3}));
  EXPECT_EQ(from<std::vector<int>>("$refs"), (std::vector{4, 5}));
  EXPECT_EQ(*from<Value>("$refs").get<int>(0), 4);
  EXPECT_EQ(*from<Value>("$h").get<std::string>("5"), "z");
}

TEST_F(Values, FieldsAreFoundInAnyOrder) {
  run("$record = json_decode('[{\"y\":2,\"x\":1},{\"y\":2,\"x\":1},{\"y\":2,\"x\":1}]', true)[2];"
      "class P { public $x = 1; private $hidden = 3; public int $unset; public $y { get => 2; } }");
  for (const char* point : {"$record", "['y' => 2, 'x' => 1]", "['x' => 1, 'z' => 0, 'y' => 2]", "new P"}) {
    EXPECT_EQ(from<Point>(point).x, 1) << point;
    EXPECT_EQ(from<Point>(point).y, 2) << point;
    for (const char* missing : {"", "xx", "hidden", "unset"}) EXPECT_TRUE(from<Value>(point).get(missing)->is_null());
  }
}

TEST_F(Values, MapsOfAnySizeComeBackAsTheyWent) {
  const auto same = from<Function>("fn($map) => $map");
  std::minstd_rand random(1);
  for (int round = 0; round < 300; ++round) {
    std::map<std::string, std::string> map;
    for (int count = round % 70; count > 0; --count) {
      map[std::string(random() % 9, 'k') + std::to_string(random() % (round % 2 == 0 ? 3 : 50))] =
          std::to_string(count);
    }
    ASSERT_EQ(*same.call<decltype(map)>(map), map);
  }
}

TEST_F(Values, AKeyThatLooksLikeAnIntIsOneEvenWhereAnObjectHasIt) {
  run("for ($i = 0; $i < 3; $i++) { $o = new stdClass; $o->{'12'} = 1; }");
  const auto keys = engine.call<std::vector<int>>("array_keys", std::map<std::string, int>{{"12", 1}});
  EXPECT_EQ(*keys, std::vector{12});
}

TEST_F(Values, NoKeyIsLostOrChanged) {
  EXPECT_EQ(json(std::multimap<int, int>{{1, 1}, {1, 2}}), "Value must not have the same key twice");
  EXPECT_EQ(json(std::map<std::uint64_t, int>{{UINT64_MAX, 1}}),
            "The key is a null pointer, or a number that is no PHP int");
  EXPECT_EQ(from<Value>("[1]").get(static_cast<const char*>(nullptr)).error().kind, Kind::Usage);
  EXPECT_EQ((refusal<std::map<int, int>>("['a' => 1]")),
            "Value at ['a'] has a key that must be of type int, string given");
}

TEST_F(Values, WritingLeavesCopiesAloneAndRunsDestructors) {
  Value list = from<Value>("[new class { function __destruct() { echo 'gone'; } }]");
  {
    const Value copy = list;
    *list.append(list);
    EXPECT_EQ(copy.size(), 1U);
  }
  *list.set(1, "text");
  *list.set(1, 2);
  *list.set(0, Point{1, 2});
  EXPECT_EQ(output, "gone");
  EXPECT_EQ(json(list), R"([{"x":1,"y":2},2])");
}

TEST_F(Values, WhatTheHostBuildsCountsAgainstTheMemoryLimit) {
  Engine small({.memory_limit = 1 << 20});
  EXPECT_EQ(small.value(std::vector<int>(100'000)).error().kind, Kind::MemoryLimit);
  EXPECT_EQ(small.value(std::vector<std::string>(20'000, std::string(200, 'x'))).error().kind, Kind::MemoryLimit);
  EXPECT_EQ(small.value(std::string(2 << 20, 'x')).error().kind, Kind::MemoryLimit);
  EXPECT_EQ(*small.eval<int>("return 1;"), 1);
}

TEST_F(Values, AValueThatHoldsItselfDoesNotOverflowTheStack) {
  Engine unlimited({.memory_limit = std::size_t{1} << 40});
  EXPECT_EQ(unlimited.eval<NodeCount>("$a = [0]; $a[0] = &$a; return $a;").error().message,
            "The value is nested too deeply to convert");
  EXPECT_EQ(unlimited.eval<NodeCount>("for ($b = [], $i = 0; $i < 200; $i++) $b = [$b]; return $b;")->count, 201U);
}

TEST_F(Values, ASharedValueDoesNotFillTheHost) {
  Engine small({.memory_limit = 4 << 20});
  const std::string message = "A copy of the value would take over 4 times the memory limit";
  EXPECT_EQ(small.eval<NodeCount>("for ($a = [], $i = 0; $i < 25; $i++) $a = [$a, $a]; return $a;").error().message,
            message);
  *small.eval("$texts = array_fill(0, 10000, str_repeat('x', 1 << 20));");
  EXPECT_EQ(small.get<std::vector<std::string>>("texts").error().message, message);
  const Value texts = *small.get("texts");
  EXPECT_EQ(texts.as<std::vector<std::string_view>>()->size(), 10000U);
  for (int round = 0; round < 40; ++round) ASSERT_TRUE(texts.get<std::optional<std::string>>(0));
}

TEST_F(Values, AStandardClassCanBeBound) {
  *engine.define(Class<std::minstd_rand>("Dice").method("roll", [](std::minstd_rand& dice) { return dice(); }));
  EXPECT_EQ(*engine.value(std::minstd_rand(1))->call_method<int>("roll"), 48271);
}

TEST_F(Values, AnotherEnginesValueIsRefusedInsideAnyContainer) {
  Engine other;
  const Value foreign = *other.value("text");
  const std::string message = "The value belongs to another engine";
  std::map<std::string, Value> many;
  for (int key = 0; key < 40; ++key) many["k" + std::to_string(key)] = key < 39 ? Value(key) : foreign;
  EXPECT_EQ(json(many), message);
  EXPECT_EQ(json(std::vector{std::tuple(1, std::optional(foreign))}), message);
  EXPECT_EQ(json(std::variant<int, Function>(*other.function("strlen"))), message);
  EXPECT_EQ(engine.value(foreign).error().message, message);
  EXPECT_EQ(engine.array()->set("a", foreign).error().message, message);
  EXPECT_EQ(engine.function("strlen")->call(foreign).error().message, message);
  EXPECT_EQ(from<Generator<>>("(fn() => yield)()").send(foreign).error().message, message);
}

// NOLINTBEGIN(bugprone-use-after-move)
TEST_F(Values, AMovedFromHandleIsNoNull) {
  Value value = from<Value>("[1]");
  const Value taken = std::move(value);
  const std::string message = "The handle has been moved from";
  EXPECT_EQ(json(value), message);
  EXPECT_EQ(json(std::vector{value}), message);
  EXPECT_EQ(value.as<std::optional<int>>().error().message, message);
  EXPECT_EQ(value.get(0).error().message, message);
  EXPECT_EQ(value.call().error().message, message);
  *engine.define("give", [&value] { return value; });
  EXPECT_EQ(run("give();"), "Error: " + message);
  value = 1;
  EXPECT_EQ(json(value), "1");

  Sequence sequence = Sequence::of(std::vector{1});
  const Sequence taken_sequence = std::move(sequence);
  EXPECT_EQ(json(sequence), message);
}
// NOLINTEND(bugprone-use-after-move)

TEST_F(Values, AnEmptyOrDeadHandleIsAnError) {
  EXPECT_EQ(engine.set("f", Function()).error().kind, Kind::Usage);
  EXPECT_EQ(engine.set("g", Generator<>()).error().kind, Kind::Usage);
  EXPECT_EQ(Generator<>().current().error().kind, Kind::Usage);
  const auto list = from<Value>("[1, 2]");
  const auto object = from<Value>("new ArrayObject");
  const auto generator = from<Generator<int>>("(fn() => yield 1)()");
  EXPECT_EQ(*generator.current(), 1);
  engine = Engine();
  EXPECT_EQ(list.as<std::vector<int>>().error().kind, Kind::Usage);
  EXPECT_EQ((list.as<std::pair<int, int>>().error().kind), Kind::Usage);
  EXPECT_EQ((list.as<std::variant<int, std::set<int>>>().error().kind), Kind::Usage);
  EXPECT_EQ(object.call_method("count").error().kind, Kind::Usage);
  EXPECT_EQ(generator.current().error().kind, Kind::Usage);
  EXPECT_EQ(engine.set("x", list).error().kind, Kind::Usage);
}

TEST_F(Values, CallsReachEveryKindOfTarget) {
  run(R"php(
    class Base { function __call($name, $arguments) { return "base $name"; } }
    class Child extends Base {
      public $kept = 'kept';
      function __call($name, $arguments) { return "child $name"; }
      function plain(float $a, $b = 'b', ...$rest) { return "$a$b" . count($rest); }
      function &shared() { return $this->kept; }
      static function make($a) { return static::class . $a; }
      private function hidden() {}
    }
    $child = new Child;
  )php");
  const auto child = from<Value>("$child");
  // Often enough for machine code.
  for (int round = 0; round < 3000; ++round) {
    ASSERT_EQ(*child.call_method<std::string>("PLAIN", 1.5), "1.5b0");
    ASSERT_EQ(*child.call_method<std::string>("shared"), "kept");
  }
  EXPECT_EQ(*child.call_method<std::string>("plain", 1, "c", "d", "e", "f"), "1c3");
  EXPECT_EQ(*child.call_method<std::string>("make", "!"), "Child!");
  EXPECT_EQ(*child.call_method<std::string>("other", "x"), "child other");
  EXPECT_EQ(child.call_method("hidden").error().message, "Call to private method Child::hidden() from global scope");
  EXPECT_EQ(child.call_method("plain", "one").error().class_name, "TypeError");
  EXPECT_EQ(*from<Function>("[$child, 'plain']").call<std::string>(2.5, "c"), "2.5c0");
  EXPECT_EQ(*from<Function>("[$child, 'other']").call<std::string>(), "child other");
  EXPECT_EQ(*from<Function>("'Child::make'").call<std::string>("?"), "Child?");
  EXPECT_EQ(*from<Value>("fn($a) => $a . $child->kept").call<std::string>("a "), "a kept");
  EXPECT_EQ(*from<Value>("strtoupper(...)").call<std::string>("up"), "UP");
}

TEST_F(Values, ArgumentsMayBeCountedAtRunTime) {
  const std::array<Value, 2> both{*engine.value("left"), *engine.value("right")};
  const api::detail::Values arguments{both.data(), both.size()};
  run("function join_both($a, $b) { return $a . $b; }");
  EXPECT_EQ(*engine.function("join_both")->call<std::string>(arguments), "leftright");
  EXPECT_EQ(*engine.call<std::string>("join_both", arguments), "leftright");
  EXPECT_EQ(Engine().function("strlen")->call(arguments).error().kind, Kind::Usage);
}

TEST_F(Values, ArgumentsAreFreedWhateverBecomesOfTheCall) {
  run("function take(array $a) {} function fail($a) { throw new Error; }");
  const std::vector<std::string> words(50, std::string(100, 'x'));
  const auto call_all = [&] {
    for (const char* name : {"take", "fail", "count", "strlen"}) static_cast<void>(engine.function(name)->call(words));
    static_cast<void>(engine.function("take")->call(words, UINT64_MAX));
    static_cast<void>(engine.value("text")->call_method("none", words));
  };
  call_all();
  const std::size_t before = engine.memory_used();
  call_all();
  EXPECT_EQ(engine.memory_used(), before);
}

class HotGenerators : public Values, public testing::WithParamInterface<Jit> {
 protected:
  HotGenerators() { engine = Engine(capturing({.jit = GetParam()})); }
};
INSTANTIATE_TEST_SUITE_P(Modes, HotGenerators, testing::Values(Jit::Off, Jit::Auto, Jit::Always));

TEST_P(HotGenerators, TakeWhatIsSentUntilTheyEnd) {
  run(R"php(
    function lengths() { for ($sum = 0; null !== $sent = yield $sum => "n$sum";) $sum += strlen($sent); return $sum; }
    function outer() { $total = yield from lengths(); yield "total $total"; }
  )php");
  for (const char* name : {"lengths", "outer"}) {
    const auto generator = *engine.call<Generator<std::string>>(name);
    for (int round = 1; round <= 3000; ++round) {
      ASSERT_EQ(*generator.send("abc"), "n" + std::to_string(3 * round));
      ASSERT_EQ(*generator.key<int>(), 3 * round);
    }
    EXPECT_EQ(*generator.send(12), "n9002");
    EXPECT_EQ(generator.send(nullptr)->value_or("end"), name[0] == 'o' ? "total 9002" : "end");
  }
}

TEST_P(HotGenerators, FailAndMeetLimits) {
  run(R"php(
    function until($end, $then) { for ($i = 0; $i < $end; $i++) yield $i; $then(); }
  )php");
  const auto walk = [this](const char* then) {
    auto generator = from<Generator<int>>(std::string("until(3000, function () { ") + then + " })");
    for (int expected = 0;; ++expected) {
      EXPECT_EQ(*generator.current(), expected);
      if (const Result<void> moved = generator.next(); !moved) return moved.error().kind;
    }
  };
  EXPECT_EQ(walk("throw new Error;"), Kind::Exception);
  engine.set_time_limit(200ms);
  EXPECT_EQ(walk("while (true);"), Kind::TimeLimit);
}

TEST_P(HotGenerators, AreSharedWithTheScriptAndMayWait) {
  run(R"php(
    $shared = (function () { for ($i = 0;; $i++) { if ($i % 1000 == 999) usleep(1); yield $i; } })();
    function skip($generator) { $generator->next(); }
  )php");
  const Function skip = *engine.function("skip");
  const auto shared = from<Generator<int>>("$shared");
  int expected = 0;
  for (const int item : shared) {
    ASSERT_EQ(item, expected);
    expected += 3;
    if (expected > 9000) break;
    *skip(shared);
    *shared.next();
  }
}

TEST_F(Values, AnIteratorHoldsItsGenerator) {
  auto position = from<Generator<int>>("(function () { yield 1; yield 2; })()").begin();
  EXPECT_EQ(*++position, 2);
}

TEST_F(Values, AScriptMayHaveTheHostDropTheHandleThatIsInUse) {
  auto generator = std::make_unique<Generator<std::string>>();
  *engine.define("drop", [&generator] { generator.reset(); });
  *generator = from<Generator<std::string>>("(function () { yield 'a'; drop(); yield str_repeat('b', 2); })()");
  EXPECT_EQ(*generator->send(1), "bb");
}

}  // namespace
}  // namespace embed_test
