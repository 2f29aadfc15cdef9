// HTTP on a server's connections: it reads requests, refuses bad ones, and hands the rest to the script.
#pragma once

#include <ctime>

#include "stdlib/servers/http/message_parser.h"
#include "stdlib/servers/server/foundation/service.h"
#include "stdlib/servers/server/web/request.h"

namespace minphp::server {

// A request on its way in. A connection has one only meanwhile, so an idle one is small, and the next request finds
// this in the cache.
struct Reception {
  Reception(Heap& heap, std::size_t longest_body)
      : parser(http::MessageParser::Kind::Request, {.body_size = longest_body}), body(heap) {}

  http::MessageParser parser;
  ObjectRef request;
  StringBuilder body;
  std::size_t head_size = 0;
};

// What the kinds of HTTP server share.
class Site : public Application {
 public:
  explicit Site(Vm& vm);

  void greet(Connection& connection, bool is_inherited) final;
  // Gives the routine that is to answer, or answers and gives null. No PHP code may run here.
  virtual Strand* answer(Connection& connection, const ObjectRef& request, const ObjectRef& response) = 0;
  // The protocol that follows a script's own 101 response, or null to close the connection.
  virtual std::unique_ptr<Protocol> protocol_after_upgrade(Connection& /*connection*/) { return nullptr; }

  // The field, with its line break.
  std::string_view date_field();

  RequestMaker requests;
  Class& response_class;
  std::unique_ptr<Reception> spare_reception;

 private:
  std::time_t dated_at_ = 0;
  std::string date_field_;
};

class HttpProtocol final : public Protocol {
 public:
  HttpProtocol(Site& its_site, Connection& connection, bool is_inherited);

  Step receive(Connection& connection, std::string_view bytes) override;
  void say(Connection& connection, Farewell reason) override;
  void closed() override { reception_.reset(); }
  [[nodiscard]] std::size_t held_bytes() const override {
    return reception_ ? reception_->head_size + reception_->body.size() : 0;
  }

  Site& site;
  bool has_begun_answer = false;

 private:
  // Each gives the status to refuse the request with, or 0.
  int begin_request(Connection& connection);
  int status_for(const http::MessageParser::Step& step, Connection& connection);
  Strand* end_request(Connection& connection);
  void send_refusal(Connection& connection, int status);

  std::unique_ptr<Reception> reception_;
  String remote_address_;
  bool has_been_used_;
};

// A routine that calls a script's handler. If that fails, the client gets a 500.
Strand* make_request_handler(Connection& connection, const Callable& handler, const ObjectRef& request,
                             const ObjectRef& response);

extern const Builtins coroutine_server_builtins;
extern const Builtins request_builtins;
extern const Builtins response_builtins;
extern const Builtins web_server_builtins;

}  // namespace minphp::server
