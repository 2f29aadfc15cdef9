// A call from an instruction, once its callee is known. Each gives what a handler does.
#pragma once

#include "vm/interpreter/listed_calls.h"

namespace minphp {

// With the instruction's list of operands. `flags` are the new frame's.
// With Frame::IsConstructing, the callee may have only a receiver: an object without a constructor.
Instruction* call_listed(const Site& site, Callable callee, std::uint32_t flags);
Instruction* call_by_names(const Site& site, Callable callee, std::uint32_t flags);
Instruction* call_with(const Site& site, Callable callee, const Array& arguments, std::uint32_t flags);

// Finds the parameter of each argument of a CallNamed, and gives how many parameters they span. That is 0 unless each
// has a fixed parameter to itself.
using ArgumentPositions = std::array<std::uint8_t, 32>;
std::uint32_t match_arguments(const Instruction& pc, const Function& function, ArgumentPositions& positions);
// For a call whose arguments are gathered in an array.
void add_to_arguments(Vm& vm, Value& arguments, Key key, Value value);

// Makes what is not a variable fit for a by-reference parameter, or fails. A call's result gets by with a notice.
void share_result(Vm& vm, const Function& function, std::size_t position, Value& value, bool is_call_result);

}  // namespace minphp
