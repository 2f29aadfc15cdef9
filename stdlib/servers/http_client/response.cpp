#include "stdlib/servers/http_client/response.h"

#include "stdlib/io/opening.h"
#include "stdlib/servers/http/message_parser.h"

namespace minphp::http_client {
namespace {

using http::MessageParser;
using Outcome = MessageParser::Outcome;

constexpr int switching_protocols = 101;
constexpr int partial_content = 206;
constexpr int most_interim_responses = 64;

class ResponseReader {
 public:
  ResponseReader(Call& call, Connection& connection, const Settings& settings, const Expectation& expectation,
                 Response& response)
      : call_(call),
        connection_(connection),
        settings_(settings),
        expectation_(expectation),
        response_(response),
        parser_(expectation.is_head_only ? MessageParser::Kind::ResponseToHead : MessageParser::Kind::Response, {}) {}

  bool read(Patience patience) {
    while (response_.status == 0 || !parser_.is_done()) {
      response_.has_begun = response_.has_begun || !connection_.input.empty();
      const MessageParser::Step step = parser_.parse(connection_.input.view());
      if (step.outcome == Outcome::HeadTooLarge) return connection_.fail(EMSGSIZE, "The response's head is too large");
      if (step.has_failed()) return connection_.fail(EPROTO, "The response is not valid HTTP/1.x");
      if (step.outcome == Outcome::Head && !take_head(parser_.head())) return false;
      if (step.outcome == Outcome::Body && !take_body(step.body)) return false;
      connection_.input.consume(step.consumed);
      if (step.outcome != Outcome::NeedsMore || connection_.fill(patience)) continue;
      if (!connection_.has_ended || response_.status == 0 || !parser_.may_end_here()) return false;
      response_.keeps_alive = false;
      break;
    }
    response_.body = body_.finish();
    return true;
  }

 private:
  bool take_head(const http::Head& head) {
    if (head.status < 100) return connection_.fail(EPROTO, "The response is not valid HTTP/1.x");
    if (head.status < 200 && head.status != switching_protocols) {
      return ++interim_responses_ <= most_interim_responses || connection_.fail(EPROTO, "Too many interim responses");
    }
    response_.status = head.status;
    response_.keeps_alive = head.keeps_alive && head.status != switching_protocols;
    for (const http::Field& field : head.fields) add_header(field);
    const bool goes_to_file = expectation_.download && response_.is_success();
    limit_ = goes_to_file ? settings_.max_response_size.value_or(SIZE_MAX) : settings_.size_limit();
    if (!parser_.is_done() && head.content_length.value_or(0) > limit_) return refuse_size();
    return !goes_to_file || open_file(*expectation_.download);
  }

  void add_header(const http::Field& field) {
    Heap& heap = call_.heap();
    const String name(heap, lowercase(field.name));
    const String value(heap, field.value);
    if (name == "set-cookie") response_.set_cookies.edit(heap).append(value);
    Value& slot = response_.headers.edit(heap).find_or_add(name);
    if (slot.is_string()) slot = Array::list(heap, {&slot, 1});
    if (slot.is_array()) {
      slot.edit_array(heap).append(value);
    } else {
      slot = value;
    }
  }

  // Not before now, so that a request that fails leaves the file as it was. A server may ignore the range.
  bool open_file(const Download& download) {
    const bool resumes = response_.status == partial_content && download.offset > 0;
    if (resumes && !response_.header("content-range").starts_with(concat("bytes ", download.offset, "-"))) {
      return connection_.fail(EPROTO, "The response has another range than was asked for");
    }
    file_ = open_stream(call_, download.path, resumes ? "cb" : "wb");
    if (file_ && (!resumes || (file_->truncate(download.offset).value_or(false) && file_->seek(call_, 0, SEEK_END)))) {
      return true;
    }
    return connection_.fail(EIO, concat("Cannot write to ", download.path));
  }

  bool take_body(std::string_view bytes) {
    if ((size_ += bytes.size()) > limit_) return refuse_size();
    if (!file_) return !(body_ << bytes).failed() || connection_.fail(ENOMEM);
    return file_->write(call_, bytes) == bytes.size() ||
           connection_.fail(EIO, concat("Cannot write to ", file_->uri ? file_->uri.view() : "the file"));
  }

  bool refuse_size() {
    return connection_.fail(EMSGSIZE, concat("The response is larger than max_response_size, ", limit_, " bytes"));
  }

  Call& call_;
  Connection& connection_;
  const Settings& settings_;
  const Expectation& expectation_;
  Response& response_;
  MessageParser parser_;
  StringBuilder body_{call_.heap()};
  Ref<Stream> file_;
  std::size_t size_ = 0;
  std::size_t limit_ = 0;
  int interim_responses_ = 0;
};

}  // namespace

std::string_view Response::header(std::string_view name) const {
  const Value* value = headers->find_text(name);
  if (value == nullptr) return {};
  return (value->is_array() ? value->as_array()->value_at(0) : *value).as_string();
}

bool read_response(Call& call, Connection& connection, const Settings& settings, const Expectation& expectation,
                   Deadline deadline, Response& response) {
  return ResponseReader(call, connection, settings, expectation, response).read({deadline, settings.read_timeout});
}

}  // namespace minphp::http_client
