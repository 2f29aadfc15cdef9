// One call of Minphp\parallel(): all that its caller and its thread share. The host's callbacks and the script's
// autoloaders may run only on the caller's thread, so the job sends errands, which the waiting caller does.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "stdlib/concurrency/parallel/parcel.h"
#include "stdlib/concurrency/parallel/surroundings.h"
#include "vm/sdk/scheduling.h"

namespace minphp::parallel {

struct Outcome {
  Failure failure = Failure::None;
  Parcel value;  // the result or the exception
  int exit_status = 0;
  Diagnostic fatal_error;
};

class Job {
 public:
  using Errand = std::function<void(Vm& caller)>;

  Job(Surroundings of_caller, Parcel packed_call) : surroundings(std::move(of_caller)), call(std::move(packed_call)) {}

  // For the caller. Does errands until there is an outcome, or until its wait is cut short. In a child of fork(), which
  // lacks the job's thread, that is with Wake::Closed.
  Wake attend(Vm& caller);
  // The job ends at its next safe point, or never starts.
  void stop();
  [[nodiscard]] bool is_finished();

  // For the job's thread. Says which engine stop() is to interrupt, or null; and interrupts it if that is due already.
  void attach(Vm* engine);
  // `bytes` is what the errand holds. This waits while the caller is far behind.
  void tell(Errand errand, std::size_t bytes);
  // Waits for the answer, and gives Answer{} if the job is stopped first.
  template <typename Answer>
  Answer ask(std::function<Answer(Vm& caller)> question) {
    const auto answer = std::make_shared<std::optional<Answer>>();
    tell(
        [this, answer, question = std::move(question)](Vm& caller) {
          Answer given = question(caller);
          if (caller.failed()) return;
          const std::scoped_lock lock(mutex_);
          answer->emplace(std::move(given));
          changed_.notify_one();
        },
        0);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_stopped_ || answer->has_value(); });
    return std::move(*answer).value_or(Answer{});
  }
  void finish(Outcome given);

  const Surroundings surroundings;
  Parcel call;  // the closure and its arguments; the job's thread takes it
  Outcome outcome;

 private:
  void notify_caller();

  std::mutex mutex_;
  std::condition_variable changed_;  // the job's thread waits on it
  std::vector<Errand> errands_;
  std::size_t errand_bytes_ = 0;
  std::shared_ptr<Completion> news_;  // the caller waits on it
  Vm* engine_ = nullptr;
  bool is_stopped_ = false;
  bool is_finished_ = false;
};

}  // namespace minphp::parallel
