#include "stdlib/php/libxml/served_properties.h"

namespace minphp::libxml {

PropertyIndex::PropertyIndex(std::initializer_list<std::span<const ServedProperty>> tables) {
  for (const std::span<const ServedProperty> table : tables) {
    for (const ServedProperty& property : table) {
      const std::uint32_t hash = hash_bytes(property.name());
      std::uint32_t at = hash;
      while (entries_[at % capacity].property != nullptr) ++at;
      entries_[at % capacity] = {hash, property.name(), &property};
      in_order_.push_back(&property);
    }
  }
  assert(in_order_.size() < capacity / 2 && "a search ends at an empty entry");
}

Value PropertyIndex::read(Vm& vm, Object& self, const String& name) const {
  const ServedProperty& property = *find(name);
  if (!property.deprecation.empty()) vm.deprecated(property.deprecation);
  Value value = vm.failed() ? Value() : property.get(vm, self);
  return value.is_undefined() && !vm.failed() ? Value(nullptr) : std::move(value);
}

void PropertyIndex::write(Vm& vm, Object& self, const String& name, Value value) const {
  const ServedProperty& property = *find(name);
  if (property.set == nullptr) {
    vm.throw_error("Cannot modify readonly property ", self.klass().display_name(), "::$", name);
    return;
  }
  Value coerced;
  if (assign_to_slot(vm, *self.klass().properties.find(name), coerced, value)) property.set(vm, self, coerced);
}

bool PropertyIndex::has(Vm& vm, Object& self, const String& name, Presence presence) const {
  if (presence == Presence::Exists) return true;
  const Value value = read(vm, self, name);
  return presence == Presence::IsSet ? value.is_set() : is_truthy(value);
}

Array PropertyIndex::properties_for(Vm& vm, Object& self, PropertyPurpose purpose) const {
  Array shown = mangled_properties(vm, self);
  if (purpose != PropertyPurpose::Debug) return shown;
  for (const ServedProperty* property : in_order_) {
    Value value = property->get(vm, self);
    if (vm.failed()) break;
    if (value.is_undefined()) continue;
    if (value.is_object()) value = String(vm.heap, "(object value omitted)");
    shown.edit(vm.heap).set_text(property->name(), std::move(value));
  }
  return shown;
}

}  // namespace minphp::libxml
