// What #[Deprecated] and #[NoDiscard] say when a declaration is used.
#pragma once

#include <string>

#include "vm/model/function.h"

namespace minphp {

// Raises `subject` and " is deprecated" if the declaration has the attribute.
void report_if_deprecated(Vm& vm, const Declaration& declaration, Class* scope, const std::string& subject);

// Whether calls must go through announce_call.
bool has_call_notices(const FunctionCode& code);
// For __call and __callStatic, it names the method in the first of the arguments.
void announce_call(Vm& vm, const Function& function, const Value* arguments, bool result_is_discarded);

}  // namespace minphp
