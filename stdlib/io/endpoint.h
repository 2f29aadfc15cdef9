// From a script's name for a peer to the addresses that it may use
//
// A name such as "tcp://example.org:80" can stand for several addresses, which the caller tries in turn. Looking it up
// may let other coroutines run. The host's grants are checked on the addresses, after the look-up, so no name can lead
// a script to one that the host's filter refuses. A Unix socket's path is a file too, and must be granted as one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stdlib/io/socket_address.h"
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
// As resolve_endpoint(), for "host:port" or "[v6]:port" without a scheme. It warns of an unknown name.
std::vector<SocketAddress> resolve_host_and_port(Call& call, std::string_view text, int family, Deadline deadline,
                                                 SocketError& error);
// For a host's name or number alone. It gives no warning, and the error's code is 0 if the name is unknown. The look-up
// gives way if any of the `hooks` is on, and always without any.
std::vector<SocketAddress> granted_addresses(Vm& vm, std::string_view host, std::uint16_t port, int family,
                                             Deadline deadline, SocketError& error, std::int64_t hooks = 0);

}  // namespace minphp
