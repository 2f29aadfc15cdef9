// The only file that includes Boost.Beast.
#include "stdlib/servers/http/message_parser.h"

#include <algorithm>

// One of Beast's assertions fails on a valid body that arrives a byte at a time.
#define BOOST_DISABLE_ASSERTS
#include <boost/beast/http/basic_parser.hpp>

#include "stdlib/support/http_fields.h"
#include "vm/sdk/builtin.h"

namespace minphp::http {
namespace {

namespace beast = boost::beast;
using beast::error_code;
using Error = beast::http::error;
using Outcome = MessageParser::Outcome;

}  // namespace

class MessageParser::Grammar {
 public:
  virtual ~Grammar() = default;
  // `bytes` are a whole head.
  virtual Outcome start(std::string_view bytes) = 0;
  virtual Step go_on(std::string_view bytes) = 0;
  [[nodiscard]] virtual bool lasts_until_the_end() const = 0;

  // Seen in the head.
  int codings = 0;
  int hosts = 0;
};

template <bool is_request>
class MessageParser::GrammarOf final : public Grammar {
 public:
  explicit GrammarOf(MessageParser& owner) : owner_(owner) {}

  [[gnu::flatten]] Outcome start(std::string_view bytes) override {
    Reader& reader = reader_.emplace(*this);
    reader.header_limit(UINT32_MAX);
    reader.body_limit(owner_.limits_.body_size);
    reader.skip(owner_.kind_ == Kind::ResponseToHead);
    Head& head = owner_.head_;
    head.fields.clear();
    codings = hosts = 0;
    error_code error;
    reader.put(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
    if (error) return outcome_of(error);
    const boost::optional<std::uint64_t> length = reader.content_length();
    head.content_length = length ? std::optional(*length) : std::nullopt;
    head.is_chunked = reader.chunked();
    head.keeps_alive = reader.keep_alive();
    head.asks_for_upgrade = reader.upgrade();
    owner_.is_done_ = reader.is_done();
    return Outcome::Head;
  }

  Step go_on(std::string_view bytes) override {
    // Beast sets no limit to a chunk's first line or to the trailer.
    const std::size_t longest_line = owner_.limits_.head_size;
    if (reader_->chunked()) bytes = bytes.substr(0, longest_line);
    reader_->body = {};
    error_code error;
    const std::size_t consumed = reader_->put(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
    if (error == Error::need_more) return {bytes.size() < longest_line ? Outcome::NeedsMore : Outcome::HeadTooLarge};
    if (error) return {outcome_of(error)};
    owner_.is_done_ = reader_->is_done();
    return {Outcome::Body, consumed, reader_->body};
  }

  [[nodiscard]] bool lasts_until_the_end() const override { return reader_->need_eof(); }

 private:
  class Reader final : public beast::http::basic_parser<is_request> {
   public:
    explicit Reader(GrammarOf& grammar) : grammar_(grammar), head_(grammar.owner_.head_) {}

    std::string_view body;

   private:
    using Text = beast::string_view;

    void on_request_impl(beast::http::verb /*verb*/, Text method, Text target, int version, error_code&) override {
      head_.method = method;
      head_.target = target;
      head_.is_version_1_1 = version == 11;
    }
    void on_response_impl(int status, Text reason, int version, error_code& /*error*/) override {
      head_.status = status;
      head_.reason = reason;
      head_.is_version_1_1 = version == 11;
    }
    void on_field_impl(beast::http::field known, Text name, Text value, error_code& error) override {
      if (this->is_header_done()) return;
      if (head_.fields.size() == grammar_.owner_.limits_.field_count) error = Error::header_limit;
      grammar_.codings += known == beast::http::field::transfer_encoding ? 1 : 0;
      grammar_.hosts += known == beast::http::field::host ? 1 : 0;
      head_.fields.push_back({name, value});
    }
    void on_chunk_header_impl(std::uint64_t /*size*/, Text extensions, error_code& error) override {
      // Beast takes a line feed between quotes, where another reader would end the line.
      if (extensions.find('\n') != Text::npos) error = Error::bad_chunk_extension;
    }
    std::size_t on_body_impl(Text part, error_code& /*error*/) override { return (body = part).size(); }
    std::size_t on_chunk_body_impl(std::uint64_t /*left*/, Text part, error_code& /*error*/) override {
      return (body = part).size();
    }
    void on_header_impl(error_code& /*error*/) override {}
    void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/, error_code& /*error*/) override {}
    void on_finish_impl(error_code& /*error*/) override {}

    GrammarOf& grammar_;
    Head& head_;
  };

  static Outcome outcome_of(const error_code& error) {
    if (error == Error::body_limit) return Outcome::BodyTooLarge;
    return error == Error::header_limit ? Outcome::HeadTooLarge : Outcome::Malformed;
  }

  MessageParser& owner_;
  std::optional<Reader> reader_;  // Beast's serves one message
};

std::optional<std::string_view> Head::find(std::string_view name) const {
  for (const Field& field : fields) {
    if (equals_ignoring_case(field.name, name)) return field.value;
  }
  return std::nullopt;
}

MessageParser::MessageParser(Kind kind, Limits limits) : limits_(limits), kind_(kind) {
  if (kind == Kind::Request) {
    grammar_ = std::make_unique<GrammarOf<true>>(*this);
  } else {
    grammar_ = std::make_unique<GrammarOf<false>>(*this);
  }
}

MessageParser::~MessageParser() = default;

bool MessageParser::may_end_here() const { return is_done_ || (is_in_body_ && grammar_->lasts_until_the_end()); }

MessageParser::Step MessageParser::parse(std::string_view bytes) {
  if (bytes.empty()) return {};
  if (std::exchange(is_done_, false)) is_in_body_ = false;
  if (is_in_body_) return grammar_->go_on(bytes);
  // Old clients send a line break after a body.
  std::size_t skipped = 0;
  while (bytes.substr(skipped).starts_with("\r\n")) skipped += 2;
  Step step = parse_head(bytes.substr(skipped));
  step.consumed += skipped;
  return step;
}

// Beast gets a head only once it is whole, so that the views of it are all of one buffer.
MessageParser::Step MessageParser::parse_head(std::string_view bytes) {
  if (bytes.empty() || bytes == "\r") return {};
  // Another protocol, such as TLS, may never send a line break.
  if (!is_token(bytes.substr(0, 1))) return {Outcome::Malformed};
  const std::string_view allowed = bytes.substr(0, limits_.head_size);
  for (std::size_t end = 0; (end = allowed.find('\n', searched_)) != std::string_view::npos; searched_ = end + 1) {
    if (allowed[end - 1] != '\r') return {Outcome::Malformed};
    if (allowed[end - 2] == '\n') {
      searched_ = 0;
      const Outcome outcome = grammar_->start(allowed.substr(0, end + 1));
      is_in_body_ = true;
      return {outcome == Outcome::Head ? check_framing() : outcome, end + 1};
    }
    if (end + 1 == allowed.size()) break;
    // A folded field.
    if (allowed[end + 1] == ' ' || allowed[end + 1] == '\t') return {Outcome::Malformed};
  }
  if (!allowed.ends_with('\n')) searched_ = allowed.size();
  return {allowed.size() < limits_.head_size ? Outcome::NeedsMore : Outcome::HeadTooLarge};
}

// Beast takes a message whose last coding is not chunked for one without that field.
MessageParser::Outcome MessageParser::check_framing() const {
  if (kind_ == Kind::Request && (grammar_->hosts > 1 || (grammar_->hosts == 0 && head_.is_version_1_1))) {
    return Outcome::Malformed;
  }
  if (grammar_->codings == 0) return Outcome::Head;
  if (!head_.is_chunked || !head_.is_version_1_1 || head_.content_length) return Outcome::Malformed;
  const bool is_plain = grammar_->codings == 1 && equals_ignoring_case(*head_.find("transfer-encoding"), "chunked");
  return is_plain ? Outcome::Head : Outcome::UnknownCoding;
}

}  // namespace minphp::http
