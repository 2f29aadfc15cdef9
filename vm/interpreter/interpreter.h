// The interpreter
//
// Every instruction has a general handler (handlers.h), which decodes its operands and calls on vm/semantics. The
// dispatch loop in interpreter.cpp has quick cases for the common instructions on the common types, and goes to the
// handler for all else. Compiled code falls back on the same handlers.
//
// A call from PHP code pushes a frame and stays in the loop, as do `include` and resuming a generator. Only a call from
// C++ starts another loop. The ways in, execute() and dispatch(), are declared in vm/engine/upcalls.h.
#pragma once

#include "vm/engine/vm.h"

namespace minphp {

// Takes the pending failure to its catch or finally block, popping frames on the way. It gives the instruction to go on
// with, or null if an entry frame has been popped.
Instruction* unwind(Vm& vm);
// Does the work of a safe point as far as that needs no frames. False if serve_safe_point() must follow.
bool serve_safe_point_unseen(Vm& vm);

}  // namespace minphp
