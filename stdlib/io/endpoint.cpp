#include "stdlib/io/endpoint.h"

#include <netdb.h>
#include <sys/un.h>

#include <climits>
#include <cstring>

#include "stdlib/io/local_files.h"
#include "stdlib/io/tls.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t longest_path = sizeof(sockaddr_un::sun_path) - 1;

struct Scheme {
  std::string_view name;
  std::string_view kind;
  int type;
  bool is_local;
  std::int64_t tls_versions = 0;
};

constexpr Scheme secure(std::string_view name, std::int64_t versions) {
  return {name, "tcp_socket/ssl", SOCK_STREAM, false, versions};
}

constexpr std::array schemes{Scheme{"tcp", "tcp_socket", SOCK_STREAM, false},
                             Scheme{"udp", "udp_socket", SOCK_DGRAM, false},
                             Scheme{"unix", "unix_socket", SOCK_STREAM, true},
                             Scheme{"udg", "udg_socket", SOCK_DGRAM, true},
                             secure("ssl", any_tls_version),
                             secure("tls", any_tls_version),
                             secure("tlsv1.0", TlsOptions::V1_0),
                             secure("tlsv1.1", TlsOptions::V1_1),
                             secure("tlsv1.2", TlsOptions::V1_2),
                             secure("tlsv1.3", TlsOptions::V1_3)};

bool shares_working_folder(Vm& vm) {
  std::array<char, PATH_MAX> folder;
  return getcwd(folder.data(), folder.size()) != nullptr && vm.system.working_folder() == folder.data();
}

// A name that starts with a NUL byte is abstract. Any other is a file, which must be granted too.
std::vector<SocketAddress> resolve_local(Call& call, std::string_view name, SocketError& error) {
  Vm& vm = call.vm();
  const bool is_abstract = name.starts_with('\0');
  const std::size_t longest = longest_path + (is_abstract ? 1 : 0);
  if (name.size() > longest) {
    call.notice("socket path exceeded the maximum allowed length of ", longest, " bytes and was truncated");
    name = name.substr(0, longest);
  }
  std::optional<std::string> path(name);
  // A relative name is kept where it can be, since the whole path may be too long.
  if (!is_abstract && !(vm.system.grants().all_files && shares_working_folder(vm))) {
    path = vm.system.resolve_granted(name.substr(0, name.find('\0')), FileAccess::Write);
  }
  if (!path || path->size() > longest) {
    error = SocketError::of(path ? ENAMETOOLONG : errno);
    return {};
  }
  const SocketAddress address = local_address(*path);
  if (vm.system.allows(*address.get())) return {address};
  error = SocketError::of(EACCES);
  return {};
}

}  // namespace

SocketError SocketError::of(int code) { return {code, std::strerror(code)}; }

std::vector<SocketAddress> granted_addresses(Vm& vm, std::string_view host, std::uint16_t port, int family,
                                             Deadline deadline, SocketError& error, std::int64_t hooks) {
  // Even the look-up of a name sends data out.
  if (!vm.system.grants().network) {
    error = SocketError::of(EACCES);
    return {};
  }
  const HookedWait hooked(vm, hooks);
  Resolution found = resolve_host(vm, host, port, family, deadline);
  if (found.wake != Wake::Ready) {
    error = SocketError::of(found.wake == Wake::TimedOut ? ETIMEDOUT : ECANCELED);
    return {};
  }
  if (found.error != 0) {
    error = {0, concat("getaddrinfo for ", host, " failed: ", gai_strerror(found.error))};
    return {};
  }
  std::erase_if(found.addresses, [&](const SocketAddress& address) { return !vm.system.allows(*address.get()); });
  if (found.addresses.empty()) error = SocketError::of(EACCES);
  return std::move(found.addresses);
}

std::vector<SocketAddress> resolve_host_and_port(Call& call, std::string_view text, int family, Deadline deadline,
                                                 SocketError& error) {
  if (text.find('\0') != npos) {
    error = {0, "The hostname must not contain null bytes"};
    return {};
  }
  const bool is_bracketed = text.size() > 1 && text.starts_with('[');
  const std::size_t host_end = is_bracketed ? text.find("]:") : text.find(':');
  const std::string_view digits = host_end == npos ? "" : text.substr(host_end + (is_bracketed ? 2 : 1));
  const std::int64_t port = string_to_int(digits);
  if (digits.empty() || port < 0 || port > UINT16_MAX) {
    error = {0, concat("Failed to parse ", is_bracketed ? "IPv6 " : "", "address \"", text, "\"")};
    return {};
  }
  const std::string_view host = text.substr(0, host_end).substr(is_bracketed ? 1 : 0);
  std::vector<SocketAddress> addresses =
      granted_addresses(call.vm(), host, static_cast<std::uint16_t>(port), family, deadline, error,
                        hook::tcp | hook::udp | hook::ssl | hook::tls);
  if (addresses.empty() && error.code == 0) {
    error.message.insert(0, "php_network_getaddresses: ");
    call.warning(error.message);
  }
  return addresses;
}

Endpoint resolve_endpoint(Call& call, std::string_view url, Deadline deadline, SocketError& error) {
  const std::size_t separator = url.find("://");
  const std::string_view name = separator == npos ? "tcp" : url.substr(0, separator);
  const std::string_view rest = separator == npos ? url : url.substr(separator + 3);
  for (const Scheme& scheme : schemes) {
    if (scheme.name != name) continue;
    if (scheme.tls_versions != 0 && !has_tls(call.vm())) {
      error = {0, concat("The transport \"", name, "\" needs the module \"tls\", which this engine does not have")};
      return {};
    }
    return {scheme.type, scheme.kind,
            scheme.is_local ? resolve_local(call, rest, error)
                            : resolve_host_and_port(call, rest, AF_UNSPEC, deadline, error),
            scheme.tls_versions};
  }
  error = {0, concat("Unable to find the socket transport \"", name,
                     "\" - did you forget to enable it when you configured PHP?")};
  return {};
}

Array transport_names(Call& call) {
  Array names(call.heap());
  for (const Scheme& scheme : schemes) {
    if (scheme.tls_versions == 0 || has_tls(call.vm())) names->append(call.string(scheme.name));
  }
  return names;
}

}  // namespace minphp
