// Sleeping until a descriptor is ready
//
// There are two ways to say which descriptors matter. A list, as poll() takes it, needs no descriptor of its own, but
// each wait costs time for every entry. A watch set is kept by the kernel, so a wait costs time only for the
// descriptors that are ready. A watch set is itself a descriptor, which is readable while it has something to report.
//
// Both ways are level-triggered, and both speak in poll()'s bits: POLLIN, POLLOUT and POLLPRI may be asked for, and
// POLLERR and POLLHUP may come unasked.
#pragma once

#include <poll.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace minphp::platform {

// An empty one, closed on exec. -1, with errno set, on failure.
int open_watch_set();
// Changes what `set` reports of a descriptor. No events means that the descriptor is not in the set. False, with errno
// set, on failure; EPERM says that the descriptor is always ready, as a file is, and so cannot be watched.
bool change_watch(int set, int descriptor, std::uint32_t old_events, std::uint32_t new_events);

// Waits in either way, and keeps the reports of the latest wait where the kernel has written them.
class Poller {
 public:
  struct Report {
    int descriptor;
    std::uint32_t events;
  };

  Poller();
  ~Poller();

  // These give the number of reports: 0 if the time is up or a signal has come. The thread can be cancelled in them.
  // A negative descriptor in the list is skipped, and a closed one is reported with POLLERR.
  std::size_t wait_for_list(std::span<pollfd> list, std::int64_t nanoseconds);
  // What does not fit in one wait's reports comes with the next. It may return up to a millisecond early.
  std::size_t wait_for_set(int set, std::int64_t nanoseconds);

  [[nodiscard]] Report report(std::size_t index) const;

 private:
  struct Reports;  // in the kernel's own form

  void make_room(std::size_t count);

  std::unique_ptr<Reports> reports_;
};

}  // namespace minphp::platform
