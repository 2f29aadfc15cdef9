// Web pages: a host gives an engine a request, and gets the response. docs/web.md describes it.
// Include <minphp/minphp.h> first. A host on minphp::core must take in the module `request`.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "minphp/engine.h"

namespace minphp::api::web {

struct Field {
  std::string name;
  std::string value;
};

struct Request {
  std::string method = "GET";
  std::string target = "/";  // the path and the query, as they were sent
  std::string protocol = "HTTP/1.1";
  std::vector<Field> headers{};
  std::string body{};  // whole, without any chunked coding
  // For $_SERVER, such as REMOTE_ADDR, HTTPS and PATH_INFO. They take the place of those that the engine would make.
  std::vector<Field> variables{};
};

// What answers a request. These files need no grant, and are read again when they have changed.
struct Page {
  std::string script{};  // it runs in its own folder
  // It runs first, if there is one, and answers by itself unless it returns false.
  std::string router{};
  std::string sapi_name = "embed";  // for PHP_SAPI
};

struct Response {
  int status = 200;
  std::string reason{};  // such as "Not Found"; it may be empty
  std::vector<Field> headers{};
  std::string body{};  // empty if it went to a Sink, and for a HEAD request
  // The fatal error, uncaught exception or limit that ended the script.
  std::optional<Error> error{};
  // The router has returned false and printed nothing, and there is no script. The host answers in its place.
  bool is_declined = false;
};

// For a response that goes out as it is printed.
struct Sink {
  // It is called once, before any of the body, unless the request is declined.
  std::function<void(const Response& head)> on_head{};
  // False says that the client has gone, which ends the script as it does in PHP. For flush(), `bytes` may be empty.
  std::function<bool(std::string_view bytes)> on_body{};
};

// Runs the page to its end, as one entry, and goes back to the engine's checkpoint. It takes a checkpoint first if
// there is none. What goes wrong in the script is part of the response; an Error here is the host's, such as a missing
// file.
Result<Response> serve(Engine& engine, const Request& request, const Page& page, const Sink& sink = {});

}  // namespace minphp::api::web
