#include "base/platform/poller.h"

#include <sys/epoll.h>

#include <algorithm>
#include <cassert>
#include <climits>
#include <vector>

namespace minphp::platform {
namespace {

// So no event needs translating.
static_assert(POLLIN == EPOLLIN && POLLOUT == EPOLLOUT && POLLPRI == EPOLLPRI && POLLERR == EPOLLERR &&
              POLLHUP == EPOLLHUP);

constexpr std::int64_t millisecond = 1'000'000;
constexpr std::int64_t second = 1'000'000'000;
constexpr int most_reports_of_a_set = 512;

int poll_precisely(std::span<pollfd> list, std::int64_t nanoseconds) {
  const timespec time{.tv_sec = nanoseconds / second, .tv_nsec = nanoseconds % second};
  return ppoll(list.data(), list.size(), &time, nullptr);
}

}  // namespace

int open_watch_set() { return epoll_create1(EPOLL_CLOEXEC); }

bool change_watch(int set, int descriptor, std::uint32_t old_events, std::uint32_t new_events) {
  int operation = EPOLL_CTL_MOD;
  if (old_events == 0) operation = EPOLL_CTL_ADD;
  if (new_events == 0) operation = EPOLL_CTL_DEL;
  epoll_event event{.events = new_events, .data = {.fd = descriptor}};
  return epoll_ctl(set, operation, descriptor, &event) == 0;
}

struct Poller::Reports {
  std::vector<epoll_event> events;
};

Poller::Poller() = default;
Poller::~Poller() = default;

void Poller::make_room(std::size_t count) {
  if (!reports_) reports_ = std::make_unique<Reports>();
  if (reports_->events.size() < count) reports_->events.resize(count);
}

std::size_t Poller::wait_for_list(std::span<pollfd> list, std::int64_t nanoseconds) {
  const int ready = poll_precisely(list, nanoseconds);
  if (ready <= 0) return 0;
  make_room(static_cast<std::size_t>(ready));
  std::size_t count = 0;
  for (const pollfd& entry : list) {
    if (entry.revents == 0) continue;
    const int events = (entry.revents & POLLNVAL) != 0 ? POLLERR : entry.revents;
    reports_->events[count++] = {.events = static_cast<std::uint32_t>(events), .data = {.fd = entry.fd}};
  }
  return count;
}

std::size_t Poller::wait_for_set(int set, std::int64_t nanoseconds) {
  make_room(most_reports_of_a_set);
  // epoll counts whole milliseconds, so a shorter time is waited out on the set's own descriptor.
  const auto milliseconds = static_cast<int>(std::min<std::int64_t>(nanoseconds / millisecond, INT_MAX));
  if (milliseconds == 0 && nanoseconds > 0) {
    pollfd itself{.fd = set, .events = POLLIN};
    if (poll_precisely({&itself, 1}, nanoseconds) <= 0) return 0;
  }
  const int count = epoll_wait(set, reports_->events.data(), most_reports_of_a_set, milliseconds);
  return static_cast<std::size_t>(std::max(count, 0));
}

Poller::Report Poller::report(std::size_t index) const {
  assert(reports_ && index < reports_->events.size() && "only a wait makes reports");
  const epoll_event& event = reports_->events[index];
  return {.descriptor = event.data.fd, .events = event.events};
}

}  // namespace minphp::platform
