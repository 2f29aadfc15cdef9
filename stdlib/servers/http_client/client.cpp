#include "stdlib/servers/http_client/client.h"

#include "stdlib/support/binary_text.h"
#include "stdlib/support/http_fields.h"
#include "stdlib/support/random.h"
#include "vm/sdk/builtin.h"

namespace minphp::http_client {
namespace {

bool has_lost_peer(const Connection& connection) {
  return connection.error.code == ECONNRESET || connection.error.code == EPIPE;
}

}  // namespace

Value Client::get(Slot slot) const {
  const Value& value = Object::holding(*this).slot(static_cast<std::size_t>(slot)).dereferenced();
  return value.is_undefined() ? Value(nullptr) : value;
}

Array Client::get_array(Slot slot) const {
  const Value value = get(slot);
  return value.is_array() ? value.as_array() : Array();
}

void Client::set(Slot slot, Value value) const {
  assign(vm_, Object::holding(*this).slot(static_cast<std::size_t>(slot)), std::move(value));
}

bool Client::conclude(bool is_success, const SocketError& error) const {
  const int code = is_success ? 0 : error.code;
  String message(vm_.heap, is_success ? "" : error.message);
  if (code != 0) swoole::fail_with(vm_, code);
  set(Slot::ErrorCode, code);
  set(Slot::ErrorMessage, std::move(message));
  set(Slot::Connected, connection && connection->is_open());
  return is_success;
}

bool Client::is_usable() const {
  if (!host) vm_.throw_error("The constructor of Swoole\\Coroutine\\Http\\Client has not been called");
  if (is_busy_) vm_.throw_new("Swoole\\Error", "This HTTP client is in a request of another coroutine");
  return !vm_.failed();
}

bool Client::close() {
  const bool was_open = connection && connection->is_open();
  if (websocket) std::exchange(websocket, nullptr)->close(http::CloseCode::Normal);
  if (connection) std::exchange(connection, nullptr)->close();
  deferred_.reset();
  set(Slot::Connected, false);
  return was_open;
}

std::string Client::authority() const {
  const std::string_view name = host;
  if (name.starts_with("unix://")) return "localhost";
  const bool is_v6 = name.find(':') != std::string_view::npos;
  return concat(is_v6 ? "[" : "", name, is_v6 ? "]" : "", port == (uses_tls ? 443 : 80) ? "" : concat(":", port));
}

// The data and the files are used up, even by a request that is refused.
std::optional<Client::Exchange> Client::prepare(Call& call, const Order& order) {
  Draft draft{.method = order.method,
              .target = order.target,
              .headers = get_array(Slot::RequestHeaders),
              .defaults = {{"Host", authority()}},
              .data = get(Slot::RequestBody),
              .uploads = std::exchange(uploads, {})};
  set(Slot::RequestBody, nullptr);
  Exchange exchange{.settings = Settings::read(call, get_array(Slot::Setting))};
  if (const Value chosen = get(Slot::RequestMethod); !draft.method && chosen.is_set())
    draft.method = to_string(vm_, chosen);
  if (authorization) draft.defaults.push_back({"Authorization", std::string(authorization.view())});
  if (const String cookies = cookie_codec.encode(call, get_array(Slot::Cookies)); cookies && !cookies.empty()) {
    draft.defaults.push_back({"Cookie", std::string(cookies.view())});
  }
  if (order.download && order.download->offset > 0) {
    draft.defaults.push_back({"Range", concat("bytes=", order.download->offset, "-")});
  }
  if (std::array<char, 16> noise; order.upgrades && fill_securely(vm_, noise)) {
    exchange.websocket_key = encode_base64(vm_.heap, {noise.data(), noise.size()});
    draft.fixed = {{"Connection", "Upgrade"},
                   {"Upgrade", "websocket"},
                   {"Sec-WebSocket-Version", "13"},
                   {"Sec-WebSocket-Key", exchange.websocket_key ? exchange.websocket_key.c_str() : ""}};
  } else if (!exchange.settings.keeps_alive) {
    draft.fixed = {{"Connection", "close"}};
  }
  if (!call.failed()) exchange.request = Request::of(call, draft);
  if (call.failed()) return std::nullopt;
  exchange.expectation = {exchange.request.method == "HEAD", order.download};
  exchange.deadline = swoole::timeout_deadline(exchange.settings.timeout);
  last_head = exchange.request.head;
  return exchange;
}

bool Client::execute(Call& call, const Order& order) {
  if (!is_usable()) return false;
  is_busy_ = true;
  std::optional<Exchange> exchange = prepare(call, order);
  bool is_success = false;
  if (exchange) {
    if (deferred_ || websocket) close();
    for (const Slot slot : {Slot::Headers, Slot::SetCookieHeaders}) set(slot, nullptr);
    set(Slot::StatusCode, 0);
    set(Slot::Body, String::empty_string());
    is_success = send(call, *exchange);
  }
  if (is_success && exchange->settings.defers && !order.upgrades) {
    deferred_ = std::move(exchange);
    conclude(true, {});
  } else if (is_success) {
    is_success = finish(call, *exchange);
  }
  is_busy_ = false;
  return is_success;
}

bool Client::resume(Call& call, double timeout) {
  if (!deferred_) return conclude(false, {ENOTCONN, "There is neither a deferred request nor a WebSocket"});
  Exchange exchange = *std::exchange(deferred_, std::nullopt);
  exchange.deadline = swoole::timeout_deadline(timeout != 0 ? timeout : exchange.settings.timeout);
  is_busy_ = true;
  const bool is_success = finish(call, exchange);
  is_busy_ = false;
  return is_success;
}

bool Client::connect(Call& call, Exchange& exchange) {
  const Settings& settings = exchange.settings;
  const Deadline deadline = Patience{exchange.deadline, settings.connect_timeout}.for_next_wait();
  exchange.connection = connection = std::make_shared<Connection>(vm_);
  Connection& fresh = *exchange.connection;
  if (!fresh.open(call, host, port, deadline)) return false;
  // close() during the look-up of the name had no socket to close.
  if (connection != exchange.connection) return fresh.fail(ECANCELED);
  return !uses_tls ||
         fresh.encrypt(settings.tls, settings.peer_name.empty() ? host.view() : settings.peer_name, deadline);
}

// A server may answer and leave before it has read the body, so that is no failure yet.
bool Client::send(Call& call, Exchange& exchange) {
  exchange.is_reused = connection && connection->is_quiet();
  exchange.connection = connection;
  if (!exchange.is_reused && !connect(call, exchange)) return give_up(exchange, ConnectFailed);
  const Settings& settings = exchange.settings;
  exchange.is_sent = exchange.request.send(call, *exchange.connection, {exchange.deadline, settings.write_timeout},
                                           settings.size_limit());
  return exchange.is_sent || has_lost_peer(*exchange.connection) || give_up(exchange, SendFailed);
}

bool Client::finish(Call& call, Exchange& exchange) {
  for (;;) {
    Connection& used = *exchange.connection;
    Response response;
    if (read_response(call, used, exchange.settings, exchange.expectation, exchange.deadline, response)) {
      return accept(exchange, response);
    }
    // The server may have closed an idle connection just as the request went out.
    if (!exchange.is_reused || response.has_begun || !has_lost_peer(used) || !exchange.request.is_idempotent()) {
      return give_up(exchange, exchange.is_sent ? ServerReset : SendFailed);
    }
    used.close();
    if (!send(call, exchange)) return false;
  }
}

bool Client::accept(Exchange& exchange, const Response& response) {
  Connection& used = *exchange.connection;
  SocketError refusal;
  if (exchange.websocket_key) {
    const String key = http::accept_key(vm_.heap, exchange.websocket_key);
    if (response.status == 101 && http::lists(response.header("upgrade"), "websocket") && key &&
        key == response.header("sec-websocket-accept")) {
      websocket = std::make_shared<WebSocket>(vm_, exchange.connection, exchange.settings);
    } else {
      refusal = {EPROTO, "The server has not accepted the WebSocket"};
    }
  } else if (exchange.expectation.download && !response.is_success()) {
    refusal = {EPROTO, concat("The server has answered with the status ", response.status, ", so no file was written")};
  }
  if (!websocket && !(response.keeps_alive && exchange.settings.keeps_alive && exchange.is_sent)) used.close();
  if (used.input.empty()) used.input.release();

  if (!response.set_cookies.empty()) {
    Array cookies = get_array(Slot::Cookies);
    for (const auto [index, field] : response.set_cookies) cookie_codec.apply(vm_.heap, cookies, field.as_string());
    set(Slot::Cookies, std::move(cookies));
    set(Slot::SetCookieHeaders, response.set_cookies);
  }
  set(Slot::StatusCode, response.status);
  set(Slot::Headers, response.headers);
  set(Slot::Body, response.body);
  return conclude(refusal.code == 0, refusal);
}

bool Client::give_up(Exchange& exchange, FailureStatus status) {
  const SocketError error = exchange.connection->error;
  exchange.connection->close();
  connection = nullptr;
  set(Slot::StatusCode,
      static_cast<int>(error.code == ETIMEDOUT && status != ConnectFailed ? RequestTimedOut : status));
  return conclude(false, error);
}

}  // namespace minphp::http_client
