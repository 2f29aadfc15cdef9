// What the engine itself needs of stack traces, beyond exceptions.h.
#pragma once

#include "vm/semantics/exceptions.h"

namespace minphp {

// Gives a new Throwable its file, line and trace.
void record_origin(Vm& vm, Object& throwable);

// With the bytes that are not printable as escapes.
void append_escaped(StringBuilder& out, std::string_view text);
// A value as a trace shows an argument: 'a long str...', Object(A), Array.
void append_summary(Vm& vm, StringBuilder& out, const Value& value);

}  // namespace minphp
