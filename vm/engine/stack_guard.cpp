#include "vm/engine/stack_guard.h"

#include <algorithm>

#include "vm/engine/host_stack.h"
#include "vm/engine/native_stack.h"
#include "vm/engine/vm.h"

namespace minphp {
namespace {

struct StatedStack final : LastingState {
  [[nodiscard]] bool holds(const char* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(stack.data()) < stack.size();
  }
  [[nodiscard]] char* limit() const { return stack.data() + std::min(NativeStack::reserve_bytes, stack.size()); }

  std::span<char> stack;
  // For a host function that moves to a fiber and calls in from there: the limit of the stack that it has left.
  char* outer_limit = nullptr;
  std::uint64_t outer_turn = 0;  // outer_limit holds only in this one
};

}  // namespace

void state_host_stack(Vm& vm, std::span<char> stack) {
  auto& stated = vm.state<StatedStack>();
  stated.stack = stack;
  if (vm.entries.depth == 0) return;
  // An entry within another sets no limit of its own.
  if (std::exchange(stated.outer_turn, vm.coroutines.turn) != vm.coroutines.turn)
    stated.outer_limit = vm.stack_guard.limit;
  vm.stack_guard.limit = stack.empty() ? stated.outer_limit : stated.limit();
}

bool StackGuard::confirm_low(char* lowest) {
  char* const here = static_cast<char*>(__builtin_frame_address(0));
  if (const auto* stated = vm_.states.find<StatedStack>(); stated != nullptr && stated->holds(here)) {
    limit = stated->limit();
  } else if (carrier != nullptr) {
    limit = carrier->limit_below(lowest);
  } else if (!std::exchange(host_stack_is_measured_, true)) {
    if (char* const bottom = bottom_of_thread_stack(here)) limit = bottom + NativeStack::reserve_bytes;
  }
  return lowest < limit;
}

bool StackGuard::report_overflow() {
  if (vm_.failed()) return true;
  char* const reached = std::exchange(limit, nullptr);
  vm_.throw_error("Maximum call stack size of ", NativeStack::bytes - NativeStack::reserve_bytes,
                  " bytes (zend.max_allowed_stack_size - zend.reserved_stack_size) reached. Infinite recursion?");
  limit = reached;
  return true;
}

}  // namespace minphp
