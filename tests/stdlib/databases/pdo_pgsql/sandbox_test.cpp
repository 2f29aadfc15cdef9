#include "tests/support/database_fixture.h"

namespace embed_test {
namespace {

class PgsqlSandboxTest : public DatabaseTest {
 protected:
  PgsqlSandboxTest() : DatabaseTest("MINPHP_TEST_PGSQL_PORT") {}

  std::string connect(Grants grants, const std::string& source = "host=127.0.0.1") {
    restart({.grants = std::move(grants), .modules = {modules::pdo_pgsql()}});
    return run("$db = new PDO('pgsql:dbname=test;" + source + ";port=' . PORT, 'root', 'root');");
  }
};

TEST_F(PgsqlSandboxTest, ConnectingNeedsTheAddressAndTheFilesGranted) {
  EXPECT_TRUE(connect({}).ends_with("Permission denied"));
  EXPECT_TRUE(
      connect(server_only(), "host=127.0.0.1;sslrootcert=" + testing::TempDir()).ends_with("Permission denied"));
  EXPECT_TRUE(connect(server_only(), "host=" + testing::TempDir()).ends_with("Permission denied"));
  EXPECT_EQ(connect(server_only()), "");
}

TEST_F(PgsqlSandboxTest, TheTimeLimitEndsAQuery) {
  ASSERT_EQ(connect(server_only()), "");
  engine.set_time_limit(50ms);
  EXPECT_EQ(failure_of("$db->query('SELECT pg_sleep(5)');"), Kind::TimeLimit);
  EXPECT_EQ(run("echo $db->getAttribute(PDO::ATTR_CONNECTION_STATUS);"), "Bad connection.");
}

}  // namespace
}  // namespace embed_test
