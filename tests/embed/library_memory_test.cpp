// Memory that built-ins take beside the script's values counts against its limit.
#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

using LibraryMemory = EngineTest;

TEST_F(LibraryMemory, WorkThatIsFarLargerThanItsInputIsRefused) {
  for (const char* call : {
           "token_get_all('<?php ' . str_repeat('1+', 15000) . '1;', TOKEN_PARSE);",
           "mb_trim('a', str_repeat('a', 600000));",
           "version_compare($version = str_repeat('1a', 300000), $version);",
           "preg_match('/' . str_repeat(' ', 800000) . '/x', '');",
           "preg_replace('/(a+)/', str_repeat('$1', 200000), str_repeat('a', 100));",
           "array_flip(array_fill(0, 70000, 1));",
           "go(function () { $nothing = fn() => 0; for ($i = 0; $i < 100000; $i++) defer($nothing); });",
       }) {
    engine = Engine(capturing({.memory_limit = 2 << 20}));
    const Result<void> result = engine.eval<void>(call);
    ASSERT_FALSE(result) << call;
    EXPECT_EQ(result.error().kind, Kind::MemoryLimit) << call;
  }
}

TEST_F(LibraryMemory, Argon2MayTakeTheEngineToTwiceItsLimit) {
  const auto hash_with = [](int kilobytes) {
    return "echo strlen(password_hash('', PASSWORD_ARGON2ID, ['time_cost' => 1, 'memory_cost' => " +
           std::to_string(kilobytes) + "])) > 0;";
  };
  engine = Engine(capturing({.memory_limit = 2 << 20}));
  EXPECT_EQ(run(hash_with(3 << 10)), "1");
  EXPECT_NE(run(hash_with(5 << 10)).find("Allowed memory size"), std::string::npos);
  engine = Engine(capturing({.memory_limit = 2 << 20, .grants = {.raise_limits = true}}));
  EXPECT_EQ(run(hash_with(5 << 10)), "1");
}

}  // namespace
}  // namespace embed_test
