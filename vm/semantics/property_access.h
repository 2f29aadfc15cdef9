// What the interpreter needs of properties beyond properties.h: what a name means, and places to write into.
#pragma once

#include "vm/semantics/properties.h"

namespace minphp {

struct PropertyLookup {
  enum class Kind : std::uint8_t { Declared, Dynamic, Hidden, Illegal };
  Kind kind;
  const Property* property = nullptr;  // for a dynamic one, a static property of the same name
};
PropertyLookup look_up_property(const Class& klass, const String& name, const Class* scope);

// Whether code in `scope` may write the property, given that it may read it.
bool may_write(const Property& property, const Class* scope);
// `verb` is "modify", "unset" or "indirectly modify".
void refuse_write(Vm& vm, const Property& property, const Class* scope, std::string_view verb);
// Whether the running code is a hook of this very property, which so reaches the stored value.
bool is_inside_hook(const Vm& vm, const Object& object, const Property& property);

// A magic method that is running for a name on an object is not called for that again. begin_magic() puts up that guard
// for the method's frame, which holds the object, or for a call from C++ if `frame` is null.
bool may_call_magic(Vm& vm, const Object& object, std::string_view name, const Function& method);
void begin_magic(Vm& vm, Object& object, String name, const Function& method, const Frame* frame);
void end_magic(Vm& vm, const Frame* frame);

// A Place to write inside the property or to share it, or else a value that stands in for it. `mode` is an Access with
// the bits of place_mode. Undefined on failure.
Value property_place(Vm& vm, Object& object, const String& name, Class* scope, std::uint8_t mode);
// The place of a typed slot that may be written, checked for what `mode` says is done to it next.
Value typed_place(Vm& vm, const Property& property, Value& slot, std::uint8_t mode);

inline Value place_of(Value& slot) { return Value::pointing(tag::place, &slot); }

}  // namespace minphp
