// What a script is told about the PHP that it runs on.
#pragma once

#include <string_view>

#include "stdlib/support/request.h"
#include "vm/sdk/builtin.h"

namespace minphp {

// The release whose behaviour minphp follows.
inline constexpr std::string_view php_version = "8.5.9";
inline constexpr int php_version_id = 80509;

// Libraries take "cli" to mean that STDIN, STDOUT and STDERR work.
inline std::string_view sapi_name(const Vm& vm) {
  if (const PageRequest* request = page_request(vm)) return request->sapi_name;
  return vm.system.grants().standard_streams ? "cli" : "embed";
}

}  // namespace minphp
