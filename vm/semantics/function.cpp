#include "vm/model/function.h"

#include <map>

#include "vm/builtins/declarations.h"
#include "vm/engine/callable.h"
#include "vm/engine/vm.h"
#include "vm/semantics/binding.h"

namespace minphp {
namespace {

// Code that runs again in the same class keeps its copy and its caches.
struct ScopedFunctions : ModuleState {
  std::map<std::pair<const FunctionCode*, const Class*>, Function*> functions;
};

}  // namespace

const ParameterCode* Function::parameter_for(std::size_t position) const {
  if (position < fixed_count) return &code->parameters[position];
  return code->is_variadic() ? &code->parameters.back() : nullptr;
}

bool Function::takes_reference_at(std::size_t position) const {
  const ParameterCode* parameter = takes_references ? parameter_for(position) : nullptr;
  return parameter != nullptr && parameter->is(modifier::by_reference);
}

std::string Function::qualified_name() const {
  return scope != nullptr ? concat(scope->display_name(), "::", name) : std::string(name.view());
}

Function& function_in_scope(Vm& vm, const FunctionCode& code, Class* scope) {
  Function*& function = vm.state<ScopedFunctions>().functions[{&code, scope}];
  if (function == nullptr) function = &vm.registry.make_function(code, scope);
  return *function;
}

void forget_function_in_scope(Vm& vm, const Function& function) {
  if (auto* scoped = vm.states.find<ScopedFunctions>()) scoped->functions.erase({function.code, function.scope});
}

Value evaluate(Vm& vm, const Initializer& initializer, Class* scope) {
  if (!initializer.literal.is_undefined()) return initializer.literal;
  if (initializer.code == nullptr) return evaluate_builtin_source(vm, initializer.source, scope);
  Function& function = function_in_scope(vm, *initializer.code, scope);
  return (scope != nullptr ? Callable(function, *scope) : Callable(function)).call(vm);
}

}  // namespace minphp
