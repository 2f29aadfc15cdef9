// What a long-lived engine gives back.
#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

TEST(Ownership, DistinctScriptsAreFreedAndTheirValuesStay) {
  Engine engine({.memory_limit = 2 << 20});
  const std::string padding(5000, 'x');
  for (int number = 0; number < 800; ++number) {
    const std::string name = "$kept" + std::to_string(number % 2 == 0 && number > 0 ? 1 : number % 2);
    const std::string text = std::to_string(number) + padding;
    ASSERT_TRUE(engine.run(*Script::compile({"<?php " + name + " = [fn ($x = 'default') => ['" + text + "', $x]];"})));
  }
  EXPECT_EQ(*engine.eval<std::string>("return implode(' ', $kept0[0]());"), "0" + padding + " default");
}

TEST(Ownership, ARunawayRecursionLeavesNoFramesCharged) {
  Engine engine({.memory_limit = 8 << 20});
  *engine.eval<void>("function down($n) { return $n === 0 ? 0 : down($n - 1) + 1; }");
  EXPECT_EQ(engine.call("down", -1).error().kind, Kind::MemoryLimit);
  EXPECT_LT(engine.memory_used(), 1U << 20);
  EXPECT_EQ(*engine.call<int>("down", 40'000), 40'000);
  EXPECT_LT(engine.memory_used(), 1U << 20);
}

TEST(Ownership, ASourceWhoseTreeIsTooLargeMeetsTheMemoryLimit) {
  Engine engine({.memory_limit = 2 << 20});
  EXPECT_EQ(engine.eval("eval('return [' . str_repeat('1,', 100000) . '];');").error().kind, Kind::MemoryLimit);
  EXPECT_EQ(*engine.eval<int>("return count(eval('return [' . str_repeat('1,', 1000) . '];'));"), 1000);
}

}  // namespace
}  // namespace embed_test
