#include "vm/system/descriptors.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <cerrno>

#include "base/platform/descriptors.h"
#include "base/platform/signals.h"

namespace minphp {
namespace {

constexpr int lowest_own = STDERR_FILENO + 1;

// `open` fills both ends, or gives false.
template <typename Open>
std::array<int, 2> open_pair(Vm& vm, Open open) {
  std::array ends{-1, -1};
  if (!open(ends) && !(collect_for_descriptor(vm) && open(ends))) return {-1, -1};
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
  platform::use_own_descriptor_table();
  errand.work(errand.data);
  return nullptr;
}

// False if there is no thread to be had.
bool run_apart(Errand errand) {
  pthread_t thread{};
  {
    // A signal's handler may write to a descriptor, which that thread lacks.
    const platform::BlockedSignals blocked;
    if (pthread_create(&thread, nullptr, run_with_own_table, &errand) != 0) return false;
  }
  pthread_join(thread, nullptr);
  return true;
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
  return open_descriptor(vm, [&] { return platform::open_socket(domain, type, protocol); });
}

std::array<int, 2> open_socket_pair(Vm& vm, int domain, int type, int protocol, platform::Blocking blocking) {
  return open_pair(
      vm, [&](std::array<int, 2>& ends) { return platform::open_socket_pair(domain, type, protocol, blocking, ends); });
}

std::array<int, 2> open_pipe(Vm& vm) { return open_pair(vm, platform::open_pipe); }

void with_spare_descriptors(void (*work)(void* data), void* data) {
  if (!platform::is_out_of_descriptors() || !run_apart({work, data})) work(data);
}

}  // namespace minphp
