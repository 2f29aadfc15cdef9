#include "stdlib/databases/mysql/settings.h"

#include <algorithm>
#include <array>

#include "stdlib/concurrency/coroutine/swoole.h"
#include "vm/sdk/builtin.h"

namespace minphp::mysql {
namespace {

template <typename... Pieces>
void refuse(Vm& vm, const Pieces&... message) {
  if (!vm.failed()) vm.throw_new(R"(Swoole\Coroutine\MySQL\Exception)", message...);
}

void apply(Vm& vm, Settings& settings, std::string_view name, const Value& value) {
  const auto text = [&] {
    std::string given(to_string(vm, value).view());
    if (given.find('\0') != std::string_view::npos) refuse(vm, "Parameter [", name, "] has a null byte");
    return given;
  };
  Encryption& encryption = settings.login.encryption;
  const std::array<std::pair<std::string_view, std::string*>, 5> tls_texts{
      {{"ssl_cafile", &encryption.authority_file},
       {"ssl_capath", &encryption.authority_folder},
       {"ssl_cert_file", &encryption.certificate_file},
       {"ssl_key_file", &encryption.key_file},
       {"ssl_ciphers", &encryption.ciphers}}};
  if (const auto* found = std::ranges::find(tls_texts, name, [](const auto& row) { return row.first; });
      found != tls_texts.end()) {
    *found->second = text();
    encryption.is_wanted = true;
  } else if (name == "ssl") {
    encryption.is_wanted = encryption.is_wanted || is_truthy(value);
  } else if (name == "ssl_verify_peer") {
    encryption.verifies = is_truthy(value);
    encryption.is_wanted = encryption.is_wanted || encryption.verifies;
  } else if (name == "host") {
    settings.login.host = text();
  } else if (name == "user") {
    settings.login.user = text();
  } else if (name == "password") {
    settings.login.password = text();
  } else if (name == "database") {
    settings.login.database = text();
  } else if (name == "charset") {
    settings.login.charset = text();
    if (!is_usable_charset(settings.login.charset)) refuse(vm, "Unknown charset [", settings.login.charset, "]");
  } else if (name == "port") {
    const std::int64_t port = to_int(vm, value);
    if (port < 0 || port > UINT16_MAX) refuse(vm, "Invalid port [", port, "]");
    if (port != 0) settings.login.port = static_cast<std::uint16_t>(port);
  } else if (name == "timeout") {
    settings.timeout = to_float(vm, value);
  } else if (name == "strict_type") {
    settings.strict_type = is_truthy(value);
  } else if (name == "fetch_mode") {
    settings.fetch_mode = is_truthy(value);
  } else {
    refuse(vm, "Parameter [", name, "] is not supported");
  }
}

}  // namespace

std::optional<Settings> Settings::read(Vm& vm, const Array& options) {
  Settings settings;
  for (const auto [key, given] : options) {
    if (const Value value = given.dereferenced(); value.is_set()) apply(vm, settings, key.to_string(vm.heap), value);
    if (vm.failed()) return std::nullopt;
  }
  Login& login = settings.login;
  if (login.host.empty()) refuse(vm, "Parameter [host] is required");
  // Without a name, the library would log in as the process's user.
  if (login.user.empty()) refuse(vm, "Parameter [user] is required");
  if (constexpr std::string_view local = "unix:/"; login.host.starts_with(local)) {
    login.socket =
        "/" + login.host.substr(std::min(login.host.find_first_not_of('/', local.size()), login.host.size()));
  }
  if (settings.timeout == 0) settings.timeout = vm.state<swoole::Options>().socket_connect_timeout;
  return vm.failed() ? std::nullopt : std::optional(std::move(settings));
}

}  // namespace minphp::mysql
