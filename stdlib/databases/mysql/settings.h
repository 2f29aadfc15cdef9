// The options of Swoole\Coroutine\MySQL::connect().
#pragma once

#include <optional>

#include "stdlib/databases/mysql/connection.h"
#include "vm/sdk/builtin.h"

namespace minphp::mysql {

struct Settings {
  // Nothing, with an exception, if one is missing, malformed or not supported.
  static std::optional<Settings> read(Vm& vm, const Array& options);
  // Tries each granted address of the host.
  bool connect(Call& call, Connection& connection) const;

  String host;
  std::uint16_t port = 3306;
  Login login;
  double timeout = 0;
  bool strict_type = false;
  bool fetch_mode = false;
};

}  // namespace minphp::mysql
