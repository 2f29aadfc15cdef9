// Lets a module stop work that goes on outside the engine, as soon as a fatal error or a limit ends the script.
#pragma once

#include "vm/engine/module_state.h"

namespace minphp {

struct FatalErrorWatch final : PlainState<FatalErrorWatch> {
  void (*happened)(Vm& vm) = nullptr;  // it must run no PHP code
};

}  // namespace minphp
