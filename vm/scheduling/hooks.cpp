#include "vm/scheduling/hooks.h"

#include <algorithm>

#include "vm/scheduling/reactor.h"

namespace minphp {

bool is_hooked(Vm& vm, std::int64_t kinds) {
  const Loop* loop = Loop::existing(vm);
  if (loop == nullptr) return (Hooks().flags() & kinds) != 0;
  if (loop->is_on_budget() && kinds != hook::file) return true;
  return (loop->hooks.flags() & kinds) != 0 || loop->current().has_all_hooks;
}

HookedWait::HookedWait(Vm& vm, std::int64_t kinds) {
  if (kinds == 0 || is_hooked(vm, kinds)) return;
  held_ = &Loop::of(vm).hooks;
  held_->holds_thread = true;
}

HookedWait::~HookedWait() {
  if (held_ != nullptr) held_->holds_thread = false;
}

AllHooks::AllHooks(Vm& vm) : strand_(Loop::of(vm).current()), had_all_(std::exchange(strand_.has_all_hooks, true)) {}

// Events queue other strands as usual. Timers are left until the wait has ended, as if the process had been stopped.
Wake wait_holding_thread(Loop& loop, Deadline deadline) {
  constexpr std::int64_t longest_sleep = 50'000'000;  // so that Vm::interrupted is seen
  Vm& vm = loop.vm();
  Strand& self = loop.current();
  if (!loop.park(never)) return Wake::Failed;
  vm.output.flush();
  do {
    const std::int64_t span = std::clamp<std::int64_t>(
        std::min(deadline, vm.limits.time.deadline()) - monotonic_nanoseconds(), 0, longest_sleep);
    loop.reactor().poll(span, true);
  } while (self.state() == Strand::State::Waiting && monotonic_nanoseconds() < deadline && vm.limits.check() &&
           !vm.failed());
  if (self.state() == Strand::State::Waiting) loop.wake(self, Wake::TimedOut);
  loop.begin_turn(self);
  if (self.is_ending()) loop.raise_interruption(self);
  return vm.failed() ? Wake::Failed : self.wake_reason();
}

}  // namespace minphp
