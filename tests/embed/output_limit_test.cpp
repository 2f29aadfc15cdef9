// The cap on what an entry prints and logs.
#include <filesystem>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

class OutputLimit : public testing::Test {
 protected:
  Options capped(std::size_t bytes) {
    return {.on_output = [this](std::string_view given) { sent += given; },
            .on_log = [this](std::string_view given) { sent += given; },
            .output_limit = bytes};
  }

  // What reaches the host before the code passes the cap.
  std::string flood(std::string_view code) {
    const Result<void> result = engine.eval<void>(code);
    EXPECT_TRUE(!result && result.error().kind == Kind::OutputLimit) << code;
    return std::exchange(sent, {});
  }

  std::string sent;
  Engine engine{capped(10)};
};

TEST_F(OutputLimit, ExactlyTheBytesUnderItArrive) {
  EXPECT_EQ(flood("echo '0123456'; echo '789abc'; $went_on = true;"), "0123456789");
  EXPECT_FALSE(*engine.eval<bool>("return isset($went_on);"));
  EXPECT_EQ(engine.eval("echo str_repeat('x', 11);").error().message, "Maximum output of 10 bytes exceeded");
}

TEST_F(OutputLimit, EachEntryMayUseAllOfIt) {
  for (int entry = 0; entry < 3; ++entry) EXPECT_TRUE(engine.eval("echo '01234', '56789';"));
  EXPECT_EQ(sent.size(), 30U);
}

TEST_F(OutputLimit, ALargeOneIsExactInCompiledCodeToo) {
  Options options = capped(100'001);
  options.jit = Jit::Always;
  engine = Engine(std::move(options));
  EXPECT_EQ(flood("function spam() { for ($GLOBALS['n'] = 0;; $GLOBALS['n']++) echo 'ab'; } spam();").size(), 100'001U);
  EXPECT_EQ(*engine.get<int>("n"), 50'000);
}

TEST_F(OutputLimit, NoRoadLeadsRoundIt) {
  for (const char* code : {
           "try { for (;;) echo 'x'; } catch (Throwable) {} finally { echo 'y'; }",
           "for (;;) echo $undefined;",
           "for (;;) error_log('x');",
           "for (;;) fwrite(STDERR, 'xyz');",
           "for (;;) fwrite(STDOUT, 'xyz');",
           "for (;;) file_put_contents('php://output', 'xyz');",
           "ob_start(); echo str_repeat('x', 99); ob_end_flush();",
           "ob_start(); echo str_repeat('x', 99); exit;",
           "go(function () { for (;;) { var_dump(1); Co::sleep(0); } }); sleep(1);",
           "ini_set('display_errors', 'stderr'); for (;;) echo $undefined;",
           "ini_set('display_errors', 0); ini_set('log_errors', 1); for (;;) echo $undefined;",
       }) {
    EXPECT_EQ(flood(code).size(), 10U) << code;
  }
}

TEST_F(OutputLimit, OutputAndLogShareItInOrder) {
  EXPECT_EQ(flood("echo 'abc'; error_log('def'); echo 'ghijkl';"), "abcdef\nghi");
}

TEST_F(OutputLimit, TheHostsDiagnosticsCount) {
  Options options = capped(10);
  options.on_diagnostic = [this](const Diagnostic& diagnostic) { sent += diagnostic.message; };
  engine = Engine(std::move(options));
  EXPECT_EQ(flood("for (;;) trigger_error('four');"), "fourfour");
}

TEST_F(OutputLimit, ALogFileCounts) {
  const std::filesystem::path file = testing::TempDir() + "minphp-capped-" + std::to_string(getpid()) + ".log";
  Options options = capped(100);
  options.settings = {{"error_log", file}};
  engine = Engine(std::move(options));
  EXPECT_EQ(flood("for (;;) error_log('x');"), "");
  EXPECT_EQ(std::filesystem::file_size(file), 100U);
  std::filesystem::remove(file);
}

TEST_F(OutputLimit, ShutdownFunctionsAreUnderItToo) {
  *engine.eval("register_shutdown_function(function () { for (;;) echo 'x'; });");
  engine = Engine();
  EXPECT_EQ(sent.size(), 10U);
}

}  // namespace
}  // namespace embed_test
