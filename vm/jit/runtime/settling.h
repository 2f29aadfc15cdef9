// Settling the engine from an exit
//
// While compiled code runs, the frames in memory are not the whole truth; see vm/jit/cache/region.h. A check that fails
// settles them at once. Most calls of C++ need not: freeing a value, a pure built-in and a safe point seldom look at
// the stack. So such a call only leaves word of its exit in MachineCode::unsettled, and the few places that do look,
// such as running a destructor or raising a warning, first call Vm::settle(). If that has happened when the call
// returns, compiled code does not go on, and the runtime does instead.
#pragma once

#include <absl/container/inlined_vector.h>

#include "vm/jit/runtime/jit.h"

namespace minphp::jit {

class Settlement final : public UnsettledFrames {
 public:
  Settlement(NativeFrame& native, Exit& exit) : native_(native), exit_(exit), vm_(*static_cast<Vm*>(native.engine)) {}

  // Runs `work`, which may settle the engine. True if it has not.
  template <typename Work>
  [[gnu::always_inline]] bool gets_by(Work work) {
    vm_.machine_code.unsettled = this;
    work();
    // What has settled may have run compiled code, which has left its own word.
    return !rest_ && (vm_.machine_code.unsettled = nullptr) == nullptr;
  }

  void settle() override;
  // Settles the engine unless that has been done, and does the rest of the instruction. It gives what a handler does.
  Onward finish();

 private:
  // What compiled code had yet to do.
  struct Rest {
    Frame* frame = nullptr;
    RawValue result{};
    absl::InlinedVector<RawValue, 4> dropped;  // an id has the tag of an int
  };

  NativeFrame& native_;
  Exit& exit_;
  Vm& vm_;
  std::unique_ptr<Rest> rest_;
};

}  // namespace minphp::jit
