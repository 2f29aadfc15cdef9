// The connections that one process holds for one server, from their arrival to an orderly stop.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "stdlib/servers/server/foundation/acceptor.h"
#include "stdlib/servers/server/foundation/connection.h"

namespace minphp::server {

// What a kind of server does with connections.
class Application {
 public:
  virtual ~Application() = default;
  // Gives the connection its protocol. `is_inherited` if an earlier worker has served it.
  virtual void greet(Connection& connection, bool is_inherited) = 0;
};

class Service {
 public:
  enum class Ending : std::uint8_t {
    None,
    Replaced,  // another worker goes on
    Stopped,
  };
  // All of it outlives the service.
  struct Setup {
    Dispatcher& dispatcher;
    const Settings& settings;
    Listener& listener;
    const HandoverQueue& handovers;
    Sessions& sessions;
    std::uint32_t seat;
    std::shared_ptr<Handlers> handlers;
  };

  // It starts to accept.
  Service(Setup setup, Application& application);
  // Drops what is left.
  ~Service();

  [[nodiscard]] Vm& vm() const { return vm_; }
  [[nodiscard]] Dispatcher& dispatcher() const { return setup_.dispatcher; }
  [[nodiscard]] const Settings& settings() const { return setup_.settings; }
  [[nodiscard]] Sessions& sessions() const { return setup_.sessions; }
  [[nodiscard]] Seat& seat() const { return seat_; }
  [[nodiscard]] std::uint16_t port() const { return setup_.listener.port; }
  [[nodiscard]] const std::shared_ptr<Handlers>& handlers() const { return setup_.handlers; }
  void log(LogLevel level, std::string_view message) const { setup_.handlers->log(level, message); }

  // Null unless it is open, and in this process.
  [[nodiscard]] Connection* find(std::int64_t id) const;
  // Whether a message of that size may be given to the script without bringing it close to the memory limit.
  bool has_room_for(std::size_t message_size) {
    return vm_.heap.used() + (2 * message_size) < vm_.heap.limit() / 4 * 3 || has_last_room_for(message_size);
  }
  void count_request();
  [[nodiscard]] std::int64_t request_count() const { return request_count_; }

  // For the dispatcher's strand. It takes no more connections, and lets the requests in flight finish.
  void drain(Ending ending);
  [[nodiscard]] bool is_draining() const { return ending_ != Ending::None; }
  [[nodiscard]] bool is_empty() const { return seat_.connections == 0; }
  // Closes what is left, with the events.
  void give_up();

  // Each gives a routine to run, or null.
  std::function<Strand*(const Connection&)> on_connect;
  std::function<Strand*(const Connection&)> on_close;
  // Called as a protocol counts the request that reaches max_request.
  std::function<void()> on_spent;

 private:
  friend class Acceptor;
  friend class Connection;

  void admit(Socket socket, const SocketAddress& peer, bool is_inherited);
  void announce_end(Connection& connection);
  void release(Connection& connection);
  [[nodiscard]] std::span<char> scratch() const { return {scratch_.get(), scratch_size}; }
  void note_buffered(std::size_t bytes) {
    if ((newly_buffered_ += bytes) >= Connection::high_water) shed_load();
  }
  bool has_last_room_for(std::size_t message_size);
  void shed_load();
  void sweep();
  void wind_down(Connection& connection, std::int64_t now);

  static constexpr std::size_t scratch_size = 64 << 10;

  Setup setup_;
  Vm& vm_;
  Seat& seat_;
  Application& application_;
  std::unique_ptr<char[]> scratch_;  // where the dispatcher reads
  std::vector<std::shared_ptr<Connection>> slots_;
  std::vector<std::uint32_t> free_slots_;
  std::optional<Acceptor> acceptor_;
  Trigger sweeper_;
  std::size_t newly_buffered_ = 0;
  std::int64_t request_count_ = 0;
  std::int64_t draining_since_ = 0;
  Ending ending_ = Ending::None;
  bool has_said_it_is_full_ = false;
  bool has_said_memory_is_short_ = false;
};

}  // namespace minphp::server
