// What assert() does when its assertion is false.
#pragma once

#include "vm/sdk/builtin.h"

namespace minphp {

// The compiler passes the source of the assertion as the description.
inline Failed throw_assertion_error(Vm& vm, const Value& description) {
  if (description.is_object()) return vm.throw_object(ObjectRef(&description.as_object()));
  const std::string_view message = description.is_string() ? description.as_string().view() : "assert(false)";
  return vm.throw_object(make_throwable(vm, vm.registry.builtin_class("AssertionError"), message, level::error));
}

// Once one of the assert. settings has been changed, their module leaves this state, and assert() defers to it.
struct AssertionOptions final : LastingState {
  Result<bool> (*fail)(Call& call, const Value& description) = nullptr;
};

}  // namespace minphp
