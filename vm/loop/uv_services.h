// The engine's libuv loop: the thread pool, signals, and wake-ups from other threads.
#pragma once

#include <uv.h>

#include <memory>
#include <mutex>
#include <vector>

#include "vm/loop/completion.h"

namespace minphp {

// Carries completions to the engine's thread. Other threads may hold it for longer than the engine lives.
class Mailbox {
 public:
  explicit Mailbox(uv_async_t& bell) : bell_(&bell) {}

  void post(std::shared_ptr<Completion> completion);
  void deliver(Loop& loop);
  void close();

 private:
  std::mutex mutex_;
  uv_async_t* bell_;
  std::vector<std::shared_ptr<Completion>> posted_;
};

class EventListener;

class UvServices {
 public:
  using SignalHandler = void (*)(Loop& loop);

  // Null, with errno set, on failure. `any_descriptor` is one that is open.
  static std::unique_ptr<UvServices> open(Loop& loop, int any_descriptor);
  UvServices(const UvServices&) = delete;
  UvServices& operator=(const UvServices&) = delete;
  // Waits for pool work that has begun.
  ~UvServices();

  // Readable when run_callbacks() has something to do.
  [[nodiscard]] int descriptor() const { return uv_backend_fd(&uv_); }
  void run_callbacks() { uv_run(&uv_, UV_RUN_NOWAIT); }
  void block_for_callbacks() { uv_run(&uv_, UV_RUN_ONCE); }
  [[nodiscard]] uv_loop_t& uv() { return uv_; }
  [[nodiscard]] const std::shared_ptr<Mailbox>& mailbox() const { return mailbox_; }

  // For the rest of the engine's life.
  void handle_signal(int number, SignalHandler handler);
  // Those who wait for the signal; null if it cannot be caught. Call release_signal() after the wait.
  WaitList* catch_signal(int number);
  void release_signal(int number);
  // Tells the listener of each arrival, until it is replaced by null.
  void notify_of_signal(int number, EventListener* listener);
  // For a child of fork(): its signals get their default actions back.
  void disown_signals();
  // The one that arrived last.
  int latest_signal_among(std::span<const int> numbers);

 private:
  struct Signal {
    uv_signal_t handle{};
    int number = 0;
    int users = 0;
    std::int64_t arrived_at = 0;
    SignalHandler handler = nullptr;
    EventListener* listener = nullptr;
    WaitList waiters;
  };

  explicit UvServices(Loop& loop) : loop_(loop) {}
  Signal& signal_for(int number);

  Loop& loop_;
  uv_loop_t uv_{};
  uv_async_t bell_{};
  std::shared_ptr<Mailbox> mailbox_;  // null until the rest is open
  std::vector<std::unique_ptr<Signal>> signals_;
};

}  // namespace minphp
