// The limits of time, memory and native stack, and the safe points at which they are served.
#include <algorithm>
#include <cmath>

#include "lang/values/numbers.h"
#include "vm/engine/vm.h"
#include "vm/scheduling/loop.h"
#include "vm/scheduling/switchboard.h"
#include "vm/tools/profiler.h"
#include "vm/tools/stress.h"

namespace minphp {
namespace {

constexpr std::int32_t shortest_period = 4;

// A script that prints its progress as it computes must not look stuck, nor lose those lines when it is killed.
struct OutputPace : ModuleState {
  bool is_due() {
    constexpr std::int64_t interval = 50'000'000;
    const std::int64_t now = monotonic_nanoseconds();
    if (now - flushed_at < interval) return false;
    flushed_at = now;
    return true;
  }

  std::int64_t flushed_at = monotonic_nanoseconds();
};

}  // namespace

void Vm::set_time_limit(double seconds) {
  time_limits.limit_elapsed_time(seconds);
  overdraft = 0;
  period_ = timed_budget_period;
  budget = std::min(budget, period_);
}

bool Vm::must_stop() {
  return interrupted.load(std::memory_order_relaxed) ||
         (time_limits.is_set() && time_limits.exceeded_seconds(monotonic_nanoseconds()) > 0);
}

void Vm::spend(std::size_t steps) {
  std::int32_t& left = budget > 0 ? budget : overdraft;
  left -= static_cast<std::int32_t>(std::min<std::size_t>(steps, left));
}

void Vm::expect_slow_steps() {
  if (!time_limits.is_set()) return;
  period_ = shortest_period;
  budget = std::min(budget, shortest_period);
}

void Vm::large_block_taken(std::size_t bytes) {
  constexpr std::size_t bytes_per_step = 1024;
  constexpr std::size_t worth_tidying = std::size_t{16} << 10;  // as the segments of a deep VM stack are
  spend(bytes / bytes_per_step);
  has_leftovers = has_leftovers || bytes >= worth_tidying;
  if (bytes >= bytes_per_step * timed_budget_period) expect_slow_steps();
}

// Not every slow step says that it is one. So if a period has taken long, the next has fewer steps.
void Vm::adapt_period(std::int64_t now) {
  constexpr std::int64_t aim = 2'000'000;
  const std::int64_t taken = now - std::exchange(limits_checked_at_, now);
  const std::int64_t steps = taken <= aim ? std::int64_t{2} * period_ : period_ * aim / taken;
  period_ = static_cast<std::int32_t>(std::clamp<std::int64_t>(steps, shortest_period, timed_budget_period));
}

bool Vm::check_limits() {
  constexpr std::int32_t period_before_collection = 64;
  double exceeded_seconds = 0;
  if (time_limits.is_set()) {
    const std::int64_t now = monotonic_nanoseconds();
    adapt_period(now);
    exceeded_seconds = time_limits.exceeded_seconds(now);
  } else {
    period_ = budget_period;
  }
  budget = 0;
  overdraft = wants_collection_ ? period_before_collection : period_;
  if (profiler != nullptr) {
    // The interpreter's first safe point after a call is at the callee's start, which has taken no time yet.
    profiler->sample(frame != nullptr && frame->is_user_code() && frame->pc == frame->function->entry ? frame->caller
                                                                                                      : frame);
  }
  if (failure == Failure::Fatal) return false;
  if (interrupted.load(std::memory_order_relaxed)) {
    interrupted = false;
    fatal("Execution was interrupted");
  } else if (exceeded_seconds > 0) {
    time_limits.restart_for_shutdown(settings.script_may_raise_limits);
    fatal("Maximum execution time of ", FloatText(exceeded_seconds), exceeded_seconds == 1 ? " second" : " seconds",
          " exceeded");
  } else {
    check_memory();
  }
  return failure != Failure::Fatal;
}

void Vm::reach_safe_point() {
  if (auto* stress = states.find<Stress>()) stress->reach_safe_point();
  if (wants_housekeeping_ || heap.used() > heap.watermark()) keep_house();
  // After much has been freed, garbage must not be left to fill all of that again.
  if (heap.used() + CollectorStatus::most_allowance < heap.watermark() / 4) plan_collection(*this);
  if (!output_.empty() && state<OutputPace>().is_due()) flush_output();
  Loop* loop = Loop::existing(*this);
  const bool goes_on = check_limits();
  // With a constant period, a loop could always run out at the same place, and its other parts would never be sampled.
  const int spread = overdraft > 32 ? 31 : 0;
  if (overdraft > 0) budget = std::exchange(overdraft, 0) - (++safe_points_ & spread);
  if (const auto* stress = states.find<Stress>()) budget = stress->budget();
  if (goes_on && loop != nullptr) loop->reach_safe_point();
}

bool Vm::confirm_native_stack_is_low(char* lowest) {
  char* const here = static_cast<char*>(__builtin_frame_address(0));
  if (!switchboard_->is_on_host_stack()) {
    native_stack_limit_ = switchboard_->running_stack().limit_below(lowest);
  } else if (!std::exchange(host_stack_is_measured_, true)) {
    if (char* const bottom = bottom_of_thread_stack(here)) native_stack_limit_ = bottom + NativeStack::reserve_bytes;
  }
  return lowest < native_stack_limit_;
}

bool Vm::report_stack_overflow() {
  if (failed()) return true;
  char* const limit = std::exchange(native_stack_limit_, nullptr);
  throw_error("Maximum call stack size of ", NativeStack::bytes - NativeStack::reserve_bytes,
              " bytes (zend.max_allowed_stack_size - zend.reserved_stack_size) reached. Infinite recursion?");
  native_stack_limit_ = limit;
  return true;
}

}  // namespace minphp
