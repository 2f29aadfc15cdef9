// Both sides of a task in a worker: giving one and awaiting its result, and performing one.
#pragma once

#include <unordered_map>
#include <vector>

#include "stdlib/servers/server/foundation/server.h"

namespace minphp::server {

class Tasks {
 public:
  Tasks(Server& server, Dispatcher& dispatcher) : server_(server), dispatcher_(dispatcher) {}

  // Gives its id, or nothing after a warning or an exception. `worker` counts from the first task worker.
  std::optional<std::int64_t> give(Call& call, const Value& data, std::int64_t worker, Callable on_finish);
  // The packed results in order: null where there was none in time.
  std::vector<String> give_and_wait(Call& call, std::span<const Value> tasks, std::int64_t worker, double timeout);
  void take_result(const Message& message);

  void perform(const Message& message);
  // The Swoole\Server\Task of the running coroutine, or null.
  [[nodiscard]] Object* current_task() const;

  // Whether a handler waits for a result, or a task is not done.
  [[nodiscard]] bool has_unfinished() const { return !expected_.empty() || in_progress > 0; }

  std::int64_t in_progress = 0;
  std::unordered_map<std::int64_t, Object*> by_coroutine;

 private:
  struct Batch {
    std::vector<String> results;
    std::size_t missing = 0;
    WaitList waiter;
  };
  struct Expected {
    Callable on_finish;
    Batch* batch = nullptr;
    std::size_t position = 0;
  };

  std::optional<std::int64_t> send(Call& call, String packed, std::int64_t worker, Expected expected);

  Server& server_;
  Dispatcher& dispatcher_;
  std::unordered_map<std::int64_t, Expected> expected_;
  std::int64_t next_id_ = 0;
  std::int64_t performed_ = 0;
};

// Values cross between processes as serialize() writes them. Both can fail.
String pack(Vm& vm, const Value& value);
Value unpack(Vm& vm, const String& packed);
// For the dispatcher's strand: it logs an exception, and gives undefined.
Value unpack_for_handler(Server& server, const String& packed);

// Swoole\Server's methods.
Value give_task(Call& call, const Value& data, std::int64_t worker, std::optional<Callable> on_finish);
Value wait_for_task(Call& call, const Value& data, double timeout, std::int64_t worker);
Value wait_for_tasks(Call& call, const Array& tasks, double timeout);
Value wait_for_some_tasks(Call& call, const Array& tasks, double timeout);
bool finish_current_task(Call& call, const Value& data);

}  // namespace minphp::server
