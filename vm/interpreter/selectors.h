// Filling the slots through which a call finds its method in any class; see MethodSlots.
#pragma once

#include "vm/engine/vm.h"

namespace minphp {

// For a call that met `first`, and now `found` in another class. The second holds the selector as long as the class.
void fill_method_slot(Vm& vm, Class& klass, Function& first, Function& found);

}  // namespace minphp
