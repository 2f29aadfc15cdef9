// The life of an object
//
// An object is allocated with its class's default properties, and gets a number in the engine's table of objects. When
// its count reaches 0, its class's `destroy_instance` runs the destructor, tells whoever holds it weakly, releases what
// it holds and frees it. A destructor that may not run just then, or for which the native stack would not last, waits
// in a backlog with the object still alive.
#pragma once

#include "vm/engine/vm.h"
#include "vm/semantics/builtin_state.h"

namespace minphp {

inline bool is_instantiable(const Class& klass) {
  return !klass.is(modifier::is_abstract | modifier::is_interface | modifier::is_trait | modifier::is_enum);
}

// A numbered object whose state and slots are still to be constructed.
[[gnu::always_inline]] inline Object* allocate_bare_object(Vm& vm, Class& klass, std::uint32_t state_bytes,
                                                           std::uint32_t slot_count) {
  char* block = static_cast<char*>(vm.heap.allocate(state_bytes + sizeof(Object) + (slot_count * sizeof(Value))));
  auto* object = new (block + state_bytes) Object(klass, slot_count);
  object->id = vm.objects.add(object);
  return object;
}

[[gnu::always_inline]] inline Object* allocate_with_defaults(Vm& vm, Class& klass, std::uint32_t state_bytes) {
  Object* object = allocate_bare_object(vm, klass, state_bytes, static_cast<std::uint32_t>(klass.defaults.size()));
  Value* slot = &object->slot(0);
  for (const Value& initial : klass.defaults) (new (slot++) Value(initial))->set_extra(0);
  if (klass.magic.destructor != nullptr) [[unlikely]] {
    vm.collector.births.note_birth(object->id);
  }
  return object;
}

// An object with its state and default properties, whatever kind of class it is.
ObjectRef allocate_object(Vm& vm, Class& klass);

// For Class::destroy_instance. A plain object has a class with no state and no destructor.
void destroy_plain_object(Counted* dead);
void destroy_object(Counted* dead);

bool awaits_destructor(const Object& object);
// The caller holds the object.
void run_destructor(Vm& vm, Object& object);
// Runs the destructors that could not run when they were due. It does nothing inside a destructor.
void run_postponed_destructors(Vm& vm);

// Releases all that the object holds, for good.
void empty_object(Object& object);
// The two halves of empty_object(), which the end of an engine takes one at a time.
void destroy_builtin_state(Object& object);
void release_properties_of(Object& object);
// For the end of an engine. From now on no release looks at the object's class, which may go first.
inline void outlast_class(Object& object) {
  object.count += Heap::outlasting;
  object.standing = Counted::Young;
}

}  // namespace minphp
