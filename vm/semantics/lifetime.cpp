#include "vm/semantics/lifetime.h"

#include <deque>

#include "vm/semantics/calls.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/generator.h"
#include "vm/semantics/references.h"
#include "vm/semantics/resolution.h"
#include "vm/semantics/weak_table.h"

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
  vm.objects.remove(object.id, object);
  vm.heap.free(reinterpret_cast<char*>(&object) - state_bytes,
               state_bytes + sizeof(Object) + (object.slot_count * sizeof(Value)));
}

// A destructor that frees the next link of a chain runs that link's destructor inside itself, as on PHP. Where the
// native stack would not last, the link waits here until the outermost destructor has returned.
struct DestructorBacklog : ScratchState {
  std::deque<ObjectRef> objects;
  std::size_t nested = 0;  // the destructors that were running when each of those had to wait, added up
};

bool owns_coroutine(const Object& object) {
  const StateType* type = object.klass().state_type;
  return type != nullptr && type->owns_coroutine;
}

bool must_wait(Vm& vm, Object& object) {
  // A fiber's end keeps a whole native stack.
  constexpr std::uint32_t deepest_fiber = 100;
  constexpr std::uint32_t shallow = 4;
  constexpr std::size_t room_for_a_destructor = std::size_t{24} << 10;
  if (vm.destructors.are_postponed) return true;
  const std::uint32_t depth = vm.context().destructor_depth;
  if (depth < shallow) return false;
  const bool is_fiber = owns_coroutine(object);
  if (!vm.destructors.are_enabled && !is_fiber) return false;
  if (!vm.stack_guard.is_low(room_for_a_destructor) && !(is_fiber && depth >= deepest_fiber)) return false;
  // Destructors that make the next link themselves would never end. A chain that was there before has no more links
  // than the engine has objects, so past that the stack is left to overflow. Siblings do not make a chain longer.
  auto& backlog = vm.state<DestructorBacklog>();
  if (backlog.objects.empty()) backlog.nested += depth;
  return backlog.nested <= std::size_t{2} * vm.objects.last() || object.klass().magic.destructor == nullptr;
}

// Runs the destructor if one is due, and tells the weak references. False if the object has a new owner.
bool announce_end(Vm& vm, Object& object) {
  if (awaits_destructor(object)) {
    object.count = 1;
    if (must_wait(vm, object)) [[unlikely]] {
      vm.state<DestructorBacklog>().objects.push_back(ObjectRef::adopt(&object));
      vm.destructors.have_backlog = true;
      vm.housekeeping.ask();
      return false;
    }
    run_destructor(vm, object);
    if (--object.count != 0) {
      suspect_if_watched(object);
      return false;
    }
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
  ObjectRef object = ObjectRef::adopt(allocate_with_defaults(vm, klass, klass.state_bytes));
  CodeUnit::hold(klass.unit);
  if (klass.state_type != nullptr) {
    // The collector must not look at a state that is half made.
    object->flags |= Object::IsEmptied;
    klass.state_type->construct(vm, object->builtin_state());
    object->flags &= ~Object::IsEmptied;
  }
  return object;
}

bool awaits_destructor(const Object& object) {
  const Class& klass = object.klass();
  return (object.flags & Object::SkipsDestructor) == 0 &&
         (klass.magic.destructor != nullptr || (klass.state_type != nullptr && klass.state_type->finalize != nullptr));
}

void run_destructor(Vm& vm, Object& object) {
  object.flags |= Object::SkipsDestructor;
  // A fiber may have native frames, and generators that point into it, so it always unwinds.
  if (!vm.destructors.are_enabled && !owns_coroutine(object)) return;
  vm.settle();
  const Class& klass = object.klass();
  PendingFailure pending = vm.take_failure();
  Heap::FreeNesting nesting = vm.heap.exchange_nesting({});
  std::uint32_t& depth = vm.context().destructor_depth;
  ++depth;
  ++vm.destructors.run_count;
  ++vm.machine_code.pins;  // A frame that is returning is on no stack while its variables are released.
  if (klass.magic.destructor != nullptr) call_destructor(vm, object, *klass.magic.destructor);
  if (klass.state_type != nullptr && klass.state_type->finalize != nullptr) klass.state_type->finalize(vm, object);
  --depth;
  if (vm.destructors.have_backlog) [[unlikely]] {
    run_postponed_destructors(vm);
  }
  --vm.machine_code.pins;
  vm.heap.exchange_nesting(std::move(nesting));
  vm.restore_failure(std::move(pending));
}

void run_postponed_destructors(Vm& vm) {
  if (!vm.destructors.have_backlog || vm.destructors.are_postponed || vm.context().destructor_depth > 0) return;
  auto& backlog = vm.state<DestructorBacklog>();
  // So that those destructors do not each begin a loop of their own.
  std::uint32_t& depth = vm.context().destructor_depth;
  ++depth;
  while (!backlog.objects.empty()) {
    ObjectRef next = std::move(backlog.objects.front());
    backlog.objects.pop_front();
    next = nullptr;
    vm.tick();
  }
  --depth;
  backlog.nested = 0;
  vm.destructors.have_backlog = false;
}

void destroy_builtin_state(Object& object) {
  if ((object.flags & Object::IsEmptied) != 0) return;
  object.flags |= Object::IsEmptied | Object::SkipsDestructor;
  if (BuiltinState* state = object.builtin_state()) state->~BuiltinState();
}

void release_properties_of(Object& object) { release_properties(object); }

[[gnu::flatten]] void empty_object(Object& object) {
  if ((object.flags & Object::IsEmptied) != 0) return;
  destroy_builtin_state(object);
  release_properties(object);
}

void destroy_plain_object(Counted* dead) {
  auto& object = *static_cast<Object*>(dead);
  Vm& vm = *object.klass().vm;
  if ((object.flags & Object::IsWeaklyHeld) != 0) [[unlikely]] {
    announce_end(vm, object);
  }
  vm.heap.free_nested(dead, [&] {
    release_properties(object);
    free_block(vm, object, 0);
  });
}

// Most hold nothing more by now, or nothing but numbers, and have no finally block to run.
void Generator::destroy_instance(Counted* dead) {
  auto& object = *static_cast<Object*>(dead);
  if ((object.flags & Object::IsEmptied) != 0) return destroy_object(dead);
  Vm& vm = *object.klass().vm;
  Generator& generator = object.state<Generator>();
  const std::uint32_t walk_id = std::exchange(generator.walk_id, 0);
  Tag held = generator.value.tag() | generator.current_key.tag() | generator.result.tag();
  if (!generator.is_finished()) {
    held |= generator.leaf == &generator && generator.claimant == &generator ? 0 : tag::counted;
    for (const Value& slot : object.slots()) held |= slot.tag();
  }
  if ((object.flags & (Object::IsWeaklyHeld | Object::SkipsDestructor)) != Object::SkipsDestructor) {
    destroy_object(dead);
  } else if ((held & tag::counted) != 0 || generator.frame().has(Frame::HasClosure | Frame::HasExtras)) {
    vm.heap.free_nested(dead, [&] {
      object.flags |= Object::IsEmptied;
      generator.~Generator();
      free_block(vm, object, Heap::rounded(sizeof(Generator)));
    });
  } else {
    free_block(vm, object, Heap::rounded(sizeof(Generator)));
  }
  if (walk_id != 0) vm.objects.remove(walk_id);
}

void Closure::destroy_instance(Counted* dead) {
  auto& object = *static_cast<Object*>(dead);
  if ((object.flags & (Object::IsWeaklyHeld | Object::IsEmptied)) != 0) return destroy_object(dead);
  Vm& vm = *object.klass().vm;
  vm.heap.free_nested(dead, [&] {
    object.flags |= Object::IsEmptied;
    object.state<Closure>().receiver = {};
    release_slots(&object.slot(0), &object.slot(object.slot_count));
    CodeUnit::release(object.state<Closure>().function->unit);
    free_block(vm, object, Heap::rounded(sizeof(Closure)));
  });
}

void destroy_object(Counted* dead) {
  auto& object = *static_cast<Object*>(dead);
  Vm& vm = *object.klass().vm;
  // A weak reference must not find an object whose end has been postponed.
  if ((object.flags & Object::IsWeaklyHeld) != 0 && !announce_end(vm, object)) return;
  vm.heap.free_nested(dead, [&] {
    if (!announce_end(vm, object)) return;
    empty_object(object);
    const Class& klass = object.klass();
    free_block(vm, object, klass.state_bytes);
    CodeUnit::release(klass.unit);
  });
}

}  // namespace minphp
