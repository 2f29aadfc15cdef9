// Running bytecode.
#pragma once

#include "vm/engine/vm.h"

namespace minphp {

// Runs the innermost frame, which is marked as an entry, from its `pc` until it has returned or unwound.
Value execute(Vm& vm);
// The rest of that, once compiled code has given `pc`.
Value finish_executing(Vm& vm, Instruction* pc);

// execute() for a frame of `function` that is at its start.
[[gnu::always_inline]] inline Value execute_call(Vm& vm, const Function& function) {
  if (function.compiled_entry == nullptr || vm.native_stack_is_low() || !vm.tick()) return execute(vm);
  Instruction* pc = vm.enter_compiled(&vm, vm.frame, function.compiled_entry, false);
  return pc == nullptr && vm.switch_target == nullptr ? std::move(vm.returned) : finish_executing(vm, pc);
}

// Runs from `pc` in the innermost frame, or unwinds if a failure is pending. It stops when an entry frame has ended,
// whose result is then in Vm::returned, or when Vm::switch_target is set. `is_carried` says that nothing but a
// carrier's loop is beneath it, so that it may also go on in other coroutines.
void dispatch(Vm& vm, Instruction* pc, bool is_carried = false);

// These give the instruction to go on with, in what is then the innermost frame, or null where dispatch() would stop.
// Finishes the built-in that suspended in the innermost frame.
Instruction* resume_builtin(Vm& vm, NativeFunction on_resume);
// Takes the pending failure to its handler.
Instruction* unwind(Vm& vm);
// For a budget that has run out just before `pc`.
Instruction* serve_safe_point(Vm& vm, Instruction* pc);

}  // namespace minphp
