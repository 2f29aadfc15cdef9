// The options of Swoole\Coroutine\MySQL::connect().
#pragma once

#include <optional>

#include "stdlib/databases/mysql/login.h"
#include "vm/sdk/builtin.h"

namespace minphp::mysql {

struct Settings {
  // Nothing, with an exception, if one is missing, malformed or not supported.
  static std::optional<Settings> read(Vm& vm, const Array& options);

  Login login;
  double timeout = 0;
  bool strict_type = false;
  bool fetch_mode = false;
};

}  // namespace minphp::mysql
