// Running bytecode.
#pragma once

#include "vm/vm.h"

namespace minphp {

// Runs the innermost frame, which is marked as an entry, from its `pc` until it has returned or unwound.
Value execute(Vm& vm);

// Runs from `pc` in the innermost frame, or unwinds if a failure is pending. It stops when an entry frame has ended,
// whose result is then in Vm::returned, or when Vm::switch_target is set.
void dispatch(Vm& vm, Instruction* pc);

// These give the instruction to go on with, in what is then the innermost frame, or null where dispatch() would stop.
// Finishes the built-in that suspended in the innermost frame.
Instruction* resume_builtin(Vm& vm, NativeFunction on_resume);
// Takes the pending failure to its handler.
Instruction* unwind(Vm& vm);
// For a budget that has run out just before `pc`.
Instruction* serve_safe_point(Vm& vm, Instruction* pc);

}  // namespace minphp
