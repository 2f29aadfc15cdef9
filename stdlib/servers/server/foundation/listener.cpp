#include "stdlib/servers/server/foundation/listener.h"

#include <sys/stat.h>
#include <sys/un.h>

#include "stdlib/io/endpoint.h"
#include "stdlib/servers/http/tls_options.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/system.h"

namespace minphp::server {
namespace {

// A server that has died leaves the file of its Unix socket behind.
void remove_if_abandoned(const SocketAddress& address) {
  const char* path = reinterpret_cast<const sockaddr_un&>(address.storage).sun_path;
  struct stat file{};
  if (lstat(path, &file) != 0 || !S_ISSOCK(file.st_mode)) return;
  if (Socket::open(AF_UNIX, SOCK_STREAM).start_connecting(address) == ECONNREFUSED) unlink(path);
}

}  // namespace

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
    Socket made = Socket::open(vm, address.storage.ss_family, SOCK_STREAM);
    if (!made) {
      error = SocketError::of(errno);
      continue;
    }
    made.reuse_address();
    if (reuses_port) made.set_option(SOL_SOCKET, SO_REUSEPORT, 1);
    // Accepted sockets inherit these, and a client may connect before start().
    made.send_without_delay();
    made.set_option(SOL_SOCKET, SO_KEEPALIVE, 1);
    if (address.storage.ss_family == AF_UNIX) remove_if_abandoned(address);
    if (const auto bound = made.bind(address) && made.listen() ? made.own_address() : std::nullopt) {
      socket = std::move(made);
      port = port_of(*bound);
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
  if (settings.backlog > 0) socket.listen(static_cast<int>(settings.backlog));
  socket.send_without_delay(settings.sends_without_delay);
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
