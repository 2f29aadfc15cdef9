// The epoll set in which the loop sleeps. libuv's loop, made only when one of its services is needed, is a member.
//
// Descriptors are not left to uv_poll: that makes them non-blocking, even a terminal that a shell shares, costs two
// system calls for each wait, and polls up to 48 times over when over 1,024 are ready and their readers have yet to
// run.
#pragma once

#include <sys/epoll.h>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "vm/loop/descriptors.h"

namespace minphp {

class UvServices;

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
  // Null, with errno set, on failure.
  static std::unique_ptr<Reactor> open(Loop& loop);
  Reactor(Loop& loop, int epoll);
  Reactor(const Reactor&) = delete;
  Reactor& operator=(const Reactor&) = delete;
  ~Reactor();

  [[nodiscard]] int descriptor() const { return epoll_; }
  // Null, with errno set, if the descriptor cannot be watched.
  WaitList* arm(int descriptor, Readiness readiness);
  [[nodiscard]] bool has_waiter(int descriptor, Readiness readiness) const;
  // Until forget(). The events may be none. False, with errno set, if the descriptor cannot be watched.
  bool notify(int descriptor, EventListener& listener, std::uint32_t events);
  void forget(int descriptor);
  // Waits up to `nanoseconds` for events, and wakes their waiters. A descriptor stays armed after a wait, because its
  // strand usually comes back. If `all_have_run`, an event that nobody awaits shows that it has not, and disarms it.
  void poll(std::int64_t nanoseconds, bool all_have_run);

  // Null, with errno set, on failure.
  UvServices* services();
  // After fork(), the epoll sets are still the parent's, and so must not be changed. Nor may this be destroyed.
  void disown();

 private:
  struct Watch {
    std::array<WaitList, 3> waiters;  // by Readiness
    std::uint32_t armed = 0;
    EventListener* listener = nullptr;
  };

  [[nodiscard]] Watch* find(int descriptor) const;
  Watch* find_or_add(int descriptor);
  bool rearm(int descriptor, Watch& watch, std::uint32_t events) const;
  void dispatch(const epoll_event& event, bool all_have_run);

  Loop& loop_;
  int epoll_;
  std::vector<std::unique_ptr<Watch>> watches_;  // by descriptor
  std::unique_ptr<UvServices> services_;
  std::array<epoll_event, 512> events_{};
};

// For errno.
void throw_reactor_error(Vm& vm);
// Null, with an Error, on failure.
UvServices* require_services(Vm& vm);

}  // namespace minphp
