// The interactive shell, on a pipe and on a terminal.
#include <gtest/gtest.h>
#include <minphp/minphp.h>
#include <pty.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "tests/support/loopback.h"
#include "tests/support/process.h"

namespace minphp::test {
namespace {

// What the shell prints for these lines, without its prompts.
ProcessResult converse(const std::string& lines) {
  ProcessResult result = run_process({"/usr/bin/env", "MINPHP_HISTFILE=", cli_path(), "-a"}, lines);
  for (const std::string_view prompt : {"php> ", "...> "}) {
    for (std::size_t at = 0; (at = result.output.find(prompt)) != std::string::npos;)
      result.output.erase(at, prompt.size());
  }
  return result;
}

TEST(Shell, ShowsOnlyExpressionsWithoutASemicolon) {
  EXPECT_EQ(converse("$a = 2;\n$a * 3\n\nnull\necho $a\n$a++; echo $a;\n").output, "int(6)\n23\n");
}

TEST(Shell, TakesMoreLinesUntilTheCodeIsWhole) {
  EXPECT_EQ(converse("function f($n) {\n\n  return $n +\n1;\n}\nif (false)\necho 'no';\nf(\n1) . 'a\nb'\n").output,
            "string(4) \"2a\nb\"\n\n");
}

TEST(Shell, KeepsImports) {
  EXPECT_EQ(converse("use Swoole\\Coroutine\\Channel as C;\n(new C(3))->capacity\n").output, "int(3)\n\n");
}

TEST(Shell, GoesOnAfterErrorsAndEndsWithExit) {
  const ProcessResult result =
      converse("$a = 1;\nfoo(]\nmissing()\nstr_repeat('x', 1 << 30)\n$a\nexit(3)\necho 'late';\n");
  for (const char* expected : {"does not match", "undefined function missing()", "Allowed memory size"}) {
    EXPECT_NE(result.output.find(expected), std::string::npos) << result.output;
  }
  EXPECT_TRUE(result.output.ends_with("int(1)\n")) << result.output;
  EXPECT_EQ(result.status, 3);
}

TEST(Shell, NeedsTheGrantsOfTheProgram) {
  api::Engine engine({.grants = {.standard_streams = true}, .modules = {api::modules::readline()}});
  EXPECT_EQ(engine.eval<void>("Minphp\\shell();").error().message,
            "Minphp\\shell() needs the grants standard_streams, signals and raise_limits");
}

class Terminal {
 public:
  explicit Terminal(const std::string& history) : screen_(start(history)) { await("php> "); }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() {
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
  }

  void await(std::string_view text) const { EXPECT_TRUE(screen_.receive_through(text).ends_with(text)); }
  // Keys that came before the prompt would meet the terminal's own editing.
  void type(std::string_view keys, std::string_view answer, std::string_view then = "php> ") const {
    EXPECT_EQ(write(keyboard_, keys.data(), keys.size()), std::ssize(keys));
    await(answer);
    await(then);
  }
  [[nodiscard]] bool edits_lines_itself() const {
    termios mode{};
    return tcgetattr(keyboard_, &mode) != 0 || (mode.c_lflag & ICANON) != 0;
  }

 private:
  int start(const std::string& history) {
    const std::string program = cli_path();
    std::string variable = "MINPHP_HISTFILE=" + history;
    std::string kind = "TERM=dumb";
    const std::array<char*, 3> environment{variable.data(), kind.data(), nullptr};
    const winsize size{.ws_row = 24, .ws_col = 200};
    child_ = forkpty(&keyboard_, nullptr, nullptr, &size);
    if (child_ < 0) throw std::runtime_error("There is no terminal to be had");
    if (child_ == 0) _exit(execle(program.c_str(), "minphp", nullptr, environment.data()));
    return keyboard_;
  }

  pid_t child_ = 0;
  int keyboard_ = -1;
  Connection screen_;
};

TEST(Shell, EditsAndRemembersOnATerminal) {
  const std::string history = std::filesystem::temp_directory_path() / ("minphp-history-" + std::to_string(getpid()));
  {
    const Terminal terminal(history);
    terminal.type("Swoole\\Timer::after(1, fn () => print 6 * 7 . ' at the prompt');\n", "42 at the prompt", "");
    terminal.type("echo 'spin', 'ning'; while (true);\n", "spinning", "");
    terminal.type("\x03", "Execution was interrupted");
    terminal.type("dropped", "dropped", "");
    terminal.type("\x03", "");
    terminal.type("strlen('é€ü\x7f')\n", "int(5)");
  }
  Terminal(history).type("\x1b[A\n", "int(5)");
  std::filesystem::remove(history);
}

// Each round gives a race another chance. A sound shell passes however the rounds fall.
constexpr int rounds = 100;

TEST(Shell, HasTakenOverTheTerminalWhenItsPromptShows) {
  const Terminal terminal("");
  for (int round = 0; round < rounds; ++round) {
    ASSERT_FALSE(terminal.edits_lines_itself());
    terminal.type("\n", "");
  }
}

TEST(Shell, AnswersACtrlCThatDiscardsUnreadKeys) {
  const Terminal terminal("");
  for (int round = 0; round < rounds; ++round) {
    terminal.type("<" + std::string(150, 'x'), "<", "");
    terminal.type("\x03", "");
  }
  terminal.type("6 * 7\n", "int(42)");
}

TEST(Shell, KeepsTheKeyAfterABrokenCharacter) { Terminal("").type("strlen('a\xc3')\n", "int(1)"); }

}  // namespace
}  // namespace minphp::test
