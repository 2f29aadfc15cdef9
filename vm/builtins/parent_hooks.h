// parent::$property::get() and ::set().
#pragma once

#include "vm/model/class.h"

namespace minphp {

// The parent's hook or, if it has none, a function that uses the stored value. Null on failure.
Function* parent_hook(Vm& vm, Class& parent, const String& name, bool sets);

}  // namespace minphp
