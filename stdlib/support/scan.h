// The engine of sscanf() and fscanf()
//
// It reads the format twice: first to check it and to count its results, so that a bad one changes no variable, and
// then along with the text, up to the first directive that does not match.
#pragma once

#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

// Gives what sscanf returns; undefined on failure. `targets` are references.
Value scan_values(Call& call, std::string_view text, std::string_view format, Variadic targets);

}  // namespace minphp
