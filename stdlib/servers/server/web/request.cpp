#include "stdlib/servers/server/web/request.h"

#include <chrono>

#include "stdlib/servers/server/web/site.h"
#include "stdlib/support/http_fields.h"
#include "stdlib/support/multipart.h"
#include "stdlib/support/query_string.h"
#include "stdlib/support/string_building.h"
#include "stdlib/support/url.h"

namespace minphp::server {
namespace {

constexpr std::size_t most_uploads = 100;

// In the order of describe()'s values.
constexpr std::array server_keys{"query_string", "request_method",     "request_uri",     "path_info",
                                 "request_time", "request_time_float", "server_protocol", "server_port",
                                 "remote_port",  "remote_addr",        "master_time"};

// Collects the variables of one of a request's arrays, which stays null if there are none.
class Variables {
 public:
  Variables(Vm& vm, Value& slot) : vm_(vm), slot_(slot) {}

  // Each is false past a limit.
  bool add(std::string_view name, Value value) {
    if (!slot_.is_array()) slot_ = Array::hash(vm_.heap);
    return add_query_variable(vm_, *slot_.as_array(), ++count_, name, std::move(value));
  }
  bool add_encoded(std::string_view pairs) {
    while (!pairs.empty()) {
      const std::string_view pair = pairs.substr(0, pairs.find('&'));
      pairs.remove_prefix(std::min(pair.size() + 1, pairs.size()));
      const std::string_view name = pair.substr(0, pair.find('='));
      if (!pair.empty() && !add(decoded(name), decoded(pair.substr(std::min(name.size() + 1, pair.size()))))) {
        return false;
      }
    }
    return true;
  }

 private:
  [[nodiscard]] String decoded(std::string_view text) const {
    return decode_url(vm_.heap, copy_of(vm_.heap, text), UrlEncoding::Form);
  }

  Vm& vm_;
  Value& slot_;
  std::int64_t count_ = 0;
};

// A name stays as it was sent: decoding it would let any cookie pass for one that starts with "__Host-".
void add_cookies(Heap& heap, Value& slot, std::string_view list) {
  while (!list.empty()) {
    std::string_view pair = http::take_item(list, ';');
    const String name = copy_of(heap, http::take_item(pair, '='));
    if (name.empty()) continue;
    if (!slot.is_array()) slot = Array::hash(heap);
    // Browsers send the cookie of the longest path first.
    Value& value = slot.as_array()->find_or_add(name);
    if (!value.is_set()) value = decode_url(heap, copy_of(heap, http::trimmed(pair)), UrlEncoding::Raw);
  }
}

void add_field(Heap& heap, ArrayData& fields, const http::Field& field) {
  const String name = uninitialized_string(heap, field.name.size());
  if (!name) return;
  char* out = name->data();
  for (const char byte : field.name) *out++ = to_lower(byte);
  Value& value = fields.find_or_add(name);
  value = value.is_set() ? String(heap, concat(value.as_string(), name == "cookie" ? "; " : ", ", field.value))
                         : copy_of(heap, field.value);
}

// A client of a proxy sends the whole URL.
std::string_view without_origin(std::string_view target) {
  const std::size_t scheme = target.starts_with('/') ? std::string_view::npos : target.find("://");
  if (scheme == std::string_view::npos) return target;
  return target.substr(std::min(target.find_first_of("/?", scheme + 3), target.size()));
}

int read_multipart(const Service& service, Request& request, std::string_view boundary) {
  Vm& vm = service.vm();
  Object& object = Object::holding(request);
  Variables fields(vm, object.slot(Request::PostSlot));
  Variables files(vm, object.slot(Request::FilesSlot));
  http::MultipartReader reader(request.body, boundary);
  std::size_t upload_count = 0;
  while (const std::optional<http::Part> part = reader.next()) {
    if (part->name.empty()) continue;
    if (!part->file_name) {
      if (!fields.add(part->name, String(vm.heap, part->content))) return 413;
    } else if (service.settings().parses_uploads) {
      if (!request.uploads) request.uploads = std::make_unique<Uploads>(vm);
      if (++upload_count > most_uploads || !files.add(part->name, request.uploads->store(service, *part))) return 413;
    }
  }
  return reader.is_malformed() ? 400 : 0;
}

String content(Call& call) { return call.state<Request>().body; }
String method(Call& call) { return call.state<Request>().method; }

constexpr auto members =
    builtin_table(member("public $fd = 0"), member("public $header = null"), member("public $server = null"),
                  member("public $cookie = null"), member("public $get = null"), member("public $files = null"),
                  member("public $post = null"), builtin<content>("getContent(): string"),
                  builtin<content>("rawContent(): string"), builtin<method>("getMethod(): string"));
constexpr auto classes =
    builtin_table(builtin_class<Request>(R"(class Swoole\Http\Request; unserializable dynamic)", members));
constexpr auto class_aliases = builtin_table(alias("swoole_http_request", R"(Swoole\Http\Request)"));

}  // namespace

std::string_view Request::field(std::string_view lowercase_name) const {
  const Value* value = Object::holding(*this).slot(HeaderSlot).as_array()->find_text(lowercase_name);
  return value != nullptr ? value->as_string().view() : "";
}

int Request::take_body(const Service& service, String whole) {
  if (service.vm().failed()) return 500;
  body = std::move(whole);
  if (!service.settings().parses_forms || body.empty()) return 0;
  std::string_view parameters = field("content-type");
  const std::string_view type = http::take_item(parameters, ';');
  if (equals_ignoring_case(type, "multipart/form-data")) {
    return read_multipart(service, *this, http::parameter_of(parameters, "boundary").value_or(""));
  }
  if (!equals_ignoring_case(type, "application/x-www-form-urlencoded")) return 0;
  return Variables(service.vm(), Object::holding(*this).slot(PostSlot)).add_encoded(body) ? 0 : 413;
}

RequestMaker::RequestMaker(Vm& vm)
    : vm_(vm),
      class_(vm.registry.builtin_class("Swoole\\Http\\Request")),
      versions_{String(vm.heap, "HTTP/1.0"), String(vm.heap, "HTTP/1.1")} {
  for (const bool has_query : {false, true}) {
    Array& description = descriptions_[has_query] = Array::hash(vm.heap, server_keys.size());
    for (const char* key : std::span(server_keys).subspan(has_query ? 0 : 1)) description->set_text(key, nullptr);
    description->become_record(Founding::Always);
  }
}

int RequestMaker::make(ObjectRef& made, const http::Head& head, const Connection& connection,
                       const String& remote_address) {
  Heap& heap = vm_.heap;
  made = instantiate(vm_, class_);
  if (!made) return 500;
  const std::string_view target = without_origin(head.target);
  const std::string_view path = target.substr(0, target.find('?'));
  const std::string_view query = target.substr(std::min(path.size() + 1, target.size()));
  if (!path.empty() && !path.starts_with('/') && path != "*") return 400;

  auto& request = made->state<Request>();
  if (!same_bytes(method_, head.method)) method_ = String(heap, head.method);
  request.method = method_;
  request.path = path.size() <= 1 ? String::of_byte(path.empty() ? '/' : path[0]) : copy_of(heap, path);
  request.is_version_1_1 = head.is_version_1_1;
  request.keeps_alive = head.keeps_alive;
  request.asks_for_upgrade = head.asks_for_upgrade;

  Array fields = Array::hash(heap, head.fields.size());
  for (const http::Field& field : head.fields) {
    if (equals_ignoring_case(field.name, "cookie") && connection.service().settings().parses_cookies) {
      add_cookies(heap, made->slot(Request::CookieSlot), field.value);
    } else {
      add_field(heap, *fields, field);
    }
  }
  made->slot(Request::FdSlot) = connection.id();
  made->slot(Request::HeaderSlot) = std::move(fields);
  made->slot(Request::ServerSlot) = describe(request, connection, remote_address, query);
  return query.empty() || Variables(vm_, made->slot(Request::GetSlot)).add_encoded(query) ? 0 : 414;
}

Array RequestMaker::describe(const Request& request, const Connection& connection, const String& remote_address,
                             std::string_view query) {
  using namespace std::chrono;
  const std::int64_t now = duration_cast<microseconds>(system_clock::now().time_since_epoch()).count();
  Array& description = descriptions_[!query.empty()];
  const ArrayData& values = description.edit(vm_.heap);
  std::uint32_t position = 0;
  const auto put = [&](Value value) { values.value_at(position++) = std::move(value); };
  if (!query.empty()) put(copy_of(vm_.heap, query));
  put(request.method);
  put(request.path);
  put(decode_url(vm_.heap, request.path, UrlEncoding::Raw));
  put(now / 1'000'000);
  put(static_cast<double>(now) / 1e6);
  put(versions_[request.is_version_1_1]);
  put(connection.service().port());
  put(connection.session().remote_port);
  put(remote_address);
  put(now / 1'000'000);
  return description;
}

extern constexpr Builtins request_builtins{.classes = classes, .class_aliases = class_aliases};

}  // namespace minphp::server
