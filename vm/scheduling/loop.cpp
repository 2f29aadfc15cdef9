// The part of Loop that waits for events, preempts, and ends the script.
#include "vm/scheduling/loop.h"

#include <algorithm>

#include "vm/scheduling/reactor.h"
#include "vm/scheduling/stack_reports.h"
#include "vm/scheduling/switchboard.h"

namespace minphp {
namespace {

constexpr std::int64_t millisecond = 1'000'000;
// Vm::interrupted is only a flag and a signal only a count, so no sleep may be longer than they can wait to be seen.
constexpr std::int64_t longest_sleep = 50 * millisecond;
// While strands are always ready, events are looked for about this often.
constexpr std::int64_t busy_poll_interval = 50'000;
constexpr std::int32_t longest_poll_period = 64;

}  // namespace

Loop::Loop(Vm& vm) : timers(vm.heap), strands(vm.heap), vm_(vm) {
  main_.id = Strand::main_id;
  main_.state_ = Strand::State::Running;
  vm.coroutines.loop = this;
}

Loop::~Loop() {
  vm_.coroutines.loop = nullptr;
  std::vector<Strand*> left;
  for (const std::int64_t id : strands.ids()) left.push_back(strands.find(id));
  for (Strand* strand : left) remove(*strand);
  unschedule(main_);
  timers.disarm_all();
  for (Strand* strand : left) strand->torn_down();
  reactor_.reset();
}

bool Loop::is_alone(Vm& vm) {
  const Loop* loop = existing(vm);
  return loop == nullptr || !loop->has_work();
}

Reactor& Loop::reactor() {
  if (!reactor_) reactor_ = std::make_unique<Reactor>(*this);
  vm_.housekeeping.has_leftovers = true;
  return *reactor_;
}

int Loop::descriptor() {
  const int set = reactor().lend_descriptor();
  if (set < 0) throw_reactor_error(vm_);
  return set;
}

Deadline Loop::next_poll() const {
  if (!reactor_ || !reactor_->needs_polling()) return next_deadline();
  return std::min(next_deadline(), last_poll_at_ + longest_sleep);
}

void Loop::look_for_work() {
  if (poll_.ends_at != never) return look_at_poll();
  if (!ready_.empty() && (outside_waits_ > 0 || !timers.empty())) {
    const std::int64_t now = monotonic_nanoseconds();
    const bool turns_are_short = now - std::exchange(last_period_at_, now) < busy_poll_interval;
    poll_period_ = turns_are_short ? std::min(poll_period_ * 2, longest_poll_period) : 1;
    if (now - last_poll_at_ >= busy_poll_interval) poll_events(now);
  }
  while (ready_.empty() && !vm_.failed()) {
    change_family(nullptr);  // The wait is not its running time.
    if (outside_waits_ > 0 || !timers.empty()) {
      sleep_until_event();
    } else {
      resolve_stall();
    }
  }
  if (vm_.failed()) put_first(main_, Wake::Ready);
  turns_until_poll_ = outside_waits_ > 0 || !timers.empty() ? poll_period_ : longest_poll_period;
  round_seen_at_ = 0;
}

void Loop::poll_events(std::int64_t now) {
  last_poll_at_ = now;
  if (reactor_) reactor().poll(0, ready_.empty());
  timers.expire_until(now);
}

void Loop::sleep_until_event() {
  vm_.output.flush();
  if (vm_.failed()) return;
  watch_for_quit();
  const Deadline limit = vm_.limits.time.deadline();
  std::int64_t now = monotonic_nanoseconds();
  const std::int64_t span = std::clamp<std::int64_t>(std::min(timers.earliest(), limit) - now, 0, longest_sleep);
  reactor().poll(span, true);
  now = last_poll_at_ = monotonic_nanoseconds();
  timers.expire_until(now);
  if (now >= limit || vm_.limits.interrupted) vm_.limits.check();
}

// Nothing is ready, and nothing outside can change that.
void Loop::resolve_stall() {
  if (Strand* waiter = awaiting_end_.last()) {
    wake(*waiter);
    return;
  }
  std::vector<const Strand*> asleep;
  for (const std::int64_t id : strands.ids()) asleep.push_back(strands.find(id));
  asleep.push_back(&main_);
  const SourcePosition position = position_of(main_);
  vm_.raise_at(level::error, "The main script is in a deadlock\n" + describe_deadlock(asleep) + "  waiting", position);
}

bool Loop::report_new_deadlock() {
  if (!reports_deadlocks) return false;
  std::vector<const Strand*> asleep;
  for (const std::int64_t id : strands.ids()) {
    Strand& strand = *strands.find(id);
    if (!std::exchange(strand.is_reported_, true)) asleep.push_back(&strand);
  }
  if (asleep.empty()) return false;
  show_report(vm_, level::error, describe_deadlock(asleep), position_of(*asleep.front()));
  if (vm_.failures.exit_status == 0) vm_.failures.exit_status = 255;
  return true;
}

bool Loop::run_to_end() {
  ++current_->joins;
  if (!has_work()) return true;
  enlist(awaiting_end_);
  if (wait() != Wake::Ready) return false;
  // Those that are left may be waiting for the caller, unless that is the main script.
  return !current_->is_main() || !report_new_deadlock();
}

void Loop::watch_for_quit() {
  if (is_watching_quit_ || strands.size() == 0 || !vm_.system.grants().signals) return;
  is_watching_quit_ = true;
  reactor().signals.report_stacks_on_quit(true);
}

void Loop::reach_safe_point() {
  if (!has_work() || current_->state_ != Strand::State::Running) return;
  const std::int64_t now = monotonic_nanoseconds();
  if (turn_seen_at_ == 0) turn_seen_at_ = now;
  if (round_seen_at_ == 0) round_seen_at_ = now;
  if (now - round_seen_at_ >= longest_sleep) watch_for_quit();
  // A strand that is between the two steps of a wait reaches no safe point, so none can be woken too early.
  if (now - last_poll_at_ >= millisecond) {
    last_poll_at_ = now;
    // An event or another strand may change whatever compiled code has kept in registers.
    vm_.settle();
    if (reactor_) reactor_->poll(0, false);
    timers.expire_until(now);
  }
  if (vm_.failed() || raise_interruption(*current_) || (!is_past_budget(now) && !has_outstayed(now))) return;
  vm_.settle();
  // preempt() is not asked beneath a built-in, as in a task, so there the native stack is kept.
  if (vm_.coroutines.switchboard->has_no_native_frames()) return;
  if (is_past_budget(now)) {
    cut_turn_keeping_stack();
  } else if (!vm_.collector.running) {
    step_back();
    switch_to(*ready_.first());
  }
}

bool Loop::has_outstayed(std::int64_t now) const {
  if (time_slice == 0 || ready_.empty() || turn_seen_at_ == 0 || !current_->is_preemptible) return false;
  // Strands that keep handing over to each other have short turns, but starve the rest all the same.
  return now - turn_seen_at_ >= time_slice || now - round_seen_at_ >= 2 * time_slice;
}

void Loop::step_back() {
  current_->coroutine_ = &vm_.coroutine();
  current_->wake_reason_ = Wake::Ready;
  requeue();
  round_seen_at_ = 0;
}

bool Loop::must_give_way() const {
  const std::int64_t now = monotonic_nanoseconds();
  return is_past_budget(now) || (has_outstayed(now) && vm_.coroutines.switch_blockers == 0);
}

Coroutine& Loop::preempt() {
  if (is_past_budget(monotonic_nanoseconds())) {
    cut_turn();
  } else {
    step_back();
  }
  return resume(*ready_.first());
}

// Unwinds with `failure` the strands that come from one entry, or else all.
void Loop::abandon(Failure failure, std::optional<std::uint32_t> entry) {
  PendingFailure earlier = vm_.take_failure();
  const int exit_status = vm_.failures.exit_status;
  // A destructor may start more.
  for (bool goes_on = true; goes_on && !vm_.failed();) {
    std::vector<std::int64_t> ids = strands.ids();
    if (entry) std::erase_if(ids, [&](std::int64_t id) { return strands.find(id)->entry != *entry; });
    goes_on = !ids.empty();
    for (const std::int64_t id : ids) unschedule(*strands.find(id));
    for (const std::int64_t id : ids) {
      Strand* strand = strands.find(id);
      if (strand == nullptr) continue;
      if (!strand->is_in_coroutine()) {
        discard(*strand);
      } else if (vm_.coroutines.switchboard->reserve_carrier()) {
        vm_.restore_failure({failure, nullptr});
        hand_over(*strand);
      } else {
        // It never runs again, and goes with the engine. That is no deadlock.
        goes_on = false;
        strand->is_reported_ = true;
      }
      if (vm_.failures.kind != Failure::Fatal || failure == Failure::Fatal) vm_.take_failure();
    }
  }
  vm_.failures.exit_status = exit_status;
  vm_.restore_failure(std::move(earlier));
}

void Loop::abandon_strands() {
  abandon(Failure::Exit, std::nullopt);
  timers.disarm_all();
}

Loop::Snapshot Loop::snapshot() const {
  return {.last_id = last_id_,
          .peak_strands = strands.peak_size(),
          .time_slice = time_slice,
          .hook_flags = hooks.chosen,
          .reports_deadlocks = reports_deadlocks,
          .main_is_preemptible = main_.is_preemptible,
          .main_wake_reason = main_.wake_reason_};
}

void Loop::return_to(const Snapshot& snapshot) {
  assert(current_ == &main_ && "only the main script can unwind the others");
  const bool ran_destructors = std::exchange(vm_.destructors.are_enabled, false);
  if (has_work()) {
    std::optional<Diagnostic> earlier = std::exchange(
        vm_.diagnostics.fatal_error, Diagnostic{level::error, "The engine has gone back to a checkpoint"});
    abandon(Failure::Fatal, std::nullopt);
    timers.drop_all();
    vm_.diagnostics.fatal_error = std::move(earlier);
  }
  main_.extras_.reset();
  vm_.destructors.are_enabled = ran_destructors;
  // A strand that could not be unwound, for want of a native stack, still has its id.
  if (strands.size() == 0) last_id_ = snapshot.last_id;
  strands.set_peak_size(snapshot.peak_strands);
  time_slice = snapshot.time_slice;
  hooks.chosen = snapshot.hook_flags;
  reports_deadlocks = snapshot.reports_deadlocks;
  main_.is_preemptible = snapshot.main_is_preemptible;
  main_.wake_reason_ = snapshot.main_wake_reason;
  last_cut_id_ = 0;
  ended_abruptly_ = false;
}

void Loop::entry_ended(Vm& /*vm*/, EntryEnd end) {
  if (end != EntryEnd::Returned) abandon(end == EntryEnd::Exited ? Failure::Exit : Failure::Fatal, main_.entry);
  ++main_.entry;
  is_watching_quit_ = false;
  if (reactor_ && !reactor_->rest() && outside_waits_ == 0) reactor_.reset();
}

void Loop::forked() {
  if (reactor_) reactor_->renew();
  awaiting_threads.wake_all(Wake::Closed);
}

void Loop::start_afresh() {
  for (const std::int64_t id : strands.ids()) remove(*strands.find(id));
  timers.disarm_all();
  reactor_.reset();
  is_watching_quit_ = false;
  vm_.notice_fork();
}

// Shutdown functions and destructors may start coroutines too, so every phase ends those that are left.
void Loop::shut_down(Vm& vm, ShutdownPhase /*phase*/) {
  if (!ended_abruptly_) run_to_end();
  if (vm.failures.kind == Failure::Fatal) return;
  abandon_strands();
  ended_abruptly_ = false;
}

}  // namespace minphp
