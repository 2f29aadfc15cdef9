// Host functions and classes.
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

struct Named {
  std::string name = "anonymous";
};
struct Padding {
  double unused = 0;
};
struct Account : Padding, Named {
  explicit Account(int opening = 0) : balance(opening) {}
  Account& deposit(int amount) {
    balance += amount;
    return *this;
  }
  int balance;
};

class BoundClass : public EngineTest {
 protected:
  BoundClass() {
    *engine.define(Class<Named>("Named").property("name", &Named::name));
    *engine.define(Class<Account>("Account")
                       .extends<Named>()
                       .implements("Countable")
                       .constructor<int>("int $opening = 1")
                       .readonly("balance", &Account::balance)
                       .method("deposit", &Account::deposit)
                       .method("count(): int", [](const Account& account) { return account.balance; })
                       .static_method("rich", [] { return std::make_unique<Account>(1000); }));
    *engine.define("name_of", [](const Named& named) { return named.name; });
  }
};

TEST_F(BoundClass, HasConstructorMethodsAndProperties) {
  EXPECT_EQ(run("$a = new Account; $a->name = 'Ada'; $a->name .= '!'; echo count($a->deposit(2)->deposit(3)), "
                "name_of($a), Account::rich()->balance, json_encode($a), isset($a->name);"),
            R"(6Ada!1000{"name":"Ada!","balance":6}1)");
  EXPECT_EQ(engine.get<Account>("a")->balance, 6);
}

TEST_F(BoundClass, MisuseIsAnError) {
  EXPECT_EQ(run("$a = new Account; $a->balance = 5;"), "Error: Cannot modify readonly property Account::$balance");
  EXPECT_EQ(run("$a->name = [];"), "TypeError: Value must be of type string, array given");
  EXPECT_EQ(run("$a->name[0] = 'x';"), "Error: Indirect modification of Account::$name is not allowed");
  EXPECT_EQ(run("$a->__construct();"), "Error: Cannot call the constructor twice");
  EXPECT_EQ(run("new Named;"), "Error: Only the host makes a Named");
  EXPECT_EQ(run("name_of(new stdClass);"),
            "TypeError: name_of(): Argument #1 ($arg1) must be of type Named, stdClass given");
  EXPECT_EQ(run("class Lazy extends Account { function __construct() {} } (new Lazy)->deposit(1);"),
            "Error: The Lazy object has not been constructed");
  EXPECT_FALSE(engine.eval("clone $a;"));
  EXPECT_FALSE(engine.eval("serialize($a);"));
  EXPECT_EQ(engine.set("p", Padding()).error().kind, Kind::Usage);
  EXPECT_EQ(engine.define(Class<Padding>("Padding").implements("Countable")).error().kind, Kind::Usage);
}

TEST_F(BoundClass, SharedInstanceIsOneObjectAndLivesWhileEitherSideHoldsIt) {
  const auto account = std::make_shared<Account>(1);
  *engine.set("a", account);
  *engine.set("b", account);
  EXPECT_EQ(run("echo $a === $b; $a->deposit(1); unset($a, $b);"), "1");
  EXPECT_EQ(account->balance, 2);
  EXPECT_EQ(account.use_count(), 1);

  const auto kept = *engine.eval<std::shared_ptr<Named>>("return $c = new Account;");
  engine = Engine();
  EXPECT_EQ(kept->name, "anonymous");
  EXPECT_EQ(kept.use_count(), 1);
}

TEST_F(BoundClass, ARevokedLoanGivesErrors) {
  Account account(1);
  {
    const Loan loan = *engine.lend(account);
    *engine.set("a", loan);
    run("$a->deposit(4);");
    EXPECT_EQ(engine.get<std::shared_ptr<Account>>("a").error().message, "The Account object is only lent");
  }
  EXPECT_EQ(account.balance, 5);
  for (const char* use : {"$a->deposit(1);", "echo $a->name;", "$a->name = 'x';", "name_of($a);"}) {
    EXPECT_EQ(run(use), "Error: The Account object has been taken back by the host");
  }
}

}  // namespace
}  // namespace embed_test
