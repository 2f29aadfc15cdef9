// The Set-Cookie header, for setcookie() and for sessions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

struct Cookie {
  // The name and the value go in as they are.
  [[nodiscard]] std::string header_line(Vm& vm, std::string_view name, std::string_view value) const;

  std::int64_t expires = 0;  // 0 for when the browser is closed
  std::string path;
  std::string domain;
  std::string same_site;
  bool is_secure = false;
  bool is_http_only = false;
  bool is_partitioned = false;
};

}  // namespace minphp
