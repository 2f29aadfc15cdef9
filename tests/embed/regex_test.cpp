// What a host controls of regular expressions.
#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

using Regex = EngineTest;

TEST_F(Regex, ScriptCannotTurnOnTheJitThatItsHostTurnedOff) {
  engine = Engine(capturing({.settings = {{"pcre.jit", "0"}}}));
  EXPECT_EQ(run("echo json_encode([ini_set('pcre.jit', '1'), ini_get('pcre.jit'), preg_match('/a+/', 'baa')]);"),
            R"([false,"0",1])");
}

TEST_F(Regex, ScriptCanTurnTheJitOffAndOnAgain) {
  EXPECT_EQ(run("echo ini_set('pcre.jit', '0'), ini_set('pcre.jit', '1'), preg_match('/a+/', 'baa');"), "101");
}

}  // namespace
}  // namespace embed_test
