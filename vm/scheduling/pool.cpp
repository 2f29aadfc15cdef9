#include "vm/scheduling/pool.h"

#include <netdb.h>

#include <cstring>
#include <string>

#include "vm/scheduling/threads.h"

namespace minphp {
namespace {

// Also takes the first step of the wait.
std::shared_ptr<PoolRequest> submit(Vm& vm, std::shared_ptr<PoolJob> job) {
  auto request = std::make_shared<PoolRequest>(std::move(job));
  request->enlist_for_thread(vm);
  submit_to_threads(request);
  return request;
}

class BorrowedJob final : public PoolJob {
 public:
  BorrowedJob(void (*work)(void*), void* data) : work_(work), data_(data) {}
  void run() override { work_(data_); }

 private:
  void (*work_)(void*);
  void* data_;
};

struct Lookup final : PoolJob {
  void run() override {
    const addrinfo hints{.ai_flags = flags | AI_NUMERICSERV, .ai_family = family, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    result.error = getaddrinfo(host.c_str(), port.c_str(), &hints, &found);
    if (result.error != 0) return;
    for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
      SocketAddress& address = result.addresses.emplace_back();
      std::memcpy(&address.storage, entry->ai_addr, entry->ai_addrlen);
      address.size = entry->ai_addrlen;
    }
    freeaddrinfo(found);
  }

  std::string host;
  std::string port;
  int family = AF_UNSPEC;
  int flags = AI_NUMERICHOST;
  Resolution result;
};

}  // namespace

Wake run_on_pool(Vm& vm, const std::shared_ptr<PoolJob>& job, Deadline deadline) {
  for (;;) {
    const std::shared_ptr<PoolRequest> request = submit(vm, job);
    const Wake wake = Loop::of(vm).wait(deadline);
    if (!request->is_complete()) withdraw_from_threads(request);
    if (wake != Wake::Closed) return wake;
    // This is a child of fork(), where work that had not ended begins again.
    if (request->is_complete()) return Wake::Ready;
  }
}

void run_blocking(Vm& vm, void (*work)(void* data), void* data) {
  if (Loop::is_alone(vm) || vm.failed()) {
    work(data);
    return;
  }
  Loop& loop = Loop::of(vm);
  Strand& self = loop.current();
  const std::uint32_t forks = fork_count();
  const std::shared_ptr<PoolRequest> request = submit(vm, std::make_shared<BorrowedJob>(work, data));
  const bool was_shielded = std::exchange(self.is_shielded, true);
  loop.wait();
  self.is_shielded = was_shielded;
  if (request->is_complete()) return;
  if (fork_count() != forks || withdraw_from_threads(request)) {
    work(data);
  } else {
    block_until_complete(*request);
  }
}

Resolution resolve_host(Vm& vm, std::string_view host, std::uint16_t port, int family, Deadline deadline) {
  if (host.find('\0') != std::string_view::npos) return {.error = EAI_NONAME};
  const auto lookup = std::make_shared<Lookup>();
  lookup->host = host;
  lookup->port = concat(port);
  lookup->family = family;
  lookup->run();
  if (lookup->result.error == EAI_NONAME) {
    lookup->flags = 0;
    const Wake wake = run_on_pool(vm, lookup, deadline);
    if (wake != Wake::Ready) return {.wake = wake, .error = EAI_AGAIN};
  }
  return std::move(lookup->result);
}

}  // namespace minphp
