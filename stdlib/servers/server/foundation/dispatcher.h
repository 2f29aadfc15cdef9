// One strand serves all of a server's descriptors, timers and signals. The loop only queues them, and the dispatcher
// then does their work where PHP code may run. So a connection needs no strand and no native stack of its own.
#pragma once

#include <cstdint>
#include <functional>

#include "vm/sdk/scheduling.h"

namespace minphp::server {

class Dispatcher;

// How often a server that is stopping asks whether its handlers have finished.
inline constexpr double leaving_poll_period = 0.005;

// Something that the dispatcher serves. Once stopped, it may outlive the dispatcher.
class EventSource : protected EventListener {
 public:
  explicit EventSource(Dispatcher& dispatcher) : dispatcher_(&dispatcher) {}
  EventSource(const EventSource&) = delete;
  EventSource& operator=(const EventSource&) = delete;

  // Asks for a call of serve(), once however often it is asked meanwhile.
  void schedule();
  [[nodiscard]] bool is_scheduled() const { return next_ != this; }

 protected:
  ~EventSource() { stop(); }

  // `events` are poll()'s, since the last call. It may destroy this source.
  virtual void serve(std::uint32_t events) = 0;
  // One descriptor at a time. It costs nothing unless the events change.
  bool watch(int descriptor, std::uint32_t events);
  // Call it before the descriptor is closed.
  void unwatch();
  void stop();
  [[nodiscard]] std::uint32_t watched_events() const { return watched_events_; }
  [[nodiscard]] Dispatcher& dispatcher() const { return *dispatcher_; }

 private:
  friend class Dispatcher;

  void happened(std::uint32_t events) final;
  void unlink();

  Dispatcher* dispatcher_;
  EventSource* previous_ = this;
  EventSource* next_ = this;
  int descriptor_ = -1;
  std::uint32_t watched_events_ = 0;
  std::uint32_t events_ = 0;
};

// Calls a function at a time, on a signal, or when a descriptor is readable.
class Trigger final : public EventSource, private Timer {
 public:
  Trigger(Dispatcher& dispatcher, std::function<void()> action) : EventSource(dispatcher), action_(std::move(action)) {}
  ~Trigger();

  // Replaces any earlier time. A negative one is never.
  void after(double seconds);
  // Does nothing unless the host has granted signals.
  void on_signal(int number);
  bool on_readable(int descriptor, bool is_wanted = true) { return watch(descriptor, is_wanted ? POLLIN : 0); }
  using EventSource::unwatch;

 private:
  void serve(std::uint32_t /*events*/) override { action_(); }
  void expired() override { schedule(); }

  std::function<void()> action_;
  int signal_ = 0;
};

class Dispatcher {
 public:
  explicit Dispatcher(Vm& vm) : loop_(Loop::of(vm)), queue_(*this, nullptr), round_end_(*this, nullptr) {}

  [[nodiscard]] Vm& vm() const { return loop_.vm(); }
  [[nodiscard]] Loop& loop() const { return loop_; }

  // Waits for sources, and serves each once. False if the wait was cancelled, or the script is ending.
  bool turn(Deadline deadline = never);
  // Runs a new routine until it first waits.
  void run(Strand* routine) const {
    if (routine != nullptr) loop_.hand_over(*routine);
  }
  // As run(), and then leaves it a moment to finish. In Swoole, a handler that only reads a file is not overtaken.
  void run_ahead(Strand* routine) const;

 private:
  friend class EventSource;

  Loop& loop_;
  Trigger queue_;      // the head of a ring
  Trigger round_end_;  // in the ring during a round: what is behind it waits for the next
  WaitList sleeper_;
};

// As a process stops serving, the coroutines that are left get a few seconds, if anything can still wake them.
void wait_for_stragglers(Dispatcher& dispatcher, Deadline latest);

}  // namespace minphp::server
