// Properties
//
// These functions are the one general form of each access, as code in a given scope makes it: with visibility, types,
// readonly, hooks and magic methods. A null scope is code outside any class. The interpreter and the JIT skip them only
// where an inline cache shows that the access is a plain load or store; see Property::takes_plainly.
#pragma once

#include <string_view>

#include "vm/semantics/builtin_state.h"

namespace minphp {

// `access` is Read or Quiet. Never a reference.
Value read_property(Vm& vm, Object& object, const String& name, Class* scope, Access access = Access::Read);
// Gives the value as stored, after coercion.
Value write_property(Vm& vm, Object& object, const String& name, Value value, Class* scope);
bool has_property(Vm& vm, Object& object, const String& name, Class* scope, Presence presence);
void unset_property(Vm& vm, Object& object, const String& name, Class* scope);
// `$object->name = &$reference`.
void bind_property(Vm& vm, Object& object, const String& name, Reference& reference, Class* scope);
// `&$object->name`. Null on failure.
Ref<Reference> share_property(Vm& vm, Object& object, const String& name, Class* scope);

// Null, with an Error unless `quiet`, if it is missing or hidden. Its value is in Property::static_value.
const Property* find_static_property(Vm& vm, Class& klass, std::string_view name, const Class* scope,
                                     bool quiet = false);

// Checks the type and stores, through a reference if `slot` holds one. It asks nothing about visibility, readonly or
// hooks. `slot` is the property's slot in an object that the caller holds, or its static value. False on failure.
bool assign_to_slot(Vm& vm, const Property& property, Value& slot, Value& value);
// Makes `slot` hold the reference, whose value must fit the property's type.
bool bind_slot(Vm& vm, const Property& property, Value& slot, Reference& reference);

// The tables below have only string keys, "12" included; to_array() turns those into integers.
// Every initialised stored property, under its mangled name.
Array mangled_properties(Vm& vm, Object& object);
// What var_dump, (array), serialize, var_export or json_encode shows, under mangled names. Debug asks __debugInfo,
// which may give integer keys too. Export and Json run get hooks.
Array properties_for(Vm& vm, Object& object, PropertyPurpose purpose);
// What get_object_vars() shows: a true array, under plain names.
Array visible_properties(Vm& vm, Object& object, Class* scope);

struct UnmangledName {
  std::string_view name;
  std::string_view owner;  // empty if public, "*" if protected
};
UnmangledName unmangle(std::string_view mangled_name);

}  // namespace minphp
