// The HTTP client under a host's grants and limits.
#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

using EmbeddedHttpClient = EngineTest;

constexpr std::string_view client_of_silent_server = R"php(
  $listener = stream_socket_server('tcp://127.0.0.1:0');
  $port = (int) explode(':', stream_socket_get_name($listener, false))[1];
  $client = new Co\Http\Client('127.0.0.1', $port);
)php";

TEST_F(EmbeddedHttpClient, NeedsGrantsForAddressesAndFiles) {
  const auto only_listening = [](const Address& address) { return address.port == 0; };
  engine = Engine(capturing({.grants = {.network = only_listening}, .modules = {modules::http_client()}}));
  ASSERT_EQ(run(client_of_silent_server), "");
  EXPECT_EQ(run("$client->get('/'); echo $client->statusCode, $client->errMsg;"), "-1Permission denied");
  EXPECT_EQ(run("var_dump(@$client->addFile('README.md', 'name'));"), "bool(false)\n");
}

TEST_F(EmbeddedHttpClient, WaitEndsWithTheTimeLimitOrTheEngine) {
  const auto loopback = [](const Address& address) { return address.host == "127.0.0.1"; };
  engine = Engine(capturing({.grants = {.network = loopback}, .modules = {modules::http_client()}}));
  ASSERT_EQ(run(client_of_silent_server), "");
  EXPECT_EQ(run("$secure = new Co\\Http\\Client('127.0.0.1', $port, true); $secure->get('/'); echo $secure->errMsg;"),
            "TLS needs the module \"tls\", which this engine does not have");
  EXPECT_EQ(run("go(fn () => (new Co\\Http\\Client('127.0.0.1', $port))->get('/'));"), "");
  engine.set_time_limit(50ms);
  const Result<void> result = engine.eval<void>("$client->get('/');");
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().kind, Kind::TimeLimit);
}

}  // namespace
}  // namespace embed_test
