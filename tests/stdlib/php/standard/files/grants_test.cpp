// Files, sockets and processes obey what the host has granted.
#include <gtest/gtest.h>
#include <minphp/minphp.h>

#include <cstdlib>
#include <string>

namespace {

// A scratch folder that holds open/, which scripts may write, shown/, which they may read, and secret.txt.
class StreamGrantsTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(root_.data()), nullptr);
    ASSERT_EQ(run_trusted(R"php(
      mkdir('open');
      mkdir('shown');
      file_put_contents('secret.txt', 'secret');
      file_put_contents('shown/page.txt', 'page');
      symlink('../secret.txt', 'open/way_out');
    )php"),
              "");
    grants_.read = {root_ + "/shown"};
    grants_.write = {root_ + "/open"};
  }
  void TearDown() override { run_trusted("exec('rm -r ' . escapeshellarg(getcwd()));"); }

  std::string run_trusted(const std::string& code) { return run(code, minphp::Grants::everything()); }
  std::string run(const std::string& code) { return run(code, grants_); }
  std::string run(const std::string& code, const minphp::Grants& grants) {
    std::string output;
    minphp::Options options;
    options.grants = grants;
    options.working_folder = root_;
    options.on_output = [&](std::string_view bytes) { output += bytes; };
    options.on_log = [&](std::string_view bytes) { output += "log:" + std::string(bytes); };
    options.on_diagnostic = [](const minphp::Diagnostic&) {};
    EXPECT_TRUE(minphp::Engine(options).eval(code));
    return output;
  }

  std::string root_ = testing::TempDir() + "minphp-grants-XXXXXX";
  minphp::Grants grants_;
};

TEST_F(StreamGrantsTest, NoPathIsRememberedWhereOnlySomeFoldersAreGranted) {
  EXPECT_EQ(run("echo basename(realpath('shown/page.txt')), count(realpath_cache_get()), realpath_cache_size();"),
            "page.txt00");
}

TEST_F(StreamGrantsTest, GrantedFoldersWork) {
  EXPECT_EQ(run(R"php(
    mkdir('open/a/b', 0777, true);
    copy('shown/page.txt', 'open/a/b/copy');
    echo file_get_contents('open/a/b/copy'), ' ', implode(',', glob('{open/a,shown}/*', GLOB_BRACE));
  )php"),
            "page open/a/b,shown/page.txt");
}

TEST_F(StreamGrantsTest, NothingOutsideCanBeSeen) {
  EXPECT_EQ(run(R"php(
    foreach (['secret.txt', 'open/../secret.txt', 'open/way_out', 'file://' . getcwd() . '/secret.txt'] as $path) {
      echo json_encode(array_filter([
        file_get_contents($path), file_exists($path), filesize($path), realpath($path), copy($path, 'open/copy'),
      ]));
    }
    echo json_encode([scandir('.'), glob('*'), glob('open/../*'), chdir('..')]);
  )php"),
            "[][][][][false,[],[],false]");
}

TEST_F(StreamGrantsTest, ReadOnlyFolderCannotBeChanged) {
  EXPECT_EQ(run(R"php(
    $page = 'shown/page.txt';
    echo json_encode(array_filter([
      fopen($page, 'r+'), file_put_contents($page, 'x'), touch($page), chmod($page, 0), unlink($page),
      rename($page, 'open/moved'), link($page, 'open/hard'), symlink("../$page", 'open/soft'), mkdir('shown/a/b', 0777, true),
      is_writable($page), tempnam('shown', 't'),
    ])), file_get_contents($page);
  )php"),
            "[]page");
}

TEST_F(StreamGrantsTest, NoProcessesOrSocketsByDefault) {
  EXPECT_EQ(run(R"php(
    echo json_encode([exec('true'), popen('true', 'r'), proc_open(['true'], [], $pipes)]);
    echo json_encode([stream_socket_server('tcp://127.0.0.1:0', $code, $message), $message]);
  )php"),
            R"([false,false,false][false,"Permission denied"])");
}

TEST_F(StreamGrantsTest, AddressFilterCoversConnectingAndSending) {
  grants_.network = [](const minphp::Address& address) { return address.port == 0; };
  EXPECT_EQ(run(R"php(
    $server = stream_socket_server('udp://127.0.0.1:0', flags: STREAM_SERVER_BIND);
    $name = stream_socket_get_name($server, false);
    echo json_encode([stream_socket_client("udp://$name", $code, $message), $message, stream_socket_sendto($server, 'x', 0, $name)]);
  )php"),
            R"([false,"Permission denied",false])");
}

TEST_F(StreamGrantsTest, StandardStreamsGoToTheHost) {
  EXPECT_EQ(run(R"php(
    fwrite(STDOUT, 'out ');
    fwrite(STDERR, 'err ');
    var_export(fgets(STDIN));
  )php"),
            "out log:err false");
}

}  // namespace
