#include "vm/engine/limits.h"

#include <algorithm>

#include "lang/values/numbers.h"
#include "vm/engine/turn_keeper.h"
#include "vm/engine/vm.h"

namespace minphp {
namespace {

constexpr std::int32_t shortest_period = 4;

// The interpreter's first safe point after a call is at the callee's start, which has taken no time yet.
const Frame* busy_frame(const Frame* innermost) {
  const bool has_just_begun =
      innermost != nullptr && innermost->is_user_code() && innermost->pc == innermost->function->entry;
  return has_just_begun ? innermost->caller : innermost;
}

bool reads_clock(const Vm& vm) {
  const TurnKeeper* const keeper = TurnKeeper::of(vm);
  return vm.limits.time.is_set() || (keeper != nullptr && (keeper->has_budget || keeper->times_family));
}

// The seconds of a limit of the entry's that has run out, and that is to end the script; or else 0.
double unforgiven_seconds(Vm& vm, std::int64_t now) {
  const double seconds = vm.limits.time.is_set() ? vm.limits.time.exceeded_seconds(now) : 0;
  TurnKeeper* const keeper = TurnKeeper::of(vm);
  return seconds > 0 && keeper != nullptr && keeper->forgives_lateness(now, seconds) ? 0 : seconds;
}

}  // namespace

void Limits::spend(std::size_t steps) {
  std::int32_t& left = budget > 0 ? budget : overdraft_;
  left -= static_cast<std::int32_t>(std::min<std::size_t>(steps, left));
}

bool Limits::check() {
  constexpr std::int32_t period_before_collection = 64;
  double exceeded_seconds = 0;
  bool family_is_out_of_time = false;
  TurnKeeper* const keeper = TurnKeeper::of(vm_);
  if (reads_clock(vm_)) {
    const std::int64_t now = monotonic_nanoseconds();
    adapt_period(now);
    exceeded_seconds = unforgiven_seconds(vm_, now);
    family_is_out_of_time = keeper != nullptr && keeper->times_family && keeper->family_is_out_of_time(now);
  } else {
    period_ = budget_period;
  }
  budget = 0;
  overdraft_ = vm_.housekeeping.wants_collection ? period_before_collection : period_;
  if (vm_.probes.profiler != nullptr) vm_.probes.profiler->sample(busy_frame(vm_.frame));
  if (vm_.failures.kind == Failure::Fatal) return false;
  if (interrupted.load(std::memory_order_relaxed)) {
    interrupted = false;
    vm_.fatal("Execution was interrupted");
  } else if (family_is_out_of_time) {
    keeper->stop_family_for_time();
  } else if (exceeded_seconds > 0) {
    time.restart_for_shutdown(vm_.settings.script_may_raise_limits);
    vm_.fatal("Maximum execution time of ", FloatText(exceeded_seconds), exceeded_seconds == 1 ? " second" : " seconds",
              " exceeded");
  } else {
    vm_.housekeeping.check_memory();
  }
  return vm_.failures.kind != Failure::Fatal;
}

void Limits::renew_budget() {
  // With a constant period, a loop could always run out at the same place, and its other parts would never be sampled.
  const int spread = overdraft_ > 32 ? 31 : 0;
  if (overdraft_ > 0) budget = std::exchange(overdraft_, 0) - (++renewals_ & spread);
}

bool Limits::must_stop() {
  if (interrupted.load(std::memory_order_relaxed)) return true;
  if (!reads_clock(vm_)) return false;
  const std::int64_t now = monotonic_nanoseconds();
  TurnKeeper* const keeper = TurnKeeper::of(vm_);
  return unforgiven_seconds(vm_, now) > 0 || (keeper != nullptr && keeper->family_is_out_of_time(now));
}

void Limits::set_time_limit(double seconds) {
  time.limit_elapsed_time(seconds);
  overdraft_ = 0;
  period_ = timed_budget_period;
  budget = std::min(budget, period_);
}

void Limits::expect_slow_steps() {
  if (!reads_clock(vm_)) return;
  period_ = shortest_period;
  budget = std::min(budget, shortest_period);
}

// Not every slow step says that it is one. So if a period has taken long, the next has fewer steps.
void Limits::adapt_period(std::int64_t now) {
  const TurnKeeper* const keeper = TurnKeeper::of(vm_);
  const std::int64_t aim = keeper != nullptr && keeper->has_budget ? 250'000 : 2'000'000;
  const std::int64_t taken = now - std::exchange(checked_at_, now);
  const std::int64_t steps = taken <= aim ? std::int64_t{2} * period_ : period_ * aim / taken;
  period_ = static_cast<std::int32_t>(std::clamp<std::int64_t>(steps, shortest_period, timed_budget_period));
}

}  // namespace minphp
