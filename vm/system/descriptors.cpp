#include "vm/system/descriptors.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace minphp {
namespace {

constexpr int lowest_own = STDERR_FILENO + 1;

// `open` fills both ends and gives 0, or gives -1.
template <typename Open>
std::array<int, 2> open_pair(Vm& vm, Open open) {
  std::array ends{-1, -1};
  if (open(ends.data()) != 0 && !(collect_for_descriptor(vm) && open(ends.data()) == 0)) return {-1, -1};
  for (int& end : ends) end = above_standard(end);
  if (ends[0] >= 0 && ends[1] >= 0) return ends;
  for (const int end : ends) {
    if (end >= 0) close(end);
  }
  return {-1, -1};
}

struct Errand {
  void (*work)(void*);
  void* data;
};

void* run_with_own_table(void* given) {
  const Errand& errand = *static_cast<Errand*>(given);
  close_range(lowest_own, ~0U, CLOSE_RANGE_UNSHARE);
  errand.work(errand.data);
  return nullptr;
}

// False if there is no thread to be had.
bool run_apart(Errand errand) {
  // A signal's handler may write to a descriptor, which that thread lacks.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread{};
  const bool has_started = pthread_create(&thread, nullptr, run_with_own_table, &errand) == 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (has_started) pthread_join(thread, nullptr);
  return has_started;
}

}  // namespace

bool collect_for_descriptor(Vm& vm) {
  const int error = errno;
  if ((error != EMFILE && error != ENFILE) || !vm.collector.enabled || vm.collector.running || vm.failed())
    return false;
  collect_cycles(vm);
  errno = error;
  return !vm.failed();
}

int above_standard(int descriptor) {
  if (descriptor < 0 || descriptor >= lowest_own) return descriptor;
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, lowest_own);
  close(descriptor);
  return copy;
}

int open_socket(Vm& vm, int domain, int type, int protocol) {
  return open_descriptor(vm, [&] { return socket(domain, type | SOCK_NONBLOCK | SOCK_CLOEXEC, protocol); });
}

std::array<int, 2> open_socket_pair(Vm& vm, int domain, int type, int protocol) {
  return open_pair(vm, [&](int* ends) { return socketpair(domain, type | SOCK_CLOEXEC, protocol, ends); });
}

std::array<int, 2> open_pipe(Vm& vm) {
  return open_pair(vm, [](int* ends) { return pipe2(ends, O_CLOEXEC); });
}

void with_spare_descriptors(void (*work)(void* data), void* data) {
  const int probe = open("/proc/self", O_PATH | O_CLOEXEC);
  if (probe >= 0) close(probe);
  if (probe >= 0 || errno != EMFILE || !run_apart({work, data})) work(data);
}

}  // namespace minphp
