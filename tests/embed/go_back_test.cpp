// Loop::go_back(), by itself.
#include <gtest/gtest.h>

#include "embed/core.h"
#include "vm/scheduling/loop.h"

namespace minphp::api {
namespace {

TEST(LoopGoesBack, ToANewOneWithoutRunningAnyCode) {
  std::string output;
  Engine engine({.on_output = [&output](std::string_view bytes) { output += bytes; }});
  const int descriptor = *engine.descriptor();
  *engine.eval(R"php(
    class Noisy { function __destruct() { echo 'destructor'; } }
    function busy() {
      $held = new Noisy;
      defer(fn () => print 'defer');
      Swoole\Timer::tick(9999, function () use ($held) {});
      go(function () { $a = [1, 2]; usort($a, fn () => (new Fiber(fn () => sleep(100)))->start()); });
      Co::set(['max_exec_msec' => 1, 'hook_flags' => SWOOLE_HOOK_SLEEP]);
      $s = new Scheduler;
      $s->new_task((function () { try { yield Scheduler::sleep(100); } finally { echo 'finally'; } })());
      try { $s->run(); } finally { echo 'finally'; }
    })php");
  const Job<> parked = engine.start("busy");
  for (int turn = 0; turn < 3; ++turn) *engine.poll();
  const Job<> unstarted = engine.start("busy");

  *detail::enter(detail::Core::link_of(engine), [](detail::Core& core) {
    Loop::of(core.vm).go_back({});
    return php::Value();
  });
  EXPECT_EQ(parked.result().error().message, "The engine has gone back to a checkpoint");
  EXPECT_FALSE(unstarted.result());
  EXPECT_TRUE(unstarted.is_done());
  EXPECT_FALSE(engine.has_work());
  EXPECT_EQ(*engine.descriptor(), descriptor);
  EXPECT_EQ(output, "");
  *engine.eval("echo go(fn () => 1), count(Swoole\\Timer::list()), Swoole\\Runtime::getHookFlags() & SWOOLE_HOOK_TCP;");
  EXPECT_EQ(output, "102");
}

}  // namespace
}  // namespace minphp::api
