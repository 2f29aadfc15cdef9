// The check that fails a test when an engine has not given everything back.
#include <gtest/gtest.h>

#include "embed/core.h"

namespace minphp::api {
namespace {

// As a built-in would that forgets to release the value.
void end_with_a_leaked_count_of(const char* expression) {
  Engine engine({.settings = {{"minphp.check_leaks", "1"}}});
  ++detail::inner(*engine.eval(std::string("return ") + expression + ";")).counted()->count;
}

TEST(LeakCheckDeathTest, FindsACountThatWasNeverReleased) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(end_with_a_leaked_count_of("new stdClass()"), "an object of class stdClass has a count of 1");
  EXPECT_DEATH(end_with_a_leaked_count_of("str_repeat('x', 50)"), "bytes are still in use");
  EXPECT_DEATH(end_with_a_leaked_count_of("range(1, 3)"), "bytes are still in use");
}

}  // namespace
}  // namespace minphp::api
