// Reads one response, into memory or into a file.
#pragma once

#include <optional>

#include "stdlib/servers/http_client/settings.h"

namespace minphp::http_client {

struct Download {
  String path;
  std::int64_t offset = 0;
};

struct Response {
  // The first of that name, which is in lower case; empty if there is none.
  [[nodiscard]] std::string_view header(std::string_view name) const;
  [[nodiscard]] bool is_success() const { return status / 100 == 2; }

  int status = 0;
  Array headers;  // a name that comes again has a list
  Array set_cookies;
  String body = String::empty_string();
  bool keeps_alive = false;
  bool has_begun = false;  // any byte of it has come
};

struct Expectation {
  bool is_head_only = false;
  std::optional<Download> download;  // takes the body of a success
};

// False, with the connection's error, unless all of it has come.
bool read_response(Call& call, Connection& connection, const Settings& settings, const Expectation& expectation,
                   Deadline deadline, Response& response);

}  // namespace minphp::http_client
