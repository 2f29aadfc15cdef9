// The limit in steps, which must not depend on what is compiled.
#include <gtest/gtest.h>
#include <minphp/minphp.h>

namespace {

using minphp::Engine;
using minphp::Jit;

constexpr std::array all_modes{Jit::Off, Jit::Auto, Jit::Always};

TEST(StepLimit, EachFunctionAndEachRoundOfALoopIsOneStep) {
  Engine engine({.step_limit = minphp::no_step_limit});
  const auto steps_of = [&](const char* code) { return engine.eval(code) ? engine.steps_used() : 0; };
  EXPECT_EQ(steps_of("function one() { return 1; }"), 1U);
  EXPECT_EQ(steps_of("one(); one(); strlen('built-in');"), 3U);
  EXPECT_EQ(steps_of("for ($i = 0; $i < 10; $i++); while ($i--); do { } while (false);"), 22U);
  EXPECT_EQ(steps_of("foreach ([1, 2, 3] as $n) continue;"), 4U);
  EXPECT_EQ(steps_of("$i = 0; again: if (++$i < 5) goto again;"), 5U);
  EXPECT_EQ(steps_of("array_map(fn($n) => $n, [1, 2, 3]);"), 4U);
}

// Inlined calls, getters, plain constructors and fused generators are what other counts of steps leave out.
constexpr auto shortcuts = R"php(
  final class Point {
    function __construct(private int $x) {}
    function x() { return $this->x; }
  }
  function numbers($count) { for ($i = 0; $i < $count; $i++) yield $i; }
  function doubled($items) { foreach ($items as $item) yield 2 * $item; }
  function work($count) {
    global $sum;
    $sum = 0;
    foreach (doubled(numbers($count)) as $n) $sum += (new Point($n))->x();
  }
)php";

TEST(StepLimit, TheCountAndThePlaceOfTheStopAreTheSameInEveryJitMode) {
  for (const Jit mode : all_modes) {
    Engine engine({.time_limit = minphp::no_time_limit, .jit = mode, .step_limit = minphp::no_step_limit});
    *engine.eval(shortcuts);
    *engine.call("work", 50'000);
    EXPECT_EQ(engine.steps_used(), 3 + (5 * 50'000U));

    *engine.set_step_limit(3 + (5 * 40'000));
    const auto stopped = engine.call("work", 50'000);
    ASSERT_FALSE(stopped);
    EXPECT_EQ(stopped.error().message, "Maximum of 200003 steps exceeded");
    EXPECT_EQ(*engine.get<std::int64_t>("sum"), std::int64_t{39'999} * 40'000);
    EXPECT_TRUE(engine.call("work", 40'000)) << "each entry starts afresh";
  }
}

TEST(StepLimit, NoEndlessWorkEscapesIt) {
  for (const char* code : {
           "for (;;);",
           "again: goto again;",
           "function deeper() { deeper(); } deeper();",
           "for (;;) try { for (;;); } finally { continue_here(); }",
           "iterator_count(new InfiniteIterator(new ArrayIterator([1])));",
           "foreach (new RegexIterator(new InfiniteIterator(new ArrayIterator(['a'])), '/b/') as $never);",
           "$fiber = new Fiber(function () { for (;;) Fiber::suspend(); }); $fiber->start(); for (;;) "
           "$fiber->resume();",
       }) {
    Engine engine({.time_limit = minphp::no_time_limit, .step_limit = 1000});
    const auto result = engine.eval(code);
    ASSERT_FALSE(result) << code;
    EXPECT_EQ(result.error().message, "Maximum of 1000 steps exceeded") << code;
  }
}

TEST(StepLimit, ASharedScriptIsCountedToo) {
  const auto script = *minphp::Script::compile({"<?php for ($i = 0; $i < 100; $i++);"});
  EXPECT_TRUE(Engine().run(script));
  EXPECT_TRUE(Engine({.step_limit = 101}).run(script));
  EXPECT_FALSE(Engine({.step_limit = 100}).run(script));
}

TEST(StepLimit, AnEngineThatDoesNotCountRefusesALimit) {
  EXPECT_EQ(Engine().set_step_limit(10).error().kind, minphp::Error::Kind::Usage);
}

}  // namespace
