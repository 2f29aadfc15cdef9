#include "base/platform/sockets.h"

namespace minphp::platform {

int open_socket(int domain, int type, int protocol) {
  return socket(domain, type | SOCK_NONBLOCK | SOCK_CLOEXEC, protocol);
}

bool open_socket_pair(int domain, int type, int protocol, Blocking blocking, std::array<int, 2>& ends) {
  const int flags = blocking == Blocking::Yes ? SOCK_CLOEXEC : SOCK_NONBLOCK | SOCK_CLOEXEC;
  return socketpair(domain, type | flags, protocol, ends.data()) == 0;
}

int accept_connection(int listener, sockaddr* peer, socklen_t* peer_size) {
  return accept4(listener, peer, peer_size, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

ssize_t receive_descriptors(int socket, msghdr& message) { return recvmsg(socket, &message, MSG_CMSG_CLOEXEC); }

}  // namespace minphp::platform
