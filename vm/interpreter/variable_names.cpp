#include "vm/interpreter/variable_names.h"

#include "vm/model/inline_caches.h"

namespace minphp {
namespace {

// In place of a name's hash. It keeps these entries apart from those of the same site's hooks.
constexpr std::uint32_t for_constant_name = 1;

[[gnu::always_inline]] inline const MethodCache::Entry* find(Vm& vm, const Instruction* site, const Class* klass,
                                                             const StringData* name) {
  const MethodCache::Entry& entry = vm.registry.method_cache().entry(klass, site, name->hash());
  return entry.site == site && entry.klass == klass ? &entry : nullptr;
}

MethodCache::Entry& claim(Vm& vm, const Instruction* site, const Class* klass, const String& name) {
  return vm.registry.method_cache().entry(klass, site, name->hash()) = {klass, site};
}

[[gnu::always_inline]] inline bool is_spelled(const String& declared, const StringData* name) {
  return declared.get() == name || same_bytes(declared, name->view());
}

}  // namespace

const Value* method_pair(const Value& callable) {
  if (!callable.is_array() || callable.as_array().size() != 2 || !callable.as_array()->is_dense()) return nullptr;
  const Value* pair = callable.as_array()->list_values().data();
  return pair[0].is_object() && pair[1].is_string() ? pair : nullptr;
}

Function* remembered_callee(Vm* vm, const Instruction* site, const Class* klass, const StringData* name) {
  const MethodCache::Entry* entry = find(*vm, site, klass, name);
  return entry != nullptr && is_spelled(entry->method->name, name) ? entry->method : nullptr;
}

Function* remembered_callable(Vm* vm, const Instruction* site, const Value* callable) {
  if (callable->is_string()) return remembered_callee(vm, site, nullptr, callable->as_string().get());
  const Value* pair = method_pair(*callable);
  return pair != nullptr ? remembered_callee(vm, site, &pair[0].as_object().klass(), pair[1].as_string().get())
                         : nullptr;
}

Class* remembered_class(Vm* vm, const Instruction* site, const StringData* name) {
  const MethodCache::Entry* entry = find(*vm, site, nullptr, name);
  return entry != nullptr && is_spelled(entry->named_class->name, name) ? entry->named_class : nullptr;
}

Value* remembered_slot(Vm* vm, const Instruction* site, Object* object, const StringData* name, const Value* assigned) {
  // In such a class, any name that is present means a dynamic property.
  if (const Class& klass = object->klass(); klass.properties.empty() && klass.state_type == nullptr) {
    const ArrayData* const table = object->dynamic_properties.get();
    Value* const slot = table != nullptr && name->data()[0] != '\0' ? table->find_verbatim(name) : nullptr;
    return slot != nullptr && (assigned == nullptr || (table->is_unique() && !slot->is_reference())) ? slot : nullptr;
  }
  const MethodCache::Entry* entry = find(*vm, site, &object->klass(), name);
  if (entry == nullptr || !is_spelled(entry->property->name, name)) return nullptr;
  const Property& property = *entry->property;
  Value& slot = object->slot(property.slot);
  const bool is_usable = assigned != nullptr ? property.takes_plainly(slot, *assigned) : !slot.is_undefined();
  return is_usable ? &slot : nullptr;
}

const MethodCache::Entry* recall_for_class(Vm& vm, const Instruction* site, const Class& klass) {
  const MethodCache::Entry& entry = vm.registry.method_cache().entry(&klass, site, for_constant_name);
  return entry.site == site && entry.klass == &klass ? &entry : nullptr;
}

MethodCache::Entry& remember_for_class(Vm& vm, const Instruction* site, const Class& klass) {
  return vm.registry.method_cache().entry(&klass, site, for_constant_name) = {&klass, site};
}

Value* recall_property(Vm& vm, Instruction* site, const Value& holder) {
  auto& cache = cache_of<PropertyCache>(site);
  if (cache.klass == nullptr || !holder.is_object()) return nullptr;
  const MethodCache::Entry* const entry = recall_for_class(vm, site, holder.as_object().klass());
  if (entry == nullptr) return nullptr;
  cache.fill(*entry->klass, *entry->property);
  return cache.slot_in(holder);
}

void remember_callee(Vm& vm, const Instruction* site, const Object* object, const String& name,
                     const Callable& callee) {
  const bool has_receiver = object != nullptr ? callee.receiver.is_object() && &callee.receiver.as_object() == object
                                              : callee.receiver.is_undefined();
  if (callee.target.type() == Type::Function && has_receiver && callee.function().name == name)
    claim(vm, site, object != nullptr ? &object->klass() : nullptr, name).method = &callee.function();
}

void remember_callable(Vm& vm, const Instruction* site, const Value& callable, const Callable& callee) {
  if (callable.is_string()) {
    remember_callee(vm, site, nullptr, callable.as_string(), callee);
  } else if (const Value* pair = method_pair(callable)) {
    remember_callee(vm, site, &pair[0].as_object(), pair[1].as_string(), callee);
  }
}

void remember_class(Vm& vm, const Instruction* site, const String& name, Class& klass) {
  if (klass.name == name) claim(vm, site, nullptr, name).named_class = &klass;
}

void remember_property(Vm& vm, const Instruction* site, const Class& klass, const Property& property) {
  claim(vm, site, &klass, property.name).property = &property;
}

}  // namespace minphp
