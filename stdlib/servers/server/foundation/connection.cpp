#include "stdlib/servers/server/foundation/connection.h"

#include <cerrno>
#include <ctime>

#include "stdlib/servers/server/foundation/service.h"

namespace minphp::server {
namespace {

constexpr std::size_t most_unfinished_weight = 8 << 20;
constexpr std::size_t weight_of_a_handler = 2 << 10;
constexpr std::size_t most_corked = 64 << 10;
constexpr double linger_seconds = 2;

bool has_lasted(std::int64_t& since, std::int64_t now, double seconds) {
  if (since == 0) since = now;
  return seconds > 0 && static_cast<double>(now - since) >= seconds * 1e9;
}

}  // namespace

Connection::Connection(Service& service, Transport transport, std::uint32_t slot, Session& session)
    : EventSource(service.dispatcher()),
      service_(&service),
      session_(&session),
      transport_(std::move(transport)),
      input_(service.vm().heap),
      output_(service.vm().heap),
      id_(session.id),
      slot_(slot) {}

void Connection::enter(Phase phase) {
  phase_ = phase;
  input_quiet_since_ = 0;
  reconsider();
}

void Connection::speak(std::unique_ptr<Protocol> protocol, Phase phase) {
  replaced_protocol_ = std::exchange(protocol_, std::move(protocol));
  enter(phase);
}

void Connection::add_unfinished(std::size_t message_size) { unfinished_weight_ += message_size + weight_of_a_handler; }

void Connection::remove_unfinished(std::size_t message_size) {
  const bool was_full = unfinished_weight_ >= most_unfinished_weight;
  unfinished_weight_ -= message_size + weight_of_a_handler;
  if (was_full) reconsider();
}

bool Connection::takes_input() const {
  return is_open() && phase_ != Phase::Answering && output_.size() < high_water &&
         unfinished_weight_ < most_unfinished_weight && (phase_ == Phase::Lasting || !output_.has_file());
}

// While input waits, the socket is read once more, so that the usual request changes nothing in the loop's watch set.
bool Connection::wants_bytes() const { return !has_input_ended_ && (input_.empty() || takes_input()); }

bool Connection::is_at_rest() const { return is_open() && !is_scheduled() && input_.empty() && output_.empty(); }

// After a change that another strand has made.
void Connection::reconsider() {
  if (!is_being_served_ && is_open() && (!input_.empty() || has_input_ended_)) schedule();
}

void Connection::serve(std::uint32_t events) {
  is_being_served_ = true;
  // These arrive during the read.
  __builtin_prefetch(protocol_.get(), 1);
  __builtin_prefetch(session_, 1);
  // TLS may have to write in order to read, and the reverse.
  if (transport_.is_encrypted()) events = POLLIN | POLLOUT;
  if ((events & POLLOUT) != 0) write();
  const bool may_read = (events & POLLIN) != 0 && state_ != State::Closed && wants_bytes();
  const std::string_view fresh = may_read ? read() : std::string_view();
  if (is_open()) digest(fresh);
  is_being_served_ = false;
  settle();
}

std::string_view Connection::read() {
  const std::span<char> space = service_->scratch();
  const ssize_t count = transport_.read(space);
  // Many TLS clients leave without saying so. Every message has its own framing, so none is mistaken for whole.
  if (count == 0 || (count < 0 && errno == ECONNABORTED)) {
    has_input_ended_ = true;
  } else if (count < 0 && errno != EAGAIN) {
    abort();
  }
  if (count <= 0 || !is_open()) return {};
  session_->last_time = std::time(nullptr);
  if (phase_ == Phase::Lasting) input_quiet_since_ = 0;
  return {space.data(), static_cast<std::size_t>(count)};
}

// Whole messages are parsed where they were read, and only what is left over goes into the connection's own buffer.
void Connection::digest(std::string_view fresh) {
  const auto keep = [this](std::string_view bytes) {
    const std::span<char> space = input_.reserve(bytes.size());
    input_.advance(bytes.copy(space.data(), space.size()));
  };
  const bool is_buffered = !input_.empty();
  if (is_buffered && !fresh.empty()) keep(fresh);
  std::string_view bytes = is_buffered ? input_.view() : fresh;
  const Vm& vm = service_->vm();
  while (!bytes.empty() && takes_input() && !vm.failed()) {
    const Protocol::Step step = protocol_->receive(*this, bytes);
    bytes.remove_prefix(step.consumed);
    // The answers to pipelined messages go out in one write.
    is_corked_ = !bytes.empty();
    dispatcher().run(step.handler);
    if (step.consumed == 0) break;
  }
  is_corked_ = false;
  if (is_buffered) input_.consume(input_.size() - bytes.size());
  if (!is_buffered && !bytes.empty()) keep(bytes);
  if (input_.empty()) input_.release();
  if (has_input_ended_ && takes_input()) close(true);
  const bool was_full = !takes_input();
  if (!output_.empty() && (watched_events() & POLLOUT) == 0) write();
  if (was_full && takes_input() && (!input_.empty() || has_input_ended_)) schedule();
  service_->note_buffered(fresh.size());
}

void Connection::write() {
  if (output_.empty()) return;
  const OutputQueue::Outcome outcome = output_.flush(transport_);
  if (outcome == OutputQueue::Outcome::Failed) return abort();
  if (outcome == OutputQueue::Outcome::Stalled) return;
  output_quiet_since_ = 0;
  if (phase_ != Phase::Lasting) input_quiet_since_ = 0;
  if (!senders_.empty() && output_.size() < high_water) senders_.wake_all();
}

void Connection::settle() {
  replaced_protocol_.reset();
  if (is_open()) {
    if (transport_.has_buffered_input() && wants_bytes()) schedule();
    return update_watch();
  }
  drop_input();
  if (state_ == State::Closing && output_.empty() && transport_.say_goodbye()) {
    state_ = State::Lingering;
    input_quiet_since_ = 0;
    if (!lingers_ || !transport_.socket().shut_down(SHUT_WR)) abort();
  }
  if (state_ == State::Lingering && has_input_ended_) abort();
  if (state_ != State::Closed) update_watch();
  if (session_ != nullptr) service_->announce_end(*this);
  if (state_ == State::Closed) service_->release(*this);
}

void Connection::update_watch() {
  const std::uint32_t events =
      (wants_bytes() ? transport_.awaited_to_read() : 0) | (wants_room() ? transport_.awaited_to_write() : 0);
  if (!watch(transport_.descriptor(), events)) abort();
}

void Connection::drop_input() {
  input_.release();
  protocol_->closed();
}

void Connection::queue_file(OwnedDescriptor file, std::uint64_t offset, std::uint64_t size) {
  output_.add_file(std::move(file), offset, size);
}

bool Connection::send(String bytes) {
  if (!is_open()) return false;
  if (output_.empty() && !is_corked_ && !transport_.is_encrypted()) {
    // The usual case: the socket takes it all.
    const ssize_t sent = transport_.socket().send(bytes);
    if (phase_ == Phase::Answering) input_quiet_since_ = 0;
    if (sent == static_cast<ssize_t>(bytes.size())) return true;
    output_.add(std::move(bytes));
    if (sent > 0) output_.consume(static_cast<std::size_t>(sent));
  } else {
    output_.add(std::move(bytes));
  }
  return flush();
}

bool Connection::flush() {
  if (!is_open()) return false;
  if (is_corked_ && output_.size() < most_corked) return true;
  if ((watched_events() & POLLOUT) == 0) write();
  if (is_open() && !output_.empty()) {
    update_watch();
    service_->note_buffered(std::min(output_.size(), std::exchange(output_.added, 0)));
  }
  return is_open();
}

bool Connection::push(String bytes) {
  if (is_open() && output_.size() > static_cast<std::size_t>(service_->settings().most_queued_bytes)) {
    service_->log(LogLevel::Warning, concat("Closed connection #", id_, ": it is more than socket_buffer_size behind"));
    abort();
  }
  return send(std::move(bytes));
}

bool Connection::push_patiently(String bytes) {
  if (!is_open()) return false;
  const std::int64_t sender = dispatcher().loop().current().id;
  // A coroutine that broadcasts one message must not be held up by one slow peer.
  const bool is_repeated = std::exchange(last_sender_, sender) == sender;
  return (!is_repeated || wait_for_room()) && push(std::move(bytes));
}

bool Connection::wait_for_room() {
  const std::shared_ptr<Connection> self = shared_from_this();
  while (is_open() &&
         output_.size() >= std::min(high_water, static_cast<std::size_t>(service_->settings().most_queued_bytes))) {
    Loop& loop = dispatcher().loop();
    loop.enlist(senders_);
    if (loop.wait() != Wake::Ready) return false;
  }
  return is_open();
}

void Connection::close(bool peer_expects_it) {
  if (!is_open()) return;
  state_ = State::Closing;
  lingers_ = !peer_expects_it;
  session_->is_closing = true;
  senders_.wake_all(Wake::Closed);
  write();
  if (!is_being_served_) schedule();
}

void Connection::close_for(Farewell reason) {
  if (is_open()) protocol_->say(*this, reason);
  close();
}

void Connection::abort(bool is_cut_short) {
  if (std::exchange(state_, State::Closed) == State::Closed) return;
  if (session_ != nullptr) session_->is_closing = true;
  unwatch();
  if (is_cut_short || !output_.empty()) transport_.reset_on_close();
  transport_ = {};
  output_.clear();
  senders_.wake_all(Wake::Closed);
  if (is_being_served_) return;
  drop_input();
  schedule();
}

void Connection::check_time(std::int64_t now) {
  const Settings& settings = service_->settings();
  if (state_ == State::Closed) return;
  if (state_ == State::Lingering) {
    if (has_lasted(input_quiet_since_, now, linger_seconds)) abort();
  } else if (is_scheduled()) {
    // It is not the peer that is late.
  } else if (wants_room()) {
    if (!has_lasted(output_quiet_since_, now, settings.stall_timeout())) return;
    // The kernel is silent until much of the socket's buffer is free, which a slow reader may take longer over.
    write();
    if (output_quiet_since_ != 0) abort();
    schedule();
  } else if (takes_input() || has_input_ended_) {
    const double limit = phase_ == Phase::Lasting ? settings.idle_timeout : settings.request_timeout();
    if (has_lasted(input_quiet_since_, now, limit)) close_for(Farewell::TimedOut);
  }
}

MessageCall::MessageCall(Connection& connection, std::string_view event, std::size_t message_size)
    : HandlerCall(connection.service().handlers(), event),
      connection_(connection.shared_from_this()),
      message_size_(message_size) {
  connection.add_unfinished(message_size);
}

}  // namespace minphp::server
