#include "stdlib/servers/server/web/site.h"

#include "stdlib/servers/server/web/response.h"
#include "stdlib/support/http_fields.h"

namespace minphp::server {
namespace {

using Outcome = http::MessageParser::Outcome;
using Phase = Connection::Phase;

class RequestCall final : public HandlerCall {
 public:
  RequestCall(Connection& connection, const Request& request, ObjectRef response)
      : HandlerCall(connection.service().handlers(), "Request"),
        method_(request.method),
        path_(request.path),
        response_(std::move(response)) {}

  static void* operator new(std::size_t size, Heap& heap) { return heap.allocate(size); }
  static void operator delete(void* block, std::size_t size) { Heap::of(block, size).free(block, size); }

 private:
  [[nodiscard]] std::string subject() const override { return concat(method_, " ", path_.view().substr(0, 200)); }
  void failed() override {
    if (response_) response_->state<Response>().fail();
  }
  void ended(Vm& /*vm*/, const Value& /*result*/) override { response_ = nullptr; }

  String method_;
  String path_;
  ObjectRef response_;
};

}  // namespace

Strand* make_request_handler(Connection& connection, const Callable& handler, const ObjectRef& request,
                             const ObjectRef& response) {
  Vm& vm = connection.service().vm();
  std::unique_ptr<RoutineObserver> call(new (vm.heap) RequestCall(connection, request->state<Request>(), response));
  return make_handler(vm, handler, {request, response}, std::move(call));
}

Site::Site(Vm& vm) : requests(vm), response_class(vm.registry.builtin_class("Swoole\\Http\\Response")) {}

void Site::greet(Connection& connection, bool is_inherited) {
  connection.speak(std::make_unique<HttpProtocol>(*this, connection, is_inherited), Phase::Idle);
}

std::string_view Site::date_field() {
  const std::time_t now = std::time(nullptr);
  if (std::exchange(dated_at_, now) != now) date_field_ = concat("Date: ", http::date_of(now), "\r\n");
  return date_field_;
}

HttpProtocol::HttpProtocol(Site& its_site, Connection& connection, bool is_inherited)
    : site(its_site),
      remote_address_(connection.service().vm().heap, connection.session().remote_address.data()),
      has_been_used_(is_inherited) {}

Protocol::Step HttpProtocol::receive(Connection& connection, std::string_view bytes) {
  if (!reception_) reception_ = std::move(site.spare_reception);
  if (!reception_) {
    const Service& service = connection.service();
    reception_ = std::make_unique<Reception>(service.vm().heap, service.settings().framing.longest);
  }
  const http::MessageParser::Step step = reception_->parser.parse(bytes);
  if (const int status = status_for(step, connection); status != 0) {
    send_refusal(connection, status);
    connection.close();
    return {};
  }
  if (step.outcome != Outcome::NeedsMore && reception_->parser.is_done())
    return {step.consumed, end_request(connection)};
  // All of a head must come within the time-out, but a body need only keep coming.
  const bool has_begun = connection.phase() == Phase::Idle && step.consumed < bytes.size();
  if (has_begun || step.outcome != Outcome::NeedsMore) connection.enter(Phase::Receiving);
  return {step.consumed};
}

int HttpProtocol::status_for(const http::MessageParser::Step& step, Connection& connection) {
  switch (step.outcome) {
    case Outcome::NeedsMore:
      return 0;
    case Outcome::Head:
      reception_->head_size = step.consumed;
      return connection.service().has_room_for(step.consumed) ? begin_request(connection) : 503;
    case Outcome::Body:
      if (!connection.service().has_room_for(held_bytes() + step.body.size())) return 503;
      reception_->body << step.body;
      return reception_->parser.is_done()
                 ? reception_->request->state<Request>().take_body(connection.service(), reception_->body.finish())
                 : 0;
    case Outcome::HeadTooLarge:
      return 431;
    case Outcome::BodyTooLarge:
      return 413;
    case Outcome::UnknownCoding:
      return 501;
    default:
      return 400;
  }
}

int HttpProtocol::begin_request(Connection& connection) {
  const http::Head& head = reception_->parser.head();
  const int status = site.requests.make(reception_->request, head, connection, remote_address_);
  const std::optional<std::string_view> expectation = head.is_version_1_1 ? head.find("expect") : std::nullopt;
  if (status != 0 || !expectation) return status;
  if (!equals_ignoring_case(*expectation, "100-continue")) return 417;
  if (!reception_->parser.is_done())
    connection.queue(String(connection.service().vm().heap, "HTTP/1.1 100 Continue\r\n\r\n"));
  return 0;
}

Strand* HttpProtocol::end_request(Connection& connection) {
  const ObjectRef request = std::move(reception_->request);
  site.spare_reception = std::move(reception_);
  const ObjectRef response = instantiate(connection.service().vm(), site.response_class);
  if (!response) return nullptr;
  response->state<Response>().attach(connection, request->state<Request>());
  has_been_used_ = true;
  has_begun_answer = false;
  connection.enter(Phase::Answering);
  connection.service().count_request();
  return site.answer(connection, request, response);
}

void HttpProtocol::send_refusal(Connection& connection, int status) {
  connection.queue(String(connection.service().vm().heap,
                          concat("HTTP/1.1 ", status, " ", http::reason_phrase(status), "\r\n", site.date_field(),
                                 "Connection: close\r\nContent-Length: 0\r\n\r\n")));
}

void HttpProtocol::say(Connection& connection, Farewell reason) {
  if (connection.phase() == Phase::Answering && has_begun_answer) return connection.abort(true);
  // Between requests, a client would take it for the answer to its next.
  if (connection.phase() == Phase::Idle && (has_been_used_ || reason != Farewell::TimedOut)) return;
  const bool is_client_late = reason == Farewell::TimedOut && connection.phase() != Phase::Answering;
  send_refusal(connection, is_client_late ? 408 : reason == Farewell::Crashed ? 500 : 503);
}

}  // namespace minphp::server
