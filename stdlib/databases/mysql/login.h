// How a connection is to be made, and giving that to the library.
#pragma once

#include <mariadb/mysql.h>

#include <optional>
#include <string>

#include "vm/sdk/builtin.h"

namespace minphp::mysql {

// The files are the script's, until grant_files().
struct Encryption {
  bool is_wanted = false;
  bool verifies = true;        // the certificate and the name in it
  std::string authority_file;  // with neither of these two, the system's authorities are trusted
  std::string authority_folder;
  std::string certificate_file;
  std::string key_file;
  std::string ciphers;
};

// No text has a NUL byte.
struct Login {
  // Makes each path absolute. It gives the first that is not granted, or nothing.
  std::optional<std::string> grant_files(Vm& vm);
  void apply(MYSQL* handle, bool is_local) const;

  std::string host;
  std::uint16_t port = 3306;
  std::string socket;  // a Unix socket's path, which is used instead of the host
  std::string user;
  std::string password;
  std::string database;
  std::string charset = "utf8mb4";
  unsigned long capabilities = CLIENT_MULTI_RESULTS;
  Encryption encryption;
  std::string server_key_file;  // for logging in with RSA
};

bool is_usable_charset(const std::string& name);

}  // namespace minphp::mysql
