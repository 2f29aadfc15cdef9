// The budget, and the limits that it serves
//
// No timer thread or signal stops a script. Instead each jump back, each call and each stretch of a long built-in is
// a step that counts down one number, the budget. When that runs out, the engine looks at the time limits, the
// interrupt flag and the memory limit.
//
// Between two instructions it then also does whatever needs PHP code or a consistent heap, such as collecting cycles;
// that is a safe point, in vm/interpreter/safe_points.cpp. Inside a built-in it can only check(). So check() leaves the
// budget at 0, which brings the safe point as soon as the built-in returns, and lets the built-in go on meanwhile by
// granting it an overdraft.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "vm/engine/step_limit.h"
#include "vm/engine/time_limits.h"

namespace minphp {

class Vm;

class Limits {
 public:
  // The steps between two looks at the limits.
  static constexpr std::int32_t budget_period = 10'000;
  // Steps can be slow, so under a time limit the clock is read more often.
  static constexpr std::int32_t timed_budget_period = 256;

  explicit Limits(Vm& vm) : vm_(vm) {}

  // Counts `steps` of work in a long built-in. False when a limit has ended the script.
  bool tick(std::int32_t steps = 1) { return (budget -= steps) + overdraft_ > 0 || check(); }
  // Counts work, and leaves the limits to the next tick or safe point.
  void spend(std::size_t steps);
  // Brings the next look at the limits forward to the next step.
  void end_budget() { budget = overdraft_ = 0; }
  // Raises the fatal error of a limit that has been passed, and then gives false.
  bool check();
  // For a safe point, after check(): what that has granted becomes the new budget.
  void renew_budget();
  // For work that cannot be given up where it is: whether check() would find the time over, or an interrupt.
  [[nodiscard]] bool must_stop();

  // The host's limit, from now; 0 lifts it. It counts waiting too.
  void set_time_limit(double seconds);
  // Steps on large values may follow, so under a time limit the next looks at the clock come after only a few.
  void expect_slow_steps();
  // If so, a safe point stands for too few steps to show that the code is hot.
  [[nodiscard]] bool period_is_short() const { return period_ < timed_budget_period; }

  std::int32_t budget = budget_period;
  // Any thread may set it. The script ends with a fatal error at its next safe point.
  std::atomic<bool> interrupted{false};
  // A wait must end by time.deadline(), and then call check().
  TimeLimits time;
  StepLimit steps;

 private:
  void adapt_period(std::int64_t now);

  std::int32_t overdraft_ = 0;  // how far below 0 built-ins may take the budget
  std::int32_t period_ = budget_period;
  std::uint8_t renewals_ = 0;
  std::int64_t checked_at_ = 0;
  Vm& vm_;
};

}  // namespace minphp
