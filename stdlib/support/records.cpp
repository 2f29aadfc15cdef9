#include "stdlib/support/records.h"

namespace minphp {

Array make_record(Heap& heap, std::initializer_list<std::pair<std::string_view, Value>> fields) {
  Array record = Array::hash(heap, fields.size());
  for (const auto& [name, value] : fields) record->set_text(name, value);
  return record;
}

Array saved_properties(Vm& vm, Object& object) {
  Array saved(vm.heap);
  for (const auto [key, value] : mangled_properties(vm, object)) {
    saved->set(key.to_string(vm.heap), value.copy_for_container());
  }
  return saved;
}

void restore_saved_property(Vm& vm, Object& object, Key mangled_name, const Value& value) {
  const String mangled = mangled_name.to_string(vm.heap);
  const UnmangledName unmangled = unmangle(mangled);
  Class& klass = object.klass();
  for (const Property* property : klass.slots) {
    if (property == nullptr || property->name != unmangled.name) continue;
    if (property->is(modifier::is_private) && property->mangled_name != mangled) continue;
    Value& slot = object.slot(property->slot);
    if (property->is(modifier::is_readonly) && !slot.is_undefined()) {
      vm.throw_error("Cannot modify readonly property ", property->owner->display_name(), "::$", property->name);
      return;
    }
    Value stored = value.dereferenced();
    assign_to_slot(vm, *property, slot, stored);
    return;
  }
  if (klass.has(Class::ForbidsDynamicProperties)) {
    vm.throw_error("Cannot create dynamic property ", klass.display_name(), "::$", unmangled.name);
    return;
  }
  if (!klass.has(Class::AllowsDynamicProperties)) {
    vm.deprecated("Creation of dynamic property ", klass.display_name(), "::$", unmangled.name, " is deprecated");
  }
  object.edit_dynamic_properties(vm.heap).set(Key::verbatim(mangled.get()), value.copy_for_container());
}

void restore_properties(Vm& vm, Object& object, const Array& saved) {
  for (const auto [key, value] : saved) {
    if (vm.failed()) return;
    restore_saved_property(vm, object, key, value);
  }
}

Value saved_field(const Array& data, std::int64_t index) {
  const Value* field = data->find(index);
  return field != nullptr ? field->dereferenced() : Value();
}

Value saved_field(const Array& data, std::string_view name) {
  const Value* field = data->find_text(name);
  return field != nullptr ? field->dereferenced() : Value();
}

}  // namespace minphp
