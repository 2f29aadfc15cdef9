#include "vm/scheduling/reactor.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/platform/bell.h"
#include "base/platform/descriptors.h"
#include "base/platform/processes.h"
#include "vm/engine/host.h"
#include "vm/scheduling/completion.h"
#include "vm/system/descriptors.h"

namespace minphp {
namespace {

int open_watch_set() { return above_standard(platform::open_watch_set()); }

constexpr std::array<std::uint32_t, 3> event_for{POLLIN, POLLOUT, POLLPRI};
constexpr std::int64_t millisecond = 1'000'000;
// To open and close a watch set costs about as much as to poll this many descriptors.
constexpr std::size_t polls_worth_a_set = 64;

template <typename SystemCall>
void sleep_in(Vm& vm, SystemCall system_call) {
  vm.host.sleep_in([](void* data) { (*static_cast<SystemCall*>(data))(); }, &system_call);
}

// For a system that gives no notice of a child's end.
Wake poll_for_exit(Vm& vm, pid_t child, Deadline deadline) {
  constexpr double longest_pause = 0.02;
  for (double pause = 0.0002; !platform::has_ended(child); pause = std::min(pause * 2, longest_pause)) {
    const Deadline next_look = std::min(deadline_after(pause), deadline);
    const Wake wake = Loop::of(vm).wait(next_look);
    if (wake != Wake::TimedOut || next_look == deadline) return wake;
  }
  return Wake::Ready;
}

}  // namespace

Reactor::~Reactor() {
  if (mailbox_) mailbox_->close();
  close_bell();
  if (watch_set_ >= 0) close(watch_set_);
}

Reactor::Watch* Reactor::find(int descriptor) const {
  return static_cast<std::size_t>(descriptor) < watches_.size() ? watches_[descriptor].get() : nullptr;
}

bool Reactor::rearm(int descriptor, Watch& watch, std::uint32_t events) {
  loop_.vm().notice_fork();
  if (watch.armed == events) return true;
  if (watch_set_ < 0) {
    set_polled(descriptor, watch, events);
  } else if (!platform::change_watch(watch_set_, descriptor, watch.armed, events) && events != 0) {
    return false;
  }
  watch.armed = events;
  return true;
}

void Reactor::set_polled(int descriptor, Watch& watch, std::uint32_t events) {
  if (watch.armed == 0) {
    watch.polled_index = static_cast<std::uint32_t>(polled_.size());
    polled_.push_back({.fd = descriptor});
  }
  polled_[watch.polled_index].events = static_cast<short>(events);
  if (events != 0) return;
  watches_[polled_.back().fd]->polled_index = watch.polled_index;
  polled_[watch.polled_index] = polled_.back();
  polled_.pop_back();
}

// False, with errno set, if `set` is no descriptor.
bool Reactor::move_to_set(int set) {
  polled_so_far_ = 0;
  if (set < 0) return false;
  close_bell();
  watch_set_ = set;
  for (const pollfd& entry : std::exchange(polled_, {})) {
    Watch& watch = *watches_[entry.fd];
    if (platform::change_watch(set, entry.fd, 0, watch.armed)) continue;
    // It is a file, and so always ready; or else whoever next arms it gets the error.
    const std::uint32_t events = std::exchange(watch.armed, 0);
    if (watch.listener != nullptr) watch.listener->happened(events);
    for (WaitList& waiters : watch.waiters) waiters.wake_all();
  }
  return true;
}

const std::shared_ptr<Mailbox>& Reactor::mailbox() {
  if (!mailbox_) mailbox_ = std::make_shared<Mailbox>();
  return mailbox_;
}

bool Reactor::open_bell() {
  if (bell_ >= 0) return true;
  bell_ = above_standard(platform::open_bell());
  if (bell_ >= 0 && watch_set_ >= 0 && !platform::change_watch(watch_set_, bell_, 0, POLLIN))
    close(std::exchange(bell_, -1));
  if (bell_ >= 0) mailbox()->set_bell(bell_);
  return bell_ >= 0;
}

void Reactor::close_bell() {
  if (bell_ < 0) return;
  mailbox_->set_bell(-1);
  close(std::exchange(bell_, -1));
}

int Reactor::lend_descriptor() {
  is_lent_ = (watch_set_ >= 0 || move_to_set(open_watch_set())) && open_bell();
  return is_lent_ ? watch_set_ : -1;
}

bool Reactor::rest() {
  signals.report_stacks_on_quit(false);
  if (watch_set_ < 0) close_bell();
  return is_lent_ || listeners_ > 0 || signals.is_in_use();
}

void Reactor::renew() {
  close_bell();
  if (watch_set_ < 0) return;
  const int inherited = std::exchange(watch_set_, -1);
  for (std::size_t descriptor = 0; descriptor < watches_.size(); ++descriptor) {
    Watch* watch = watches_[descriptor].get();
    if (watch == nullptr || watch->armed == 0) continue;
    const std::uint32_t events = std::exchange(watch->armed, 0);
    set_polled(static_cast<int>(descriptor), *watch, events);
    watch->armed = events;
  }
  const int fresh = is_lent_ ? open_watch_set() : -1;
  if (fresh < 0) {
    close(inherited);
    return;
  }
  platform::replace_descriptor(inherited, fresh);
  close(fresh);
  move_to_set(inherited);
  open_bell();
}

Reactor::Watch* Reactor::find_or_add(int descriptor) {
  if (descriptor < 0) {
    errno = EBADF;
    return nullptr;
  }
  if (Watch* watch = find(descriptor)) return watch;
  if (static_cast<std::size_t>(descriptor) >= watches_.size()) watches_.resize(descriptor + 1);
  return (watches_[descriptor] = std::make_unique<Watch>()).get();
}

bool Reactor::notify(int descriptor, EventListener& listener, std::uint32_t events) {
  Watch* watch = find_or_add(descriptor);
  if (watch == nullptr || (watch->armed != events && !rearm(descriptor, *watch, events))) return false;
  if (std::exchange(watch->listener, &listener) == nullptr) ++listeners_;
  return true;
}

WaitList* Reactor::arm(int descriptor, Readiness readiness) {
  Watch* watch = find_or_add(descriptor);
  if (watch == nullptr) return nullptr;
  const auto index = static_cast<std::size_t>(readiness);
  if ((watch->armed & event_for[index]) == 0 && !rearm(descriptor, *watch, watch->armed | event_for[index])) {
    return nullptr;
  }
  return &watch->waiters[index];
}

bool Reactor::has_waiter(int descriptor, Readiness readiness) const {
  const Watch* watch = find(descriptor);
  return watch != nullptr && !watch->waiters[static_cast<std::size_t>(readiness)].empty();
}

void Reactor::forget(int descriptor) {
  Watch* watch = find(descriptor);
  if (watch == nullptr) return;
  if (watch->armed != 0) rearm(descriptor, *watch, 0);
  if (std::exchange(watch->listener, nullptr) != nullptr) --listeners_;
  for (WaitList& waiters : watch->waiters) waiters.wake_all(Wake::Closed);
}

bool Reactor::deliver_news() {
  const bool had_mail = mailbox_ && mailbox_->deliver(loop_);
  return signals.deliver(loop_) || had_mail;
}

void Reactor::poll(std::int64_t nanoseconds, bool all_have_run) {
  if (loop_.vm().notice_fork()) nanoseconds = 0;
  polled_so_far_ += polled_.size();
  if (polled_so_far_ > polls_worth_a_set && move_to_set(open_watch_set())) nanoseconds = 0;
  if (deliver_news()) nanoseconds = 0;
  if (nanoseconds > 0 && mailbox_ && !open_bell()) nanoseconds = std::min(nanoseconds, millisecond);
  const std::size_t count = wait(nanoseconds);
  for (std::size_t index = 0; index < count; ++index) dispatch(poller_.report(index), all_have_run);
  deliver_news();
}

std::size_t Reactor::wait(std::int64_t nanoseconds) {
  std::size_t count = 0;
  if (watch_set_ >= 0) {
    sleep_in(loop_.vm(), [&] { count = poller_.wait_for_set(watch_set_, nanoseconds); });
  } else if (nanoseconds > 0 || !polled_.empty()) {
    polled_.push_back({.fd = bell_, .events = POLLIN});
    sleep_in(loop_.vm(), [&] { count = poller_.wait_for_list(polled_, nanoseconds); });
    polled_.pop_back();
  }
  return count;
}

void Reactor::dispatch(platform::Poller::Report report, bool all_have_run) {
  const int descriptor = report.descriptor;
  if (descriptor == bell_) return platform::silence_bell(bell_);
  Watch& watch = *watches_[descriptor];
  const std::uint32_t happened = (report.events & (POLLERR | POLLHUP)) != 0 ? watch.armed : report.events;
  if (watch.listener != nullptr) return watch.listener->happened(happened);
  std::uint32_t unwanted = 0;
  for (std::size_t index = 0; index < event_for.size(); ++index) {
    if ((happened & event_for[index]) == 0) continue;
    if (watch.waiters[index].empty()) unwanted |= event_for[index];
    watch.waiters[index].wake_all();
  }
  if (unwanted != 0 && all_have_run) rearm(descriptor, watch, watch.armed & ~unwanted);
}

void throw_reactor_error(Vm& vm) { vm.throw_error("The event loop cannot wait: ", std::strerror(errno)); }

bool watch(Vm& vm, int descriptor, Readiness readiness) {
  Loop& loop = Loop::of(vm);
  WaitList* waiters = loop.reactor().arm(descriptor, readiness);
  if (waiters == nullptr) {
    if (errno != EPERM) throw_reactor_error(vm);
    return false;
  }
  loop.enlist(*waiters);
  loop.expect_outside();
  return true;
}

Wake wait_for(Vm& vm, int descriptor, Readiness readiness, Deadline deadline) {
  if (watch(vm, descriptor, readiness)) return Loop::of(vm).wait(deadline);
  return vm.failed() ? Wake::Failed : Wake::Ready;
}

bool is_watched(Vm& vm, int descriptor, Readiness readiness) {
  const Loop* loop = Loop::existing(vm);
  const Reactor* reactor = loop != nullptr ? loop->reactor_if_any() : nullptr;
  return reactor != nullptr && reactor->has_waiter(descriptor, readiness);
}

void forget_descriptor(Vm& vm, int descriptor) {
  const Loop* loop = Loop::existing(vm);
  if (Reactor* reactor = loop != nullptr ? loop->reactor_if_any() : nullptr) reactor->forget(descriptor);
}

Wake wait_for_exit(Vm& vm, pid_t child, Deadline deadline) {
  const int notice = above_standard(platform::open_exit_notice(child));
  if (notice < 0) return poll_for_exit(vm, child, deadline);
  const Wake wake = wait_for(vm, notice, Readiness::Readable, deadline);
  forget_descriptor(vm, notice);
  close(notice);
  return wake;
}

}  // namespace minphp
