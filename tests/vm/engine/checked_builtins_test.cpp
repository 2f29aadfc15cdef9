// The effects that built-ins declare.
#include "vm/engine/checked_builtins.h"

#include <gtest/gtest.h>

#include "embed/modules.h"
#include "minphp/engine.h"
#include "vm/builtins/builtin.h"
#include "vm/engine/catalog.h"
#include "vm/engine/host.h"
#include "vm/engine/modules.h"
#include "vm/lifecycle/instance.h"
#include "vm/semantics/calls.h"

namespace minphp {
namespace {

struct SilentHost final : Host {
  bool write_output(std::string_view /*bytes*/) override { return true; }
  void write_log(std::string_view /*bytes*/) override {}
};

// What the code prints, and then the message of its error, if any.
std::string run(std::string_view code) {
  std::string output;
  api::Options options;
  options.on_output = [&output](std::string_view bytes) { output += bytes; };
  api::Engine engine(std::move(options));
  const api::Result<void> result = engine.eval<void>(code);
  return result ? output : output + result.error().message;
}

class BuiltinEffects : public testing::Test {
 protected:
  const BuiltinFacts& facts_of(std::string_view name) { return vm.registry.find_function(name)->facts; }

  SilentHost host;
  VmInstance vm{host, engine_catalog};
};

TEST_F(BuiltinEffects, AllowAnythingButTouchingTheCallerUnlessTheRowSays) {
  EXPECT_EQ(facts_of("usort").effects, effect::of_any_builtin);
  EXPECT_FALSE(facts_of("usort").is_pure());
  EXPECT_FALSE(facts_of("usort").has(effect::may_read_locals | effect::may_write_locals));
  EXPECT_TRUE(facts_of("extract").has(effect::may_write_locals));
  EXPECT_TRUE(facts_of("compact").has(effect::may_read_locals));
  EXPECT_FALSE(facts_of("compact").has(effect::may_write_locals));
  EXPECT_TRUE(facts_of("str_starts_with").is_pure());
}

TEST_F(BuiltinEffects, AreKnownByNameBeforeTheFunctionIsMade) {
  EXPECT_TRUE(facts_of_builtin(vm, "EXTRACT").has(effect::may_write_locals));
  EXPECT_EQ(facts_of_builtin(vm, "sizeof").intrinsic, Intrinsic::Count);
  EXPECT_EQ(facts_of_builtin(vm, "no_such_function"), BuiltinFacts());
}

// Each pure function is called with the same arguments twice, the second time under other settings and, where it can
// be, without a frame.
TEST_F(BuiltinEffects, LetAPureFunctionDependOnItsArgumentsAlone) {
  std::string functions;
  for (const Module* module : every_module(vm)) {
    for (const Builtins* part : module->parts) {
      for (const Builtin& row : part->functions) {
        if (!row.facts.is_pure()) continue;
        EXPECT_FALSE(row.takes_references) << row.name();
        functions += concat("'", row.name(), "' => ", row.facts.has(effect::may_warn) ? "true" : "false", ", ");
      }
    }
  }
  EXPECT_EQ(run(concat("$may_warn = [", functions, "];", R"php(
    class Loud { function __toString() { echo "converted "; return "1"; } }
    function outcome($name, $arguments, $is_listed) {
      $said = [];
      set_error_handler(function ($level, $message) use (&$said) { $said[] = $message; });
      try {
        $result = match ($is_listed ? count($arguments) : 0) {
          1 => $name($arguments[0]),
          2 => $name($arguments[0], $arguments[1]),
          3 => $name($arguments[0], $arguments[1], $arguments[2]),
          default => $name(...$arguments),
        };
      } catch (Error $error) { $result = $error->getMessage(); }
      restore_error_handler();
      return [serialize($result), $said];
    }
    $samples = [
      'int' => [0, 1, -1, 2, 16, 300, PHP_INT_MIN], 'float' => [0.0, 0.1, -2.5, 1234.56789, NAN, INF],
      'string' => ['', 'a', 'Ab c', 'z..a', '12', "\xc3\xa9\0%4", '<'], 'bool' => [true, false], 'null' => [null],
      'array' => [[], [1.5, new Loud], ['k' => 'v']], 'RoundingMode' => [RoundingMode::HalfEven],
      'object' => [new Loud],
    ];
    $samples['mixed'] = [...array_merge(...array_values($samples)), new Loud, new ArrayObject];
    mt_srand(1);
    foreach ($may_warn as $name => $warns) {
      $choices = [];
      foreach ((new ReflectionFunction($name))->getParameters() as $parameter) {
        $types = explode('|', strtr((string) $parameter->getType(), ['?' => 'null|']));
        $choices[] = array_merge(...array_map(fn ($type) => $samples[$type], $types));
      }
      for ($round = 0; $round < 30; ++$round) {
        $arguments = array_map(fn ($values) => $values[mt_rand(0, count($values) - 1)], $choices);
        $first = outcome($name, $arguments, false);
        ini_set('precision', '3');
        ini_set('default_charset', 'ISO-8859-1');
        $second = outcome($name, $arguments, true);
        ini_restore('precision');
        ini_restore('default_charset');
        if ($first !== $second) echo "$name differs ";
        if ($first[1] && !$warns) echo "$name warns ";
      }
    }
    echo count($may_warn) > 100 ? "done" : "too few";
  )php")),
            "done");
}

#ifndef NDEBUG
void complain(Call& call) { call.warning("no"); }
void peek(Call& call) { call.direct_caller(); }

using BuiltinEffectsDeathTest = BuiltinEffects;

TEST_F(BuiltinEffectsDeathTest, AreAsserted) {
  static constexpr Builtin warns = builtin<complain>("complain(): void").pure();
  static constexpr Builtin peeks = builtin<peek>("peek(): void");
  EXPECT_DEATH(call_callable(vm, Callable(vm.registry.make_builtin(warns)), {}), "complain.. has warned");
  EXPECT_DEATH(call_callable(vm, Callable(vm.registry.make_builtin(peeks)), {}), "reads_caller");
}
#endif

}  // namespace
}  // namespace minphp
