// All of an object's properties at once, as an array.
#include "vm/semantics/property_tables.h"

#include <algorithm>

#include "vm/engine/vm.h"
#include "vm/semantics/calls.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/exceptions.h"
#include "vm/semantics/lazy_objects.h"
#include "vm/semantics/property_access.h"

namespace minphp {
namespace {

// Undefined where there is nothing to show.
Value shown_value(Vm& vm, Object& object, const Property& property) {
  if (property.get_hook != nullptr) return call_method(vm, object, *property.get_hook);
  unfold_any_trace(object);
  return property.is_virtual() ? Value() : holder_of_properties(object).slot(property.slot).copy_for_container();
}

void add_dynamic_properties(ArrayData& table, const Object& object) {
  if (!object.dynamic_properties) return;
  for (const auto [name, value] : *object.dynamic_properties) {
    if (!object.is_lazy() || name.as_string()->data()[0] != '\0') table.set(name, value.copy_for_container());
  }
}

Array hooked_properties(Vm& vm, Object& object, bool only_public) {
  Array table = Array::hash(vm.heap);
  for (const Property* property : instance_properties(object.klass())) {
    if (only_public && !property->is(modifier::is_public)) continue;
    Value value = shown_value(vm, object, *property);
    if (!value.is_undefined()) table->set(Key::verbatim(property->mangled_name.get()), std::move(value));
  }
  add_dynamic_properties(*table, object);
  return table;
}

Array debug_info(Vm& vm, Object& object, Function& method) {
  const Value result = call_method(vm, object, method);
  if (result.is_array()) return result.as_array();
  if (result.is_null()) {
    vm.deprecated("Returning null from ", object.klass().display_name(),
                  "::__debugInfo() is deprecated, return an empty array instead");
  } else if (!vm.failed()) {
    vm.fatal("__debuginfo() must return an array");
  }
  return {};
}

}  // namespace

std::vector<const Property*> instance_properties(const Class& klass) {
  if (!klass.has(Class::HasHooks)) return klass.slots;
  std::vector<const Property*> properties;
  for (const Class* ancestor : klass.lineage) {
    for (const auto& own : ancestor->own_properties) {
      const Property* property = own->is(modifier::is_private) ? own.get() : klass.properties.find(own->name);
      if (!own->is(modifier::is_static) && std::ranges::find(properties, property) == properties.end()) {
        properties.push_back(property);
      }
    }
  }
  return properties;
}

bool is_seen_from(const Class& klass, const Property& property, const Class* scope) {
  if (property.is(modifier::is_public) && !property.shadows_private) return true;
  const PropertyLookup found = look_up_property(klass, property.name, scope);
  return found.kind == PropertyLookup::Kind::Declared && found.property == &property;
}

Array mangled_properties(Vm& vm, Object& given) {
  Object& object = holder_of_properties(given);
  const Class& klass = object.klass();
  if (klass.slots.empty()) return object.dynamic_properties ? Array(object.dynamic_properties.get()) : Array();
  unfold_any_trace(object);
  Array table = Array::for_fields(vm.heap, klass.slots.size());
  for (const Property* property : klass.slots) {
    const Value& value = object.slot(property->slot);
    if (!value.is_undefined())
      table->add_field(property->mangled_name.get(), value.copy_for_container(), Founding::Always);
  }
  add_dynamic_properties(*table, object);
  return table;
}

// What a lazy object shows, but for its __debugInfo.
static Array lazy_properties_for(Vm& vm, Object& object, PropertyPurpose purpose) {
  if (Object* instance = purpose == PropertyPurpose::Debug ? real_instance_of(object) : nullptr) {
    Array shown = Array::hash(vm.heap, 1);
    shown->set_text("instance", ObjectRef(instance));
    return shown;
  }
  if (purpose == PropertyPurpose::Debug || purpose == PropertyPurpose::ArrayCast) return mangled_properties(vm, object);
  const std::optional<Laziness> laziness = laziness_of(holder_of_properties(object));
  if (purpose == PropertyPurpose::Serialize && laziness && laziness->skips_serializing)
    return mangled_properties(vm, object);
  Object* const real = realize(vm, object);
  return real != nullptr ? properties_for(vm, *real, purpose) : Array();
}

Array properties_for(Vm& vm, Object& object, PropertyPurpose purpose) {
  const ObjectRef held(&object);
  const Class& klass = object.klass();
  if (purpose == PropertyPurpose::Debug) {
    if (Function* method = klass.methods.find("__debugInfo")) return debug_info(vm, object, *method);
  }
  if (object.is_lazy()) return lazy_properties_for(vm, object, purpose);
  if (klass.has(Class::HasHooks) && (purpose == PropertyPurpose::Export || purpose == PropertyPurpose::Json)) {
    return hooked_properties(vm, object, purpose == PropertyPurpose::Json);
  }
  BuiltinState* state = object.builtin_state();
  return state != nullptr ? state->properties_for(vm, object, purpose) : mangled_properties(vm, object);
}

// Whether a table of properties can serve as an array as it is.
static bool is_ordinary_array(const ArrayData& properties) {
  if (properties.pointer() != 0 || properties.has_numeric_key()) return false;
  for (std::uint32_t position = 0; position < properties.end_position(); ++position) {
    if (properties.value_at(position).is_reference()) return false;
  }
  return true;
}

Array visible_properties(Vm& vm, Object& given, Class* scope) {
  Object* const real = realize(vm, given);
  if (real == nullptr) return {};
  Object& object = *real;
  const Class& klass = object.klass();
  if (klass.properties.empty() && klass.state_type == nullptr && object.dynamic_properties &&
      is_ordinary_array(*object.dynamic_properties)) {
    return Array(object.dynamic_properties.get());
  }
  const ObjectRef held(&object);
  Array visible = Array::for_fields(vm.heap, klass.slots.size());
  for (const Property* property : instance_properties(klass)) {
    Value value = is_seen_from(klass, *property, scope) ? shown_value(vm, object, *property) : Value();
    if (!value.is_undefined()) visible->set_field(property->name, std::move(value), Founding::Always);
  }
  BuiltinState* state = object.builtin_state();
  const Array rest = state != nullptr ? state->properties_for(vm, object, PropertyPurpose::ObjectVars)
                     : object.dynamic_properties && !object.is_lazy() ? Array(object.dynamic_properties.get())
                                                                      : Array();
  for (const auto [key, value] : rest) {
    const String name = key.to_string(vm.heap);
    const bool is_mangled = state != nullptr && name.view().starts_with('\0');
    if (!is_mangled && visible->find(name) == nullptr) visible->add(name, value.copy_for_container());
  }
  return visible;
}

UnmangledName unmangle(std::string_view mangled_name) {
  const std::size_t last = mangled_name.rfind('\0');
  if (!mangled_name.starts_with('\0') || last == 0) return {mangled_name, {}};
  // An anonymous class's name has a NUL of its own.
  return {mangled_name.substr(last + 1), mangled_name.substr(1, mangled_name.find('\0', 1) - 1)};
}

}  // namespace minphp
