// The limits of time, memory and native stack, and the safe points at which they are served.
#include <pthread.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "lang/values/numbers.h"
#include "vm/coroutines/switchboard.h"
#include "vm/loop/loop.h"
#include "vm/runtime/profiler.h"
#include "vm/runtime/stress.h"
#include "vm/vm.h"

namespace minphp {
namespace {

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

std::int64_t monotonic_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (now.tv_sec * 1'000'000'000) + now.tv_nsec;
}

// Reading the clock would be most of the cost of a host's call, so the time starts at the first safe point.
void Vm::set_time_limit(double seconds) {
  time_limit_ = seconds;
  overdraft = 0;
  deadline_ = seconds > 0 ? 0 : INT64_MAX;
}

std::int64_t Vm::deadline_nanoseconds() {
  constexpr double longest = 1e9;
  if (deadline_ == 0)
    deadline_ = monotonic_nanoseconds() + static_cast<std::int64_t>(std::min(time_limit_, longest) * 1e9);
  return deadline_;
}

bool Vm::check_limits() {
  constexpr std::int32_t period_before_collection = 64;
  budget = 0;
  overdraft = wants_collection_        ? period_before_collection
              : deadline_ == INT64_MAX ? budget_period
                                       : timed_budget_period;
  if (profiler != nullptr) {
    // The interpreter's first safe point after a call is at the callee's start, which has taken no time yet.
    profiler->sample(frame != nullptr && frame->is_user_code() && frame->pc == frame->function->entry ? frame->caller
                                                                                                      : frame);
  }
  if (failure == Failure::Fatal) return false;
  if (interrupted.load(std::memory_order_relaxed)) {
    interrupted = false;
    fatal("Execution was interrupted");
  } else if (deadline_ != INT64_MAX && monotonic_nanoseconds() >= deadline_nanoseconds()) {
    // Shutdown functions get the same time again, unless that would let a script stretch the host's limit.
    if (settings.script_may_raise_limits) deadline_ = 0;
    fatal("Maximum execution time of ", FloatText(time_limit_), time_limit_ == 1 ? " second" : " seconds", " exceeded");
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
  constexpr int spread = 31;
  if (overdraft > 0) budget = std::exchange(overdraft, 0) - (++safe_points_ & spread);
  if (const auto* stress = states.find<Stress>()) budget = stress->budget();
  if (goes_on && loop != nullptr) loop->reach_safe_point();
}

bool Vm::confirm_native_stack_is_low(char* lowest_wanted) {
  if (!switchboard_->is_on_host_stack() || std::exchange(host_stack_is_measured_, true)) return true;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return true;
  void* lowest = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  char* const here = static_cast<char*>(__builtin_frame_address(0));
  char* const bottom = static_cast<char*>(lowest);
  // A host's own fiber is not the thread's stack, and nothing is known of its size.
  if (here < bottom || here > bottom + bytes) return true;
  constexpr std::size_t most_used = std::size_t{64} << 20;
  native_stack_limit_ = here - std::min<std::size_t>(here - bottom, most_used) + NativeStack::reserve_bytes;
  return lowest_wanted < native_stack_limit_;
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
