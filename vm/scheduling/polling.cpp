// The part of Loop that runs strands for a host that must get its thread back.
//
// The host is the main script here. It takes a place in the run queue, and poll() returns when that comes up.
//
// Without a budget the host goes to the back, so each strand that is ready has one turn, and no turn is cut. The
// entry's time limit is for all of those turns, so the strand that happens to be running when it passes is not to
// blame. The host then moves to the front, and that strand gets overtime. Only if it uses that up too is it stopped.
//
// With a budget the strands that are ready move to a list of their own, `owed_`, from which one at a time is put in
// front of the host, for as long as there is time. So whatever else stands in front of the host has stepped aside in
// this turn, and all that stands behind it has been served. When the time is up, the running strand is cut at its next
// safe point, and the queue becomes: those still owed a turn, those served, and last those that were cut.
#include <algorithm>

#include "vm/scheduling/family.h"
#include "vm/scheduling/loop.h"
#include "vm/scheduling/switchboard.h"

namespace minphp {
namespace {

// A turn that has only just begun may include compiling, or a collection.
constexpr std::int64_t least_overtime = 10'000'000;
// A turn is not cut before it has had this long, so that a short one is never split for having begun late.
constexpr std::int64_t least_turn = 100'000;

}  // namespace

void Loop::open_poll(Deadline ends_at) {
  poll_ = {.is_open = true, .ends_at = ends_at};
  has_budget = ends_at != never;
  if (!has_budget) return;
  turns_until_poll_ = 0;
  vm_.limits.budget = std::min(vm_.limits.budget, Limits::timed_budget_period);
}

void Loop::close_poll() {
  // What is left of the entry, such as its chores, is not to blame either.
  if (poll_.overtime && !vm_.failed()) vm_.limits.time.restart();
  poll_ = {};
  has_budget = false;
}

void Loop::poll(Deadline ends_at) {
  if (vm_.failed()) return;
  poll_events(monotonic_nanoseconds());
  if (!ready_.empty()) {
    open_poll(ends_at);
    if (has_budget) {
      serve_within_budget();
    } else {
      step_back();
      switch_to(choose());
    }
    close_poll();
  }
  vm_.output.flush();
}

void Loop::serve_within_budget() {
  put_last_cut_behind();
  owed_.take_all_to_front(ready_);
  // One turn always begins, so that a budget that is too short still gets somewhere. The host's place can come up
  // early, when a script has turned preemption on.
  do {
    Strand& first = *owed_.first();
    round_seen_at_ = 0;
    step_aside();
    put_first(first, first.wake_reason_);
    switch_to(first);
  } while (!owed_.empty() && !vm_.failed() && monotonic_nanoseconds() < poll_.ends_at);
  ready_.take_all_to_front(owed_);
}

// Whatever has become ready since goes first. And a job gains nothing by having many strands that each fill a poll.
void Loop::put_last_cut_behind() {
  const Strand* cut = strands.find(std::exchange(last_cut_id_, 0));
  if (cut == nullptr) return;
  const Family* family = cut->family_;
  std::size_t unseen = family != nullptr ? family->strands_.size() : 1;
  if (unseen == strands.size()) return;
  WaitList others;
  others.take_all_to_front(ready_);
  for (Waiter* waiter = others.head_.previous; waiter != &others.head_ && unseen > 0;) {
    Waiter& each = *std::exchange(waiter, waiter->previous);
    if (family != nullptr ? each.strand->family_ != family : each.strand != cut) continue;
    each.unlink();
    ready_.push_front(each);
    --unseen;
  }
  ready_.take_all_to_front(others);
}

void Loop::finish_off(Family& family, double grace_seconds) {
  open_poll(deadline_after(std::max(grace_seconds, 0.0)));
  poll_.spared = &family;
  while (!vm_.failed()) {
    Strand* strand = family.ready_strand();
    if (strand == nullptr) break;
    hand_over(*strand, strand->is_interrupted() ? Wake::Failed : strand->wake_reason_);
  }
  close_poll();
  vm_.output.flush();
}

// In place of look_for_work(), for each turn. The host is in the queue, so that is not empty.
void Loop::look_at_poll() {
  turns_until_poll_ = 0;
  round_seen_at_ = 0;
  if (vm_.failed() || monotonic_nanoseconds() >= poll_.ends_at) {
    put_host_first();
  } else if (ready_.first() == &main_ && !owed_.empty()) {
    Waiter& next = owed_.first()->waiter_;
    next.unlink();
    ready_.push_front(next);
  }
}

void Loop::put_host_first() {
  if (!has_budget) return put_first(main_, Wake::Ready);
  while (ready_.first() != &main_) {
    Waiter& stepped_aside = ready_.first()->waiter_;
    stepped_aside.unlink();
    ready_.push_back(stepped_aside);
  }
}

bool Loop::is_past_budget(std::int64_t now) const {
  if (!has_budget || now < poll_.ends_at) return false;
  if (poll_.spared != nullptr) return poll_.spared != current_->family_;
  return round_seen_at_ != 0 && now - round_seen_at_ >= least_turn;
}

// The first half of a switch to the host.
void Loop::cut_turn() {
  last_cut_id_ = current_->id;
  step_back();
  put_host_first();
}

void Loop::cut_turn_keeping_stack() {
  if (!vm_.coroutines.switchboard->reserve_carrier()) {
    // The script could catch that Error, and keep the thread.
    vm_.take_failure();
    vm_.fatal("Too many coroutines are suspended inside built-in functions or destructors to put this one off");
    return;
  }
  const int blockers = std::exchange(vm_.coroutines.switch_blockers, 0);
  cut_turn();
  switch_to(main_);
  vm_.coroutines.switch_blockers += blockers;
}

bool Loop::forgives_lateness(std::int64_t now, double limit_seconds) {
  if (!poll_.is_open) return false;
  if (!poll_.overtime) {
    poll_.ends_at = 0;
    turns_until_poll_ = 0;
    const std::int64_t turn_so_far = turn_seen_at_ != 0 ? now - turn_seen_at_ : 0;
    poll_.overtime.emplace(std::max(nanoseconds_in(limit_seconds) - turn_so_far, least_overtime)).start(now);
  }
  return !poll_.overtime->is_over(now);
}

}  // namespace minphp
