#include "stdlib/concurrency/scheduler/task.h"

#include <poll.h>

#include "stdlib/concurrency/scheduler/exceptions.h"
#include "stdlib/io/stream.h"

namespace minphp::tasks {
namespace {

bool is_untouched(const CallContext& context) { return context.states.size() == 0 && !context.last_error; }

// A socket can nearly always take more, and asking costs less than watching and then not watching.
bool is_writable_now(int descriptor) {
  pollfd probe{.fd = descriptor, .events = POLLOUT};
  return poll(&probe, 1, 0) > 0;
}

// The Minphp\Wait that a yielded object stands for, or null.
ObjectRef request_for(Vm& vm, Object& yielded) {
  if (state_if<Request>(yielded) != nullptr) return ObjectRef(&yielded);
  if (state_if<TaskHandle>(yielded) != nullptr) return make_request(vm, ObjectRef(&yielded), -1);
  return nullptr;
}

}  // namespace

Task::Task(Vm& vm, ObjectRef generator) : Strand(Loop::of(vm)), generator_(std::move(generator)) {
  parent_id = loop().current().id;
  origin = vm.position();
  inherit(loop().inherited());
}

const Frame* Task::top_frame() const {
  if (state() == State::Running || is_in_coroutine()) return Strand::top_frame();
  if (!generator_ || generator().is_finished()) return nullptr;
  // A suspended generator's frame still points to whatever last resumed it.
  Generator& suspended = generator().innermost();
  if (suspended.status != Generator::Status::Running) suspended.frame().caller = nullptr;
  return &suspended.frame();
}

void Task::trace(Tracer& tracer) const {
  tracer(generator_);
  tracer(request_);
  tracer(send_value);
  tracer(exception);
  error_handlers.trace(tracer);
}

ObjectRef Task::object(Vm& vm) {
  if (handle != nullptr) return ObjectRef(handle);
  ObjectRef made = instantiate(vm, "Minphp\\Task");
  if (!made) return nullptr;
  made->state<TaskHandle>().task = Ref<Task>(this);
  handle = made.get();
  return made;
}

Value Task::advance(Vm& vm) {
  if (!std::exchange(has_started_, true)) return generator().current(vm);
  return generator().send(vm, std::exchange(send_value, nullptr));
}

void Task::schedule() {
  if (state() != State::Idle) return;
  if (started_at == 0) started_at = monotonic_nanoseconds();
  loop().enrol(*this, loop().running_family());
  loop().wake(*this);
}

void Task::pause() {
  if (state() == State::Running || is_in_coroutine()) return;
  // One that has been woken will find out again why.
  is_rewaiting_ = static_cast<bool>(request_);
  loop().remove(*this);
}

Coroutine& Task::obtain_coroutine() { return start_worker(loop().vm()); }

void Task::discarded() { is_rewaiting_ = static_cast<bool>(request_); }

void Task::write(Vm& vm, std::string_view bytes) {
  OutputFilter* outer = set != nullptr ? set->output() : nullptr;
  if (outer != nullptr) {
    outer->write(vm, bytes);
  } else {
    vm.output.write_unfiltered(bytes);
  }
}

// Few tasks need a context of their own, so a task borrows the worker's, and keeps that only if it has used it.
void Task::enter_context(Vm& vm, std::unique_ptr<CallContext>& spare) {
  if (!context_ && set != nullptr && set->output() != nullptr) context_ = std::make_unique<CallContext>();
  if (context_ && context_->output == nullptr) context_->output = this;
  vm.coroutine().share_context(context_ ? context_.get() : spare.get());
}

bool Task::take_turn(Vm& vm, std::unique_ptr<CallContext>& spare) {
  enter_context(vm, spare);
  if (request_ || is_interrupted()) {
    if (is_rewaiting_ && !is_interrupted()) {
      begin_wait(vm, std::move(request_));
      return true;
    }
    is_rewaiting_ = false;
    if (!loop().raise_interruption(*this)) conclude_wait(vm);
    request_ = nullptr;
  }
  const bool is_first_turn = !std::exchange(has_started_, true);
  if (vm.failed()) [[unlikely]] {
    deliver_failure(vm);
  } else if (!is_first_turn || generator().status == Generator::Status::Unstarted) {
    generator().dispatch_from_here(vm, is_first_turn ? nullptr : std::exchange(send_value, nullptr));
    if (vm.coroutines.switch_target != nullptr) return false;
  }
  finish_turn(vm, spare);
  return true;
}

void Task::finish_turn(Vm& vm, std::unique_ptr<CallContext>& spare) {
  if (!context_ && !is_untouched(*spare)) [[unlikely]] {
    context_ = std::exchange(spare, std::make_unique<CallContext>());
  }
  if (vm.failed() || generator().is_finished() || set == nullptr) [[unlikely]] {
    if (vm.failed() || generator().is_finished()) end(vm);
    leave();
    if (!is_untouched(*spare)) *spare = {};
    return;
  }
  // Its job has been cancelled, and a finally block has yielded.
  if (extras_if_any() != nullptr && is_ending() && !is_interrupted())
    extras().interruption = {Failure::Unwind, nullptr};
  // Anything but an object only gives way, as in the tutorials.
  if (const Value& yielded = generator().source().value.dereferenced(); yielded.is_object()) {
    begin_wait(vm, request_for(vm, yielded.as_object()));
  } else {
    loop().requeue();
  }
  if (set == nullptr || !set->is_running()) [[unlikely]] {
    pause();
  }
}

// Raises what is pending at the yield where the generator is.
void Task::deliver_failure(Vm& vm) {
  if (vm.failures.kind == Failure::Exception) {
    generator().throw_into(vm, vm.take_failure().exception);
  } else if (vm.failures.kind == Failure::Unwind) {
    vm.take_failure();
    generator().finalize(vm, *generator_);
    vm.restore_failure({Failure::Unwind, nullptr});
  }
}

// Sets what the yield gives, or throws what it throws.
void Task::conclude_wait(Vm& vm) {
  const Value& subject = request_->state<Request>().subject;
  if (subject.is_resource()) {
    send_value = wake_reason() == Wake::Ready && !subject.as_resource().is_closed();
    return;
  }
  if (!subject.is_object()) {
    send_value = wake_reason() != Wake::Cancelled;
    return;
  }
  ++joins;
  Task& joined = *subject.as_object().state<TaskHandle>().task;
  if (joined.exception) {
    joined.is_claimed = true;
    if (joined.set != nullptr) joined.set->settle(joined);
    vm.throw_object(joined.exception);
  } else if (joined.has_ended_) {
    send_value = joined.generator().result.is_undefined() ? nullptr : joined.generator().result;
  } else if (wake_reason() == Wake::TimedOut) {
    vm.throw_object(
        make_exception(swoole::timeout_exception, concat("Task ", joined.task_id, " has not ended in time")));
  } else {
    vm.throw_object(make_exception(swoole::canceled_exception, "The wait for a task was canceled"));
  }
}

void Task::begin_wait(Vm& vm, ObjectRef request) {
  request_ = std::move(request);
  if (request_ && !std::exchange(is_rewaiting_, false))
    wait_deadline_ = deadline_after(request_->state<Request>().seconds);
  if (request_ && !vm.failed() && !is_interrupted() && enlist_for(vm, request_->state<Request>())) {
    loop().park(wait_deadline_);
    return;
  }
  // The error comes out of the yield, in the task's next turn.
  if (vm.failures.kind == Failure::Exception) extras().interruption = vm.take_failure();
  loop().wake(*this);
}

// False if there is nothing to wait for.
bool Task::enlist_for(Vm& vm, const Request& request) {
  if (request.subject.is_resource()) {
    const Stream* stream = as_stream(request.subject);
    if (stream == nullptr || stream->descriptor() < 0) return false;
    const bool is_ready =
        request.readiness == Readiness::Readable ? stream->has_buffered_data() : is_writable_now(stream->descriptor());
    return !is_ready && watch(vm, stream->descriptor(), request.readiness);
  }
  if (!request.subject.is_object()) return true;
  Task* joined = task_of(vm, request.subject.as_object());
  if (joined == this) vm.throw_error("A task cannot join itself");
  if (vm.failed() || joined->has_ended_) return false;
  if (joined->set == nullptr && set != nullptr) set->add(*joined, true);
  loop().enlist(joined->extras().joiners);
  return true;
}

void Task::end(Vm& vm) {
  const bool was_killed = vm.failures.kind == Failure::Unwind;
  if (was_killed) vm.take_failure();
  run_deferred(vm.failed() ? Value() : generator().result);
  clean_up();
  if (vm.failures.kind == Failure::Exception) {
    exception = vm.take_failure().exception;
  } else if (was_killed && !vm.failed()) {
    // Only those who join it are told.
    exception = make_exception(swoole::canceled_exception, concat("Task ", task_id, " was killed"));
    is_claimed = true;
  }
  has_ended_ = true;
  if (set != nullptr) set->task_ended(*this);
}

// If only the worker holds it, its values go now, while it is still a strand that destructors can run as.
void Task::leave() {
  if (is_unique()) {
    send_value = nullptr;
    exception = nullptr;
    generator_ = nullptr;
  }
  loop().remove(*this);
}

void Task::kill() {
  Loop& own_loop = loop();
  own_loop.interrupt(*this, {Failure::Unwind, nullptr});
  if (state() == State::Running) {
    own_loop.raise_interruption(*this);
    return;
  }
  // Work on the thread pool has to end first.
  if (is_shielded || has_ended_) return;
  schedule();
  own_loop.hand_over(*this, Wake::Failed);
}

}  // namespace minphp::tasks
