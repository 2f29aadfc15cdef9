// The bytecode verifier
//
// The interpreter and the JIT check nothing about the code that they run: an operand is an offset that is added to a
// pointer, and a temporary is overwritten without a look at what it held. A fault in the compiler would therefore show
// as a leak or a stray write, far from its cause. The verifier checks what they take on trust, and builds with
// assertions run it on every file that the compiler makes. It is no defence against scripts, which cannot supply
// bytecode.
//
// It works from the rows of opcodes.def, in two passes over each function:
//
// 1. The shape (verifier.cpp). Instructions fill the code exactly, and the last does not fall off the end. Each operand
//    is what its OperandType allows, and lies within the frame, the constants or the file's tables. Jumps and regions
//    meet instructions at their first words, and regions nest. Instructions that the VM runs as a pair stand together.
// 2. The temporaries (temporary_flow.h), along every path, those of exceptions included.
#pragma once

#include <optional>
#include <string>

#include "lang/bytecode/compiled_file.h"

namespace minphp {

// The first thing that is wrong with a function as the compiler has made it, such as "12: Add: B is outside the frame".
std::optional<std::string> find_flaw(const FunctionCode& function);

// For an assertion. It prints a flaw, with the function's instructions, to standard error.
bool passes_verifier(const CompiledFile& file);

}  // namespace minphp
