// The built-ins that every engine has.
#pragma once

#include <span>

#include "vm/builtins/tables.h"

namespace minphp {

std::span<const Module* const> all_modules();

}  // namespace minphp
