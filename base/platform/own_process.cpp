#include "base/platform/own_process.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <span>

namespace minphp::platform {
namespace {

std::size_t size_of_arguments() {
  const int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::strlen(program_invocation_name) + 1;
  std::array<char, 4096> block{};
  std::size_t size = 0;
  for (ssize_t count = 0; (count = read(file, block.data(), block.size())) > 0;)
    size += static_cast<std::size_t>(count);
  close(file);
  return size;
}

// The kernel shows the memory in which it put the arguments and, after them, the environment. That moves out of the
// way.
std::span<char> make_room_for_title() {
  char* const start = program_invocation_name;
  char* end = start + size_of_arguments();
  for (char** variable = environ; variable != nullptr && *variable == end; ++variable) {
    char* const copy = strdup(*variable);
    if (copy == nullptr) break;
    end += std::strlen(*variable) + 1;
    *variable = copy;
  }
  return {start, end};
}

}  // namespace

std::optional<std::array<double, 3>> load_averages() {
  std::array<double, 3> load{};
  return getloadavg(load.data(), load.size()) == std::ssize(load) ? std::optional(load) : std::nullopt;
}

std::string set_process_title(std::string_view title) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static const std::span<char> room = make_room_for_title();
  if (room.empty()) return {};
  title = title.substr(0, room.size() - 1);
  std::fill(std::ranges::copy(title, room.begin()).out, room.end(), '\0');
  return std::string(title);
}

}  // namespace minphp::platform
