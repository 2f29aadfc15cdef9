#include "embed/debugger/wire.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <climits>

#include "base/platform/bell.h"
#include "base/platform/signals.h"
#include "base/text.h"
#include "minphp/debug_adapter.h"

namespace minphp::api::detail {
namespace {

constexpr std::string_view line_end = "\r\n";
constexpr std::string_view header_end = "\r\n\r\n";
constexpr std::size_t most_header_bytes = 1024;

Result<std::size_t> length_in(std::string_view header) {
  constexpr std::string_view name = "Content-Length:";
  while (!header.empty()) {
    std::string_view line = header.substr(0, header.find(line_end));
    header.remove_prefix(std::min(header.size(), line.size() + line_end.size()));
    if (!equals_ignoring_case(line.substr(0, name.size()), name)) continue;
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(' ', name.size())));
    std::size_t length = 0;
    const auto [end, problem] = std::from_chars(line.begin(), line.end(), length);
    if (end != line.end() || problem == std::errc::invalid_argument) return Error("", "Content-Length is not a number");
    if (problem == std::errc() && length <= DebugAdapter::most_message_bytes) return length;
    return Error(
        "", concat("A message of ", line, " bytes is longer than the limit of ", DebugAdapter::most_message_bytes));
  }
  return Error("", "A message's header has no Content-Length");
}

}  // namespace

Wire::~Wire() { ::close(bell_); }

void Wire::close() { platform::ring_bell(bell_); }

bool Wire::wait_for(int descriptor, short event) const {
  std::array<pollfd, 2> watched{{{.fd = descriptor, .events = event}, {.fd = bell_, .events = POLLIN}}};
  while (poll(watched.data(), watched.size(), -1) < 0) {
    if (errno != EINTR) return false;
  }
  return watched[1].revents == 0;
}

bool Wire::read_more() {
  std::array<char, 16 << 10> buffer;
  while (wait_for(input_, POLLIN)) {
    const ssize_t count = read(input_, buffer.data(), buffer.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count > 0) received_.append(buffer.data(), static_cast<std::size_t>(count));
    return count > 0;
  }
  return false;
}

Result<std::optional<std::string>> Wire::receive() {
  const Error cut_short("", "The input has ended in the middle of a message");
  std::size_t header_size = 0;
  while ((header_size = received_.find(header_end)) > most_header_bytes) {
    if (received_.size() > most_header_bytes + header_end.size() || received_.find("\n\n") != std::string::npos)
      return Error("", concat("A message's header must end with two CRLFs, within ", most_header_bytes, " bytes"));
    if (read_more()) continue;
    if (!received_.empty()) return cut_short;
    return std::nullopt;
  }
  const Result<std::size_t> length = length_in(std::string_view(received_).substr(0, header_size));
  if (!length) return length.error();
  const std::size_t start = header_size + header_end.size();
  while (received_.size() < start + *length) {
    if (!read_more()) return cut_short;
  }
  std::string body = received_.substr(start, *length);
  received_.erase(0, start + *length);
  return body;
}

void Wire::send(Json message) {
  const std::lock_guard lock(sending_);
  message["seq"] = ++sent_count_;
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::string whole = concat("Content-Length: ", body.size(), header_end, body);
  // A descriptor that is writable takes this much without blocking.
  for (std::string_view rest = whole; !rest.empty() && wait_for(output_, POLLOUT);) {
    const std::string_view part = rest.substr(0, PIPE_BUF);
    const ssize_t count = platform::with_sigpipe_blocked([&] { return write(output_, part.data(), part.size()); });
    if (count < 0 && errno != EINTR && errno != EAGAIN) return;
    if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
  }
}

}  // namespace minphp::api::detail
