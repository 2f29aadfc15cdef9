// ReflectionGenerator.
#include "stdlib/php/reflection/reflection.h"
#include "stdlib/support/trace_options.h"
#include "vm/sdk/objects.h"

namespace minphp::reflection {
namespace {

struct ReflectedGenerator : Reflected<ReflectedGenerator> {
  [[nodiscard]] bool is_empty() const { return !object; }
  [[nodiscard]] Generator& generator() const { return object->state<Generator>(); }
  void trace(Tracer& tracer) const override { tracer(object); }

  ObjectRef object;
};
using Self = const ReflectedGenerator;

void construct(Call& call, Object& generator) { call.state<ReflectedGenerator>().object = ObjectRef(&generator); }

// Null, with an exception, once the generator has finished.
Frame* open_frame(Call& call, Self& self) {
  if (!self.generator().is_finished()) return &self.generator().frame();
  refuse(call, "Cannot fetch information from a closed Generator");
  return nullptr;
}

// The generator, then each that it is yielding from.
std::vector<Generator*> chain_of(Generator& outermost) {
  std::vector<Generator*> chain;
  for (Generator* link = &outermost; link != nullptr && !link->is_finished(); link = link->delegate)
    chain.push_back(link);
  return chain;
}

std::int64_t get_executing_line(Call& call, Self& self) {
  const Frame* frame = open_frame(call, self);
  return frame != nullptr ? frame->line() : 0;
}

Value get_executing_file(Call& call, Self& self) {
  const Frame* frame = open_frame(call, self);
  return frame != nullptr ? frame->function->code->file->path : Value();
}

Array get_trace(Call& call, Self& self, std::int64_t flags) {
  if (open_frame(call, self) == nullptr) return {};
  // Suspended frames have no callers, so they are linked for as long as the trace takes.
  const std::vector<Generator*> chain = chain_of(self.generator());
  std::vector<std::pair<Frame*, Generator*>> saved;
  Frame* outer = nullptr;
  for (Generator* link : chain) {
    saved.emplace_back(std::exchange(link->frame().caller, outer), std::exchange(link->driver, link));
    outer = &link->frame();
  }
  Array trace = backtrace(call.vm(), outer, trace_options(flags));
  for (std::size_t index = 0; index < chain.size(); ++index) {
    std::tie(chain[index]->frame().caller, chain[index]->driver) = saved[index];
  }
  return trace;
}

ObjectRef get_function(Call& call, Self& self) {
  const Frame& frame = self.generator().frame();
  ReflectedFunction function(*frame.function);
  if (!self.generator().is_finished() && frame.has(Frame::HasClosure)) function.closure = ObjectRef(frame.closure);
  const bool is_method = function.scope() != nullptr && !frame.function->is_closure();
  return is_method ? reflect_method(call.vm(), function) : reflect_function(call.vm(), function);
}

ObjectRef get_this(Call& call, Self& self) {
  const Frame* frame = open_frame(call, self);
  return ObjectRef(frame != nullptr ? frame->this_object() : nullptr);
}

ObjectRef get_executing_generator(Call& call, Self& self) {
  return ObjectRef(open_frame(call, self) != nullptr ? &chain_of(self.generator()).back()->object() : nullptr);
}

bool is_closed(Call& /*call*/, Self& self) { return self.generator().is_finished(); }

constexpr auto members = builtin_table(
    builtin<construct>("__construct(Generator $generator)"), method<get_executing_line>("getExecutingLine(): int"),
    method<get_executing_file>("getExecutingFile(): string"),
    method<get_trace>("getTrace(int $options = DEBUG_BACKTRACE_PROVIDE_OBJECT): array"),
    method<get_function>("getFunction(): ReflectionFunctionAbstract"), method<get_this>("getThis(): ?object"),
    method<get_executing_generator>("getExecutingGenerator(): Generator"), method<is_closed>("isClosed(): bool"));

constexpr auto classes =
    builtin_table(builtin_class<ReflectedGenerator>("final class ReflectionGenerator; unserializable sealed", members));

}  // namespace

extern constexpr Builtins generator_builtins{.classes = classes};

}  // namespace minphp::reflection
