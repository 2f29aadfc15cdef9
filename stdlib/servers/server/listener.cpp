#include "stdlib/servers/server/listener.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "base/platform/sockets.h"
#include "stdlib/php/standard/network/endpoint.h"
#include "stdlib/servers/http/tls_options.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/system.h"

namespace minphp::server {
namespace {

void set_option(int socket, int level, int name, int value) { setsockopt(socket, level, name, &value, sizeof value); }

// A server that has died leaves the file of its Unix socket behind.
void remove_if_abandoned(const SocketAddress& address) {
  const char* path = reinterpret_cast<const sockaddr_un&>(address.storage).sun_path;
  struct stat file{};
  if (lstat(path, &file) != 0 || !S_ISSOCK(file.st_mode)) return;
  const OwnedDescriptor probe(platform::open_socket(AF_UNIX, SOCK_STREAM));
  if (connect(probe.get(), address.get(), address.size) != 0 && errno == ECONNREFUSED) unlink(path);
}

}  // namespace

std::uint16_t port_of(const SocketAddress& address) {
  // Both internet families have the port in the same place.
  return address.storage.ss_family == AF_UNIX ? 0
                                              : ntohs(reinterpret_cast<const sockaddr_in&>(address.storage).sin_port);
}

std::string url_of(std::string_view host, std::int64_t port) {
  if (host.starts_with("unix:")) {
    host.remove_prefix(5);
    while (host.starts_with("//")) host.remove_prefix(1);
    return concat("unix://", host);
  }
  const bool needs_brackets = host.find(':') != std::string_view::npos && !host.starts_with('[');
  return needs_brackets ? concat("tcp://[", host, "]:", port) : concat("tcp://", host, ":", port);
}

bool Listener::open(Call& call, std::string_view host, std::int64_t wanted_port, bool reuses_port) {
  Vm& vm = call.vm();
  SocketError error;
  for (const SocketAddress& address : resolve_endpoint(call, url_of(host, wanted_port), never, error).addresses) {
    OwnedDescriptor made(open_socket(vm, address.storage.ss_family, SOCK_STREAM));
    set_option(made.get(), SOL_SOCKET, SO_REUSEADDR, 1);
    if (reuses_port) set_option(made.get(), SOL_SOCKET, SO_REUSEPORT, 1);
    // Accepted sockets inherit these, and a client may connect before start().
    set_option(made.get(), IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(made.get(), SOL_SOCKET, SO_KEEPALIVE, 1);
    if (address.storage.ss_family == AF_UNIX) remove_if_abandoned(address);
    SocketAddress bound{.size = sizeof(sockaddr_storage)};
    if (made && bind(made.get(), address.get(), address.size) == 0 && listen(made.get(), SOMAXCONN) == 0 &&
        getsockname(made.get(), reinterpret_cast<sockaddr*>(&bound.storage), &bound.size) == 0) {
      socket = std::move(made);
      port = port_of(bound);
      return true;
    }
    error = SocketError::of(errno);
  }
  if (vm.failed()) return false;
  const std::string message = concat("failed to listen server port[", host, ":", wanted_port,
                                     "], Error: ", error.message, "[", error.code, "]");
  vm.throw_object(make_throwable(vm, vm.registry.builtin_class("Swoole\\Exception"), message, error.code));
  return false;
}

bool Listener::configure(Call& call, const Settings& settings) {
  if (settings.backlog > 0) listen(socket.get(), static_cast<int>(settings.backlog));
  set_option(socket.get(), IPPROTO_TCP, TCP_NODELAY, settings.sends_without_delay ? 1 : 0);
  if (!is_encrypted && settings.tls_options.empty()) return true;
  Vm& vm = call.vm();
  const TlsOptions options = http::read_tls_options(vm, settings.tls_options, true);
  std::string problem = is_encrypted ? "SSL needs the option ssl_cert_file" : "it has ssl_ options, but SSL is off";
  if (is_encrypted && !options.identity.certificate_file.empty() && !vm.failed()) {
    tls = make_tls_context(vm, options, problem);
  }
  if (!tls && !vm.failed()) vm.throw_new("Swoole\\Exception", "The server cannot start: ", problem);
  return !vm.failed();
}

}  // namespace minphp::server
