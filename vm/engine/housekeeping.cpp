#include "vm/engine/housekeeping.h"

#include <algorithm>

#include "vm/engine/code_store.h"
#include "vm/engine/vm.h"

namespace minphp {

void Housekeeping::heap_grew() {
  wants_collection = true;
  ask();
  vm_.limits.end_budget();
}

void Housekeeping::large_block_taken(std::size_t bytes) {
  constexpr std::size_t bytes_per_step = 1024;
  constexpr std::size_t worth_tidying = std::size_t{16} << 10;  // as the segments of a deep VM stack are
  vm_.limits.spend(bytes / bytes_per_step);
  has_leftovers = has_leftovers || bytes >= worth_tidying;
  if (bytes >= bytes_per_step * Limits::timed_budget_period) vm_.limits.expect_slow_steps();
}

void Housekeeping::make_room() {
  vm_.settle();
  if (vm_.destructors.are_postponed) return;
  const PostponedDestructors postponed(vm_.destructors);
  if (vm_.collector.enabled) collect_cycles(vm_);
  drop_caches();
}

void Housekeeping::drop_caches() {
  for (std::size_t index = 0; index < vm_.states.size(); ++index) vm_.states[index].drop_caches(vm_);
  if (CodeStore* code = vm_.registry.code_if_any()) code->free_all_idle();
  vm_.heap.sweep_shapes();
  vm_.stack.trim(vm_.heap);
  vm_.stack.free_spares(vm_.heap);
  vm_.heap.reclaim();
}

// Until a collection that is due has had its turn at a safe point, the heap may be a little over its limit.
void Housekeeping::check_memory() {
  Heap& heap = vm_.heap;
  const std::size_t grace = wants_collection ? std::max(heap.limit() / 8, CollectorStatus::least_allowance) : 0;
  if (heap.used() <= heap.limit() + grace && (wants_collection || !heap.is_too_scattered()) && !heap.is_starved())
    return;
  make_room();
  const bool is_over =
      heap.is_starved() ? !heap.system_has_room() : heap.used() > heap.limit() || heap.is_too_scattered();
  if (is_over) allocation_refused(Heap::granule);
}

void Housekeeping::allocation_refused(std::size_t bytes) {
  if (vm_.failures.kind == Failure::Fatal) return;
  if (bytes == SIZE_MAX) {
    vm_.fatal("Possible integer overflow in memory allocation");
    return;
  }
  Heap& heap = vm_.heap;
  const std::size_t limit = heap.limit();
  const bool is_within_limit =
      heap.used() + bytes <= limit && !heap.is_too_scattered(bytes) && heap.was_refused_by_system();
  heap.set_limit(Heap::unlimited);  // for the message
  if (limit == Heap::unlimited || is_within_limit) {
    vm_.fatal("Out of memory (allocated ", heap.used(), " bytes) (tried to allocate ", bytes, " bytes)");
  } else {
    vm_.fatal("Allowed memory size of ", limit, " bytes exhausted (tried to allocate ", bytes, " bytes)");
  }
  heap.set_limit(limit);
}

}  // namespace minphp
