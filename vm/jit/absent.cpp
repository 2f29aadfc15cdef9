// A build without the JIT: everything is interpreted.
#include "vm/engine/upcalls.h"

namespace minphp {

Instruction* run_if_hot(Vm& /*vm*/, Instruction* pc, bool /*is_carried*/) { return pc; }
Instruction* run_compiled(Vm& /*vm*/, Instruction* pc, bool /*is_carried*/) { return pc; }
Instruction* run_compiled_loop(Vm& /*vm*/, Instruction* pc, bool /*is_carried*/) { return pc; }
Instruction* return_to_compiled(Vm& /*vm*/, const void* /*code*/, Tag /*tag*/, std::int64_t /*payload*/,
                                bool /*is_carried*/) {
  return nullptr;
}
std::size_t machine_code_bytes(const Vm& /*vm*/) { return 0; }
void discard_machine_code(Vm& /*vm*/) {}
void break_assumption(Vm& /*vm*/, bool& flag) { flag = true; }

}  // namespace minphp
