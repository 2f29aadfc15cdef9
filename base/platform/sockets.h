// Getting a socket
//
// These are socket(), socketpair(), accept() and recvmsg(), but for one thing: the new descriptor is closed on exec,
// and does not block, from its first moment and with no further system call. descriptors.h says why that matters.
#pragma once

#include <sys/socket.h>

#include <array>

namespace minphp::platform {

// A socket that goes to another program has to block, since programs expect that.
enum class Blocking : bool { No, Yes };

int open_socket(int domain, int type, int protocol = 0);
bool open_socket_pair(int domain, int type, int protocol, Blocking blocking, std::array<int, 2>& ends);
// `peer` and `peer_size` may both be null.
int accept_connection(int listener, sockaddr* peer, socklen_t* peer_size);
// For a message that carries descriptors. They block if the sender's did.
ssize_t receive_descriptors(int socket, msghdr& message);

}  // namespace minphp::platform
