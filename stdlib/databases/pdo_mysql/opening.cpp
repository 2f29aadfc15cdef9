// From a DSN and options to a connection, and the files that it may send for LOAD DATA LOCAL.
#include <fcntl.h>

#include <cstdio>
#include <cstring>

#include "stdlib/databases/pdo_mysql/session.h"
#include "stdlib/io/owned_descriptor.h"

namespace minphp::pdo_mysql {
namespace {

constexpr double default_timeout = 30;
constexpr std::string_view usual_socket = "/run/mysqld/mysqld.sock";
constexpr unsigned access_denied = 1045;

// The library's callbacks for one run on a small stack of its own, so they use no stream and never wait.
struct SentFile {
  OwnedDescriptor descriptor;
  std::string problem;
};

mysql::Login read_source(Vm& vm, const pdo::Login& given) {
  mysql::Login login;
  login.host = given.field("host").value_or("");
  login.database = given.field("dbname").value_or("");
  login.charset = given.field("charset").value_or(login.charset);
  login.user = given.user ? std::string(until_nul(*given.user)) : given.field("user").value_or("");
  login.password = given.password ? std::string(until_nul(*given.password)) : given.field("password").value_or("");
  std::string port = given.field("port").value_or("");
  // As in PHP, the host may have the port too.
  if (const std::size_t colon = login.host.rfind(':');
      colon != std::string::npos && (login.host.find(':') == colon || login.host[colon - 1] == ']')) {
    port = login.host.substr(colon + 1);
    login.host.resize(colon);
  }
  if (login.host.starts_with('[') && login.host.ends_with(']'))
    login.host = login.host.substr(1, login.host.size() - 2);
  if (const auto number = static_cast<std::int64_t>(string_to_float(port.substr(0, 6)));
      number > 0 && number <= UINT16_MAX) {
    login.port = static_cast<std::uint16_t>(number);
  }
  if (login.host.empty() || equals_ignoring_case(login.host, "localhost")) {
    login.socket = given.field("unix_socket").value_or("");
    if (login.socket.empty()) login.socket = vm.settings.get("pdo_mysql.default_socket").value_or("");
    if (login.socket.empty()) login.socket = usual_socket;
  }
  return login;
}

}  // namespace

bool Session::read_options(const pdo::Login& given, mysql::Login& login) {
  const auto is_on = [&](std::int64_t number, bool usual) {
    return given.option(number).is_undefined() ? usual : to_int(vm, given.option(number)) != 0;
  };
  const auto text = [&](std::int64_t number) {
    return given.option(number).is_set() ? std::string(until_nul(to_string(vm, given.option(number)))) : "";
  };
  sends_any_file_ = is_on(attribute::LocalInfile, false);
  sent_folder_ = text(attribute::LocalInfileFolder);
  if (sends_any_file_ || !sent_folder_.empty()) login.capabilities |= CLIENT_LOCAL_FILES;
  if (is_on(attribute::Compress, false)) login.capabilities |= CLIENT_COMPRESS;
  if (is_on(attribute::FoundRows, false)) login.capabilities |= CLIENT_FOUND_ROWS;
  if (is_on(attribute::IgnoreSpace, false)) login.capabilities |= CLIENT_IGNORE_SPACE;
  if (is_on(attribute::MultiStatements, true)) login.capabilities |= CLIENT_MULTI_STATEMENTS;
  login.server_key_file = text(attribute::ServerPublicKey);
  mysql::Encryption& tls = login.encryption;
  tls = {.verifies = is_on(attribute::SslVerifies, true),
         .authority_file = text(attribute::SslAuthority),
         .authority_folder = text(attribute::SslAuthorityFolder),
         .certificate_file = text(attribute::SslCertificate),
         .key_file = text(attribute::SslKey),
         .ciphers = text(attribute::SslCipher)};
  tls.is_wanted =
      is_on(attribute::SslVerifies, false) ||
      !concat(tls.authority_file, tls.authority_folder, tls.certificate_file, tls.key_file, tls.ciphers).empty();
  const Value timeout = given.option(pdo::attribute::timeout);
  const double seconds = timeout.is_undefined() ? default_timeout : to_float(vm, timeout);
  if (seconds > 0) link.deadline = deadline_after(seconds);
  if (!mysql::is_usable_charset(login.charset)) return link.fail({CR_CANT_READ_CHARSET, "Unknown character set"});
  // Without a name, the library would log in as the process's user.
  if (login.user.empty()) return link.fail({access_denied, "Access denied for user '' (no user is given)"});
  return !vm.failed();
}

void Session::serve_local_files() {
  const auto open_file = [](void** opened, const char* name, void* self) {
    const Session& session = *static_cast<Session*>(self);
    System& system = session.vm.system;
    auto* file = new SentFile;
    *opened = file;
    const std::optional<std::string> path = system.resolve(name, FileAccess::Read);
    const std::optional<std::string> real = system.canonical(name);
    const std::optional<std::string> folder =
        session.sent_folder_.empty() ? std::nullopt : system.canonical(session.sent_folder_);
    if (!session.sends_any_file_ &&
        !(real && folder && real->starts_with(folder->ends_with('/') ? *folder : *folder + "/"))) {
      file->problem =
          "LOAD DATA LOCAL INFILE is forbidden, check related settings like mysqli.allow_local_infile|"
          "mysqli.local_infile_directory|PDO::MYSQL_ATTR_LOCAL_INFILE|PDO::MYSQL_ATTR_LOCAL_INFILE_DIRECTORY";
      return 1;
    }
    if (path) file->descriptor = OwnedDescriptor(::open(path->c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    file->problem = concat(file->descriptor ? "Error reading file '" : "Can't find file '", name, "'.");
    return file->descriptor ? 0 : 1;
  };
  mysql_set_local_infile_handler(
      link.handle(), open_file,
      [](void* file, char* space, unsigned size) {
        return static_cast<int>(read(static_cast<SentFile*>(file)->descriptor.get(), space, size));
      },
      [](void* file) { delete static_cast<SentFile*>(file); },
      [](void* file, char* space, unsigned size) {
        constexpr int file_not_found = 7890;
        std::snprintf(space, size, "%s", static_cast<SentFile*>(file)->problem.c_str());
        return file_not_found;
      },
      this);
}

std::shared_ptr<pdo::Connection> Session::open(Call& call, const pdo::Login& given) {
  auto session = std::make_shared<Session>(call.vm());
  mysql::Login login = read_source(call.vm(), given);
  if (session->read_options(given, login) && session->link.open(call, std::move(login))) {
    session->link.deadline = never;
    session->serve_local_files();
    const Value first = given.option(attribute::InitCommand);
    if (!first.is_set()) return session;
    if (const String sql = to_string(call.vm(), first); sql.empty() || session->execute(call, sql)) return session;
  } else {
    const mysql::Error& problem = session->link.error;
    const std::string_view origin = problem.text.starts_with("getaddrinfo") ? "php_network_getaddresses: " : "";
    session->error.set("HY000", problem.code, concat(origin, problem.text));
  }
  session->error.throw_for_connecting(call.vm());
  return nullptr;
}

}  // namespace minphp::pdo_mysql
