// A host holds a HostEntry whenever it calls into an engine. The outermost one starts the time limits afresh, and tells
// the engine which native stack it is on.
#pragma once

#include "vm/engine/vm.h"

namespace minphp {

class HostEntry {
 public:
  [[gnu::always_inline]] explicit HostEntry(Vm& vm) : vm_(vm) {
    if (vm.entries.depth++ > 0) [[unlikely]] {
      vm.settle();
      return;
    }
    start_afresh(vm);
    if (vm.limits.interrupted.load(std::memory_order_relaxed)) [[unlikely]] {
      vm.limits.end_budget();
    }
    vm.notice_fork();
  }
  // Takes over the entry that begin_plainly() has begun.
  struct Begun {};
  HostEntry(Vm& vm, Begun /*tag*/) : vm_(vm) {}
  HostEntry(const HostEntry&) = delete;
  HostEntry& operator=(const HostEntry&) = delete;
  ~HostEntry() { --vm_.entries.depth; }

  [[nodiscard]] bool is_outermost() const { return vm_.entries.depth == 1; }

  // The same in parts, for the quickest calls. A plain entry is the outermost, and has no interrupt or fork to see to.
  static bool would_be_plain(const Vm& vm) {
    return vm.entries.depth == 0 && !vm.limits.interrupted.load(std::memory_order_relaxed) &&
           vm.entries.forks_seen == fork_count();
  }
  [[gnu::always_inline]] static void begin_plainly(Vm& vm) {
    vm.entries.depth = 1;
    start_afresh(vm);
  }
  static void end_plainly(Vm& vm) { vm.entries.depth = 0; }

 private:
  [[gnu::always_inline]] static void start_afresh(Vm& vm) {
    ++vm.coroutines.turn;
    vm.stack_guard.enter_host_stack();
    vm.limits.time.restart();
    vm.limits.steps.left = vm.limits.steps.for_each_entry;
  }

  Vm& vm_;
};

}  // namespace minphp
