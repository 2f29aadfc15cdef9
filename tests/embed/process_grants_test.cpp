// What posix, pcntl and their kin may do to a host's process.
#include <gtest/gtest.h>
#include <minphp/minphp.h>

#include <csignal>
#include <string>

namespace embed_test {
namespace {

std::string json_of(minphp::Engine& engine, const std::string& list) {
  return engine.eval<std::string>("return json_encode(@[" + list + "]);").value_or("failed");
}

TEST(ProcessGrants, WithoutThemNothingIsLearntOrChanged) {
  minphp::Engine engine({.modules = {minphp::modules::pcntl()}});
  EXPECT_EQ(json_of(engine, "posix_getuid(), posix_getpwuid(0), posix_uname(), getrusage(), sys_getloadavg()"),
            "[-1,false,false,false,false]");
  EXPECT_EQ(
      json_of(engine, "posix_kill(getmypid(), 0), posix_errno(), posix_isatty(0), posix_access('/'), proc_nice(0)"),
      "[false,1,false,false,false]");
  EXPECT_EQ(
      json_of(engine, "pcntl_fork(), pcntl_wait($status, WNOHANG), pcntl_errno(), pcntl_signal(SIGUSR2, SIG_IGN)"),
      "[-1,-1,1,false]");
}

TEST(ProcessGrants, TheHostGetsItsSignalActionBack) {
  const auto handler = [] {
    struct sigaction action{};
    sigaction(SIGUSR2, nullptr, &action);
    return action.sa_handler;
  };
  const auto hosts = handler();
  {
    minphp::Engine engine({.grants = {.signals = true}, .modules = {minphp::modules::pcntl()}});
    EXPECT_EQ(json_of(engine, "pcntl_signal(SIGUSR2, function () { $GLOBALS['seen'] = 1; })"), "[true]");
    ASSERT_NE(handler(), hosts);
    std::raise(SIGUSR2);
    EXPECT_EQ(json_of(engine, "pcntl_signal_dispatch(), $GLOBALS['seen']"), "[true,1]");
  }
  EXPECT_EQ(handler(), hosts);
}

}  // namespace
}  // namespace embed_test
