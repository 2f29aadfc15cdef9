// Connecting a stream, for other topics.
#pragma once

#include "stdlib/io/endpoint.h"
#include "stdlib/io/socket_stream.h"

namespace minphp {

// As stream_socket_client(), but it leaves the last warning to the caller. Null, with `error` set, on failure.
Ref<SocketStream> connect_stream(Call& call, std::string_view url, Ref<Resource> context, double timeout,
                                 SocketError& error);

}  // namespace minphp
