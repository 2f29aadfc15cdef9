#include "base/platform/processes.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <tuple>

namespace minphp::platform {

std::string program_path() {
  std::array<char, PATH_MAX> path{};
  const ssize_t size = readlink("/proc/self/exe", path.data(), path.size());
  return {path.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

// The line came with Linux 4.7, and is the newest thing that minphp cannot do without.
std::optional<mode_t> read_umask() {
  const int status = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
  if (status < 0) return std::nullopt;
  std::array<char, 256> text{};
  std::ignore = read(status, text.data(), text.size() - 1);
  close(status);
  constexpr std::string_view label = "\nUmask:";
  const char* line = std::strstr(text.data(), label.data());
  if (line == nullptr) return std::nullopt;
  return static_cast<mode_t>(std::strtoul(line + label.size(), nullptr, 8));
}

int add_change_of_folder(posix_spawn_file_actions_t& actions, const char* folder) {
  return posix_spawn_file_actions_addchdir_np(&actions, folder);
}

bool end_with_parent(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  return getppid() == parent;
}

// The call came with Linux 5.3.
int open_exit_notice(pid_t child) { return static_cast<int>(syscall(SYS_pidfd_open, child, 0)); }

bool has_ended(pid_t child) {
  siginfo_t end{};
  // It fails for a child that has been reaped already.
  return waitid(P_PID, static_cast<id_t>(child), &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
}

}  // namespace minphp::platform
