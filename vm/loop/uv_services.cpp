#include "vm/loop/uv_services.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "vm/loop/reactor.h"

namespace minphp {
namespace {

// libuv ends the process if its first loop cannot open the pipe that all loops share.
bool has_spare_descriptors(int any_descriptor) {
  std::array<int, 6> copies{};
  std::size_t count = 0;
  while (count < copies.size() && (copies[count] = fcntl(any_descriptor, F_DUPFD_CLOEXEC, 0)) >= 0) ++count;
  for (std::size_t index = 0; index < count; ++index) close(copies[index]);
  return count == copies.size();
}

UvServices& services_of(const uv_loop_t* loop) { return *static_cast<UvServices*>(loop->data); }

}  // namespace

bool Completion::enlist(Vm& vm) {
  if (is_complete_) return false;
  const UvServices* services = require_services(vm);
  if (services == nullptr) return false;
  Loop& loop = Loop::of(vm);
  strand_id_ = loop.current().id;
  if (!is_enlisted_) {
    mailbox_ = services->mailbox();
    is_enlisted_ = true;
  }
  // Each side sets its flag and then reads the other's, so at least one of them sees both.
  if (is_complete_) return false;
  loop.current().awaited = this;
  loop.expect_outside();
  return true;
}

void Completion::complete() {
  if (!is_complete_.exchange(true) && is_enlisted_) mailbox_->post(shared_from_this());
}

void Mailbox::post(std::shared_ptr<Completion> completion) {
  const std::scoped_lock lock(mutex_);
  if (bell_ == nullptr) return;
  posted_.push_back(std::move(completion));
  uv_async_send(bell_);
}

void Mailbox::deliver(Loop& loop) {
  std::vector<std::shared_ptr<Completion>> arrived;
  {
    const std::scoped_lock lock(mutex_);
    arrived.swap(posted_);
  }
  for (const std::shared_ptr<Completion>& completion : arrived) {
    const std::int64_t id = completion->strand_id_;
    Strand* strand = id == Strand::main_id ? &loop.main_strand() : loop.strands.find(id);
    if (strand != nullptr && strand->awaited == completion.get()) loop.wake(*strand);
  }
}

void Mailbox::close() {
  std::vector<std::shared_ptr<Completion>> undelivered;
  const std::scoped_lock lock(mutex_);
  bell_ = nullptr;
  undelivered.swap(posted_);
}

std::unique_ptr<UvServices> UvServices::open(Loop& loop, int any_descriptor) {
  if (!has_spare_descriptors(any_descriptor)) return nullptr;
  std::unique_ptr<UvServices> services(new UvServices(loop));
  if (const int error = uv_loop_init(&services->uv_); error != 0) {
    errno = -error;
    return nullptr;
  }
  services->uv_.data = services.get();
  // This cannot fail: it shares the descriptor that the loop has opened for its pool.
  uv_async_init(&services->uv_, &services->bell_, [](uv_async_t* bell) {
    const UvServices& rung = services_of(bell->loop);
    rung.mailbox_->deliver(rung.loop_);
  });
  services->mailbox_ = std::make_shared<Mailbox>(services->bell_);
  services->run_callbacks();  // Only a run adds libuv's own descriptors to its set.
  return services;
}

UvServices::~UvServices() {
  if (!mailbox_) return;
  mailbox_->close();
  uv_walk(&uv_, [](uv_handle_t* handle, void* /*data*/) { uv_close(handle, nullptr); }, nullptr);
  uv_run(&uv_, UV_RUN_DEFAULT);
  uv_loop_close(&uv_);
}

UvServices::Signal& UvServices::signal_for(int number) {
  for (const std::unique_ptr<Signal>& signal : signals_) {
    if (signal->number == number) return *signal;
  }
  Signal& signal = *signals_.emplace_back(std::make_unique<Signal>());
  signal.number = number;
  uv_signal_init(&uv_, &signal.handle);
  signal.handle.data = &signal;
  return signal;
}

WaitList* UvServices::catch_signal(int number) {
  Signal& signal = signal_for(number);
  const auto arrived = [](uv_signal_t* handle, int /*number*/) {
    Signal& caught = *static_cast<Signal*>(handle->data);
    caught.arrived_at = monotonic_nanoseconds();
    if (caught.handler != nullptr && caught.waiters.empty()) caught.handler(services_of(handle->loop).loop_);
    if (caught.listener != nullptr) caught.listener->happened(EPOLLIN);
    caught.waiters.wake_all();
  };
  if (uv_signal_start(&signal.handle, arrived, number) != 0) return nullptr;
  ++signal.users;
  return &signal.waiters;
}

void UvServices::release_signal(int number) {
  Signal& signal = signal_for(number);
  if (--signal.users == 0) uv_signal_stop(&signal.handle);
}

void UvServices::notify_of_signal(int number, EventListener* listener) {
  if (listener != nullptr) catch_signal(number);
  if (std::exchange(signal_for(number).listener, listener) != nullptr) release_signal(number);
}

void UvServices::disown_signals() {
  for (const std::unique_ptr<Signal>& signal : signals_) uv_signal_stop(&signal->handle);
}

int UvServices::latest_signal_among(std::span<const int> numbers) {
  int latest = numbers.front();
  for (const int number : numbers) {
    if (signal_for(number).arrived_at > signal_for(latest).arrived_at) latest = number;
  }
  return latest;
}

void UvServices::handle_signal(int number, SignalHandler handler) {
  signal_for(number).handler = handler;
  catch_signal(number);
}

}  // namespace minphp
