// The objects that stand for a host's std::function and Sequence.
#include "embed/host_function.h"
#include "vm/builtins/builtin.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/instances.h"

namespace minphp::api::detail {
namespace {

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
    return call_host(call.vm(), *closure.function, closure.link->core->unwatched_calls,
                     {closure.link, nullptr, as_slots(arguments.data())}, &call.frame());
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

}  // namespace minphp::api::detail
