// The end of an @, whether it is reached or unwound.
#pragma once

#include "vm/engine/vm.h"

namespace minphp {

// A level that the silenced code chose for itself stays.
inline void restore_error_level(Vm& vm, const Value& saved) {
  const auto level = static_cast<int>(saved.as_int());
  if ((vm.diagnostics.error_reporting & ~level::fatal) == 0 && (level & ~level::fatal) != 0)
    vm.diagnostics.error_reporting = level;
}

}  // namespace minphp
