#include "vm/scheduling/grace.h"

#include "base/platform/threads.h"

namespace minphp {
namespace {

constexpr std::int64_t longest_waiting = 250'000'000;

}  // namespace

void Grace::start(std::int64_t now) {
  elapsed_start_ = now;
  processor_start_ = platform::processor_nanoseconds();
}

void Grace::pause(std::int64_t now) {
  elapsed_left_ -= now - elapsed_start_;
  processor_left_ -= platform::processor_nanoseconds() - processor_start_;
}

bool Grace::is_over(std::int64_t now) const {
  const std::int64_t overdue = now - elapsed_start_ - elapsed_left_;
  // The processor's clock is slow to read, and never ahead of the other.
  return overdue >= longest_waiting ||
         (overdue >= 0 && platform::processor_nanoseconds() - processor_start_ >= processor_left_);
}

}  // namespace minphp
