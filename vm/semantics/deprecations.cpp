#include "vm/semantics/deprecations.h"

#include "vm/engine/vm.h"
#include "vm/semantics/constants.h"
#include "vm/semantics/first_use.h"
#include "vm/semantics/instances.h"

namespace minphp {
namespace {

// " since 1.2, the message", from an instance of the attribute.
std::string advice_of(Vm& vm, const AttributeCode& attribute, Class* scope) {
  if (attribute.arguments.empty()) return {};
  Array arguments(vm.heap);
  for (const AttributeCode::Argument& argument : attribute.arguments) {
    Value value = evaluate(vm, argument.value, scope);
    if (vm.failed()) return {};
    if (argument.name) {
      arguments->set(argument.name, std::move(value));
    } else {
      arguments->append(std::move(value));
    }
  }
  const ObjectRef instance = construct(vm, vm.registry.builtin_class(attribute.name), arguments);
  const auto part = [&](std::size_t slot, std::string_view prefix) {
    if (!instance || slot >= instance->slot_count || !instance->slot(slot).is_string()) return std::string();
    return instance->slot(slot).as_string().empty() ? "" : concat(prefix, instance->slot(slot).as_string());
  };
  return part(1, " since ") + part(0, ", ");
}

}  // namespace

void report_if_deprecated(Vm& vm, const Declaration& declaration, Class* scope, const std::string& subject) {
  const AttributeCode* attribute = declaration.find_attribute("Deprecated");
  if (attribute == nullptr) return;
  // A constant's message may be made of the constant.
  const FirstUse first_use(vm, subject);
  if (first_use.is_first() || subject.ends_with(')')) {
    vm.raise(scope != nullptr && scope->is_builtin() ? level::deprecated : level::user_deprecated,
             {subject, " is deprecated", advice_of(vm, *attribute, scope)});
  }
}

bool has_call_notices(const FunctionCode& code) {
  return code.deprecation || code.find_attribute("Deprecated") != nullptr ||
         code.find_attribute("NoDiscard") != nullptr;
}

void announce_call(Vm& vm, const Function& function, const Value* arguments, bool result_is_discarded) {
  const FunctionCode& code = *function.code;
  if (!code.deprecation && !result_is_discarded && code.find_attribute("Deprecated") == nullptr) return;
  const bool is_method = function.scope != nullptr;
  const bool is_magic =
      is_method && (function.scope->magic.call == &function || function.scope->magic.call_static == &function);
  const std::string name = is_magic && arguments[0].is_string()
                               ? concat(function.scope->display_name(), "::", arguments[0].as_string(), "()")
                               : concat(function.qualified_name(), "()");
  if (code.deprecation) vm.deprecated(is_method ? "Method " : "Function ", name, " is deprecated", code.deprecation);
  report_if_deprecated(vm, code, function.scope, concat(is_method ? "Method " : "Function ", name));
  const AttributeCode* attribute = code.find_attribute("NoDiscard");
  if (attribute == nullptr || !result_is_discarded || vm.failed()) return;
  vm.raise(level::user_warning, {"The return value of ", is_method ? "method " : "function ", name,
                                 " should either be used or intentionally ignored by casting it as (void)",
                                 advice_of(vm, *attribute, function.scope)});
}

}  // namespace minphp
