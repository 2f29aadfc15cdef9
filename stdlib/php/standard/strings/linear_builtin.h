// The table row of a built-in that may pass over all of its arguments.
#pragma once

#include <algorithm>

#include "vm/sdk/builtin.h"

namespace minphp {

// The call counts against the budget by the size of its arguments, so that a loop of such calls on a long text does
// not run far past a time limit. The cap keeps safe points rare where the call in fact stops early, as in a lexer.
template <auto function>
Value run_charged(Vm& vm, Frame& frame) {
  constexpr std::size_t bytes_per_step = 256;
  constexpr std::size_t most_steps = Limits::budget_period / 32;
  constexpr std::size_t charged_arguments = std::min<std::size_t>(binding::Thunk<function>::parameters.size(), 3);
  std::size_t bytes = 0;
#pragma GCC unroll 3
  for (std::size_t index = 0; index < charged_arguments; ++index) {
    constexpr auto& parameters = binding::Thunk<function>::parameters;
    const bool may_be_string = (parameters[index].types & type_mask::string) != 0 && !parameters[index].variadic;
    if (may_be_string && frame.slots()[index].is_string()) bytes += frame.slots()[index].as_string().size();
  }
  if (bytes >= bytes_per_step)
    vm.limits.budget -= static_cast<std::int32_t>(std::min(bytes / bytes_per_step, most_steps));
  return body_of<function>(vm, frame);
}

template <auto function>
consteval Builtin linear_builtin(std::string_view signature) {
  Builtin row = builtin<function>(signature);
  row.function = run_charged<function>;
  return row;
}

}  // namespace minphp
