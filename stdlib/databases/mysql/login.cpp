#include "stdlib/databases/mysql/login.h"

namespace minphp::mysql {
namespace {

// The others would send the password in the clear, or ask for it on the terminal.
constexpr const char* authentications = "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519";

}  // namespace

bool is_usable_charset(const std::string& name) {
  const MARIADB_CHARSET_INFO* known = mariadb_get_charset_by_name(name.c_str());
  return known != nullptr && known->char_minlen == 1;
}

std::optional<std::string> Login::grant_files(Vm& vm) {
  for (std::string* path : {&encryption.authority_file, &encryption.authority_folder, &encryption.certificate_file,
                            &encryption.key_file, &server_key_file}) {
    if (path->empty()) continue;
    const std::optional<std::string> granted = vm.system.resolve(*path, FileAccess::Read);
    if (!granted) return *path;
    *path = *granted;
  }
  return std::nullopt;
}

void Login::apply(MYSQL* handle, bool is_local) const {
  const unsigned protocol = is_local ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
  const unsigned sends_files = (capabilities & CLIENT_LOCAL_FILES) != 0 ? 1 : 0;
  const auto set_text = [&](mysql_option option, const std::string& text) {
    if (!text.empty()) mysql_options(handle, option, text.c_str());
  };
  mysql_options(handle, MYSQL_OPT_PROTOCOL, &protocol);
  // With it, a server can ask for any file of the client's.
  mysql_options(handle, MYSQL_OPT_LOCAL_INFILE, &sends_files);
  mysql_options(handle, MARIADB_OPT_RESTRICTED_AUTH, authentications);
  if ((capabilities & CLIENT_COMPRESS) != 0) mysql_options(handle, MYSQL_OPT_COMPRESS, nullptr);
  set_text(MYSQL_SET_CHARSET_NAME, charset);
  set_text(MYSQL_SERVER_PUBLIC_KEY, server_key_file);
  if (!encryption.is_wanted) return;
  const my_bool on = 1;
  mysql_options(handle, MYSQL_OPT_SSL_ENFORCE, &on);
  set_text(MYSQL_OPT_SSL_CERT, encryption.certificate_file);
  set_text(MYSQL_OPT_SSL_KEY, encryption.key_file);
  set_text(MYSQL_OPT_SSL_CIPHER, encryption.ciphers);
  // Without one, OpenSSL would ask on the terminal.
  mysql_options(handle, MARIADB_OPT_TLS_PASSPHRASE, "none");
  if (!encryption.verifies) return;
  mysql_options(handle, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &on);
  set_text(MYSQL_OPT_SSL_CA, encryption.authority_file);
  set_text(MYSQL_OPT_SSL_CAPATH, encryption.authority_folder);
}

}  // namespace minphp::mysql
