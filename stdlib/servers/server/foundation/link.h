// The socket between the supervisor and one worker. All messages between workers pass through the supervisor, which
// therefore knows which task each one has, and what is lost when one dies.
#pragma once

#include <functional>

#include "stdlib/io/read_buffer.h"
#include "stdlib/servers/server/foundation/dispatcher.h"
#include "stdlib/servers/server/foundation/output_queue.h"

namespace minphp::server {

enum class MessageKind : std::uint8_t {
  // To the supervisor
  Ready,     // the worker has started
  Replace,   // the worker whose id is `target`, or else the sender
  Shutdown,  // the whole server
  Reload,    // flag: only the task workers
  // From it
  Begin,
  Retire,  // finish and leave; another goes on
  Stop,    // finish and leave
  // Through it
  Task,     // number: its id. target: a task worker's id, or -1 for any
  Result,   // number: the task's id. target: the pid that gave the task. flag: the task has ended. It may be empty
  Pipe,     // target: a worker's id
  Deliver,  // number: a connection's id. target: its seat. flag: a Delivery
};

struct MessageHeader {
  MessageKind kind = MessageKind::Ready;
  std::uint8_t flag = 0;
  std::int32_t target = -1;
  std::int64_t number = 0;
  std::int32_t source_worker = -1;
  std::int32_t source_pid = 0;
  std::uint64_t size = 0;
};

struct Message {
  MessageHeader header;
  String payload = String::empty_string();
};

class Link final : public EventSource {
 public:
  Link(Dispatcher& dispatcher, OwnedDescriptor socket, std::function<void(Message)> on_message);
  ~Link() { unwatch(); }

  void send(Message message);
  [[nodiscard]] std::size_t backlog() const { return output_.size(); }
  // Parks the caller while the backlog is large.
  void wait_for_room();
  // While it is paused, nothing is received.
  void pause(bool is_paused);
  // From a peer that has ended.
  void receive_the_rest();
  [[nodiscard]] bool has_ended() const { return has_ended_; }

 private:
  void serve(std::uint32_t events) override;
  bool receive();
  void write();

  Transport transport_;
  std::function<void(Message)> on_message_;
  ReadBuffer input_;
  OutputQueue output_;
  WaitList senders_;
  bool is_paused_ = false;
  bool has_ended_ = false;
};

}  // namespace minphp::server
