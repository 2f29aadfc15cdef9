// Exceptions and their traces
//
// A Throwable records where it was made. Most traces are never read, so one is taken as a flat list, and is unfolded
// into PHP's array of arrays only when something looks at its slot. vm/engine/failures.h explains how an exception
// travels.
#pragma once

#include <cstdint>
#include <string_view>

#include "vm/model/frame.h"
#include "vm/model/object.h"
#include "vm/model/throwable.h"

namespace minphp {

// A trace is kept in a cheaper form until it is first looked at. Whatever may read its slot calls one of these first.
Value& unfolded_trace(Object& throwable);
inline void unfold_any_trace(Object& object) {
  if (object.klass().has(Class::IsThrowable)) unfolded_trace(object);
}

// Made where the script now is, without running a constructor. Throw it with Vm::throw_object.
ObjectRef make_throwable(Vm& vm, Class& klass, std::string_view message, std::int64_t code = 0);

struct TraceOptions {
  bool with_arguments = true;
  bool with_objects = false;
  std::int64_t limit = 0;  // 0 for all frames
};

// The calls that led to `innermost`, that one first, as debug_backtrace() gives them.
Array backtrace(Vm& vm, const Frame* innermost, TraceOptions options = {});
// "#0 file(1): f()\n" for each frame, then "#1 {main}" if asked.
String format_trace(Vm& vm, const Array& trace, bool with_main = true);

}  // namespace minphp
