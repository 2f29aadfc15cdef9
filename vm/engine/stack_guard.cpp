#include "vm/engine/stack_guard.h"

#include "vm/engine/native_stack.h"
#include "vm/engine/vm.h"

namespace minphp {

bool StackGuard::confirm_low(char* lowest) {
  char* const here = static_cast<char*>(__builtin_frame_address(0));
  if (carrier != nullptr) {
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
