// The list of autoloaders, and PHP's default one.
#include <algorithm>

#include "vm/sdk/builtin.h"
#include "vm/sdk/scripts.h"

namespace minphp {
namespace {

struct AutoloadExtensions : PlainState<AutoloadExtensions> {
  std::string list = ".inc,.php";
};

Value spl_autoload_extensions(Call& call, std::optional<std::string_view> extensions) {
  std::string& list = call.vm().state<AutoloadExtensions>().list;
  if (extensions) list = *extensions;
  return call.string(list);
}

void spl_autoload(Call& call, std::string_view name, std::optional<std::string_view> extensions) {
  Vm& vm = call.vm();
  std::string stem = lowercase(name);
  std::replace(stem.begin(), stem.end(), '\\', '/');
  const std::string list(extensions.value_or(vm.state<AutoloadExtensions>().list));
  for (std::size_t start = 0; start < list.size() && !vm.failed();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    if (const auto path = resolve_include_path(vm, stem + list.substr(start, end - start))) {
      include(vm, IncludeKind::IncludeOnce, call.string(*path), nullptr);
      if (vm.registry.find_class(name, ClassLookup::Loaded) != nullptr) return;
    }
    start = end + 1;
  }
}

void spl_autoload_call(Call& call, std::string_view name) { autoload_class(call.vm(), name); }

bool is_spl_autoload_call(const Callable& callable) {
  return callable.target.type() == Type::Function && callable.function().facts.intrinsic == Intrinsic::SplAutoloadCall;
}

Result<bool> spl_autoload_register(Call& call, const std::optional<Callable>& callback, bool throws, bool prepend) {
  if (!throws) call.notice("Argument #2 ($do_throw) has been ignored, spl_autoload_register() will always throw");
  Registry& registry = call.vm().registry;
  const Callable loader = callback ? *callback : Callable(builtin_function(call.vm(), "spl_autoload"));
  if (is_spl_autoload_call(loader)) return call.value_error(1, "must not be the spl_autoload_call() function");
  std::vector<Callable>& loaders = registry.autoloaders;
  if (std::find(loaders.begin(), loaders.end(), loader) == loaders.end()) {
    loaders.insert(prepend ? loaders.begin() : loaders.end(), loader);
  }
  return true;
}

bool spl_autoload_unregister(Call& call, const Callable& callback) {
  std::vector<Callable>& loaders = call.vm().registry.autoloaders;
  if (is_spl_autoload_call(callback)) {
    call.deprecated(
        "Using spl_autoload_call() as a callback for spl_autoload_unregister() is deprecated, to remove all registered "
        "autoloaders, call spl_autoload_unregister() for all values returned from spl_autoload_functions()");
    const std::vector<Callable> removed = std::exchange(loaders, {});
    return true;
  }
  const auto found = std::find(loaders.begin(), loaders.end(), callback);
  if (found == loaders.end()) return false;
  loaders.erase(found);  // `callback` holds the same objects, so no destructor runs here.
  return true;
}

Value as_script_value(Call& call, const Callable& callable) {
  if (callable.target.is_object()) return callable.target;
  if (callable.receiver.is_object() && &callable.function() == callable.receiver.as_object().klass().magic.invoke) {
    return callable.receiver;
  }
  const Value name = callable.target.is_string() ? callable.target : Value(callable.function().name);
  if (callable.receiver.is_undefined()) return name;
  const Value& receiver = callable.receiver;
  const Value pair[] = {receiver.is_object() ? receiver : Value(receiver.pointer<Class>()->name), name};
  return Array::list(call.heap(), pair);
}

Array spl_autoload_functions(Call& call) {
  Array list(call.heap());
  for (const Callable& loader : call.vm().registry.autoloaders) list->append(as_script_value(call, loader));
  return list;
}

constexpr auto functions = builtin_table(
    builtin<spl_autoload>("spl_autoload(string $class, ?string $file_extensions = null): void"),
    builtin<spl_autoload_extensions>("spl_autoload_extensions(?string $file_extensions = null)"),
    builtin<spl_autoload_call>("spl_autoload_call(string $class): void").is(Intrinsic::SplAutoloadCall),
    builtin<spl_autoload_functions>("spl_autoload_functions(): array"),
    builtin<spl_autoload_register>(
        "spl_autoload_register(?callable $callback = null, bool $throw = true, bool $prepend = false): bool"),
    builtin<spl_autoload_unregister>("spl_autoload_unregister(callable $callback): bool"));

}  // namespace

extern constexpr Builtins autoload_builtins{.functions = functions};

}  // namespace minphp
