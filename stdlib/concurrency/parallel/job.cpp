#include "stdlib/concurrency/parallel/job.h"

namespace minphp::parallel {
namespace {

constexpr std::size_t most_errand_bytes = std::size_t{256} << 10;
constexpr std::size_t bytes_of_any_errand = 256;

}  // namespace

Wake Job::attend(Vm& caller) {
  const std::uint32_t forks = fork_count();
  for (;;) {
    if (fork_count() != forks) return Wake::Closed;
    const auto news = std::make_shared<Completion>();
    std::unique_lock lock(mutex_);
    if (is_stopped_) return Wake::Cancelled;
    const std::vector<Errand> errands = std::exchange(errands_, {});
    const bool was_finished = is_finished_;
    errand_bytes_ = 0;
    news_ = news;
    lock.unlock();
    changed_.notify_one();

    for (const Errand& errand : errands) {
      errand(caller);
      if (caller.failed()) return Wake::Failed;
    }
    if (was_finished) return Wake::Ready;
    // It gives way even if there is more to do, so that a job that prints without end starves nobody.
    const Wake wake = Loop::of(caller).wait(
        fork_count() == forks && news->enlist_for_thread(caller) ? never : monotonic_nanoseconds());
    if (wake != Wake::Ready && wake != Wake::TimedOut) return wake;
  }
}

void Job::stop() {
  const std::scoped_lock lock(mutex_);
  is_stopped_ = true;
  if (engine_ != nullptr) engine_->limits.interrupted = true;
  changed_.notify_one();
  notify_caller();
}

bool Job::is_finished() {
  const std::scoped_lock lock(mutex_);
  return is_finished_;
}

void Job::attach(Vm* engine) {
  const std::scoped_lock lock(mutex_);
  engine_ = engine;
  if (engine != nullptr && is_stopped_) engine->limits.interrupted = true;
}

void Job::tell(Errand errand, std::size_t bytes) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return is_stopped_ || errand_bytes_ < most_errand_bytes; });
  if (is_stopped_) return;
  errands_.push_back(std::move(errand));
  errand_bytes_ += bytes + bytes_of_any_errand;
  notify_caller();
}

void Job::finish(Outcome given) {
  const std::scoped_lock lock(mutex_);
  outcome = std::move(given);
  is_finished_ = true;
  notify_caller();
}

void Job::notify_caller() {
  if (news_) std::exchange(news_, nullptr)->complete();
}

}  // namespace minphp::parallel
