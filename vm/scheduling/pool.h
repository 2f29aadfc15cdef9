// Blocking work on the process's thread pool, for which only the calling strand waits. The work must touch no value and
// nothing else of the engine, and must carry errno back itself.
#pragma once

#include <sys/socket.h>

#include <memory>
#include <string_view>
#include <vector>

#include "vm/scheduling/loop.h"

namespace minphp {

// Work that owns all that it uses, so that the waiter can give it up.
class PoolJob {
 public:
  virtual ~PoolJob() = default;
  virtual void run() = 0;
};

// Read the job's results only after Wake::Ready: otherwise it may still be running.
Wake run_on_pool(Vm& vm, const std::shared_ptr<PoolJob>& job, Deadline deadline = never);

// Work that may use the caller's variables, because it has always run by the time that this returns, even if the
// engine has then failed. If no other strand could run meanwhile, it runs on this thread.
void run_blocking(Vm& vm, void (*work)(void* data), void* data);
template <typename Work>
void run_blocking(Vm& vm, Work work) {
  run_blocking(vm, [](void* data) { (*static_cast<Work*>(data))(); }, &work);
}

struct SocketAddress {
  [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }

  sockaddr_storage storage{};
  socklen_t size = 0;
};

struct Resolution {
  Wake wake = Wake::Ready;
  int error = 0;  // getaddrinfo's
  std::vector<SocketAddress> addresses;
};

// getaddrinfo(). A numeric address needs no thread. The caller checks the grants, for the name and for each address.
Resolution resolve_host(Vm& vm, std::string_view host, std::uint16_t port, int family = AF_UNSPEC,
                        Deadline deadline = never);

}  // namespace minphp
