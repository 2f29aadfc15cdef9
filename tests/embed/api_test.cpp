// An Api that many engines share, and the stubs of what a host has defined.
#include <thread>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

using SharedApi = EngineTest;

struct Customer {
  std::string name;
};
struct Money {
  std::int64_t cents = 0;
};
struct Refund : Money {};
enum class Currency : std::uint8_t { Euro, Yen };

const minphp::Api& shop() {
  static const minphp::Api api =
      minphp::Api()
          .function("customer(): string", [](minphp::Data<Customer> customer) { return customer->name; })
          .doc("Who this script runs for.")
          .function("Shop\\price(int $cents): Shop\\Money", [](int cents) { return Money{cents}; })
          .function("Shop\\price(float $units): Shop\\Money", [](double units) { return Money{int(units * 100)}; })
          .constant("Shop\\VERSION", "1.2")
          .add(minphp::Class<Money>("Shop\\Money").readonly("cents", &Money::cents));
  return api;
}

TEST_F(SharedApi, ServesEnginesOnManyThreads) {
  std::array<std::string, 4> seen;
  {
    std::vector<std::jthread> threads;
    for (std::string& result : seen) {
      threads.emplace_back([&result] {
        minphp::Engine engine;
        engine.set_data(Customer{"Ada"});
        *engine.define(shop());
        result = *engine.eval<std::string>(
            "return customer() . Shop\\price(5)->cents . shop\\PRICE(0.5)->cents . shop\\VERSION;");
      });
    }
  }
  for (const std::string& result : seen) EXPECT_EQ(result, "Ada5501.2");
}

TEST_F(SharedApi, ItsNamesAreListedAndCannotBeDeclaredAgain) {
  *engine.define(shop());
  EXPECT_EQ(run(R"php(echo in_array('customer', get_defined_functions()['internal']),
    in_array('Shop\Money', get_declared_classes()), get_defined_constants()['Shop\VERSION'];)php"),
            "111.2");
  for (const char* code :
       {"function customer() {}", "namespace Shop; class Money {}", "namespace Shop; const VERSION = 1;"}) {
    engine = Engine(capturing());
    *engine.define(shop());
    EXPECT_NE(run(code), "") << code;
  }
}

TEST_F(SharedApi, ANameThatIsTakenIsRefusedAndNothingIsDefined) {
  const auto nothing = [] {};
  run("function mine() {} class Mine {} const MINE = 1;");
  *engine.define("direct", nothing);
  *engine.define(shop());
  for (const char* name : {"strlen", "sizeof", "MINE", "direct", "customer"}) {
    EXPECT_EQ(engine.define(Api().function("fresh", nothing).function(name, nothing)).error().kind, Kind::Usage)
        << name;
  }
  for (const char* name : {"MINE", "PHP_EOL", "True", "SHOP\\VERSION"})
    EXPECT_FALSE(engine.define(Api().constant(name, 1))) << name;
  for (const char* name : {"mine", "Exception"}) EXPECT_FALSE(engine.define(Api().add(Class<Customer>(name)))) << name;
  EXPECT_EQ(engine.define(Api().add(Class<Money>("Cash"))).error().message,
            "Cannot bind Cash: its C++ type is already bound as Shop\\Money");
  EXPECT_FALSE(engine.define("customer", nothing));
  EXPECT_FALSE(engine.define_constant("Shop\\VERSION", 1));
  EXPECT_EQ(run("var_dump(function_exists('fresh'));"), "bool(false)\n");
}

TEST_F(SharedApi, TheFirstMistakeIsReported) {
  const Api api = Api().function("f(int $a)", [] {}).function("", [] {}).doc("text");
  EXPECT_EQ(engine.define(api).error().message, "Cannot bind f(int $a): the C++ function takes 0 parameters, not 1");
  EXPECT_FALSE(api.stubs());
}

TEST_F(SharedApi, ABaseIsLookedForInEachEngine) {
  const Api refunds = Api().add(Class<Refund>("Refund").extends<Money>().constructor<>());
  *engine.define(shop());
  *engine.define(refunds);
  EXPECT_EQ(run("echo (new Refund)->cents;"), "0");
  EXPECT_EQ(Engine().define(refunds).error().message, "The base of Refund must be defined first");
}

TEST_F(SharedApi, AnEngineKeepsItAsItWasGiven) {
  Engine later;
  {
    Api api = shop();
    *engine.define(api);
    api.function("customer(int $n)", [](int n) { return n; }).constant("EXTRA", 2);
    *later.define(api);
  }
  EXPECT_EQ(run("echo +defined('EXTRA'); customer(1);"),
            "0ArgumentCountError: customer() expects exactly 0 arguments, 1 given");
  EXPECT_EQ(*later.eval<int>("return customer(EXTRA) + Shop\\price(1)->cents;"), 3);
}

TEST_F(SharedApi, AFunctionStandsInForADisabledBuiltIn) {
  const Api api = Api().function("time(): int", [] { return 42; });
  EXPECT_EQ(engine.define(api).error().message, "Cannot redeclare time()");
  Engine replay({.settings = {{"disable_functions", "time,strlen"}}});
  *replay.define(api);
  *replay.define("strlen", [](std::string_view /*text*/) { return 100; });
  EXPECT_EQ(*replay.eval<int>("return time() + strlen('a');"), 142);
}

TEST_F(SharedApi, StubsDeclareItAll) {
  *engine.define(shop());
  *engine.define(
      Enum<Currency>("Currency").value("Euro", Currency::Euro).doc("Ends */ here").value("Usual", Currency::Euro));
  *engine.define(
      Class<Refund>("Shop\\Refund")
          .doc("Money that goes back.")
          .extends<Money>()
          .implements("Countable")
          .constant("IN", Currency::Euro)
          .constructor<>()
          .property("sum", &Refund::cents)
          .operation("*", [](const Refund& refund, int /*times*/) { return refund; })
          .method("count", [](const Refund& /*self*/) { return 1; })
          .static_method("of(?Shop\\Money $money, Currency $in = Currency::Euro)",
                         [](const Money* /*money*/, Currency /*in*/) { return std::make_shared<Refund>(); }));
  *engine.define_constant("LIMITS", std::vector{1, 2});
  const std::string stubs = *engine.stubs();
  EXPECT_EQ(stubs, R"php(<?php
// What the host has defined. This file is for editors, and is not meant to be run.

namespace {
    /** Who this script runs for. */
    function customer(): string {}

    enum Currency: int {
        /** Ends *\/ here */
        case Euro = 0;
        const \Currency Usual = \Currency::Euro;
    }

    const LIMITS = [];
}

namespace Shop {
    const VERSION = "1.2";

    /**
     * `price(int $cents): \Shop\Money`
     * `price(float $units): \Shop\Money`
     */
    function price(mixed ...$arguments) {}

    class Money {
        public readonly int $cents;
    }

    /**
     * Money that goes back.
     * `Shop\Refund * int` gives `Shop\Refund`.
     */
    class Refund extends \Shop\Money implements \Countable {
        const \Currency IN = \Currency::Euro;
        public int $sum;
        public function __construct() {}
        public function count(): int {}
        public static function of(?\Shop\Money $money, \Currency $in = \Currency::Euro): ?\Shop\Refund {}
    }
}
)php");
  EXPECT_TRUE(Engine().run(*Script::compile({stubs})));
  EXPECT_NE(shop().stubs()->find("function price("), std::string::npos);
}

}  // namespace
}  // namespace embed_test
