// The engine's one scheduler. There is no scheduler coroutine: a strand that waits picks the next one itself, and
// sleeps in the operating system if there is none.
//
// Every wait has two steps. First say what can end it: enlist(), watch() from descriptors.h, Completion::enlist(), any
// number of them or none. Then, with no PHP code in between, give way in one of two styles:
//   wait(deadline)                       returns when the wait has ended, and keeps a native stack meanwhile
//   return suspend(call, then, deadline) keeps none. The built-in `then` finishes the call, and asks wake_reason().
//                                        It is skipped if the wait ends in a failure, so leave nothing to undo.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "vm/builtins/call.h"
#include "vm/engine/turn_keeper.h"
#include "vm/scheduling/grace.h"
#include "vm/scheduling/hooks.h"
#include "vm/scheduling/strand.h"

namespace minphp {

class Reactor;

// While an engine has this state, what it compiles is checked for races between strands.
struct DetectsRaces final : LastingState {};

class Loop final : public LastingState, private TurnKeeper {
 public:
  explicit Loop(Vm& vm);
  ~Loop() override;

  // Making it opens no descriptor.
  static Loop& of(Vm& vm) { return vm.coroutines.loop != nullptr ? *existing(vm) : vm.state<Loop>(); }
  static Loop* existing(const Vm& vm) { return static_cast<Loop*>(vm.coroutines.loop); }
  // Whether blocking the thread would hold up nothing else.
  static bool is_alone(Vm& vm);

  [[nodiscard]] Vm& vm() const { return vm_; }
  [[nodiscard]] Strand& current() const { return *current_; }

  // Waiting
  void enlist(WaitList& list);
  // Says that something outside the engine may end the coming wait, which is therefore no deadlock.
  void expect_outside();
  // Undoes the first step, for a strand that will not wait after all.
  void withdraw() { end_wait(*current_); }
  Wake wait(Deadline deadline = never);
  Failed suspend(const Call& call, BuiltinBody then, Deadline deadline = never);
  // Of the wait that has just ended. Pass deadline() on to wait again within the same time-out.
  [[nodiscard]] Wake wake_reason() const { return current_->wake_reason(); }
  [[nodiscard]] Deadline deadline() const { return current_->deadline(); }

  // Waking a strand that is waiting or idle
  // The strand goes to the back of the queue.
  void wake(Strand& strand, Wake reason = Wake::Ready);
  // The strand runs at once, and the caller next, in the two styles of giving way. The strand may also be ready.
  void hand_over(Strand& strand, Wake reason = Wake::Ready);
  Failed hand_over(const Call& call, BuiltinBody then, Strand& strand, Wake reason = Wake::Ready);
  // All of a list run at once, in order, and the caller after them.
  Failed hand_over(const Call& call, BuiltinBody then, WaitList& list, Wake reason);
  // Raises a failure in any strand: where it waits, or else at its next wait or safe point.
  void interrupt(Strand& strand, PendingFailure failure);
  void interrupt(Strand& strand, ObjectRef throwable) { interrupt(strand, {Failure::Exception, std::move(throwable)}); }

  // Running. An exit or a fatal error in any strand comes out of these, and out of any wait of the main script.
  // Waits until nothing else can ever run. False if strands are left in a deadlock, which has then been reported.
  bool run_to_end();
  // Never blocks: looks for events once, and gives each strand that is then ready a turn. With a deadline it cuts
  // the turn that is then in progress, and leaves the others for the next time.
  void poll(Deadline ends_at = never);
  // Whether that is what is running the strands, so that none may hold the thread.
  [[nodiscard]] bool is_on_budget() const { return has_budget; }
  // For the main script: gives turns to a family that has been cancelled, until none of its strands is ready.
  void finish_off(Family& family, double grace_seconds);
  // Whether any strand or timer is left.
  [[nodiscard]] bool has_work() const { return strands.size() > 0 || !timers.empty(); }
  // A host's own loop calls poll() when this is readable or at next_poll(). It is -1, with an Error, if the
  // process is out of descriptors.
  int descriptor();
  [[nodiscard]] Deadline next_deadline() const { return ready_.empty() ? timers.earliest() : 0; }
  // next_deadline(), or sooner if the descriptor may miss an event.
  [[nodiscard]] Deadline next_poll() const;
  // Ends every other strand and timer, running destructors but no finally block. Only the main script may call it.
  void abandon_strands();
  // In a child of fork(), for the main script: the other strands, the timers and the descriptors stay the parent's.
  // Nothing of theirs runs again here, not even a destructor.
  void start_afresh();
  // What scripts can see or set of a loop that has no work. By default, that of a new one.
  struct Snapshot {
    std::int64_t last_id = 0;
    std::size_t peak_strands = 0;
    std::int64_t time_slice = 0;
    std::optional<std::int64_t> hook_flags;
    bool reports_deadlocks = true;
    bool main_is_preemptible = true;
    Wake main_wake_reason = Wake::Ready;
  };
  [[nodiscard]] Snapshot snapshot() const;
  // Ends every strand and timer, as after a fatal error: no PHP code runs, not even a destructor. descriptor() stays.
  // Only the main script may call it, within a HostEntry.
  void return_to(const Snapshot& snapshot);
  // The script has ended by exit or an error, so what is left will be abandoned rather than run.
  void note_abrupt_end() { ended_abruptly_ = true; }
  void shut_down(Vm& vm, ShutdownPhase phase) override;
  // A call that was cut short takes with it the strands that it started, and theirs.
  void entry_ended(Vm& vm, EntryEnd end) override;
  // For states that hear of it after the loop: the Inherited::entry of that call.
  [[nodiscard]] std::uint32_t ended_entry() const { return main_.entry - 1; }
  void forked() override;
  // The engine calls it whenever its budget runs out. It may raise the running strand's interruption.
  void reach_safe_point();
  // Whether the running strand has used up its time slice or the poll's budget. If so, preempt() gives the coroutine to
  // run instead.
  [[nodiscard]] bool is_due_for_preemption() const { return (time_slice != 0 || has_budget) && must_give_way(); }
  Coroutine& preempt();

  // For the subclasses of Strand
  // What a strand or a timer that is made now inherits from the running strand.
  Inherited inherited() {
    vm_.housekeeping.has_leftovers = true;
    return {current_->is_main() ? vm_.diagnostics.main_error_handlers : current_->error_handlers, current_->entry};
  }
  // Gives it an id, unless it has one, and lists it in `strands` and in the family, which may be null.
  void enrol(Strand& strand, Family* family);
  // Takes it out of `strands`, its family, the queue and any wait.
  void remove(Strand& strand);
  // Removes one that is not running or suspended in a coroutine, for good.
  void discard(Strand& strand);
  // The second step of a wait, without giving way. False, with nothing to wait for, if it has failed.
  bool park(Deadline deadline);
  // Sends the running strand to the back of the queue, without giving way.
  void requeue() {
    current_->state_ = Strand::State::Ready;
    ready_.push_back(current_->waiter_);
    --turns_until_poll_;
  }
  // The strand whose turn is next, once there is one. It is the main script if a failure is ending that.
  Strand& next_in_line() {
    if (ready_.empty() || turns_until_poll_ <= 0) [[unlikely]] {
      look_for_work();
    }
    return *ready_.first();
  }
  // Starts the turn of a strand that is ready, without switching.
  void begin_turn(Strand& strand) {
    strand.waiter_.unlink();
    strand.state_ = Strand::State::Running;
    strand.is_woken_ = false;
    current_ = &strand;
    turn_seen_at_ = 0;
    ++vm_.coroutines.turn;
    if (strand.family_ != running_family_) [[unlikely]] {
      change_family(strand.family_);
    }
  }
  // The running strand's; but null while the loop sleeps.
  [[nodiscard]] Family* running_family() const { return running_family_; }
  void change_family(Family* next);
  // Starts the next turn, and gives the coroutine to switch to. A pending failure goes to the main script.
  Coroutine& pass_on();
  // Raises the strand's interruption, if it has one.
  bool raise_interruption(Strand& strand);

  // It may be another one after the host's call has ended, unless something was still waiting or listening.
  Reactor& reactor();
  [[nodiscard]] Reactor* reactor_if_any() const { return reactor_.get(); }
  [[nodiscard]] Strand& main_strand() { return main_; }
  [[nodiscard]] std::int64_t last_id() const { return last_id_; }
  [[nodiscard]] std::int64_t outside_wait_count() const { return outside_waits_; }

  TimerQueue timers;
  StrandTable strands;
  Hooks hooks;
  WaitList awaiting_threads;    // see Completion::enlist_for_thread
  std::int64_t time_slice = 0;  // nanoseconds after which a busy strand is preempted; 0 for never
  bool reports_deadlocks = true;

 private:
  friend class Family;

  // A host's poll that is in progress; see polling.cpp.
  struct Poll {
    bool is_open = false;
    Deadline ends_at = never;        // no turn begins after it
    const Family* spared = nullptr;  // its turns are not cut
    std::optional<Grace> overtime;
  };

  class MainStrand final : public Strand {
   public:
    using Strand::Strand;

   private:
    Coroutine& obtain_coroutine() override { return loop().vm().main_coroutine(); }
  };

  HandlerStack* strand_error_handlers() override { return current_->is_main() ? nullptr : &current_->error_handlers; }
  [[nodiscard]] SourcePosition strand_origin() const override { return current_->origin; }
  void end_wait(Strand& strand);
  void unschedule(Strand& strand);
  void put_first(Strand& strand, Wake reason);
  void step_aside();
  void step_back();
  [[nodiscard]] bool has_outstayed(std::int64_t now) const;
  Coroutine& resume(Strand& strand);
  Strand& choose();
  void switch_to(Strand& next);
  Failed suspend_for(const Call& call, BuiltinBody then, Strand& next);
  void undo_switch(Strand& stayed, Coroutine& refused);
  void look_for_work();
  void poll_events(std::int64_t now);
  void sleep_until_event();
  void resolve_stall();
  bool report_new_deadlock();
  void watch_for_quit();
  void abandon(Failure failure, std::optional<std::uint32_t> entry);
  [[nodiscard]] bool must_give_way() const;

  // polling.cpp
  void open_poll(Deadline ends_at);
  void close_poll();
  void serve_within_budget();
  void put_last_cut_behind();
  void look_at_poll();
  void put_host_first();
  [[nodiscard]] bool is_past_budget(std::int64_t now) const;
  void cut_turn();
  void cut_turn_keeping_stack();
  bool forgives_lateness(std::int64_t now, double limit_seconds) override;

  // family.cpp
  static void join_family(Strand& strand, Family& family);
  void leave_family(Strand& strand);
  void unwind_strand(Strand& strand, Failure failure);
  bool refuses_wait(Strand& strand);
  bool family_is_out_of_time(std::int64_t now) override;
  void stop_family_for_time() override;
  bool stop_family_for_steps() override;

  Vm& vm_;
  WaitList ready_;
  MainStrand main_{*this};
  Strand* current_ = &main_;
  Family* running_family_ = nullptr;
  std::int32_t turns_until_poll_ = 1;
  std::int32_t poll_period_ = 1;  // in turns; it adapts to their length
  std::int64_t last_id_ = 0;
  std::int64_t outside_waits_ = 0;
  std::int64_t last_period_at_ = 0;
  std::int64_t last_poll_at_ = 0;
  std::int64_t turn_seen_at_ = 0;   // the first safe point of this turn
  std::int64_t round_seen_at_ = 0;  // the first safe point since the queue last moved on
  WaitList awaiting_end_;
  Poll poll_;
  WaitList owed_;                 // those that are ready, and have yet to have their turn in a poll with a budget
  std::int64_t last_cut_id_ = 0;  // of the strand whose turn the last such poll has cut
  std::unique_ptr<Reactor> reactor_;
  bool is_watching_quit_ = false;
  bool ended_abruptly_ = false;
};

}  // namespace minphp
