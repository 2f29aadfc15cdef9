// A build without the JIT: everything is interpreted.
#include <unistd.h>

#include "vm/jit/forking.h"
#include "vm/jit/jit.h"

namespace minphp {

Instruction* run_if_hot(Vm& /*vm*/, Instruction* pc, bool /*is_carried*/) { return pc; }
Instruction* run_compiled(Vm& /*vm*/, Instruction* pc, bool /*is_carried*/) { return pc; }
Instruction* return_to_compiled(Vm& /*vm*/, const void* /*code*/, Tag /*tag*/, std::int64_t /*payload*/,
                                bool /*is_carried*/) {
  return nullptr;
}
pid_t fork_with_own_code(Vm& /*vm*/) { return fork(); }

}  // namespace minphp
