// Resuming a generator from C++ straight into its machine code, as compiled code does; see
// vm/jit/translate/resuming.cpp.
#pragma once

#include "vm/semantics/generator.h"

namespace minphp {

// The end of the driver's chain, if it stands at a yield of its own. Otherwise null.
[[gnu::always_inline]] inline Generator* leaf_at_yield(const Generator& driver) {
  Generator* const leaf = driver.leaf;
  return leaf != nullptr && leaf->status == Generator::Status::Suspended && leaf->delegate == nullptr ? leaf : nullptr;
}

// Runs the chain to its next yield or its end. `sent` is borrowed. False, with nothing done, if the generator has
// no code to go on with, or a look at the limits is due.
[[gnu::always_inline]] inline bool resume_compiled(Vm& vm, Generator& driver, const Value& sent) {
  Generator* const running = leaf_at_yield(driver);
  if (running == nullptr || running->resume_code == nullptr || vm.limits.budget <= 1 || vm.stack_guard.is_low())
      [[unlikely]] {
    return false;
  }
  --vm.limits.budget;
  vm.probes.count_php_entry();
  const void* const door = running->resume_code;
  Frame& frame = enter_generator(vm, *running, driver, vm.frame);
  frame.flags |= Frame::IsEntry;
  void* const pc =
      vm.machine_code.enter(&vm, door, false, reinterpret_cast<std::uintptr_t>(&frame), sent.tag(), sent.as_int());
  if (pc != nullptr || vm.coroutines.switch_target != nullptr) [[unlikely]] {
    finish_executing(vm, static_cast<Instruction*>(pc));
  }
  return true;
}

}  // namespace minphp
