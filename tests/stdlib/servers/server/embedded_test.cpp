// Servers in an engine that a host has set up.
#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

class EmbeddedServer : public EngineTest {
 protected:
  EmbeddedServer() {
    const auto is_loopback = [](const Address& address) { return address.host == "127.0.0.1"; };
    engine = Engine(capturing({.time_limit = 60s,
                               .grants = {.network = is_loopback},
                               .on_log = [](std::string_view /*entry*/) {},
                               .modules = {modules::server()}}));
  }
};

constexpr std::string_view serve = R"php(
  $server = new Co\Http\Server('127.0.0.1');
  $server->handle('/upload', fn($request, $response) => $response->end($request->files['f']['error']));
  $server->handle('/file', fn($request, $response) => $response->end(json_encode(@$response->sendfile('README.md'))));
  $server->handle('/stream', function ($request, $response) { while ($response->write(str_repeat('x', 99999))); });
  go($server->start(...));
  function ask($server, $request) {
    fwrite($socket = stream_socket_client("tcp://127.0.0.1:$server->port"), $request);
    stream_get_line($socket, 999, "\r\n\r\n");
    return $socket;
  }
)php";

TEST_F(EmbeddedServer, ListeningNeedsAGrant) {
  engine = Engine(capturing({.modules = {modules::server()}}));
  EXPECT_EQ(run("new Swoole\\Server('127.0.0.1');"),
            "Swoole\\Exception: failed to listen server port[127.0.0.1:0], Error: Permission denied[13]");
}

TEST_F(EmbeddedServer, WorkersNeedAGrant) {
  EXPECT_EQ(run(R"php($server = new Swoole\Http\Server('127.0.0.1');
                      $server->set(['worker_num' => 2]);
                      $server->on('Request', 'time');
                      $server->start();)php"),
            "Swoole\\Exception: The server cannot start: workers need the host's grants of processes and signals");
}

TEST_F(EmbeddedServer, FilesNeedAGrant) {
  EXPECT_EQ(run(std::string(serve) + R"php(
    $form = "--b\r\nContent-Disposition: form-data; name=f; filename=f\r\n\r\nx\r\n--b--";
    $fields = "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: " . strlen($form);
    echo fgets(ask($server, "POST /upload HTTP/1.0\r\n$fields\r\n\r\n$form")) == UPLOAD_ERR_NO_TMP_DIR ? 'refused ' : '';
    echo fgets(ask($server, "GET /file HTTP/1.0\r\n\r\n"));
    $server->shutdown();
  )php"),
            "refused false");
}

TEST_F(EmbeddedServer, TimeLimitEndsAServerWithRequestsInFlight) {
  *engine.define("limit", [this] { engine.set_time_limit(50ms); });
  const std::string ending = run(std::string(serve) + R"php(
    $stalled = ask($server, "GET /stream HTTP/1.0\r\n\r\n");
    limit();
    sleep(60);
  )php");
  EXPECT_NE(ending.find("Maximum execution time"), std::string::npos) << ending;
}

TEST_F(EmbeddedServer, EngineCanBeDestroyedWhileItServes) {
  const Result<Script> script = Script::compile(
      {.text = "<?php " + std::string(serve) +
               R"php($stalled = ask($server, "GET /stream HTTP/1.0\r\n\r\n"); echo 'on'; sleep(60);)php"});
  ASSERT_TRUE(script);
  const Job<Value> job = engine.start(*script);
  while (output.empty()) ASSERT_TRUE(engine.poll());
  engine = Engine();
  EXPECT_EQ(output, "on");
}

}  // namespace
}  // namespace embed_test
