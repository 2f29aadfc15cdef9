#include "vm/scheduling/threads.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>

#include "base/platform/signals.h"

namespace minphp {
namespace {

constexpr std::size_t most_threads = 4;
constexpr std::chrono::seconds longest_idle{1};
// Work that takes longer is blocked in a system call, where it has left nothing half changed.
constexpr std::chrono::milliseconds longest_delay_of_fork{100};

struct Threads {
  std::mutex mutex;
  std::condition_variable has_work;
  std::condition_variable has_finished;
  std::deque<std::shared_ptr<PoolRequest>> queue;
  std::size_t count = 0;
  std::size_t busy = 0;
  int forks_in_progress = 0;
  Threads* parents = nullptr;  // never used again: threads that are gone were waiting on its conditions
};

// Never destroyed, since its threads may outlive main().
Threads* shared = nullptr;

void before_fork() {
  std::unique_lock lock(shared->mutex);
  ++shared->forks_in_progress;
  shared->has_finished.wait_for(lock, longest_delay_of_fork, [] { return shared->busy == 0; });
  lock.release();
}

void after_fork_in_parent() {
  --shared->forks_in_progress;
  shared->has_work.notify_all();
  shared->mutex.unlock();
}

void after_fork_in_child() {
  shared->mutex.unlock();
  shared = new Threads{.parents = shared};
}

Threads& threads() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] {
    if (shared != nullptr) return;  // A fork() has cut the first attempt short.
    shared = new Threads;
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
  });
  return *shared;
}

void run(const std::shared_ptr<PoolRequest>& request) {
  request->job->run();
  request->complete();
}

void* work(void* /*nothing*/) {
  Threads& pool = threads();
  const auto may_take = [&pool] { return !pool.queue.empty() && pool.forks_in_progress == 0; };
  std::unique_lock lock(pool.mutex);
  while (pool.has_work.wait_for(lock, longest_idle, may_take) || !pool.queue.empty()) {
    if (!may_take()) continue;
    std::shared_ptr<PoolRequest> request = std::move(pool.queue.front());
    pool.queue.pop_front();
    ++pool.busy;
    lock.unlock();
    run(std::exchange(request, nullptr));
    lock.lock();
    --pool.busy;
    pool.has_finished.notify_all();
  }
  --pool.count;
  return nullptr;
}

// Signals are for the host's threads.
bool start_thread() {
  const platform::BlockedSignals blocked;
  pthread_t thread{};
  const bool has_started = pthread_create(&thread, nullptr, work, nullptr) == 0;
  if (has_started) pthread_detach(thread);
  return has_started;
}

}  // namespace

void submit_to_threads(const std::shared_ptr<PoolRequest>& request) {
  Threads& pool = threads();
  std::unique_lock lock(pool.mutex);
  if (pool.count < std::min(most_threads, pool.busy + pool.queue.size() + 1) && start_thread()) ++pool.count;
  if (pool.count == 0) {
    lock.unlock();
    run(request);
    return;
  }
  pool.queue.push_back(request);
  lock.unlock();
  pool.has_work.notify_one();
}

bool withdraw_from_threads(const std::shared_ptr<PoolRequest>& request) {
  Threads& pool = threads();
  const std::scoped_lock lock(pool.mutex);
  const auto place = std::ranges::find(pool.queue, request);
  if (place == pool.queue.end()) return false;
  pool.queue.erase(place);
  return true;
}

void block_until_complete(const PoolRequest& request) {
  Threads& pool = threads();
  // A thread that was cancelled here would leave the mutex locked for all.
  int was_cancellable = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &was_cancellable);
  {
    std::unique_lock lock(pool.mutex);
    pool.has_finished.wait(lock, [&request] { return request.is_complete(); });
  }
  pthread_setcancelstate(was_cancellable, nullptr);
}

}  // namespace minphp
