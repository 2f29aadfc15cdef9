// The $options of debug_backtrace(), which Reflection takes too.
#pragma once

#include <cstdint>

#include "vm/sdk/builtin.h"

namespace minphp {

inline constexpr std::int64_t trace_provides_object = 1;
inline constexpr std::int64_t trace_ignores_arguments = 2;

inline TraceOptions trace_options(std::int64_t flags, std::int64_t limit = 0) {
  return {.with_arguments = (flags & trace_ignores_arguments) == 0,
          .with_objects = (flags & trace_provides_object) != 0,
          .limit = limit};
}

}  // namespace minphp
