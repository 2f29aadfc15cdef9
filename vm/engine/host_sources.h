// The time of day and random bytes, which a host may give in place of the system, so that a run can be repeated.
//
// Only what scripts see comes from here. Limits, timers and time-outs keep to the system's monotonic clock.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "vm/engine/module_state.h"

namespace minphp {

// Either may be empty, and either may leave a failure pending.
struct HostSources final : LastingState {
  std::function<std::int64_t()> clock;  // in nanoseconds since 1970
  std::function<void(std::span<char> bytes)> fill_randomly;
};

struct TimeOfDay {
  [[nodiscard]] double as_float() const {
    return static_cast<double>(seconds) + (static_cast<double>(microseconds) / 1e6);
  }

  std::int64_t seconds = 0;
  std::int64_t microseconds = 0;  // never negative
};

TimeOfDay time_of_day(Vm& vm);
// Each is null if the host has given none.
const std::function<std::int64_t()>* hosts_clock(const Vm& vm);
const std::function<void(std::span<char>)>* hosts_randomness(const Vm& vm);

}  // namespace minphp
