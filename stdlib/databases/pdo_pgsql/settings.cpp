#include "stdlib/databases/pdo_pgsql/settings.h"

#include <libpq-fe.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "stdlib/io/endpoint.h"
#include "stdlib/io/opening.h"

namespace minphp::pdo_pgsql {
namespace {

constexpr const char* socket_folder = "/var/run/postgresql";
constexpr const char* system_authorities = "/etc/ssl/certs/ca-certificates.crt";
// No file can have this name, and libpq does not mind one that is missing.
constexpr const char* no_file = "/dev/null/none";
constexpr double default_timeout = 30;

struct OptionsFreeing {
  void operator()(PQconninfoOption* options) const { PQconninfoFree(options); }
};
using OptionList = std::unique_ptr<PQconninfoOption, OptionsFreeing>;

std::vector<std::string> split(std::string_view list, char separator) {
  std::vector<std::string> items;
  for (std::size_t end = 0; (end = list.find(separator)) != std::string_view::npos; list.remove_prefix(end + 1)) {
    items.emplace_back(list.substr(0, end));
  }
  items.emplace_back(list);
  return items;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

}  // namespace

std::string Settings::variable(std::string_view name) const {
  for (const auto& [known, value] : call_.vm().system.environment()) {
    if (known == name) return value;
  }
  return {};
}

std::string Settings::in_home(std::string_view path) const {
  const std::string home = variable("HOME");
  return home.empty() ? no_file : concat(home, "/", path);
}

bool Settings::read_source(std::string_view source) {
  std::string text(source);
  std::ranges::replace(text, ';', ' ');
  char* complaint = nullptr;
  const OptionList given(PQconninfoParse(text.c_str(), &complaint));
  if (complaint != nullptr) problem = trimmed(complaint);
  PQfreemem(complaint);
  for (const PQconninfoOption* option = given.get(); given && option->keyword != nullptr; ++option) {
    if (option->val != nullptr) options_[option->keyword] = option->val;
  }
  return static_cast<bool>(given);
}

bool Settings::read_service(const std::string& name) {
  const std::string own = variable("PGSERVICEFILE");
  const std::string folder = variable("PGSYSCONFDIR");
  for (const std::string& file : {own.empty() ? in_home(".pg_service.conf") : own,
                                  concat(folder.empty() ? "/etc/postgresql-common" : folder, "/pg_service.conf")}) {
    const std::optional<std::string> path = call_.vm().system.resolve(file, FileAccess::Read);
    const Ref<Stream> stream = path && access(path->c_str(), R_OK) == 0 ? open_stream(call_, *path, "rb") : nullptr;
    bool is_found = false;
    for (String whole_line; stream && (whole_line = stream->read_line(call_));) {
      const std::string_view line = trimmed(until_nul(whole_line));
      const std::size_t equals = line.find('=');
      if (line.starts_with('[')) {
        if (is_found) break;
        is_found = line == concat("[", name, "]");
      } else if (is_found && equals != std::string_view::npos && !line.starts_with('#')) {
        const std::string_view key = line.substr(0, equals);
        if (key == "service" ||
            !std::ranges::all_of(key, [](char byte) { return byte == '_' || (byte >= 'a' && byte <= 'z'); })) {
          return refuse("syntax error in service file \"", file, "\"");
        }
        options_.emplace(key, line.substr(equals + 1));
      }
    }
    if (is_found) return true;
  }
  return refuse("definition of service \"", name, "\" not found");
}

// An option that is given, even as empty, is not looked for in the process's environment.
void Settings::add_defaults() {
  // Kerberos reads files and asks servers of its own.
  options_.emplace("gssencmode", "disable");
  if (!call_.vm().system.grants().processes) options_["gssencmode"] = "disable";
  const OptionList known(PQconninfoParse("", nullptr));
  for (const PQconninfoOption* option = known.get(); known && option->keyword != nullptr; ++option) {
    if (option->envvar == nullptr) continue;
    const std::string value = variable(option->envvar);
    options_.emplace(option->keyword, value.empty() && option->compiled != nullptr ? option->compiled : value);
  }
  options_.erase("service");
  // Without one, OpenSSL would ask on the terminal.
  if (options_["sslpassword"].empty()) options_["sslpassword"] = "none";
}

// libpq's "require" checks nothing unless there is a file of authorities. Here it does, and "no-verify" does not.
void Settings::choose_verification() {
  std::string& mode = options_["sslmode"];
  std::string& authorities = options_["sslrootcert"];
  if (mode == "no-verify") {
    mode = "require";
    authorities = no_file;
  } else if (authorities == "system" || (authorities == no_file && (mode == "require" || mode.starts_with("verify")))) {
    // Anyone can have a certificate from the system's authorities, so the name must match too.
    mode = "verify-full";
    authorities = system_authorities;
  }
}

bool Settings::grant_files() {
  constexpr std::array<std::pair<const char*, const char*>, 6> files{{{"passfile", ".pgpass"},
                                                                      {"sslcert", ".postgresql/postgresql.crt"},
                                                                      {"sslkey", ".postgresql/postgresql.key"},
                                                                      {"sslrootcert", ".postgresql/root.crt"},
                                                                      {"sslcrl", ".postgresql/root.crl"},
                                                                      {"sslcrldir", nullptr}}};
  System& system = call_.vm().system;
  for (const auto& [option, usual] : files) {
    std::string& path = options_[option];
    const bool is_named = !path.empty();
    if ((!is_named && usual == nullptr) || path == "system") continue;
    const std::optional<std::string> granted = system.resolve(is_named ? path : in_home(usual), FileAccess::Read);
    // A colon in the key's name would load an engine of OpenSSL's.
    const bool is_usable = granted && granted->find(':') == std::string::npos;
    if (is_named && !is_usable) return refuse("could not open ", option, " \"", path, "\": Permission denied");
    path = is_usable && (is_named || access(granted->c_str(), R_OK) == 0) ? *granted : no_file;
  }
  return true;
}

bool Settings::grant_addresses() {
  const std::vector<std::string> hosts = split(options_["host"], ',');
  const std::vector<std::string> numbers = split(options_["hostaddr"], ',');
  const std::vector<std::string> ports = split(options_["port"], ',');
  std::array<std::string, 3> lists;  // of hosts, numbers and ports
  const auto add = [&](const std::array<std::string, 3>& items) {
    const bool is_first = lists[2].empty();
    for (std::size_t index = 0; index < lists.size(); ++index)
      lists[index] += is_first ? items[index] : "," + items[index];
  };
  for (std::size_t index = 0; index < std::max(hosts.size(), numbers.size()) && !call_.failed(); ++index) {
    const std::string& number = numbers[std::min(index, numbers.size() - 1)];
    std::string host = hosts[std::min(index, hosts.size() - 1)];
    const std::string& given_port = ports[std::min(index, ports.size() - 1)];
    const std::int64_t port = given_port.empty() ? 5432 : parse_integer_key(trimmed(given_port)).value_or(0);
    if (port < 1 || port > UINT16_MAX) return refuse("invalid port number: \"", given_port, "\"");
    if (host.empty() && number.empty()) host = socket_folder;
    SocketError error;
    if (number.empty() && (host.starts_with('/') || host.starts_with('@'))) {
      const std::string path =
          concat(host.starts_with('@') ? std::string(1, '\0') : "/", host.substr(1), "/.s.PGSQL.", port);
      if (!resolve_endpoint(call_, concat("unix://", path), deadline, error).addresses.empty())
        add({host, "", concat(port)});
    } else {
      for (const SocketAddress& address :
           granted_addresses(call_.vm(), number.empty() ? host : number, static_cast<std::uint16_t>(port), AF_UNSPEC,
                             deadline, error)) {
        add({host, text_without_port(address), concat(port)});
      }
    }
    problem = error.code == 0
                  ? concat("could not translate host name \"", host, "\" to address: ",
                           error.message.substr(std::min(error.message.rfind(": ") + 2, error.message.size())))
                  : concat("connection to server at \"", host, "\", port ", port, " failed: ", error.message);
  }
  options_["host"] = lists[0];
  options_["hostaddr"] = lists[1];
  options_["port"] = lists[2];
  return !lists[2].empty() && !call_.failed();
}

bool Settings::read(const pdo::Login& login) {
  if (!read_source(login.source)) return false;
  if (login.user) options_.emplace("user", until_nul(*login.user));
  if (login.password) options_.emplace("password", until_nul(*login.password));
  const std::string service = options_.contains("service") ? options_["service"] : variable("PGSERVICE");
  if (!service.empty() && !read_service(service)) return false;
  add_defaults();
  const Value given = login.option(pdo::attribute::timeout);
  const std::string& own = options_["connect_timeout"];
  const double timeout = !given.is_undefined() ? to_float(call_.vm(), given)
                         : own.empty()         ? default_timeout
                                               : string_to_float(own);
  if (timeout > 0) deadline = deadline_after(timeout);
  if (!grant_addresses() || !grant_files()) return false;
  choose_verification();
  return true;
}

std::string Settings::text() const {
  std::string text;
  for (const auto& [name, value] : options_) {
    text += name + "='";
    for (const char byte : value) {
      if (byte == '\'' || byte == '\\') text += '\\';
      text += byte;
    }
    text += "' ";
  }
  return text;
}

}  // namespace minphp::pdo_pgsql
