// Asking the script's autoloaders for a class. While one coroutine does that, others that want the class wait.
#include <algorithm>

#include "grammar/characters.h"
#include "vm/engine/vm.h"
#include "vm/loading/linker.h"
#include "vm/semantics/first_use.h"

namespace minphp {
namespace {

bool is_class_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char byte) { return continues_label(byte) || byte == '\\'; });
}

}  // namespace

Class* autoload_class(Vm& vm, std::string_view given) {
  const std::vector<Callable>& autoloaders = vm.registry.autoloaders;
  if (autoloaders.empty() || !is_class_name(given)) return nullptr;
  const String name(vm.heap, given);
  const FirstUse first_use(vm, concat("class ", lowercase(name)));
  // An autoloader may add others, or remove itself.
  for (std::size_t i = 0; first_use.is_first() && i < autoloaders.size() && !vm.failed(); ++i) {
    if (vm.registry.classes().find(name) != nullptr || is_being_declared(vm, name)) break;
    const Callable loader = autoloaders[i];
    loader.call(vm, {name});
    if (const auto now = std::ranges::find(autoloaders, loader); now != autoloaders.end()) {
      i = static_cast<std::size_t>(now - autoloaders.begin());
    } else {
      --i;
    }
  }
  Class* klass = vm.failed() ? nullptr : vm.registry.classes().find(name);
  return klass != nullptr && !klass->has(Class::IsLinking) ? klass : nullptr;
}

}  // namespace minphp
