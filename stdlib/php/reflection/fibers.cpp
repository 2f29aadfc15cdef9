// ReflectionFiber.
#include "stdlib/php/reflection/reflection.h"
#include "stdlib/support/trace_options.h"
#include "vm/sdk/objects.h"
#include "vm/sdk/scheduling.h"

namespace minphp::reflection {
namespace {

using Status = FiberCoroutine::Status;

struct ReflectedFiber : Reflected<ReflectedFiber> {
  [[nodiscard]] bool is_empty() const { return !object; }
  [[nodiscard]] Fiber& fiber() const { return object->state<Fiber>(); }
  void trace(Tracer& tracer) const override { tracer(object); }

  ObjectRef object;
};
using Self = const ReflectedFiber;

void construct(Call& call, Object& fiber) { call.state<ReflectedFiber>().object = ObjectRef(&fiber); }

ObjectRef get_fiber(Call& /*call*/, Self& self) { return self.object; }

// Null, with an Error, unless the fiber is under way.
const Frame* top_frame(Call& call, Self& self) {
  const FiberCoroutine& coroutine = self.fiber().coroutine;
  if (coroutine.status == Status::Running || coroutine.status == Status::Suspended) return coroutine.top_frame();
  call.vm().throw_error("Cannot fetch information from a fiber that has not been started or is terminated");
  return nullptr;
}

const Frame* top_frame_of_script(Call& call, Self& self) {
  const Frame* frame = top_frame(call, self);
  while (frame != nullptr && frame->function->is_builtin()) frame = frame->caller;
  return frame;
}

Value get_executing_file(Call& call, Self& self) {
  const Frame* const frame = top_frame_of_script(call, self);
  return frame != nullptr ? Value(frame->function->code->file->path) : Value(nullptr);
}

Value get_executing_line(Call& call, Self& self) {
  const Frame* const frame = top_frame_of_script(call, self);
  return frame != nullptr ? Value(frame->line()) : Value(nullptr);
}

Result<ObjectRef> get_callable(Call& call, Self& self) {
  const Fiber& fiber = self.fiber();
  if (fiber.coroutine.status > Status::Suspended || !fiber.body)
    return call.vm().throw_error("Cannot fetch the callable from a fiber that has terminated");
  return Closure::from_callable(call.vm(), fiber.body);
}

// The trace ends at the fiber's first frame.
Array get_trace(Call& call, Self& self, std::int64_t flags) {
  if (top_frame(call, self) == nullptr) return {};
  FiberCoroutine& coroutine = self.fiber().coroutine;
  Frame* const resumer_frame = coroutine.resumer != nullptr ? coroutine.resumer->top_frame() : nullptr;
  coroutine.set_resumer_frame(nullptr);
  Array trace = backtrace(call.vm(), coroutine.top_frame(), trace_options(flags));
  coroutine.set_resumer_frame(resumer_frame);
  return trace;
}

constexpr auto members = builtin_table(
    builtin<construct>("__construct(Fiber $fiber)"), method<get_fiber>("getFiber(): Fiber"),
    method<get_executing_file>("getExecutingFile(): ?string"), method<get_executing_line>("getExecutingLine(): ?int"),
    method<get_callable>("getCallable(): callable"),
    method<get_trace>("getTrace(int $options = DEBUG_BACKTRACE_PROVIDE_OBJECT): array"));

constexpr auto classes =
    builtin_table(builtin_class<ReflectedFiber>("final class ReflectionFiber; unserializable sealed", members));

}  // namespace

extern constexpr Builtins fiber_builtins{.classes = classes};

}  // namespace minphp::reflection
