// The back end for x86-64, with the System V calling convention.
#pragma once

#include "vm/jit/code/machine.h"

namespace minphp::jit {

std::unique_ptr<Machine> make_x64_machine(const EngineLayout& layout);

}  // namespace minphp::jit
