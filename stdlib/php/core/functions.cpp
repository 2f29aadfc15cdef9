// Functions about functions: their arguments and variables, calling them now or later, and ending the script.
#include "vm/sdk/builtin.h"
#include "vm/sdk/names.h"
#include "vm/sdk/objects.h"
#include "vm/sdk/scripts.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

// The function that called by name. Null, with an Error, in top-level code.
Frame* calling_function(Call& call, std::string_view complaint) {
  const Frame* caller = call.frame().caller;
  if (caller == nullptr || !caller->has(Frame::IsScript)) return call.direct_caller();
  call.vm().throw_error(call.frame().function->name, complaint);
  return nullptr;
}

Result<std::int64_t> func_num_args(Call& call) {
  const Frame* caller = calling_function(call, "() must be called from a function context");
  if (caller == nullptr) return Failed{};
  return caller->argument_count;
}

Result<Array> func_get_args(Call& call) {
  const Frame* caller = calling_function(call, "() cannot be called from the global scope");
  if (caller == nullptr) return Failed{};
  return caller->arguments(call.heap());
}

Result<Value> func_get_arg(Call& call, std::int64_t position) {
  if (position < 0) return call.value_error(1, "must be greater than or equal to 0");
  const Frame* caller = calling_function(call, "() cannot be called from the global scope");
  if (caller == nullptr) return Failed{};
  if (position < caller->argument_count) return caller->argument(position);
  return call.value_error(1, "must be less than the number of the arguments passed to the currently executed function");
}

Result<Array> get_defined_vars(Call& call) {
  Frame* caller = call.direct_caller();
  if (caller == nullptr) return Failed{};
  if (caller->has(Frame::HasExtras)) return symbols_of(call.vm(), *caller).to_array();
  const FunctionCode& code = *caller->function->code;
  Array variables = Array::for_fields(call.heap(), code.locals.size());
  for (std::size_t i = 0; i < code.locals.size(); ++i) {
    const Value& slot = caller->slots()[i];
    if (!slot.is_undefined() && i != code.rest_slot()) variables->set_field(code.locals[i], slot.copy_for_container());
  }
  return variables;
}

struct KnownFunctions final : ScratchState {
  std::string_view prepare_for_reload() override {
    by_name.clear();
    return {};
  }

  NameCache<Existence> by_name;
};

bool function_exists(Call& call, const String& name) {
  Registry& registry = call.vm().registry;
  NameCache<Existence>& known = call.vm().state<KnownFunctions>().by_name;
  if (const Existence* last = known.find(name); last != nullptr && last->holds(registry.functions().size())) {
    return last->exists;
  }
  const bool exists = registry.find_function(name) != nullptr;
  // The host may enable a function again.
  if (!is_disabled(call.vm(), name)) known.remember(name, {exists, registry.functions().size()});
  return exists;
}

Array get_defined_functions(Call& call, bool /*exclude_disabled*/) {
  if (call.argument_count() > 0) call.deprecated("The $exclude_disabled parameter has no effect since PHP 8.0");
  const Registry& registry = call.vm().registry;
  Array internal(call.heap());
  Array user(call.heap());
  const auto add_builtin = [&](std::string_view name) {
    if (!is_disabled(call.vm(), name)) internal->append(call.string(lowercase(name)));
  };
  for (const Module* module : every_module(call.vm())) {
    for (const Builtins* part : module->parts) {
      for (const Builtin& function : part->functions) add_builtin(function.name());
      for (const BuiltinAlias& alias : part->function_aliases) {
        if (!alias.is_short_name) add_builtin(alias.name);
      }
    }
  }
  if (HostApi* api = call.vm().host.api) api->load_all();
  for (const auto& [name, function] : registry.functions()) {
    if (function == nullptr ||
        (function->is_builtin() && find_builtin(call.vm(), &Builtins::functions, function->name) != nullptr &&
         !is_disabled(call.vm(), name))) {
      continue;
    }
    (function->is_builtin() ? internal : user)->append(call.string(lowercase(name)));
  }
  Array both = Array::hash(call.heap(), 2);
  both->set_text("internal", std::move(internal));
  both->set_text("user", std::move(user));
  return both;
}

Value call_user_func_array(Call& call, const Callable& callback, const Array& arguments) {
  return callback.apply(call.vm(), arguments);
}

Value call_user_func(Call& call, const Callable& callback, const NamedVariadic& rest) {
  return call_user_func_array(call, callback, rest.arguments);
}

Value forward_static_call_array(Call& call, const Callable& callback, const Array& arguments) {
  Callable forwarded = callback;
  const Frame* caller = call.vm().user_frame();
  Class* called = caller != nullptr ? caller->called_class() : nullptr;
  // As in PHP, __callStatic keeps the class that was named.
  if (called != nullptr && !callback.target.is_string() && callback.receiver.type() == Type::Class &&
      called->is_subtype_of(*callback.receiver.pointer<Class>())) {
    forwarded.receiver = class_value(*called);
  }
  return call_user_func_array(call, forwarded, arguments);
}

Result<Value> forward_static_call(Call& call, const Callable& callback, Variadic arguments) {
  if (call.caller_scope() == nullptr) {
    return call.vm().throw_error("Cannot call forward_static_call() when no class scope is active");
  }
  return forward_static_call_array(call, callback, Array::list(call.heap(), arguments));
}

class ShutdownFunctions : public LastingState {
 public:
  explicit ShutdownFunctions(Vm& vm) : calls_(vm.heap) {}

  void add(const Callable& callable, Array arguments) { calls_.push_back({callable, std::move(arguments)}); }

  void shut_down(Vm& vm, ShutdownPhase phase) override {
    saved_count_ = 0;
    end_call(vm, phase);
  }
  void save(Vm& /*vm*/) override { saved_count_ = calls_.size(); }
  void go_back(Vm& /*vm*/) override { calls_.resize(saved_count_); }
  void end_call(Vm& vm, ShutdownPhase phase) override {
    if (phase != ShutdownPhase::Functions) return;
    // One function may register another. All stay alive to the end, as in PHP.
    for (std::size_t index = saved_count_; index < calls_.size() && !vm.failed(); ++index) {
      const Deferred next = calls_[index];
      next.callable.apply(vm, next.arguments);
      if (vm.failures.kind == Failure::Exception && vm.diagnostics.exception_handlers.has_handler()) settle_failure(vm);
    }
    PendingFailure failure = vm.take_failure();
    const auto first = calls_.begin() + static_cast<std::ptrdiff_t>(saved_count_);
    std::vector<Deferred> done(std::make_move_iterator(first), std::make_move_iterator(calls_.end()));
    calls_.resize(saved_count_);
    done.clear();
    vm.restore_failure(std::move(failure));
  }

 private:
  struct Deferred {
    Callable callable;
    Array arguments;
  };

  HeapVector<Deferred> calls_;
  std::size_t saved_count_ = 0;  // those from before the checkpoint wait for the end of the engine
};

void register_shutdown_function(Call& call, const Callable& callback, Variadic arguments) {
  call.vm().state<ShutdownFunctions>().add(callback, Array::list(call.heap(), arguments));
}

bool register_tick_function(Call& call, const Callable& callback, Variadic arguments) {
  call.vm().state<TickHandlers>().add(callback, Array::list(call.heap(), arguments));
  return true;
}

void unregister_tick_function(Call& call, const Callable& callback) {
  call.vm().state<TickHandlers>().remove(call.vm(), callback);
}

Failed exit_script(Call& call, const Value& status) {
  if (status.is_int()) return call.vm().exit(static_cast<int>(status.as_int()));
  call.vm().output.write(status.as_string());
  return call.failed() ? Failed{} : call.vm().exit(call.vm().failures.exit_status);
}

ObjectRef clone(Call& call, Object& object, const Array& changes) {
  return clone_object(call.vm(), object, call.caller_scope(), changes);
}

constexpr auto functions = builtin_table(
    builtin<clone>("clone(object $object, array $withProperties = []): object").php_inlines(1, 1),
    builtin<exit_script>("exit(string|int $status = 0): never"),
    builtin<exit_script>("die(string|int $status = 0): never"),
    builtin<func_num_args>("func_num_args(): int").reads_caller().is(Intrinsic::FuncNumArgs).php_inlines(0, 0),
    builtin<func_get_arg>("func_get_arg(int $position): mixed").reads_caller(),
    builtin<func_get_args>("func_get_args(): array").reads_caller().is(Intrinsic::FuncGetArgs).php_inlines(0, 0),
    builtin<get_defined_vars>("get_defined_vars(): array").reads_caller(),
    builtin<function_exists>("function_exists(string $function): bool"),
    builtin<get_defined_functions>("get_defined_functions(bool $exclude_disabled = true): array"),
    builtin<call_user_func>("call_user_func(callable $callback, mixed ...$args): mixed").is(Intrinsic::CallUserFunc),
    builtin<call_user_func_array>("call_user_func_array(callable $callback, array $args): mixed")
        .is(Intrinsic::CallUserFuncArray),
    builtin<forward_static_call>("forward_static_call(callable $callback, mixed ...$args): mixed"),
    builtin<forward_static_call_array>("forward_static_call_array(callable $callback, array $args): mixed"),
    builtin<register_shutdown_function>("register_shutdown_function(callable $callback, mixed ...$args): void"),
    builtin<register_tick_function>("register_tick_function(callable $callback, mixed ...$args): bool"),
    builtin<unregister_tick_function>("unregister_tick_function(callable $callback): void"));

}  // namespace

extern constexpr Builtins core_function_builtins{.functions = functions};

}  // namespace minphp
