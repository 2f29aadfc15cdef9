// Diagnostics from the function that applies a setting.
#pragma once

#include "vm/sdk/builtin.h"

namespace minphp {

// Raises the message after the name of the built-in that is changing the setting, or else after "PHP Startup: ".
template <typename... Pieces>
void raise_about_setting(Vm& vm, int level, const Pieces&... message) {
  if (vm.frame == nullptr || vm.frame->is_user_code()) {
    vm.raise(level, {"PHP Startup: ", message...});
  } else {
    Call(vm, *vm.frame).raise(level, {message...});
  }
}

}  // namespace minphp
