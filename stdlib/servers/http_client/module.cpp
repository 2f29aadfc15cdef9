// The methods of Swoole\Coroutine\Http\Client.
#include <sys/stat.h>

#include "stdlib/concurrency/coroutine/socket.h"
#include "stdlib/io/opening.h"
#include "stdlib/servers/http/frame_objects.h"
#include "stdlib/servers/http_client/client.h"
#include "stdlib/support/binary_text.h"
#include "stdlib/support/http_fields.h"

namespace minphp {
namespace http_client {
namespace {

Result<void> construct(Call& call, std::string_view host, std::int64_t port, bool uses_tls) {
  auto& client = call.state<Client>();
  if (client.host)
    return call.vm().throw_error("Constructor of Swoole\\Coroutine\\Http\\Client can only be called once");
  std::string name(host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host);
  const bool is_local = name.starts_with("unix:/");
  if (is_local) {
    name.replace(0, name.find_first_not_of('/', 5), "unix:///");
  } else if (name.empty() || !http::is_field_value(name) || name.find_first_of(" \t/@?#") != std::string::npos ||
             std::ranges::count(name, ':') == 1) {
    return call.value_error(1, "must be a host name or an address, without a scheme, a port or a path");
  }
  if (port < 0 || port > UINT16_MAX) return call.value_error(2, "must be between 0 and 65535");
  client.host = call.string(name);
  client.port = static_cast<std::uint16_t>(port != 0 || is_local ? port : uses_tls ? 443 : 80);
  client.uses_tls = uses_tls;
  client.set(Slot::Host, call.argument(1));
  client.set(Slot::Port, client.port);
  client.set(Slot::Ssl, uses_tls);
  return {};
}

bool set(Call& call, const Array& options) {
  auto& client = call.state<Client>();
  check_option_names(call, options);
  Array merged = client.get_array(Slot::Setting);
  for (const auto [name, value] : options) merged.edit(call.heap()).set(name, value.dereferenced());
  if (!call.failed()) Settings::read(call, merged);
  if (!call.failed()) client.set(Slot::Setting, std::move(merged));
  return true;
}

bool set_defer(Call& call, bool defers) {
  Array option = Array::hash(call.heap());
  option->set_text("defer", defers);
  return set(call, option);
}

bool get_defer(Call& call) { return Settings::read(call, call.state<Client>().get_array(Slot::Setting)).defers; }

Result<bool> set_method(Call& call, const String& method) {
  if (!http::is_token(method)) return call.value_error(1, "must be one word, such as \"PUT\"");
  call.state<Client>().set(Slot::RequestMethod, method);
  return true;
}

bool set_headers(Call& call, const Array& headers) {
  Request::format_headers(call, headers);
  if (!call.failed()) call.state<Client>().set(Slot::RequestHeaders, headers);
  return true;
}

bool set_cookies(Call& call, const Array& cookies) {
  auto& client = call.state<Client>();
  client.cookie_codec.encode(call, cookies);
  if (!call.failed()) client.set(Slot::Cookies, cookies);
  return true;
}

void set_basic_auth(Call& call, std::string_view user, std::string_view password) {
  const String encoded = encode_base64(call.heap(), concat(user, ":", password));
  if (encoded) call.state<Client>().authorization = call.string(concat("Basic ", encoded));
}

bool set_data(Call& call, const Value& data) {
  call.state<Client>().set(Slot::RequestBody, data);
  return true;
}

Result<bool> add_upload(Call& call, const String& name, const String* type, String file_name, Piece content) {
  if (type != nullptr && !http::is_field_value(*type)) return call.value_error(3, "must not hold a line break");
  call.state<Client>().uploads.push_back(
      {name, std::move(file_name), type != nullptr && !type->empty() ? *type : call.string("application/octet-stream"),
       std::move(content)});
  return true;
}

Result<bool> add_data(Call& call, const String& bytes, const String& name, const String* type,
                      const String* file_name) {
  return add_upload(call, name, type, file_name != nullptr ? *file_name : name, {bytes});
}

Result<bool> add_file(Call& call, std::string_view path, const String& name, const String* type,
                      const String* file_name, std::int64_t offset, std::int64_t length) {
  Ref<Stream> file = path_argument(call, 1, path) ? open_stream(call, path, "rb") : nullptr;
  if (!file) return false;
  struct stat status{};
  if (!file->status(status) || !S_ISREG(status.st_mode)) return call.value_error(1, "must be a regular file");
  if (offset < 0 || offset > status.st_size) return call.value_error(5, "must lie within the file");
  if (length < 0 || length > status.st_size - offset) return call.value_error(6, "must end within the file");
  return add_upload(
      call, name, type, file_name != nullptr ? *file_name : call.string(path.substr(path.rfind('/') + 1)),
      {.file = std::move(file), .offset = offset, .length = length != 0 ? length : status.st_size - offset});
}

bool execute(Call& call, const String& path) { return call.state<Client>().execute(call, {.target = path}); }

bool get(Call& call, const String& path) { return call.state<Client>().execute(call, {call.string("GET"), path}); }

bool post(Call& call, const String& path, const Value& data) {
  auto& client = call.state<Client>();
  return client.is_usable() && set_data(call, data) && client.execute(call, {call.string("POST"), path});
}

Result<bool> download(Call& call, const String& path, const String& file, std::int64_t offset) {
  if (!path_argument(call, 2, file)) return Failed{};
  if (offset < 0) return call.value_error(3, "must be greater than or equal to 0");
  return call.state<Client>().execute(call, {.target = path, .download = Download{file, offset}});
}

bool upgrade(Call& call, const String& path) {
  return call.state<Client>().execute(call, {.method = call.string("GET"), .target = path, .upgrades = true});
}

bool push(Call& call, const Value& data, std::int64_t opcode, std::int64_t flags) {
  auto& client = call.state<Client>();
  const Settings settings = Settings::read(call, client.get_array(Slot::Setting));
  const std::optional<http::WebSocketFrame> frame = http::frame_to_push(call, 1, data, opcode, flags);
  const std::shared_ptr<WebSocket> websocket = client.websocket;
  if (!frame) return false;
  if (!websocket || !websocket->connection->is_open())
    return client.conclude(false, {ENOTCONN, "There is no open WebSocket"});
  const bool is_sent = websocket->push(*frame, {swoole::timeout_deadline(settings.timeout), settings.write_timeout});
  return client.conclude(is_sent, websocket->connection->error);
}

Result<Value> receive(Call& call, double timeout) {
  auto& client = call.state<Client>();
  const Settings settings = Settings::read(call, client.get_array(Slot::Setting));
  if (!client.is_usable()) return Failed{};
  const std::shared_ptr<WebSocket> websocket = client.websocket;
  if (!websocket) return client.resume(call, timeout);
  Connection& connection = *websocket->connection;
  if (!connection.is_open()) return client.conclude(false, {ENOTCONN, "There is no open WebSocket"});
  if (std::exchange(websocket->is_receiving, true)) {
    return call.vm().throw_new("Swoole\\Error", "Another coroutine is receiving from this WebSocket");
  }
  const int descriptor = connection.descriptor();
  const std::optional<http::WebSocketFrame> frame =
      websocket->receive(timeout != 0 ? Patience{swoole::timeout_deadline(timeout)}
                                      : Patience{swoole::timeout_deadline(settings.timeout), settings.read_timeout});
  websocket->is_receiving = false;
  client.conclude(frame.has_value(), connection.error);
  if (frame) return http::frame_object(call.vm(), *frame, descriptor);
  return connection.has_ended ? Value(String::empty_string()) : Value(false);
}

bool close(Call& call) { return call.state<Client>().close(); }

template <Slot slot>
Value get_property(Call& call) {
  return call.state<Client>().get(slot);
}

Value get_header_out(Call& call) {
  const String& head = call.state<Client>().last_head;
  return head ? Value(call.string(head.view().substr(0, head.size() - 4))) : Value(false);
}

template <auto ask>
Value get_name(Call& call) {
  const std::shared_ptr<Connection>& connection = call.state<Client>().connection;
  const std::optional<SocketAddress> address = connection ? (connection->socket().*ask)() : std::nullopt;
  return address ? Value(swoole::describe_address(call.heap(), *address)) : Value(false);
}

constexpr auto members = builtin_table(
    member("public $errCode = 0"), member(R"(public $errMsg = "")"), member("public $connected = false"),
    member(R"(public $host = "")"), member("public $port = 0"), member("public $ssl = false"),
    member("public $setting = null"), member("public $requestMethod = null"), member("public $requestHeaders = null"),
    member("public $requestBody = null"), member("public $statusCode = 0"), member("public $headers = null"),
    member("public $set_cookie_headers = null"), member("public $cookies = null"), member(R"(public $body = "")"),
    builtin<construct>("__construct(string $host, int $port = 0, bool $ssl = false)"),
    builtin<set>("set(array $settings): bool"), builtin<set_defer>("setDefer(bool $defer = true): bool"),
    builtin<get_defer>("getDefer(): bool"), builtin<set_method>("setMethod(string $method): bool"),
    builtin<set_headers>("setHeaders(array $headers): bool"), builtin<set_cookies>("setCookies(array $cookies): bool"),
    builtin<set_basic_auth>("setBasicAuth(string $username, string $password): void"),
    builtin<set_data>("setData(array|string $data): bool"),
    builtin<add_file>("addFile(string $path, string $name, ?string $type = null, ?string $filename = null, "
                      "int $offset = 0, int $length = 0): bool"),
    builtin<add_data>("addData(string $path, string $name, ?string $type = null, ?string $filename = null): bool"),
    builtin<execute>("execute(string $path): bool"), builtin<get>("get(string $path): bool"),
    builtin<post>("post(string $path, array|string|null $data): bool"),
    builtin<download>("download(string $path, string $file, int $offset = 0): bool"),
    builtin<upgrade>("upgrade(string $path): bool"), builtin<push>("push(" MINPHP_PUSHED_FRAME "): bool"),
    builtin<receive>(R"(recv(float $timeout = 0.0): Swoole\WebSocket\Frame|string|bool)"),
    builtin<close>("close(): bool"), builtin<get_property<Slot::Body>>("getBody(): string|false"),
    builtin<get_property<Slot::Headers>>("getHeaders(): array|false|null"),
    builtin<get_property<Slot::Cookies>>("getCookies(): array|false|null"),
    builtin<get_property<Slot::StatusCode>>("getStatusCode(): int|false"),
    builtin<get_header_out>("getHeaderOut(): string|false"),
    builtin<get_name<&Socket::own_address>>("getsockname(): array|false"),
    builtin<get_name<&Socket::peer_address>>("getpeername(): array|false"));

constexpr auto classes =
    builtin_table(builtin_class<Client>(R"(class Swoole\Coroutine\Http\Client; unserializable)", members));
constexpr auto class_aliases = builtin_table(alias(R"(Co\Http\Client)", R"(Swoole\Coroutine\Http\Client)"));
constexpr auto constants = builtin_table(constant("SWOOLE_HTTP_CLIENT_ESTATUS_CONNECT_FAILED", ConnectFailed),
                                         constant("SWOOLE_HTTP_CLIENT_ESTATUS_REQUEST_TIMEOUT", RequestTimedOut),
                                         constant("SWOOLE_HTTP_CLIENT_ESTATUS_SERVER_RESET", ServerReset),
                                         constant("SWOOLE_HTTP_CLIENT_ESTATUS_SEND_FAILED", SendFailed));
constexpr Builtins builtins{.classes = classes, .constants = constants, .class_aliases = class_aliases};
constexpr std::array<const Builtins*, 1> parts{&builtins};

}  // namespace
}  // namespace http_client

extern constexpr Module http_client_module{"swoole", http_client::parts};

}  // namespace minphp
