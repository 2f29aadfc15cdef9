// The adapter's threads, and the way of a message. requests.cpp says what each request does.
#include "embed/debugger/server.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cstring>

#include "base/platform/bell.h"
#include "base/platform/signals.h"
#include "base/text.h"
#include "base/utf8.h"
#include "embed/core.h"

namespace minphp::api {
namespace detail {
namespace {

// Without a character at its end that more bytes could complete.
std::size_t complete_size(std::string_view text) {
  for (std::size_t back = 1; back <= std::min<std::size_t>(3, text.size()); ++back) {
    const char byte = text[text.size() - back];
    if (utf8::is_continuation(byte)) continue;
    const auto wanted = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(byte)));
    return wanted > back ? text.size() - back : text.size();
  }
  return text.size();
}

}  // namespace

DebugServer::DebugServer(DebugAdapter::Options options, int bell)
    : options_(std::move(options)),
      process_(getpid()),
      wire_(options_.input, options_.output, bell),
      streams_{{{options_.program_output, "stdout"}, {options_.program_errors, "stderr"}}} {}

DebugServer::~DebugServer() {
  bool says_goodbye = false;
  {
    // The reader may hold the lock while it writes to a client that does not read.
    const std::unique_lock lock(mutex_, std::try_to_lock);
    says_goodbye = lock && reader_.joinable() && !has_finished_;
  }
  pollfd output{.fd = options_.output, .events = POLLOUT};
  if (says_goodbye && poll(&output, 1, 0) > 0) announce("terminated");
  is_connected_ = false;
  wire_.close();
  if (reader_.joinable()) reader_.join();
  if (forwarder_.joinable()) forwarder_.join();
}

bool DebugServer::is_in_child() const { return getpid() != process_; }

Result<void> DebugServer::start(Engine& engine) {
  const auto log = [this](std::string_view message) {
    drain_output();
    if (is_debugging_) announce("output", {{"category", "console"}, {"output", concat(message, "\n")}});
  };
  const auto tell_of_move = [this](const Debugger::BreakpointStatus& status) {
    const std::lock_guard lock(mutex_);
    announce("breakpoint", {{"reason", "changed"}, {"breakpoint", describe(status)}});
  };
  Result<Debugger> attached =
      Debugger::attach(engine, {[this](Debugger::Stop& stop) { serve_stop(stop); }, log, tell_of_move});
  if (!attached) return std::move(attached).failure();
  debugger_ = *std::move(attached);
  try {
    const platform::BlockedSignals blocked;  // Signals are for the host's own threads.
    if (options_.program_output >= 0 || options_.program_errors >= 0)
      forwarder_ = std::thread([this] { forward_output(); });
    reader_ = std::thread([this] { read_requests(); });
  } catch (const std::system_error& error) {
    return usage_error(concat("Cannot start the debug adapter's thread: ", error.what()));
  }
  return {};
}

void DebugServer::read_requests() {
  for (;;) {
    const Result<std::optional<std::string>> message = wire_.receive();
    if (!message) {
      refuse({}, message.error().message);
      return leave(message.error().message);
    }
    if (*message) take(**message);
    if (!*message || is_leaving_) return leave("");
  }
}

void DebugServer::take(const std::string& message) {
  Request request;
  Json parsed;
  try {
    parsed = Json::parse(message);
  } catch (const Json::exception& error) {
    constexpr std::size_t most_quoted = 300;
    return refuse(request, concat("The message is not JSON: ", std::string_view(error.what()).substr(0, most_quoted)));
  }
  if (!parsed.is_object()) return refuse(request, "The message is not a JSON object");
  if (parsed["seq"].is_number_integer()) request.number = parsed["seq"];
  if (!parsed["seq"].is_number_integer() || parsed["type"] != "request" || !parsed["command"].is_string())
    return refuse(request, R"(A request needs the "type" "request", an integer as "seq" and a string as "command")");
  request.name = parsed["command"];
  request.command = find_command(request.name);
  if (request.command == nullptr) return refuse(request, concat("The request \"", request.name, "\" is not supported"));
  request.arguments = &parsed["arguments"];

  std::unique_lock lock(mutex_);
  if (stop_ != nullptr && request.command->needs != Needs::Nothing) {
    handed_over_ = &request;
    changed_.notify_all();
    changed_.wait(lock, [this] { return handed_over_ == nullptr; });
  } else if (request.command->needs == Needs::Stop) {
    refuse(request, "The script is not stopped");
  } else {
    respond(request);
    changed_.notify_all();
  }
}

void DebugServer::respond(const Request& request) {
  Json body;
  try {
    body = (this->*request.command->answer)(*request.arguments);
  } catch (const Exception& exception) {
    const Error& error = exception.error();
    const bool is_thrown = error.kind == Error::Kind::Exception && !error.class_name.empty();
    return refuse(request, is_thrown ? concat(error.class_name, ": ", error.message) : error.message);
  } catch (const std::exception& exception) {
    return refuse(request, exception.what());
  }
  drain_output();
  wire_.send({{"type", "response"},
              {"request_seq", request.number},
              {"command", request.name},
              {"success", true},
              {"body", body.is_null() ? Json::object() : std::move(body)}});
  if (request.command->answer == &DebugServer::initialize) announce("initialized");
}

void DebugServer::refuse(const Request& request, const std::string& reason) {
  // The client would read braces in a format as names of variables.
  const Json error{{"id", 1}, {"format", "{reason}"}, {"variables", {{"reason", reason}}}};
  wire_.send({{"type", "response"},
              {"request_seq", request.number},
              {"command", request.name},
              {"success", false},
              {"message", reason},
              {"body", {{"error", error}}}});
}

void DebugServer::announce(const char* event, Json body) {
  if (is_connected_) wire_.send({{"type", "event"}, {"event", event}, {"body", std::move(body)}});
}

void DebugServer::leave(std::string_view problem) {
  // While this holds the lock, a script that is to end does not go on.
  const std::lock_guard lock(mutex_);
  if (!is_connected_) return;
  if (terminates_ && !has_finished_ && options_.on_terminate) options_.on_terminate(problem);
  is_connected_ = false;
  debugger_->stop_on(Debugger::Exceptions::None);
  for (const auto& [file, placed] : std::exchange(placed_, {})) {
    for (const auto& [breakpoint, id] : placed) static_cast<void>(debugger_->remove(id));
  }
  changed_.notify_all();
}

void DebugServer::serve_stop(Debugger::Stop& stop) {
  std::unique_lock lock(mutex_);
  if (!is_connected_ || !is_debugging_) return;
  drain_output();
  if (stop.error && stop.reason == Debugger::Stop::Reason::Breakpoint) {
    const std::string text = concat("The breakpoint's condition has failed: ", stop.error->message, "\n");
    announce("output", {{"category", "console"}, {"output", text}});
  }
  // Coroutines are too many to announce each. But Helix steps only the thread that it has last heard of.
  if (std::exchange(announced_thread_, stop.thread) != stop.thread)
    announce("thread", {{"reason", "started"}, {"threadId", stop.thread}});
  announce("stopped", describe(stop));
  for (stop_ = &stop; stop_ != nullptr && is_connected_;) {
    changed_.wait(lock, [this] { return handed_over_ != nullptr || !is_connected_; });
    if (handed_over_ != nullptr) respond(*handed_over_);
    handed_over_ = nullptr;
    changed_.notify_all();
  }
  stop_ = nullptr;
  arrays_.clear();
}

bool DebugServer::wait_until_ready() {
  if (is_in_child()) return false;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return (has_begun_ && is_configured_) || !is_connected_; });
  return is_connected_;
}

void DebugServer::finish(int exit_status) {
  if (is_in_child()) return;
  std::unique_lock lock(mutex_);
  drain_output();
  if (!std::exchange(has_finished_, true)) {
    announce("exited", {{"exitCode", exit_status}});
    announce("terminated");
  }
  changed_.wait(lock, [this] { return !is_connected_; });
}

void DebugServer::print(std::string_view bytes) {
  if (!is_connected()) return;
  const std::lock_guard lock(output_mutex_);
  show(streams_[0], bytes);
}

void DebugServer::show(Stream& stream, std::string_view bytes) {
  stream.unsent += bytes;
  const std::size_t size = complete_size(stream.unsent);
  if (size > 0) announce("output", {{"category", stream.category}, {"output", stream.unsent.substr(0, size)}});
  stream.unsent.erase(0, size);
}

// What the program has written so far comes before the event that follows. One read empties a pipe.
void DebugServer::drain_output() {
  const std::lock_guard lock(output_mutex_);
  for (Stream& stream : streams_) {
    pollfd readable{.fd = stream.descriptor, .events = POLLIN};
    if (stream.descriptor < 0 || poll(&readable, 1, 0) <= 0) continue;
    std::string bytes(std::size_t{64} << 10, '\0');
    const ssize_t count = read(stream.descriptor, bytes.data(), bytes.size());
    if (count > 0) {
      show(stream, std::string_view(bytes).substr(0, static_cast<std::size_t>(count)));
    } else if (count == 0 || (errno != EINTR && errno != EAGAIN)) {
      stream.descriptor = -1;
    }
  }
}

// It goes on reading when the client has left, or the program would block.
void DebugServer::forward_output() {
  for (;; drain_output()) {
    std::array<pollfd, 3> watched{{{.fd = wire_.bell(), .events = POLLIN}}};
    {
      const std::lock_guard lock(output_mutex_);
      for (std::size_t i = 0; i < streams_.size(); ++i)
        watched[i + 1] = {.fd = streams_[i].descriptor, .events = POLLIN};
    }
    if (poll(watched.data(), watched.size(), -1) < 0 || watched[0].revents != 0) return;
  }
}

}  // namespace detail

Result<DebugAdapter> DebugAdapter::serve(Engine& engine, Options options) {
  if (fcntl(options.input, F_GETFD) < 0 || fcntl(options.output, F_GETFD) < 0)
    return detail::usage_error("A debug adapter needs open descriptors for its input and output");
  const int bell = platform::open_bell();
  if (bell < 0) return detail::usage_error(concat("Cannot start the debug adapter: ", std::strerror(errno)));
  auto server = std::make_unique<detail::DebugServer>(std::move(options), bell);
  if (Result<void> started = server->start(engine); !started) return std::move(started).failure();
  return DebugAdapter(std::move(server));
}

DebugAdapter::DebugAdapter(std::unique_ptr<detail::DebugServer> server) : server_(std::move(server)) {}
DebugAdapter::DebugAdapter(DebugAdapter&& other) noexcept = default;

DebugAdapter& DebugAdapter::operator=(DebugAdapter&& other) noexcept {
  const DebugAdapter replaced(std::exchange(server_, std::move(other.server_)));
  return *this;
}

DebugAdapter::~DebugAdapter() {
  // A child of fork() cannot join the threads, and must not ring the bell that it shares with them.
  if (server_ && server_->is_in_child()) static_cast<void>(server_.release());
}

bool DebugAdapter::wait_until_ready() { return server_ && server_->wait_until_ready(); }
bool DebugAdapter::is_connected() const { return server_ && server_->is_connected(); }

void DebugAdapter::print(std::string_view bytes) {
  if (server_) server_->print(bytes);
}

void DebugAdapter::finish(int exit_status) {
  if (server_) server_->finish(exit_status);
}

}  // namespace minphp::api
