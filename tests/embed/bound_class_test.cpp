// Bound classes and enums.
#include <cmath>
#include <regex>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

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
  EXPECT_EQ(run("$a->name = [];"), "TypeError: Cannot assign array to property Named::$name of type string");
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

TEST_F(BoundClass, PropertiesShowAsDeclaredOnesDo) {
  run("class Plain { public string $name = 'anonymous'; public int $balance = 1; public $own = [1]; protected $p = 2; }"
      "class Bound extends Account { public $own = [1]; protected $p = 2; }");
  for (const std::string code :
       {"foreach (new X as $name => $value) echo $name, json_encode($value);", "echo json_encode(new X);",
        "print_r(get_object_vars(new X));", "print_r(array_values((array) new X));", "print_r(new X);",
        "var_export(new X);",
        "echo property_exists('X', 'name'), property_exists(new X, 'balance'), +property_exists('X', 'none');",
        "$names = array_keys(get_class_vars('X')); sort($names); echo implode($names);",
        "$p = new ReflectionProperty('X', 'balance'); echo $p->getType(), $p->getValue(new X), $p->isPublic();",
        "$x = new X; (new ReflectionProperty('X', 'name'))->setValue($x, 5); var_dump($x->name);",
        "$x = new X; var_dump($x->name = 5, $x->name .= 6, ++$x->name, isset($x->name), empty($x->name), $x->name ?? "
        "0);",
        "print_r(array_column([new X, new X], 'balance'));"}) {
    const auto as = [&](const std::string& name) {
      return std::regex_replace(run(std::regex_replace(code, std::regex("X"), name)), std::regex(name), "X");
    };
    EXPECT_EQ(as("Bound"), as("Plain")) << code;
  }
  EXPECT_EQ(run("var_dump(new Account(3));"),
            "object(Account)#1 (2) {\n  [\"name\"]=>\n  string(9) \"anonymous\"\n  [\"balance\"]=>\n  int(3)\n}\n");
  EXPECT_EQ(run("echo (new ReflectionProperty('Account', 'balance'))->isReadOnly();"), "1");
}

TEST_F(BoundClass, AWriteIsCoercedUnlessTypesAreStrict) {
  EXPECT_EQ(run("declare(strict_types=1); $a = new Account; $a->name = 5;"),
            "TypeError: Cannot assign int to property Named::$name of type string");
  EXPECT_EQ(run("$a->name = null;"), "TypeError: Cannot assign null to property Named::$name of type string");
  EXPECT_EQ(run("$r = &$a->name;"), "Error: Indirect modification of Account::$name is not allowed");
}

TEST_F(BoundClass, ASubclassCannotHideAProperty) {
  EXPECT_EQ(run("class Mine extends Account { public string $name = 'x'; }"),
            ": Cannot override final property Named::$name");
}

TEST_F(BoundClass, OneSiteMeetsBoundAndDeclaredProperties) {
  EXPECT_EQ(run(R"php(
    class Plain { public $name = ''; }
    class Hooked { public $name { get => 'h'; set {} } }
    function touch_all($all) { $n = 0; for ($i = 0; $i < 30000; $i++) { $o = $all[$i % 3]; $o->name = 'ab'; $n += strlen($o->name); } return $n; }
    echo touch_all([new Account, new Plain, new Hooked]);)php"),
            "50000");
}

TEST_F(BoundClass, AConstInstanceCannotBeChanged) {
  const Account kept(4);
  const Loan loan = *engine.lend(kept);
  *engine.set("lent", loan);
  *engine.set("shared", std::make_shared<const Account>(4));
  *engine.set("owned", std::make_unique<const Account>(4));
  *engine.define("by_reference", [](Account& account) { account.balance = 0; });
  *engine.define("by_pointer", [](std::vector<Account*> all) { all[0]->balance = 0; });
  *engine.define("by_share", [](const std::shared_ptr<Account>& account) { account->balance = 0; });
  for (const std::string name : {"$lent", "$shared", "$owned"}) {
    for (const char* use :
         {"$a->deposit(1);", "$a->name = 'x';", "by_reference($a);", "by_pointer([$a]);", "by_share($a);"})
      EXPECT_EQ(run("$a = " + name + "; " + use), "Error: The Account object is read-only") << name << use;
    EXPECT_EQ(run("echo $a->balance, count($a), name_of($a);"), "44anonymous");
  }
}

TEST_F(BoundClass, ASharedInstanceKeepsItsObjectAndClass) {
  std::shared_ptr<Named> kept;
  *engine.define("keep", [&kept](std::shared_ptr<Named> named) { kept = std::move(named); });
  *engine.define("kept", [&kept] { return kept; });
  *engine.define("look", [](const std::shared_ptr<Named>& /*named*/) {});
  EXPECT_EQ(run(R"php(
    class Mine extends Account { public $n = 0; function __destruct() { $GLOBALS['freed']++; } }
    $freed = 0;
    keep($a = new Account); echo kept() === $a; unset($a); echo kept()::class;
    keep(new Mine); kept()->n = 5; gc_collect_cycles(); echo kept()::class, kept()->n, $freed;
    look(new Mine); echo $freed;
    for ($i = 0; $i < 1000; $i++) keep(new Mine);
    echo $freed > 980;)php"),
            "1AccountMine5011");
}

TEST_F(BoundClass, WrongClassesAreRefused) {
  const auto refusal = [this](const auto& bound) { return engine.define(bound).error().message; };
  const auto nothing = [](Padding& /*self*/) {};
  const auto padding = [] { return Class<Padding>("Padding"); };
  EXPECT_EQ(refusal(Class<Named>("Other")), "Cannot bind Other: its C++ type is already bound as Named");
  EXPECT_EQ(refusal(Class<Padding>("ArrayObject")), "Cannot redeclare class ArrayObject");
  EXPECT_EQ(refusal(Class<Padding>("int")), "\"int\" is not a name for a class");
  EXPECT_EQ(refusal(padding().implements("Traversable")), "Padding cannot implement Traversable");
  EXPECT_EQ(refusal(padding().method("a", nothing).method("A", nothing)),
            "Cannot redeclare Padding::A() with the same parameter types");
  EXPECT_EQ(refusal(padding().static_method("__get", [](int) {})), "Padding::__get() cannot be static");
  EXPECT_EQ(refusal(padding().property("a b", &Padding::unused)), "\"a b\" is not a name for a property");
  EXPECT_EQ(refusal(padding().constant("A", 1).constant("A", 2)), "Cannot redefine class constant Padding::A");
  EXPECT_EQ(refusal(padding().constant("A", UINT64_MAX)), "The value of A is too large for an int");
  EXPECT_EQ(refusal(padding().operation(".", [](const Padding&, int) {})), "\".\" is not an arithmetic operator");
  EXPECT_EQ(refusal(padding().operation("+", [](int, int) {})),
            "The operator + must take two operands, of which one is a Padding");
}

struct Shape {
  virtual ~Shape() = default;
  int sides = 0;
};
struct Square : Padding, Shape {
  double sides = 4;
};

TEST_F(BoundClass, APolymorphicInstanceHasItsOwnClass) {
  *engine.define(Class<Shape>("Shape").readonly("sides", &Shape::sides));
  *engine.define(Class<Square>("Square").extends<Shape>().property("sides", &Square::sides));
  const auto square = std::make_shared<Square>();
  *engine.set("as_base", std::shared_ptr<Shape>(square));
  *engine.set("as_itself", square);
  EXPECT_EQ(run("echo $as_base::class, $as_base === $as_itself, ++$as_base->sides, json_encode($as_base);"),
            R"(Square15{"sides":5})");
}

enum class Team : std::uint8_t { Red = 1, Blue = 2 };

struct Vec {
  auto operator<=>(const Vec&) const = default;
  Vec operator+(const Vec& other) const { return {x + other.x, y + other.y}; }
  Vec operator*(double factor) const { return {x * factor, y * factor}; }
  double x = 0;
  double y = 0;
};
Vec scale(double factor, const Vec& vec) { return vec * factor; }

struct Unit {
  void move(double x, double y) { position = position + Vec{x, y}; }
  void move_by(const Vec& step) { position = position + step; }
  int hp = 10;
  Team team = Team::Red;
  Vec position;
};
struct Squad {
  Unit leader;
};

class Game : public EngineTest {
 protected:
  Game() {
    *engine.define(minphp::Enum<Team>("Team").value("Red", Team::Red).value("Blue", Team::Blue));
    *engine.define(minphp::Class<Vec>("Vec")
                       .constructor<>()
                       .constructor<double, double>("float $x, float $y")
                       .property("x", &Vec::x)
                       .property("y", &Vec::y)
                       .cloneable()
                       .comparable()
                       .operation("+", &Vec::operator+)
                       .operation("*", &Vec::operator*)
                       .operation("*", scale));
    *engine.define(minphp::Class<Unit>("Unit")
                       .constructor<>()
                       .constant("MAX_HP", 100)
                       .property("hp", &Unit::hp)
                       .property("team", &Unit::team)
                       .property("position", &Unit::position)
                       .method("move(float $x, float $y): void", &Unit::move)
                       .method("move(Vec $step): void", &Unit::move_by));
    *engine.define(Class<Squad>("Squad")
                       .constructor<>()
                       .property("leader", &Squad::leader)
                       .readonly("centre", [](const Squad& squad) { return squad.leader.position; }));
  }
};

TEST_F(Game, ConstantsKeepTheirValues) {
  *engine.define(Class<Padding>("Limits")
                     .constant("LEAST", INT64_MIN)
                     .constant("TENTH", 0.1)
                     .constant("WHOLE", 2.0)
                     .constant("LOW", -HUGE_VAL)
                     .constant("TEXT", std::string("a\"$b\\, )\0\n\xff", 11))
                     .constant("YES", true)
                     .constant("NONE", nullptr)
                     .constant("HOME", Team::Blue)
                     .static_method("f(float $n = self::WHOLE * Unit::MAX_HP)", [](double n) { return n; }));
  EXPECT_EQ(run(R"php(echo (new ReflectionClass('Limits'))->getConstants() === ['LEAST' => PHP_INT_MIN, 'TENTH' => 0.1,
    'WHOLE' => 2.0, 'LOW' => -INF, 'TEXT' => "a\"\$b\\, )\0\n\xff", 'YES' => true, 'NONE' => null, 'HOME' => Team::Blue],
    Limits::f();)php"),
            "1200");
}

TEST_F(Game, AnEnumIsAPhpEnum) {
  *engine.define("rival", [](Team team) { return team == Team::Red ? Team::Blue : Team::Red; });
  *engine.define("broken", [] { return Team{9}; });
  *engine.define("pick(Team $team = Team::Blue): array", [](Team team) { return std::vector{team}; });
  EXPECT_EQ(run("echo rival(Team::Red)->name, Team::from(1) === (new Unit)->team, json_encode(Team::cases()), "
                "pick()[0]->name;"),
            "Blue1[1,2]Blue");
  EXPECT_EQ(run("rival(1);"), "TypeError: rival(): Argument #1 ($arg1) must be of type Team, int given");
  EXPECT_EQ(run("$u = new Unit; $u->team = 2;"), "TypeError: Cannot assign int to property Unit::$team of type Team");
  EXPECT_EQ(run("broken();"), "ValueError: 9 is not a valid backing value for enum Team");
  EXPECT_EQ(*engine.eval<Team>("return Team::Blue;"), Team::Blue);
  EXPECT_EQ(engine.eval<Team>("return new Vec;").error().kind, Kind::Conversion);
}

TEST_F(Game, ANumberOutOfRangeNamesTheProperty) {
  EXPECT_EQ(run("$u = new Unit; $u->hp = 1 << 40;"),
            "ValueError: Unit::$hp must be between -2147483648 and 2147483647");
}

TEST_F(Game, AnOverloadIsChosenByItsArguments) {
  EXPECT_EQ(run("$u = new Unit; $u->move(1, '2'); $u->move(new Vec(y: 1, x: 3)); $u->move(step: new Vec); "
                "echo json_encode($u->position);"),
            R"({"x":4,"y":3})");
  EXPECT_EQ(run("$u->move([]);"), "TypeError: Unit::move() expects (float $x, float $y) or (Vec $step), (array) given");
  EXPECT_EQ(engine.eval("new Vec(1);").error().class_name, "ArgumentCountError");
  EXPECT_EQ(engine.eval("declare(strict_types=1); $u->move(1, '2');").error().class_name, "TypeError");
}

TEST_F(Game, CompiledCodeMakesInstances) {
  engine = Engine(capturing({.jit = Jit::Always}));
  *engine.define(Class<Unit>("Unit").constructor<int>("int $hp").property("hp", &Unit::hp));
  EXPECT_EQ(run(R"php(class Boss extends Unit { public $rank = 2; function __destruct() { $GLOBALS['freed']++; } }
    function make($last) {
      for ($i = $sum = 0; $i < 5000; $i++) $sum += (new Unit($i))->hp + (new Boss($i < 4999 ? 1 : $last))->rank;
      return $sum;
    }
    $freed = 0; echo make(1), ' ', $freed, ' ';
    try { make(1 << 40); } catch (ValueError) { echo $freed; })php"),
            "12507500 5000 9999");
}

TEST_F(Game, AHandleOfAnotherOrNoEngineIsAnError) {
  Engine other;
  const Value foreign = *other.eval("return new stdClass;");
  *engine.define("foreign", [&foreign] { return foreign; });
  EXPECT_EQ(run("foreign();"), "Error: The value belongs to another engine");
  Unit unit;
  Loan loan = *engine.lend(unit);
  const Value kept = loan.value();
  EXPECT_FALSE(other.set("unit", loan));
  const Engine moved = std::exchange(other, std::move(engine));
  other = Engine();
  EXPECT_EQ(kept.as<Unit*>().error().kind, Kind::Usage);
  EXPECT_EQ(engine.define(Api().constant("A", 1)).error().kind, Kind::Usage);
  EXPECT_EQ(engine.stubs().error().kind, Kind::Usage);
  loan.revoke();
}

TEST_F(Game, CloneCopiesTheInstance) {
  EXPECT_EQ(run("class Tagged extends Vec { public $tag = 't'; function __clone() { $this->y++; } }"
                "$a = new Tagged(1, 2); $b = clone $a; $b->x = 5; echo json_encode([$a, $b, clone($a, ['x' => 7])]);"),
            R"([{"x":1,"y":2,"tag":"t"},{"x":5,"y":3,"tag":"t"},{"x":7,"y":3,"tag":"t"}])");
  EXPECT_EQ(run("clone new Unit;"), "Error: Trying to clone an uncloneable object of class Unit");
  EXPECT_EQ(run("clone (new ReflectionClass('Vec'))->newInstanceWithoutConstructor();"),
            "Error: The Vec object has not been constructed");
}

TEST_F(Game, ComparisonIsThatOfCpp) {
  EXPECT_EQ(run(R"php(class Tagged extends Vec { public $tag = 't'; }
    $all = [new Vec(2, 0), new Vec(1, 5), new Vec(1, 2)]; sort($all);
    $other = new Tagged; $other->tag = 'u';
    echo json_encode([array_column($all, 'y'), new Vec(1, 2) == new Vec(1, 2), new Vec(1, 2) != new Vec(1, 3),
      new Vec(2, 0) > new Vec(1, 9), new Vec(NAN, 0) >= new Vec, new Tagged == new Tagged, new Tagged == $other,
      new Unit == new Unit, new Vec == new stdClass]);)php"),
            "[[2,5,0],true,true,true,false,true,false,false,false]");
}

TEST_F(Game, OperatorsCallCpp) {
  EXPECT_EQ(run("$v = new Vec(1, 2); $w = $v; $w += $v; echo json_encode([$v + $v * 2, 0.5 * $v, -$v, $w, $v]);"),
            R"([{"x":3,"y":6},{"x":0.5,"y":1},{"x":-1,"y":-2},{"x":2,"y":4},{"x":1,"y":2}])");
  EXPECT_EQ(run("$v + 1;"), "TypeError: Unsupported operand types: Vec + int");
  EXPECT_EQ(run("$v - $v;"), "TypeError: Unsupported operand types: Vec - Vec");
  EXPECT_EQ(run("function sum($v) { $s = new Vec; for ($i = 0; $i < 20000; $i++) $s = $s + 2 * $v; return $s; } echo "
                "sum($v)->y;"),
            "80000");
}

TEST_F(Game, AnOperatorGetsItsOperandsInOrder) {
  *engine.define(Class<Padding>("P")
                     .constructor<>()
                     .operation("*", [](const Padding&, int) { return "left"; })
                     .operation("*", [](int, const Padding&) { return "right"; })
                     .operation("+", [](const Padding&, int) { return "left"; })
                     .operation("+", [](int, const Padding&) { return "right"; }));
  EXPECT_EQ(
      run("$p = new P; $n = 2; echo $p * 2, ' ', 2 * $p, ' ', $n * $p, ' ', $p + 2, ' ', 2 + $p, ' ', 2 * new P;"),
      "left right right left right right");
}

TEST_F(Game, AnInnerObjectIsChangedInPlaceAndKeepsItsOwnerAlive) {
  EXPECT_EQ(run(R"php($s = new Squad; $s->leader->position->x = 5; $s->leader->position->x += 1; $s->leader->move(1, 1);
    $p = $s->leader->position; echo $p === $s->leader->position, $s->centre->x;
    $weak = WeakReference::create($s); unset($s); gc_collect_cycles();
    echo $p->x, $weak->get() ? 'alive' : 'freed'; unset($p); echo $weak->get() ? 'alive' : 'freed';)php"),
            "177alivefreed");
  EXPECT_EQ(run("$s = new Squad; $s->centre->x = 1;"), "Error: Indirect modification of Squad::$centre is not allowed");
}

TEST_F(Game, AnInnerObjectKeepsTheOldValueWhenItsPropertyIsAssigned) {
  EXPECT_EQ(run(R"php($a = new Squad; $b = new Squad; $a->leader->position->x = 1; $b->leader->position->x = 2;
    $p = $a->leader->position;
    $old = $a->leader; $a->leader = $b->leader; $b->leader = $old; $p->y = 9;
    echo $a->centre->x, $b->centre->x, $p->x, $old->position->y, $a->centre->y;)php"),
            "21190");
}

TEST_F(Game, AnInnerObjectIsRevokedWithItsOwner) {
  Squad squad;
  Loan loan = *engine.lend(squad);
  *engine.set("s", loan);
  run("$p = $s->leader->position; $p->x = 3;");
  EXPECT_EQ(squad.leader.position.x, 3);
  loan.revoke();
  EXPECT_EQ(run("$p->x = 4;"), "Error: The Vec object has been taken back by the host");
  *engine.set("s", std::make_shared<const Squad>());
  EXPECT_EQ(run("$s->leader->position->x = 4;"), "Error: The Vec object is read-only");
}

TEST_F(Game, ASharedPointerToAnInnerObjectOwnsTheWhole) {
  const auto position = *engine.eval<std::shared_ptr<Vec>>("$u = new Unit; $u->position->y = 2; return $u->position;");
  engine = Engine();
  EXPECT_EQ(position->y, 2);
}

TEST_F(Game, ACheckpointPutsBackWhatTheScriptOwns) {
  Unit unit;
  const Loan loan = *engine.lend(unit);
  *engine.set("unit", loan);
  *engine.define(Api().constant("HOME", Team::Blue).function("is_home(Team $team = HOME)", [](Team team) {
    return team == Team::Blue;
  }));
  run("$v = new Vec(1, 2); function call() { global $v, $unit; echo ++$v->x, ++$unit->position->x, HOME->name, "
      "is_home(), is_home(HOME), $unit->team->name; }");
  *engine.checkpoint();
  for (const char* expected : {"21Blue11Red", "22Blue11Red", "23Blue11Red"}) {
    EXPECT_EQ(run("call();"), expected);
    *engine.restore();
  }
}

TEST_F(Game, ACheckpointIsRefusedForAnInstanceThatCannotBeCopied) {
  run("$u = new Unit;");
  EXPECT_NE(engine.checkpoint().error().message.find("class Unit"), std::string::npos);
}

struct Widget {
  std::shared_ptr<int> token;
  std::function<void()> on_click;
  std::vector<minphp::Function> listeners;
  Value tag;
  std::string pixels;
};

class Collected : public EngineTest {
 protected:
  Collected() {
    *engine.define(minphp::Class<Widget>("Widget")
                       .constructor<>()
                       .property("onClick", &Widget::on_click)
                       .method("listen", [](Widget& widget, minphp::Function f) { widget.listeners.push_back(f); })
                       .holds(&Widget::listeners)
                       .memory([](const Widget& widget) { return widget.pixels.capacity(); })
                       .property("tag", &Widget::tag)
                       .holds([](const Widget& widget, Holdings& show) { show(widget.tag); })
                       .method("click", [](Widget& widget) { widget.on_click(); }));
    *engine.define("mark", [this](Widget& widget) { widget.token = token; });
    *engine.define("resize", [](Widget* widget, std::size_t bytes) { std::string(bytes, ' ').swap(widget->pixels); });
  }

  std::shared_ptr<int> token = std::make_shared<int>();
};

TEST_F(Collected, ACycleThroughAnInstanceIsFreed) {
  for (const std::string cycle : {"$w->onClick = fn() => $w;", "$w->listen(fn() => $w);", "$w->tag = [$w];",
                                  "$w->listen([$w, 'click']); $w->tag = $w; $w->onClick = $w->click(...);"}) {
    run("$w = new Widget; mark($w); " + cycle + " gc_collect_cycles();");
    EXPECT_EQ(token.use_count(), 2) << cycle;
    run("unset($w); gc_collect_cycles();");
    EXPECT_EQ(token.use_count(), 1) << cycle;
  }
}

TEST_F(Collected, WhatTheHostSharesStaysWhole) {
  const auto kept = *engine.eval<std::shared_ptr<Widget>>(
      "$w = new Widget; $w->onClick = function () use ($w) { echo $w::class; }; return $w;");
  run("unset($w); gc_collect_cycles();");
  kept->on_click();
  EXPECT_EQ(output, "Widget");
}

TEST_F(Collected, ACycleIsFreedAfterTheHostHasLetGo) {
  std::shared_ptr<Widget> kept;
  *engine.define("made", [&] { return kept = std::make_shared<Widget>(Widget{.token = token}); });
  run("for ($i = 0; $i < 200; $i++) { $w = made(); $w->tag = $w; unset($w); gc_collect_cycles(); }");
  EXPECT_LT(token.use_count(), 20);
}

TEST_F(Collected, ACallbackComesBackAsItWasGiven) {
  EXPECT_EQ(run("$w = new Widget; $w->onClick = $f = fn() => 1; echo $w->onClick === $f;"), "1");
}

TEST_F(Collected, ItsSizeCountsAgainstTheLimit) {
  run("$w = new Widget;");
  const std::size_t before = engine.memory_used();
  run("resize($w, 1 << 20);");
  EXPECT_GE(engine.memory_used(), before + (1 << 20));
  run("unset($w);");
  EXPECT_LT(engine.memory_used(), before + (1 << 18));
  ASSERT_TRUE(engine.set_memory_limit(16 << 20));
  EXPECT_EQ(run("for ($i = 0; $i < 100; $i++) { $w = new Widget; resize($w, 1 << 20); $w->tag = $w; } echo 'done';"),
            "done");
  EXPECT_EQ(engine.eval("for ($i = 0; $i < 100; $i++) resize($all[] = new Widget, 1 << 20);").error().kind,
            Kind::MemoryLimit);
}

}  // namespace
}  // namespace embed_test
