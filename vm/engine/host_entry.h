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
    ++vm.coroutines.turn;
    vm.stack_guard.enter_host_stack();
    vm.limits.time.restart();
    vm.limits.steps.left = vm.limits.steps.for_each_entry;
    if (vm.limits.interrupted.load(std::memory_order_relaxed)) [[unlikely]] {
      vm.limits.end_budget();
    }
    vm.notice_fork();
  }
  HostEntry(const HostEntry&) = delete;
  HostEntry& operator=(const HostEntry&) = delete;
  ~HostEntry() { --vm_.entries.depth; }

  [[nodiscard]] bool is_outermost() const { return vm_.entries.depth == 1; }

 private:
  Vm& vm_;
};

}  // namespace minphp
