// Where the loop sleeps, and hears of descriptors, signals and other threads.
//
// A process has few descriptors and may have thousands of engines, so a reactor needs none of its own. It starts with
// ppoll(), and moves to an epoll set once that would be quicker, if it can have one. Another thread wakes it through an
// eventfd, the bell, which is opened only for a sleep. The loop drops the whole reactor when the engine falls idle.
#pragma once

#include <poll.h>
#include <sys/epoll.h>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "vm/scheduling/readiness.h"
#include "vm/scheduling/signals.h"

namespace minphp {

class Mailbox;

// Hears of events in place of a strand, so that one strand can serve many descriptors. No PHP code may run here.
class EventListener {
 public:
  // epoll's bits. An error or a hang-up counts as all that was asked for.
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

  // The epoll set, for a host's own loop. It keeps its number from now on. -1, with errno set, on failure.
  int lend_descriptor();
  // Whether the descriptor that was lent may fail to show an event.
  [[nodiscard]] bool needs_polling() const { return signals.is_in_use() || (is_lent_ && (epoll_ < 0 || bell_ < 0)); }
  // For the end of the host's call: closes what it can, and says whether it is still needed for more than waits.
  bool rest();
  // In a child of fork(), the epoll set and the bell are still the parent's. This swaps them for new ones.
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
  bool move_to_epoll(int set);
  bool open_bell();
  void close_bell();
  bool deliver_news();
  void wait_in_ppoll(std::int64_t nanoseconds);
  void wait_in_epoll(std::int64_t nanoseconds);
  void dispatch(const epoll_event& event, bool all_have_run);

  Loop& loop_;
  int epoll_ = -1;
  int bell_ = -1;
  std::vector<std::unique_ptr<Watch>> watches_;  // by descriptor
  std::vector<pollfd> polled_;                   // the armed ones, while there is no epoll set
  std::size_t polled_so_far_ = 0;
  std::vector<epoll_event> events_;
  std::size_t event_count_ = 0;
  std::size_t listeners_ = 0;
  std::shared_ptr<Mailbox> mailbox_;
  bool is_lent_ = false;
};

// For errno.
void throw_reactor_error(Vm& vm);

}  // namespace minphp
