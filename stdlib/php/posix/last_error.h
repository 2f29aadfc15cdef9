// How the posix functions fail: with false, and an errno for posix_get_last_error().
//
// To learn of the process, the machine or its users needs the grant `environment`. To change the process, or to reach
// another, needs `processes`. Without the grant a call fails with EPERM.
#pragma once

#include <cerrno>

#include "vm/sdk/builtin.h"

namespace minphp::posix {

struct LastError final : PlainState<LastError> {
  int number = 0;
};

// Gives false.
inline bool fail(Call& call, int error) {
  call.vm().state<LastError>().number = error;
  return false;
}
inline bool succeeded(Call& call, bool has_succeeded) { return has_succeeded || fail(call, errno); }

inline bool may_look(Call& call) { return call.vm().system.grants().environment || fail(call, EPERM); }
inline bool may_change(Call& call) { return call.vm().system.grants().processes || fail(call, EPERM); }

}  // namespace minphp::posix
