#include <unistd.h>

#include <filesystem>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

namespace fs = std::filesystem;

class SqliteSandboxTest : public EngineTest {
 protected:
  SqliteSandboxTest() { fs::create_directories(top / "granted"); }
  ~SqliteSandboxTest() override { fs::remove_all(top); }

  // The script finds the folder above the granted one in TOP.
  void restart(Grants grants) {
    engine = Engine(capturing({.grants = std::move(grants), .modules = {modules::pdo_sqlite()}}));
    *engine.define_constant("TOP", top.string());
  }

  const fs::path top = fs::path(testing::TempDir()) / ("sqlite-" + std::to_string(getpid()));
};

TEST_F(SqliteSandboxTest, EachFileNeedsItsGrant) {
  restart({.write = {(top / "granted").string()}});
  EXPECT_EQ(run(R"php(
    $db = new PDO('sqlite:' . TOP . '/granted/own.db', options: [PDO::ATTR_ERRMODE => PDO::ERRMODE_SILENT]);
    $outside = TOP . '/outside.db';
    foreach (['CREATE TABLE t (n)', 'VACUUM', "ATTACH '$outside' AS a", "ATTACH 'file:$outside' AS a",
              "ATTACH 'file:$outside?v%66s=unix' AS a", "VACUUM INTO '$outside'", "VACUUM INTO 'file:$outside?vfs=unix'"] as $sql) {
      echo $db->exec($sql) === false ? '-' : '+';
    }
    new PDO("sqlite:file:$outside?vfs=unix");
  )php"),
            "++-----PDOException: SQLSTATE[HY000] [23] the URI may not choose a VFS");
  EXPECT_FALSE(fs::exists(top / "outside.db"));

  restart({.read = {(top / "granted").string()}});
  EXPECT_EQ(run(R"php(
    $db = new PDO('sqlite:' . TOP . '/granted/own.db');
    echo $db->query('SELECT count(*) FROM t')->fetchColumn();
    $db->exec('DROP TABLE t');
  )php"),
            "0PDOException: SQLSTATE[HY000]: General error: 8 attempt to write a readonly database");
}

TEST_F(SqliteSandboxTest, EnginesShareNoCache) {
  constexpr std::string_view create = R"php(
    $db = new PDO('sqlite:file::memory:?cache=shared');
    $db->exec('CREATE TABLE t (n)');
  )php";
  restart({});
  EXPECT_EQ(run(create), "");
  const Engine first = std::move(engine);
  restart({});
  EXPECT_EQ(run(create), "");
}

}  // namespace
}  // namespace embed_test
