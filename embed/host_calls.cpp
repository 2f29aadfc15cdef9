// Calls into the host's code, which may take any time, and may end its thread.
//
// Time. The engine looks at its limits once in many steps, which is too seldom if each is a slow call. But to read even
// the kernel's coarse clock would add half to a quick one. So every call is watched, until thousands have been within
// one tick of that clock. Calls as quick as that are then sampled, each function by its own count, until the next tick.
//
// Unwinding. pthread_exit() and cancellation unwind the thread's stack, which the engine cannot allow: its frames have
// no clean-up code, machine code has no unwind tables, and a coroutine's stack leads nowhere. So the unwinding is
// caught and set aside, the script ends as for a fatal error, and it goes on from where the host called in.
#include <cxxabi.h>

#include <exception>

#include "base/platform/machine.h"
#include "embed/core.h"

namespace minphp::api::detail {
namespace {

// The innermost exception that is being handled. The Itanium ABI puts it first in the thread's state.
void*& caught_exception() { return *reinterpret_cast<void**>(abi::__cxa_get_globals()); }

}  // namespace

void Core::begin_watched_call() {
  if (vm.frame != nullptr) static_cast<void>(vm.limits.time.deadline());  // The time starts with the first look.
}

// Gives the number of calls that may go unwatched. If time has passed, it leaves the budget spent.
int Core::end_watched_call() {
  constexpr int calls_before_sampling = 2048;
  constexpr int calls_between_samples = 47;
  vm.notice_fork();
  const std::int64_t tick = platform::coarse_nanoseconds();
  if (std::exchange(last_tick_, tick) != tick) {
    calls_this_tick_ = 0;
    vm.limits.end_budget();
  }
  return ++calls_this_tick_ > calls_before_sampling ? calls_between_samples : 0;
}

bool Core::postpone_unwinding() {
  // Only what is no C++ exception has no pointer.
  if (std::current_exception()) return false;
  // Leaving the catch block would otherwise delete it, at which glibc ends the process.
  postponed_unwinding_ = std::exchange(caught_exception(), nullptr);
  vm.housekeeping.has_leftovers = true;
  vm.fatal("Execution was interrupted: its thread is ending");
  return true;
}

void Core::resume_unwinding() {
  if (postponed_unwinding_ == nullptr) return;
  caught_exception() = std::exchange(postponed_unwinding_, nullptr);
  throw;
}

}  // namespace minphp::api::detail
