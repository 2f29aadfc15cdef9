// The run-time functions of code that has no name to be found by: a script, a constant expression or a closure.
// Code that runs again in the same class gets the same Function, and so keeps its inline caches and its machine code.
#pragma once

#include "vm/model/function.h"

namespace minphp {

Function& function_in_scope(Vm& vm, const FunctionCode& code, Class* scope);
// Call it for any function that is about to be freed.
void forget_function_in_scope(Vm& vm, const Function& function);

}  // namespace minphp
