#include "vm/loop/reactor.h"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "vm/loop/uv_services.h"

namespace minphp {
namespace {

constexpr std::array<std::uint32_t, 3> event_for{EPOLLIN, EPOLLOUT, EPOLLPRI};
constexpr int services_marker = -1;

}  // namespace

std::unique_ptr<Reactor> Reactor::open(Loop& loop) {
  const int epoll = epoll_create1(EPOLL_CLOEXEC);
  return epoll < 0 ? nullptr : std::make_unique<Reactor>(loop, epoll);
}

Reactor::Reactor(Loop& loop, int epoll) : loop_(loop), epoll_(epoll) {}

Reactor::~Reactor() {
  services_.reset();
  close(epoll_);
}

Reactor::Watch* Reactor::find(int descriptor) const {
  return static_cast<std::size_t>(descriptor) < watches_.size() ? watches_[descriptor].get() : nullptr;
}

bool Reactor::rearm(int descriptor, Watch& watch, std::uint32_t events) const {
  int operation = watch.armed == 0 ? EPOLL_CTL_ADD : EPOLL_CTL_MOD;
  if (events == 0) operation = EPOLL_CTL_DEL;
  epoll_event event{.events = events, .data = {.fd = descriptor}};
  if (epoll_ctl(epoll_, operation, descriptor, &event) != 0 && events != 0) return false;
  watch.armed = events;
  return true;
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
  watch->listener = &listener;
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
  watch->listener = nullptr;
  for (WaitList& waiters : watch->waiters) waiters.wake_all(Wake::Closed);
}

void Reactor::poll(std::int64_t nanoseconds, bool all_have_run) {
  // epoll counts milliseconds, so the last fraction of one is waited out separately.
  const auto milliseconds = static_cast<int>(nanoseconds / 1'000'000);
  if (milliseconds == 0 && nanoseconds > 0) {
    pollfd set{.fd = epoll_, .events = POLLIN};
    const timespec time{0, nanoseconds};
    if (ppoll(&set, 1, &time, nullptr) <= 0) return;
  }
  const int count = epoll_wait(epoll_, events_.data(), static_cast<int>(events_.size()), milliseconds);
  for (int index = 0; index < count; ++index) dispatch(events_[index], all_have_run);
}

void Reactor::dispatch(const epoll_event& event, bool all_have_run) {
  const int descriptor = event.data.fd;
  if (descriptor == services_marker) {
    services_->run_callbacks();
    return;
  }
  Watch& watch = *watches_[descriptor];
  const std::uint32_t happened = (event.events & (EPOLLERR | EPOLLHUP)) != 0 ? watch.armed : event.events;
  if (watch.listener != nullptr) return watch.listener->happened(happened);
  std::uint32_t unwanted = 0;
  for (std::size_t index = 0; index < event_for.size(); ++index) {
    if ((happened & event_for[index]) == 0) continue;
    if (watch.waiters[index].empty()) unwanted |= event_for[index];
    watch.waiters[index].wake_all();
  }
  if (unwanted != 0 && all_have_run) rearm(descriptor, watch, watch.armed & ~unwanted);
}

UvServices* Reactor::services() {
  if (services_) return services_.get();
  std::unique_ptr<UvServices> opened = UvServices::open(loop_, epoll_);
  epoll_event event{.events = EPOLLIN, .data = {.fd = services_marker}};
  if (!opened || epoll_ctl(epoll_, EPOLL_CTL_ADD, opened->descriptor(), &event) != 0) return nullptr;
  services_ = std::move(opened);
  return services_.get();
}

void Reactor::disown() {
  if (services_) services_->disown_signals();
  close(std::exchange(epoll_, -1));
}

void throw_reactor_error(Vm& vm) { vm.throw_error("The event loop cannot wait: ", std::strerror(errno)); }

UvServices* require_services(Vm& vm) {
  Reactor* reactor = Loop::of(vm).reactor();
  UvServices* services = reactor != nullptr ? reactor->services() : nullptr;
  if (services == nullptr) throw_reactor_error(vm);
  return services;
}

bool watch(Vm& vm, int descriptor, Readiness readiness) {
  Loop& loop = Loop::of(vm);
  Reactor* reactor = loop.reactor();
  WaitList* waiters = reactor != nullptr ? reactor->arm(descriptor, readiness) : nullptr;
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
  const auto process = static_cast<int>(syscall(SYS_pidfd_open, child, 0));
  if (process < 0) {
    if (errno == ESRCH) return Wake::Ready;
    throw_reactor_error(vm);
    return Wake::Failed;
  }
  const Wake wake = wait_for(vm, process, Readiness::Readable, deadline);
  forget_descriptor(vm, process);
  close(process);
  return wake;
}

}  // namespace minphp
