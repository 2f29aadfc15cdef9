// Swoole\Http\Server and Swoole\WebSocket\Server: the kinds of Swoole\Server that speak HTTP.
#include "stdlib/servers/http/frame_objects.h"
#include "stdlib/servers/server/foundation/server.h"
#include "stdlib/servers/server/web/response.h"
#include "stdlib/support/http_fields.h"

namespace minphp::server {
namespace {

class AnnouncingWebSocket final : public WebSocket {
 public:
  AnnouncingWebSocket(Connection& connection, Server& server) : WebSocket(connection), server_(server) {}

 private:
  Strand* deliver(Connection& connection, http::WebSocketFrame frame) override {
    if (frame.opcode == http::Opcode::Close && !server_.settings.shows_close_frames) return nullptr;
    const ObjectRef object = http::frame_object(server_.vm, frame, connection.id());
    if (!object) return nullptr;
    return make_handler(server_.vm, server_.handler(Event::Message), {server_.object(), object},
                        std::make_unique<MessageCall>(connection, "Message", frame.payload.size()));
  }

  Server& server_;
};

class EventSite final : public Site {
 public:
  explicit EventSite(Server& server) : Site(server.vm), server_(server) {}

  Strand* answer(Connection& connection, const ObjectRef& request, const ObjectRef& response) override {
    const bool is_handshake =
        takes_websockets() && http::lists(request->state<Request>().field("upgrade"), "websocket");
    const Callable& handler = server_.handler(is_handshake ? Event::Handshake : Event::Request);
    if (handler) return make_request_handler(connection, handler, request, response);
    auto& state = response->state<Response>();
    const std::string& subprotocol = server_.settings.subprotocol;
    if (!subprotocol.empty() && http::lists(request->state<Request>().field("sec-websocket-protocol"), subprotocol)) {
      state.add_field("Sec-WebSocket-Protocol", subprotocol);
    }
    if (!state.upgrade(protocol_after_upgrade(connection))) return nullptr;
    return server_.announce(Event::Open, {server_.object(), request});
  }

  std::unique_ptr<Protocol> protocol_after_upgrade(Connection& connection) override {
    return takes_websockets() ? std::make_unique<AnnouncingWebSocket>(connection, server_) : nullptr;
  }

 private:
  [[nodiscard]] bool takes_websockets() const { return server_.kind->required_event == Event::Message; }

  Server& server_;
};

std::unique_ptr<Application> make_site(Server& server) { return std::make_unique<EventSite>(server); }

constexpr ServerKind http_kind{Event::Request, make_site};
constexpr ServerKind websocket_kind{Event::Message, make_site};

bool is_established(Call& call, std::int64_t id) {
  const Session* session = call.state<Server>().find_session(id);
  return session != nullptr && session->websocket_status == WebSocketStatus::Active;
}

bool send_frame(Call& call, std::int64_t id, const http::WebSocketFrame& frame) {
  const Server* server = running(call);
  String bytes = server != nullptr && is_established(call, id) ? http::encode_frame(call.heap(), frame) : String();
  const Delivery delivery = frame.opcode == http::Opcode::Close ? Delivery::SendAndClose : Delivery::Send;
  return bytes && server->deliver(id, std::move(bytes), delivery);
}

bool push(Call& call, std::int64_t id, const Value& data, std::int64_t opcode, std::int64_t flags) {
  const std::optional<http::WebSocketFrame> frame = http::frame_to_push(call, 2, data, opcode, flags);
  return frame && send_frame(call, id, *frame);
}

Result<bool> disconnect(Call& call, std::int64_t id, std::int64_t code, std::string_view reason) {
  constexpr std::size_t longest_reason = http::longest_control_payload - 2;
  if (!http::may_be_sent_as_close_code(code)) return call.value_error(2, "must be a close code that can be sent");
  if (reason.size() > longest_reason) return call.value_error(3, "must not be longer than ", longest_reason, " bytes");
  return send_frame(call, id, http::close_frame(call.heap(), static_cast<int>(code), reason));
}

constexpr auto http_members = builtin_table(builtin<construct_server<http_kind>>(MINPHP_SERVER_CONSTRUCTOR));
constexpr auto websocket_members = builtin_table(
    builtin<construct_server<websocket_kind>>(MINPHP_SERVER_CONSTRUCTOR),
    builtin<push>("push(int $fd, " MINPHP_PUSHED_FRAME "): bool"),
    builtin<disconnect>(R"(disconnect(int $fd, int $code = SWOOLE_WEBSOCKET_CLOSE_NORMAL, string $reason = ""): bool)"),
    builtin<is_established>("isEstablished(int $fd): bool"),
    builtin<http::pack_frame>("static pack(" MINPHP_PUSHED_FRAME "): string"),
    builtin<http::unpack_frame>(R"(static unpack(string $data): Swoole\WebSocket\Frame|false)"));
constexpr auto classes =
    builtin_table(builtin_class(R"(class Swoole\Http\Server extends Swoole\Server)", http_members),
                  builtin_class(R"(class Swoole\WebSocket\Server extends Swoole\Http\Server)", websocket_members));
constexpr auto class_aliases = builtin_table(alias("swoole_http_server", R"(Swoole\Http\Server)"),
                                             alias("swoole_websocket_server", R"(Swoole\WebSocket\Server)"));
constexpr auto constants = builtin_table(constant("WEBSOCKET_STATUS_CONNECTION", WebSocketStatus::Connection),
                                         constant("WEBSOCKET_STATUS_HANDSHAKE", WebSocketStatus::Handshake),
                                         constant("WEBSOCKET_STATUS_FRAME", WebSocketStatus::Active),
                                         constant("WEBSOCKET_STATUS_ACTIVE", WebSocketStatus::Active),
                                         constant("WEBSOCKET_STATUS_CLOSING", WebSocketStatus::Closing));

}  // namespace

extern constexpr Builtins web_server_builtins{
    .classes = classes, .constants = constants, .class_aliases = class_aliases};

}  // namespace minphp::server
