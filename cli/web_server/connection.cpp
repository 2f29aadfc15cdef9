#include "cli/web_server/connection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>

#include "base/text.h"
#include "stdlib/servers/http/message_parser.h"
#include "stdlib/support/http_fields.h"

namespace cli::web_server {
namespace {

using minphp::concat;
using minphp::equals_ignoring_case;
using minphp::http::MessageParser;
using minphp::web::Field;
using minphp::web::Request;

constexpr std::size_t read_size = 64 << 10;

void limit_waits(int descriptor, int direction, std::time_t seconds) {
  const timeval limit{.tv_sec = seconds, .tv_usec = 0};
  setsockopt(descriptor, SOL_SOCKET, direction, &limit, sizeof limit);
}

// Empty at the end, and after a failure.
std::string_view receive(int descriptor, std::array<char, read_size>& space) {
  ssize_t count = 0;
  while ((count = recv(descriptor, space.data(), space.size(), 0)) < 0 && errno == EINTR) {
  }
  return {space.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

int status_for(MessageParser::Outcome fault) {
  switch (fault) {
    case MessageParser::Outcome::HeadTooLarge:
      return 431;
    case MessageParser::Outcome::BodyTooLarge:
      return 413;
    case MessageParser::Outcome::UnknownCoding:
      return 501;
    default:
      return 400;
  }
}

Request request_of(const minphp::http::Head& head) {
  Request request{.method = std::string(head.method),
                  .target = std::string(head.target),
                  .protocol = head.is_version_1_1 ? "HTTP/1.1" : "HTTP/1.0"};
  request.headers.reserve(head.fields.size());
  for (const auto& [name, value] : head.fields) request.headers.push_back({std::string(name), std::string(value)});
  return request;
}

const Field* find(const std::vector<Field>& fields, std::string_view name) {
  const auto found =
      std::ranges::find_if(fields, [name](const Field& each) { return equals_ignoring_case(each.name, name); });
  return found != fields.end() ? &*found : nullptr;
}

}  // namespace

void set_connection_options(int listener) {
  constexpr std::time_t most_idle_seconds = 60;
  const int yes = 1;
  setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  limit_waits(listener, SO_RCVTIMEO, most_idle_seconds);
  limit_waits(listener, SO_SNDTIMEO, most_idle_seconds);
}

Connection::~Connection() { close(descriptor_); }

std::optional<Request> Connection::read_request(std::uint64_t largest_body, int& refusal) {
  MessageParser parser(MessageParser::Kind::Request, {.body_size = largest_body});
  Request request;
  std::string unparsed;
  std::array<char, read_size> space;
  for (bool needs_more = true; !parser.is_done();) {
    if (needs_more) {
      const std::string_view received = receive(descriptor_, space);
      if (received.empty()) return std::nullopt;
      unparsed += received;
    }
    const MessageParser::Step step = parser.parse(unparsed);
    if (step.has_failed()) {
      refusal = status_for(step.outcome);
      return std::nullopt;
    }
    if (step.outcome == MessageParser::Outcome::Head) {
      request = request_of(parser.head());
      if (!parser.is_done() && parser.head().is_version_1_1 &&
          equals_ignoring_case(parser.head().find("Expect").value_or(""), "100-continue"))
        send("HTTP/1.1 100 Continue\r\n\r\n");
    }
    request.body += step.body;
    unparsed.erase(0, step.consumed);
    needs_more = step.outcome == MessageParser::Outcome::NeedsMore || unparsed.empty();
  }
  return request;
}

void Connection::begin_response(const Request& request, const minphp::web::Response& head) {
  unsent_head_ = concat(request.protocol, " ", head.status, " ",
                        head.reason.empty() ? "Unknown Status Code" : head.reason, "\r\n");
  const auto add = [this](std::string_view name, std::string_view value) {
    unsent_head_.append(name).append(": ").append(value).append("\r\n");
  };
  if (const Field* host = find(request.headers, "Host")) add("Host", host->value);
  if (find(head.headers, "Date") == nullptr) add("Date", minphp::http::date_of(std::time(nullptr)));
  add("Connection", "close");
  for (const auto& [name, value] : head.headers) add(name, value);
  unsent_head_ += "\r\n";
}

bool Connection::send(std::string_view bytes) {
  const std::string kept = std::exchange(unsent_head_, {});
  for (std::string_view head = kept; !head.empty() || !bytes.empty();) {
    const std::array<iovec, 2> parts{
        {{const_cast<char*>(head.data()), head.size()}, {const_cast<char*>(bytes.data()), bytes.size()}}};
    const ssize_t count = writev(descriptor_, parts.data(), parts.size());
    if (count < 0 && errno != EINTR) return false;
    const auto sent = static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    const std::size_t of_head = std::min(sent, head.size());
    head.remove_prefix(of_head);
    bytes.remove_prefix(sent - of_head);
  }
  return true;
}

void Connection::discard_input() {
  shutdown(descriptor_, SHUT_WR);
  limit_waits(descriptor_, SO_RCVTIMEO, 1);
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  std::array<char, read_size> space;
  while (!receive(descriptor_, space).empty() && std::chrono::steady_clock::now() < end) {
  }
}

}  // namespace cli::web_server
