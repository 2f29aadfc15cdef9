#include "stdlib/servers/server/foundation/service.h"

#include <algorithm>

namespace minphp::server {
namespace {

using Phase = Connection::Phase;

constexpr double draining_sweep_period = 0.02;
// A request may be on its way over a connection that looks idle.
constexpr std::int64_t idle_grace_at_stop = 50'000'000;
constexpr std::int64_t idle_grace_at_reload = 1'000'000'000;
constexpr std::size_t memory_without_a_limit = std::size_t{2} << 30;

}  // namespace

Service::Service(Setup setup, Application& application)
    : setup_(std::move(setup)),
      vm_(setup_.dispatcher.vm()),
      seat_(setup_.sessions.seats()[setup_.seat]),
      application_(application),
      scratch_(new char[scratch_size]),
      sweeper_(setup_.dispatcher, [this] { sweep(); }) {
  acceptor_.emplace(*this, setup_.listener, setup_.handovers);
  sweep();
}

Service::~Service() {
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (!slots_[slot]) continue;
    Connection& connection = *slots_[slot];
    connection.close_for(Farewell::Crashed);
    connection.abort();
    if (connection.session_ != nullptr) sessions().close(*std::exchange(connection.session_, nullptr));
    release(connection);
  }
}

Connection* Service::find(std::int64_t id) const {
  const Sessions::Place place = sessions().find(id);
  if (place.session == nullptr || place.seat != setup_.seat) return nullptr;
  Connection* connection = slots_[place.slot].get();
  return connection->is_open() ? connection : nullptr;
}

void Service::count_request() {
  seat_.requests.store(seat_.requests.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  if (++request_count_ == settings().max_request && on_spent) on_spent();
}

void Service::admit(Socket socket, const SocketAddress& peer, bool is_inherited) {
  ++sessions().totals().accepted;
  if (sessions().connection_count() >= static_cast<std::size_t>(settings().max_connections) + (is_inherited ? 1 : 0) ||
      seat_.connections == settings().max_connections) {
    if (!std::exchange(has_said_it_is_full_, true)) log(LogLevel::Warning, "max_connection turns connections away");
    return;
  }
  Transport transport(std::move(socket));
  if (setup_.listener.tls && !transport.encrypt(*setup_.listener.tls)) return;
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<std::uint32_t>(slots_.size()));
    slots_.emplace_back();
  }
  const std::uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  ++seat_.connections;
  slots_[slot] =
      std::make_shared<Connection>(*this, std::move(transport), slot, sessions().open(setup_.seat, slot, peer));
  Connection& connection = *slots_[slot];
  application_.greet(connection, is_inherited);
  connection.update_watch();
  if (on_connect) dispatcher().run(on_connect(connection));
}

// The session lasts while the handler starts, so that it can still ask about the client.
void Service::announce_end(Connection& connection) {
  if (on_close && !vm_.failed()) dispatcher().run(on_close(connection));
  sessions().close(*std::exchange(connection.session_, nullptr));
}

void Service::release(Connection& connection) {
  connection.stop();
  connection.service_ = nullptr;
  --seat_.connections;
  free_slots_.push_back(connection.slot_);
  slots_[connection.slot_].reset();
}

// If few handlers are running, it is the script's own data that fills the heap, and refusing would free none of it.
bool Service::has_last_room_for(std::size_t message_size) {
  constexpr std::size_t small_message = 8 << 10;
  constexpr std::int64_t many_handlers = 100;
  const std::int64_t running = handlers()->running;
  const bool fits = message_size <= small_message
                        ? running < many_handlers
                        : running == 0 && vm_.heap.used() + (2 * message_size) < vm_.heap.limit();
  if (!fits && !std::exchange(has_said_memory_is_short_, true)) {
    log(LogLevel::Warning, "Refused a request to stay within memory_limit");
  }
  return fits;
}

// Each connection's buffers are bounded, but enough slow peers together would reach the memory limit, which ends the
// process. So the connections that have been stalled for longest go first.
void Service::shed_load() {
  newly_buffered_ = 0;
  const std::size_t limit = vm_.heap.limit() == Heap::unlimited ? memory_without_a_limit : vm_.heap.limit();
  if (vm_.heap.used() < limit / 8 * 5) return;
  std::vector<Connection*> holders;
  std::size_t held = 0;
  for (const std::shared_ptr<Connection>& connection : slots_) {
    if (!connection || connection->held_bytes() == 0) continue;
    holders.push_back(connection.get());
    held += connection->held_bytes();
  }
  const auto rank = [](const Connection* connection) {
    const std::int64_t since =
        connection->output_.empty() ? connection->input_quiet_since_ : connection->output_quiet_since_;
    return std::pair(since != 0 ? since : INT64_MAX, connection->id());
  };
  std::sort(holders.begin(), holders.end(),
            [&](const auto* left, const auto* right) { return rank(left) < rank(right); });
  std::size_t count = 0;
  for (; count + 1 < holders.size() && held > limit / 8 && vm_.heap.used() > limit / 2; ++count) {
    Connection& connection = *holders[count];
    held -= connection.held_bytes();
    if (connection.output_.empty()) connection.close_for(Farewell::Overloaded);
    if (!connection.output_.empty()) connection.abort();
    if (!connection.is_being_served_) connection.drop_input();
  }
  if (count > 0) log(LogLevel::Warning, concat("Closed ", count, " slow connections to stay within memory_limit"));
}

void Service::sweep() {
  const std::int64_t now = monotonic_nanoseconds();
  for (const std::shared_ptr<Connection>& connection : slots_) {
    if (!connection) continue;
    connection->check_time(now);
    if (is_draining() && connection->is_at_rest()) wind_down(*connection, now);
  }
  if (acceptor_) acceptor_->review();
  has_said_it_is_full_ = has_said_memory_is_short_ = false;
  const double shortest = std::min(settings().request_timeout(), settings().stall_timeout());
  sweeper_.after(is_draining() ? draining_sweep_period : std::clamp(shortest / 8, 0.01, 1.0));
}

void Service::drain(Ending ending) {
  if (ending <= ending_) return;
  ending_ = ending;
  draining_since_ = monotonic_nanoseconds();
  // Those clients have connected, and may have sent their requests.
  if (acceptor_ && ending == Ending::Stopped) acceptor_->accept_the_rest();
  acceptor_.reset();
  setup_.listener.socket = Socket();
  sweeper_.after(0);
}

void Service::wind_down(Connection& connection, std::int64_t now) {
  const bool is_replaced = ending_ == Ending::Replaced;
  const bool is_overdue = now - draining_since_ >= (is_replaced ? idle_grace_at_reload : idle_grace_at_stop);
  if (connection.phase() == Phase::Lasting) {
    const bool is_listening = connection.unfinished_weight_ == 0;
    if (!is_replaced && is_overdue && is_listening) connection.close_for(Farewell::Stopping);
  } else if (connection.phase() == Phase::Idle) {
    if (is_replaced && !connection.transport_.is_encrypted()) {
      if (setup_.handovers.give(connection.transport_.descriptor())) connection.abort();
    } else if (is_overdue) {
      connection.close(true);
    }
  }
}

void Service::give_up() {
  for (std::size_t slot = 0; slot < slots_.size() && !vm_.failed(); ++slot) {
    if (!slots_[slot]) continue;
    slots_[slot]->close_for(Farewell::Stopping);
    slots_[slot]->abort();
    slots_[slot]->settle();
  }
}

}  // namespace minphp::server
