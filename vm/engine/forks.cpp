#include "vm/engine/forks.h"

#include <pthread.h>

namespace minphp {
namespace {

constinit std::mutex mutex;

void begin_child() {
  ++forks_so_far;
  mutex.unlock();
}

[[maybe_unused]] const int registered = pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, begin_child);

}  // namespace

constinit std::atomic<std::uint32_t> forks_so_far{0};

std::mutex& process_mutex() { return mutex; }

}  // namespace minphp
