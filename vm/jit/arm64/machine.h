// The back end for AArch64, with its standard calling convention.
#pragma once

#include "vm/jit/code/machine.h"

namespace minphp::jit {

std::unique_ptr<Machine> make_arm64_machine(const EngineLayout& layout);

}  // namespace minphp::jit
