// CurlMultiHandle: transfers that the script runs side by side.
#include "stdlib/php/curl/easy.h"
#include "stdlib/support/records.h"

namespace minphp::curl {
namespace {

struct Multi final : HandleState {
  static constexpr std::string_view refuses_new =
      "Cannot directly construct CurlMultiHandle, use curl_multi_init() instead";

  explicit Multi(Vm& owner) : HandleState(owner), driver(owner, Object::holding(*this)) {}

  void trace(Tracer& tracer) const override {
    tracer(handles);
    on_push.trace(tracer);
  }

  void keep(Object& easy) { handles.edit(vm.heap).set(easy.id, ObjectRef(&easy)); }

  Array handles;  // by their ids. They go after the driver has let go of them.
  Callable on_push;
  Driver driver;
  CURLMcode error = CURLM_OK;
};

Result<ObjectRef> init(Call& call) { return instantiate(call.vm(), "CurlMultiHandle"); }

std::int64_t add_handle(Call& call, Object& object, Object& added) {
  auto& multi = object.state<Multi>();
  Easy& easy = added.state<Easy>();
  easy.drop_closed_streams(call);
  if (easy.driver == nullptr) easy.apply_postponed_options();
  multi.error = multi.driver.add(easy);
  if (multi.error == CURLM_OK) multi.keep(added);
  return multi.error;
}

std::int64_t remove_handle(Call& call, Object& object, Object& removed) {
  auto& multi = object.state<Multi>();
  Easy& easy = removed.state<Easy>();
  const CURLMcode outcome = multi.driver.remove(easy);
  if (easy.driver != &multi.driver) multi.handles.edit(call.heap()).remove(removed.id);
  return multi.error = outcome;
}

Array list_handles(Call& call, Object& object) {
  Array list(call.heap());
  for (const auto [id, easy] : object.state<Multi>().handles) list->append(easy);
  return list;
}

void close(Call& call, Object& object) {
  for (const auto [position, easy] : list_handles(call, object)) remove_handle(call, object, easy.as_object());
}

std::int64_t execute(Call& call, Object& object, Reference& still_running) {
  auto& multi = object.state<Multi>();
  int unfinished = static_cast<int>(multi.handles.size());
  const CURLMcode outcome = multi.driver.run(unfinished);
  multi.error = outcome;
  if (!call.failed()) assign(call.vm(), still_running, unfinished);
  return outcome;
}

Result<std::int64_t> select(Call& call, Object& object, double seconds) {
  if (!(seconds >= 0 && seconds <= INT_MAX / 1000.0))
    return call.value_error(2, "must be between 0 and 2147483.647000");
  auto& multi = object.state<Multi>();
  Driver& driver = multi.driver;
  if (driver.current_run() != nullptr && driver.current_run()->is_current()) {
    multi.error = CURLM_RECURSIVE_API_CALL;
    return -1;
  }
  const int ready = driver.count_ready_sockets();
  if (ready > 0 && Loop::is_alone(call.vm())) return ready;
  // As in PHP, it returns at once if there is no socket, but other coroutines get a turn.
  long milliseconds = -1;
  curl_multi_timeout(driver.handle(), &milliseconds);
  const bool has_work = driver.has_sockets() || milliseconds >= 0;
  return driver.wait(has_work ? seconds : 0) ? driver.count_ready_sockets() : -1;
}

Value read_message(Call& call, Object& object, Reference* queued) {
  auto& multi = object.state<Multi>();
  int left = 0;
  const CURLMsg* const message = curl_multi_info_read(multi.driver.handle(), &left);
  if (message == nullptr) return false;
  Easy& easy = Easy::of(message->easy_handle);
  easy.error = message->data.result;
  Array record = make_record(call.heap(), {{"msg", static_cast<int>(message->msg)},
                                           {"result", static_cast<int>(easy.error)},
                                           {"handle", ObjectRef(&easy.object())}});
  if (queued != nullptr) assign(call.vm(), *queued, left);
  return record;
}

Value content(Call& /*call*/, Object& object) {
  const Easy& easy = object.state<Easy>();
  return easy.settings.body_sink == Sink::Returned ? Value(easy.body) : nullptr;
}

std::int64_t error_number(Call& /*call*/, Object& object) { return object.state<Multi>().error; }

// An HTTP/2 server offers another response. libcurl has copied the parent's handle for it, and frees that if it is
// denied.
int offer_push(CURL* parent_handle, CURL* handle, std::size_t count, curl_pushheaders* headers, void* data) {
  Multi& multi = *static_cast<Multi*>(data);
  Easy& parent = Easy::of(parent_handle);
  bool is_accepted = false;
  parent.call_back([&](Call& call) {
    const Callable callback = multi.on_push;
    const ObjectRef object = callback ? instantiate(call.vm(), "CurlHandle") : nullptr;
    if (!object) return;
    Easy& child = object->state<Easy>();
    child.adopt(handle, parent);
    multi.driver.enrol(child);
    Array lines(call.heap());
    for (std::size_t index = 0; index < count; ++index)
      lines->append(call.string(curl_pushheader_bynum(headers, index)));
    const Value answer = callback.call(call.vm(), {ObjectRef(&parent.object()), object, std::move(lines)});
    is_accepted = to_int(call.vm(), answer) != CURL_PUSH_DENY && !call.failed();
    if (is_accepted) return multi.keep(*object);
    child.abandon_handle();
    multi.driver.release(child);
    // It would go on reporting to the object.
    curl_easy_setopt(handle, CURLOPT_VERBOSE, 0L);
    if (child.form) curl_easy_setopt(handle, CURLOPT_MIMEPOST, nullptr);
  });
  return is_accepted ? CURL_PUSH_OK : CURL_PUSH_DENY;
}

bool set_option(Call& call, Object& object, std::int64_t option, const Value& value) {
  constexpr std::array<std::int64_t, 8> numbers{CURLMOPT_PIPELINING,
                                                CURLMOPT_MAXCONNECTS,
                                                CURLMOPT_CHUNK_LENGTH_PENALTY_SIZE,
                                                CURLMOPT_MAX_HOST_CONNECTIONS,
                                                CURLMOPT_MAX_PIPELINE_LENGTH,
                                                CURLMOPT_CONTENT_LENGTH_PENALTY_SIZE,
                                                CURLMOPT_MAX_TOTAL_CONNECTIONS,
                                                CURLMOPT_MAX_CONCURRENT_STREAMS};
  auto& multi = object.state<Multi>();
  CURLM* const handle = multi.driver.handle();
  if (option == CURLMOPT_PUSHFUNCTION) {
    Callable callback = callback_option(call, 2, "CURLMOPT_PUSHFUNCTION", value);
    if (call.failed()) return false;
    curl_multi_setopt(handle, CURLMOPT_PUSHDATA, &multi);
    multi.error = curl_multi_setopt(handle, CURLMOPT_PUSHFUNCTION, callback ? offer_push : nullptr);
    std::swap(multi.on_push, callback);
  } else if (std::ranges::find(numbers, option) != numbers.end()) {
    const long number = to_int(call.vm(), value);
    if (option == CURLMOPT_PIPELINING && number == CURLPIPE_HTTP1)
      call.warning("CURLPIPE_HTTP1 is no longer supported");
    multi.error = curl_multi_setopt(handle, static_cast<CURLMoption>(option), number);
  } else {
    multi.error = CURLM_UNKNOWN_OPTION;
    call.value_error(2, "is not a valid cURL multi option");
  }
  return multi.error == CURLM_OK;
}

constexpr auto classes = builtin_table(builtin_class<Multi>("final class CurlMultiHandle; unserializable sealed"));

constexpr auto functions = builtin_table(
    builtin<init>("curl_multi_init(): CurlMultiHandle"),
    builtin<add_handle>("curl_multi_add_handle(CurlMultiHandle $multi_handle, CurlHandle $handle): int"),
    builtin<remove_handle>("curl_multi_remove_handle(CurlMultiHandle $multi_handle, CurlHandle $handle): int"),
    builtin<list_handles>("curl_multi_get_handles(CurlMultiHandle $multi_handle): array"),
    builtin<close>("curl_multi_close(CurlMultiHandle $multi_handle): void"),
    builtin<execute>("curl_multi_exec(CurlMultiHandle $multi_handle, &$still_running): int"),
    builtin<select>("curl_multi_select(CurlMultiHandle $multi_handle, float $timeout = 1.0): int"),
    builtin<read_message>("curl_multi_info_read(CurlMultiHandle $multi_handle, &$queued_messages = null): array|false"),
    builtin<content>("curl_multi_getcontent(CurlHandle $handle): ?string"),
    builtin<error_number>("curl_multi_errno(CurlMultiHandle $multi_handle): int"),
    builtin<set_option>("curl_multi_setopt(CurlMultiHandle $multi_handle, int $option, mixed $value): bool"));

}  // namespace

extern constexpr Builtins multi_builtins{.functions = functions, .classes = classes};

}  // namespace minphp::curl
