#include "stdlib/php/standard/http_wrapper/request.h"

#include <algorithm>
#include <cstdio>

#include "stdlib/io/context.h"
#include "stdlib/support/binary_text.h"
#include "stdlib/support/http_fields.h"
#include "stdlib/support/url.h"

namespace minphp::http_wrapper {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t longest_head = 8 << 20;

bool is_control(char byte) { return static_cast<unsigned char>(byte) < ' ' || byte == '\x7f'; }

// PHP puts "_" for a control byte. A space would end the target.
std::string harmless(std::string_view text) {
  std::string result;
  for (const char byte : text)
    result += byte == ' ' ? std::string("%20") : std::string(1, is_control(byte) ? '_' : byte);
  return result;
}

std::string_view without_blanks(std::string_view text) {
  constexpr std::string_view blanks{" \t\r\n\v\0", 6};
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool refuse(std::string& problem, std::string reason) {
  problem = std::move(reason);
  return false;
}

}  // namespace

bool is_header(std::string_view line, std::string_view name) {
  return line.size() > name.size() && line[name.size()] == ':' &&
         equals_ignoring_case(line.substr(0, name.size()), name);
}

std::optional<Url> Url::parse(std::string_view text) {
  const std::optional<UrlParts> parts = text.size() <= longest_head ? split_url(text) : std::nullopt;
  if (!parts || !parts->scheme || !parts->host) return std::nullopt;
  Url url{.is_secure = equals_ignoring_case(*parts->scheme, "https"), .host = harmless(*parts->host)};
  if (!url.is_secure && !equals_ignoring_case(*parts->scheme, "http")) return std::nullopt;
  url.port = parts->port.value_or(0);
  if (url.port == 0) url.port = url.is_secure ? 443 : 80;
  if (parts->user) url.credentials = concat(*parts->user, ":", parts->password.value_or(""));
  url.target = harmless(parts->path.value_or(""));
  if (url.target.empty()) url.target = "/";
  if (parts->query) url.target += concat("?", harmless(*parts->query));
  return url;
}

std::string Url::authority() const { return port == (is_secure ? 443 : 80) ? host : host_and_port(); }

std::optional<Url> Url::resolve(std::string_view location) const {
  const std::size_t colon = location.find("://");
  if (colon != npos && std::ranges::all_of(location.substr(0, colon), is_scheme_byte)) return parse(location);
  if (location.starts_with("//")) return parse(concat(is_secure ? "https:" : "http:", location));
  std::string_view base = std::string_view(target).substr(0, target.find('?'));
  if (!location.starts_with('?')) base = location.starts_with('/') ? "" : base.substr(0, base.rfind('/') + 1);
  return parse(concat(origin(), base, location));
}

bool Request::prepare(Vm& vm, std::string_view text, const Ref<Resource>& context, std::string& problem) {
  const auto option = [&](std::string_view name) { return context_option(context, "http", name); };
  const auto text_option = [&](std::string_view name) {
    const Value given = option(name);
    return given.is_string() && !given.as_string().empty() ? given.as_string() : String();
  };
  std::optional<Url> parsed = Url::parse(text);
  if (!parsed) return false;
  url = std::move(*parsed);
  sends_whole_url_ = is_truthy(option("request_fulluri"));
  if (sends_whole_url_ && text.find_first_of("\r\n") != npos) {
    return refuse(problem, "HTTP wrapper full URI path does not allow CR or LF characters");
  }
  content = text_option("content");
  if (const String given = text_option("proxy")) proxy = given.view();
  if (const String given = text_option("method")) method_ = given.view();
  if (!http::is_token(method_)) return refuse(problem, "HTTP method is not a valid token");
  if (const Value given = option("protocol_version"); !given.is_undefined()) {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%.1f", to_float(vm, given));
    version_ = digits.data();
  }
  const Value agent = option("user_agent");
  user_agent_ = agent.is_string() ? agent.as_string().view() : vm.settings.get("user_agent").value_or("");
  if (const std::string_view from = vm.settings.get("from").value_or(""); !from.empty()) from_ = from;
  if (!http::is_field_value(user_agent_) || !http::is_field_value(from_.value_or(""))) {
    return refuse(problem, "HTTP user agent and sender must not contain control characters");
  }
  return add_headers(option("header"), problem) && !vm.failed();
}

bool Request::add_headers(const Value& given, std::string& problem) {
  if (given.is_string()) return add_lines(given.as_string(), problem);
  std::size_t size = 0;
  for (const auto [key, item] : given.is_array() ? given.as_array() : Array()) {
    if (!item.dereferenced().is_string()) continue;
    const std::string_view text = item.dereferenced().as_string();
    const std::size_t count = headers_.size();
    if ((size += text.size()) > longest_head) return refuse(problem, "HTTP request headers are too long");
    if (!add_lines(text, problem)) return false;
    if (headers_.size() > count + 1) return refuse(problem, "HTTP header list must have only one header in each item");
  }
  return true;
}

bool Request::add_lines(std::string_view text, std::string& problem) {
  if (text.size() > longest_head) return refuse(problem, "HTTP request headers are too long");
  for (std::string_view rest = without_blanks(text); !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.empty() || line.find_first_of(std::string_view("\r\0", 2)) != npos) {
      return refuse(problem, "HTTP request headers must not contain an empty line, a lone CR or a NUL byte");
    }
    if (line[0] == ' ' || line[0] == '\t') {
      headers_.back().append("\r\n").append(line);
    } else {
      headers_.emplace_back(line);
    }
  }
  return true;
}

bool Request::has_header(std::string_view name) const {
  return std::ranges::any_of(headers_, [name](const std::string& line) { return is_header(line, name); });
}

void Request::drop_header(std::string_view name) {
  std::erase_if(headers_, [name](const std::string& line) { return is_header(line, name); });
}

bool Request::follow(std::string_view location, int status, std::string& problem) {
  std::optional<Url> next = std::ranges::none_of(location, is_control) ? url.resolve(location) : std::nullopt;
  if (!next) return refuse(problem, concat("Invalid redirect URL! ", location));
  // The secrets for one host are not for another, nor for the same one without TLS.
  if (!equals_ignoring_case(next->host, url.host) || (url.is_secure && !next->is_secure)) {
    drop_header("authorization");
    drop_header("cookie");
  }
  url = std::move(*next);
  if (status == 307 || status == 308) return true;
  if (method_ != "HEAD") method_ = "GET";
  content = String();
  drop_header("content-length");
  drop_header("content-type");
  return true;
}

std::string Request::head(Call& call) const {
  std::string text = concat(method_, " ", sends_whole_url_ ? url.origin() : "", url.target, " HTTP/", version_, "\r\n");
  const auto add = [&](std::string_view name, std::string_view value) {
    if (!has_header(name)) text += concat(name, ": ", value, "\r\n");
  };
  if (url.credentials) {
    const String plain = decode_url(call.heap(), call.string(*url.credentials), UrlEncoding::Form);
    if (const String encoded = encode_base64(call.heap(), plain)) add("Authorization", concat("Basic ", encoded));
  }
  if (from_) add("From", *from_);
  add("Host", url.authority());
  add("Connection", "close");
  if (!user_agent_.empty()) add("User-Agent", user_agent_);
  if (content) add("Content-Length", concat(content.size()));
  for (const std::string& line : headers_) {
    if (!needs_tunnel() || !is_header(line, "proxy-authorization")) text.append(line).append("\r\n");
  }
  if (content && !has_header("content-type")) {
    add("Content-Type", "application/x-www-form-urlencoded");
    call.notice("Content-type not specified assuming application/x-www-form-urlencoded");
  }
  return text.append("\r\n");
}

std::string Request::tunnel_head() const {
  std::string text = concat("CONNECT ", url.host_and_port(), " HTTP/1.0\r\n");
  for (const std::string& line : headers_) {
    if (is_header(line, "proxy-authorization")) text.append(line).append("\r\n");
  }
  return text.append("\r\n");
}

}  // namespace minphp::http_wrapper
