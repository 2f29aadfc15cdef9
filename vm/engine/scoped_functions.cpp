#include "vm/engine/scoped_functions.h"

#include <map>

#include "vm/engine/vm.h"

namespace minphp {
namespace {

struct ScopedFunctions : ModuleState {
  std::map<std::pair<const FunctionCode*, const Class*>, Function*> functions;
};

}  // namespace

Function& function_in_scope(Vm& vm, const FunctionCode& code, Class* scope) {
  Function*& function = vm.state<ScopedFunctions>().functions[{&code, scope}];
  if (function == nullptr) function = &vm.registry.make_function(code, scope);
  return *function;
}

void forget_function_in_scope(Vm& vm, const Function& function) {
  if (auto* scoped = vm.states.find<ScopedFunctions>()) scoped->functions.erase({function.code, function.scope});
}

}  // namespace minphp
