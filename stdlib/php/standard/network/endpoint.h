// Socket addresses to and from the text that scripts use, within the host's grants.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "vm/sdk/scheduling.h"

namespace minphp {

// What a script gets in `$error_code` and `$error_message`.
struct SocketError {
  static SocketError of(int code);

  int code = 0;
  std::string message;
};

struct Endpoint {
  int type = SOCK_STREAM;
  std::string_view kind;  // as stream_get_meta_data() names it
  std::vector<SocketAddress> addresses;
  std::int64_t tls_versions = 0;
};

// As stream_get_transports().
Array transport_names(Call& call);

// "tcp://host:port" and its like. No addresses, with `error` set, if it is malformed, unknown or not granted.
Endpoint resolve_endpoint(Call& call, std::string_view url, Deadline deadline, SocketError& error);
// The same for "host:port" or "[v6]:port".
std::vector<SocketAddress> resolve_host_and_port(Call& call, std::string_view text, int family, Deadline deadline,
                                                 SocketError& error);
// The same for a name or a number, with no warning. The error's code is 0 if the name is unknown. The look-up gives way
// if any of the `hooks` is on, and always without any.
std::vector<SocketAddress> granted_addresses(Vm& vm, std::string_view host, std::uint16_t port, int family,
                                             Deadline deadline, SocketError& error, std::int64_t hooks = 0);

// Follows a connect() that has given EINPROGRESS. Gives 0 or an errno.
int await_connection(Vm& vm, int descriptor, Deadline deadline);

// "1.2.3.4:80", "[::1]:80" or a path. Empty for a socket without a name.
std::string address_text(const SocketAddress& address);
// Without the port and the brackets.
std::string host_text(const SocketAddress& address);

}  // namespace minphp
