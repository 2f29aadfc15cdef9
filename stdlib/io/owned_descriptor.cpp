#include "stdlib/io/owned_descriptor.h"

#include <fcntl.h>

#include <cerrno>

#include "vm/sdk/system.h"

namespace minphp {

bool is_ready(int descriptor, short event) {
  pollfd watched{.fd = descriptor, .events = event};
  if (poll(&watched, 1, 0) > 0) return true;
  errno = EAGAIN;
  return false;
}

OwnedDescriptor duplicate(int descriptor, int lowest) {
  return OwnedDescriptor(fcntl(descriptor, F_DUPFD_CLOEXEC, lowest));
}

OwnedDescriptor duplicate(Vm& vm, int descriptor, int lowest) {
  return OwnedDescriptor(open_descriptor(vm, [&] { return duplicate(descriptor, lowest).release(); }));
}

}  // namespace minphp
