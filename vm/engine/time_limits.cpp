#include "vm/engine/time_limits.h"

#include <algorithm>
#include <ctime>
#include <limits>

#include "base/platform/threads.h"

namespace minphp {
namespace {

std::int64_t nanoseconds_in(double seconds) {
  constexpr double longest = 1e9;
  return static_cast<std::int64_t>(std::min(seconds, longest) * 1e9);
}

double or_infinite(double seconds) { return seconds > 0 ? seconds : std::numeric_limits<double>::infinity(); }

}  // namespace

std::int64_t monotonic_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (now.tv_sec * 1'000'000'000) + now.tv_nsec;
}

void TimeLimits::limit_elapsed_time(double seconds) {
  hosts_elapsed_seconds_ = elapsed_seconds_ = seconds;
  elapsed_deadline_ = not_started;
}

void TimeLimits::limit_processor_time(double seconds, bool is_hosts) {
  processor_seconds_ = seconds;
  processor_deadline_ = not_started;
  if (is_hosts) host_limits_processor_ = seconds > 0;
}

void TimeLimits::stretch_elapsed_time(double seconds) {
  elapsed_seconds_ = seconds > 0 && hosts_elapsed_seconds_ > 0 ? std::max(seconds, hosts_elapsed_seconds_) : 0;
  elapsed_deadline_ = not_started;
}

bool TimeLimits::has_room_for(double seconds) {
  const std::int64_t end = host_limits_processor_ ? deadline() : elapsed_deadline();
  return end == INT64_MAX || (seconds > 0 && nanoseconds_in(seconds) <= end - monotonic_nanoseconds());
}

void TimeLimits::restart_for_shutdown(bool may_raise_limits) {
  if (may_raise_limits) elapsed_deadline_ = not_started;
  if (may_raise_limits || !host_limits_processor_) processor_deadline_ = not_started;
}

double TimeLimits::shortest_seconds() const {
  return std::min(or_infinite(elapsed_seconds_), or_infinite(processor_seconds_));
}

std::int64_t TimeLimits::elapsed_deadline() {
  if (elapsed_deadline_ == not_started) {
    elapsed_deadline_ = elapsed_seconds_ > 0 ? monotonic_nanoseconds() + nanoseconds_in(elapsed_seconds_) : INT64_MAX;
  }
  return elapsed_deadline_;
}

std::int64_t TimeLimits::processor_deadline(std::int64_t now) {
  if (now < processor_deadline_) return processor_deadline_;
  const std::int64_t used = platform::processor_nanoseconds();
  if (processor_deadline_ == not_started) processor_end_ = used + nanoseconds_in(processor_seconds_);
  return processor_deadline_ = now + std::max<std::int64_t>(processor_end_ - used, 0);
}

std::int64_t TimeLimits::deadline() {
  if (processor_seconds_ > 0) return std::min(elapsed_deadline(), processor_deadline(monotonic_nanoseconds()));
  return elapsed_deadline();
}

double TimeLimits::exceeded_seconds(std::int64_t now) {
  if (now >= elapsed_deadline()) return elapsed_seconds_;
  return processor_seconds_ > 0 && now >= processor_deadline(now) ? processor_seconds_ : 0;
}

}  // namespace minphp
