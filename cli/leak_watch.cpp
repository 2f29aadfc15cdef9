#include "cli/leak_watch.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/platform/descriptors.h"
#include "base/platform/memory.h"
#include "base/text.h"
#include "vm/engine/leak_check.h"
#include "vm/engine/native_stack.h"
#include "vm/engine/settings.h"

namespace cli {

LeakWatch::LeakWatch(const std::vector<minphp::Setting>& settings) : is_on_(minphp::LeakCheck::is_on_by_default) {
  for (const minphp::Setting& setting : settings) {
    if (setting.name == "minphp.check_leaks") is_on_ = minphp::setting_is_on(setting.value);
  }
  if (is_on_) descriptors_ = minphp::platform::list_descriptors();
}

LeakWatch::~LeakWatch() {
  if (!is_on_) return;
  std::string faults;
  for (const auto& [number, target] : minphp::platform::list_descriptors()) {
    if (number > STDERR_FILENO && !descriptors_.contains(number))
      faults += minphp::concat("descriptor ", number, " is still open on ", target, "\n");
  }
  // The count takes in shared memory too, of which an idle engine has none.
  if (const int count = minphp::platform::count_mappings())
    faults += minphp::concat(count, " mappings of machine code are left\n");
  if (const std::size_t count = minphp::NativeStack::count_in_use())
    faults += minphp::concat(count, " native stacks have not been given back\n");
  if (faults.empty()) return;
  std::fputs(("minphp.check_leaks: " + faults).c_str(), stderr);
  std::abort();
}

}  // namespace cli
