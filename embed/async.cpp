// Promises, jobs, and the event loop as a host drives it.
#include <atomic>

#include "embed/host_function.h"
#include "vm/builtins/builtin.h"
#include "vm/scheduling/completion.h"
#include "vm/scheduling/routine.h"

namespace minphp::api {
namespace detail {
namespace {

struct Settlement : Completion {
  std::atomic<bool> is_claimed{false};  // by whoever writes the outcome
  std::atomic<bool> is_awaited{false};
  Outcome outcome;
};

// What a coroutine waits for. It lies here because a failed wait has no chance to clean up.
struct Awaited : ScratchState {
  Link* link = nullptr;
  std::shared_ptr<Settlement> settlement;
};

php::Value take_outcome(Vm& vm) {
  auto& awaited = vm.local_state<Awaited>();
  const std::shared_ptr<Settlement> settlement = std::move(awaited.settlement);
  Core& core = *awaited.link->core;
  if (vm.failed()) return {};
  if (!settlement->is_complete()) {
    vm.throw_error("The wait for the host was cancelled");
    return {};
  }
  try {
    const Value value = *std::exchange(settlement->outcome, nullptr)(&core.link);
    if (!core.owns(value)) foreign_value().raise();
    return inner(value);
  } catch (...) {
    core.throw_caught_in_script();
  }
  return {};
}

php::Value resume_with_outcome(Vm& vm, Frame& /*frame*/) { return take_outcome(vm); }

class JobObserver final : public RoutineObserver {
 public:
  JobObserver(Core& core, std::shared_ptr<JobState> job) : core_(core), job_(std::move(job)) {}
  ~JobObserver() override {
    if (!job_->has_value()) job_->emplace(usage_error("The engine has dropped the job"));
  }

  void finished(Vm& vm, php::Value result) override {
    if (!vm.failed()) {
      job_->emplace(core_.wrap(std::move(result)));
      return;
    }
    job_->emplace(core_.pending_error());
    if (vm.failures.exception.get() == nullptr) return;
    vm.take_failure();
    if (job_.use_count() == 1) core_.report((*job_)->error());
  }

 private:
  Core& core_;
  std::shared_ptr<JobState> job_;
};

Loop* existing_loop(const Link* link) { return is_alive(link) ? Loop::existing(link->core->vm) : nullptr; }

// The loop cannot run inside itself.
template <typename Drive>
Result<void> drive_loop(Link* link, Drive drive) {
  if (!is_alive(link)) return engine_is_gone();
  if (!HostEntry(link->core->vm).is_outermost()) return usage_error("A host function cannot run or poll its engine");
  const auto work = [&drive](Core& core) {
    if (Loop* loop = Loop::existing(core.vm)) drive(*loop);
    return php::Value();
  };
  return enter(link, work).failure();
}

}  // namespace

class Settler {
 public:
  ~Settler() {
    if (settlement->is_claimed) return;
    settle(this, [](Link* /*link*/) -> Result<Value> { return usage_error("The host has dropped the promise"); });
  }

  std::shared_ptr<Settlement> settlement = std::make_shared<Settlement>();
};

std::shared_ptr<Settler> make_settler() { return std::make_shared<Settler>(); }

bool settle(Settler* settler, Outcome outcome) {
  if (settler == nullptr || settler->settlement->is_claimed.exchange(true)) return false;
  settler->settlement->outcome = std::move(outcome);
  settler->settlement->complete();
  return true;
}

Slot await(Link* link, Settler* settler) {
  if (settler == nullptr || settler->settlement->is_awaited.exchange(true)) {
    return raise_in_script(link, usage_error("A promise serves one call, and must not be moved from").error());
  }
  auto& awaited = link->core->vm.local_state<Awaited>();
  awaited.link = link;
  awaited.settlement = settler->settlement;
  return {0, awaiting};
}

php::Value await_promise(Core& core, Frame* frame) {
  Vm& vm = core.vm;
  if (!vm.failed() && vm.local_state<Awaited>().settlement->enlist(vm)) {
    if (frame != nullptr) {
      Loop::of(vm).suspend(Call(vm, *frame), resume_with_outcome);
      return {};
    }
    Loop::of(vm).wait();
  }
  return take_outcome(vm);
}

}  // namespace detail

using detail::Core;

Result<Value> Engine::queue(const std::shared_ptr<detail::JobState>& job, detail::Values callable_and_arguments) {
  return detail::enter_with(link_, callable_and_arguments, [&job](Core& core, Arguments given) {
    Vm& vm = core.vm;
    if (Callable body = detail::require_callable(vm, given[0])) {
      Loop::of(vm).wake(make_routine(vm, std::move(body), Array::list(vm.heap, given.subspan(1)),
                                     std::make_unique<detail::JobObserver>(core, job)));
    }
    return php::Value();
  });
}

std::function<Result<Value>()> Engine::runner_of(const Script& script) {
  return [link = link_, script]() -> Result<Value> {
    if (!is_alive(link)) return detail::engine_is_gone();
    return link->engine->run(script);
  };
}

Result<void> Engine::run() {
  bool ended = true;
  Result<void> result = detail::drive_loop(link_, [&ended](Loop& loop) { ended = loop.run_to_end(); });
  if (!result || ended) return result;
  Error deadlock("", "Deadlock: coroutines are waiting, and nothing can wake them");
  deadlock.kind = Error::Kind::Fatal;
  return deadlock;
}

Result<void> Engine::poll() {
  return detail::drive_loop(link_, [](Loop& loop) { loop.poll(); });
}

bool Engine::has_work() const {
  const Loop* loop = detail::existing_loop(link_);
  return loop != nullptr && loop->has_work();
}

Result<int> Engine::descriptor() {
  return detail::from_result<int>(
      detail::enter(link_, [](Core& core) -> php::Value { return Loop::of(core.vm).descriptor(); }));
}

std::optional<std::chrono::steady_clock::time_point> Engine::next_deadline() const {
  const Loop* loop = detail::existing_loop(link_);
  if (loop == nullptr) return std::nullopt;
  link_->core->vm.notice_fork();  // The host is about to wait on the descriptor.
  const Deadline deadline = loop->next_poll();
  if (deadline == never) return std::nullopt;
  return std::chrono::steady_clock::time_point(std::chrono::nanoseconds(deadline));
}

}  // namespace minphp::api
