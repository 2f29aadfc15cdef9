// Properties whose values C++ keeps
//
// Such a property is declared as a final virtual one with built-in hooks, so all that lists, shows or reflects
// properties treats it as it does any other. An access by name skips the hook's frame and comes here instead.
#pragma once

#include "vm/semantics/property_access.h"

namespace minphp {

// What the `host_data` of both hooks points to. The caller holds `self`.
class BuiltinProperty {
 public:
  // Undefined on failure.
  virtual Value read(const Value& self, Access access) = 0;
  // Coerces the value to the property's type, in place.
  virtual void write(const Value& self, Value& value) = 0;

  // Null for a hook that a script has written.
  static BuiltinProperty* behind(const Function* hook) {
    return hook != nullptr && hook->body != nullptr ? static_cast<BuiltinProperty*>(hook->host_data) : nullptr;
  }

 protected:
  ~BuiltinProperty() = default;
};

// Coerces as an assignment by the innermost frame does. False, with the TypeError, if the value does not fit.
bool fit_to_property(Vm& vm, const Property& property, Value& value);

}  // namespace minphp
