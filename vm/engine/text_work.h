// An array can hold one long string any number of times. So the memory limit does not bound the work of reading every
// element, and that work must count against the time limit.
#pragma once

#include "vm/engine/vm.h"

namespace minphp {

// Asked before reading a text. False when a limit has ended the script.
[[gnu::always_inline]] inline bool tick_for_text(Vm& vm, std::size_t bytes) {
  constexpr std::size_t bytes_per_step = 256;
  if (bytes < 4 * bytes_per_step) [[likely]] {
    return true;
  }
  return vm.failures.kind != Failure::Fatal && vm.tick(static_cast<std::int32_t>(bytes / bytes_per_step));
}

[[gnu::always_inline]] inline bool tick_for_text(Vm& vm, const Value& value) {
  return !value.is_string() || tick_for_text(vm, value.as_string().size());
}

}  // namespace minphp
