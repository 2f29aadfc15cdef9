// Generator tasks. A task is a strand of the engine's loop, but has no coroutine of its own: a worker resumes one
// generator after another, and stays with a task only while that is blocked in the middle of a call.
#pragma once

#include <cstdint>
#include <memory>

#include "vm/sdk/objects.h"
#include "vm/sdk/scheduling.h"

namespace minphp::tasks {

class Task;

// What a task yields in order to wait: the state of a Minphp\Wait.
struct Request final : BuiltinState {
  void trace(Tracer& tracer) const override { tracer(subject); }

  Value subject;  // a stream, a Minphp\Task, or nothing for a sleep
  Readiness readiness = Readiness::Readable;
  double seconds = -1;
};

// The tasks of one Minphp\Scheduler.
class TaskSet final : public BuiltinState {
 public:
  explicit TaskSet(Vm& vm) : vm_(vm), unclaimed_(vm.heap) {}
  ~TaskSet() override;

  // One that a script made keeps its own id, and so cannot be found by it.
  void add(Task& task, bool has_id);
  // Null unless it has yet to end.
  [[nodiscard]] Task* find(std::int64_t id) const;
  // Until every task has ended, or one has thrown what nobody can join.
  void run();
  [[nodiscard]] bool is_running() const { return is_running_; }
  // Where the caller of run() writes, if it has an output buffer.
  [[nodiscard]] OutputFilter* output() const { return runner_context_ != nullptr ? runner_context_->output : nullptr; }

  void task_ended(Task& task);
  // The exception of a task that has ended has been joined, or now never can be.
  void settle(Task& task);

  void finalize(Vm& vm, Object& self);
  void trace(Tracer& tracer) const override;

 private:
  void pause();
  void add_failure(ObjectRef exception);
  void throw_failures();

  Vm& vm_;
  Array live_;  // of Task, by Task::key
  std::int64_t next_id_ = 0;
  std::int64_t last_spare_key_ = 0;
  HeapVector<Ref<Task>> unclaimed_;  // each has thrown, and may yet be joined
  FailureChain failures_;
  WaitList runner_;
  CallContext* runner_context_ = nullptr;
  bool is_running_ = false;
};

class Task final : public Managed, public Strand, private OutputFilter {
 public:
  Task(Vm& vm, ObjectRef generator);

  [[nodiscard]] Generator& generator() const { return generator_->state<Generator>(); }
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  [[nodiscard]] bool is_task() const override { return true; }
  [[nodiscard]] const Frame* top_frame() const override;
  void trace(Tracer& tracer) const override;

  // Runs the generator to its next yield, and gives what that yields.
  Value advance(Vm& vm);
  // Puts it in the loop, or takes it out. It keeps what it waits for.
  void schedule();
  void pause();
  // The running task's turn, in a worker whose own context is `spare`. False if it has blocked in a call, as
  // Generator::dispatch_from_here describes; finish_turn() is then still to come.
  bool take_turn(Vm& vm, std::unique_ptr<CallContext>& spare);
  void finish_turn(Vm& vm, std::unique_ptr<CallContext>& spare);
  void kill();

  // Its Minphp\Task, which is made only if a script asks for it.
  ObjectRef object(Vm& vm);

  std::int64_t task_id = 0;  // as the script knows it
  std::int64_t key = 0;      // in its set
  TaskSet* set = nullptr;    // null unless it is live or unclaimed there
  Object* handle = nullptr;
  Value send_value = nullptr;
  ObjectRef exception;  // that ended it
  bool is_claimed = false;
  std::size_t unclaimed_index = 0;

 private:
  Coroutine& obtain_coroutine() override;
  void discarded() override;
  void write(Vm& vm, std::string_view bytes) override;
  bool keep(std::string_view /*bytes*/) override { return false; }

  void enter_context(Vm& vm, std::unique_ptr<CallContext>& spare);
  void deliver_failure(Vm& vm);
  void conclude_wait(Vm& vm);
  void begin_wait(Vm& vm, ObjectRef request);
  bool enlist_for(Vm& vm, const Request& request);
  void end(Vm& vm);
  void leave();

  ObjectRef generator_;
  ObjectRef request_;  // what it waits for, or null
  Deadline wait_deadline_ = never;
  std::unique_ptr<CallContext> context_;
  bool has_started_ = false;
  bool has_ended_ = false;
  bool is_rewaiting_ = false;  // it was paused in a wait
};

// The state of a Minphp\Task.
struct TaskHandle final : BuiltinState {
  ~TaskHandle() override;
  void finalize(Vm& vm, Object& self);
  void trace(Tracer& tracer) const override { tracer(task); }

  Ref<Task> task;  // null until the constructor has run
};

// Null, with an Error, if its constructor has not run.
Task* task_of(Vm& vm, Object& handle);
ObjectRef make_request(Vm& vm, Value subject, double seconds, Readiness readiness = Readiness::Readable);
// A worker that is about to give the running task its turn.
Coroutine& start_worker(Vm& vm);

}  // namespace minphp::tasks
