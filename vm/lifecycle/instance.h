// An engine's beginning and end. A Vm alone is only state; this joins it to the layers that it needs in order to run.
#pragma once

#include "vm/engine/host_entry.h"
#include "vm/scheduling/switchboard.h"

namespace minphp {

class VmInstance final : public Vm {
 public:
  // The host and the modules must outlive the engine.
  VmInstance(Host& owner, std::span<const Module* const> modules);
  // It runs no PHP code: call shut_down() first for that.
  ~VmInstance();

 private:
  Switchboard switchboard_{*this};
};

}  // namespace minphp
