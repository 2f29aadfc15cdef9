#include "base/platform/processes.h"

#include <gtest/gtest.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace minphp::platform {
namespace {

TEST(PlatformProcesses, AChildsEndIsSeenWithoutReapingIt) {
  const pid_t child = fork();
  if (child == 0) _exit(pause());
  ASSERT_GT(child, 0);
  pollfd notice{.fd = open_exit_notice(child), .events = POLLIN};
  EXPECT_FALSE(has_ended(child));
  EXPECT_EQ(poll(&notice, 1, 0), 0);

  kill(child, SIGKILL);
  siginfo_t end{};
  waitid(P_PID, child, &end, WEXITED | WNOWAIT);
  EXPECT_TRUE(has_ended(child));
  EXPECT_EQ(poll(&notice, 1, 0), notice.fd >= 0 ? 1 : 0);
  EXPECT_EQ(waitpid(child, nullptr, WNOHANG), child);
  EXPECT_TRUE(has_ended(child));
  close(notice.fd);
}

TEST(PlatformProcesses, TheUmaskIsReadWithoutChangingIt) {
  const mode_t before = umask(053);
  EXPECT_EQ(read_umask(), mode_t{053});
  EXPECT_EQ(umask(before), mode_t{053});
}

}  // namespace
}  // namespace minphp::platform
