// TLS in an engine that a host has set up.
#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

using EmbeddedTls = EngineTest;

bool is_loopback(const Address& address) { return address.host == "127.0.0.1"; }

constexpr std::string_view connect_with_own_authority = R"php(
  $listener = stream_socket_server('tcp://127.0.0.1:0');
  $context = stream_context_create(['ssl' => ['cafile' => 'README.md']]);
  @stream_socket_client('tls://' . stream_socket_get_name($listener, false), $code, $problem, context: $context);
  echo $problem;
)php";

TEST_F(EmbeddedTls, TransportSaysThatTheModuleIsMissing) {
  engine = Engine(capturing({.grants = {.network = is_loopback}}));
  EXPECT_EQ(run(connect_with_own_authority),
            "The transport \"tls\" needs the module \"tls\", which this engine does not have");
  EXPECT_EQ(run("echo implode(' ', stream_get_transports());"), "tcp udp unix udg");
}

TEST_F(EmbeddedTls, CertificatesNeedAGrant) {
  engine = Engine(capturing({.grants = {.network = is_loopback}, .working_folder = ".", .modules = {modules::tls()}}));
  EXPECT_EQ(run(connect_with_own_authority), "Unable to read `README.md': Permission denied");
}

}  // namespace
}  // namespace embed_test
