// Whether a value counts as true.
#pragma once

#include "lang/values/value.h"

namespace minphp {

// Looks through a reference, and raises nothing, even for NAN.
bool is_truthy(const Value& value);

}  // namespace minphp
