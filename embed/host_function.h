// How the engine calls what a host has bound.
#pragma once

#include "embed/core.h"

namespace minphp::api::detail {

// The tag of the result of a host function that has returned a Promise.
inline constexpr Tag awaiting = tag::undefined;

// Takes over the slot's count.
inline php::Value value_in(Slot slot) {
  return php::Value::pointing(slot.tag, reinterpret_cast<const void*>(slot.payload));
}
inline const Slot* as_slots(const php::Value* values) { return reinterpret_cast<const Slot*>(values); }

php::Value dispatch_watched(HostFunction& function, int& unwatched_calls, const Invocation& call, Frame* frame);
php::Value finish_call(Core& core, Slot slot, Frame* frame);

// Calls it with `arity` arguments. With a frame, a wait for a promise keeps no native stack.
// It is Core::run_host_code, with the quick case laid out for a call of a few nanoseconds.
[[gnu::always_inline]] inline php::Value call_host(Vm& vm, HostFunction& function, int& unwatched_calls,
                                                   const Invocation& call, Frame* frame) {
  if (--unwatched_calls < 0) [[unlikely]] {
    return dispatch_watched(function, unwatched_calls, call, frame);
  }
  Slot slot;
  try {
    slot = function.invoke(call);
  } catch (...) {
    call.link->core->throw_caught_in_script();
  }
  if (slot.tag == awaiting || vm.limits.interrupted.load(std::memory_order_relaxed)) [[unlikely]] {
    return finish_call(*call.link->core, slot, frame);
  }
  return value_in(slot);
}

// The body of a function that has overloads.
php::Value call_overloaded(Vm& vm, Frame& frame);
// Waits for the promise that the host function has just returned.
php::Value await_promise(Core& core, Frame* frame);

}  // namespace minphp::api::detail
