#include "stdlib/php/curl/driver.h"

#include <poll.h>

#include "stdlib/php/curl/easy.h"

namespace minphp::curl {

Driver::Run::Run(Driver& driver) : driver_(driver), owner_(&driver.owner_), coroutine_(driver.vm_.coroutine()) {
  assert(driver.run_ == nullptr && "libcurl cannot be entered twice for one multi handle");
  driver.check_files();
  driver.run_ = this;
}

Driver::Run::~Run() {
  while (!with_log.empty()) {
    for (Easy* easy : std::exchange(with_log, {})) easy->call_back([](Call& /*call*/) {});
  }
  driver_.run_ = nullptr;
  if (exception_.kind != Failure::None) driver_.vm_.restore_failure(std::move(exception_));
}

void Driver::Run::put_exception_aside() {
  Vm& vm = driver_.vm_;
  if (vm.failures.kind != Failure::Exception) return;
  if (exception_.kind != Failure::None) vm.restore_failure(std::move(exception_));
  exception_ = vm.take_failure();
}

Driver::Driver(Vm& vm, Object& owner) : vm_(vm), owner_(owner) {
  const InLibrary scope(vm);
  handle_ = curl_multi_init();
  curl_multi_setopt(handle_, CURLMOPT_SOCKETFUNCTION, note_socket);
  curl_multi_setopt(handle_, CURLMOPT_SOCKETDATA, this);
}

Driver::~Driver() {
  while (!members_.empty()) release(**members_.begin());
  for (const auto& [socket, need] : sockets_) forget_descriptor(vm_, socket);
  const InLibrary scope(vm_);
  curl_multi_cleanup(handle_);
}

int Driver::note_socket(CURL* /*easy*/, curl_socket_t socket, int need, void* driver, void* /*own*/) {
  Driver& self = *static_cast<Driver*>(driver);
  if (need == CURL_POLL_REMOVE) {
    self.sockets_.erase(socket);
    forget_descriptor(self.vm_, socket);
  } else {
    self.sockets_[socket] = need;
  }
  self.waiters_.wake_all();
  return 0;
}

CURLMcode Driver::add(Easy& easy) {
  if (run_ != nullptr) return CURLM_RECURSIVE_API_CALL;
  if (easy.driver != nullptr) return CURLM_ADDED_ALREADY;
  const InLibrary scope(vm_);
  easy.begin_transfer();
  const CURLMcode outcome = curl_multi_add_handle(handle_, easy.handle);
  if (outcome == CURLM_OK) enrol(easy);
  return outcome;
}

void Driver::enrol(Easy& easy) {
  easy.driver = this;
  easy.has_started = run_ != nullptr;
  members_.insert(&easy);
  if (!easy.has_started) newcomers_.push_back(&easy);
  waiters_.wake_all();
}

CURLMcode Driver::remove(Easy& easy) {
  if (easy.driver != this) return easy.driver == nullptr ? CURLM_OK : CURLM_BAD_EASY_HANDLE;
  if (run_ != nullptr) return CURLM_RECURSIVE_API_CALL;
  release(easy);
  easy.apply_postponed_options();
  return CURLM_OK;
}

void Driver::release(Easy& easy) {
  const InLibrary scope(vm_);
  if (run_ != nullptr) std::erase(run_->with_log, &easy);
  if (!easy.has_started) std::erase(newcomers_, &easy);
  members_.erase(&easy);
  easy.driver = nullptr;
  easy.has_started = false;
  curl_multi_remove_handle(handle_, easy.handle);
}

CURLMcode Driver::run(int& unfinished) {
  if (run_ != nullptr) return CURLM_RECURSIVE_API_CALL;
  if (!vm_.tick(static_cast<std::int32_t>(members_.size()))) return CURLM_ABORTED_BY_CALLBACK;
  for (Easy* easy : newcomers_) easy->has_started = true;
  newcomers_.clear();
  const Run run(*this);
  const InLibrary scope(vm_);
  // It is curl_multi_perform(), and then a report of the sockets.
  return curl_multi_socket_all(handle_, &unfinished);
}

bool Driver::wait(double seconds) {
  long milliseconds = -1;
  if (run_ == nullptr) curl_multi_timeout(handle_, &milliseconds);
  if (milliseconds >= 0) seconds = std::min(seconds, static_cast<double>(milliseconds) / 1000);
  const HookedWait hooked(vm_, hook::curl | hook::native_curl);
  Loop& loop = Loop::of(vm_);
  loop.enlist(waiters_);
  for (const auto& [socket, need] : sockets_) {
    const bool is_watched = ((need & CURL_POLL_IN) == 0 || watch(vm_, socket, Readiness::Readable)) &&
                            ((need & CURL_POLL_OUT) == 0 || watch(vm_, socket, Readiness::Writable));
    if (is_watched) continue;
    loop.withdraw();
    return !vm_.failed();
  }
  const Wake wake = loop.wait(deadline_after(seconds));
  return wake != Wake::Cancelled && wake != Wake::Failed;
}

int Driver::count_ready_sockets() const {
  std::vector<pollfd> all;
  all.reserve(sockets_.size());
  for (const auto& [socket, need] : sockets_) {
    const int events = ((need & CURL_POLL_IN) != 0 ? POLLIN : 0) | ((need & CURL_POLL_OUT) != 0 ? POLLOUT : 0);
    all.push_back({.fd = socket, .events = static_cast<short>(events)});
  }
  return all.empty() ? 0 : std::max(poll(all.data(), all.size(), 0), 0);
}

void Driver::check_files() const {
  if (!vm_.system.confines_paths()) return;
  for (Easy* easy : members_) easy->permits.check_files(easy->handle);
}

}  // namespace minphp::curl
