// Calls that serve an instruction
//
// `$object[$key]`, `$object->missing`, `foreach ($aggregate as ...)` and their like may mean a call of the script's own
// method. Where that call is all there is to it, the handler pushes the method's frame and stays in the dispatch loop,
// as a call instruction does. The frame has the flag ServesInstruction, and when it returns, finish_instruction() does
// what the instruction has left to do.
//
// The forms that need more, such as `$object[$key] .= $text`, make their calls from C++; see vm/semantics.
//
// Each function here gives the method's first instruction. It gives null, with nothing done, if it does not apply.
#pragma once

#include "vm/interpreter/site.h"

namespace minphp {

// For GetElement, JumpIfElement, AssignElement, PushElement and UnsetElement on an ArrayAccess.
Instruction* serve_element(const Site& site);
// For GetProperty, JumpIfProperty, AssignProperty and UnsetProperty, by a magic method or a hook. For a built-in
// property it does all the work, and gives the next instruction.
Instruction* serve_property(const Site& site);
// For Echo, and a Cast to a string.
Instruction* serve_string(const Site& site);
// For IterateStart on an IteratorAggregate, which waits in A meanwhile. As on PHP, so do the `outer` ones that have led
// to it: A is then a list of the aggregate and of what A was before.
Instruction* serve_walk(const Site& site, Object& aggregate, const Value& outer);

// Goes on in the instruction that a frame with `flags` has served, and gives what a handler does.
Instruction* finish_instruction(const Site& site, std::uint32_t flags, Value result);
// The rest of an IterateStart, given what getIterator() has returned.
Instruction* continue_walk(const Site& site, Value inner);

}  // namespace minphp
