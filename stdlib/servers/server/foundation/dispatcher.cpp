#include "stdlib/servers/server/foundation/dispatcher.h"

namespace minphp::server {
namespace {

// The kernel's work between two turns of a connection pushes it out of the cache.
void prefetch(const EventSource& source) {
  constexpr std::uintptr_t line = 64;
  constexpr std::uintptr_t size_of_a_connection = 5 * line;
  for (std::uintptr_t offset = 0; offset < size_of_a_connection; offset += line) {
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(&source) + offset), 1);
  }
}

}  // namespace

void EventSource::schedule() {
  if (is_scheduled() || dispatcher_ == nullptr) return;
  EventSource& head = dispatcher_->queue_;
  next_ = &head;
  previous_ = std::exchange(head.previous_, this);
  previous_->next_ = this;
  if (!dispatcher_->sleeper_.empty()) dispatcher_->sleeper_.wake_all();
}

void EventSource::unlink() {
  previous_->next_ = next_;
  next_->previous_ = previous_;
  previous_ = next_ = this;
}

void EventSource::happened(std::uint32_t events) {
  events_ |= events;
  schedule();
}

bool EventSource::watch(int descriptor, std::uint32_t events) {
  if (descriptor == descriptor_ && events == watched_events_) return true;
  if (!dispatcher_->loop().reactor().notify(descriptor, *this, events)) return false;
  descriptor_ = descriptor;
  watched_events_ = events;
  return true;
}

void EventSource::unwatch() {
  if (descriptor_ >= 0) forget_descriptor(dispatcher_->vm(), std::exchange(descriptor_, -1));
  watched_events_ = 0;
}

void EventSource::stop() {
  unwatch();
  unlink();
  dispatcher_ = nullptr;
}

Trigger::~Trigger() {
  Loop& loop = dispatcher().loop();
  loop.timers.disarm(*this);
  // A worker has left its parent's reactor behind.
  if (signal_ != 0 && loop.reactor_if_any() != nullptr) loop.reactor().signals.notify(signal_, nullptr);
}

void Trigger::after(double seconds) {
  TimerQueue& timers = dispatcher().loop().timers;
  timers.disarm(*this);
  if (seconds >= 0) timers.arm(*this, deadline_after(seconds));
}

void Trigger::on_signal(int number) {
  if (dispatcher().vm().system.grants().signals) dispatcher().loop().reactor().signals.notify(signal_ = number, this);
}

bool Dispatcher::turn(Deadline deadline) {
  // With work left over, it still lets the loop look for events and run the other strands.
  if (queue_.is_scheduled()) deadline = 0;
  if (deadline != 0) loop_.enlist(sleeper_);
  loop_.expect_outside();
  const Wake wake = loop_.wait(deadline);
  if (wake == Wake::Failed || wake == Wake::Cancelled) return false;

  round_end_.schedule();
  while (queue_.next_ != &round_end_ && !vm().failed()) {
    EventSource& source = *queue_.next_;
    source.unlink();
    prefetch(*queue_.next_);
    source.serve(std::exchange(source.events_, 0));
  }
  round_end_.unlink();
  return !vm().failed();
}

void Dispatcher::run_ahead(Strand* routine) const {
  constexpr double head_start = 0.2;
  if (routine == nullptr) return;
  const std::int64_t id = routine->id;
  run(routine);
  Strand* unfinished = vm().failed() ? nullptr : loop_.strands.find(id);
  if (unfinished == nullptr) return;
  loop_.enlist(unfinished->extras().joiners);
  loop_.wait(deadline_after(head_start));
}

void wait_for_stragglers(Dispatcher& dispatcher, Deadline latest) {
  constexpr double patience = 3;
  Loop& loop = dispatcher.loop();
  const Deadline deadline = std::min(latest, deadline_after(patience));
  const auto can_go_on = [&loop] { return loop.next_deadline() != never || loop.outside_wait_count() > 0; };
  while (loop.current().is_main() && loop.strands.size() > 0 && can_go_on() && monotonic_nanoseconds() < deadline &&
         !loop.vm().failed() && dispatcher.turn(deadline_after(leaving_poll_period))) {
  }
}

}  // namespace minphp::server
