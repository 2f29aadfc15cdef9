// Families
//
// A host's job is one strand, but it may start others, and set timers that start more. All of those are its family,
// which is what the host limits and cancels. A strand joins the family of whichever strand puts it in the loop, and
// leaves when it is taken out. Strands that no job has started have none.
//
// The loop tells a family when its strands begin and cease to run. That is when it reads the clock, and swaps its own
// count of steps for the entry's, so a family without limits costs next to nothing.
//
// A family ends in one of two ways, and each of its strands then unwinds in its next turn:
// - Cancelled: as Failure::Unwind, so finally blocks and destructors run. Those could go on for ever, or swallow the
//   failure, so from then on each wait unwinds again, a new strand never begins, and the family has only a Grace.
// - Stopped: by a limit or the end of that grace, as Failure::Fatal, so no PHP code runs. Unlike any other fatal error,
//   this one goes no further than the strand.
#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <map>
#include <memory>

#include "vm/engine/vm.h"
#include "vm/scheduling/grace.h"
#include "vm/scheduling/timers.h"

namespace minphp {

class Loop;
class Strand;

// A shared_ptr must own it. Its strands keep it alive.
class Family : public std::enable_shared_from_this<Family> {
 public:
  // Why it is ending. The first cause stays.
  enum class Cause : std::uint8_t { None, Cancelled, OutOfTime, OutOfSteps };

  explicit Family(Loop& loop) : loop_(loop) {}
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  virtual ~Family() = default;

  // From now on. 0 is no limit.
  void set_limits(double seconds, std::int64_t steps);
  // It runs no PHP code, and raises the failure at once in a strand that is running. With no grace it stops the family.
  void cancel(double grace_seconds);

  [[nodiscard]] Cause cause() const { return cause_; }
  [[nodiscard]] bool is_ending() const { return cause_ != Cause::None; }
  // The cause in words, and where it struck.
  [[nodiscard]] const Diagnostic& verdict() const { return *verdict_; }
  [[nodiscard]] bool is_empty() const { return strands_.empty() && timers_.empty(); }

  // A timer that outlives the strand that has set it. Those of an ending family are dropped, in the order of their ids.
  void add_timer(std::int64_t id, Timer& timer) { timers_.emplace(id, &timer); }
  void remove_timer(std::int64_t id) { timers_.erase(id); }
  // It can run destructors.
  void drop_timers();

 protected:
  // The family has passed a limit, and is about to be stopped.
  virtual void passed_limit() {}

 private:
  friend class Loop;

  void add(Strand& strand);
  // It may destroy the family.
  void remove(Strand& strand);
  [[nodiscard]] Strand* ready_strand() const;

  void begin_running();
  void cease_running();
  [[nodiscard]] bool is_out_of_time(std::int64_t now) const;
  void note_cause(Cause cause, std::string message);
  void stop_at_limit(Cause cause, std::string message);
  void unwind_strands(bool is_stopped);
  [[nodiscard]] Failure failure() const { return is_stopped_ ? Failure::Fatal : Failure::Unwind; }

  Loop& loop_;
  absl::InlinedVector<Strand*, 2> strands_;
  std::map<std::int64_t, Timer*> timers_;
  std::shared_ptr<Family> self_;  // while it has strands

  double time_limit_ = 0;
  std::int64_t time_left_ = 0;  // in nanoseconds, as of running_since_
  std::int64_t running_since_ = 0;
  bool limits_steps_ = false;
  StepLimit steps_;  // while it runs, the entry's

  Cause cause_ = Cause::None;
  bool is_stopped_ = false;
  bool engine_runs_destructors_ = true;  // for after the turn of a stopped strand
  std::unique_ptr<Diagnostic> verdict_;
  Grace grace_;
};

}  // namespace minphp
