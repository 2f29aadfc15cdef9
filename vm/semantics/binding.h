// Binding arguments to parameters, in general
//
// A call that cannot take the quick way of frames.h has three steps: open_frame(), place_argument() for each argument,
// and bind_arguments(), which checks and coerces the types, evaluates defaults and raises PHP's errors.
#pragma once

#include <algorithm>
#include <cassert>
#include <span>
#include <string>

#include "vm/semantics/frames.h"

namespace minphp {

// Stores the positional argument, from 0, where the frame keeps it.
void place_argument(Vm& vm, Frame& frame, std::uint32_t position, Value value);
// Makes the frame the innermost, checks its arguments and fills in the rest. On failure it pops the frame.
bool bind_arguments(Vm& vm, Frame& frame, bool result_is_discarded = false);

// What preparing a script's function charges.
std::size_t prepared_bytes(const FunctionCode& code);
// For a script's function that is prepared.
void forget_evaluated_defaults(Function& function);

// The position of the parameter that takes a named argument, which is `fixed_count` if none has the name.
std::uint32_t position_of_name(const Function& function, const StringData& name);
// "f(): Argument #1 ($name)", for a position from 0.
std::string argument_label(const Function& function, std::size_t position);
// "(): Argument #1 ($name)", for a caller that supplies the function's name.
std::string argument_suffix(const Function& function, std::size_t position);

}  // namespace minphp
