// Family, and the part of Loop that serves it.
#include "vm/scheduling/family.h"

#include <algorithm>
#include <ranges>

#include "lang/values/numbers.h"
#include "vm/scheduling/between_turns.h"
#include "vm/scheduling/routine.h"

namespace minphp {

void Family::set_limits(double seconds, std::int64_t steps) {
  const BetweenTurns between(loop_);
  time_limit_ = seconds;
  time_left_ = nanoseconds_in(seconds);
  limits_steps_ = steps > 0;
  steps_ = {.left = steps, .for_each_entry = steps, .is_counted = true};
}

void Family::add(Strand& strand) {
  if (strands_.empty()) self_ = shared_from_this();
  strand.family_ = this;
  strand.place_in_family_ = static_cast<std::uint32_t>(strands_.size());
  strands_.push_back(&strand);
  if (is_ending()) loop_.unwind_strand(strand, failure());
}

void Family::remove(Strand& strand) {
  strands_.back()->place_in_family_ = strand.place_in_family_;
  strands_[strand.place_in_family_] = strands_.back();
  strands_.pop_back();
  strand.family_ = nullptr;
  if (strands_.empty()) const std::shared_ptr<Family> last_owner = std::move(self_);
}

// From the back, so that a strand usually ends before the one that has started it.
Strand* Family::ready_strand() const {
  for (Strand* strand : strands_ | std::views::reverse) {
    if (strand->state() == Strand::State::Ready) return strand;
  }
  return nullptr;
}

void Family::drop_timers() {
  while (!timers_.empty()) {
    Timer& timer = *timers_.extract(timers_.begin()).mapped();
    loop_.timers.disarm(timer);
    timer.dropped();
  }
}

void Family::begin_running() {
  Vm& vm = loop_.vm();
  if (limits_steps_) std::swap(steps_, vm.limits.steps);
  if (time_limit_ == 0 && !is_ending()) return;
  loop_.times_family = true;
  running_since_ = monotonic_nanoseconds();
  vm.limits.budget = std::min(vm.limits.budget, Limits::timed_budget_period);
  // Short turns might never hold a safe point, and that is also where a strand that was not waiting meets the failure.
  if (time_left_ <= 0 || is_ending()) vm.limits.end_budget();
  if (!is_ending()) return;
  if (is_stopped_) {
    engine_runs_destructors_ = std::exchange(vm.destructors.are_enabled, false);
    vm.diagnostics.fatal_error = *verdict_;
  } else {
    grace_.start(running_since_);
  }
}

void Family::cease_running() {
  Vm& vm = loop_.vm();
  if (limits_steps_) std::swap(steps_, vm.limits.steps);
  if (!std::exchange(loop_.times_family, false)) return;
  const std::int64_t now = monotonic_nanoseconds();
  time_left_ -= now - running_since_;
  if (is_stopped_) {
    vm.destructors.are_enabled = engine_runs_destructors_;
  } else if (is_ending()) {
    grace_.pause(now);
  }
}

bool Family::is_out_of_time(std::int64_t now) const {
  if (is_ending()) return is_stopped_ || grace_.is_over(now);
  return now - running_since_ >= time_left_;
}

void Family::note_cause(Cause cause, std::string message) {
  const SourcePosition position = loop_.running_family() == this ? loop_.vm().position() : SourcePosition();
  const BetweenTurns between(loop_);
  verdict_ = std::make_unique<Diagnostic>(
      Diagnostic{level::error, std::move(message), std::string(position.file), position.line});
  cause_ = cause;
}

void Family::cancel(double grace_seconds) {
  if (is_ending()) {
    if (!(grace_seconds > 0) && !is_stopped_) unwind_strands(true);
    return;
  }
  grace_ = Grace(nanoseconds_in(grace_seconds));
  note_cause(Cause::Cancelled, "The job was cancelled");
  // Dropping a timer can run destructors, which must be under the grace too. So it takes a strand.
  if (strands_.empty() && !timers_.empty()) loop_.wake(make_routine_in(this, loop_.vm(), {}));
  unwind_strands(!(grace_seconds > 0));
}

void Family::stop_at_limit(Cause cause, std::string message) {
  loop_.vm().settle();
  if (!is_ending()) {
    note_cause(cause, std::move(message));
    passed_limit();
  }
  unwind_strands(true);
}

void Family::unwind_strands(bool is_stopped) {
  Vm& vm = loop_.vm();
  {
    const BetweenTurns between(loop_);
    is_stopped_ = is_stopped;
  }
  // The failures that these replace may hold objects.
  const PostponedDestructors postponed(vm.destructors);
  for (Strand* strand : strands_ | std::views::reverse) loop_.unwind_strand(*strand, failure());
  if (loop_.running_family() == this) loop_.raise_interruption(loop_.current());
}

[[gnu::noinline]] void Loop::change_family(Family* next) {
  if (running_family_ != nullptr) running_family_->cease_running();
  running_family_ = next;
  if (next != nullptr) next->begin_running();
}

[[gnu::noinline]] void Loop::join_family(Strand& strand, Family& family) { family.add(strand); }

[[gnu::noinline]] void Loop::leave_family(Strand& strand) {
  Family& family = *strand.family_;
  if (family.is_ending()) {
    const bool is_its_own = vm_.failures.kind == Failure::Unwind || vm_.failures.kind == family.failure();
    if (&strand == current_ && is_its_own) vm_.take_failure();
    // A task that has only been paused may be run again, by a strand that a fatal error must not reach.
    if (strand.is_interrupted()) strand.extras_->interruption.kind = Failure::Unwind;
  }
  if (&strand == current_) change_family(nullptr);
  family.remove(strand);
}

void Loop::unwind_strand(Strand& strand, Failure failure) {
  strand.extras().interruption = {failure, nullptr};
  if (strand.is_shielded) return;
  if (strand.state_ == Strand::State::Waiting) wake(strand);
  if (strand.state_ == Strand::State::Ready) strand.wake_reason_ = Wake::Failed;
}

[[gnu::noinline]] bool Loop::refuses_wait(Strand& strand) {
  if (raise_interruption(strand)) return true;
  if (!strand.is_ending() || strand.is_shielded) return false;
  vm_.restore_failure({strand.family_->failure(), nullptr});
  return true;
}

bool Loop::family_is_out_of_time(std::int64_t now) { return times_family && running_family_->is_out_of_time(now); }

void Loop::stop_family_for_time() {
  const double seconds = running_family_->time_limit_;
  running_family_->stop_at_limit(Family::Cause::OutOfTime, concat("Maximum execution time of ", FloatText(seconds),
                                                                  seconds == 1 ? " second" : " seconds", " exceeded"));
}

bool Loop::stop_family_for_steps() {
  if (running_family_ == nullptr || !running_family_->limits_steps_) return false;
  running_family_->stop_at_limit(Family::Cause::OutOfSteps,
                                 concat("Maximum of ", vm_.limits.steps.for_each_entry, " steps exceeded"));
  return true;
}

bool Strand::is_ending() const { return family_ != nullptr && family_->is_ending(); }

}  // namespace minphp
