// Opening an http:// or https:// URL
//
// Each request has a connection of its own. Once the head of the last response has been read, that connection is the
// stream that the script gets, with a filter if the body is in chunks. So it can be selected, given a time-out or made
// not to block, like any other socket.
#pragma once

#include "stdlib/io/wrapper.h"

namespace minphp::http_wrapper {

enum class Wanted : bool { Body, Headers };

// `headers` gets the lines of every response, even if it fails, once there has been a connection.
Ref<Stream> fetch(Call& call, Opening& opening, Wanted wanted, std::optional<Array>& headers);

}  // namespace minphp::http_wrapper
