// The memory limit: what an engine frees as its heap grows, and what it tries before it refuses.
#include <algorithm>

#include "vm/engine/vm.h"
#include "vm/loading/code_store.h"
#include "vm/semantics/lifetime.h"

namespace minphp {

void Vm::heap_grew() {
  wants_collection_ = true;
  ask_for_housekeeping();
  end_budget();
}

void Vm::keep_house() {
  wants_housekeeping_ = false;
  run_postponed_destructors(*this);
  if (CodeStore* code = registry.code_if_any()) code->sweep_if_due();
  for (std::size_t index = 0; index < states.size(); ++index) states[index].keep_house(*this);
  if (!wants_collection_ && heap.used() <= heap.watermark()) return;
  if (heap.used() > heap.watermark() || heap.used() > heap.limit() || heap.is_starved()) {
    if (collector.enabled && heap.used() > heap.limit()) collector.next_full_at = 0;
    collector.enabled && !collector.running ? collect_as_planned(*this) : plan_collection(*this);
  }
  if (heap.grows_wastefully()) heap.reclaim();
  wants_collection_ = false;
}

// What the call has left behind goes now, as an idle engine reaches no safe point.
void Vm::keep_house_after_entry(bool was_stopped) {
  if (was_stopped) {
    run_postponed_destructors(*this);
    if (heap.used() > heap.limit() / 2) make_room();
  } else if (wants_housekeeping_) {
    keep_house();
  }
  stack.trim(heap);
  if (was_stopped || heap.is_wasteful()) heap.reclaim();
}

void Vm::make_room() {
  if (postpones_destructors) return;
  const PostponedDestructors postponed(*this);
  if (collector.enabled) collect_cycles(*this);
  drop_caches();
}

void Vm::drop_caches() {
  for (std::size_t index = 0; index < states.size(); ++index) states[index].drop_caches(*this);
  if (CodeStore* code = registry.code_if_any()) code->free_all_idle();
  stack.trim(heap);
  stack.free_spares(heap);
  heap.reclaim();
}

// Until a collection that is due has had its turn at a safe point, the heap may be a little over its limit.
void Vm::check_memory() {
  const std::size_t grace = wants_collection_ ? std::max(heap.limit() / 8, CollectorStatus::least_allowance) : 0;
  const auto is_over = [this](std::size_t by) { return heap.used() > heap.limit() + by || heap.is_too_scattered(); };
  if (heap.used() <= heap.limit() + grace && (wants_collection_ || !heap.is_too_scattered()) && !heap.is_starved())
    return;
  make_room();
  if (heap.is_starved() ? !heap.system_has_room() : is_over(0)) allocation_refused(Heap::granule);
}

void Vm::allocation_refused(std::size_t bytes) {
  if (failure == Failure::Fatal) return;
  if (bytes == SIZE_MAX) {
    fatal("Possible integer overflow in memory allocation");
    return;
  }
  const std::size_t limit = heap.limit();
  const bool is_within_limit =
      heap.used() + bytes <= limit && !heap.is_too_scattered(bytes) && heap.was_refused_by_system();
  heap.set_limit(Heap::unlimited);  // for the message
  if (limit == Heap::unlimited || is_within_limit) {
    fatal("Out of memory (allocated ", heap.used(), " bytes) (tried to allocate ", bytes, " bytes)");
  } else {
    fatal("Allowed memory size of ", limit, " bytes exhausted (tried to allocate ", bytes, " bytes)");
  }
  heap.set_limit(limit);
}

}  // namespace minphp
