// Going back to a checkpoint: nothing that a call did is left, and its code stays warm.
#include <gtest/gtest.h>
#include <minphp/minphp.h>

#include <filesystem>
#include <map>

namespace {

using minphp::Engine;
using minphp::Jit;
using minphp::Value;

class Checkpoint : public testing::TestWithParam<Jit> {
 protected:
  minphp::Options options() {
    return {.time_limit = minphp::Seconds(60),
            .grants = {.read = {std::filesystem::current_path()}},
            .on_output = [this](std::string_view bytes) { output += bytes; },
            .on_diagnostic = [this](const minphp::Diagnostic& each) { output += "[" + each.message + "]"; },
            .on_include = [this](std::string_view path) -> std::optional<std::string> {
              const auto found = files.find(std::string(path));
              return found != files.end() ? std::optional("<?php " + found->second) : std::nullopt;
            },
            .jit = GetParam()};
  }
  // As JSON, or else the error's message.
  std::string show(const std::string& code) {
    const auto result = engine.eval<std::string>("return json_encode((function () { " + code + " })());");
    return result ? *result : result.error().message;
  }

  std::string output;
  std::map<std::string, std::string> files;
  Engine engine{options()};
};

INSTANTIATE_TEST_SUITE_P(EachMode, Checkpoint, testing::Values(Jit::Off, Jit::Always));

struct Kind {
  const char* before;  // runs before the checkpoint
  const char* change;
  const char* look;
};

const std::vector<Kind> kinds_of_state{
    {"class D { #[Deprecated] const A = 1; const B = self::A + 1; }", "@D::B; error_clear_last();",
     "@D::B; return error_get_last()['type'] ?? 0;"},
    {"", "str_repeat('x', 8 << 20);", "return memory_get_peak_usage() > 4 << 20;"},
    {"$g = [1];", "$g[] = 2;", "return $GLOBALS['g'];"},
    {"$g = 1;", "unset($g); $added = 2;", "return array_keys($GLOBALS);"},
    {"$a = 1; $b = &$a;", "unset($b); $b = 5; $a = 6;", "$GLOBALS['b']++; return $GLOBALS['a'];"},
    {"$a = 1; $list = [&$a];", "$list[0] = 2;", "return $GLOBALS['a'];"},
    {"$list = [1]; $lone = &$list[0]; unset($lone);", "$copy = $list; $copy[0] = 2; $list[0] = 3;",
     "$copy = $GLOBALS['list']; $copy[0] = 9; return $GLOBALS['list'];"},
    {"class P { public $n = 1; public ?P $next = null; public int $late; } $p = new P;",
     "$p->next = new P; $p->next->next = $p; unset($p->n); $p->late = 3;", "return $GLOBALS['p'];"},
    {"class R { public readonly int $n; function set() { $this->n = 1; } } $r = new R;", "$r->set();",
     "return isset($GLOBALS['r']->n);"},
    {"class T { public int $n = 1; } $t = new T; $free = 'text';", "$free = 2; $t->n = &$free;",
     "$GLOBALS['free'] .= '!'; return [$GLOBALS['free'], $GLOBALS['t']];"},
    {"$o = new stdClass; $o->a = 1;", "$o->b = 2; unset($o->a);", "return $GLOBALS['o'];"},
    {"class S { static $n = 1; static $list = [PHP_INT_SIZE]; }", "S::$n++; S::$list[] = 1;",
     "return [S::$n, S::$list];"},
    {"class S { static $n = 1; } S::$n = 5;", "$n = &S::$n; $n++;", "return S::$n;"},
    {"function count_up() { static $n = 0; return ++$n; }", "count_up();", "return count_up();"},
    {"function count_up() { static $n = 0; return ++$n; } count_up();", "count_up();", "return count_up();"},
    {"$n = 0; $f = function () use (&$n) { static $m = 0; return [++$n, ++$m]; }; unset($n); $f();", "$f();",
     "return $GLOBALS['f']();"},
    {"enum E: int { case A = 1; }", "E::from(1); $kept = new stdClass;", "return [E::A, spl_object_id(E::A)];"},
    {"", "function f() {} class C {} interface I {} const K = 1; define('D', []); class_alias('C', 'Alias');",
     "return [function_exists('f'), class_exists('C'), interface_exists('I'), defined('K'), defined('D'),"
     " class_exists('Alias'), get_defined_functions()['user'], get_defined_constants(true)['user'] ?? 0];"},
    {"", "$o = new class {};", "return array_values(preg_grep('/anonymous/', get_declared_classes()));"},
    {"", "go(fn() => new Chan(1));", "eval('function go() {} class Chan {}'); return 1;"},
    {"", "include 'empty';", "return [get_included_files(), include_once 'empty'];"},
    {"spl_autoload_register('strlen');",
     "spl_autoload_unregister('strlen'); spl_autoload_register('trim');"
     " spl_autoload_extensions('.x');",
     "return [spl_autoload_functions(), spl_autoload_extensions()];"},
    {"set_error_handler('var_dump');", "set_error_handler('max'); set_exception_handler('min'); error_reporting(1);",
     "return [get_error_handler(), get_exception_handler(), error_reporting()];"},
    {"",
     "@$nothing['a']['b']->c; json_decode('{'); preg_match('/a/u', \"\\xff\"); DateTime::createFromFormat('Y', '?');",
     "return [error_get_last(), json_last_error(), preg_last_error(), DateTime::getLastErrors()];"},
    {"ini_set('precision', '5');",
     "ini_set('precision', '3'); ini_set('memory_limit', '9M'); set_include_path('/x');"
     " ini_set('arg_separator.output', ';'); ini_set('open_basedir', getcwd() . '/tests');",
     "return [M_PI . '', ini_get('memory_limit'), get_include_path(), http_build_query(['a' => 1, 'b' => 2]),"
     " file_exists('README.md')];"},
    {"date_default_timezone_set('Asia/Tokyo');",
     "date_default_timezone_set('Europe/Oslo'); mb_internal_encoding('ASCII');",
     "return [date('c', 0), mb_internal_encoding()];"},
    {"mt_srand(7);", "mt_rand();", "return mt_rand();"},
    {"", "strtok('a b', ' '); putenv('A=1'); umask(0); chdir('tests');",
     "return [strtok(' '), getenv('A'), umask(), getcwd()];"},
    {"", "ob_start(); ob_start();", "return ob_get_level();"},
    {"", "$kept = [new stdClass, new stdClass, fopen('php://memory', 'r')]; unset($kept[0]);",
     "return [spl_object_id(new stdClass), (int) fopen('php://memory', 'r')];"},
    {"stream_context_set_default(['http' => ['a' => 1]]);", "stream_context_set_default(['http' => ['b' => 2]]);",
     "return stream_context_get_options(stream_context_get_default());"},
    {"", "gc_disable(); $a = []; $a[] = &$a; unset($a); $o = new stdClass; $o->o = $o;",
     "return [gc_enabled(), gc_collect_cycles()];"},
    {"", "go(fn() => Co::sleep(100)); Swoole\\Timer::tick(1000, fn() => 1); Co::set(['max_coroutine' => 1]);",
     "return [Co::stats()['coroutine_num'], Co::getOptions(), go(fn() => 1), Swoole\\Timer::after(1, fn() => 1)];"},
    {"",
     "$f = new Fiber(fn() => usort($GLOBALS['list'], fn() => Fiber::suspend())); $list = [1, 2]; $f->start();"
     " $g = (fn() => yield 1)(); $g->current();",
     "return spl_object_id(new stdClass);"},
    {"$a = new ArrayObject([1]); $i = new ArrayIterator([1, 2, 3]); $i->next();", "$a[] = 2; $i->next(); $i[0] = 9;",
     "return [(array) $GLOBALS['a'], $GLOBALS['i']->current(), (array) $GLOBALS['i']];"},
    {"$q = new SplQueue; $q[] = 0; $q[] = 1; $q[] = 2; $q->shift(); $q->rewind(); $q->next(); $h = new SplMinHeap;"
     " $h->insert(1); $x = new SplFixedArray(1);",
     "$q->pop(); $q->rewind(); $h->extract(); $x[0] = 1;",
     "extract($GLOBALS); return [$q->current(), $q->toArray(), count($h), $x];"},
    {"$k = new stdClass; $s = new SplObjectStorage; $s[$k] = 1; $s[$s] = 2; $s->next(); $w = new WeakMap; $w[$k] = 1;"
     " $r = WeakReference::create($k);",
     "unset($s[$k], $w[$k]); $s[$w] = 3; $w[$s] = 4; unset($k);",
     "extract($GLOBALS); return [count($s), $s->getInfo(), count($w), $w[$k], $r->get() === $k];"},
    {"$d = new DateTime('2020-01-01 UTC'); $h = hash_init('md5'); $c = new ReflectionClass('stdClass');",
     "$d->modify('+1 day'); hash_final($h); class Late {} $c->__construct('Late');",
     "extract($GLOBALS); return [$d, hash_final($h), $c->getShortName()];"},
    {"", "register_tick_function(fn() => $GLOBALS['ticked'] = 1);",
     "eval('declare(ticks=1); 1; 2;'); return isset($GLOBALS['ticked']);"},
};

// The reference is an engine that has had no call and no checkpoint. Only the ids of objects can tell a checkpoint,
// whose copies of built-in objects have some, and no case with such objects looks at one.
TEST_P(Checkpoint, EachKindOfStateIsGoneAfterGoingBack) {
  files["empty"] = "";
  for (const auto& [before, change, look] : kinds_of_state) {
    SCOPED_TRACE(change);
    engine = Engine(options());
    ASSERT_TRUE(engine.eval(before));
    const std::string untouched = show(look);

    engine = Engine(options());
    ASSERT_TRUE(engine.eval(before));
    const auto taken = engine.checkpoint();
    ASSERT_TRUE(taken) << taken.error();
    for (int call = 0; call < 3; ++call) {
      const auto changed = engine.eval(change);
      ASSERT_TRUE(changed) << changed.error();
      if (call == 0) {
        EXPECT_NE(show(look), untouched) << "the case shows nothing";
      }
      ASSERT_TRUE(engine.restore());
      EXPECT_EQ(show(look), untouched);
      ASSERT_TRUE(engine.restore());
    }
  }
}

TEST_P(Checkpoint, ACallEndsAsAScriptDoesButOlderThingsWaitForTheEnd) {
  *engine.eval(R"php(
    class Loud { function __construct(public $name) {} function __destruct() { echo "~$this->name "; } }
    $old = new Loud('old');
    register_shutdown_function(fn() => print('old-shutdown '));
  )php");
  *engine.checkpoint();
  *engine.eval(R"php(
    unset($old);
    $new = new Loud('new');
    $new->name = $new->name . '!';
    $generator = (function () { try { yield; } finally { echo 'finally '; } })();
    $generator->current();
    register_shutdown_function(fn() => throw new Error('late'));
    ob_start(fn($text) => strtoupper($text));
  )php");
  *engine.restore();
  EXPECT_EQ(output.substr(output.rfind(']') + 1), "FINALLY ~NEW! ");
  EXPECT_TRUE(output.starts_with("[Uncaught Error: late"));
  output.clear();
  engine = Engine(options());
  EXPECT_EQ(output, "old-shutdown ~old ");
}

TEST_P(Checkpoint, ItGoesBackAfterEveryKindOfEnd) {
  engine.set_time_limit(minphp::Seconds(0.2));
  ASSERT_TRUE(engine.set_memory_limit(8 << 20));
  *engine.eval("$n = 1;");
  *engine.checkpoint();
  for (const char* end : {"exit;", "for (;;);", "for (;;) $all[] = new stdClass;", "class A extends Closure {}",
                          "$o = new class { function __destruct() { for (;;); } };",
                          "class Z { function __destruct() { $GLOBALS['z'] = new Z; } } $z = new Z;"}) {
    static_cast<void>(engine.eval(std::string("$n++; ") + end));
    ASSERT_TRUE(engine.restore()) << end;
    EXPECT_EQ(show("return $GLOBALS;"), R"({"n":1})") << end;
    EXPECT_LT(engine.memory_used(), 1U << 20) << end;
  }
}

// Hot code has cached each of these names, and what they mean differs from call to call.
TEST_P(Checkpoint, OldCodeSeesWhatEachCallDeclares) {
  *engine.eval(R"php(
    namespace App;
    class Base { const DERIVED = \LIMIT * 2; public $default = \LIMIT; static $first = \LIMIT; }
    function typed(\Item $item, $limit = \LIMIT) { return $item->last + $limit; }
    function work() {
      for ($i = 0; $i < 300; $i++) {
        $item = new \Item;
        $negative = -1;
        $seen = [\rule(), \LIMIT, \Item::KIND, \Item::make(), \Item::$count, $item instanceof \Item, typed($item),
                 Base::DERIVED, (new Base)->default, Base::$first, \Color::Red->value, abs($negative),
                 (new class extends \Item {})->last];
      }
      return $seen;
    }
  )php");
  *engine.checkpoint();
  for (const int n : {1, 1, 2, 1, 3, 2, 2}) {
    const std::string text = std::to_string(n);
    const std::string padding = n == 2 ? "public $pad;" : "";
    *engine.eval("function rule() { return " + text + "; } const LIMIT = " + text + "; enum Color: int { case Red = " +
                 text + "; } class Item { " + padding + " public $last = " + text + "; const KIND = " + text +
                 "; static $count = " + text + "; static function make() { return " + text + "; } }");
    if (n == 3) *engine.eval("namespace App; function abs() { return 3; }");
    EXPECT_EQ(*engine.eval<std::vector<int>>("return array_map('intval', App\\work());"),
              (std::vector{n, n, n, n, n, 1, 2 * n, 2 * n, n, n, n, n == 3 ? 3 : 1, n}));
    *engine.eval("Item::$count++;");
    *engine.restore();
    EXPECT_EQ(show("App\\work();"), "Class \"Item\" not found");
    *engine.restore();
  }
}

// The guards of compiled code fail in each call, so it comes to leave these instructions to their handlers.
TEST_P(Checkpoint, CompiledCodeAutoloadsForConstantsInEachCall) {
  *engine.eval(
      "spl_autoload_register(fn($name) => include $name);"
      "function work() { for ($i = $sum = 0; $i < 50; $i++) $sum += Rate::N + Kind::A->value + STEP; return $sum; }");
  *engine.checkpoint();
  for (int call = 0; call < 400; ++call) {
    const std::string n = std::to_string(1 + (call / 150));
    files = {{"Rate", "const STEP = " + n + "; class Rate { const N = " + n + "; }"},
             {"Kind", "enum Kind: int { case A = " + n + "; }"}};
    ASSERT_EQ(*engine.call<int>("work"), 150 * (1 + (call / 150))) << call;
    *engine.restore();
  }
}

TEST_P(Checkpoint, EachCallAutoloadsAgainAndHearsTheSameWarnings) {
  files["Shape"] = "echo 'Shape '; abstract class Shape implements Countable { abstract function copy(): Shape; }";
  files["Box"] = "echo 'Box '; class Box extends Shape { use Sized; function copy(): Cube {} }";
  files["Cube"] = "echo 'Cube '; class Cube extends Box {}";
  files["Sized"] = "echo 'Sized '; trait Sized { function count() { return (fn() => 6)(); } }";
  *engine.eval(
      "spl_autoload_register(fn($name) => include $name);"
      "function work() { for ($i = 0; $i < 300; $i++) $n = count(new Box); echo $n; }");
  *engine.checkpoint();
  *engine.call("work");
  const std::string first = output;
  EXPECT_TRUE(first.starts_with("Box Shape Sized [Return type of Box::count()")) << first;
  EXPECT_TRUE(first.ends_with("Cube 6")) << first;
  *engine.restore();
  const std::size_t used = engine.memory_used();
  for (int call = 0; call < 20; ++call) {
    output.clear();
    *engine.call("work");
    EXPECT_EQ(output, first);
    *engine.restore();
  }
  if (GetParam() == Jit::Off) {
    EXPECT_LT(engine.memory_used(), used + 1024) << "nothing is compiled or linked again";
  }

  files["Cube"] = "class Cube {}";
  EXPECT_TRUE(engine.call("work").error().message.starts_with("Declaration of Box::copy(): Cube must be compatible"));
}

TEST_P(Checkpoint, IncludeTakesCompiledScripts) {
  const auto script = *minphp::Script::compile({"<?php class Shared {} return __FILE__;", "lib/shared.php"});
  minphp::Options chosen = options();
  chosen.on_include_script = [&](std::string_view path) {
    return path == "shared" ? std::optional(script) : std::nullopt;
  };
  files["text"] = "return 'text';";
  const auto silent = *minphp::Script::compile({"<?php $set = 1;", "lib/silent.php"});
  const auto find_shared = chosen.on_include_script;
  chosen.on_include_script = [&](std::string_view path) { return path == "silent" ? silent : find_shared(path); };
  engine = Engine(chosen);
  *engine.checkpoint();
  EXPECT_TRUE(engine.run(silent)->is_null());
  EXPECT_EQ(show("return include 'silent';"), "1");
  for (int call = 0; call < 3; ++call) {
    EXPECT_EQ(show("return [require_once 'shared', require_once 'shared', include 'text', new Shared];"),
              R"(["lib\/shared.php",true,"text",{}])");
    *engine.restore();
  }
}

TEST_P(Checkpoint, TheHostKeepsItsDataButNoObjectOfTheCall) {
  const Value old_object = *engine.eval("return (object) ['n' => 1];");
  *engine.checkpoint();
  *engine.define("defined_later", [] { return 7; });
  *engine.eval("class Reply { public $text = 'secret'; function get() {} }");
  const Value data = *engine.eval("return ['literal', str_repeat('a', 3)];");
  const Value reply = *engine.create("Reply");
  *engine.eval("function named() { return 1; }");
  const minphp::Function named = *engine.function("named");
  const auto closure = *engine.eval<minphp::Function>("return fn() => 1;");
  const auto generator = *engine.eval<minphp::Generator<int>>("return (fn() => yield 1)();");
  *engine.restore();
  for (int call = 0; call < 3000; ++call) {
    *engine.eval("function f" + std::to_string(call) + "() {}");
    *engine.restore();
  }
  EXPECT_EQ(*data.as<std::vector<std::string>>(), (std::vector<std::string>{"literal", "aaa"}));
  EXPECT_EQ(*old_object.get<int>("n"), 1);
  EXPECT_EQ(*engine.call<int>("defined_later"), 7);
  EXPECT_EQ(reply.get("text").error().message, "The object is from before the engine went back to its checkpoint");
  EXPECT_FALSE(reply.call_method("get"));
  EXPECT_FALSE(closure.call());
  EXPECT_FALSE(named.call());
  *engine.eval("function named() { return 2; }");
  EXPECT_EQ(*named.call<int>(), 2);
  EXPECT_FALSE(generator.current());
  EXPECT_EQ(*engine.call<std::string>("print_r", reply, true), "Minphp\\Expired Object\n(\n)\n");
}

TEST_P(Checkpoint, ANewOneKeepsWhatHasBeenDeclared) {
  *engine.checkpoint();
  *engine.eval("enum E { case A; } class C { static $n = 0; } const K = [E::A]; function f() { return ++C::$n; } f();");
  *engine.checkpoint();
  for (int call = 0; call < 3; ++call) {
    EXPECT_EQ(show("return [f(), K[0] === E::A];"), "[2,true]");
    *engine.restore();
  }
}

TEST_P(Checkpoint, WhatCannotBePutBackIsRefused) {
  EXPECT_EQ(engine.restore().error().message, "Cannot go back: the engine has no checkpoint");
  for (const auto& [code, reason] : std::map<std::string, std::string>{
           {"$g = (fn() => yield)();", "an object of class Generator has state that cannot be saved"},
           {"$f = fopen('php://memory', 'r');", "a resource of type stream is open"},
           {"ob_start();", "an output buffer is open"},
           {"go(fn() => Co::sleep(100));", "a coroutine, task or timer has not ended"},
       }) {
    engine = Engine(options());
    *engine.eval(code);
    EXPECT_EQ(engine.checkpoint().error().message, "Cannot take a checkpoint: " + reason);
  }
  *engine.define("inside", [this] { return engine.restore(); });
  EXPECT_EQ(engine.call("inside").error().message, "Cannot go back: a call is in progress");
}

TEST_P(Checkpoint, DistinctRulesTakeNoMoreMemory) {
  *engine.eval(
      "trait Helps { function help() { return fn() => $this; } } function run($rule) { return $rule->check(); }");
  *engine.checkpoint();
  const auto round = [&](int number) {
    const std::string id = std::to_string(number);
    files = {{"rule" + id,
              "namespace N" + id + "; const C = " + id +
                  "; enum E { case A; } function f() { return C; }"
                  " class Rule { use \\Helps; private $p = E::A; function check() { $this->help(); return f(); } }"
                  " return \\run(new Rule);"}};
    EXPECT_EQ(*engine.eval<int>("return include 'rule" + id + "';"), number);
    *engine.restore();
    return engine.memory_used();
  };
  std::size_t early_peak = 0;
  std::size_t late_peak = 0;
  for (int number = 0; number < 1200; ++number) early_peak = std::max(early_peak, round(number));
  for (int number = 1200; number < 3600; ++number) late_peak = std::max(late_peak, round(number));
  EXPECT_LT(late_peak, early_peak + (early_peak / 4));
}

}  // namespace
