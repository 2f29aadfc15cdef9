// What a client's set() can change.
#pragma once

#include <optional>
#include <string>

#include "stdlib/servers/http_client/connection.h"

namespace minphp::http_client {

struct Settings {
  // Over the defaults that Co::set() has chosen. It may run PHP code, and fail.
  static Settings read(Call& call, const Array& given);

  // Of a response that is kept in memory, or of a WebSocket message.
  [[nodiscard]] std::size_t size_limit() const { return max_response_size.value_or(std::size_t{64} << 20); }

  // In seconds; 0 or less for none.
  double timeout = -1;  // for all of a request
  double connect_timeout = -1;
  double read_timeout = -1;  // for each wait
  double write_timeout = -1;
  std::optional<std::size_t> max_response_size;
  bool keeps_alive = true;
  bool defers = false;
  bool shows_pings = false;
  bool shows_pongs = false;
  TlsOptions tls;
  std::string peer_name;  // if it is not the host
};

// Says which of the options will have no effect. One whose absence would send the data another way is an error.
void check_option_names(Call& call, const Array& given);

}  // namespace minphp::http_client
