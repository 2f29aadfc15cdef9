#include "stdlib/io/socket.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include "base/platform/sockets.h"

namespace minphp {
namespace {

// The two arguments through which a system call fills in an address. Both are null if none is wanted.
struct AddressArguments {
  explicit AddressArguments(SocketAddress* address) {
    if (address == nullptr) return;
    address->size = sizeof address->storage;
    bytes = reinterpret_cast<sockaddr*>(&address->storage);
    size = &address->size;
  }

  sockaddr* bytes = nullptr;
  socklen_t* size = nullptr;
};

std::optional<SocketAddress> ask_address(int (*ask)(int, sockaddr*, socklen_t*), int descriptor) {
  SocketAddress address;
  const AddressArguments space(&address);
  return ask(descriptor, space.bytes, space.size) == 0 ? std::optional(address) : std::nullopt;
}

}  // namespace

Socket Socket::open(int family, int type) {
  return Socket(OwnedDescriptor(above_standard(platform::open_socket(family, type))));
}

Socket Socket::open(Vm& vm, int family, int type, int protocol) {
  return Socket(OwnedDescriptor(open_socket(vm, family, type, protocol)));
}

void Socket::close(Vm& vm) {
  tls_.reset();
  if (descriptor_) forget_descriptor(vm, descriptor());
  descriptor_ = OwnedDescriptor();
}

std::optional<SocketAddress> Socket::own_address() const { return ask_address(getsockname, descriptor()); }
std::optional<SocketAddress> Socket::peer_address() const { return ask_address(getpeername, descriptor()); }

void Socket::send_without_delay(bool is_on) const { set_option(IPPROTO_TCP, TCP_NODELAY, is_on ? 1 : 0); }

Socket Socket::accept(int listener, SocketAddress* peer) {
  const AddressArguments space(peer);
  return Socket(OwnedDescriptor(above_standard(platform::accept_connection(listener, space.bytes, space.size))));
}

int Socket::start_connecting(const SocketAddress& address) const {
  return connect(descriptor(), address.get(), address.size) == 0 ? 0 : errno;
}

int Socket::finish_connecting(Vm& vm, Deadline deadline) const {
  // A wait that has timed out is still followed by one last look.
  Wake wake = Wake::Ready;
  return finish_connecting([&] {
    if (wake == Wake::TimedOut) return ETIMEDOUT;
    wake = wait_for(vm, descriptor(), Readiness::Writable, deadline);
    return wake == Wake::Ready || wake == Wake::TimedOut ? 0 : ECANCELED;
  });
}

bool Socket::encrypt(TlsContext& context, std::string_view peer_name) {
  tls_ = context.open(descriptor(), peer_name);
  return tls_ != nullptr;
}

ssize_t Socket::send_pieces(std::span<iovec> pieces) const {
  assert(!pieces.empty() && "there is something to send");
  if (tls_ || pieces.size() == 1) return send({static_cast<const char*>(pieces[0].iov_base), pieces[0].iov_len});
  const msghdr message{.msg_iov = pieces.data(), .msg_iovlen = pieces.size()};
  return sendmsg(descriptor(), &message, send_flags);
}

ssize_t Socket::peek_at_wire() const {
  char next = 0;
  return recv(descriptor(), &next, 1, receive_flags | MSG_PEEK);
}

ssize_t Socket::receive_from(std::span<char> space, int flags, SocketAddress* sender) const {
  const AddressArguments from(sender);
  return recvfrom(descriptor(), space.data(), space.size(), receive_flags | flags, from.bytes, from.size);
}

ssize_t Socket::send_to(std::string_view bytes, int flags, const SocketAddress* target) const {
  return sendto(descriptor(), bytes.data(), bytes.size(), send_flags | flags,
                target != nullptr ? target->get() : nullptr, target != nullptr ? target->size : 0);
}

}  // namespace minphp
