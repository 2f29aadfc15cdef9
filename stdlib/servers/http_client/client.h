// The state of a Swoole\Coroutine\Http\Client, and the course of a request. A request that fails gives false, with the
// reason in the properties errCode, errMsg and statusCode.
#pragma once

#include <memory>
#include <optional>

#include "stdlib/servers/http_client/cookies.h"
#include "stdlib/servers/http_client/request.h"
#include "stdlib/servers/http_client/response.h"
#include "stdlib/servers/http_client/websocket.h"

namespace minphp::http_client {

// In the order of the class's properties.
enum class Slot : std::uint8_t {
  ErrorCode,
  ErrorMessage,
  Connected,
  Host,
  Port,
  Ssl,
  Setting,
  RequestMethod,
  RequestHeaders,
  RequestBody,
  StatusCode,
  Headers,
  SetCookieHeaders,
  Cookies,
  Body,
};

enum FailureStatus : std::int8_t { ConnectFailed = -1, RequestTimedOut = -2, ServerReset = -3, SendFailed = -4 };

class Client final : public BuiltinState {
 public:
  struct Order {
    String method;  // null for the one that setMethod() has chosen
    String target;
    std::optional<Download> download;
    bool upgrades = false;
  };

  explicit Client(Vm& vm) : vm_(vm) {}

  [[nodiscard]] Value get(Slot slot) const;
  [[nodiscard]] Array get_array(Slot slot) const;
  void set(Slot slot, Value value) const;
  // Sets the properties for how a call has ended, and gives `is_success`.
  bool conclude(bool is_success, const SocketError& error) const;
  // False, with an Error, if the constructor has not run or another coroutine is in a request.
  [[nodiscard]] bool is_usable() const;

  bool execute(Call& call, const Order& order);
  // Reads the response to a deferred request.
  bool resume(Call& call, double timeout);
  bool close();

  String host;  // without brackets
  std::uint16_t port = 0;
  bool uses_tls = false;
  String authorization;  // may be null
  String last_head;      // may be null
  std::vector<Upload> uploads;
  CookieCodec cookie_codec;
  // A call that waits holds a count of these.
  std::shared_ptr<Connection> connection;
  std::shared_ptr<WebSocket> websocket;

 private:
  struct Exchange {
    Settings settings;
    Request request;
    Expectation expectation;
    String websocket_key;  // null unless it upgrades
    Deadline deadline = never;
    std::shared_ptr<Connection> connection;
    bool is_reused = false;
    bool is_sent = false;
  };

  std::optional<Exchange> prepare(Call& call, const Order& order);
  [[nodiscard]] std::string authority() const;
  bool connect(Call& call, Exchange& exchange);
  bool send(Call& call, Exchange& exchange);
  bool finish(Call& call, Exchange& exchange);
  bool accept(Exchange& exchange, const Response& response);
  bool give_up(Exchange& exchange, FailureStatus status);

  Vm& vm_;
  std::optional<Exchange> deferred_;
  bool is_busy_ = false;
};

}  // namespace minphp::http_client
