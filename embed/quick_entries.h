// The way in for the calls that hosts make millions of times. It does what enter() does, but makes no Result: the
// arguments are moved into the engine, and what comes out is a CallResult in two registers.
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

// Given can_enter(): runs `work(vm)`, which gives a RawValue, as one entry.
template <typename Work>
[[gnu::always_inline]] inline CallResult enter_quickly(Link& link, Work work) {
  Core& core = *link.core;
  CallResult unusual;
  {
    const HostEntry entry(core.vm);
    const RawValue result = work(core.vm);
    if (!core.has_entry_to_finish() && !core.vm.failed() && link.engine != nullptr) [[likely]] {
      if (result.tag - tag::null <= tag::real - tag::null) [[likely]] {
        return {result.payload, result.tag};
      }
      if (can_cross(result.tag)) return call_result_of(link, result);
    }
    unusual = conclude_unusually(core, result);
  }
  if (link.engine == nullptr) Core::retire(link);
  return unusual;
}

}  // namespace minphp::api::detail
