// Promises, jobs and polling.
#include <poll.h>

#include <thread>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

class Async : public EngineTest {
 protected:
  Async() {
    *engine.define("later", [this] { return promises.emplace_back(); });
  }

  std::vector<Promise<std::string>> promises;
};

TEST_F(Async, JobsParkUntilTheHostSettlesTheirPromises) {
  run("function job($n) { try { return $n . later(); } catch (Exception $e) { return $e->getMessage(); } }");
  const auto first = engine.start<std::string>("job", 1);
  const auto second = engine.start<std::string>("job", 2);
  EXPECT_TRUE(promises.empty());
  *engine.poll();
  ASSERT_EQ(promises.size(), 2U);
  EXPECT_EQ(engine.next_deadline(), std::nullopt);
  EXPECT_EQ(first.result().error().kind, Kind::Usage);

  EXPECT_TRUE(promises[1].reject({"Exception", "refused"}));
  EXPECT_FALSE(promises[1].resolve("too late"));
  *engine.poll();
  EXPECT_EQ(*second.result(), "refused");
  EXPECT_FALSE(first.is_done());

  promises[0].resolve("st");
  *engine.run();
  EXPECT_EQ(*first.result(), "1st");
  EXPECT_FALSE(engine.has_work());
}

TEST_F(Async, AnotherThreadWakesTheDescriptor) {
  const auto job = engine.start<std::string>(*Script::compile({"<?php return later();"}));
  pollfd wake{*engine.descriptor(), POLLIN, 0};
  *engine.poll();
  const std::jthread worker([promise = promises.at(0)] { promise.resolve("done"); });
  ASSERT_EQ(poll(&wake, 1, 5000), 1);
  *engine.poll();
  EXPECT_EQ(*job.result(), "done");
}

TEST_F(Async, ABlockingCallWaitsEvenUnderNativeFrames) {
  std::vector<std::jthread> workers;
  *engine.define("compare", [&workers](int left, int right) {
    const Promise<int> promise;
    workers.emplace_back([=] { promise.resolve(left - right); });
    return promise;
  });
  EXPECT_EQ(run("$a = [3, 1, 2]; usort($a, 'compare'); echo implode($a), compare(5, 1);"), "1234");
}

TEST_F(Async, ASettledOrDroppedPromiseDoesNotWait) {
  *engine.define("ready", [] {
    const Promise<> promise;
    promise.resolve();
    return promise;
  });
  *engine.define("dropped", [] { return Promise<int>(); });
  EXPECT_EQ(run("var_dump(ready()); dropped();"), "NULL\nError: The host has dropped the promise");
}

TEST_F(Async, TheTimeLimitEndsAWaitAndThePromiseOutlivesTheEngine) {
  engine.set_time_limit(30ms);
  EXPECT_EQ(engine.eval("later();").error().kind, Kind::TimeLimit);
  engine.set_time_limit(60s);
  const auto job = engine.start("later");
  *engine.poll();
  engine = Engine();
  for (const auto& promise : promises) EXPECT_TRUE(promise.resolve("nobody listens"));
  EXPECT_FALSE(job.result());
}

TEST_F(Async, AJobParkedInsideAHostFunctionLeavesTheEngineUsable) {
  const auto held = std::make_shared<int>();
  *engine.define("through", [&held](const Function& callback) {
    const std::shared_ptr<int> copy = held;
    return callback();
  });
  const Function body = *engine.eval<Function>("return fn() => through(fn() => later());");
  const auto finished = engine.start<std::string>(body);
  engine.start(body);
  *engine.poll();
  EXPECT_EQ(held.use_count(), 3);
  EXPECT_EQ(run("echo 'meanwhile'; exit;"), "meanwhile: The script exited with status 0");
  promises.at(0).resolve("x");
  *engine.poll();
  EXPECT_EQ(*finished.result(), "x");
  engine = Engine();
  EXPECT_EQ(held.use_count(), 1);
}

TEST_F(Async, AHostFunctionParkedInAFiberUnwindsEvenAfterAFatalError) {
  const auto held = std::make_shared<int>();
  *engine.define("through", [&held](const std::function<void()>& callback) {
    const std::shared_ptr<int> copy = held;
    callback();
  });
  run(R"php($fiber = new Fiber(fn() => through(fn() => Fiber::suspend()));
    $fiber->start();
    register_shutdown_function(fn() => str_repeat('x', 1 << 30));)php");
  EXPECT_EQ(held.use_count(), 2);
  engine = Engine();
  EXPECT_EQ(held.use_count(), 1);
}

TEST_F(Async, AJobsExceptionIsItsOwn) {
  const Function failing = *engine.eval<Function>("return fn() => throw new Error('oops');");
  const auto kept = engine.start(failing);
  engine.start(failing);
  const auto fine = engine.start<int>("strlen", "abc");
  *engine.run();
  EXPECT_EQ(kept.result().error().message, "oops");
  EXPECT_EQ(*fine.result(), 3);
  EXPECT_EQ(output, "[Uncaught Error: oops]");
  EXPECT_EQ(engine.start("nope").result().error().class_name, "TypeError");
}

TEST_F(Async, PollNeverWaitsAndTellsTheNextDeadline) {
  run("go(function () { sleep(1000); });");
  *engine.poll();
  EXPECT_GT(*engine.next_deadline(), std::chrono::steady_clock::now() + 900s);
  *engine.define("nested", [this] { return engine.poll(); });
  EXPECT_EQ(run("nested();"), "Error: A host function cannot run or poll its engine");
}

TEST_F(Async, ARunawayJobIsStoppedAndTheOthersGoOn) {
  const auto patient = engine.start<std::string>("later");
  *engine.poll();
  const auto runaway = engine.start(*engine.eval("return function () { while (true); };"));
  engine.set_time_limit(50ms);
  // On a busy machine the time can be up before the job has had its turn.
  do {
    ASSERT_EQ(engine.run().error().kind, Kind::TimeLimit);
  } while (!runaway.is_done());
  EXPECT_EQ(runaway.result().error().kind, Kind::TimeLimit);
  engine.set_time_limit(60s);
  promises.at(0).resolve("x");
  *engine.run();
  EXPECT_EQ(*patient.result(), "x");
}

}  // namespace
}  // namespace embed_test
