#include "vm/engine/step_limit.h"

#include "vm/engine/vm.h"

namespace minphp {

bool StepLimit::refuse(Vm& vm) {
  left = 0;
  vm.fatal("Maximum of ", for_each_entry, " steps exceeded");
  return false;
}

}  // namespace minphp
