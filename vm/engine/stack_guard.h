// The limit of the native stack
//
// Calls between PHP functions use no native stack, but callbacks, nested arrays and the compiler recurse in C++. Each
// such recursion asks the guard, which turns the end of the stack into an Error.
//
// The usual question is one comparison with `limit`. That starts close to where the engine was entered, and only when
// it is met does the guard find out where the stack really ends, since measuring a thread's stack is slow.
#pragma once

#include <cstddef>

namespace minphp {

class NativeStack;
class Vm;

class StackGuard {
 public:
  explicit StackGuard(Vm& vm) : vm_(vm) {}

  // Whether fewer than `wanted` bytes are left above the limit.
  bool is_low(std::size_t wanted = 0) {
    char* const lowest = static_cast<char*>(__builtin_frame_address(0)) - wanted;
    return lowest < limit && confirm_low(lowest);
  }
  // If it says yes, an Error is pending.
  bool overflows() { return is_low() && report_overflow(); }
  // The host has called in, perhaps on another thread than before.
  [[gnu::always_inline]] void enter_host_stack() {
    constexpr std::size_t room_on_any_thread = std::size_t{32} << 10;
    limit = static_cast<char*>(__builtin_frame_address(0)) - room_on_any_thread;
    host_stack_is_measured_ = false;
  }

  // The Switchboard sets these two as it changes stacks.
  char* limit = nullptr;
  const NativeStack* carrier = nullptr;  // null on the host's stack

 private:
  bool confirm_low(char* lowest);
  bool report_overflow();

  Vm& vm_;
  bool host_stack_is_measured_ = false;
};

}  // namespace minphp
