#include "stdlib/concurrency/parallel/pool.h"

#include <algorithm>
#include <list>
#include <system_error>
#include <thread>

#include "base/platform/threads.h"
#include "stdlib/concurrency/parallel/job_engine.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"

namespace minphp::parallel {
namespace {

std::size_t most_threads(Vm& vm) {
  const std::int64_t given = string_to_int(vm.settings.get(threads_setting).value_or(""));
  if (given > 0) return static_cast<std::size_t>(given);
  return platform::usable_processors();
}

}  // namespace

class Pool::Crew {
 public:
  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  ~Crew() {
    stop_all();
    end_threads();
  }

  // A thread whose job has finished is only clearing up.
  bool is_idle() {
    const std::scoped_lock lock(mutex_);
    return queued_.empty() && std::ranges::all_of(running_, &Job::is_finished);
  }

  void end_threads() {
    std::unique_lock lock(mutex_);
    is_ending_ = true;
    lock.unlock();
    has_work_.notify_all();
    for (std::thread& thread : std::exchange(threads_, {})) thread.join();
    is_ending_ = false;
  }

  void stop_all() {
    const std::scoped_lock lock(mutex_);
    for (const std::shared_ptr<Job>& job : running_) job->stop();
    for (const std::shared_ptr<Job>& job : std::exchange(queued_, {})) job->stop();
  }

  // False, with an Error, if there is no thread for it.
  bool submit(Vm& caller, const std::shared_ptr<Job>& job) {
    const std::size_t most = most_threads(caller);
    std::unique_lock lock(mutex_);
    try {
      if (threads_.size() < std::min(most, running_.size() + queued_.size() + 1))
        threads_.emplace_back([this] { work(); });
    } catch (const std::system_error& error) {
      if (threads_.empty()) {
        caller.throw_error("Minphp\\parallel() cannot start a thread: ", std::string_view(error.what()));
        return false;
      }
    }
    queued_.push_back(job);
    lock.unlock();
    has_work_.notify_one();
    return true;
  }

  // So that jobs that time out behind a long one do not pile up.
  void withdraw(const std::shared_ptr<Job>& job) {
    const std::scoped_lock lock(mutex_);
    if (const auto place = std::ranges::find(queued_, job); place != queued_.end()) queued_.erase(place);
    job->stop();
  }

  Program program;

 private:
  void work() {
    std::unique_lock lock(mutex_);
    for (;;) {
      has_work_.wait(lock, [this] { return is_ending_ || !queued_.empty(); });
      if (is_ending_) return;
      const auto job = queued_.begin();
      running_.splice(running_.end(), queued_, job);
      lock.unlock();
      run_job(**job, program);
      lock.lock();
      running_.erase(job);
    }
  }

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::list<std::shared_ptr<Job>> queued_;
  std::list<std::shared_ptr<Job>> running_;
  std::vector<std::thread> threads_;
  bool is_ending_ = false;
};

// The error may end an entry whose jobs were started by other coroutines, and those stay parked.
Pool::Pool(Vm& vm) {
  vm.state<FatalErrorWatch>().happened = [](Vm& failed) {
    auto& pool = failed.state<Pool>();
    pool.forget_parents_crew();
    if (pool.crew_) pool.crew_->stop_all();
  };
}

Pool::~Pool() { forget_parents_crew(); }

// After fork() its threads are gone, and its locks may be held for ever.
void Pool::forget_parents_crew() {
  if (std::exchange(forks_, fork_count()) != fork_count()) static_cast<void>(crew_.release());
}

Pool::Crew& Pool::crew() {
  forget_parents_crew();
  if (!crew_) crew_ = std::make_unique<Crew>();
  return *crew_;
}

// A program may exit without destroying its engine, and no thread may be running then.
void Pool::shut_down(Vm& /*vm*/, ShutdownPhase phase) {
  forget_parents_crew();
  if (phase == ShutdownPhase::Resources) crew_.reset();
}

// Each thread's stack takes mappings, of which a process has few.
void Pool::entry_ended(Vm& /*vm*/, EntryEnd /*end*/) {
  forget_parents_crew();
  if (crew_ && crew_->is_idle()) crew_->end_threads();
}

// The crew's record of the program has the old code.
std::string_view Pool::prepare_for_reload() {
  forget_parents_crew();
  if (crew_ && !crew_->is_idle()) return "a call of parallel() has not ended";
  crew_ = nullptr;
  return {};
}

Program& Pool::program() { return crew().program; }

Wake Pool::run(Vm& caller, const std::shared_ptr<Job>& job) {
  if (!crew().submit(caller, job)) return Wake::Failed;
  const std::uint32_t forks = forks_;
  caller.housekeeping.has_leftovers = true;
  const Wake wake = job->attend(caller);
  if (wake != Wake::Ready && crew_ && fork_count() == forks) crew_->withdraw(job);
  return wake;
}

}  // namespace minphp::parallel
