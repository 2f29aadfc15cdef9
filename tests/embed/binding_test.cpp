// Host functions.
#include <algorithm>
#include <stdexcept>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

using Binding = EngineTest;

int negate(int number) noexcept { return -number; }

TEST_F(Binding, SignatureGivesNamesDefaultsAndCoercion) {
  *engine.define("Shop\\cost(float $kilos, int $base = 4): float", [](double kilos, int base) { return base + kilos; });
  EXPECT_EQ(run("echo Shop\\cost('1.5'), ' ', Shop\\cost(base: 1, kilos: 2);"), "5.5 3");
  EXPECT_EQ(run("Shop\\cost([]);"), "TypeError: Shop\\cost(): Argument #1 ($kilos) must be of type float, array given");
  EXPECT_EQ(run("Shop\\cost(1, 1 << 40);"),
            "ValueError: Shop\\cost(): Argument #2 ($base) must be between -2147483648 and 2147483647");
}

TEST_F(Binding, ANameAloneTakesItsTypesFromCpp) {
  *engine.define("negate", negate);
  *engine.define("size", [](std::optional<std::string_view> text) { return text.value_or("").size(); });
  *engine.define("tick", [count = std::make_unique<int>()]() mutable { return ++*count; });
  EXPECT_EQ(run("echo negate('3'), size(null), size(123), tick(), array_map(tick(...), [])[0] ?? tick();"), "-30312");
}

TEST_F(Binding, VariadicIsAVector) {
  *engine.define("pick(int $at, string ...$words)",
                 [](std::size_t at, std::vector<std::string> words) { return words.at(at); });
  EXPECT_EQ(run("echo pick(1, 'a', 7);"), "7");
  EXPECT_EQ(engine.eval("pick(0);").error().class_name, "OutOfRangeException");
}

TEST_F(Binding, WrongDefinitionsAreRefused) {
  for (const char* signature : {"f()", "f(int $a, int $b)", "f(string $a)", "f(int &$a)", "f(int a)", "f(int $a", "",
                                "f(int $a) junk", "strlen(int $a)", "f(int ...$a)"}) {
    EXPECT_EQ(engine.define(signature, negate).error().kind, Kind::Usage) << signature;
  }
}

TEST_F(Binding, CppExceptionsBecomePhpOnesAndDestructorsRun) {
  const auto held = std::make_shared<int>();
  *engine.define("fail", [&held](int how) -> Result<int> {
    const std::shared_ptr<int> copy = held;
    if (how == 0) throw std::runtime_error("boom");
    if (how == 1) throw 1;
    return Error("Mine", "returned", 3);
  });
  EXPECT_EQ(run(R"php(class Mine extends Exception {}
    foreach ([0, 1, 2] as $how) try { fail($how); } catch (Exception $e) { echo $e::class, $e->getCode(), ' '; })php"),
            "RuntimeException0 RuntimeException0 Mine3 ");
  EXPECT_EQ(held.use_count(), 1);
}

TEST_F(Binding, AScriptsExceptionPassesThroughTheHostUnchanged) {
  *engine.define("through", [](const std::function<void()>& callback) { callback(); });
  EXPECT_EQ(run("$e = new Exception; try { through(fn() => throw $e); } catch (Exception $c) { echo $c === $e; }"),
            "1");
}

TEST_F(Binding, AHostCannotSwallowExitOrALimit) {
  *engine.define("ignore", [](const Function& callback) { static_cast<void>(callback()); });
  EXPECT_EQ(engine.eval("ignore(fn() => exit(2)); echo 'after';").error().kind, Kind::Exit);
  engine.set_time_limit(50ms);
  EXPECT_EQ(engine.eval("while (true) ignore(function () { while (true); });").error().kind, Kind::TimeLimit);
  EXPECT_EQ(output, "");
}

TEST_F(Binding, HostAndScriptCallEachOther) {
  *engine.define("host", [this](int depth) { return engine.call<int>("script", depth); });
  run("function script($n) { return $n == 0 ? 0 : 1 + host($n - 1); }");
  EXPECT_EQ(*engine.call<int>("script", 200), 200);
  EXPECT_EQ(engine.call<int>("script", -1).error().class_name, "Error");
}

TEST_F(Binding, OnlyTheOutermostCallGetsAWholeLongTrace) {
  std::string seen_inside;
  *engine.define("host", [&](int depth) {
    Result<int> result = engine.call<int>("script", depth);
    seen_inside = result.error().trace;
    return result;
  });
  run("function script($n) { return $n == 0 ? throw new Exception() : host($n - 1); }");
  EXPECT_TRUE(engine.call<int>("script", 20).error().trace.ends_with("#41 {main}"));
  EXPECT_EQ(std::ranges::count(seen_inside, '\n'), 32);
  EXPECT_TRUE(seen_inside.ends_with("..."));
}

TEST_F(Binding, StdFunctionBecomesAClosure) {
  *engine.set("twice", std::function<int(int)>([](int n) { return 2 * n; }));
  EXPECT_EQ(run("echo $twice instanceof Closure, implode(array_map($twice, [1, 2]));"), "124");
  EXPECT_EQ(engine.eval("$twice();").error().class_name, "ArgumentCountError");
  const auto safe = *engine.eval<std::function<Result<int>(int)>>("return fn($n) => intdiv(6, $n);");
  EXPECT_EQ(*safe(2), 3);
  EXPECT_EQ(safe(0).error().class_name, "DivisionByZeroError");
}

TEST_F(Binding, SequencesAreLazyAndRunOnce) {
  int made = 0;
  *engine.define("naturals", [&made] { return Sequence([&made] { return std::optional(++made); }); });
  *engine.define("words", [] { return Sequence::of(std::vector<std::string>{"a", "b"}); });
  EXPECT_EQ(run("foreach (naturals() as $k => $n) { echo $k, $n; if ($n == 2) break; }"), "0112");
  EXPECT_EQ(made, 2);
  EXPECT_EQ(run("$w = words(); echo implode([...$w]); [...$w];"),
            "abException: Cannot traverse a sequence more than once");
}

TEST_F(Binding, ADefaultIsAnyConstantExpression) {
  *engine.define_constant("LATER", 7);
  for (const std::string expression : {"60 * 60",
                                       "1 << 20",
                                       "-5",
                                       "1_000",
                                       "0b101",
                                       "0o17",
                                       "0xFFFFFFFFFFFFFFFFF",
                                       "(1 + 2) * 3",
                                       "[1, 'a' => [2, 3]]",
                                       "'a' . 'b'",
                                       R"x("\u{e9}\101,)")x",
                                       "'it\\'s'",
                                       "E_ALL & ~E_NOTICE",
                                       "PHP_INT_MAX - 1",
                                       "LATER + 1",
                                       "TRUE",
                                       "1e3",
                                       "ArrayObject::ARRAY_AS_PROPS",
                                       "new ArrayObject([1])",
                                       "9223372036854775808"}) {
    const std::string name = "given_" + std::to_string(std::hash<std::string>()(expression));
    ASSERT_TRUE(engine.define(name + "($n = " + expression + ", $m = 2)", [](Value n, int /*m*/) { return n; }))
        << expression;
    EXPECT_EQ(run("echo serialize(" + name + "());"), run("echo serialize(" + expression + ");")) << expression;
  }
}

TEST_F(Binding, ADefaultThatPhpRefusesIsRefused) {
  for (const char* signature :
       {"f(int $n = 1 +)", "f(int $n = 'one')", "f(int $n = g())", "f(int $n = $m)", "f(int $n =)", "f(int $n = (1)",
        "f(int $n = 1 /*, */)", "f(int $n = 1.5)", "f(int $n = UNKNOWN)"}) {
    const Result<void> defined = engine.define(signature, negate);
    EXPECT_TRUE(defined ? run("echo f();") == "-1" : defined.error().kind == Kind::Usage) << signature;
    engine = Engine(capturing());
  }
}

TEST_F(Binding, MalformedNamesAndTypesAreRefused) {
  const auto add = [](int left, int right) { return left + right; };
  for (const char* signature : {"f(int $a int $b)", "f(int $a, int $a)", "f(int| $a, int $b)", "f(?int|float $a, $b)",
                                "f(void $a, $b)", "f($a, $b):", "f($a, $b): ?", "a|b($a, $b)", "a\\($a, $b)",
                                "1f($a, $b)", "static f($a, $b)", "f($a, $1)", "&f($a, $b)", "f(,$a, $b)"}) {
    EXPECT_FALSE(engine.define(signature, add)) << signature;
  }
  EXPECT_TRUE(engine.define(" f (\n\tint $a,\r\n\tint $b,\n) : int ", add));
}

TEST_F(Binding, AResultMustFitTheReturnType) {
  *engine.define("real(): float", [] { return 2; });
  *engine.define("nothing(): void", [] { return 2; });
  *engine.define("wrong(): string", [] { return std::vector{1}; });
  EXPECT_EQ(run("var_dump(real(), nothing()); wrong();"),
            "float(2)\nNULL\nTypeError: wrong(): Return value must be of type string, array returned");
}

struct Tenant {
  std::string name;
};

TEST_F(Binding, AFunctionLearnsItsEngineAndTheHostsData) {
  *engine.define("tenant(): string", [](Data<Tenant> tenant) { return tenant->name; });
  *engine.define("global_of(string $name)", [](Engine& caller, std::string_view name) { return caller.get(name); });
  EXPECT_EQ(run("tenant();"), "Error: The engine has no data of this C++ type: see Engine::set_data()");
  engine.set_data(Tenant{"acme"});
  Engine moved = std::move(engine);
  EXPECT_EQ(*moved.eval<std::string>("$x = '!'; return tenant() . global_of('x');"), "acme!");
  EXPECT_EQ(moved.data<int>().error().kind, Kind::Usage);
  Tenant other{"other"};
  moved.set_data(&other);
  EXPECT_EQ(*moved.data<Tenant>(), &other);
}

TEST_F(Binding, AFunctionThatWasMissingExistsOnceItIsDefined) {
  run("function has() { return function_exists('late') ? 'yes' : 'no'; }");
  EXPECT_EQ(*engine.call<std::string>("has"), "no");
  *engine.define("late", negate);
  EXPECT_EQ(*engine.call<std::string>("has"), "yes");
  EXPECT_EQ(engine.define("LATE", negate).error().message, "Cannot redeclare LATE()");
}

}  // namespace
}  // namespace embed_test
