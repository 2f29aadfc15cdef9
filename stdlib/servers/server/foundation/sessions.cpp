#include "stdlib/servers/server/foundation/sessions.h"

#include <algorithm>
#include <bit>
#include <ctime>

#include "base/platform/memory.h"
#include "stdlib/io/socket_address.h"

namespace minphp::server {

std::shared_ptr<Sessions> Sessions::map(std::size_t seat_count, std::size_t most_connections) {
  static_assert(sizeof(Totals) <= sizeof(Seat));
  // Each process may admit one connection too many, since they do not lock.
  const std::size_t index_size = std::bit_ceil(2 * (most_connections + seat_count));
  const std::size_t bytes = ((1 + seat_count) * sizeof(Seat)) + (index_size * sizeof(std::uint32_t)) +
                            (seat_count * most_connections * sizeof(Session));
  void* memory = platform::map_shared(bytes);
  if (memory == nullptr) return nullptr;
  std::shared_ptr<Sessions> table(new Sessions());
  table->bytes_ = bytes;
  table->slots_per_seat_ = most_connections;
  table->totals_ = static_cast<Totals*>(memory);
  table->seats_ = {static_cast<Seat*>(memory) + 1, seat_count};
  table->index_ = {reinterpret_cast<std::atomic<std::uint32_t>*>(table->seats_.data() + seat_count), index_size};
  table->sessions_ = reinterpret_cast<Session*>(table->index_.data() + index_size);
  table->totals_->start_time = std::time(nullptr);
  return table;
}

Sessions::~Sessions() { platform::unmap(totals_, bytes_); }

std::span<Session> Sessions::sessions_of(std::uint32_t seat) const {
  return {sessions_ + (seat * slots_per_seat_), seats_[seat].slots_touched.load()};
}

std::atomic<std::uint32_t>& Sessions::index_of(std::int64_t id) const {
  return index_[static_cast<std::size_t>(id) & (index_.size() - 1)];
}

std::size_t Sessions::connection_count() const {
  std::size_t count = 0;
  for (const Seat& seat : seats_) count += seat.connections;
  return count;
}

Session& Sessions::open(std::uint32_t seat, std::uint32_t slot, const SocketAddress& peer) {
  const auto place = static_cast<std::uint32_t>((seat * slots_per_seat_) + slot);
  Session& session = sessions_[place];
  session.connect_time = session.last_time = std::time(nullptr);
  session.remote_port = port_of(peer);
  session.websocket_status = WebSocketStatus::None;
  session.is_closing = false;
  session.remote_address = {};
  if (peer.storage.ss_family != AF_UNIX) {
    host_text(peer).copy(session.remote_address.data(), session.remote_address.size() - 1);
  }
  if (slot >= seats_[seat].slots_touched) seats_[seat].slots_touched = slot + 1;
  // An id is passed over if its entry belongs to a connection that has lasted a whole round.
  for (;;) {
    session.id = ++totals_->last_id;
    std::uint32_t free = 0;
    if (index_of(session.id).compare_exchange_strong(free, place + 1)) return session;
  }
}

void Sessions::close(Session& session) {
  auto own = static_cast<std::uint32_t>(&session - sessions_ + 1);
  index_of(session.id).compare_exchange_strong(own, 0);
  session.id = 0;
}

void Sessions::vacate(std::uint32_t seat) {
  for (Session& session : sessions_of(seat)) close(session);
  seats_[seat].is_accepting = false;
  seats_[seat].connections = 0;
  seats_[seat].slots_touched = 0;
}

Sessions::Place Sessions::find(std::int64_t id) const {
  const std::uint32_t entry = id > 0 ? index_of(id).load() : 0;
  if (entry == 0 || sessions_[entry - 1].id != id) return {};
  return {&sessions_[entry - 1], static_cast<std::uint32_t>((entry - 1) / slots_per_seat_),
          static_cast<std::uint32_t>((entry - 1) % slots_per_seat_)};
}

std::vector<std::int64_t> Sessions::ids() const {
  std::vector<std::int64_t> ids;
  for (std::uint32_t seat = 0; seat < seats_.size(); ++seat) {
    for (const Session& session : sessions_of(seat)) {
      if (const std::int64_t id = session.id; id != 0 && !session.is_closing) ids.push_back(id);
    }
  }
  std::sort(ids.begin(), ids.end());
  return ids;
}

}  // namespace minphp::server
