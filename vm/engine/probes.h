// Where the tools of vm/tools look into a running engine. Each pointer is null unless a setting has started its tool.
#pragma once

#include <atomic>
#include <cstdint>

#include "vm/model/frame.h"

namespace minphp {

class Sampler {
 public:
  // Hears of each built-in function as it gets its run-time form.
  virtual void watch(Function& builtin) = 0;
  // Called whenever the budget has run out, with the frame that has been using the time.
  virtual void sample(const Frame* innermost) = 0;

  // A timer adds to it, and sample() takes that. Compiled code looks at it wherever it passes from frame to frame.
  std::atomic<int> due_milliseconds = 0;

 protected:
  ~Sampler() = default;
};

class SafePointWatcher {
 public:
  // Called at the start of each safe point.
  virtual void reach_safe_point() = 0;
  // The budget to go on with after it.
  [[nodiscard]] virtual std::int32_t budget() const = 0;

 protected:
  ~SafePointWatcher() = default;
};

struct Probes {
  // Only builds with assertions count, to check the effects that instructions and built-ins declare.
#ifdef NDEBUG
  void count_php_entry() {}
  void count_diagnostic() {}
#else
  void count_php_entry() { ++php_entries; }
  void count_diagnostic() { ++diagnostics; }
#endif

  Sampler* profiler = nullptr;
  SafePointWatcher* stress = nullptr;
  bool takes_every_exit = false;  // of compiled code, once each
  std::uint32_t php_entries = 0;  // how often C++ code has run PHP code
  std::uint32_t diagnostics = 0;  // each of which could have run an error handler
};

}  // namespace minphp
