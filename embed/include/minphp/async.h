// Work that ends later: a host's, which a script waits for, and a script's, which a host polls for.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "minphp/binding.h"
#include "minphp/options.h"

namespace minphp::api {

// For a job together with the coroutines, tasks and timers that it starts.
struct JobLimits {
  // The time that they spend running. Waiting does not count.
  Seconds time = no_time_limit;
  // In place of the entry's. The engine must count steps: see Options::step_limit.
  std::uint64_t steps = no_step_limit;
};

namespace detail {

// The host's side of a promise. Destroying it rejects the promise, so that no script waits in vain.
class Settler;
// Runs on the engine's thread.
using Outcome = std::function<Result<Value>(Link*)>;

std::shared_ptr<Settler> make_settler();
bool settle(Settler* settler, Outcome outcome);
Slot await(Link* link, Settler* settler);

class JobFamily;
// It has a value once the job is done.
struct JobState : std::optional<Result<Value>> {
  std::weak_ptr<JobFamily> family;
};
Result<void> limit_job(const JobState* job, const JobLimits& limits);
bool cancel_job(const JobState* job, Seconds grace);
[[gnu::cold]] Failure job_is_unfinished();

}  // namespace detail

// A host function that returns one parks the coroutine that called it, while the others run on, until some copy of the
// promise is settled. Any thread may do that, at any time, even once the engine is gone. If the last copy is destroyed
// first, the script gets an Error. T must hold no handle, unless the engine's own thread settles and drops the promise.
template <typename T = void>
class Promise {
 public:
  Promise() : settler_(detail::make_settler()) {}

  // Only the first resolve() or reject() counts; the others give false.
  template <std::convertible_to<T> Given = T>
  bool resolve(Given&& value) const {
    return detail::settle(settler_.get(), [kept = std::make_shared<T>(std::forward<Given>(value))](detail::Link* link) {
      return detail::to_php(link, std::move(*kept));
    });
  }
  bool resolve() const
    requires std::is_void_v<T>
  {
    return detail::settle(settler_.get(), [](detail::Link* /*link*/) -> Result<Value> { return Value(); });
  }
  // Throws in the script, where it made the call.
  bool reject(Error error) const {
    return detail::settle(settler_.get(), [error = std::move(error)](detail::Link*) -> Result<Value> { return error; });
  }

  // For the binding.
  detail::Slot await_in(detail::Link* link) const { return detail::await(link, settler_.get()); }

 private:
  std::shared_ptr<detail::Settler> settler_;
};

// A call that runs as a coroutine of its own, whenever the host polls or runs the engine. Dropping the handle does not
// stop it; an exception that then ends it is reported as a diagnostic.
template <typename T = Value>
class Job {
 public:
  [[nodiscard]] bool is_done() const { return state_ == nullptr || state_->has_value(); }
  // An error until it is done.
  [[nodiscard]] Result<T> result() const {
    if (state_ == nullptr || !state_->has_value()) return detail::job_is_unfinished();
    return detail::from_result<T>(Result<Value>(**state_));
  }

  // Counted from now, in place of any earlier ones. Past one, the job ends with Error::Kind::TimeLimit or StepLimit,
  // without finally blocks or destructors, and the other jobs go on.
  Result<void> set_limits(const JobLimits& limits) const { return detail::limit_job(state_.get(), limits); }
  // Ends the job with Error::Kind::Cancelled, and all that it has started. Their finally blocks and destructors run
  // before this returns, or in their next turn if a host function calls it. Those cannot wait, and are stopped after
  // `grace` of processor time; with none, no PHP code runs. False if nothing of the job was left to cancel.
  bool cancel(Seconds grace = std::chrono::milliseconds(50)) const { return detail::cancel_job(state_.get(), grace); }

 private:
  friend class Engine;
  Job() : state_(std::make_shared<detail::JobState>()) {}

  std::shared_ptr<detail::JobState> state_;
};

}  // namespace minphp::api
