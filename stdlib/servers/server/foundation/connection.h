// One client of a server: its socket, buffers, back-pressure and time-outs. A Protocol makes sense of the bytes.
#pragma once

#include <memory>
#include <string_view>

#include "stdlib/io/read_buffer.h"
#include "stdlib/servers/server/foundation/dispatcher.h"
#include "stdlib/servers/server/foundation/handlers.h"
#include "stdlib/servers/server/foundation/output_queue.h"
#include "stdlib/servers/server/foundation/sessions.h"

namespace minphp::server {

class Connection;
class Service;

// Why the server is closing a connection.
enum class Farewell : std::uint8_t { TimedOut, Overloaded, Stopping, Crashed };

// No PHP code may run in any of its methods.
class Protocol {
 public:
  struct Step {
    std::size_t consumed = 0;   // 0 to wait for more
    Strand* handler = nullptr;  // to be run next
  };

  virtual ~Protocol() = default;
  // What it does not consume is offered again, with whatever has followed.
  virtual Step receive(Connection& connection, std::string_view bytes) = 0;
  // Its last words. The connection is then closed.
  virtual void say(Connection& /*connection*/, Farewell /*reason*/) {}
  // Nothing more will be received.
  virtual void closed() {}
  // Of a message that is not yet whole.
  [[nodiscard]] virtual std::size_t held_bytes() const { return 0; }
};

// Scripts' objects may hold it after it has closed, and after its service has gone.
class Connection final : public EventSource, public std::enable_shared_from_this<Connection> {
 public:
  enum class Phase : std::uint8_t {
    Idle,       // between requests
    Receiving,  // part of a request has come
    Answering,  // the script owes a response, and further input waits
    Lasting,    // plain TCP or a WebSocket
  };
  // Past so many queued bytes, input waits, and so does a coroutine that keeps sending.
  static constexpr std::size_t high_water = 1 << 20;

  Connection(Service& service, Transport transport, std::uint32_t slot, Session& session);

  [[nodiscard]] bool is_open() const { return state_ == State::Open; }
  [[nodiscard]] std::int64_t id() const { return id_; }
  // These three are for a connection that is open.
  [[nodiscard]] Service& service() const { return *service_; }
  [[nodiscard]] Session& session() const { return *session_; }
  [[nodiscard]] Protocol& protocol() const { return *protocol_; }

  [[nodiscard]] Phase phase() const { return phase_; }
  // Whether bytes beyond the message at hand have been read.
  [[nodiscard]] bool has_further_input() const { return is_being_served_ ? is_corked_ : !input_.empty(); }
  // Restarts the idle time.
  void enter(Phase phase);
  void speak(std::unique_ptr<Protocol> protocol, Phase phase);
  // Messages that the script has yet to finish with. When they weigh too much, input waits.
  void add_unfinished(std::size_t message_size);
  void remove_unfinished(std::size_t message_size);

  // Sending never waits. It gives false once the connection is not open.
  bool send(String bytes);
  // For a connection that is open. These send nothing until the next send() or flush().
  void queue(String bytes) { output_.add(std::move(bytes)); }
  void queue_file(OwnedDescriptor file, std::uint64_t offset, std::uint64_t size);
  bool flush();
  // For messages that any coroutine may send. It drops a peer that has fallen too far behind.
  bool push(String bytes);
  // As push(), but it parks a coroutine that sends one message after another.
  bool push_patiently(String bytes);
  // Parks the caller while the output is above the high water.
  bool wait_for_room();

  // Once the output has gone. Unless the peer expects the end, what it still sends is read for a while, since closing
  // on unread input resets the connection, and the peer may then lose the last of the output.
  void close(bool peer_expects_it = false);
  void close_for(Farewell reason);
  // At once. A peer that might take what it has had for the whole is told otherwise, by a reset.
  void abort(bool is_cut_short = false);

 private:
  friend class Service;
  enum class State : std::uint8_t { Open, Closing, Lingering, Closed };

  void serve(std::uint32_t events) override;
  [[nodiscard]] bool takes_input() const;
  [[nodiscard]] bool wants_bytes() const;
  [[nodiscard]] bool wants_room() const { return !output_.empty() || state_ == State::Closing; }
  std::string_view read();
  void digest(std::string_view fresh);
  void write();
  void settle();
  void update_watch();
  void reconsider();
  void drop_input();
  [[nodiscard]] std::size_t held_bytes() const { return input_.size() + output_.size() + protocol_->held_bytes(); }
  [[nodiscard]] bool is_at_rest() const;
  // The service calls it regularly. Quiet spells are timed from the first call that sees them, so that a busy
  // connection never reads the clock.
  void check_time(std::int64_t now);

  Service* service_;
  Session* session_;  // null once the script has been told of the end
  Transport transport_;
  std::unique_ptr<Protocol> protocol_;
  std::unique_ptr<Protocol> replaced_protocol_;  // it may be in the middle of receive()
  ReadBuffer input_;
  OutputQueue output_;
  WaitList senders_;
  std::int64_t id_;
  std::int64_t last_sender_ = 0;
  std::int64_t input_quiet_since_ = 0;
  std::int64_t output_quiet_since_ = 0;
  std::size_t unfinished_weight_ = 0;
  std::uint32_t slot_;
  State state_ = State::Open;
  Phase phase_ = Phase::Idle;
  bool has_input_ended_ = false;
  bool is_being_served_ = false;
  bool is_corked_ = false;
  bool lingers_ = false;
};

// A handler's call for one message of a lasting connection.
class MessageCall final : public HandlerCall {
 public:
  MessageCall(Connection& connection, std::string_view event, std::size_t message_size);
  ~MessageCall() override { connection_->remove_unfinished(message_size_); }

 private:
  std::shared_ptr<Connection> connection_;
  std::size_t message_size_;
};

}  // namespace minphp::server
