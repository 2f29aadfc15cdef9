// The end of an engine whose leak check is on; see vm/engine/leak_check.h.
#pragma once

#include "vm/engine/vm.h"

namespace minphp {

// Empties every object, reference and resource, which breaks every cycle, and lists their headers for the LeakCheck.
void take_values_apart(Vm& vm);

}  // namespace minphp
