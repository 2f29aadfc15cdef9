// The methods that every enum has.
#pragma once

#include <span>

#include "vm/model/tables.h"

namespace minphp {

// cases(), and then those of backed enums.
extern const std::span<const Builtin> enum_methods;

}  // namespace minphp
