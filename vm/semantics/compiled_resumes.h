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

// Whether jump_into() applies: not while there is no code to go on with, or a look at the limits is due. A
// function whose code has been discarded is no longer hot, though its generators may still have their doors.
[[gnu::always_inline]] inline bool can_jump_into(const Vm& vm, const Generator* running) {
  return running != nullptr && running->resume_code != nullptr && running->frame().function->is_hot &&
         vm.limits.budget > 1;
}

// `running` is leaf_at_yield(driver), and `sent` is borrowed. What this gives is for finish_executing().
[[gnu::always_inline]] inline Instruction* jump_into(Vm& vm, Generator& running, Generator& driver, RawValue sent) {
  --vm.limits.budget;
  vm.probes.count_php_entry();
  const void* const door = running.resume_code;
  Frame& frame = enter_generator(vm, running, driver, vm.frame);
  frame.flags |= Frame::IsEntry;
  return static_cast<Instruction*>(
      vm.machine_code.enter(&vm, door, false, reinterpret_cast<std::uintptr_t>(&frame), sent.tag, sent.payload));
}

}  // namespace minphp
