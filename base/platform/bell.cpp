#include "base/platform/bell.h"

#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace minphp::platform {

int open_bell() { return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK); }

void ring_bell(int bell) {
  constexpr eventfd_t one = 1;
  syscall(SYS_write, bell, &one, sizeof one);  // write() is a cancellation point
}

void silence_bell(int bell) {
  eventfd_t rings = 0;
  eventfd_read(bell, &rings);
}

}  // namespace minphp::platform
