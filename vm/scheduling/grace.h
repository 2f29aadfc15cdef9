// A short time in which code may finish what it is doing.
//
// It counts the thread's processor time, so that a busy machine does not cut good code short. Code that waits uses
// none of that, so the grace is also over once a quarter of a second more has elapsed.
#pragma once

#include <cstdint>

namespace minphp {

class Grace {
 public:
  explicit Grace(std::int64_t nanoseconds = 0) : processor_left_(nanoseconds), elapsed_left_(nanoseconds) {}

  // It runs only between these two. `now` is on the monotonic clock.
  void start(std::int64_t now);
  void pause(std::int64_t now);
  // While it runs.
  [[nodiscard]] bool is_over(std::int64_t now) const;

 private:
  std::int64_t processor_left_;
  std::int64_t elapsed_left_;
  std::int64_t processor_start_ = 0;
  std::int64_t elapsed_start_ = 0;
};

}  // namespace minphp
