#include "cli/leak_watch.h"

#include <dirent.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/text.h"
#include "vm/engine/leak_check.h"
#include "vm/engine/native_stack.h"
#include "vm/engine/settings.h"

namespace cli {
namespace {

std::map<int, std::string> open_descriptors() {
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

// Linux lists shared anonymous memory, which only machine code is, under this name.
int count_code_mappings() {
  int count = 0;
  std::FILE* list = std::fopen("/proc/self/maps", "re");
  if (list == nullptr) return count;
  for (std::array<char, PATH_MAX> line{}; std::fgets(line.data(), line.size(), list) != nullptr;)
    count += std::strstr(line.data(), "/dev/zero (deleted)") != nullptr ? 1 : 0;
  std::fclose(list);
  return count;
}

}  // namespace

LeakWatch::LeakWatch(const std::vector<minphp::Setting>& settings) : is_on_(minphp::LeakCheck::is_on_by_default) {
  for (const minphp::Setting& setting : settings) {
    if (setting.name == "minphp.check_leaks") is_on_ = minphp::setting_is_on(setting.value);
  }
  if (is_on_) descriptors_ = open_descriptors();
}

LeakWatch::~LeakWatch() {
  if (!is_on_) return;
  std::string faults;
  for (const auto& [number, target] : open_descriptors()) {
    if (number > STDERR_FILENO && !descriptors_.contains(number))
      faults += minphp::concat("descriptor ", number, " is still open on ", target, "\n");
  }
  if (const int count = count_code_mappings()) faults += minphp::concat(count, " mappings of machine code are left\n");
  if (const std::size_t count = minphp::NativeStack::count_in_use())
    faults += minphp::concat(count, " native stacks have not been given back\n");
  if (faults.empty()) return;
  std::fputs(("minphp.check_leaks: " + faults).c_str(), stderr);
  std::abort();
}

}  // namespace cli
