// What the pcntl functions share: their last error, their grants, and how they wait.
#pragma once

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"
#include "vm/sdk/signals.h"

namespace minphp::pcntl {

// Sets the last error, and gives false.
bool fail(Call& call, int error);
// False, with a warning and EPERM, without the grant.
bool may_use_processes(Call& call);
bool may_use_signals(Call& call);

// As a handler and pcntl_sigwaitinfo() get it.
Array described(Heap& heap, const siginfo_t& info);

// Whether a system call may block: nothing else could run meanwhile, and no limit could have to end the wait.
inline bool may_block(Vm& vm) {
  return Loop::is_alone(vm) && vm.settings.script_may_raise_limits && !vm.limits.time.is_set();
}

// Parks the coroutine until `is_over` says yes. The system has no descriptor for most of what pcntl waits for, so it is
// asked at growing intervals. If `is_interruptible`, a signal that has a handler ends the wait with Wake::Cancelled.
template <typename Check>
Wake wait_until(Vm& vm, Deadline deadline, bool is_interruptible, Check is_over) {
  constexpr double longest_pause = 0.01;
  for (double pause = 0.0001; !is_over(); pause = std::min(2 * pause, longest_pause)) {
    if (monotonic_nanoseconds() >= deadline) return Wake::TimedOut;
    if (is_interruptible) enlist_for_signals(vm);
    const Wake wake = Loop::of(vm).wait(std::min(deadline, deadline_after(pause)));
    if (wake == Wake::Failed || wake == Wake::Cancelled) return wake;
  }
  return Wake::Ready;
}

}  // namespace minphp::pcntl
