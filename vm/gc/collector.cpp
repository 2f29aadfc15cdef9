// When to collect, and what to do with the garbage. garbage_finder.cpp finds it.
#include "vm/gc/collector.h"

#include <algorithm>
#include <vector>

#include "vm/gc/garbage_finder.h"
#include "vm/scheduling/fiber.h"
#include "vm/semantics/calls.h"
#include "vm/semantics/instances.h"
#include "vm/semantics/lifetime.h"
#include "vm/semantics/weak_table.h"

namespace minphp {
namespace {

Object* as_object(Counted* node) { return node->kind == Counted::Kind::Object ? static_cast<Object*>(node) : nullptr; }

// The objects whose destructors are due, and the coroutine that is to run them.
struct DestructorQueue : LastingState {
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
    queue.fiber_body = vm.registry.make_builtin("gc_destructor_fiber()", [](Vm& engine, Frame& /*frame*/) {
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
  if (queue.next == before && vm.failures.kind == Failure::Exception) vm.take_failure();
  vm.restore_failure(std::move(earlier));
  return queue.next > before;
}

void make_young_again(Vm& vm, Counted& node) {
  node.standing = Counted::Young;
  if (const Object* object = as_object(&node)) vm.objects.list_young(object->id);
  if (node.kind == Counted::Kind::Reference) vm.heap.references.list_young(static_cast<Reference&>(node).value.extra());
}

// False if there were none to run. If there were, they may have changed what is garbage.
bool run_destructors(Vm& vm, const std::vector<Counted*>& garbage, Reach reach) {
  auto& queue = vm.state<DestructorQueue>();
  for (Counted* node : garbage) {
    if (Object* object = as_object(node); object != nullptr && awaits_destructor(*object))
      queue.objects.emplace_back(object);
  }
  if (queue.objects.empty()) return false;
  vm.collector.births.sort(queue.objects);
  // The next round must look at all of it again.
  for (Counted* node : garbage) {
    if (reach == Reach::Young) {
      make_young_again(vm, *node);
    } else {
      suspect_if_watched(*node);
    }
  }
  bool uses_fibers = current_fiber(vm) != nullptr && vm.coroutines.switch_blockers == 0;
  while (uses_fibers && queue.next < queue.objects.size() && vm.failures.kind < Failure::Exit)
    uses_fibers = drain_in_new_fiber(vm, queue);
  while (queue.next < queue.objects.size()) drain_queue(vm);
  queue.runner = nullptr;
  queue.next = 0;
  queue.objects = {};
  return true;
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

// Near the limit collections come closer together, but not so close that they would be all that a script does.
std::size_t within_limit(const Heap& heap, std::size_t growth) {
  return heap.used() + std::min(growth, std::max(heap.room() / 2, heap.used() / 16));
}

std::size_t collect(Vm& vm, Reach reach) {
  CollectorStatus& collector = vm.collector;
  if (std::exchange(collector.running, true)) return 0;
  const std::size_t before = vm.heap.used();
  // Destructors can make new garbage with destructors without end. As in PHP, they get two rounds.
  int destructor_rounds = vm.destructors.are_postponed ? 0 : 2;
  Findings findings = find_garbage(vm, reach, destructor_rounds == 0);
  while (destructor_rounds > 0 && run_destructors(vm, findings.garbage, reach))
    findings = find_garbage(vm, reach, --destructor_rounds == 0);
  collector.births.begin_generation();
  const std::size_t freed = free_garbage(vm, findings.garbage);
  collector.running = false;
  ++collector.runs;
  collector.collected += static_cast<std::int64_t>(freed);

  const bool has_paid = vm.heap.used() + (collector.allowance / 4) < before;
  collector.allowance =
      has_paid ? CollectorStatus::least_allowance : std::min(2 * collector.allowance, CollectorStatus::most_allowance);
  if (reach != Reach::Young) {
    constexpr std::size_t bytes_for_each_suspect = 512;
    collector.next_full_at =
        within_limit(vm.heap, has_paid ? findings.bytes_seen_again / 4 : findings.bytes_seen_again * 2);
    collector.suspects_for_full = findings.bytes_seen_again / bytes_for_each_suspect;
  }
  plan_collection(vm);
  return freed;
}

}  // namespace

std::size_t collect_cycles(Vm& vm) { return collect(vm, Reach::Suspects); }

void collect_as_planned(Vm& vm) {
  // Only a full collection empties the lists of suspects, on which a number that is used again may stand many times.
  const bool lists_are_long =
      vm.objects.suspect_count() > vm.objects.last() || vm.heap.references.suspect_count() > vm.heap.references.last();
  // While garbage keeps coming, the suspects are taken in batches, so that they do not add up to one long pause.
  constexpr std::size_t smallest_batch = 50'000;
  const CollectorStatus& collector = vm.collector;
  const bool has_batch = collector.allowance == CollectorStatus::least_allowance &&
                         count_suspects(vm) >= std::max(smallest_batch, collector.suspects_for_full);
  const bool is_full = vm.heap.used() >= collector.next_full_at || lists_are_long || has_batch;
  collect(vm, is_full ? Reach::Suspects : Reach::Young);
}

void plan_collection(Vm& vm) {
  CollectorStatus& collector = vm.collector;
  collector.next_full_at = std::min(collector.next_full_at, within_limit(vm.heap, vm.heap.used()));
  vm.heap.set_watermark(within_limit(vm.heap, collector.allowance));
}

std::size_t count_suspects(const Vm& vm) {
  const Heap& heap = vm.heap;
  return vm.objects.suspect_count() + heap.references.suspect_count() + heap.suspect_arrays.size() +
         heap.suspect_managed.size();
}

}  // namespace minphp
