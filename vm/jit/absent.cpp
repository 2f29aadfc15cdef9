// A build without the JIT: everything is interpreted.
#include "vm/jit/jit.h"

namespace minphp {

Instruction* run_if_hot(Vm& /*vm*/, Instruction* pc) { return pc; }
Instruction* run_compiled(Vm& /*vm*/, Instruction* pc) { return pc; }

}  // namespace minphp
