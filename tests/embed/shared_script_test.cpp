// When an engine compiles a shared Script again.
#include <gtest/gtest.h>

#include "embed/core.h"
#include "embed/script.h"

namespace minphp::api {
namespace {

bool is_shared(const Script& script, Options options) {
  Engine engine(std::move(options));
  return detail::enter(detail::Core::link_of(engine),
                       [&script](detail::Core& core) -> php::Value {
                         const LoadedFile loaded = file_to_run(core.vm, script);
                         return static_cast<const CompiledFile&>(loaded).script ==
                                detail::Core::file_of(script)->script;
                       })
      ->as<bool>()
      .value_or(false);
}

TEST(SharedScript, IsCompiledAgainOnlyIfItCallsARemovedFunction) {
  const Script script = *Script::compile({"<?php function size($time) { return strlen($time); }"});
  EXPECT_TRUE(is_shared(script, {}));
  EXPECT_TRUE(is_shared(script, {.functions = {.removed = {"time"}}}));
  EXPECT_TRUE(is_shared(script, {.functions = {.allowed = {{"strlen"}}}}));
  EXPECT_FALSE(is_shared(script, {.functions = {.removed = {"strlen"}}}));
  EXPECT_FALSE(is_shared(script, {.settings = {{"disable_functions", "strlen"}}}));
}

}  // namespace
TEST(SharedScript, OneThatIsGoneIsNotTakenForTheNext) {
  Engine engine;
  for (int number = 0; number < 100; ++number)
    EXPECT_EQ(*engine.run<int>(*Script::compile({"<?php return " + std::to_string(number) + ";"})), number);
}

}  // namespace minphp::api
