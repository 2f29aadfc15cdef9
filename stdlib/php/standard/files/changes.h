// What the built-ins that change local files have in common.
#pragma once

#include <cstring>

#include "stdlib/io/local_files.h"

namespace minphp {

// Runs a system call, which gives 0 for success.
template <typename SystemCall>
bool change_files(Vm& vm, SystemCall system_call) {
  const int result = call_on_path(vm, system_call);
  forget_file_status(vm);
  forget_paths(vm);
  return result == 0;
}

// Gives false for the built-in to return.
inline bool warn_of_errno(Call& call, std::string_view subject = {}) {
  warn_about(call, subject, {std::strerror(errno)});
  return false;
}

}  // namespace minphp
