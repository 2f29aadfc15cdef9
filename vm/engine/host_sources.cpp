#include "vm/engine/host_sources.h"

#include <chrono>

#include "vm/engine/vm.h"

namespace minphp {

const std::function<std::int64_t()>* hosts_clock(const Vm& vm) {
  const auto* sources = vm.states.find<HostSources>();
  return sources != nullptr && sources->clock ? &sources->clock : nullptr;
}

const std::function<void(std::span<char>)>* hosts_randomness(const Vm& vm) {
  const auto* sources = vm.states.find<HostSources>();
  return sources != nullptr && sources->fill_randomly ? &sources->fill_randomly : nullptr;
}

TimeOfDay time_of_day(Vm& vm) {
  namespace chrono = std::chrono;
  const auto* clock = hosts_clock(vm);
  const chrono::nanoseconds now =
      clock != nullptr ? chrono::nanoseconds((*clock)()) : chrono::system_clock::now().time_since_epoch();
  const auto seconds = chrono::floor<chrono::seconds>(now);
  return {seconds.count(), chrono::floor<chrono::microseconds>(now - seconds).count()};
}

}  // namespace minphp
