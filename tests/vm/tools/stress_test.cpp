// The stress modes do what they say, and a slice of the .phpt tests survives them.
#include <filesystem>
#include <set>

#include "tests/support/engine_fixture.h"
#include "tests/support/phpt.h"

namespace embed_test {
namespace {

class StressTest : public EngineTest {
 protected:
  std::string run_under(const std::string& modes, const std::string& script, Jit jit = Jit::Off) {
    Engine(capturing({.time_limit = 60s, .jit = jit, .settings = {{"minphp.stress", modes}}}))
        .run_program({script}, {"script"});
    return std::exchange(output, {});
  }

  std::set<std::string> outputs_by_seed(const std::string& mode, const std::string& script) {
    std::set<std::string> outputs;
    for (int seed = 0; seed < 12; ++seed) outputs.insert(run_under(mode + "," + std::to_string(seed), script));
    return outputs;
  }
};

TEST_F(StressTest, CollectsInEveryTurnOfALoop) {
  const std::string script = R"(<?php
    class Knot { public $self; function __destruct() { echo "-"; } }
    for ($i = 0; $i < 3; $i++) { $knot = new Knot; $knot->self = $knot; echo $i; unset($knot); })";
  EXPECT_EQ(run_under("", script), "012---");
  EXPECT_EQ(run_under("collect", script), "0-1-2-");
}

TEST_F(StressTest, SeedChoosesTheRefusedRequest) {
  const std::string script = "<?php for ($i = 0; $i < 600; $i++) { array_fill(0, 2000, 0); echo '.'; }";
  const std::set<std::string> outputs = outputs_by_seed("refuse", script);
  EXPECT_GT(outputs.size(), 5);
  for (const std::string& each : outputs) EXPECT_NE(each.find("[Allowed memory size"), std::string::npos) << each;
  EXPECT_EQ(run_under("refuse,3", script), run_under("refuse,3", script));
}

TEST_F(StressTest, SeedChoosesTheLastSuspension) {
  for (const std::string script :
       {"<?php function g() { for (;;) { echo '.'; yield; } } foreach (g() as $item) usleep(0);",
        "<?php $f = new Fiber(function () { for (;;) { echo '.'; Fiber::suspend(); } });"
        "for ($f->start();;) $f->resume();"}) {
    const std::set<std::string> outputs = outputs_by_seed("end", script);
    EXPECT_GT(outputs.size(), 3);
    for (const std::string& each : outputs) EXPECT_EQ(each.find("Maximum execution time"), std::string::npos);
  }
}

TEST_F(StressTest, OnlyTheHostTurnsItOn) {
  EXPECT_EQ(run("var_dump(ini_set('minphp.stress', 'collect'));"), "bool(false)\n");
  EXPECT_THROW(Engine({.settings = {{"minphp.stress", "colect"}}}), Exception);
}

TEST_F(StressTest, ScriptsSurviveEveryMode) {
  int seed = 0;
  int ended_early = 0;
  for (const std::string name :
       {"vm/semantics/lifetime/during_unwinding", "vm/scheduling/fiber/exceptions_and_drop",
        "vm/scheduling/fiber/suspend_in_callbacks", "vm/scheduling/fiber/suspend_during_collection",
        "vm/semantics/generator/delegation", "vm/semantics/generator/throw_and_finally",
        "vm/semantics/references/handler_frees_container", "stdlib/concurrency/coroutine/channel",
        "stdlib/concurrency/scheduler/kill"}) {
    const test::Phpt phpt = test::Phpt::parse(Source::read("tests/" + name + ".phpt")->text);
    for (const std::string mode : {"collect,", "refuse,", "end,", "collect,refuse,end,"}) {
      for (const Jit jit : {Jit::Off, Jit::Always}) {
        const std::string printed = run_under(mode + std::to_string(++seed), phpt.script, jit);
        EXPECT_EQ(printed.find("Maximum execution time"), std::string::npos) << name << " " << mode << seed;
        if (printed.ends_with("[Execution was interrupted]")) ++ended_early;
      }
    }
  }
  EXPECT_GT(ended_early, 0);
}

}  // namespace
}  // namespace embed_test
