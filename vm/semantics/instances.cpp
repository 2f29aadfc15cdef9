#include "vm/semantics/instances.h"

#include "vm/engine/disabled_functions.h"
#include "vm/semantics/calls.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/constants.h"
#include "vm/semantics/lazy_objects.h"
#include "vm/semantics/lifetime.h"
#include "vm/semantics/properties.h"
#include "vm/semantics/references.h"
#include "vm/semantics/resolution.h"
#include "vm/semantics/traces.h"

namespace minphp {
namespace {

// Into slots that own nothing.
[[gnu::always_inline]] inline void copy_properties(Vm& vm, Object& clone, Object& original) {
  const Class& klass = original.klass();
  for (std::size_t i = 0; i < klass.slots.size(); ++i) {
    Value& slot = clone.slot(i);
    slot.initialize(original.slot(i).copy_for_container());
    slot.set_extra(original.slot(i).extra());
    if (slot.is_reference() && klass.slots[i]->is_typed())
      add_type_source(vm.heap, slot.as_reference(), *klass.slots[i]);
  }
  if (original.dynamic_properties) clone.dynamic_properties = original.dynamic_properties;
}

ObjectRef copy_object(Vm& vm, Object& original) {
  Class& klass = original.klass();
  if (klass.has(Class::HasPlainInstances)) return ObjectRef::adopt(copy_plain_object(vm, original));
  ObjectRef copy = &klass == vm.registry.closure_class ? Closure::make(vm, *original.state<Closure>().function, {})
                                                       : allocate_object(vm, klass);
  release_slots(&copy->slot(0), &copy->slot(klass.slots.size()));
  copy_properties(vm, *copy, original);
  return copy;
}

// Readonly properties may each be written once more while `change` runs.
template <typename Change>
void with_rewritable_properties(Object& clone, Change change) {
  const std::span<Value> slots = clone.slots().first(clone.klass().slots.size());
  for (Value& slot : slots) slot.set_extra(slot.extra() | Object::IsRewritable);
  change();
  for (Value& slot : slots) slot.set_extra(slot.extra() & ~Object::IsRewritable);
}

}  // namespace

ObjectRef instantiate(Vm& vm, Class& klass) {
  if (!is_instantiable(klass)) {
    if (is_removed(vm, klass)) {
      vm.throw_error("Class \"", klass.name, "\" not found");
      return nullptr;
    }
    vm.throw_error("Cannot instantiate ", klass.kind_name() == "class" ? "abstract class" : klass.kind_name(), " ",
                   klass.name);
    return nullptr;
  }
  if (!klass.has(Class::IsInitialized)) {
    PendingFailure pending = vm.take_failure();
    const bool is_ready = initialize_class(vm, klass);
    vm.restore_failure(std::move(pending));
    if (!is_ready) return nullptr;
  }
  ObjectRef object = allocate_object(vm, klass);
  if (klass.has(Class::IsThrowable)) record_origin(vm, *object);
  return object;
}

ObjectRef instantiate(Vm& vm, std::string_view builtin_name) {
  Class& klass = vm.registry.builtin_class(builtin_name);
  if (ObjectRef object = instantiate(vm, klass); object || !is_removed(vm, klass)) return object;
  // A caller that names its class expects an instance. It gets one, which the pending Error keeps from the script.
  PendingFailure refusal = vm.take_failure();
  if (!klass.has(Class::IsInitialized)) initialize_class(vm, klass);
  vm.restore_failure(std::move(refusal));
  return allocate_object(vm, klass);
}

ObjectRef construct(Vm& vm, Class& klass, const Array& arguments) {
  Function* constructor = klass.magic.constructor;
  find_constructor(vm, klass, constructor != nullptr ? constructor->scope : nullptr);
  ObjectRef object = vm.failed() ? nullptr : instantiate(vm, klass);
  if (!object || constructor == nullptr) return object;
  Callable(*constructor, *object).apply(vm, arguments);
  if (!vm.failed()) return object;
  object->flags |= Object::SkipsDestructor;
  return nullptr;
}

Object* copy_plain_object(Vm& vm, Object& original) {
  Object* const copy = allocate_bare_object(vm, original.klass(), 0, original.slot_count);
  if (original.klass().magic.destructor != nullptr) vm.collector.births.note_birth(copy->id);
  copy_properties(vm, *copy, original);
  return copy;
}

ObjectRef clone_object(Vm& vm, Object& original, Class* scope, const Array& changes) {
  Class& klass = original.klass();
  if (klass.is(modifier::is_enum) || klass.has(Class::IsThrowable) ||
      (klass.state_type != nullptr && klass.state_type->copy == nullptr)) {
    vm.throw_error("Trying to clone an uncloneable object of class ", klass.display_name());
    return nullptr;
  }
  Function* hook = klass.magic.clone;
  if (hook != nullptr && !is_accessible(*hook, scope)) {
    vm.throw_error("Call to ", visibility_name(hook->modifiers), " method ", hook->qualified_name(), "() from ",
                   scope_name(scope));
    return nullptr;
  }
  if (original.is_lazy()) {
    const ObjectRef real = vm.stack_guard.overflows() ? nullptr : initialize_lazy(vm, original);
    ObjectRef copy = real ? clone_object(vm, *real, scope, changes) : nullptr;
    return copy && real.get() != &original ? copy_proxy(vm, original, std::move(copy)) : copy;
  }
  ObjectRef clone = copy_object(vm, original);
  const ShownToCollector shown(vm.coroutine(), clone);
  if (klass.state_type != nullptr) klass.state_type->copy(vm, *clone, original);
  if (hook != nullptr) with_rewritable_properties(*clone, [&] { call_method(vm, *clone, *hook); });
  if (!changes.empty()) {
    with_rewritable_properties(*clone, [&] {
      for (const auto [name, value] : changes) {
        if (value.is_reference() && !value.counted()->is_unique() && !vm.failed()) {
          vm.throw_error("Cannot assign by reference when cloning with updated properties");
        }
        if (vm.failed()) return;
        write_property(vm, *clone, name.to_string(vm.heap), value.dereferenced(), scope);
      }
    });
  }
  return vm.failed() ? nullptr : clone;
}

}  // namespace minphp
