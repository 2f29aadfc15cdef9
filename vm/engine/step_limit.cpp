#include "vm/engine/step_limit.h"

#include "vm/engine/turn_keeper.h"
#include "vm/engine/vm.h"

namespace minphp {

bool StepLimit::refuse(Vm& vm) {
  left = 0;
  if (TurnKeeper* keeper = TurnKeeper::of(vm); keeper != nullptr && keeper->stop_family_for_steps()) return false;
  vm.fatal("Maximum of ", for_each_entry, " steps exceeded");
  return false;
}

}  // namespace minphp
