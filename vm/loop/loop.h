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

#include "vm/builtins/call.h"
#include "vm/loop/strand.h"

namespace minphp {

class Reactor;

class Loop final : public ModuleState, private Preemptor {
 public:
  explicit Loop(Vm& vm);
  ~Loop() override;

  // Making it opens no descriptor.
  static Loop& of(Vm& vm) { return vm.preemptor != nullptr ? *existing(vm) : vm.state<Loop>(); }
  static Loop* existing(Vm& vm) { return static_cast<Loop*>(vm.preemptor); }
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
  Failed suspend(const Call& call, NativeFunction then, Deadline deadline = never);
  // Of the wait that has just ended. Pass deadline() on to wait again within the same time-out.
  [[nodiscard]] Wake wake_reason() const { return current_->wake_reason(); }
  [[nodiscard]] Deadline deadline() const { return current_->deadline(); }

  // Waking. The strand is waiting or idle.
  // It goes to the back of the queue.
  void wake(Strand& strand, Wake reason = Wake::Ready);
  // It runs at once, and the caller next, in the two styles of giving way.
  void hand_over(Strand& strand, Wake reason = Wake::Ready);
  Failed hand_over(const Call& call, NativeFunction then, Strand& strand, Wake reason = Wake::Ready);
  // Throws into the strand: where it waits, or else at its next wait or safe point.
  void interrupt(Strand& strand, ObjectRef throwable);

  // Running. An exit or a fatal error in any strand comes out of these, and out of any wait of the main script.
  // Waits until nothing else can ever run. False if strands are left in a deadlock, which has then been reported.
  bool run_to_end();
  // Never blocks: looks for events once, and gives each strand that is then ready a turn.
  void poll();
  // Whether any strand or timer is left.
  [[nodiscard]] bool has_work() const { return strands.size() > 0 || !timers.empty(); }
  // A host's own loop calls poll() when this is readable or at next_deadline(). It is -1, with an Error, if the
  // process is out of descriptors.
  int descriptor();
  [[nodiscard]] Deadline next_deadline() const { return ready_.empty() ? timers.earliest() : 0; }
  // Ends every other strand, running destructors but no finally block. Only the main script may call it.
  void abandon_strands();

  TimerQueue timers;
  StrandTable strands;

 private:
  Coroutine* preempt() override;
  void end_wait(Strand& strand);

  Vm& vm_;
  Strand* current_;
  WaitList ready_;
};

}  // namespace minphp
