// The two limits on the time that one entry from the host may take.
//
// The host's limit counts elapsed time, waiting included. The setting max_execution_time, which set_time_limit()
// changes, counts the thread's processor time, as on PHP. Reading a clock would be most of the cost of a host's call,
// so each limit starts when it is first looked at.
#pragma once

#include <cstdint>

namespace minphp {

std::int64_t monotonic_nanoseconds();

class TimeLimits {
 public:
  // Each of these starts its time again. 0 lifts the limit.
  void limit_elapsed_time(double seconds);
  void limit_processor_time(double seconds, bool is_hosts);
  // For a script that may raise its limits: it gets at least `seconds` of elapsed time from now.
  void stretch_elapsed_time(double seconds);
  // Whether a script that may not raise its limits can have that much more processor time.
  [[nodiscard]] bool has_room_for(double seconds);

  void restart() { elapsed_deadline_ = processor_deadline_ = not_started; }
  // Leaves out time that was not the script's. Each is in nanoseconds on its own clock.
  void postpone(std::int64_t elapsed, std::int64_t processor) {
    if (elapsed_deadline_ != not_started && elapsed_deadline_ != INT64_MAX) elapsed_deadline_ += elapsed;
    processor_end_ += processor;
  }
  // After a limit has ended the script, its shutdown functions get the same time again, unless it is the host's.
  void restart_for_shutdown(bool may_raise_limits);

  [[nodiscard]] bool is_set() const { return elapsed_seconds_ > 0 || processor_seconds_ > 0; }
  // Infinite if there is no limit.
  [[nodiscard]] double shortest_seconds() const;
  // Both are on the monotonic clock, and INT64_MAX without a limit. deadline() is the earliest moment at which either
  // limit can run out, and moves on if the thread waits.
  std::int64_t elapsed_deadline();
  std::int64_t deadline();
  // The seconds of a limit that has run out, or else 0.
  double exceeded_seconds(std::int64_t now);

 private:
  static constexpr std::int64_t not_started = 0;

  std::int64_t processor_deadline(std::int64_t now);

  std::int64_t elapsed_deadline_ = not_started;
  std::int64_t processor_deadline_ = not_started;  // the processor's clock is slow to read, so not before this
  std::int64_t processor_end_ = 0;                 // on the processor's clock
  double hosts_elapsed_seconds_ = 0;
  double elapsed_seconds_ = 0;
  double processor_seconds_ = 0;
  bool host_limits_processor_ = false;
};

}  // namespace minphp
