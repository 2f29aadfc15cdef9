#include "stdlib/databases/mysql/settings.h"

#include <algorithm>

#include "stdlib/concurrency/coroutine/swoole.h"
#include "stdlib/io/endpoint.h"
#include "vm/sdk/builtin.h"

namespace minphp::mysql {
namespace {

template <typename... Pieces>
void refuse(Vm& vm, const Pieces&... message) {
  if (!vm.failed()) vm.throw_new(R"(Swoole\Coroutine\MySQL\Exception)", message...);
}

void apply(Vm& vm, Settings& settings, std::string_view name, const Value& value) {
  const auto text = [&] {
    String given = to_string(vm, value);
    if (given.view().find('\0') != std::string_view::npos) refuse(vm, "Parameter [", name, "] has a null byte");
    return given;
  };
  if (name == "host") {
    settings.host = text();
  } else if (name == "user") {
    settings.login.user = text();
  } else if (name == "password") {
    settings.login.password = text();
  } else if (name == "database") {
    settings.login.database = text();
  } else if (name == "charset") {
    settings.login.charset = text();
    const MARIADB_CHARSET_INFO* known = mariadb_get_charset_by_name(settings.login.charset.c_str());
    if (known == nullptr || known->char_minlen > 1) refuse(vm, "Unknown charset [", settings.login.charset, "]");
  } else if (name == "port") {
    const std::int64_t port = to_int(vm, value);
    if (port < 0 || port > UINT16_MAX) refuse(vm, "Invalid port [", port, "]");
    if (port != 0) settings.port = static_cast<std::uint16_t>(port);
  } else if (name == "timeout") {
    settings.timeout = to_float(vm, value);
  } else if (name == "strict_type") {
    settings.strict_type = is_truthy(value);
  } else if (name == "fetch_mode") {
    settings.fetch_mode = is_truthy(value);
  } else if (name != "ssl" || is_truthy(value)) {
    refuse(vm, "Parameter [", name, "] is not supported");
  }
}

}  // namespace

std::optional<Settings> Settings::read(Vm& vm, const Array& options) {
  Settings settings;
  settings.login.charset = String(vm.heap, "utf8mb4");
  for (const auto [key, given] : options) {
    if (const Value value = given.dereferenced(); value.is_set()) apply(vm, settings, key.to_string(vm.heap), value);
    if (vm.failed()) return std::nullopt;
  }
  // Without a name, the library would log in as the process's user.
  if (!settings.host) refuse(vm, "Parameter [host] is required");
  if (!settings.login.user || settings.login.user.empty()) refuse(vm, "Parameter [user] is required");
  if (!settings.login.password) settings.login.password = String::empty_string();
  if (!settings.login.database) settings.login.database = String::empty_string();
  if (settings.timeout == 0) settings.timeout = vm.state<swoole::Options>().socket_connect_timeout;
  return vm.failed() ? std::nullopt : std::optional(std::move(settings));
}

bool Settings::connect(Call& call, Connection& connection) const {
  constexpr std::string_view local = "unix:/";
  SocketError problem;
  std::vector<SocketAddress> addresses;
  if (std::string_view path = host; path.starts_with(local)) {
    path.remove_prefix(std::min(path.find_first_not_of('/', local.size()), path.size()));
    addresses = resolve_endpoint(call, concat("unix:///", path), never, problem).addresses;
  } else {
    addresses = granted_addresses(call.vm(), host, port, AF_UNSPEC, connection.deadline, problem);
  }
  if (addresses.empty()) return connection.fail({CR_CONNECTION_ERROR, problem.message});
  connection.types_text_rows = strict_type;
  return connection.open(addresses, port, login);
}

}  // namespace minphp::mysql
