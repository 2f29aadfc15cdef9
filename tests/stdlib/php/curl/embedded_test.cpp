// curl under a host's grants and limits.
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view helpers = R"php(
  function outcome(string $url, array $options = []): string {
    $handle = curl_init($url);
    if (!curl_setopt_array($handle, $options + [CURLOPT_RETURNTRANSFER => true])) return 'refused;';
    return (curl_exec($handle) ?: curl_errno($handle)) . ';';
  }
  function listen(string $host): array {
    $listener = stream_socket_server("tcp://$host:0");
    return [$listener, 'http://' . stream_socket_get_name($listener, false)];
  }
  function reply($listener, string $text): void {
    go(function () use ($listener, $text) { fread($peer = stream_socket_accept($listener), 999); fwrite($peer, $text); });
  }
)php";

class EmbeddedCurl : public EngineTest {
 protected:
  void SetUp() override {
    fs::create_directories(root / "granted");
    std::ofstream(root / "granted/own") << "own";
    std::ofstream(root / "secret") << "secret";
  }
  void TearDown() override { fs::remove_all(root); }

  void start(std::function<bool(const Address&)> network) {
    const std::string folder = root / "granted";
    engine = Engine(capturing({.grants = {.write = {folder}, .network = std::move(network)},
                               .working_folder = folder,
                               .modules = {modules::curl()}}));
    ASSERT_EQ(run(helpers), "");
  }

  // A script may listen on both, but connect only to the first.
  static bool is_first_loopback(const Address& address) { return address.port == 0 || address.host == "127.0.0.1"; }

  const fs::path root = fs::canonical(fs::temp_directory_path()) / ("minphp-curl-" + std::to_string(getpid()));
};

TEST_F(EmbeddedCurl, RedirectsAndProxiesNeedTheGrantOfTheirAddress) {
  start(is_first_loopback);
  ASSERT_EQ(run("[$near, $near_url] = listen('127.0.0.1'); [$far, $far_url] = listen('127.0.0.2');"), "");
  EXPECT_EQ(run(R"php(reply($near, "HTTP/1.0 200 OK\r\n\r\nnear"); echo outcome($near_url), outcome($far_url);)php"),
            "near;7;");
  EXPECT_EQ(run(R"php(
    reply($near, "HTTP/1.0 302 Found\r\nLocation: $far_url\r\n\r\n");
    echo outcome($near_url, [CURLOPT_FOLLOWLOCATION => true]), outcome($near_url, [CURLOPT_PROXY => $far_url]);
    putenv("http_proxy=$far_url");
    echo outcome($near_url), outcome(str_replace('http', 'ftp', $near_url)), @outcome($near_url, [CURLOPT_DOH_URL => $far_url]);
    var_dump(@stream_socket_accept($far, 0));
  )php"),
            "7;7;7;1;refused;bool(false)\n");
}

TEST_F(EmbeddedCurl, TheWrapperChecksRedirectsToo) {
  start(is_first_loopback);
  const std::string printed = run(R"php(
    [$near, $near_url] = listen('127.0.0.1');
    [$far, $far_url] = listen('127.0.0.2');
    reply($near, "HTTP/1.0 302 Found\r\nLocation: $far_url\r\n\r\n");
    file_get_contents($near_url);
  )php");
  EXPECT_TRUE(printed.ends_with("Failed to open stream: Permission denied]")) << printed;
}

TEST_F(EmbeddedCurl, FilesNeedTheirGrants) {
  start({});
  EXPECT_EQ(run(R"php(
    $here = 'file://' . getcwd();
    echo outcome("$here/own"), outcome("$here/../secret"), outcome("$here/%2e%2e/secret"), outcome("$here/../new", [CURLOPT_UPLOAD => 1]);
    echo outcome(getcwd() . '/../secret', [CURLOPT_DEFAULT_PROTOCOL => 'file']) === 'secret;' ? 'leak;' : '';
    foreach ([CURLOPT_COOKIEFILE, CURLOPT_COOKIEJAR, CURLOPT_SSLKEY, CURLOPT_NETRC_FILE] as $option) {
      echo @outcome("$here/own", [$option => '../secret']);
    }
  )php"),
            "own;1;1;1;refused;refused;refused;refused;");
  EXPECT_FALSE(fs::exists(root / "new"));
}

TEST_F(EmbeddedCurl, ALinkThatComesLaterIsNotFollowed) {
  start({});
  ASSERT_EQ(run(R"php(
    $handle = curl_init('file://' . getcwd() . '/own');
    curl_setopt_array($handle, [CURLOPT_COOKIEJAR => 'folder/jar', CURLOPT_COOKIELIST => 'Set-Cookie: a=b; domain=oak.test']);
  )php"),
            "");
  fs::create_directory_symlink(root, root / "granted/folder");
  EXPECT_EQ(run("var_dump(curl_exec($handle)); unset($handle);"), "bool(false)\n");
  EXPECT_FALSE(fs::exists(root / "jar"));
}

TEST_F(EmbeddedCurl, WaitEndsWithTheTimeLimitOrTheEngine) {
  start(is_first_loopback);
  EXPECT_EQ(run(R"php(
    [$silent, $url] = listen('127.0.0.1');
    go(fn () => outcome($url));
    go(fn () => outcome($url, [CURLOPT_PREREQFUNCTION => fn () => Co::sleep(99)]));
    curl_share_init_persistent([CURL_LOCK_DATA_CONNECT]);
  )php"),
            "");
  engine.set_time_limit(50ms);
  const Result<void> result = engine.eval<void>("outcome($url);");
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().kind, Kind::TimeLimit);
}

}  // namespace
}  // namespace embed_test
