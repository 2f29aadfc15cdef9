// Swoole\Http\Response as scripts see it. Whatever goes into a head is checked here.
#include <fcntl.h>

#include "stdlib/concurrency/coroutine/swoole.h"
#include "stdlib/io/local_files.h"
#include "stdlib/servers/http/frame_objects.h"
#include "stdlib/servers/server/web/response.h"
#include "stdlib/support/http_fields.h"
#include "stdlib/support/url.h"
#include "vm/sdk/builtin.h"

namespace minphp::server {
namespace {

// A client that has gone is no mistake of the script's, so that gets no warning.
Response* writable(Call& call) {
  auto& response = call.state<Response>();
  if (response.has_ended() && !response.is_cut_off && (!response.connection || response.connection->is_open())) {
    call.warning("http response is unavailable (maybe it has been ended or detached)");
  }
  return response.is_writable() ? &response : nullptr;
}

Response* unsent(Call& call) {
  Response* response = writable(call);
  if (response == nullptr || !response->has_begun()) return response;
  call.warning("headers have been sent already");
  return nullptr;
}

bool is_fit_for_a_head(Call& call, std::string_view text) {
  if (http::is_field_value(text)) return true;
  call.warning(text.find_first_of("\r\n") != std::string_view::npos
                   ? "Header may not contain more than a single header, new line detected"
                   : "Header may not contain control characters");
  return false;
}

Result<bool> status(Call& call, std::int64_t code, const String& reason) {
  if ((code < 200 || code > 999) && code != 101) return call.value_error(1, "must be 101, or between 200 and 999");
  Response* response = is_fit_for_a_head(call, reason) ? unsent(call) : nullptr;
  if (response != nullptr) response->set_status(static_cast<int>(code), reason.empty() ? String() : reason);
  return response != nullptr;
}

// "content-type" becomes "Content-Type".
String capitalized(Heap& heap, const String& name) {
  const std::string_view text = name;
  String changed;
  for (std::size_t at = 0; at < text.size(); at = std::min(text.find('-', at), text.size()) + 1) {
    if (!is_lower(text[at])) continue;
    if (!changed) {
      changed = String::uninitialized(heap, text.size());
      if (!changed) break;
      put_bytes(changed->data(), text);
    }
    changed->data()[at] = to_upper(text[at]);
  }
  return changed ? changed : name;
}

bool set_field(Call& call, const String& name, std::span<const String> values) {
  for (const String& value : values) {
    if (call.failed() || !tick_for_text(call.vm(), value.size()) || !is_fit_for_a_head(call, value)) return false;
  }
  Response* response = unsent(call);
  if (response == nullptr) return false;
  response->remove_field(name);
  for (const String& value : values) response->add_field(name, value);
  return true;
}

bool header(Call& call, const String& given_name, const Value& value, bool formats) {
  if (!http::is_token(given_name)) {
    call.warning("Header name may only contain the characters of an HTTP token");
    return false;
  }
  const String name = formats ? capitalized(call.heap(), given_name) : given_name;
  if (value.is_string()) return set_field(call, name, {&value.as_string(), 1});
  std::vector<String> values;
  if (value.is_array()) {
    for (const Array items = value.as_array(); const auto [key, item] : items)
      values.push_back(to_string(call.vm(), item));
  } else if (value.is_set()) {
    values.push_back(to_string(call.vm(), value));
  }
  return set_field(call, name, values);
}

template <bool encodes>
bool cookie(Call& call, std::string_view name, std::string_view value, std::int64_t expires, std::string_view path,
            std::string_view domain, bool is_secure, bool is_http_only, std::string_view same_site,
            std::string_view priority, bool is_partitioned) {
  constexpr std::int64_t end_of_year_9999 = 253'402'300'799;
  const auto is_plain = [](std::string_view text) {
    return http::is_field_value(text) && text.find_first_of(",; \t") == std::string_view::npos;
  };
  if (name.empty() || !is_plain(name) || name.find('=') != std::string_view::npos) {
    call.warning(R"(Cookie name cannot be empty, or contain "=", ",", ";", " " or control characters)");
    return false;
  }
  if (!(encodes || is_plain(value)) || !is_plain(path) || !is_plain(domain) || !is_plain(same_site) ||
      !is_plain(priority)) {
    call.warning(R"(Cookie value and options cannot contain ",", ";", " " or control characters)");
    return false;
  }
  Response* response = unsent(call);
  if (response == nullptr) return false;

  StringBuilder out(call.heap());
  out << name << '=';
  if (value.empty()) {
    out << "deleted";
    expires = 1;
  } else if (encodes) {
    encode_url(out, value, UrlEncoding::Raw);
  } else {
    out << value;
  }
  if (expires = std::min(expires, end_of_year_9999); expires > 0) {
    out << "; expires=" << http::date_of(expires)
        << "; Max-Age=" << std::max<std::int64_t>(expires - std::time(nullptr), 0);
  }
  if (!path.empty()) out << "; path=" << path;
  if (!domain.empty()) out << "; domain=" << domain;
  if (is_secure) out << "; secure";
  if (is_http_only) out << "; HttpOnly";
  if (!same_site.empty()) out << "; SameSite=" << same_site;
  if (!priority.empty()) out << "; Priority=" << priority;
  if (is_partitioned) out << "; Partitioned";
  response->add_field("Set-Cookie", out.view());
  return true;
}

bool write(Call& call, const String& content) {
  Response* response = writable(call);
  return response != nullptr && response->write(content);
}

bool end(Call& call, std::optional<String> content) {
  Response* response = writable(call);
  return response != nullptr && response->end(content ? *content : String::empty_string());
}

Result<bool> redirect(Call& call, const String& location, std::int64_t code) {
  if (code < 200 || code > 999) return call.value_error(2, "must be between 200 and 999");
  if (!set_field(call, call.string("Location"), {&location, 1})) return false;
  call.state<Response>().set_status(static_cast<int>(code));
  return call.state<Response>().end();
}

std::string_view media_type_of(std::string_view path) {
  // clang-format off
  constexpr std::pair<std::string_view, std::string_view> types[] = {
      {"css", "text/css"}, {"csv", "text/csv"}, {"gif", "image/gif"}, {"htm", "text/html"}, {"html", "text/html"},
      {"ico", "image/x-icon"}, {"jpeg", "image/jpeg"}, {"jpg", "image/jpeg"}, {"js", "text/javascript"},
      {"json", "application/json"}, {"mjs", "text/javascript"}, {"mp3", "audio/mpeg"}, {"mp4", "video/mp4"},
      {"pdf", "application/pdf"}, {"png", "image/png"}, {"svg", "image/svg+xml"}, {"txt", "text/plain"},
      {"wasm", "application/wasm"}, {"webp", "image/webp"}, {"woff2", "font/woff2"}, {"xml", "application/xml"},
      {"zip", "application/zip"}};
  // clang-format on
  for (const auto& [extension, type] : types) {
    if (equals_ignoring_case(path.substr(path.rfind('.') + 1), extension)) return type;
  }
  return "application/octet-stream";
}

Result<bool> send_file(Call& call, std::string_view name, std::int64_t offset, std::int64_t length) {
  if (name.find('\0') != std::string_view::npos) return call.value_error(1, "must not contain any null bytes");
  if (offset < 0 || length < 0) return call.value_error(offset < 0 ? 2 : 3, "must be greater than or equal to 0");
  const std::optional<std::string> path = granted_path(call.vm(), name, FileAccess::Read);
  // Opening a named pipe must not wait for a writer.
  OwnedDescriptor file = path ? open_file(call.vm(), *path, O_RDONLY | O_NONBLOCK) : OwnedDescriptor();
  struct stat facts{};
  const char* problem = nullptr;
  if (!file || fstat(file.get(), &facts) != 0) {
    problem = std::strerror(errno);
  } else if (!S_ISREG(facts.st_mode)) {
    problem = "It is not a regular file";
  } else if (offset > facts.st_size || length > facts.st_size - offset) {
    problem = "The range goes past its end";
  }
  if (problem != nullptr && !call.failed()) call.warning("Cannot send ", name, ": ", problem);
  Response* response = problem == nullptr && !call.failed() ? unsent(call) : nullptr;
  if (response == nullptr) return false;
  if (!response->has_content_type()) response->add_field("Content-Type", media_type_of(name));
  return response->end_with_file(std::move(file), offset, length > 0 ? length : facts.st_size - offset);
}

bool is_writable(Call& call) { return call.state<Response>().is_writable(); }

bool close(Call& call) {
  auto& response = call.state<Response>();
  if (!response.connection || !response.connection->is_open()) return false;
  if (response.inbox) close_websocket(*response.connection, http::CloseCode::Normal);
  if (response.is_writable() && response.has_begun()) response.fail();
  response.connection->close();
  return true;
}

bool upgrade(Call& call) {
  Response* response = unsent(call);
  if (response == nullptr) return false;
  auto inbox = std::make_shared<Inbox>();
  if (!response->upgrade(make_websocket(*response->connection, inbox))) return false;
  response->inbox = std::move(inbox);
  return true;
}

Response* upgraded(Call& call) {
  auto& response = call.state<Response>();
  if (!response.inbox) call.warning("the response has not been upgraded to a WebSocket");
  return response.inbox ? &response : nullptr;
}

bool push(Call& call, const Value& data, std::int64_t opcode, std::int64_t flags) {
  const Response* response = upgraded(call);
  const auto frame = response != nullptr ? http::frame_to_push(call, 1, data, opcode, flags) : std::nullopt;
  String bytes = frame ? http::encode_frame(call.heap(), *frame) : String();
  if (!bytes || !response->connection->push_patiently(std::move(bytes))) return false;
  if (frame->opcode == http::Opcode::Close) response->connection->close();
  return true;
}

Result<Value> take_frame(Call& call, Deadline deadline);

Result<Value> go_on_receiving(Call& call) {
  const Loop& loop = Loop::of(call.vm());
  if (!swoole::succeeded(call.vm(), loop.wake_reason())) return Value(false);
  return take_frame(call, loop.deadline());
}

Result<Value> take_frame(Call& call, Deadline deadline) {
  const auto& response = call.state<Response>();
  if (const std::optional<http::WebSocketFrame> frame = response.inbox->take(*response.connection)) {
    ObjectRef object = http::frame_object(call.vm(), *frame, response.connection->id());
    return object ? Value(std::move(object)) : Value(false);
  }
  if (!response.connection->is_open()) return Value(String::empty_string());
  Loop& loop = Loop::of(call.vm());
  loop.enlist(response.inbox->readers);
  return loop.suspend(call, body_of<go_on_receiving>, deadline);
}

Result<Value> receive(Call& call, double timeout) {
  if (upgraded(call) == nullptr) return Value(false);
  return take_frame(call, swoole::timeout_deadline(timeout));
}

#define MINPHP_STATUS R"((int $http_code, string $reason = ""): bool)"
#define MINPHP_HEADER "(string $key, mixed $value, bool $format = true): bool"
#define MINPHP_COOKIE                                                                                \
  R"((string $name, string $value = "", int $expires = 0, string $path = "", string $domain = "", )" \
  R"(bool $secure = false, bool $httponly = false, string $samesite = "", string $priority = "", )"  \
  "bool $partitioned = false): bool"
constexpr auto members =
    builtin_table(member("public $fd = 0"), builtin<status>("status" MINPHP_STATUS),
                  builtin<status>("setStatusCode" MINPHP_STATUS), builtin<header>("header" MINPHP_HEADER),
                  builtin<header>("setHeader" MINPHP_HEADER), builtin<cookie<true>>("cookie" MINPHP_COOKIE),
                  builtin<cookie<true>>("setCookie" MINPHP_COOKIE), builtin<cookie<false>>("rawcookie" MINPHP_COOKIE),
                  builtin<write>("write(string $content): bool"), builtin<end>("end(?string $content = null): bool"),
                  builtin<redirect>("redirect(string $location, int $http_code = 302): bool"),
                  builtin<send_file>("sendfile(string $filename, int $offset = 0, int $length = 0): bool"),
                  builtin<is_writable>("isWritable(): bool"), builtin<close>("close(): bool"),
                  builtin<upgrade>("upgrade(): bool"), builtin<push>("push(" MINPHP_PUSHED_FRAME "): bool"),
                  builtin<receive>(R"(recv(float $timeout = 0): Swoole\WebSocket\Frame|string|false)"));
#undef MINPHP_COOKIE
#undef MINPHP_HEADER
#undef MINPHP_STATUS
constexpr auto classes =
    builtin_table(builtin_class<Response>(R"(class Swoole\Http\Response; unserializable dynamic)", members));
constexpr auto class_aliases = builtin_table(alias("swoole_http_response", R"(Swoole\Http\Response)"));

}  // namespace

extern constexpr Builtins response_builtins{.classes = classes, .class_aliases = class_aliases};

}  // namespace minphp::server
