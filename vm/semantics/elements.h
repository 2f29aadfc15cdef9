// Elements
//
// `$container[$key]`, for containers of every type. An undefined key stands for `[]`.
//
// A nested write such as `$a[1][2] = $x` goes by *places*: a place is a Value that points at the slot to be written,
// and holds no count. The compiler evaluates all keys first, so that no PHP code runs between getting a place and using
// it.
#pragma once

#include <absl/functional/function_ref.h>

#include "grammar/operators.h"
#include "vm/semantics/builtin_state.h"

namespace minphp {

// `access` is Read, Quiet or List. The caller owns the container and the key, and neither is a reference.
Value read_element(Vm& vm, const Value& container, const Value& key, Access access);
bool has_element(Vm& vm, const Value& container, const Value& key, Presence presence);

// Below, `slot` holds the container, perhaps through a reference. It is not touched again once PHP code has run.

// A Place, or else a value that stands in for the element. `mode` is an Access with the bits of place_mode.
Value element_place(Vm& vm, Value& slot, const Value& key, std::uint8_t mode);
// Each gives the value as stored.
Value write_element(Vm& vm, Value& slot, const Value& key, Value value);
Value modify_element(Vm& vm, Value& slot, const Value& key, BinaryOperator operation, const Value& operand);
void unset_element(Vm& vm, Value& slot, const Value& key);

// `$slot op= $operand` for a variable, or for any slot that holds a reference.
Value modify_slot(Vm& vm, Value& slot, BinaryOperator operation, const Value& operand);
// Does that without raising anything, and without a copy of a string or an array. False if it cannot.
bool modify_quietly(Vm& vm, Value& target, BinaryOperator operation, const Value& operand);

// `old op operand`, for the caller to store where `old` came from. The operand's conversion may run any code, after
// which `find_target` gives that place again, or null. A string that is still there is extended in place.
Value combine(Vm& vm, BinaryOperator operation, Value old, const Value& operand,
              absl::FunctionRef<Value*()> find_target);

// A write through an element's place takes no count of the element, so no release would tell the collector of it.
[[gnu::always_inline]] inline void suspect_before_writing(const Value& element) {
  if (element.tag() >= tag::object) suspect_if_watched(*element.counted());
}

// An object's elements through its ArrayAccess methods, whatever state it has.
Value call_offset_get(Vm& vm, Object& object, const Value& key, Access access);
void call_offset_set(Vm& vm, Object& object, const Value& key, const Value& value);
bool call_offset_exists(Vm& vm, Object& object, const Value& key, Presence presence);
void call_offset_unset(Vm& vm, Object& object, const Value& key);

// The unique array in the slot, made if the slot is empty. Null if there can be none.
ArrayData* writable_array(Vm& vm, Value& slot);

}  // namespace minphp
