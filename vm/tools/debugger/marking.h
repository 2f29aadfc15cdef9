// Marking code for a debugger (see vm/engine/watcher.h), and where lines start
//
// A breakpoint or a step stops only where a line *starts*: at the first instruction that has the line in its function,
// and at the test of a loop, which the compiler puts after the body. Later instructions of a line do not count. So a
// call whose arguments take several lines is one hit. The jump that ends a branch is none, though it has the line of
// the branch's last statement.
#pragma once

#include <cstdint>
#include <vector>

#include "lang/bytecode/opcode.h"
#include "vm/engine/vm.h"
#include "vm/engine/watcher.h"

namespace minphp::debugging {

// Sends all code to the watcher, which hears of each function that is prepared already, and last of those
// that are surely their file's newest code. The JIT is off meanwhile. It
// gives the JIT's mode, for stop_watching().
JitMode start_watching(Vm& vm, Watcher& watcher);
void stop_watching(Vm& vm, JitMode jit);
// For Watcher::prepared().
void mark(Function& function);

// The lines that start anywhere in the file, in order.
std::vector<std::uint32_t> lines_with_code(const CompiledFile& file);
// Whether the compiler has put it in for the engine's sake. Nothing stops there.
constexpr bool is_bookkeeping(Op op) { return op == Op::MakeGenerator || op == Op::CountStep; }
// The first instruction of the function that is not such.
const Instruction* body_of(const Function& function);
// The loop's test that this instruction is about to jump to, if it opens a loop and is on the same line. Or null.
const Instruction* test_opened_by(const Function& function, Instruction* pc);
// Whether the instruction before has left this one a pointer into a value, so that no other code may run first.
bool awaits_place(const Frame& frame, const Instruction& pc);

}  // namespace minphp::debugging
