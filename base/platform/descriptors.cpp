#include "base/platform/descriptors.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>

namespace minphp::platform {

bool open_pipe(std::array<int, 2>& ends) { return pipe2(ends.data(), O_CLOEXEC) == 0; }

bool replace_descriptor(int number, int descriptor) { return dup3(descriptor, number, O_CLOEXEC) >= 0; }

int open_placeholder() { return open("/dev/null", O_PATH | O_CLOEXEC); }

std::optional<int> terminal_columns(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col;
}

bool is_out_of_descriptors() {
  const int probe = open("/proc/self", O_PATH | O_CLOEXEC);
  if (probe < 0) return errno == EMFILE;
  close(probe);
  return false;
}

void use_own_descriptor_table() {
  constexpr int first = STDERR_FILENO + 1;
  if (close_range(first, ~0U, CLOSE_RANGE_UNSHARE) == 0) return;
  // That call came with Linux 5.9. This way copies the whole table, and then makes room in the copy.
  constexpr int room = 64;
  if (unshare(CLONE_FILES) != 0) return;
  for (int number = first; number < first + room; ++number) close(number);
}

std::map<int, std::string> list_descriptors() {
  std::map<int, std::string> open;
  DIR* list = opendir("/proc/self/fd");
  if (list == nullptr) return open;
  while (const dirent* entry = readdir(list)) {
    std::array<char, PATH_MAX> target{};
    const int number = std::atoi(entry->d_name);
    if (readlinkat(dirfd(list), entry->d_name, target.data(), target.size() - 1) > 0 && number != dirfd(list))
      open[number] = target.data();
  }
  closedir(list);
  return open;
}

}  // namespace minphp::platform
