#include "vm/engine/scoped_functions.h"

#include <unordered_map>

#include "vm/engine/vm.h"

namespace minphp {
namespace {

struct ScopedFunctions : LastingState {
  using Key = std::pair<const FunctionCode*, const Class*>;
  struct Hash {
    std::size_t operator()(Key key) const noexcept {
      return reinterpret_cast<std::uintptr_t>(key.first) + (31 * reinterpret_cast<std::uintptr_t>(key.second));
    }
  };

  std::unordered_map<Key, Function*, Hash> functions;
};

}  // namespace

Function& function_in_scope(Vm& vm, const FunctionCode& code, Class* scope) {
  Function*& function = vm.state<ScopedFunctions>().functions[{&code, scope}];
  if (function == nullptr) function = &vm.registry.make_function(code, scope);
  if (scope != nullptr && scope->tenure != Tenure::Lasting) CodeUnit::keep(function->unit);
  return *function;
}

void forget_function_in_scope(Vm& vm, const Function& function) {
  auto* scoped = vm.states.find<ScopedFunctions>();
  if (scoped == nullptr) return;
  const auto found = scoped->functions.find({function.code, function.scope});
  if (found != scoped->functions.end() && found->second == &function) scoped->functions.erase(found);
}

}  // namespace minphp
