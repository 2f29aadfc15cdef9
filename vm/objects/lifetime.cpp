#include "vm/objects/lifetime.h"

#include "vm/calls/binding.h"
#include "vm/calls/resolution.h"
#include "vm/classes/closure.h"
#include "vm/classes/fiber.h"
#include "vm/gc/weak_table.h"
#include "vm/generators/generator.h"
#include "vm/runtime/references.h"

namespace minphp {
namespace {

[[gnu::noinline]] void unlist_reference(Object& object, const Value& slot) {
  const auto index = static_cast<std::size_t>(&slot - &object.slot(0));
  const Class& klass = object.klass();
  if (index < klass.slots.size()) remove_type_source(klass.vm->heap, slot.as_reference(), *klass.slots[index]);
}

[[gnu::always_inline]] inline void release_properties(Object& object) {
  if (object.dynamic_properties) [[unlikely]] {
    object.dynamic_properties = nullptr;
  }
  for (Value& slot : object.slots()) {
    if (!slot.is_counted()) continue;
    if (slot.is_reference() && slot.as_reference().sources != nullptr) [[unlikely]] {
      unlist_reference(object, slot);
    }
    slot.set_tag(tag::undefined);
    release(slot.counted());
  }
}

[[gnu::always_inline]] inline void free_block(Vm& vm, Object& object, std::uint32_t state_bytes) {
  vm.objects.remove(object.id);
  vm.heap.free(reinterpret_cast<char*>(&object) - state_bytes,
               state_bytes + sizeof(Object) + (object.slot_count * sizeof(Value)));
}

// False if the destructor has given the object a new owner.
bool say_farewell(Vm& vm, Object& object) {
  if (awaits_destructor(object)) {
    object.count = 1;
    run_destructor(vm, object);
    if (--object.count != 0) return false;
  }
  if ((object.flags & Object::IsWeaklyHeld) != 0) vm.state<WeakTable>().object_freed(object);
  return true;
}

void call_destructor(Vm& vm, Object& object, Function& destructor) {
  if (is_accessible(destructor, vm.user_frame() != nullptr ? vm.user_frame()->scope() : nullptr)) {
    call_method(vm, object, destructor);
    return;
  }
  const std::string call = concat("Call to ", visibility_name(destructor.modifiers), " ", object.klass().display_name(),
                                  "::__destruct() from ");
  if (vm.user_frame() == nullptr) {
    vm.warning(call, "global scope during shutdown ignored");
  } else {
    vm.throw_error(call, scope_name(vm.user_frame()->scope()));
  }
}

}  // namespace

ObjectRef allocate_object(Vm& vm, Class& klass) {
  ObjectRef object = ObjectRef::adopt(allocate_with_defaults(vm, klass, klass.native_bytes));
  if (klass.native_type != nullptr) klass.native_type->construct(vm, object->native_state());
  return object;
}

bool awaits_destructor(const Object& object) {
  const Class& klass = object.klass();
  return (object.flags & Object::SkipsDestructor) == 0 &&
         (klass.magic.destructor != nullptr ||
          (klass.native_type != nullptr && klass.native_type->finalize != nullptr));
}

void run_destructor(Vm& vm, Object& object) {
  object.flags |= Object::SkipsDestructor;
  // A fiber may have native frames, and generators that point into it, so it always unwinds.
  if (!vm.runs_destructors && state_if<Fiber>(object) == nullptr) return;
  const Class& klass = object.klass();
  PendingFailure pending = vm.take_failure();
  Heap::FreeNesting nesting = vm.heap.exchange_nesting({});
  if (klass.magic.destructor != nullptr) call_destructor(vm, object, *klass.magic.destructor);
  if (klass.native_type != nullptr && klass.native_type->finalize != nullptr) klass.native_type->finalize(vm, object);
  vm.heap.exchange_nesting(std::move(nesting));
  vm.restore_failure(std::move(pending));
}

void empty_object(Object& object) {
  if ((object.flags & Object::IsEmptied) != 0) return;
  object.flags |= Object::IsEmptied | Object::SkipsDestructor;
  if (NativeState* state = object.native_state()) state->~NativeState();
  release_properties(object);
}

void destroy_plain_object(Counted* dead) {
  auto& object = *static_cast<Object*>(dead);
  Vm& vm = *object.klass().vm;
  if ((object.flags & Object::IsWeaklyHeld) != 0) [[unlikely]] {
    say_farewell(vm, object);
  }
  vm.heap.free_nested(dead, [&] {
    release_properties(object);
    free_block(vm, object, 0);
  });
}

// Most hold nothing more by now, or nothing but numbers.
void destroy_generator(Counted* dead) {
  auto& object = *static_cast<Object*>(dead);
  if ((object.flags & Object::IsEmptied) != 0) return destroy_object(dead);
  Vm& vm = *object.klass().vm;
  Generator& generator = object.state<Generator>();
  Tag held = generator.value.tag() | generator.current_key.tag() | generator.result.tag();
  if (!generator.is_finished()) {
    const bool is_alone = generator.leaf == &generator && generator.claimant == &generator;
    held |= is_alone && (object.flags & Object::SkipsDestructor) != 0 ? 0 : tag::counted;
    for (const Value& slot : object.slots()) held |= slot.tag();
  }
  const std::uint32_t walk_id = std::exchange(generator.walk_id, 0);
  if ((object.flags & Object::IsWeaklyHeld) != 0 || (held & tag::counted) != 0 ||
      generator.frame().has(Frame::HasClosure | Frame::HasExtras)) {
    destroy_object(dead);
  } else {
    free_block(vm, object, Heap::rounded(sizeof(Generator)));
  }
  if (walk_id != 0) vm.objects.remove(walk_id);
}

void destroy_closure(Counted* dead) {
  auto& object = *static_cast<Object*>(dead);
  if ((object.flags & (Object::IsWeaklyHeld | Object::IsEmptied)) != 0) return destroy_object(dead);
  Vm& vm = *object.klass().vm;
  vm.heap.free_nested(dead, [&] {
    object.flags |= Object::IsEmptied;
    object.state<Closure>().receiver = {};
    release_slots(&object.slot(0), &object.slot(object.slot_count));
    free_block(vm, object, Heap::rounded(sizeof(Closure)));
  });
}

void destroy_object(Counted* dead) {
  auto& object = *static_cast<Object*>(dead);
  Vm& vm = *object.klass().vm;
  // A weak reference must not find an object whose end has been postponed.
  if ((object.flags & Object::IsWeaklyHeld) != 0 && !say_farewell(vm, object)) return;
  vm.heap.free_nested(dead, [&] {
    if (!say_farewell(vm, object)) return;
    empty_object(object);
    free_block(vm, object, object.klass().native_bytes);
  });
}

}  // namespace minphp
