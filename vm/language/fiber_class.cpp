// The class Fiber.
#include <typeinfo>

#include "vm/builtins/builtin.h"
#include "vm/scheduling/fiber.h"
#include "vm/scheduling/switchboard.h"

namespace minphp {
namespace {

using Status = FiberCoroutine::Status;

FiberCoroutine& coroutine_of(const Call& call) { return call.state<Fiber>().coroutine; }

Failed fiber_error(const Call& call, std::string_view message) { return call.vm().throw_new("FiberError", message); }

bool may_switch(const Call& call) {
  if (call.vm().coroutines.switch_blockers > 0) fiber_error(call, "Cannot switch fibers in current execution context");
  return call.vm().coroutines.switch_blockers == 0;
}

Value take_yielded(Vm& /*vm*/, Frame& frame) {
  FiberCoroutine& fiber = frame.self.as_object().state<Fiber>().coroutine;
  return fiber.status == Status::Suspended ? std::move(fiber.passed) : Value(nullptr);
}

Value take_resumed(Vm& vm, Frame& /*frame*/) { return std::move(static_cast<FiberCoroutine&>(vm.coroutine()).passed); }

// The frame of the calling method holds the object meanwhile.
bool transfer_to(const Call& call, FiberCoroutine& fiber) {
  if (!call.vm().coroutines.switchboard->request_switch(fiber, take_yielded)) return false;
  fiber.attach_to_resumer();
  return true;
}

Result<void> construct_fiber(Call& call, const Callable& body) {
  Fiber& fiber = call.state<Fiber>();
  if (fiber.body || fiber.coroutine.status != Status::Unstarted)
    return fiber_error(call, "Cannot call constructor twice");
  fiber.body = body;
  return {};
}

Failed start(Call& call, NamedVariadic rest) {
  Fiber& fiber = call.state<Fiber>();
  if (!may_switch(call)) return {};
  if (fiber.coroutine.status != Status::Unstarted || !fiber.body)
    return fiber_error(call, "Cannot start a fiber that has already been started");
  if (transfer_to(call, fiber.coroutine)) fiber.coroutine.start(fiber.body, std::move(rest.arguments));
  return {};
}

bool resume_with_nothing(Call& call) {
  if (!may_switch(call)) return false;
  if (coroutine_of(call).status == Status::Suspended) return transfer_to(call, coroutine_of(call));
  fiber_error(call, "Cannot resume a fiber that is not suspended");
  return false;
}

Failed resume(Call& call, const Value& value) {
  if (resume_with_nothing(call)) coroutine_of(call).passed = value;
  return {};
}

Failed throw_into(Call& call, Object& exception) {
  return resume_with_nothing(call) ? call.vm().throw_object(ObjectRef(&exception)) : Failed{};
}

Failed suspend(Call& call, const Value& value) {
  FiberCoroutine* fiber = current_fiber(call.vm());
  if (fiber == nullptr) return fiber_error(call, "Cannot suspend outside of a fiber");
  if (fiber->is_being_destroyed) return fiber_error(call, "Cannot suspend in a force-closed fiber");
  if (!may_switch(call) || !call.vm().coroutines.switchboard->request_switch(*fiber->resumer, take_resumed)) return {};
  fiber->status = Status::Suspended;
  fiber->resumer = nullptr;
  fiber->set_resumer_frame(nullptr);
  fiber->passed = value;
  return {};
}

Result<Value> get_return(Call& call) {
  const FiberCoroutine& fiber = coroutine_of(call);
  if (fiber.status == Status::Returned) return fiber.passed;
  static constexpr std::string_view reasons[] = {"has not been started", "has not returned",
                                                 "has not returned",     "",
                                                 "threw an exception",   "exited with a fatal error"};
  return fiber_error(
      call, concat("Cannot get fiber return value: The fiber ", reasons[static_cast<std::size_t>(fiber.status)]));
}

bool is_started(Call& call) { return coroutine_of(call).status != Status::Unstarted; }
bool is_suspended(Call& call) { return coroutine_of(call).status == Status::Suspended; }
bool is_running(Call& call) { return coroutine_of(call).status == Status::Running; }
bool is_terminated(Call& call) { return coroutine_of(call).status >= Status::Returned; }

ObjectRef get_current(Call& call) {
  const FiberCoroutine* fiber = current_fiber(call.vm());
  return fiber != nullptr ? ObjectRef(&fiber->object) : nullptr;
}

Failed refuse_construction(Call& call) {
  return call.vm().throw_error(
      "The \"FiberError\" class is reserved for internal use and cannot be manually instantiated");
}

constexpr auto methods = builtin_table(
    builtin<construct_fiber>("__construct(callable $callback)"), builtin<start>("start(mixed ...$args): mixed"),
    builtin<resume>("resume(mixed $value = null): mixed"), builtin<get_return>("getReturn(): mixed"),
    builtin<throw_into>("throw(Throwable $exception): mixed"), builtin<is_started>("isStarted(): bool"),
    builtin<is_suspended>("isSuspended(): bool"), builtin<is_running>("isRunning(): bool"),
    builtin<is_terminated>("isTerminated(): bool"), builtin<suspend>("static suspend(mixed $value = null): mixed"),
    builtin<get_current>("static getCurrent(): ?Fiber"));
constexpr auto error_methods = builtin_table(builtin<refuse_construction>("__construct()"));

constexpr auto classes = builtin_table(builtin_class<Fiber>("final class Fiber; sealed unserializable", methods),
                                       builtin_class("final class FiberError extends Error", error_methods));

}  // namespace

extern constexpr Builtins fiber_builtins{.classes = classes};

}  // namespace minphp
