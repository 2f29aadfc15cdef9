#include "stdlib/php/curl/easy.h"

namespace minphp::curl {
namespace {

// A program that exits does not free its objects, and their cookies would be lost.
struct HandlesWithFiles final : LastingState {
  void shut_down(Vm& /*vm*/, ShutdownPhase phase) override {
    if (phase != ShutdownPhase::Resources) return;
    for (Easy* easy : std::vector(all.begin(), all.end())) {
      if (easy->driver == nullptr || easy->driver->current_run() == nullptr) easy->close();
    }
  }

  std::unordered_set<Easy*> all;
};

}  // namespace

Easy::Easy(Vm& vm) : HandleState(vm) { abandon_handle(); }

Easy::~Easy() { free_handle(); }

CURL* Easy::abandon_handle() {
  const InLibrary scope(vm);
  CURL* const old = std::exchange(handle, curl_easy_init());
  set_defaults();
  return old;
}

void Easy::free_handle() {
  if (listed_in_ != nullptr) std::exchange(listed_in_, nullptr)->erase(this);
  if (driver != nullptr) driver->release(*this);
  own_driver_.reset();
  permits.check_files(handle);
  const InLibrary scope(vm);
  curl_easy_cleanup(std::exchange(handle, nullptr));
  share.reset();
}

void Easy::close() {
  free_handle();
  abandon_handle();
}

void Easy::note_files() {
  if (listed_in_ != nullptr || !permits.saves_files()) return;
  listed_in_ = &vm.state<HandlesWithFiles>().all;
  listed_in_->insert(this);
}

void Easy::set_defaults() {
  constexpr long most_redirects = 20;
  constexpr long seconds_to_keep_names = 120;
  curl_easy_setopt(handle, CURLOPT_MAXREDIRS, most_redirects);
  curl_easy_setopt(handle, CURLOPT_DNS_CACHE_TIMEOUT, seconds_to_keep_names);
  permits.install(handle);
  install_callbacks();
}

void Easy::reset() {
  // What goes may have destructors, which must find the handle whole.
  const auto old = std::tuple(std::exchange(settings, {}), std::move(form), std::exchange(postponed, {}));
  if (has_started) driver->release(*this);
  const InLibrary scope(vm);
  curl_easy_reset(handle);
  set_defaults();
  if (driver != nullptr) permits.apply(handle);
  request_head = String();
}

void Easy::copy_from(Vm& /*vm*/, Object& original) {
  Easy& other = original.state<Easy>();
  other.permits.check_files(other.handle);
  CURL* copy = nullptr;
  {
    const InLibrary scope(vm);
    copy = curl_easy_duphandle(other.handle);
  }
  if (copy == nullptr) {
    vm.throw_new("Exception", "Failed to clone CurlHandle");
    return;
  }
  adopt(copy, other);
}

void Easy::adopt(CURL* copy, const Easy& original) {
  free_handle();
  const InLibrary scope(vm);
  handle = copy;
  settings = original.settings;
  permits = original.permits;
  install_callbacks();
  note_files();
  if (!original.form) return;
  form = std::make_shared<Form>(*this, original.form->fields);
  curl_easy_setopt(handle, CURLOPT_MIMEPOST, form->mime);
}

void Easy::trace(Tracer& tracer) const {
  for (const Callable& callback : settings.callbacks) callback.trace(tracer);
  for (const Ref<Stream>& stream : settings.streams) tracer(stream);
  tracer(settings.private_data);
  if (form) form->trace(tracer);
}

Easy& Easy::of(CURL* handle) {
  char* easy = nullptr;
  curl_easy_getinfo(handle, CURLINFO_PRIVATE, &easy);
  return *reinterpret_cast<Easy*>(easy);
}

void Easy::drop_closed_streams(Call& call) {
  constexpr std::array<std::string_view, 4> options{"FILE", "WRITEHEADER", "INFILE", "STDERR"};
  for (const Channel channel : {Channel::Log, Channel::Read, Channel::Header, Channel::Write}) {
    if (!settings.stream(channel) || !settings.stream(channel)->is_closed() || call.failed()) continue;
    if (channel == Channel::Write && settings.body_sink == Sink::Stream) settings.body_sink = Sink::Output;
    if (channel == Channel::Header && settings.header_sink == Sink::Stream) settings.header_sink = Sink::Nowhere;
    settings.stream(channel) = nullptr;
    call.warning("CURLOPT_", options[static_cast<std::size_t>(channel)], " resource has gone away, resetting to ",
                 channel == Channel::Log ? "stderr" : "default");
  }
}

void Easy::begin_transfer() {
  body = String::empty_string();
  request_head = String();
  error = CURLE_OK;
  error_text[0] = '\0';
  permits.apply(handle);
}

CURLcode Easy::perform() {
  if (driver != nullptr) return driver->current_run() != nullptr ? CURLE_RECURSIVE_API_CALL : CURLE_FAILED_INIT;
  apply_postponed_options();
  if (!own_driver_) own_driver_ = std::make_unique<Driver>(vm, object());
  Driver& own = *own_driver_;
  curl_multi_setopt(own.handle(), CURLMOPT_MAXCONNECTS, settings.most_connections);
  if (vm.failed() || own.add(*this) != CURLM_OK) return CURLE_FAILED_INIT;
  CURLcode outcome = CURLE_ABORTED_BY_CALLBACK;
  // As in curl_easy_perform(), the progress is reported at least once a second.
  for (int unfinished = 1; own.run(unfinished) == CURLM_OK;) {
    int queued = 0;
    if (const CURLMsg* const message = curl_multi_info_read(own.handle(), &queued)) outcome = message->data.result;
    if (unfinished == 0 || vm.failed() || !own.wait(1)) break;
  }
  own.remove(*this);
  return outcome;
}

}  // namespace minphp::curl
