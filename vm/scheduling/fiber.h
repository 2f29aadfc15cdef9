// Fibers
//
// A Fiber is a coroutine that the loop never schedules. It runs when PHP code starts or resumes it, and goes back to
// that *resumer* when it suspends or ends. vm/language/fiber_class.cpp has its methods.
#pragma once

#include "vm/engine/coroutine.h"
#include "vm/semantics/builtin_state.h"

namespace minphp {

class FiberCoroutine final : public Coroutine {
 public:
  enum class Status : std::uint8_t { Unstarted, Running, Suspended, Returned, Threw, Bailed };

  FiberCoroutine(Vm& vm, Object& fiber) : Coroutine(vm), object(fiber) {}

  // Makes the running coroutine its resumer, just before the switch.
  void attach_to_resumer();

  Object& object;
  Coroutine* resumer = nullptr;  // while it runs
  Value passed;                  // to or from it at a switch, and at last what it returned
  Status status = Status::Unstarted;
  bool is_being_destroyed = false;

 private:
  Coroutine& finished(Value result) override;
};

// Null if the running coroutine is of another kind.
FiberCoroutine* current_fiber(const Vm& vm);

struct Fiber final : BuiltinState {
  static constexpr bool owns_coroutine = true;

  explicit Fiber(Vm& vm) : coroutine(vm, Object::holding(*this)) {}

  // Runs the finally blocks that it is suspended in. After a fatal error it only unwinds.
  void finalize(Vm& vm, Object& self);
  void trace(Tracer& tracer) const override;
  [[nodiscard]] Saving saving() const override {
    return coroutine.status >= FiberCoroutine::Status::Returned ? Saving::Needless : Saving::Impossible;
  }

  Callable body;
  FiberCoroutine coroutine;
};

}  // namespace minphp
