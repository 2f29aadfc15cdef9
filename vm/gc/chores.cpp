#include "vm/gc/chores.h"

#include "vm/engine/code_store.h"
#include "vm/gc/collector.h"
#include "vm/semantics/lifetime.h"

namespace minphp {
namespace {

void collect_if_allowed(Vm& vm) {
  CollectorStatus& collector = vm.collector;
  if (collector.enabled && vm.heap.used() > vm.heap.limit()) collector.next_full_at = 0;
  if (collector.enabled && !collector.running) {
    collect_as_planned(vm);
  } else {
    plan_collection(vm);
  }
}

void keep_house(Vm& vm) {
  Heap& heap = vm.heap;
  vm.housekeeping.is_wanted = false;
  run_postponed_destructors(vm);
  if (CodeStore* code = vm.registry.code_if_any()) code->sweep_if_due();
  for (std::size_t index = 0; index < vm.states.size(); ++index) vm.states[index].keep_house(vm);
  if (!vm.housekeeping.wants_collection && heap.used() <= heap.watermark()) return;
  if (heap.used() > heap.watermark() || heap.used() > heap.limit() || heap.is_starved()) collect_if_allowed(vm);
  if (heap.grows_wastefully()) heap.reclaim();
  vm.housekeeping.wants_collection = false;
}

}  // namespace

void do_chores(Vm& vm) {
  const Heap& heap = vm.heap;
  if (vm.housekeeping.is_wanted || heap.used() > heap.watermark()) keep_house(vm);
  // After much has been freed, garbage must not be left to fill all of that again.
  if (heap.used() + CollectorStatus::most_allowance < heap.watermark() / 4) plan_collection(vm);
}

void do_chores_after_entry(Vm& vm, bool was_stopped) {
  Heap& heap = vm.heap;
  if (was_stopped) {
    run_postponed_destructors(vm);
    if (heap.used() > heap.limit() / 2) vm.housekeeping.make_room();
  } else if (vm.housekeeping.is_wanted) {
    keep_house(vm);
  }
  vm.stack.trim(heap);
  if (was_stopped || heap.is_wasteful()) heap.reclaim();
}

}  // namespace minphp
