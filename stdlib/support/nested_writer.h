// What the functions that turn nested values into text have in common.
#pragma once

#include "vm/sdk/builtin.h"

namespace minphp {

// Asked before each array or object. Shared arrays can make the text exponentially longer than the value.
inline bool may_descend(Vm& vm, std::uint32_t elements) {
  return !vm.failed() && !vm.stack_guard.overflows() && vm.tick(static_cast<std::int32_t>(elements) + 1);
}

inline bool is_enum_case(const Object& object) { return object.klass().is(modifier::is_enum); }

inline std::string_view case_name(Object& enum_case) {
  const Value& name = enum_case.slot(0).dereferenced();
  return name.is_string() ? name.as_string().view() : "";
}

}  // namespace minphp
