#include "cli/web_server/site.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "base/text.h"
#include "cli/web_server/connection.h"
#include "cli/web_server/document_root.h"
#include "cli/web_server/log.h"
#include "stdlib/support/http_fields.h"

namespace cli::web_server {
namespace {

using minphp::concat;
using minphp::web::Request;
using minphp::web::Response;

constexpr int bad_request = 400;
constexpr int not_found = 404;
constexpr int method_not_allowed = 405;
constexpr int server_error = 500;

// A body is held in memory. One that is past post_max_size must still reach the script, which reports that.
std::uint64_t largest_body(std::int64_t largest_post) {
  constexpr std::int64_t least = 256 << 20;
  return largest_post > 0 ? std::max(largest_post, least) : UINT64_MAX;
}

Response head_for(int status) { return {.status = status, .reason = std::string(minphp::http::reason_phrase(status))}; }

// A visitor's bytes must not steer the terminal that shows the log.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](char byte) { return minphp::is_control(byte) && byte != '\n'; }, '?');
  return text;
}

class Visit {
 public:
  Visit(Site& site, Connection& connection, const Endpoint& client, Request request)
      : site_(site), connection_(connection), client_(client), request_(std::move(request)) {}

  void answer() {
    const std::optional<Document> document = find_document(site_.root, request_.target);
    if (!document) return refuse(bad_request);
    if ((document->is_script() || !site_.router.empty()) && run(*document)) return;
    if (request_.method == "PUT" || request_.method == "DELETE" || request_.method == "PATCH")
      return refuse(method_not_allowed);
    send_file(*document);
  }

  void refuse(int status, std::string_view cause = {}) {
    Response head = head_for(status);
    const std::string body = concat("<!doctype html><html><head><title>", status, " ", head.reason,
                                    "</title></head><body><h1>", head.reason, "</h1></body></html>\n");
    head.headers = {{"Content-Type", "text/html; charset=UTF-8"}, {"Content-Length", concat(body.size())}};
    if (status == method_not_allowed) head.headers.push_back({"Allow", "GET, HEAD, POST"});
    connection_.begin_response(request_, head);
    connection_.send(is_head() ? "" : body);
    note(status, cause);
  }

 private:
  [[nodiscard]] bool is_head() const { return request_.method == "HEAD"; }

  void note(int status, std::string_view cause = {}) const {
    log(printable(concat(client_.text(), " [", status, "]: ", request_.method, " ", request_.target,
                         cause.empty() ? "" : " - ", cause)));
  }

  // False if the router has declined.
  bool run(const Document& document) {
    request_.variables = {{"DOCUMENT_ROOT", site_.root},
                          {"REMOTE_ADDR", client_.host},
                          {"REMOTE_PORT", client_.port},
                          {"SERVER_SOFTWARE", concat("PHP/", site_.engines.php_version(), " (Development Server)")},
                          {"SERVER_NAME", site_.endpoint.host},
                          {"SERVER_PORT", site_.endpoint.port},
                          {"SCRIPT_NAME", document.name},
                          {"SCRIPT_FILENAME", document.file.empty() ? site_.router : document.file}};
    if (!document.path_info.empty()) request_.variables.push_back({"PATH_INFO", document.path_info});
    const minphp::Result<Response> response = site_.engines.serve(
        request_,
        {.script = document.is_script() ? document.file : "", .router = site_.router, .sapi_name = "cli-server"},
        {.on_head = [this](const Response& head) { connection_.begin_response(request_, head); },
         .on_body = [this](std::string_view bytes) { return connection_.send(bytes); }});
    if (!response) {
      refuse(server_error, response.error().message);
    } else if (const std::optional<minphp::Error>& error = response->error) {
      note(response->status, concat(error->message, " in ", error->file, " on line ", error->line));
    } else if (!response->is_declined) {
      note(response->status);
    }
    return !response || !response->is_declined;
  }

  void send_file(const Document& document) {
    const int file = open(document.file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return refuse(not_found, std::strerror(errno));
    struct stat status{};
    fstat(file, &status);
    Response head = head_for(200);
    if (const std::string type = document.media_type(); !type.empty()) head.headers.push_back({"Content-Type", type});
    head.headers.push_back({"Content-Length", concat(status.st_size)});
    connection_.begin_response(request_, head);
    std::array<char, 64 << 10> space;
    for (auto left = static_cast<std::size_t>(is_head() ? 0 : status.st_size); left > 0;) {
      const ssize_t count = read(file, space.data(), std::min(left, space.size()));
      if (count <= 0 || !connection_.send({space.data(), static_cast<std::size_t>(count)})) break;
      left -= static_cast<std::size_t>(count);
    }
    connection_.send({});
    close(file);
    note(head.status);
  }

  Site& site_;
  Connection& connection_;
  const Endpoint& client_;
  Request request_;
};

}  // namespace

std::string Endpoint::text() const {
  return host.find(':') == std::string::npos ? concat(host, ":", port) : concat("[", host, "]:", port);
}

void Site::answer(int descriptor, const Endpoint& client) {
  Connection connection(descriptor);
  log(concat(client.text(), " Accepted"));
  int refusal = 0;
  if (std::optional<Request> request = connection.read_request(largest_body(engines.largest_post()), refusal)) {
    Visit(*this, connection, client, *std::move(request)).answer();
  } else if (refusal != 0) {
    Visit(*this, connection, client, {.method = "Invalid", .target = "request"}).refuse(refusal);
    connection.discard_input();
  }
  log(concat(client.text(), " Closing"));
}

}  // namespace cli::web_server
