// From a graph whose values have their places to machine code, for any processor.
#pragma once

#include <absl/functional/function_ref.h>

#include <string>

#include "vm/jit/code/code_memory.h"
#include "vm/jit/code/registers.h"

namespace minphp::jit {

// What the runtime does when a region needs it. Each is given the record of the node's exit first.
struct RegionServices {
  Service leave;     // a check has failed
  Service released;  // for a Release, whose pointer comes second
  Service ran_out;   // for a Tick
};

// The code that all regions in one CodeMemory share.
struct Trampolines {
  using Enter = void* (*)(void* engine, const void* door, bool is_carried, std::uint64_t, std::uint64_t, std::uint64_t);

  Enter enter = nullptr;
  const void* leave = nullptr;  // a door that returns its first parameter from `enter`
  const void* divert = nullptr;
  ServiceCaller any;  // calls NativeFrame::service
  ServiceCaller on_exit;
  ServiceCaller on_release;
  ServiceCaller on_tick;
};

// Each of these adds to the memory, and gives null if that is full. With a `listing`, they add their assembly to it.
Trampolines write_trampolines(Machine& machine, CodeMemory& memory, const RegionServices& services);
// A door that puts its parameters in NativeFrame::passed, and calls the service.
const void* write_landing(Machine& machine, CodeMemory& memory, const Trampolines& trampolines, Service service);
// It gives the first door.
const void* write_region(Machine& machine, CodeMemory& memory, const Trampolines& trampolines, const ir::Graph& graph,
                         const Allocation& allocation, std::string* listing = nullptr);

}  // namespace minphp::jit
