#include "base/platform/unread_bytes.h"

#include <sys/ioctl.h>

namespace minphp::platform {

int unread_bytes(int socket) {
  int count = 0;
  return ioctl(socket, FIONREAD, &count) == 0 ? count : 0;
}

}  // namespace minphp::platform
