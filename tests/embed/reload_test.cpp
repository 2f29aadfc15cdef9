// Reloading a changed file.
#include <gtest/gtest.h>
#include <minphp/minphp.h>

#include <map>

namespace {

using minphp::Engine;
using minphp::Jit;

class Reload : public testing::TestWithParam<Jit> {
 protected:
  static minphp::Source source(const std::string& code) { return {"<?php " + code, "game.php"}; }
  void load(const std::string& code) { *engine.run(*minphp::Script::compile(source(code))); }
  // The error's message, or "ok".
  std::string reload(const std::string& code) {
    const auto result = engine.reload(source(code));
    return result ? "ok" : result.error().message;
  }
  // As JSON, after enough runs to be compiled; or else the error's message.
  std::string show(const std::string& expression, int runs = 200) {
    const auto result = engine.eval<std::string>("for ($run = 0; $run < " + std::to_string(runs) +
                                                 "; $run++) $shown = " + expression + "; return json_encode($shown);");
    return result ? *result : result.error().message;
  }

  std::string output;
  Engine engine{{.time_limit = minphp::Seconds(60),
                 .on_output = [this](std::string_view bytes) { output += bytes; },
                 .on_diagnostic = [this](const minphp::Diagnostic& each) { output += "[" + each.message + "]"; },
                 .jit = GetParam()}};
};

INSTANTIATE_TEST_SUITE_P(EachMode, Reload, testing::Values(Jit::Off, Jit::Always));

TEST_P(Reload, EveryWayToAFunctionLeadsToItsNewCode) {
  const auto version = [](const std::string& n) {
    return "echo 'top '; function f() { return " + n + "; } trait T { function t() { return " + n +
           "; } }"
           " class A { public $hooked { get => " +
           n + "; } function m() { return " + n +
           "; }"
           " static function s() { return " +
           n + "; } function __toString() { return '" + n +
           "'; } }"
           " $handler = function () { return " +
           n + "; }; $scene = new class { function draw() { return " + n + "; } };";
  };
  load(version("1"));
  *engine.eval(
      "class B extends A { use T; } $b = new B; $bound = $b->m(...); $reflected = new ReflectionFunction('f');"
      "function caller($b) { return [f(), $b->m(), B::s(), $b->t(), $b->hooked, (int) \"$b\"]; }");
  const minphp::Function handle = *engine.function("f");
  const std::string all = "array_unique([...caller($b), $bound(), $handler(), $scene->draw(), $reflected->invoke()])";
  EXPECT_EQ(show(all), "[1]");
  for (const std::string n : {"2", "3"}) {
    ASSERT_EQ(reload("\n\n" + version(n)), "ok");
    EXPECT_EQ(show(all), "[" + n + "]");
    EXPECT_EQ(std::to_string(*handle.call<int>()), n);
  }
  EXPECT_EQ(output, "top ");
}

TEST_P(Reload, ObjectsStaticsAndCasesKeepTheirState) {
  load(
      "enum Side { case Red; } class Unit { static $made = 0; function __construct(public int $hp) { self::$made++; } }"
      " function ticks() { static $n = 0; return ++$n; }");
  *engine.eval("$unit = new Unit(7); $side = Side::Red; $hp = &$unit->hp; ticks();");
  ASSERT_EQ(
      reload(
          "enum Side { case Blue; case Red; } class Unit { static $made = 100; function __construct(public int $hp) {}"
          " function hurt() { return --$this->hp; } }"
          " function ticks() { static $other = 5, $n = 0; return ++$n + $other; }"),
      "ok");
  EXPECT_EQ(show("[$unit->hurt(), $hp, Unit::$made, ticks(), $side === Side::Red, count(Side::cases())]", 1),
            "[6,6,1,7,true,2]");
  EXPECT_EQ(show("$hp = 'x'"), "Cannot assign string to reference held by property Unit::$hp of type int");
}

TEST_P(Reload, UnfinishedCodeGoesOnAsItWasAndCallsWhatIsNew) {
  load(
      "function helper() { return 'h1'; } function gone() { return 'gone'; }"
      " function walk() { for (;;) yield 'old ' . helper() . ' ' . gone(); }"
      " function actor() { for ($i = 0; $i < 400; $i++) { if ($i % 200 == 199) { echo 'old ', helper(), ' '; "
      "Co::sleep(0); } } }");
  *engine.eval("$walk = walk(); $unstarted = walk(); for ($i = 0; $i < 300; $i++) $walk->next();");
  const auto job = engine.start("actor");
  *engine.poll();
  for (int round = 0; round < 300; ++round) {
    ASSERT_EQ(reload("function helper() { return 'h2'; } function actor() {}"
                     " function walk($a = 1, $b = 2) { $c = $d = $e = 3; for (;;) yield 'new'; }"),
              "ok");
  }
  EXPECT_EQ(show("[$walk->send(0), $unstarted->current(), walk()->current()]"),
            R"(["old h2 gone","old h2 gone","new"])");
  *engine.run();
  EXPECT_EQ(output, "old h1 old h2 ");

  *engine.eval("unset($walk, $unstarted); $callback = gone(...);");
  ASSERT_EQ(reload("function helper() {} function actor() {} function walk() {}"), "ok");
  EXPECT_EQ(show("function_exists('gone')"), "false");
  EXPECT_EQ(show("$callback()"), "gone() has been removed by a reload");
}

TEST_P(Reload, MethodsAndClassesCanBeAddedAndRemoved) {
  load(
      "class Base { function act() { return 'base'; } } class Orc extends Base { function act() { return 'orc'; } }"
      " class Elf extends Base {}");
  *engine.eval("$all = [new Orc, new Elf]; function acts($all) { return array_map(fn($each) => $each->act(), $all); }");
  EXPECT_EQ(show("acts($all)"), R"(["orc","base"])");
  ASSERT_EQ(reload("class Base { function act() { return 'base'; } } class Orc extends Base {}"
                   " class Elf extends Base implements Sings { function act(): Song { return new Song; }"
                   " function __destruct() { echo 'bye'; } } interface Sings { function act(): Song; }"
                   " class Song { public $notes = 3; } function added() { return 1; }"),
            "ok");
  EXPECT_EQ(show("[acts($all), $all[1] instanceof Sings, added()]"), R"([["base",{"notes":3}],true,1])");
  *engine.eval("$all = null;");
  EXPECT_EQ(output, "bye");
}

TEST_P(Reload, ConstantsAndDefaultsChange) {
  const auto version = [](const std::string& n) {
    return "const SPEED = " + n + ", TWICE = SPEED * 2; class A { const HP = " + n + "; public $hp = self::HP; }";
  };
  load(version("1"));
  *engine.eval("class B extends A { const MORE = A::HP + 1; } $old = new B; function f($n = SPEED) { return $n; }");
  const std::string all = "[SPEED, TWICE, A::HP, B::MORE, (new B)->hp, f(), $old->hp]";
  EXPECT_EQ(show(all), "[1,2,1,2,1,1,1]");
  ASSERT_EQ(reload(version("5")), "ok");
  EXPECT_EQ(show(all), "[5,10,5,6,5,5,1]");
}

TEST_P(Reload, ARefusalSaysWhyAndChangesNothing) {
  const auto version = [](const std::string& n, const std::string& members, const std::string& rest) {
    return "const K = " + n + "; function f() { return " + n +
           "; } enum E: int { case A = 1; }"
           " class A implements Countable { function count(): int { return " +
           n + "; } " + members + " }\n" + rest;
  };
  const std::string members = "const C = 1; public int $p = 1; function m($x) {}";
  load(version("1", members, "$g = 1;"));
  *engine.eval("class B extends A { function m($x) {} } $b = new B; function other() {}");
  const std::string refusal = "Cannot reload game.php: ";
  for (
      const auto& [code, message] : std::vector<std::pair<std::string, std::string>>{
          {version("2", members, "$g = ;"), "syntax error, unexpected token \";\""},
          {version("2", members, "$g = 2;"),
           refusal + "its top-level code, which runs only once, has changed on line 2"},
          {version("2", members + " public $q;", "$g = 1;"), refusal + "the property A::$q cannot be added"},
          {version("2", "const C = 1;", "$g = 1;"), refusal + "the property A::$p cannot be removed"},
          {version("2", "const C = 1; public float $p;", "$g = 1;"),
           refusal + "the property A::$p cannot change its type, its modifiers or which hooks it has"},
          {version("2", "public int $p;", "$g = 1;"), refusal + "the constant A::C cannot be removed"},
          {version("2", "const C = 1; public int $p; function m() : int {}", "$g = 1; class Fresh {} const NEWER = 1;"),
           "Declaration of B::m($x) must be compatible with A::m(): int"},
          {version("2", members, "$g = 1; function other() {}"), refusal + "the function other() is declared already"},
          {version("2", members, "$g = 1; class B {}"), refusal + "the name B is taken"},
          {version("2", members, "$g = 1; class C extends Missing {}"), "Class \"Missing\" not found"},
          {version("MISSING", members, "$g = 1;"), "Undefined constant \"MISSING\""},
          {"const K = 1; $g = 1; enum E: int { case A = 1; }", refusal + "class A cannot be removed"},
          {"const K = 1; $g = 1; enum E: int { case A = 2; } class A implements Countable { function count(): int {} " +
               members + " }",
           refusal + "the case E::A cannot change its value"},
          {"const K = 1; $g = 1; enum E: int { case A = 1; } class A { " + members + " }",
           refusal + "A cannot stop implementing Countable"},
          {"const K = 1; $g = 1; enum E: int { case A = 1; } class A extends ArrayObject {}",
           refusal + "the parent of A cannot change"},
      }) {
    EXPECT_EQ(reload(code), message);
    EXPECT_EQ(show("[K, f(), count($b), E::A, $b, class_exists('Fresh'), defined('NEWER')]"),
              R"([1,1,1,1,{"p":1},false,false])")
        << message;
  }
  EXPECT_EQ(engine.reload({"<?php", "other.php"}).error().message,
            "Cannot reload other.php: it has not been run, or declares no function or class");
  EXPECT_EQ(reload(version("2", members, "$g = 1;")), "ok");
}

TEST_P(Reload, ItAutoloadsWhatTheNewSignaturesNeed) {
  load("class Maker { function make(): Iterator {} } class Sub extends Maker {}");
  *engine.eval(
      "spl_autoload_register(function ($name) { echo $name; eval(\"class $name extends ArrayIterator {}\"); });");
  EXPECT_EQ(reload("class Maker { function make(): Iterator {} } class Sub extends Maker { function make(): Lazy {} }"),
            "ok");
  EXPECT_EQ(output, "Lazy");
}

TEST_P(Reload, ItWaitsForACoroutineThatIsInsideAHandler) {
  load("function f($n) {} function actor() { set_error_handler(fn() => Co::sleep(0)); f($missing); }");
  const auto job = engine.start("actor");
  *engine.poll();
  EXPECT_EQ(reload("function f() {} function actor() {}"),
            "Cannot reload game.php: a coroutine is waiting inside a destructor, a handler or an autoloader");
  *engine.run();
  EXPECT_EQ(reload("function f() {} function actor() {}"), "ok");
}

TEST_P(Reload, ItOutlastsGoingBackAndTakesNoMoreMemory) {
  const auto version = [](int number) {
    const std::string n = std::to_string(number);
    return "const K = 'k" + n + "'; function f() { static $calls = 0; return " + n +
           " + $calls++; }"
           " class A { private $p = 'p" +
           n + "'; function m() { return (fn() => " + n + ")(); } function g() { yield; } }";
  };
  load(version(0));
  *engine.eval("$a = new A;");
  *engine.checkpoint();
  const auto round = [&](int number) {
    *engine.eval("class Late extends A {} $late = new Late; $walk = $late->g();");
    EXPECT_EQ(reload(version(number)), "ok");
    EXPECT_EQ(*engine.eval<int>("return f() + $late->m();"), 2 * number);
    *engine.restore();
    EXPECT_EQ(*engine.eval<int>("return f() + $a->m();"), 2 * number);
    *engine.restore();
    return engine.memory_used();
  };
  std::size_t early_peak = 0;
  std::size_t late_peak = 0;
  for (int number = 1; number < 300; ++number) early_peak = std::max(early_peak, round(number));
  for (int number = 300; number < 1200; ++number) late_peak = std::max(late_peak, round(number));
  EXPECT_LT(late_peak, early_peak + (early_peak / 4));
}

}  // namespace
