// Opening descriptors for a script.
#pragma once

#include <array>
#include <string>
#include <utility>

#include "base/platform/sockets.h"
#include "vm/engine/vm.h"

namespace minphp {

// Follows a call that has failed. If errno says that no descriptor was free, it collects cycles, which may hold some,
// and says that the call is worth another try. Destructors may have run. It keeps errno.
bool collect_for_descriptor(Vm& vm);
// If the host has closed a standard descriptor, a new one may take that number, and would get whatever is printed.
// This gives the descriptor, or its copy under another number; -1 stays -1.
int above_standard(int descriptor);

// Calls `open`, which gives a descriptor or -1, and once more if that may help. PHP code may run between the two, so
// `open` must not count on what a destructor could change, and the caller asks failed() after a -1.
template <typename Open>
int open_descriptor(Vm& vm, Open open) {
  const int descriptor = open();
  return above_standard(descriptor < 0 && collect_for_descriptor(vm) ? open() : descriptor);
}

// As open_descriptor(), for a path that System::resolve has given, in which a destructor could put a link.
template <typename Open>
int open_resolved(Vm& vm, const std::string& path, FileAccess access, Open open) {
  bool is_retry = false;
  return open_descriptor(
      vm, [&] { return !std::exchange(is_retry, true) || vm.system.resolve(path, access) == path ? open() : -1; });
}

// As socket(2), for one that never blocks and is closed on exec.
int open_socket(Vm& vm, int domain, int type, int protocol = 0);
// As socketpair(2) and pipe(2), closed on exec. On failure both are -1.
std::array<int, 2> open_socket_pair(Vm& vm, int domain, int type, int protocol, platform::Blocking blocking);
std::array<int, 2> open_pipe(Vm& vm);

// For the engine's own reading, such as of the time zones, which must not fail because the script has taken every
// descriptor. In that case `work` runs on a thread with a table of descriptors to itself, while this one waits. So it
// must use no descriptor that is open already, and leave none open.
void with_spare_descriptors(void (*work)(void* data), void* data);
template <typename Work>
void with_spare_descriptors(Work work) {
  with_spare_descriptors([](void* data) { (*static_cast<Work*>(data))(); }, &work);
}

}  // namespace minphp
