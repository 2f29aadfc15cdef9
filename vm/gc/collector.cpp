// Trial deletion over every object and reference. Counting keeps no list of suspects, so it stays as cheap as it can
// be; in exchange a collection costs as much as the heap is large, and runs only when that has grown in proportion.
#include "vm/gc/collector.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "vm/classes/fiber.h"
#include "vm/gc/weak_table.h"
#include "vm/objects/lifetime.h"

namespace minphp {
namespace {

enum Colour : std::uint8_t { Alive, Suspect };

template <typename Visit>
void for_each_owned(Counted& owner, Visit visit) {
  struct Adapter final : Tracer {
    explicit Adapter(Visit& function) : each(function) {}
    void visit(Counted& owned) override {
      if (owned.kind != Counted::Kind::String) each(owned);
    }
    Visit& each;
  } tracer(visit);
  const auto visit_value = [&](const Value& value) {
    if (value.is_counted() && !value.is_string()) visit(*value.counted());
  };
  if (owner.kind == Counted::Kind::Array) {
    const auto& array = static_cast<ArrayData&>(owner);
    for (std::uint32_t position = 0; position < array.end_position(); ++position) visit_value(array.value_at(position));
  } else if (owner.kind == Counted::Kind::Object) {
    auto& object = static_cast<Object&>(owner);
    if ((object.flags & Object::IsEmptied) != 0) return;
    for (const Value& slot : object.slots()) visit_value(slot);
    tracer(object.dynamic_properties);
    if (const NativeState* state = object.native_state()) state->trace(tracer);
  } else if (owner.kind == Counted::Kind::Reference) {
    visit_value(static_cast<Reference&>(owner).value);
  } else {
    static_cast<Managed&>(owner).trace(tracer);
  }
}

class GarbageFinder {
 public:
  explicit GarbageFinder(Vm& vm) : vm_(vm) {}

  std::vector<Counted*> find() {
    gather_weak_values();
    suspect_all(vm_.objects);
    suspect_all(vm_.heap.references);
    for (const WeakValue& weak : weak_values_) suspect(*weak.value);
    for (std::size_t i = 0; i < suspects_.size(); ++i) {
      for_each_owned(*suspects_[i], [this](Counted& owned) {
        suspect(owned);
        --owned.count;
      });
    }
    for (const WeakValue& weak : weak_values_) --weak.value->count;

    // What still has a count is held from outside.
    for (Counted* each : suspects_) {
      if (each->count > 0) revive(*each);
    }
    revive_weak_values();

    std::erase_if(suspects_, [](const Counted* each) { return each->colour == Alive; });
    for (const auto& [awaited, weak] : doubtful_) ++weak.value->count;
    for (Counted* garbage : suspects_) {
      garbage->colour = Alive;
      for_each_owned(*garbage, [](Counted& owned) { ++owned.count; });
    }
    return std::move(suspects_);
  }

 private:
  // A WeakMap's value, which lives only while both the map and the key do.
  struct WeakValue {
    const Object* map;
    const Object* key;
    Counted* value;
  };

  void gather_weak_values() {
    const WeakTable* table = vm_.states.find<WeakTable>();
    if (table == nullptr) return;
    for (const auto& [key, holders] : table->entries()) {
      for (const WeakHolder* holder : holders) {
        const Value* value = holder->value_under(*key);
        if (value != nullptr && value->is_counted() && !value->is_string())
          weak_values_.push_back({&holder->owner(), key, value->counted()});
      }
    }
  }

  // One without a count is in the middle of being freed.
  template <typename T>
  void suspect_all(const SlotTable<T>& table) {
    for (std::uint32_t number = 1; number <= table.last(); ++number) {
      if (T* each = table.at(number); each != nullptr && each->count > 0) suspect(*each);
    }
  }

  void suspect(Counted& node) {
    if (std::exchange(node.colour, Suspect) == Alive) suspects_.push_back(&node);
  }

  void revive(Counted& first) {
    if (std::exchange(first.colour, Alive) == Suspect) waiting_.push_back(&first);
    while (!waiting_.empty()) {
      Counted& next = *waiting_.back();
      waiting_.pop_back();
      while (!doubtful_.empty() && doubtful_.contains(&next)) weak_values_.push_back(doubtful_.extract(&next).mapped());
      for_each_owned(next, [this](Counted& owned) {
        ++owned.count;
        if (std::exchange(owned.colour, Alive) == Suspect) waiting_.push_back(&owned);
      });
    }
  }

  // One value may be the key of the next, so each waits for what it needs instead of being asked again and again.
  void revive_weak_values() {
    while (!weak_values_.empty()) {
      const WeakValue weak = weak_values_.back();
      weak_values_.pop_back();
      if (weak.map->colour != Alive || weak.key->colour != Alive) {
        doubtful_.emplace(weak.map->colour != Alive ? weak.map : weak.key, weak);
      } else {
        ++weak.value->count;
        revive(*weak.value);
      }
    }
  }

  Vm& vm_;
  std::vector<Counted*> suspects_;
  std::vector<Counted*> waiting_;
  std::vector<WeakValue> weak_values_;
  std::unordered_multimap<const Counted*, WeakValue> doubtful_;  // by the map or key that is not yet known to be alive
};

Object* as_object(Counted* node) { return node->kind == Counted::Kind::Object ? static_cast<Object*>(node) : nullptr; }

// The objects whose destructors are due, and the coroutine that is to run them.
struct DestructorQueue : ModuleState {
  std::vector<ObjectRef> objects;
  std::size_t next = 0;
  const Coroutine* runner = nullptr;
  Function* fiber_body = nullptr;
};

// It stops at a failure, which a later destructor could otherwise take with it into a suspension.
void drain_queue(Vm& vm) {
  auto& queue = vm.state<DestructorQueue>();
  const Coroutine* const self = queue.runner = &vm.coroutine();
  while (queue.runner == self && queue.next < queue.objects.size()) {
    const ObjectRef object = queue.objects[queue.next++];
    if (awaits_destructor(*object)) run_destructor(vm, *object);
    if (vm.failed()) return;
  }
}

// As in PHP, a destructor that calls Fiber::suspend() keeps only a fiber made for the purpose, and the collection goes
// on in another. False if the fiber could not start.
bool drain_in_new_fiber(Vm& vm, DestructorQueue& queue) {
  if (queue.fiber_body == nullptr) {
    queue.fiber_body = vm.registry.make_native("gc_destructor_fiber()", [](Vm& engine, Frame& /*frame*/) {
      drain_queue(engine);
      return Value(nullptr);
    });
  }
  const std::size_t before = queue.next;
  PendingFailure earlier = vm.take_failure();
  const ObjectRef fiber = instantiate(vm, "Fiber");
  fiber->state<Fiber>().body = Callable(*queue.fiber_body);
  call_method(vm, *fiber, "start");
  queue.runner = nullptr;
  if (queue.next == before && vm.failure == Failure::Exception) vm.take_failure();
  vm.restore_failure(std::move(earlier));
  return queue.next > before;
}

// False if there were none to run. If there were, they may have changed what is garbage.
bool run_destructors(Vm& vm, const std::vector<Counted*>& garbage) {
  auto& queue = vm.state<DestructorQueue>();
  for (Counted* node : garbage) {
    if (Object* object = as_object(node); object != nullptr && awaits_destructor(*object))
      queue.objects.emplace_back(object);
  }
  bool uses_fibers = current_fiber(vm) != nullptr && vm.switch_blockers == 0;
  while (uses_fibers && queue.next < queue.objects.size() && vm.failure < Failure::Exit)
    uses_fibers = drain_in_new_fiber(vm, queue);
  while (queue.next < queue.objects.size()) drain_queue(vm);
  queue.runner = nullptr;
  queue.next = 0;
  return !std::exchange(queue.objects, {}).empty();
}

std::size_t free_garbage(Vm& vm, const std::vector<Counted*>& garbage) {
  std::vector<Ref<Counted>> knots;
  std::size_t count = 0;
  for (Counted* node : garbage) {
    if (node->kind == Counted::Kind::Object || node->kind == Counted::Kind::Array) ++count;
    if (node->kind == Counted::Kind::Object || node->kind == Counted::Kind::Reference) knots.emplace_back(node);
  }
  for (const Ref<Counted>& knot : knots) {
    Object* object = as_object(knot.get());
    if (object == nullptr) continue;
    // A table of dynamic properties is part of its object.
    if (object->dynamic_properties && object->dynamic_properties->is_unique()) --count;
    if ((object->flags & Object::IsWeaklyHeld) != 0) vm.state<WeakTable>().object_freed(*object);
  }
  for (const Ref<Counted>& knot : knots) {
    if (Object* object = as_object(knot.get())) {
      empty_object(*object);
    } else {
      static_cast<Reference&>(*knot).value = nullptr;
    }
  }
  return count;
}

}  // namespace

std::size_t collect_cycles(Vm& vm) {
  if (std::exchange(vm.collector.running, true)) return 0;
  // Destructors can make new garbage with destructors without end; what is left then waits for the next collection.
  constexpr int most_rounds = 4;
  std::size_t freed = 0;
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<Counted*> garbage = GarbageFinder(vm).find();
    if (run_destructors(vm, garbage)) continue;
    freed = free_garbage(vm, garbage);
    break;
  }
  vm.collector.running = false;
  ++vm.collector.runs;
  vm.collector.collected += static_cast<std::int64_t>(freed);
  return freed;
}

}  // namespace minphp
