#include "vm/lifecycle/saved_values.h"

#include "vm/engine/code_store.h"
#include "vm/lifecycle/expired_objects.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/lifetime.h"
#include "vm/semantics/references.h"

namespace minphp {
namespace {

template <typename T, typename Visit>
void for_each_in(const SlotTable<T>& table, Visit visit) {
  // Those that the visits make are left out, unless they take an old number.
  for (std::uint32_t number = 1, last = table.last(); number <= last; ++number) {
    if (T* each = table.at(number)) visit(*each);
  }
}

template <typename Visit>
void for_each_resource(const Heap& heap, Visit visit) {
  for (Managed* each = heap.newest_managed(); each != nullptr; each = each->older()) {
    if (auto* resource = dynamic_cast<Resource*>(each)) visit(*resource);
  }
}

Saving saving_of(Object& object) {
  const BuiltinState* const state = object.builtin_state();
  if (state == nullptr || is_expired(object)) return Saving::Needless;
  const Saving saving = state->saving();
  return saving == Saving::ByCopy && object.klass().state_type->save == nullptr ? Saving::Impossible : saving;
}

const Property* property_at(const Object& object, std::size_t slot) {
  return slot < object.klass().slots.size() ? object.klass().slots[slot] : nullptr;
}

// A reference with one owner behaves as a plain value, and would stop doing so once it was saved.
const Value& without_lone_reference(Heap& heap, const Property* property, Value& cell) {
  if (cell.is_reference() && cell.counted()->is_unique())
    overwrite_slot(heap, property, cell, Value(cell.dereferenced()));
  return cell;
}

bool is_same(const Value& cell, const Value& saved) {
  return cell.tag() == saved.tag() && cell.as_int() == saved.as_int();
}

}  // namespace

std::string SavedValues::obstacle(Vm& vm) {
  std::string obstacle;
  for_each_in(vm.objects, [&](Object& object) {
    if (saving_of(object) == Saving::Impossible)
      obstacle = concat("an object of class ", object.klass().display_name(), " has state that cannot be saved");
  });
  for_each_resource(vm.heap, [&](const Resource& resource) {
    if (!resource.can_be_saved()) obstacle = concat("a resource of type ", resource.type_name(), " is open");
  });
  return obstacle;
}

SavedValues::SavedValues(Vm& vm) : vm_(vm), last_resource_id_(vm.heap.last_resource_id) {
  for_each_in(vm.objects, [this](Object& object) { save_object(object); });
  for (SavedObject& saved : objects_) {
    if (saving_of(*saved.object) == Saving::Needless) continue;
    saved.twin = allocate_object(vm, saved.object->klass());
    saved.twin->flags |= Object::SkipsDestructor;
    saved.object->klass().state_type->save(vm, *saved.twin, *saved.object);
  }
  is_old_.resize(vm.objects.last() + 1);
  for_each_in(vm.objects, [this](const Object& object) { is_old_[object.id] = true; });

  for (const auto [name, place] : vm.globals.cells()) {
    Value& cell = *place.pointer<Value>();
    SymbolTable::pin(cell);
    globals_.push_back({&cell, nullptr, without_lone_reference(vm.heap, nullptr, cell)});
  }
  for_each_class(vm, [this](const Class& klass) {
    if (klass.tenure == Tenure::Lasting) save_static_properties(klass);
  });
  classes_seen_ = vm.registry.all_classes().size();
  save_references();
  for_each_resource(vm.heap, [this](Resource& resource) { resources_.emplace_back(&resource)->save(); });

  charged_ = (objects_.capacity() * sizeof(SavedObject)) + (slots_.capacity() * sizeof(Value)) +
             (references_.capacity() * sizeof(references_[0])) +
             ((globals_.capacity() + static_properties_.capacity()) * sizeof(SavedCell));
  vm.heap.charge(charged_);
  restart_numbers();
}

SavedValues::~SavedValues() {
  for (const SavedObject& saved : objects_) {
    if (!saved.skipped_destructor) saved.object->flags &= ~Object::SkipsDestructor;
  }
  for (const SavedCell& global : globals_) SymbolTable::unpin(*global.cell);
  vm_.heap.refund(charged_);
}

void SavedValues::save_object(Object& object) {
  SavedObject& saved = objects_.emplace_back(SavedObject{ObjectRef(&object), nullptr, object.dynamic_properties});
  saved.skipped_destructor = (object.flags & Object::SkipsDestructor) != 0;
  saved.was_lazy = object.is_lazy();
  object.flags |= Object::SkipsDestructor;
  // A finished generator's slots are no values. What a closure has captured by reference must stay one.
  const ClassRole role = object.klass().role;
  saved.slot_count = role == ClassRole::Generator ? 0 : object.slot_count;
  const std::uint32_t captures = role == ClassRole::Closure ? object.state<Closure>().function->capture_count : 0;
  for (std::uint32_t index = 0; index < saved.slot_count; ++index) {
    Value& slot = object.slot(index);
    if (index >= captures) without_lone_reference(vm_.heap, property_at(object, index), slot);
    slots_.push_back(slot);
    extras_.push_back(slot.extra());
  }
}

void SavedValues::save_static_properties(const Class& klass) {
  for (const auto& property : klass.own_properties) {
    if (!property->is(modifier::is_static)) continue;
    Value& cell = property->static_value;
    static_properties_.push_back({&cell, property.get(), without_lone_reference(vm_.heap, property.get(), cell)});
  }
}

// One that is still lone lies in an array, which a write would copy without it.
void SavedValues::save_references() {
  // A static variable is lone too, but is written in place. These copies give each a second owner, so that it is saved.
  std::vector<Value> static_variables;
  for_each_function(vm_, [&](const Function& function) {
    static_variables.insert(static_variables.end(), function.statics.begin(), function.statics.end());
  });
  for_each_in(vm_.heap.references, [this](Reference& reference) {
    ++reference_count_;
    if (!reference.is_unique()) references_.emplace_back(Ref<Reference>(&reference), reference.value);
  });
}

std::vector<ObjectRef> SavedValues::new_objects() const {
  std::vector<ObjectRef> objects;
  for_each_in(vm_.objects, [&](Object& object) {
    if ((object.id >= is_old_.size() || !is_old_[object.id]) && !is_expired(object)) objects.emplace_back(&object);
  });
  return objects;
}

void SavedValues::go_back(absl::FunctionRef<void()> release_others) {
  std::vector<ObjectRef> newer = new_objects();
  // A fiber unwinds even so.
  for (const ObjectRef& object : newer) {
    if (awaits_destructor(*object)) run_destructor(vm_, *object);
  }
  // A host's object may call into the engine as it is destroyed, which this refuses.
  vm_.take_failure();
  vm_.failures.kind = Failure::Fatal;
  for (const ObjectRef& object : newer) empty_object(*object);
  vm_.take_failure();

  put_back_cells();
  release_others();
  for (ObjectRef& object : newer) {
    if (!object->is_unique()) expire(vm_, *object);
    object = nullptr;
  }
  vm_.heap.last_resource_id = last_resource_id_;
  std::size_t references = 0;
  for_each_in(vm_.heap.references, [&](const Reference& /*reference*/) { ++references; });
  if (references > reference_count_) collect_cycles(vm_);
  restart_numbers();
}

void SavedValues::put_back_cells() {
  Heap& heap = vm_.heap;
  std::size_t next = 0;
  for (const SavedObject& saved : objects_) {
    Object& object = *saved.object;
    for (std::uint32_t index = 0; index < saved.slot_count; ++index, ++next) {
      Value& slot = object.slot(index);
      if (!is_same(slot, slots_[next])) overwrite_slot(heap, property_at(object, index), slot, slots_[next]);
      slot.set_extra(extras_[next]);
    }
    if (object.dynamic_properties.get() != saved.dynamic_properties.get())
      object.dynamic_properties = saved.dynamic_properties;
    // Initialising a ghost gives it back its destructor.
    object.flags = (object.flags & ~Object::IsLazy) | Object::SkipsDestructor | (saved.was_lazy ? Object::IsLazy : 0);
    if (saved.twin) put_back_state(saved);
  }
  for (const auto& [reference, value] : references_) reference->value = value;
  for (const Ref<Resource>& resource : resources_) resource->go_back();

  // The classes of modules and of the host are loaded on first use, and then stay.
  for (const auto& classes = vm_.registry.all_classes(); classes_seen_ < classes.size(); ++classes_seen_) {
    for (const auto& property : classes[classes_seen_]->own_properties) {
      if (property->is(modifier::is_static))
        static_properties_.push_back({&property->static_value, property.get(), literal_default(*property)});
    }
  }
  for (const auto& [cell, property, value] : static_properties_) {
    if (!is_same(*cell, value)) overwrite_slot(heap, property, *cell, value);
  }

  // The old globals are pinned, and so come first.
  std::size_t position = 0;
  for (const auto [name, place] : vm_.globals.cells()) {
    *place.pointer<Value>() = position < globals_.size() ? globals_[position].value : Value();
    ++position;
  }
  if (position > globals_.size()) vm_.globals.free_unset_cells();
}

void SavedValues::put_back_state(const SavedObject& saved) {
  Object& object = *saved.object;
  const StateType& type = *object.klass().state_type;
  destroy_builtin_state(object);
  type.construct(vm_, object.builtin_state());
  object.flags &= ~Object::IsEmptied;
  type.save(vm_, object, *saved.twin);
}

// So that each call gives its objects the same ids.
void SavedValues::restart_numbers() {
  vm_.objects.restart();
  vm_.heap.references.restart();
}

}  // namespace minphp
