// Where the loop sleeps, and hears of descriptors, signals and other threads.
//
// A process has few descriptors and may have thousands of engines, so a reactor needs none of its own. It starts by
// waiting on a list, and moves to a watch set once that would be quicker, if it can have one (base/platform/poller.h
// explains both). Another thread wakes it through a bell, which is opened only for a sleep. The loop drops the whole
// reactor when the engine falls idle.
#pragma once

#include <poll.h>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/platform/poller.h"
#include "vm/scheduling/readiness.h"
#include "vm/scheduling/signals.h"

namespace minphp {

class Mailbox;

// Hears of events in place of a strand, so that one strand can serve many descriptors. No PHP code may run here.
class EventListener {
 public:
  // poll()'s bits. An error or a hang-up counts as all that was asked for.
  virtual void happened(std::uint32_t events) = 0;

 protected:
  ~EventListener() = default;
};

class Reactor {
 public:
  explicit Reactor(Loop& loop) : loop_(loop) {}
  Reactor(const Reactor&) = delete;
  Reactor& operator=(const Reactor&) = delete;
  ~Reactor();

  // Null, with errno set, if the descriptor cannot be watched.
  WaitList* arm(int descriptor, Readiness readiness);
  [[nodiscard]] bool has_waiter(int descriptor, Readiness readiness) const;
  // Until forget(). The events may be none. False, with errno set, if the descriptor cannot be watched.
  bool notify(int descriptor, EventListener& listener, std::uint32_t events);
  void forget(int descriptor);
  // Waits up to `nanoseconds` for events, and wakes their waiters. A descriptor stays armed after a wait, because its
  // strand usually comes back. If `all_have_run`, an event that nobody awaits shows that it has not, and disarms it.
  void poll(std::int64_t nanoseconds, bool all_have_run);
  const std::shared_ptr<Mailbox>& mailbox();

  // The watch set, for a host's own loop. It keeps its number from now on. -1, with errno set, on failure.
  int lend_descriptor();
  // Whether the descriptor that was lent may fail to show an event.
  [[nodiscard]] bool needs_polling() const {
    return signals.is_in_use() || (is_lent_ && (watch_set_ < 0 || bell_ < 0));
  }
  // For the end of the host's call: closes what it can, and says whether it is still needed for more than waits.
  bool rest();
  // In a child of fork(), the watch set and the bell are still the parent's. This swaps them for new ones.
  void renew();

  Signals signals;

 private:
  struct Watch {
    std::array<WaitList, 3> waiters;  // by Readiness
    std::uint32_t armed = 0;
    std::uint32_t polled_index = 0;
    EventListener* listener = nullptr;
  };

  [[nodiscard]] Watch* find(int descriptor) const;
  Watch* find_or_add(int descriptor);
  bool rearm(int descriptor, Watch& watch, std::uint32_t events);
  void set_polled(int descriptor, Watch& watch, std::uint32_t events);
  bool move_to_set(int set);
  bool open_bell();
  void close_bell();
  bool deliver_news();
  // It gives the number of reports that are now in poller_.
  std::size_t wait(std::int64_t nanoseconds);
  void dispatch(platform::Poller::Report report, bool all_have_run);

  Loop& loop_;
  int watch_set_ = -1;
  int bell_ = -1;
  std::vector<std::unique_ptr<Watch>> watches_;  // by descriptor
  std::vector<pollfd> polled_;                   // the armed ones, while there is no watch set
  std::size_t polled_so_far_ = 0;
  platform::Poller poller_;
  std::size_t listeners_ = 0;
  std::shared_ptr<Mailbox> mailbox_;
  bool is_lent_ = false;
};

// For errno.
void throw_reactor_error(Vm& vm);

}  // namespace minphp
