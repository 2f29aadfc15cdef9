// Lazy basic-block versioning over the interpreter's own frames.
//
// A block is compiled when it is first reached, for the types that its values have then. Every value is always in its
// slot, so any instruction boundary can go back to the interpreter, and whatever has no quick form calls its handler.
#pragma once

#include "vm/engine/vm.h"

namespace minphp {

// For the interpreter, at a safe point before `pc`: counts the function's heat, and runs compiled code if it is hot.
// It gives what a handler does.
Instruction* run_if_hot(Vm& vm, Instruction* pc, bool is_carried);
// The same where C++ starts or resumes a frame.
Instruction* run_compiled(Vm& vm, Instruction* pc, bool is_carried);
// Goes on at the `native_return` of a frame that has just given an owned value and been popped.
Instruction* return_to_compiled(Vm& vm, const void* code, Tag tag, std::int64_t payload, bool is_carried);

// What machine code and its records have been charged.
std::size_t machine_code_bytes(const Vm& vm);
// All of it. What is still hot is compiled again. It runs no PHP code.
void discard_machine_code(Vm& vm);

}  // namespace minphp
