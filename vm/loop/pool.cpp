#include "vm/loop/pool.h"

#include <netdb.h>

#include <cstring>
#include <string>

#include "vm/loop/reactor.h"
#include "vm/loop/uv_services.h"

namespace minphp {
namespace {

struct Request {
  uv_work_t work{};
  std::shared_ptr<PoolJob> job;
  std::shared_ptr<Request> self;  // while the pool has it
  WaitList waiter;

  [[nodiscard]] bool is_done() const { return !self; }
};

// Null if the process has no descriptors left for it.
UvServices* find_services(Loop& loop) { return loop.reactor() != nullptr ? loop.reactor()->services() : nullptr; }

// Also takes the first step of the wait.
std::shared_ptr<Request> submit(Loop& loop, UvServices& services, std::shared_ptr<PoolJob> job) {
  auto request = std::make_shared<Request>();
  request->job = std::move(job);
  request->self = request;
  request->work.data = request.get();
  uv_queue_work(
      &services.uv(), &request->work, [](uv_work_t* work) { static_cast<Request*>(work->data)->job->run(); },
      [](uv_work_t* work, int /*status*/) {
        const std::shared_ptr<Request> done = std::move(static_cast<Request*>(work->data)->self);
        done->waiter.wake_all();
      });
  loop.enlist(request->waiter);
  loop.expect_outside();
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

Wake run_on_pool(Vm& vm, std::shared_ptr<PoolJob> job, Deadline deadline) {
  UvServices* services = require_services(vm);
  if (services == nullptr) return Wake::Failed;
  Loop& loop = Loop::of(vm);
  const std::shared_ptr<Request> request = submit(loop, *services, std::move(job));
  const Wake wake = loop.wait(deadline);
  if (!request->is_done()) uv_cancel(reinterpret_cast<uv_req_t*>(&request->work));
  return wake;
}

void run_blocking(Vm& vm, void (*work)(void* data), void* data) {
  UvServices* services = Loop::is_alone(vm) || vm.failed() ? nullptr : find_services(Loop::of(vm));
  if (services == nullptr) {
    work(data);
    return;
  }
  Loop& loop = Loop::of(vm);
  Strand& self = loop.current();
  const std::shared_ptr<Request> request = submit(loop, *services, std::make_shared<BorrowedJob>(work, data));
  const bool was_shielded = std::exchange(self.is_shielded, true);
  loop.wait();
  self.is_shielded = was_shielded;
  while (!request->is_done()) services->block_for_callbacks();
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
