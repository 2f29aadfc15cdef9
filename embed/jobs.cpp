// Jobs: starting one, its result, its limits, and cancelling it. vm/scheduling/family.h explains the last two.
#include <algorithm>

#include "embed/core.h"
#include "vm/scheduling/family.h"
#include "vm/scheduling/routine.h"

namespace minphp::api {
namespace detail {

class JobFamily final : public Family {
 public:
  JobFamily(Core& owner, std::shared_ptr<JobState> job)
      : Family(Loop::of(owner.vm)), core(owner), job_(std::move(job)) {}

  // The job's own call has returned or, if the engine has failed, unwound.
  void finish(php::Value result) {
    Vm& vm = core.vm;
    if (is_ending()) {
      job_->emplace(ending_error());
    } else if (vm.failed()) {
      job_->emplace(core.pending_error());
    } else {
      job_->emplace(core.wrap(std::move(result)));
    }
    if (!vm.failures.exception) return;
    if (is_ending() || is_forgotten()) {
      const Error thrown = core.pending_error();
      vm.take_failure();
      core.report(thrown);
    } else {
      vm.take_failure();
    }
  }

  void drop() {
    if (!job_->has_value()) job_->emplace(is_ending() ? ending_error() : usage_error("The engine has dropped the job"));
  }

  Core& core;

 private:
  // Whether the host has no handle of it.
  [[nodiscard]] bool is_forgotten() const { return job_.use_count() == 1; }

  [[nodiscard]] Failure ending_error() const {
    Error error("", verdict().message);
    error.file = verdict().file;
    error.line = static_cast<int>(verdict().line);
    error.kind = cause() == Cause::OutOfTime    ? Error::Kind::TimeLimit
                 : cause() == Cause::OutOfSteps ? Error::Kind::StepLimit
                                                : Error::Kind::Cancelled;
    return error;
  }

  // The error is not lost if no result can carry it.
  void passed_limit() override {
    if (job_->has_value() || is_forgotten()) core.report(ending_error().error());
  }

  std::shared_ptr<JobState> job_;
};

namespace {

class JobObserver final : public RoutineObserver {
 public:
  explicit JobObserver(std::shared_ptr<JobFamily> family) : family_(std::move(family)) {}
  JobObserver(const JobObserver&) = delete;
  JobObserver& operator=(const JobObserver&) = delete;
  ~JobObserver() override { family_->drop(); }

  void finished(Vm& /*vm*/, php::Value result) override { family_->finish(std::move(result)); }

 private:
  std::shared_ptr<JobFamily> family_;
};

// Null once nothing of the job is left.
std::shared_ptr<JobFamily> family_of(const JobState* job) {
  std::shared_ptr<JobFamily> family = job != nullptr ? job->family.lock() : nullptr;
  return family && is_alive(&family->core.link) ? family : nullptr;
}

}  // namespace

Result<void> limit_job(const JobState* job, const JobLimits& limits) {
  const std::shared_ptr<JobFamily> family = family_of(job);
  if (!family) return {};
  if (limits.steps != no_step_limit && !family->core.vm.limits.steps.is_counted) {
    return usage_error("The engine does not count steps: give it Options::step_limit");
  }
  // Time that the host has overspent must not read as no limit.
  const double seconds = limits.time == no_time_limit ? 0 : std::max(1e-9, limits.time.count());
  family->set_limits(seconds, static_cast<std::int64_t>(std::min<std::uint64_t>(limits.steps, StepLimit::unlimited)));
  return {};
}

bool cancel_job(const JobState* job, Seconds grace) {
  std::shared_ptr<JobFamily> family = family_of(job);
  if (!family || family->is_empty()) return false;
  // One that is ending already may still be waiting for its turn to unwind.
  const bool is_first = !family->is_ending();
  const double seconds = grace.count() > 0 ? grace.count() : 0;
  Link& link = family->core.link;
  if (Vm& vm = family->core.vm; vm.entries.depth > 0) {
    vm.settle();
    family->cancel(seconds);
    return is_first;
  }
  const auto finish_off = [&](Core& core) {
    const std::shared_ptr<JobFamily> held = std::move(family);  // not past the entry, which may be the engine's last
    held->cancel(seconds);
    Loop::of(core.vm).finish_off(*held, seconds);
    // There is no result to put it in.
    if (core.vm.failed()) {
      const Error error = core.pending_error();
      PendingFailure failure = core.vm.take_failure();
      core.report(error);
      core.vm.restore_failure(std::move(failure));
    }
    return php::Value();
  };
  static_cast<void>(enter(&link, finish_off));
  return is_first;
}

}  // namespace detail

Result<Value> Engine::queue(const std::shared_ptr<detail::JobState>& job, detail::Values callable_and_arguments) {
  return detail::enter_with(link_, callable_and_arguments, [&job](detail::Core& core, Arguments given) {
    Vm& vm = core.vm;
    if (Callable body = detail::require_callable(vm, given[0])) {
      const auto family = std::make_shared<detail::JobFamily>(core, job);
      job->family = family;
      Loop::of(vm).wake(make_routine_in(family.get(), vm, std::move(body), Array::list(vm.heap, given.subspan(1)),
                                        std::make_unique<detail::JobObserver>(family)));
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

}  // namespace minphp::api
