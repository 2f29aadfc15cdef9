#include "base/platform/threads.h"

#include <pthread.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace minphp::platform {

std::size_t usable_processors() {
  cpu_set_t usable;
  return sched_getaffinity(0, sizeof usable, &usable) == 0 ? static_cast<std::size_t>(CPU_COUNT(&usable)) : 1;
}

char* bottom_of_stack(char* here, std::size_t most_bytes) {
  // For the first thread, pthread_getattr_np() needs a free descriptor, and reads through all the process's mappings.
  // The kernel puts the program's name at the very top of that thread's stack.
  auto* const top = reinterpret_cast<char*>(getauxval(AT_EXECFN));
  rlimit size{};
  getrlimit(RLIMIT_STACK, &size);
  const std::size_t first_bytes = std::min<std::size_t>(size.rlim_cur, most_bytes);
  if (here < top && static_cast<std::size_t>(top - here) < first_bytes) return top - first_bytes;

  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return nullptr;
  void* lowest = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  char* const bottom = static_cast<char*>(lowest);
  if (here < bottom || here > bottom + bytes) return nullptr;
  return here - std::min<std::size_t>(here - bottom, most_bytes);
}

std::int64_t processor_nanoseconds() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return (used.tv_sec * 1'000'000'000) + used.tv_nsec;
}

std::optional<timer_t> make_processor_timer(int signal, void* data) {
  sigevent event{.sigev_value = {.sival_ptr = data}, .sigev_signo = signal, .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = gettid();
  timer_t timer{};
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) return std::nullopt;
  return timer;
}

}  // namespace minphp::platform
