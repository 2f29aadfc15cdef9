// Work that ends later: a host's, which a script waits for, and a script's, which a host polls for.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "minphp/binding.h"

namespace minphp::api {
namespace detail {

// The host's side of a promise. Destroying it rejects the promise, so that no script waits in vain.
class Settler;
// Runs on the engine's thread.
using Outcome = std::function<Result<Value>(Link*)>;

std::shared_ptr<Settler> make_settler();
bool settle(Settler* settler, Outcome outcome);
Slot await(Link* link, Settler* settler);

using JobState = std::optional<Result<Value>>;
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

 private:
  friend class Engine;
  Job() : state_(std::make_shared<detail::JobState>()) {}

  std::shared_ptr<detail::JobState> state_;
};

}  // namespace minphp::api
