// Runs the PHP programs in examples/.
#include <gtest/gtest.h>

#include <deque>
#include <filesystem>
#include <fstream>
#include <string>

#include "tests/support/loopback.h"
#include "tests/support/process.h"

namespace minphp::test {
namespace {

std::string output_of(const std::string& example) {
  const ProcessResult result = run_process({cli_path(), "examples/" + example});
  EXPECT_EQ(result.status, 0);
  return result.output;
}

std::string message_of(std::size_t client, int round) {
  return "round " + std::to_string(round) + " of client " + std::to_string(client) + "\n";
}

std::string text_of(const std::filesystem::path& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST(ExampleScripts, TheTutorialShowsItsScriptsAndWhatTheyPrint) {
  const std::string page = text_of("docs/tutorial.md");
  for (const std::string step : {"1_yield", "2_scheduler", "3_server", "4_coroutines"}) {
    const std::string script = "tutorial/" + step + ".php";
    const std::string shown = text_of("examples/" + script) + "```\n\n```text\n" + output_of(script) + "```\n";
    EXPECT_NE(page.find(shown), std::string::npos) << shown;
  }
}

TEST(ExampleScripts, SchedulerInterleavesSleepsAndJoins) {
  EXPECT_EQ(output_of("scheduler.php"),
            "eggs: 3\ntoast: 2\neggs: 2\ntoast: 1\neggs: 1\n"
            "the coffee is ready\nthe tea is ready\nserving tea and coffee\n");
}

TEST(ExampleScripts, WorkerPoolDoesEveryJobOnce) {
  EXPECT_EQ(output_of("worker_pool.php"), "about: 5\nblog: 4\ncontact: 7\ndownloads: 9\nfaq: 3\nhome: 4\nimprint: 7\n");
}

TEST(ExampleScripts, ClientGivesUpOnSlowAnswers) {
  EXPECT_EQ(output_of("client_timeouts.php"),
            "stream time-out: no answer\ndeadline: The time limit has passed\n"
            "select: the near server gave an answer after 0.01 s\n");
}

TEST(ExampleScripts, EchoServerServesAThousandClientsAtOnce) {
  const BackgroundScript server({"examples/echo_server.php", "0"});
  const std::uint16_t port = server.announced_port();
  std::deque<Connection> clients;
  while (clients.size() < 1000) clients.push_back(Connection::to_port(port));
  for (int round = 0; round < 3; ++round) {
    for (std::size_t index = 0; index < clients.size(); ++index) clients[index].send(message_of(index, round));
    for (std::size_t index = clients.size(); index-- > 0;) {
      const std::string expected = message_of(index, round);
      ASSERT_EQ(clients[index].receive(expected.size()), expected);
    }
  }
}

TEST(ExampleScripts, EchoServerOutlastsClientsThatResetOrStopReading) {
  const BackgroundScript server({"examples/echo_server.php", "0"});
  const std::uint16_t port = server.announced_port();
  const Connection deaf = Connection::to_port(port);
  const std::size_t unread = deaf.flood('d');
  {
    const Connection rude = Connection::to_port(port);
    rude.close_abruptly();
    EXPECT_GT(rude.flood('r'), 0U);
  }
  const Connection polite = Connection::to_port(port);
  polite.send("still there?");
  EXPECT_EQ(polite.receive(12), "still there?");
  EXPECT_TRUE(deaf.receive(unread) == std::string(unread, 'd'));
}

TEST(ExampleScripts, EchoServerSurvivesRunningOutOfDescriptors) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "UBSan opens a pipe to check an object's type, and calls the object invalid when it cannot";
#endif
  const BackgroundScript server({"examples/echo_server.php", "0"}, 40);
  const std::uint16_t port = server.announced_port();
  std::deque<Connection> clients;
  while (clients.size() < 80) clients.push_back(Connection::to_port(port));
  for (; !clients.empty(); clients.pop_front()) {
    clients.front().send("x");
    ASSERT_EQ(clients.front().receive(1), "x");
  }
}

TEST(ExampleScripts, ChatServerRelaysLinesAndDepartures) {
  const BackgroundScript server({"examples/chat_server.php", "0"});
  const std::uint16_t port = server.announced_port();
  const Connection first = Connection::to_port(port);
  first.send("first\n");
  EXPECT_EQ(first.receive_through("\n"), "* first has joined\n");
  {
    const Connection second = Connection::to_port(port);
    second.send("second\r\nhello\r\n");
    EXPECT_EQ(second.receive_through("hello\n"), "* second has joined\nsecond: hello\n");
  }
  EXPECT_EQ(first.receive_through("left\n"), "* second has joined\nsecond: hello\n* second has left\n");
}

}  // namespace
}  // namespace minphp::test
