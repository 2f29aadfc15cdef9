// Runs examples/json_service.php against MariaDB, with curl for its client.
#include <gtest/gtest.h>

#include <cstdlib>
#include <deque>
#include <optional>
#include <string>

#include "tests/support/loopback.h"
#include "tests/support/process.h"

namespace minphp::test {
namespace {

class JsonService : public testing::Test {
 protected:
  void SetUp() override {
    const char* database_port = std::getenv("MINPHP_TEST_MYSQL_PORT");
    if (database_port == nullptr) GTEST_SKIP() << "MINPHP_TEST_MYSQL_PORT is not set";
    setenv("MYSQL_HOST", "127.0.0.1", 1);
    setenv("MYSQL_PORT", database_port, 1);
    setenv("MYSQL_USER", "root", 1);
    setenv("MYSQL_PASSWORD", "root", 1);
    setenv("MYSQL_DATABASE", "test", 1);
    port = service_.emplace(std::vector<std::string>{"examples/json_service.php", "0"}).announced_port();
  }

  // The body, and then the status.
  std::string curl(const std::string& method, const std::string& path, const std::string& body = "") const {
    return run_process({"/usr/bin/env", "curl", "-sS", "--noproxy", "*", "-m", "60", "-w", "%{http_code}", "-X", method,
                        "-H", "Content-Type: application/json", "--data-raw", body,
                        "http://127.0.0.1:" + std::to_string(port) + path})
        .output;
  }

  std::uint16_t port = 0;

 private:
  std::optional<BackgroundScript> service_;
};

TEST_F(JsonService, StoresFindsAndRemovesNotes) {
  const std::string added = curl("POST", "/notes", R"x({"text": "é'); DROP TABLE notes; --"})x");
  const std::string id = added.substr(7, 16);
  const std::string note = R"({"id":")" + id + R"x(","text":"é'); DROP TABLE notes; --"})x";
  ASSERT_EQ(added, note + "\n201");
  EXPECT_EQ(curl("GET", "/notes/" + id), note + "\n200");
  EXPECT_NE(curl("GET", "/notes").find(note), std::string::npos);
  EXPECT_EQ(curl("DELETE", "/notes/" + id), note + "\n200");
  EXPECT_EQ(curl("GET", "/notes/" + id), "{\"error\":\"No such note\"}\n404");
}

TEST_F(JsonService, RefusesBadRequests) {
  for (const char* body : {"", "{", "\"text\"", R"({"text": []})"})
    EXPECT_TRUE(curl("POST", "/notes", body).ends_with("\n400")) << body;
  EXPECT_EQ(curl("GET", "/other"), "{\"error\":\"No such path\"}\n404");
  EXPECT_EQ(curl("PUT", "/notes"), "{\"error\":\"No such method\"}\n405");
}

TEST_F(JsonService, ServesMoreClientsThanItHasConnections) {
  std::deque<Connection> clients;
  while (clients.size() < 50) clients.push_back(Connection::to_port(port));
  for (const Connection& client : clients) client.send("GET /notes/none HTTP/1.1\r\nHost: test\r\n\r\n");
  for (const Connection& client : clients) EXPECT_TRUE(client.receive_through("}\n").ends_with("No such note\"}\n"));
}

}  // namespace
}  // namespace minphp::test
