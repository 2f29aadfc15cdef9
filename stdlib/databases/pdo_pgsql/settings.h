// What libpq is told to connect to
//
// Left to itself, libpq looks up names while it holds the thread, takes defaults from the process's environment, and
// reads files in the user's home folder. So each of its options is settled here, from the DSN, a service file and the
// engine's own environment, and it is given only addresses and files that are granted.
#pragma once

#include <map>
#include <string>

#include "stdlib/databases/pdo/driver.h"
#include "vm/sdk/scheduling.h"

namespace minphp::pdo_pgsql {

class Settings {
 public:
  explicit Settings(Call& call) : call_(call) {}

  // False, with `problem` set or the engine failed.
  bool read(const pdo::Login& login);
  // In libpq's syntax.
  [[nodiscard]] std::string text() const;

  Deadline deadline = never;
  std::string problem;

 private:
  template <typename... Pieces>
  bool refuse(const Pieces&... message) {
    problem = concat(message...);
    return false;
  }
  [[nodiscard]] std::string variable(std::string_view name) const;
  [[nodiscard]] std::string in_home(std::string_view path) const;
  bool read_source(std::string_view source);
  bool read_service(const std::string& name);
  void add_defaults();
  void choose_verification();
  bool grant_files();
  bool grant_addresses();

  Call& call_;
  std::map<std::string, std::string> options_;
};

}  // namespace minphp::pdo_pgsql
