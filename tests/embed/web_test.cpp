// Serving a page within an engine's grants and limits. tests/cli/web_server has what a page itself sees.
#include <gtest/gtest.h>
#include <minphp/minphp.h>
#include <minphp/web.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace {

using minphp::Engine;
using minphp::web::Request;
using minphp::web::Response;
using minphp::web::serve;

class WebPage : public testing::Test {
 protected:
  WebPage() { std::filesystem::create_directory(folder); }
  ~WebPage() override { std::filesystem::remove_all(folder); }

  minphp::web::Page page(const std::string& code) {
    std::ofstream(folder + "/page.php") << "<?php " << code;
    return {.script = folder + "/page.php"};
  }

  std::string folder = testing::TempDir() + "minphp-web-" + std::to_string(getpid());
};

TEST_F(WebPage, StartsFromTheHostsCheckpoint) {
  std::string output;
  Engine engine({.on_output = [&](std::string_view bytes) { output += bytes; }});
  *engine.eval("$visits = 5; echo 'set up';");
  *engine.checkpoint();
  for (int round = 0; round < 2; ++round) {
    const Response response = *serve(engine, {}, page("header('A: b'); echo ++$visits;"));
    EXPECT_EQ(response.body, "6");
    EXPECT_EQ(response.headers.at(1).value, "b");
  }
  *engine.eval("echo ', ', isset($_GET) ? 'a request' : 'none';");
  EXPECT_EQ(output, "set up, none");
}

TEST_F(WebPage, UploadsAndSessionsNeedAGrant) {
  const Request upload{.method = "POST",
                       .headers = {{"Content-Type", "multipart/form-data; boundary=b"}},
                       .body = "--b\nContent-Disposition: form-data; name=f; filename=a\n\noak\n--b--\n"};
  const auto code = page("echo $_FILES['f']['error'] . (session_start() ? ' yes' : ' no');");
  minphp::Options options{.settings = {{"display_errors", "0"}, {"sys_temp_dir", folder}}};
  Engine confined(options);
  EXPECT_EQ(serve(confined, upload, code)->body, "6 no");
  options.grants.write = {folder};
  Engine granted(options);
  EXPECT_EQ(serve(granted, upload, code)->body, "0 yes");
}

TEST_F(WebPage, ALimitEndsOnlyThatRequest) {
  Engine engine({.memory_limit = 4 << 20, .time_limit = minphp::Seconds(0.2), .on_diagnostic = [](const auto&) {}});
  for (const char* code : {"for (;;);", "for ($a = [];;) $a[] = [1, $a];"}) {
    const Response response = *serve(engine, {}, page(code));
    EXPECT_EQ(response.status, 500);
    EXPECT_TRUE(response.error);
  }
  engine.set_time_limit(minphp::Seconds(60));
  const Response endless = *serve(engine, {}, page("for (;;) echo str_repeat('x', 1000);"));
  EXPECT_TRUE(endless.error);
  EXPECT_LE(endless.body.size(), 8U << 20);
  EXPECT_EQ(serve(engine, {}, page("echo 'well';"))->body, "well");
}

TEST_F(WebPage, CoroutinesEndBeforeTheResponse) {
  Engine engine;
  EXPECT_EQ(serve(engine, {}, page("go(function () { usleep(1000); echo 'b'; }); echo 'a';"))->body, "ab");
}

TEST_F(WebPage, MemoryStaysFlat) {
  Engine engine({.grants = {.write = {folder}}, .settings = {{"session.save_path", folder}}});
  const auto code = page("class A {} session_start(); $_SESSION['a'] = new A; setcookie('a', 'b'); echo $_GET['n'];");
  std::size_t early = 0;
  for (int round = 0; round < 600; ++round) {
    const std::string number = std::to_string(round);
    ASSERT_EQ(serve(engine, {.target = "/?n=" + number, .headers = {{"Cookie", "PHPSESSID=a"}}}, code)->body, number);
    if (round == 200) early = engine.memory_used();
  }
  EXPECT_LT(engine.memory_used(), early + (32 << 10));
}

TEST_F(WebPage, AMissingScriptIsTheHostsError) {
  Engine engine;
  EXPECT_EQ(serve(engine, {}, {.script = folder + "/none.php"}).error().kind, minphp::Error::Kind::Usage);
}

}  // namespace
