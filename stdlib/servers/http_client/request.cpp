#include "stdlib/servers/http_client/request.h"

#include "stdlib/support/binary_text.h"
#include "stdlib/support/http_fields.h"
#include "stdlib/support/random.h"
#include "stdlib/support/url.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scripts.h"

namespace minphp::http_client {
namespace {

constexpr std::size_t chunk_size = 64 << 10;

template <typename... Pieces>
void refuse(Call& call, const Pieces&... message) {
  if (!call.failed()) call.vm().throw_new("ValueError", message...);
}

String encode_form(Call& call, const Value& fields) {
  const Value query = Callable(builtin_function(call.vm(), "http_build_query"))
                          .call(call.vm(), {fields, String::empty_string(), String::of_byte('&')});
  return query.is_string() ? query.as_string() : String::empty_string();
}

// By way of a query string, which flattens nested arrays as servers expect.
std::vector<Upload> form_parts(Call& call, const Value& fields) {
  const auto decoded = [&](std::string_view text) {
    return decode_url(call.heap(), call.string(text), UrlEncoding::Form);
  };
  std::vector<Upload> parts;
  const String query = encode_form(call, fields);
  for (std::string_view rest = query; !rest.empty() && !call.failed();) {
    std::string_view pair = http::take_item(rest, '&');
    String name = decoded(http::take_item(pair, '='));
    parts.push_back({.name = std::move(name), .content = {decoded(pair)}});
  }
  return parts;
}

// As browsers do.
std::string quoted(std::string_view name) {
  std::string text = "\"";
  for (const char byte : name) {
    text += byte == '"' ? "%22" : byte == '\r' ? "%0D" : byte == '\n' ? "%0A" : std::string(1, byte);
  }
  return text + (name.ends_with('\\') ? "\\\"" : "\"");
}

// Gives the content type.
std::string add_multipart_body(Call& call, const Draft& draft, std::vector<Piece>& body) {
  if (draft.data.is_string()) refuse(call, "The data of a request with files must be an array");
  std::vector<Upload> parts = draft.data.is_array() ? form_parts(call, draft.data) : std::vector<Upload>();
  parts.insert(parts.end(), draft.uploads.begin(), draft.uploads.end());
  std::array<char, 16> noise;
  if (call.failed() || !fill_securely(call.vm(), noise)) return {};
  const String boundary = encode_hex(call.heap(), {noise.data(), noise.size()});
  if (!boundary) return {};
  for (const Upload& part : parts) {
    const std::string heading =
        concat(body.empty() ? "--" : "\r\n--", boundary, "\r\nContent-Disposition: form-data; name=", quoted(part.name),
               part.file_name ? "; filename=" + quoted(part.file_name) : "",
               part.type ? concat("\r\nContent-Type: ", part.type) : "", "\r\n\r\n");
    body.push_back({call.string(heading)});
    body.push_back(part.content);
  }
  body.push_back({call.string(concat("\r\n--", boundary, "--\r\n"))});
  return concat("multipart/form-data; boundary=", boundary);
}

bool has_header(const Array& headers, std::string_view name) {
  for (const auto [key, value] : headers) {
    if (key.is_string() && value.dereferenced().is_set() && equals_ignoring_case(key.as_string()->view(), name))
      return true;
  }
  return false;
}

void add_field(Call& call, StringBuilder& out, std::string_view name, std::string_view value) {
  if (!http::is_field_value(value)) {
    refuse(call, "The value of the header ", name, " must not hold a line break or another control character");
  }
  out << name << ": " << value << "\r\n";
}

bool send_file(Call& call, const Piece& piece, Connection& connection, Patience patience, std::size_t most_input) {
  const bool is_placed = piece.file->seek(call, piece.offset, SEEK_SET);
  for (auto left = static_cast<std::size_t>(piece.length); left > 0;) {
    const String bytes = is_placed ? piece.file->read(call, std::min(left, chunk_size)) : String();
    if (!bytes || bytes.empty()) return connection.fail(EIO, "A file to upload has become shorter, or cannot be read");
    if (!connection.send(bytes, patience, most_input)) return false;
    left -= bytes.size();
  }
  return true;
}

}  // namespace

String Request::format_headers(Call& call, const Array& headers, const std::vector<Draft::Field>& fixed) {
  StringBuilder out(call.heap());
  for (const auto [key, given] : headers) {
    const std::string_view name = key.is_string() ? key.as_string()->view() : "";
    if (!http::is_token(name)) refuse(call, "Headers must be keyed by names of letters, digits and hyphens");
    const auto has_name = [&](const Draft::Field& field) { return equals_ignoring_case(field.name, name); };
    if (http::lists("content-length,transfer-encoding", name) || std::ranges::any_of(fixed, has_name)) continue;
    const Array values = given.dereferenced().is_array() ? given.dereferenced().as_array()
                                                         : Array::list(call.heap(), {&given.dereferenced(), 1});
    for (const auto [index, value] : values) {
      if (!call.failed() && value.dereferenced().is_set()) add_field(call, out, name, to_string(call.vm(), value));
    }
  }
  for (const Draft::Field& field : fixed) add_field(call, out, field.name, field.value);
  return call.failed() ? String::empty_string() : out.finish();
}

Request Request::of(Call& call, const Draft& draft) {
  Request request;
  std::vector<Draft::Field> defaults = draft.defaults;
  std::vector<Draft::Field> fixed = draft.fixed;
  if (!draft.uploads.empty()) {
    fixed.push_back({"Content-Type", add_multipart_body(call, draft, request.body)});
  } else if (draft.data.is_set()) {
    request.body.push_back({draft.data.is_array() ? encode_form(call, draft.data) : to_string(call.vm(), draft.data)});
    if (draft.data.is_array()) defaults.push_back({"Content-Type", "application/x-www-form-urlencoded"});
  }
  request.method = draft.method ? draft.method : call.string(request.body.empty() ? "GET" : "POST");
  if (!http::is_token(request.method)) refuse(call, "The method must be one word, such as \"PUT\"");
  if (draft.target.empty() || !http::is_field_value(draft.target) ||
      draft.target.view().find_first_of(" \t") != std::string_view::npos) {
    refuse(call, "The path must not be empty, or hold white space or a control character");
  }
  if (call.failed()) return {};

  std::int64_t length = 0;
  for (const Piece& piece : request.body) length += piece.size();
  if (!request.body.empty() || http::lists("POST,PUT,PATCH", request.method))
    fixed.push_back({"Content-Length", concat(length)});
  StringBuilder head(call.heap());
  head << request.method.view() << ' ' << draft.target.view() << " HTTP/1.1\r\n";
  for (const Draft::Field& field : defaults) {
    if (!has_header(draft.headers, field.name)) add_field(call, head, field.name, field.value);
  }
  head << format_headers(call, draft.headers, fixed).view() << "\r\n";
  request.head = head.finish();
  return request;
}

bool Request::is_idempotent() const { return http::lists("GET,HEAD,PUT,DELETE,OPTIONS,TRACE", method); }

bool Request::send(Call& call, Connection& connection, Patience patience, std::size_t most_input) const {
  // Short pieces go out together.
  std::string gathered(head.view());
  const auto flush = [&] { return connection.send(std::exchange(gathered, {}), patience, most_input); };
  for (const Piece& piece : body) {
    if (piece.bytes && gathered.size() + piece.bytes.size() <= chunk_size) {
      gathered += piece.bytes.view();
      continue;
    }
    if (!flush()) return false;
    const bool is_sent = piece.bytes ? connection.send(piece.bytes, patience, most_input)
                                     : send_file(call, piece, connection, patience, most_input);
    if (!is_sent) return false;
  }
  return flush();
}

}  // namespace minphp::http_client
