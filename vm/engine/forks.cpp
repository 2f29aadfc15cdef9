#include "vm/engine/forks.h"

#include <pthread.h>

namespace minphp {
namespace {

constinit std::mutex mutex;
constinit std::atomic<std::uint32_t> forks_begun{0};

void begin_fork() {
  mutex.lock();
  ++forks_begun;
}

void begin_child() {
  ++forks_so_far;
  mutex.unlock();
}

[[maybe_unused]] const int registered = pthread_atfork(begin_fork, [] { mutex.unlock(); }, begin_child);

}  // namespace

constinit std::atomic<std::uint32_t> forks_so_far{0};

std::uint32_t forks_on_either_side() { return forks_begun; }

std::mutex& process_mutex() { return mutex; }

}  // namespace minphp
