// The class Closure.
#include "vm/builtins/builtin.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/resolution.h"

namespace minphp {
namespace {

Value bind_to(Call& call, Object& closure, Object* new_this, const Value& scope) {
  Class* new_scope = scope.is_object() ? &scope.as_object().klass() : nullptr;
  if (scope.is_string()) {
    const bool keeps_scope = scope.as_string() == "static";
    new_scope =
        keeps_scope ? closure.state<Closure>().function->scope : call.vm().registry.find_class(scope.as_string());
    if (new_scope == nullptr && !keeps_scope) {
      call.vm().warning("Class \"", scope.as_string(), "\" not found");
      return nullptr;
    }
  }
  return Closure::bind(call.vm(), closure, new_this, new_scope);
}

Value bind_self(Call& call, Object* new_this, const Value& scope) {
  return bind_to(call, call.self(), new_this, scope);
}

Value call_bound(Call& call, Object& new_this, NamedVariadic rest) {
  const ObjectRef bound = Closure::bind(call.vm(), call.self(), &new_this, &new_this.klass());
  return bound ? resolve_callable(call.vm(), bound).apply(call.vm(), rest.arguments) : nullptr;
}

Result<ObjectRef> from_callback(Call& call, const Value& callback) {
  std::string problem;
  const Callable callable = resolve_callable(call.vm(), callback, &problem);
  if (callable) return Closure::from_callable(call.vm(), callable);
  return call.failed() ? Failed{} : call.vm().type_error("Failed to create closure from callable: ", problem);
}

Result<ObjectRef> get_current(Call& call) {
  const Frame* caller = call.frame().caller;
  if (caller == nullptr || !caller->function->is_closure())
    return call.vm().throw_error("Current function is not a closure");
  return ObjectRef(caller->closure);
}

Result<void> refuse_construction(Call& call) { return call.vm().throw_error(Closure::refuses_new); }

constexpr auto methods = builtin_table(
    builtin<refuse_construction>("private __construct()"),
    builtin<bind_to>(
        "static bind(Closure $closure, ?object $newThis, object|string|null $newScope = 'static'): ?Closure"),
    builtin<bind_self>("bindTo(?object $newThis, object|string|null $newScope = 'static'): ?Closure"),
    builtin<call_bound>("call(object $newThis, mixed ...$args): mixed"),
    builtin<from_callback>("static fromCallable(callable $callback): Closure"),
    builtin<get_current>("static getCurrent(): Closure"));

constexpr auto classes =
    builtin_table(builtin_class<Closure>("final class Closure; sealed unserializable", methods).is(ClassRole::Closure));

}  // namespace

extern constexpr Builtins closure_builtins{.classes = classes};

}  // namespace minphp
