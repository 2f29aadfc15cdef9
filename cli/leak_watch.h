// The program's half of the setting minphp.check_leaks: what an engine leaves in the process, rather than in its heap.
#pragma once

#include <minphp/minphp.h>

#include <map>
#include <string>
#include <vector>

namespace cli {

// It aborts as it goes if a descriptor, a mapping of machine code or a native stack has been left since it was made.
class LeakWatch {
 public:
  explicit LeakWatch(const std::vector<minphp::Setting>& settings);
  LeakWatch(const LeakWatch&) = delete;
  LeakWatch& operator=(const LeakWatch&) = delete;
  ~LeakWatch();

  [[nodiscard]] bool is_on() const { return is_on_; }

 private:
  bool is_on_;
  std::map<int, std::string> descriptors_;  // with what each leads to
};

}  // namespace cli
