// References
//
// `&` makes variables, elements or properties share one Reference. If a typed property is among them, every write must
// satisfy its type, whichever name it goes through. So a reference lists such properties as its `sources`, and scripts'
// values are written into one only by assign().
#pragma once

#include "vm/model/class.h"
#include "vm/model/type_sources.h"

namespace minphp {

// The one checked assignment. It leaves the value as stored, after coercion, in `value`. False on failure.
bool assign_checked(Vm& vm, Reference& reference, Value& value);

inline bool assign(Vm& vm, Reference& reference, Value value) {
  if (reference.sources != nullptr) return assign_checked(vm, reference, value);
  reference.value = std::move(value);
  return true;
}

// `$slot = $value`, for a variable or an element.
inline bool assign(Vm& vm, Value& slot, Value value) {
  if (slot.is_reference()) return assign(vm, slot.as_reference(), std::move(value));
  slot = std::move(value);
  return true;
}

// Assigns an owned value to a slot that holds a count, a reference or an alias.
void store_over(Vm& vm, Value& slot, Tag tag, std::int64_t payload);

// Assigns to a slot of a frame, whatever it holds.
[[gnu::always_inline]] inline void store(Vm& vm, Value& slot, Value value) {
  if ((slot.tag() & (tag::counted | tag::aliased)) == 0) [[likely]] {
    slot.initialize(std::move(value));
    return;
  }
  store_over(vm, slot, value.tag(), value.as_int());
  value.set_tag(tag::undefined);
}

}  // namespace minphp
