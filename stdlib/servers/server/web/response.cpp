#include "stdlib/servers/server/web/response.h"

#include <charconv>

#include "stdlib/support/http_fields.h"
#include "vm/sdk/builtin.h"

namespace minphp::server {
namespace {

// A larger part is sent from the script's own string.
constexpr std::size_t largest_copied = 16 << 10;
constexpr std::size_t usual_head_size = 160;

}  // namespace

void Response::attach(Connection& to_connection, const Request& request) {
  connection = to_connection.shared_from_this();
  Object::holding(*this).slot(0) = to_connection.id();
  stage_ = Stage::Unsent;
  answers_head_ = equals_constant(request.method, "HEAD");
  is_version_1_1_ = request.is_version_1_1;
  keeps_alive_ = request.keeps_alive;
  client_closes_ = !request.keeps_alive;
  if (request.asks_for_upgrade) accept_key_ = accept_key_for(heap_, request);
}

void Response::finalize(Vm& /*vm*/, Object& /*self*/) {
  if (inbox && connection->is_open()) close_websocket(*connection, http::CloseCode::Normal);
  if (!is_writable()) return;
  if (status_ != 0) {
    end();
    return;
  }
  connection->service().log(LogLevel::Warning, "A response was dropped without end()");
  fail();
}

void Response::fail() {
  if (inbox && connection->is_open()) close_websocket(*connection, http::CloseCode::ServerError);
  if (!is_writable()) return;
  if (has_begun()) {
    // The client sees that the last chunk is missing. Without chunks, only a reset tells it.
    stage_ = Stage::Ended;
    return is_version_1_1_ ? connection->close() : connection->abort(true);
  }
  fields_.finish();
  special_fields_ = 0;
  stated_length_ = -1;
  set_status(500);
  end();
}

void Response::set_status(int status, String reason) {
  status_ = static_cast<std::uint16_t>(status);
  reason_ = std::move(reason);
}

[[gnu::flatten]] unsigned Response::kind_of_field(std::string_view name) {
  const auto is = [name](std::string_view known) {
    return name.size() == known.size() && (equals_constant(name, known) || equals_ignoring_case(name, known));
  };
  if (is("Content-Type")) return ContentType;
  if (is("Connection")) return AsksToClose;
  if (is("Content-Length")) return Length;
  if (is("Transfer-Encoding")) return Coding;
  return is("Date") ? Date : 0;
}

void Response::add_field(std::string_view name, std::string_view value) {
  const unsigned kind = kind_of_field(name);
  if (kind == AsksToClose) {
    if (http::lists(value, "close")) special_fields_ |= kind;
  } else if (kind == Length) {
    std::from_chars(value.begin(), value.end(), stated_length_);
  } else if (kind != Coding) {
    special_fields_ |= kind;
    const std::size_t size = name.size() + value.size() + 4;
    char* out = fields_.reserve(size);
    if (out == nullptr) return;
    put_bytes(put_bytes(put_bytes(put_bytes(out, name), ": "), value), "\r\n");
    fields_.advance(size);
  }
}

void Response::remove_field(std::string_view name) {
  if (special_fields_ != 0) special_fields_ &= ~kind_of_field(name);
  for (std::size_t start = 0; start < fields_.size();) {
    const std::string_view rest = fields_.view().substr(start);
    const std::size_t size = rest.find('\n') + 1;
    if (size == 0) return;
    if (size > name.size() && rest[name.size()] == ':' && equals_ignoring_case(rest.substr(0, name.size()), name)) {
      const std::string later(rest.substr(size));
      fields_.truncate(start);
      fields_ << later;
    } else {
      start += size;
    }
  }
}

void Response::put_head(StringBuilder& out, std::optional<std::uint64_t> length) {
  protocol().has_begun_answer = true;
  if (status_ == 0) status_ = 200;
  if (status_ == 200 && !reason_) {
    out << "HTTP/1.1 200 OK\r\n";
  } else {
    out << "HTTP/1.1 " << std::int64_t{status_} << ' ' << (reason_ ? reason_.view() : http::reason_phrase(status_))
        << "\r\n";
  }
  out << fields_.view();
  if ((special_fields_ & Date) == 0) out << protocol().site.date_field();

  // A server that is stopping still answers what it has been sent.
  const bool is_last = connection->service().is_draining() && !connection->has_further_input();
  const bool ends_by_closing = !length && !is_version_1_1_;
  keeps_alive_ = keeps_alive_ && !is_last && !ends_by_closing && (special_fields_ & AsksToClose) == 0;
  if (status_ == 101) {
    out << "Connection: Upgrade\r\n";
  } else if (!keeps_alive_ || !is_version_1_1_) {
    out << (keeps_alive_ ? "Connection: keep-alive\r\n" : "Connection: close\r\n");
  }

  if (status_allows_body()) {
    if (!has_content_type()) out << "Content-Type: text/html\r\n";
    if (answers_head_ && length == 0 && stated_length_ >= 0) length = stated_length_;
    if (length) out << "Content-Length: " << static_cast<std::int64_t>(*length) << "\r\n";
    if (!length && is_version_1_1_) out << "Transfer-Encoding: chunked\r\n";
  }
  out << "\r\n";
}

void Response::put_part(StringBuilder& out, const String& part, bool is_chunk) {
  if (part.empty() || !sends_body()) return;
  if (is_chunk) {
    std::array<char, 16> digits;
    out << std::string_view(digits.data(), std::to_chars(digits.begin(), digits.end(), part.size(), 16).ptr) << "\r\n";
  }
  if (part.size() <= largest_copied) {
    out << part;
  } else {
    connection->queue(out.finish());
    connection->queue(part);
  }
  if (is_chunk) out << "\r\n";
}

bool Response::write(const String& part) {
  StringBuilder out(heap_);
  if (std::exchange(stage_, Stage::Streaming) == Stage::Unsent) put_head(out, std::nullopt);
  put_part(out, part, is_version_1_1_);
  if (sends_body()) return connection->send(out.finish()) && connection->wait_for_room();
  // Nothing more would ever be sent, so an endless stream would not notice that its client had gone.
  stage_ = Stage::Ended;
  is_cut_off = true;
  return conclude(out);
}

bool Response::end(const String& last_part) {
  StringBuilder out(heap_,
                    usual_head_size + fields_.size() + (last_part.size() <= largest_copied ? last_part.size() : 0));
  const bool is_whole = std::exchange(stage_, Stage::Ended) == Stage::Unsent;
  if (is_whole) put_head(out, last_part.size());
  put_part(out, last_part, !is_whole && is_version_1_1_);
  if (!is_whole && is_version_1_1_) out << "0\r\n\r\n";
  return conclude(out, status_ == 101 ? protocol().site.protocol_after_upgrade(*connection) : nullptr);
}

bool Response::end_with_file(OwnedDescriptor file, std::uint64_t offset, std::uint64_t size) {
  StringBuilder out(heap_);
  stage_ = Stage::Ended;
  put_head(out, size);
  connection->queue(out.finish());
  if (sends_body()) connection->queue_file(std::move(file), offset, size);
  return conclude(out);
}

bool Response::upgrade(std::unique_ptr<Protocol> protocol) {
  if (!accept_key_) {
    set_status(400);
    add_field("Sec-WebSocket-Version", "13");
    end();
    return false;
  }
  set_status(101);
  add_field("Upgrade", "websocket");
  add_field("Sec-WebSocket-Accept", accept_key_);
  StringBuilder out(heap_);
  stage_ = Stage::Ended;
  put_head(out, 0);
  return conclude(out, std::move(protocol));
}

bool Response::conclude(StringBuilder& out, std::unique_ptr<Protocol> next) {
  if (!next) Object::holding(*this).flags |= Object::SkipsDestructor;
  if (!connection->send(out.finish())) return false;
  if (next) {
    connection->session().websocket_status = WebSocketStatus::Active;
    connection->speak(std::move(next), Connection::Phase::Lasting);
  } else if (keeps_alive_ && status_ != 101) {
    connection->enter(Connection::Phase::Idle);
  } else {
    connection->close(client_closes_ && !connection->has_further_input());
  }
  return true;
}

}  // namespace minphp::server
