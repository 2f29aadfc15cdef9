// The interactive shell. It lies in this module so that the minphp program holds none of it.
#pragma once

#include "vm/sdk/builtin.h"

namespace minphp::readline {

// Minphp\shell(). It ends the script when the input ends.
Result<void> run_shell(Call& call);

}  // namespace minphp::readline
