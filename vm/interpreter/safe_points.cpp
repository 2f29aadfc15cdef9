// Safe points
//
// When the budget (vm/engine/limits.h) has run out between two instructions, every value is in a slot and no C++ code
// holds a raw pointer. So here the engine may collect cycles, run destructors and timers' interruptions, and hand the
// thread to another strand.
#include "vm/gc/chores.h"
#include "vm/interpreter/interpreter.h"
#include "vm/scheduling/loop.h"
#include "vm/scheduling/switchboard.h"

namespace minphp {
namespace {

void serve_limits(Vm& vm) {
  SafePointWatcher* const stress = vm.probes.stress;
  if (stress != nullptr) stress->reach_safe_point();
  do_chores(vm);
  vm.output.flush_if_due();
  const bool goes_on = vm.limits.check();
  vm.limits.renew_budget();
  if (stress != nullptr) vm.limits.budget = stress->budget();
  if (Loop* loop = Loop::existing(vm); loop != nullptr && goes_on) loop->reach_safe_point();
}

}  // namespace

bool serve_safe_point_unseen(Vm& vm) {
  const bool has_chores = vm.housekeeping.is_wanted || vm.heap.used() > vm.heap.watermark();
  if (has_chores || vm.probes.stress != nullptr || vm.probes.profiler != nullptr) return false;
  serve_limits(vm);
  const Loop* const loop = Loop::existing(vm);
  return !vm.failed() && (loop == nullptr || !loop->is_due_for_preemption());
}

Instruction* serve_safe_point(Vm& vm, Instruction* pc) {
  vm.frame->pc = pc;
  serve_limits(vm);
  Loop* const loop = Loop::existing(vm);
  if (loop == nullptr || vm.failed() || !loop->is_due_for_preemption()) return pc;
  Switchboard& switchboard = *vm.coroutines.switchboard;
  if (!switchboard.has_no_native_frames() || !switchboard.reserve_carrier()) return pc;
  return switchboard.request_switch(loop->preempt(), nullptr) ? nullptr : pc;
}

}  // namespace minphp
