// What all the processes of one server know of each other and of their connections, in shared memory.
// A connection's id, which scripts call its fd, is never used twice. There are no locks for a dying worker to hold.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "vm/sdk/scheduling.h"

namespace minphp::server {

// WEBSOCKET_STATUS_ constants.
enum class WebSocketStatus : std::uint8_t { None = 0, Connection = 1, Handshake = 2, Active = 3, Closing = 4 };

// Only its own process writes it.
struct Session {
  std::atomic<std::int64_t> id;  // 0 while the slot is free
  std::int64_t connect_time;
  std::int64_t last_time;
  std::uint16_t remote_port;
  WebSocketStatus websocket_status;
  bool is_closing;
  std::array<char, 48> remote_address;
};

// A process has a seat while it lives. During a reload, two have the same worker id.
struct alignas(64) Seat {
  std::atomic<bool> is_accepting;  // cleared by a worker that has waited for this one in vain
  std::atomic<std::uint32_t> connections;
  std::atomic<std::uint32_t> slots_touched;
  std::atomic<std::int64_t> requests;  // of all who have had the seat
  std::int32_t worker_id;
};

class Sessions {
 public:
  struct Totals {
    std::int64_t start_time;
    std::atomic<std::int64_t> last_id;
    std::atomic<std::int64_t> accepted;
    std::atomic<std::int64_t> unfinished_tasks;
    std::atomic<std::int64_t> queued_task_bytes;
  };
  struct Place {
    Session* session = nullptr;  // null if there is no such connection
    std::uint32_t seat = 0;
    std::uint32_t slot = 0;
  };

  // Null, with errno set, on failure. Pages are touched only as they are needed.
  static std::shared_ptr<Sessions> map(std::size_t seat_count, std::size_t most_connections);
  Sessions(const Sessions&) = delete;
  Sessions& operator=(const Sessions&) = delete;
  ~Sessions();

  [[nodiscard]] Totals& totals() const { return *totals_; }
  [[nodiscard]] std::span<Seat> seats() const { return seats_; }
  [[nodiscard]] std::size_t connection_count() const;

  Session& open(std::uint32_t seat, std::uint32_t slot, const SocketAddress& peer);
  void close(Session& session);
  // After the death of the seat's process.
  void vacate(std::uint32_t seat);
  [[nodiscard]] Place find(std::int64_t id) const;
  // Of the connections that are not closing, oldest first.
  [[nodiscard]] std::vector<std::int64_t> ids() const;

 private:
  Sessions() = default;
  [[nodiscard]] std::span<Session> sessions_of(std::uint32_t seat) const;
  [[nodiscard]] std::atomic<std::uint32_t>& index_of(std::int64_t id) const;

  std::size_t bytes_ = 0;
  std::size_t slots_per_seat_ = 0;
  Totals* totals_ = nullptr;
  std::span<Seat> seats_;
  std::span<std::atomic<std::uint32_t>> index_;  // by the low bits of an id: the place in sessions_ plus one, or 0
  Session* sessions_ = nullptr;
};

}  // namespace minphp::server
