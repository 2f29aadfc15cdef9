// The C API's checkpoints, reloading and budgets.
#include "tests/embed/c/fixture.h"

namespace minphp::test {
namespace {

using CApiLongLived = CApi;

TEST_F(CApiLongLived, ARestoreUndoesWhatScriptsHaveDoneAndKeepsHostFunctions) {
  define("answer(): int", [&](auto /*arguments*/, minphp_value* result) { return *result = integer(42), MINPHP_OK; });
  eval("$count = 1;");
  ASSERT_EQ(minphp_checkpoint(engine), MINPHP_OK) << minphp_error_message();
  eval("++$count; function later() {}");
  ASSERT_EQ(minphp_restore(engine), MINPHP_OK) << minphp_error_message();
  EXPECT_EQ(json(eval("return [$count, function_exists('later'), answer()];")), "[1,false,42]");
}

TEST_F(CApiLongLived, ARestoreNeedsACheckpoint) { EXPECT_EQ(minphp_restore(engine), MINPHP_USAGE); }

TEST_F(CApiLongLived, IncludeIsServedFromScripts) {
  const std::string_view source = "<?php return 7;";
  minphp_script script = minphp_new_script("seven.php", source.data(), source.size());
  const minphp_script_finder find = [](void* only, const char* path) -> minphp_script {
    return path == std::string_view("seven.php") ? *static_cast<minphp_script*>(only) : 0;
  };
  ASSERT_EQ(minphp_options_on_include_script(options, find, &script), MINPHP_OK);
  restart();
  EXPECT_EQ(json(eval("return [require 'seven.php', @include 'eight.php'];")), "[7,false]");
  minphp_free_script(script);
  restart();
  EXPECT_EQ(thrown("require 'seven.php';").substr(0, 37), "Error: The script handle is not valid");
}

TEST_F(CApiLongLived, AReloadChangesAFunctionThatTheHostHasFound) {
  const std::string_view first = "<?php function rule() { return 1; }";
  const std::string_view second = "<?php function rule() { return 2; }";
  const minphp_script script = minphp_new_script("rule.php", first.data(), first.size());
  minphp_value rule = 0;
  minphp_value result = 0;
  ASSERT_EQ(minphp_run_script(engine, script, nullptr), MINPHP_OK);
  minphp_free_script(script);
  ASSERT_EQ(minphp_find_function(engine, "rule", &rule), MINPHP_OK);
  ASSERT_EQ(minphp_reload(engine, "rule.php", second.data(), second.size()), MINPHP_OK) << minphp_error_message();
  EXPECT_NE(minphp_reload(engine, "rule.php", "<?php )", 7), MINPHP_OK);
  EXPECT_NE(minphp_reload_file(engine, "no/such/file.php"), MINPHP_OK);
  ASSERT_EQ(minphp_call(engine, rule, nullptr, 0, &result), MINPHP_OK);
  EXPECT_EQ(json(result), "2");
}

TEST_F(CApiLongLived, StepsAreCountedAndLimited) {
  EXPECT_EQ(minphp_set_step_limit(engine, 100), MINPHP_USAGE);
  minphp_options_step_limit(options, 0);
  restart();
  std::uint64_t steps = 0;
  eval("for ($round = 0; $round < 1000; ++$round);");
  ASSERT_EQ(minphp_steps_used(engine, &steps), MINPHP_OK);
  EXPECT_GE(steps, 1000U);
  ASSERT_EQ(minphp_set_step_limit(engine, 100), MINPHP_OK);
  EXPECT_EQ(minphp_eval(engine, "while (true);", nullptr), MINPHP_STEP_LIMIT);
}

TEST_F(CApiLongLived, APollWithABudgetPutsOffAnEndlessJob) {
  const minphp_job job = minphp_new_job(engine, eval("return function () { while (true); };"), nullptr, 0);
  int is_done = 1;
  ASSERT_EQ(minphp_poll_for(engine, 0.002), MINPHP_OK) << minphp_error_message();
  ASSERT_EQ(minphp_job_is_done(engine, job, &is_done), MINPHP_OK);
  EXPECT_EQ(is_done, 0);
}

TEST_F(CApiLongLived, OutputIsLimited) {
  minphp_options_output_limit(options, 10);
  restart();
  EXPECT_EQ(minphp_eval(engine, "while (true) echo 'abc';", nullptr), MINPHP_OUTPUT_LIMIT);
}

TEST_F(CApiLongLived, OneJobIsLimitedAndAnotherCancelled) {
  const minphp_job busy = minphp_new_job(engine, eval("return function () { while (true); };"), nullptr, 0);
  const minphp_job idle = minphp_new_job(
      engine, eval("return function () { try { Co::sleep(100); } finally { echo 'end'; } };"), nullptr, 0);
  ASSERT_EQ(minphp_limit_job(engine, busy, 0.01, 0), MINPHP_OK);
  for (int is_done = 0; minphp_job_is_done(engine, busy, &is_done) == MINPHP_OK && is_done == 0;) {
    ASSERT_EQ(minphp_poll(engine), MINPHP_OK);
  }
  ASSERT_EQ(minphp_poll(engine), MINPHP_OK);
  ASSERT_EQ(minphp_cancel_job(engine, idle, 1), MINPHP_OK);
  EXPECT_EQ(minphp_job_result(engine, busy, nullptr), MINPHP_TIME_LIMIT);
  EXPECT_EQ(minphp_job_result(engine, idle, nullptr), MINPHP_CANCELLED);
  EXPECT_EQ(output, "end");
}

TEST_F(CApiLongLived, TheHostRunsTheCollector) {
  eval("class Ring { public $self; function __destruct() { echo 'gone'; } } $r = new Ring; $r->self = $r; unset($r);");
  std::size_t freed = 0;
  ASSERT_EQ(minphp_collect_garbage(engine, 0, &freed), MINPHP_OK);
  EXPECT_EQ(output, "gone");
  EXPECT_GT(freed, 0U);
}

}  // namespace
}  // namespace minphp::test
