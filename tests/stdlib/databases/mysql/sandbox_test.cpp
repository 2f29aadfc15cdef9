#include <csignal>

#include "tests/support/database_fixture.h"

namespace embed_test {
namespace {

class MysqlSandboxTest : public DatabaseTest {
 protected:
  MysqlSandboxTest() : DatabaseTest("MINPHP_TEST_MYSQL_PORT") {}

  std::string connect(Options options) {
    options.modules = {modules::mysql()};
    restart(std::move(options));
    return run(R"php(
      $db = new Co\MySQL();
      $db->connect(['host' => '127.0.0.1', 'port' => PORT, 'user' => 'root', 'password' => 'root', 'database' => 'test']);
      echo $db->connect_error;
    )php");
  }
};

TEST_F(MysqlSandboxTest, ConnectingNeedsTheAddressGranted) {
  const std::string denied = "SQLSTATE[HY000] [2002] Permission denied";
  EXPECT_EQ(connect({}), denied);
  EXPECT_EQ(connect({.grants = {.network = [](const Address&) { return false; }}}), denied);
  EXPECT_EQ(connect({.grants = server_only()}), "");
  EXPECT_EQ(run(R"php(
    $db->connect(['host' => 'unix:' . $db->query('SELECT @@socket AS path')[0]['path'], 'user' => 'root']);
    echo $db->connect_error;
  )php"),
            denied);
}

TEST_F(MysqlSandboxTest, TheHostKeepsItsSigpipeAction) {
  const auto before = std::signal(SIGPIPE, SIG_DFL);
  EXPECT_EQ(connect({.grants = server_only()}), "");
  EXPECT_EQ(std::signal(SIGPIPE, before), SIG_DFL);
}

TEST_F(MysqlSandboxTest, TheTimeLimitEndsAQuery) {
  ASSERT_EQ(connect({.grants = server_only()}), "");
  engine.set_time_limit(50ms);
  EXPECT_EQ(failure_of("$db->query('SELECT SLEEP(60)');"), Kind::TimeLimit);
  EXPECT_EQ(run("var_export($db->connected);"), "false");
}

TEST_F(MysqlSandboxTest, TheMemoryLimitEndsALargeResult) {
  for (const char* code :
       {"$db->query('SELECT seq FROM seq_1_to_100000000');", "$db->query('SELECT REPEAT(1, 8000000)');",
        "$db->prepare('SELECT REPEAT(1, 3000000)')->execute();", "for (;;) $kept[] = $db->prepare('SELECT 1');"}) {
    ASSERT_EQ(connect({.memory_limit = 4 << 20, .time_limit = 60s, .grants = server_only()}), "");
    EXPECT_EQ(failure_of(code), Kind::MemoryLimit) << code;
  }
}

TEST_F(MysqlSandboxTest, FetchModeReadsMoreThanFitsInMemory) {
  ASSERT_EQ(connect({.memory_limit = 2 << 20, .time_limit = 60s, .grants = server_only()}), "");
  EXPECT_EQ(run(R"php(
    $db->connect(['fetch_mode' => true, 'password' => 'root'] + $db->serverInfo);
    $db->query('SELECT REPEAT(1, 10000) AS text FROM seq_1_to_1000');
    for ($bytes = 0; $row = $db->fetch(); $bytes += strlen($row['text']));
    echo $bytes;
  )php"),
            "10000000");
}

TEST_F(MysqlSandboxTest, AnEngineCanGoInMidQuery) {
  ASSERT_EQ(connect({.grants = server_only()}), "");
  EXPECT_EQ(run("go(function () use ($db) { $db->query('SELECT SLEEP(60)'); echo 'ended'; });"), "");
  engine = Engine();
  EXPECT_EQ(output, "");
}

}  // namespace
}  // namespace embed_test
