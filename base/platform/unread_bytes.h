// How much has arrived on a socket, for whoever cannot see what a library reads from it.
#pragma once

namespace minphp::platform {

// 0 if it cannot be told.
int unread_bytes(int socket);

}  // namespace minphp::platform
