#include "embed/host_function.h"

#include "vm/builtins/builtin.h"
#include "vm/engine/disabled_functions.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/instances.h"

namespace minphp::api {
namespace detail {
namespace {

php::Value value_in(Slot slot) { return php::Value::pointing(slot.tag, reinterpret_cast<const void*>(slot.payload)); }

// The limits are served here, not at the next safe point, for more calls may come before that.
[[gnu::noinline]] php::Value finish_call(Core& core, Slot slot, Frame* frame) {
  if (core.vm.limits.interrupted) core.vm.limits.end_budget();
  core.vm.tick(0);
  return slot.tag == awaiting ? await_promise(core, frame) : value_in(slot);
}

[[gnu::noinline]] php::Value dispatch_watched(HostFunction& function, int& unwatched_calls, const Invocation& call,
                                              Frame* frame) {
  Slot slot;
  Core& core = *call.link->core;
  core.run_host_code(unwatched_calls, [&] { slot = function.invoke(call); });
  return finish_call(core, slot, frame);
}

// Core::run_host_code, with its quick case laid out for a call of a few nanoseconds.
[[gnu::always_inline]] inline php::Value dispatch(Vm& vm, Link& link, HostFunction& function, int& unwatched_calls,
                                                  const php::Value& self, const php::Value* arguments, Frame* frame) {
  const Invocation call{&link, reinterpret_cast<const Slot*>(&self), reinterpret_cast<const Slot*>(arguments)};
  if (--unwatched_calls < 0) [[unlikely]] {
    return dispatch_watched(function, unwatched_calls, call, frame);
  }
  Slot slot;
  try {
    slot = function.invoke(call);
  } catch (...) {
    call.link->core->throw_caught_in_script();
  }
  if (slot.tag == awaiting || vm.limits.interrupted.load(std::memory_order_relaxed)) [[unlikely]] {
    return finish_call(*call.link->core, slot, frame);
  }
  return value_in(slot);
}

php::Value call_fixed(Vm& vm, Frame& frame) {
  const auto& binding = *static_cast<const Binding*>(frame.function->host_data);
  return dispatch(vm, *binding.link, *binding.function, binding.unwatched_calls, frame.self, frame.slots(), &frame);
}

php::Value call_variadic(Vm& vm, Frame& frame) {
  const auto& bound = *static_cast<const Binding*>(frame.function->host_data);
  const std::size_t fixed = bound.function->arity - 1;
  const Variadic rest = binding::Parameter<Variadic>::read(Call(vm, frame), fixed + 1, frame.slots()[fixed]);
  if (vm.failed()) return {};
  std::vector<php::Value> arguments(frame.slots(), frame.slots() + fixed);
  arguments.emplace_back(Array::list(vm.heap, rest));
  return call_host(*bound.link, *bound.function, frame.self, arguments.data(), &frame);
}

std::string signature_from_types(std::string_view name, const HostFunction& function) {
  std::string signature = concat(name, "(");
  std::size_t number = 0;
  for (const std::string& type : function.parameter_types()) {
    ++number;
    signature += concat(number > 1 ? ", " : "", type, " $arg", number);
  }
  return signature + ")";
}

// What a std::function becomes: the Closure is made from this object's __invoke.
struct HostClosure : BuiltinState {
  [[nodiscard]] Saving saving() const override { return Saving::Needless; }
  static constexpr std::string_view refuses_new = "Only the host makes a Minphp\\HostFunction";

  Link* link = nullptr;
  std::shared_ptr<HostFunction> function;
};

php::Value invoke_closure(Call& call, Variadic arguments) {
  const HostClosure& closure = call.state<HostClosure>();
  if (closure.function == nullptr) {
    call.vm().throw_error(HostClosure::refuses_new);
  } else if (arguments.size() < closure.function->arity) {
    call.vm().throw_new("ArgumentCountError", "Too few arguments to a host function, ", arguments.size(),
                        " passed and ", closure.function->arity, " expected");
  } else {
    return call_host(*closure.link, *closure.function, {}, arguments.data(), &call.frame());
  }
  return {};
}

constexpr auto closure_members = builtin_table(builtin<invoke_closure>("__invoke(mixed ...$arguments): mixed"));
constexpr BuiltinClass closure_class =
    builtin_class<HostClosure>("final class Minphp\\HostFunction; unserializable sealed", closure_members);

struct HostSequence : BuiltinState {
  static constexpr std::string_view refuses_new = "Only the host makes a Minphp\\Sequence";

  void trace(Tracer& tracer) const override { tracer(item); }

  void advance(Vm& vm) {
    if (is_advancing) {
      vm.throw_error("Cannot advance a sequence that is already advancing");
      return;
    }
    item = {};
    if (!source) return;
    ++position;
    is_advancing = true;
    link->core->run_host_code(link->core->unwatched_calls, [this] {
      if (const std::optional<Result<Value>> next = source(link)) {
        if (!link->core->owns(**next)) foreign_value().raise();
        item = inner(**next);
      }
    });
    if (item.is_undefined()) source = nullptr;
    is_advancing = false;
  }

  Link* link = nullptr;
  SequenceSource source;  // empty once it has ended
  php::Value item;
  std::int64_t position = -1;
  bool is_advancing = false;
};

HostSequence& started(Call& call) {
  auto& sequence = call.state<HostSequence>();
  if (sequence.position < 0) sequence.advance(call.vm());
  return sequence;
}

php::Value sequence_current(Call& call) { return started(call).item.is_undefined() ? nullptr : started(call).item; }
php::Value sequence_key(Call& call) {
  return started(call).item.is_undefined() ? php::Value(nullptr) : started(call).position;
}
bool sequence_valid(Call& call) { return !started(call).item.is_undefined(); }
void sequence_next(Call& call) { started(call).advance(call.vm()); }
void sequence_rewind(Call& call) {
  if (started(call).position > 0) call.vm().throw_new("Exception", "Cannot traverse a sequence more than once");
}

constexpr auto sequence_members =
    builtin_table(builtin<sequence_current>("current(): mixed"), builtin<sequence_key>("key(): mixed"),
                  builtin<sequence_next>("next(): void"), builtin<sequence_rewind>("rewind(): void"),
                  builtin<sequence_valid>("valid(): bool"));
constexpr BuiltinClass sequence_class = builtin_class<HostSequence>(
    "final class Minphp\\Sequence implements Iterator; unserializable sealed", sequence_members);

// Kept by pointer, because a script could declare a class of the same name.
struct OnDemandClasses : LastingState {
  php::Class* closure = nullptr;
  php::Class* sequence = nullptr;
};

ObjectRef instantiate_on_demand(Vm& vm, php::Class*& klass, const BuiltinClass& entry) {
  if (klass == nullptr) klass = &vm.registry.load_builtin_class(entry);
  return instantiate(vm, *klass);
}

}  // namespace

Result<std::unique_ptr<Binding>> Binding::make(Core& core, std::string_view given,
                                               std::shared_ptr<HostFunction> function) {
  auto binding = std::make_unique<Binding>();
  binding->link = &core.link;
  binding->signature = given.find('(') == std::string_view::npos ? signature_from_types(given, *function) : given;
  binding->function = std::move(function);
  const auto refuse = [given](const auto&... why) { return usage_error(concat("Cannot bind ", given, ": ", why...)); };

  SignatureReader reader(binding->signature);
  const bool returns_reference = (reader.modifiers() & modifier::by_reference) != 0;
  const std::string_view name = reader.word();
  reader.expect("(");
  const std::vector<std::string> types = binding->function->parameter_types();
  std::size_t count = 0;
  for (ParameterText parameter; reader.next_parameter(parameter); ++count) {
    if ((parameter.modifiers & modifier::by_reference) != 0) return refuse("a parameter cannot be by reference");
    if (binding->is_variadic) return refuse("only the last parameter can be variadic");
    if (parameter.name.empty() || parameter.default_value == "UNKNOWN") return refuse("the signature is malformed");
    binding->is_variadic = (parameter.modifiers & modifier::is_variadic) != 0;
    if (count >= types.size()) continue;
    const TypeMask declared = binding->is_variadic ? type_mask::array : parameter.type.rough_mask();
    TypeMask taken = TypeText{types[count]}.rough_mask();
    if ((taken & (type_mask::integer | type_mask::real)) != 0) taken |= type_mask::integer | type_mask::real;
    const bool is_callable = ((declared | taken) & type_mask::callable) != 0;
    if ((declared & taken) == 0 && !is_callable) return refuse("C++ takes $", parameter.name, " as ", types[count]);
  }
  if (reader.accept(":")) reader.word();
  if (!reader.is_sound() || name.empty() || is_digit(name[0]) || returns_reference ||
      reader.rest().find_first_not_of(' ') != std::string_view::npos) {
    return refuse("the signature is malformed");
  }
  if (count != types.size()) return refuse("the C++ function takes ", types.size(), " parameters, not ", count);
  return binding;
}

BuiltinBody Binding::body() const { return is_variadic ? call_variadic : call_fixed; }

php::Value call_host(Link& link, HostFunction& function, const php::Value& self, const php::Value* arguments,
                     Frame* frame) {
  return dispatch(link.core->vm, link, function, link.core->unwatched_calls, self, arguments, frame);
}

Result<Value> make_closure(Engine& engine, std::shared_ptr<HostFunction> function) {
  return enter(Core::link_of(engine), [&function](Core& core) -> php::Value {
    const ObjectRef object = instantiate_on_demand(core.vm, core.vm.state<OnDemandClasses>().closure, closure_class);
    if (!object) return {};
    object->state<HostClosure>().link = &core.link;
    object->state<HostClosure>().function = std::move(function);
    return Closure::from_callable(core.vm, Callable(*object->klass().methods.find("__invoke"), *object));
  });
}

Result<Value> make_sequence(Engine& engine, SequenceSource source) {
  return enter(Core::link_of(engine), [&source](Core& core) -> php::Value {
    const ObjectRef object = instantiate_on_demand(core.vm, core.vm.state<OnDemandClasses>().sequence, sequence_class);
    if (!object) return {};
    object->state<HostSequence>().link = &core.link;
    object->state<HostSequence>().source = std::move(source);
    return object;
  });
}

}  // namespace detail

Result<void> Engine::define_function(std::string_view signature, std::shared_ptr<detail::HostFunction> callable) {
  if (!is_alive(link_)) return detail::engine_is_gone();
  detail::Core& core = *link_->core;
  Result<std::unique_ptr<detail::Binding>> made = detail::Binding::make(core, signature, std::move(callable));
  if (!made) return std::move(made).failure();
  detail::Binding& binding = **made;
  Registry& registry = core.vm.registry;
  const std::string_view name = Builtin{binding.signature}.name();
  if (registry.find_function(name) != nullptr) return detail::usage_error(concat("Cannot redeclare ", name, "()"));
  if (is_disabled(core.vm, name))
    return detail::usage_error(concat("Cannot define ", name, "(): it is in disable_functions"));

  core.definitions.push_back(*std::move(made));
  php::Function* function = registry.make_builtin(binding.signature, binding.body());
  if (function == nullptr)
    return detail::usage_error(concat("Cannot bind ", signature, ": the signature is malformed"));
  function->host_data = &binding;
  registry.add_function(*function);
  return {};
}

}  // namespace minphp::api
