// The engine of sscanf and fscanf.
#pragma once

#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

// Gives what sscanf returns; undefined on failure. `targets` are references.
Value scan_values(Call& call, std::string_view text, std::string_view format, Variadic targets);

}  // namespace minphp
