#include "tests/support/database_fixture.h"

namespace embed_test {
namespace {

class MongodbSandboxTest : public DatabaseTest {
 protected:
  MongodbSandboxTest() : DatabaseTest("MINPHP_TEST_MONGODB_PORT") {}

  std::string connect(Options options) {
    options.modules = {modules::mongodb()};
    restart(std::move(options));
    return run(R"php(
      $db = (new MongoClient('127.0.0.1:' . PORT))->admin;
      $sleep = ['sleep' => 1, 'lock' => 'none', 'secs' => 60];
    )php");
  }
};

TEST_F(MongodbSandboxTest, ConnectingNeedsTheAddressGranted) {
  for (const Grants& grants : {Grants{}, Grants{.network = [](const Address&) { return false; }}}) {
    const std::string error = connect({.grants = grants});
    EXPECT_TRUE(error.starts_with("MongoConnectionException") && error.ends_with("Permission denied]")) << error;
  }
  EXPECT_EQ(connect({.grants = server_only()}), "");
}

TEST_F(MongodbSandboxTest, TheTimeLimitEndsACommand) {
  ASSERT_EQ(connect({.grants = server_only()}), "");
  engine.set_time_limit(50ms);
  EXPECT_EQ(failure_of("$db->command($sleep);"), Kind::TimeLimit);
  engine.set_time_limit(60s);
  EXPECT_EQ(run("echo $db->command(['ping' => 1])['ok'];"), "1");
}

TEST_F(MongodbSandboxTest, TheMemoryLimitEndsALargeReply) {
  for (const int count : {100'000, 1'000'000}) {
    ASSERT_EQ(connect({.memory_limit = 2 << 20, .time_limit = 60s, .grants = server_only()}), "");
    *engine.set("count", count);
    EXPECT_EQ(failure_of(R"php(
      $db->command(['aggregate' => 1, 'cursor' => (object) [], 'pipeline' => [['$documents' => [['a' => ['$range' => [0, $count]]]]]]]);
    )php"),
              Kind::MemoryLimit);
  }
}

TEST_F(MongodbSandboxTest, AnEngineCanGoInMidCommand) {
  ASSERT_EQ(connect({.grants = server_only()}), "");
  EXPECT_EQ(run("go(function () use ($db, $sleep) { $db->command($sleep); echo 'ended'; });"), "");
  engine = Engine();
  EXPECT_EQ(output, "");
}

}  // namespace
}  // namespace embed_test
