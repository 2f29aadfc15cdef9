// What a class's declaration says of a property, for get_class_vars() and for Reflection.
#pragma once

#include "vm/sdk/builtin.h"

namespace minphp {

// Without a type, a stored property that is not promoted defaults to null.
inline bool has_declared_default(const Property& property) {
  return property.code->default_value.is_present() ||
         !(property.is_typed() || property.code->is_promoted || property.is_virtual());
}

// The value that the declaration gives, whatever the property holds now. Undefined if there is none, or on failure.
Value declared_default(Vm& vm, const Property& property);

// False for an ancestor's private property, which a class lists but has not inherited.
inline bool belongs_to(const Property& property, const Class& klass) {
  return !property.is(modifier::is_private) || property.owner == &klass;
}

}  // namespace minphp
