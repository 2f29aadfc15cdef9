// A request of the http:// wrapper
//
// It is made from a URL and the "http" options of a context, and changes as it follows redirects. Nothing that it is
// given can add a header of its own, or end the head early: what would is refused.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp::http_wrapper {

struct Url {
  // Nothing unless it is an http:// or https:// URL with a host.
  static std::optional<Url> parse(std::string_view text);
  // What a Location header means here.
  [[nodiscard]] std::optional<Url> resolve(std::string_view location) const;

  // The host, and the port unless that is the scheme's own.
  [[nodiscard]] std::string authority() const;
  [[nodiscard]] std::string origin() const { return concat(is_secure ? "https://" : "http://", authority()); }
  [[nodiscard]] std::string host_and_port() const { return concat(host, ":", port); }

  bool is_secure = false;
  std::string host;
  std::uint16_t port = 0;
  std::optional<std::string> credentials;  // "user:password", still encoded
  std::string target;                      // the path and the query
};

class Request {
 public:
  // Each of these two is false, with `problem` set or a failure, if it is given something bad.
  bool prepare(Vm& vm, std::string_view text, const Ref<Resource>& context, std::string& problem);
  bool follow(std::string_view location, int status, std::string& problem);

  // It may raise a notice.
  [[nodiscard]] std::string head(Call& call) const;
  // What asks the proxy for a tunnel.
  [[nodiscard]] std::string tunnel_head() const;
  [[nodiscard]] bool needs_tunnel() const { return url.is_secure && !proxy.empty(); }
  [[nodiscard]] bool authenticates() const { return url.credentials && !has_header("authorization"); }

  Url url;
  std::string proxy;  // as stream_socket_client() takes it
  String content;     // null if there is none

 private:
  bool add_headers(const Value& given, std::string& problem);
  bool add_lines(std::string_view text, std::string& problem);
  [[nodiscard]] bool has_header(std::string_view name) const;
  void drop_header(std::string_view name);

  std::string method_ = "GET";
  std::string version_ = "1.1";
  std::string user_agent_;
  std::optional<std::string> from_;
  std::vector<std::string> headers_;
  bool sends_whole_url_ = false;
};

// Whether a line is the header of that name, in any case.
bool is_header(std::string_view line, std::string_view name);

}  // namespace minphp::http_wrapper
