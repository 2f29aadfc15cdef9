#include "vm/scheduling/fiber.h"

#include <typeinfo>

#include "vm/scheduling/switchboard.h"
#include "vm/semantics/generator.h"

namespace minphp {
namespace {

using Status = FiberCoroutine::Status;

struct StrandedFibers : ScratchState {
  std::vector<ObjectRef> all;
};

}  // namespace

void FiberCoroutine::attach_to_resumer() {
  status = Status::Running;
  resumer = &vm_.coroutine();
  set_resumer_frame(vm_.frame);
  share_context(&vm_.context());
}

FiberCoroutine* current_fiber(const Vm& vm) {
  Coroutine& running = vm.coroutine();
  return typeid(running) == typeid(FiberCoroutine) ? static_cast<FiberCoroutine*>(&running) : nullptr;
}

Coroutine& FiberCoroutine::finished(Value result) {
  object.state<Fiber>().body = {};
  if (vm_.failures.kind == Failure::Unwind && is_being_destroyed) vm_.take_failure();
  status = vm_.failures.kind == Failure::Fatal ? Status::Bailed : vm_.failed() ? Status::Threw : Status::Returned;
  passed = result.is_undefined() ? Value(nullptr) : std::move(result);
  object.flags |= Object::SkipsDestructor;
  return *std::exchange(resumer, nullptr);
}

void Fiber::finalize(Vm& vm, Object& self) {
  if (coroutine.status != Status::Suspended) return;
  coroutine.is_being_destroyed = true;
  coroutine.attach_to_resumer();
  coroutine.set_resumer_frame(nullptr);  // No call of the script's has resumed it.
  const bool runs_finally = vm.destructors.are_enabled;
  vm.failures.kind = runs_finally ? Failure::Unwind : Failure::Fatal;
  vm.coroutines.switchboard->switch_to(coroutine);
  if (!runs_finally) vm.take_failure();
  // The switch was refused, so it must last until the engine unwinds every stack.
  if (coroutine.status == Status::Running) vm.state<StrandedFibers>().all.emplace_back(&self);
}

void Fiber::trace(Tracer& tracer) const {
  body.trace(tracer);
  tracer(coroutine.passed);
  if (coroutine.status != Status::Suspended) return;
  coroutine.trace(tracer);
  for (Frame* frame = coroutine.top_frame(); frame != nullptr; frame = frame->caller) {
    if (Object* driver = generator_held_by_call(*frame)) tracer.visit(*driver);
  }
}

}  // namespace minphp
