// Lets a signal for which the script has a handler cut a sleep short, as it cuts a system call short in PHP.
#pragma once

#include <atomic>
#include <cstdint>

#include "vm/scheduling/loop.h"

namespace minphp {

// The module that catches the signals leaves this state.
struct SignalWatch final : ScratchState {
  // The loop calls it whenever it looks for events. A signal interrupts one sleep: the oldest.
  bool interrupt_sleep(Loop& loop) {
    Strand* const sleeper = sleepers.first();
    const std::uint64_t now = *arrivals;
    if (std::exchange(seen, now) == now || sleeper == nullptr) return false;
    loop.wake(*sleeper, Wake::Cancelled);
    return true;
  }

  const std::atomic<std::uint64_t>* arrivals = nullptr;  // of all caught signals, so far
  std::uint64_t seen = 0;
  WaitList sleepers;
};

// A first step of a wait (see loop.h). If a signal comes, the wait ends with Wake::Cancelled.
inline void enlist_for_signals(Vm& vm) {
  auto* const watch = vm.states.find<SignalWatch>();
  if (watch == nullptr) return;
  if (watch->sleepers.empty()) watch->seen = *watch->arrivals;
  Loop::of(vm).enlist(watch->sleepers);
}

// Whether the script has ever set a handler.
inline bool catches_signals(Vm& vm) { return vm.states.find<SignalWatch>() != nullptr; }

}  // namespace minphp
