// Signals, whose handlers are the host's and are only borrowed.
//
// The handler does no more than count, and each engine compares counts when it looks for events. So it needs no
// descriptor, and nothing in a child of fork(). A signal usually cuts the engine's sleep short; if another thread takes
// it, the engine sees it when that sleep ends, as it does an interrupt.
#pragma once

#include <csignal>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "vm/scheduling/strand.h"

namespace minphp {

class EventListener;

// Installs the handler, unless the signal is on loan already. False if it cannot be caught.
bool borrow_signal(int number, void (*handler)(int number, siginfo_t* info, void* context));
// The last borrower puts back the host's action, unless the host has set another since.
void return_signal(int number);

// The signals that one engine has use for.
class Signals {
 public:
  Signals() = default;
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  ~Signals();

  // Those who wait for the signal; null if it cannot be caught. Call release() after the wait.
  WaitList* catch_signal(int number);
  void release(int number);
  // Tells the listener of each arrival, until it is replaced by null.
  void notify(int number, EventListener* listener);
  // The one that arrived last.
  int latest_among(std::span<const int> numbers);
  [[nodiscard]] bool is_in_use() const;

  // While this is on, a SIGQUIT that nobody waits for logs the stacks of all strands. It stays off if the host handles
  // that signal.
  void report_stacks_on_quit(bool is_on);

  // Passes on what has arrived, and says whether anything had.
  bool deliver(Loop& loop);

 private:
  struct Signal {
    int number = 0;
    int users = 0;
    std::uint32_t arrivals_seen = 0;
    std::int64_t arrived_at = 0;
    EventListener* listener = nullptr;
    WaitList waiters;
  };

  Signal& signal_for(int number);

  std::vector<std::unique_ptr<Signal>> signals_;
  bool reports_stacks_ = false;
};

}  // namespace minphp
