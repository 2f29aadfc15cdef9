// The way in for the calls that hosts make millions of times. It does what enter() does, but makes no Result: the
// arguments are moved into the engine, and what comes out is a CallResult in two registers.
//
// The very quickest is a plain entry (see host_entry.h) that goes straight into machine code and comes back with
// nothing left to do. It calls nothing else, and so saves few registers: whatever is unusual, before or after, is a
// jump to a function that finishes the work.
#pragma once

#include "embed/core.h"

namespace minphp::api::detail {

inline CallResult failed_call(Failure failure) {
  return {reinterpret_cast<std::int64_t>(failure.leak()), Slot::nothing};
}

// The arguments, whose counts are the callee's to take.
inline std::span<php::Value> owned_values(PassedSlots slots) {
  return {reinterpret_cast<php::Value*>(const_cast<Slot*>(slots.first)), slots.count};
}

// For a call that is not made.
[[gnu::cold]] CallResult refuse_call(Link* link, PassedSlots arguments, Failure why);
// The same, because can_enter() has said no.
[[gnu::cold]] CallResult refuse_entry(Link* link, PassedSlots arguments);
// For an object that Engine::restore() has emptied.
[[gnu::cold]] Failure object_is_gone();
// As conclude(), for the entry in progress.
CallResult conclude_unusually(Core& core, RawValue result);

inline bool can_enter(const Link* link) { return is_alive(link) && !link->core->vm.failed(); }

// `value` is neither undefined nor a reference, and the result takes over its count.
[[gnu::always_inline]] inline CallResult call_result_of(Link& link, RawValue value) {
  if (value.tag > tag::real) ++link.count;
  return {value.payload, value.tag};
}

[[gnu::always_inline]] inline bool can_cross(Tag given) { return given - tag::null < tag::reference - tag::null; }

[[gnu::always_inline]] inline bool can_end_quietly(const Core& core) {
  return !core.has_entry_to_finish() && !core.vm.failed() && core.link.engine != nullptr;
}

// Whether machine code that has given `pc` has run to the end of its entry frame.
[[gnu::always_inline]] inline bool has_run_through(const Vm& vm, const void* pc) {
  return pc == nullptr && vm.coroutines.switch_target == nullptr;
}

// Given can_enter(): runs `work(vm)`, which gives a RawValue, as one entry, which may have HostEntry::Begun.
template <typename Work, typename... Begun>
[[gnu::always_inline]] inline CallResult enter_quickly(Link& link, Work work, Begun... begun) {
  Core& core = *link.core;
  CallResult unusual;
  {
    const HostEntry entry(core.vm, begun...);
    const RawValue result = work(core.vm);
    if (can_end_quietly(core) && can_cross(result.tag)) [[likely]] {
      return call_result_of(link, result);
    }
    unusual = conclude_unusually(core, result);
  }
  if (link.engine == nullptr) Core::retire(link);
  return unusual;
}

}  // namespace minphp::api::detail
