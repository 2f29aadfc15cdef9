// What libcurl calls in the course of a transfer.
#include "stdlib/io/opening.h"
#include "stdlib/php/curl/easy.h"
#include "stdlib/support/http_fields.h"
#include "stdlib/support/string_building.h"

namespace minphp::curl {
namespace {

Easy& easy_in(void* data) { return *static_cast<Easy*>(data); }

// Calls the script's function with the handle and the arguments. It may replace itself meanwhile.
template <typename... Arguments>
Value invoke(Easy& easy, Callback which, Arguments... arguments) {
  const Callable callback = easy.settings.callback(which);
  return callback ? callback.call(easy.vm, {Value(ObjectRef(&easy.object())), Value(std::move(arguments))...})
                  : Value();
}

// How many of the bytes were taken, or what else the script's function has said.
std::size_t pour(Easy& easy, Sink sink, Channel channel, Callback callback, std::string_view bytes) {
  // The other protocols also hand over their last words, as a connection is closed.
  if (sink == Sink::Nowhere || easy.driver == nullptr) return bytes.size();
  std::size_t taken = bytes.size();
  const bool goes_on = !easy.permits.is_revoked() && easy.call_back([&](Call& call) {
    if (!tick_bytes(easy.vm, bytes.size())) return;
    if (sink == Sink::Returned) {
      easy.body.append(call.heap(), bytes);
    } else if (sink == Sink::Output) {
      easy.vm.output.write(bytes);
    } else if (sink == Sink::Callback) {
      taken = static_cast<std::size_t>(to_int(easy.vm, invoke(easy, callback, call.string(bytes))));
    } else {
      const Ref<Stream> stream = easy.settings.stream(channel);
      taken = stream->is_closed() ? 0 : stream->write(call, bytes).value_or(0);
    }
  });
  return goes_on ? taken : CURL_WRITEFUNC_ERROR;
}

std::size_t write_body(char* bytes, std::size_t size, std::size_t count, void* data) {
  Easy& easy = easy_in(data);
  return pour(easy, easy.settings.body_sink, Channel::Write, Callback::Write, {bytes, size * count});
}

std::size_t write_header(char* bytes, std::size_t size, std::size_t count, void* data) {
  constexpr std::string_view location = "location:";
  Easy& easy = easy_in(data);
  const std::string_view line(bytes, size * count);
  if (equals_ignoring_case(line.substr(0, location.size()), location)) {
    easy.permits.expect_redirect(easy.handle, http::trimmed(line.substr(location.size())));
  }
  return pour(easy, easy.settings.header_sink, Channel::Header, Callback::Header, line);
}

std::size_t read_body(char* space, std::size_t size, std::size_t count, void* data) {
  Easy& easy = easy_in(data);
  const std::size_t room = size * count;
  std::size_t given = 0;
  const bool goes_on = easy.call_back([&](Call& call) {
    Ref<Stream> stream = easy.settings.stream(Channel::Read);
    Value bytes;
    if (easy.settings.callback(Callback::Read)) {
      bytes = invoke(easy, Callback::Read, stream ? Value(std::move(stream)) : Value(nullptr), room);
    } else if (stream) {
      const String read = stream->is_closed() ? String() : stream->read(call, room);
      bytes = read ? Value(read) : Value(CURL_READFUNC_ABORT);
    }
    if (bytes.is_string()) given = bytes.as_string().view().copy(space, room);
    // Any other number would send bytes that nobody has written.
    if (bytes.is_int() && bytes.as_int() != 0) {
      given = bytes.as_int() == CURL_READFUNC_PAUSE ? CURL_READFUNC_PAUSE : CURL_READFUNC_ABORT;
    }
  });
  return goes_on ? given : CURL_READFUNC_ABORT;
}

// It is also how the limits reach the protocols that wait inside libcurl.
int report_progress(void* data, curl_off_t down_total, curl_off_t down, curl_off_t up_total, curl_off_t up) {
  Easy& easy = easy_in(data);
  Settings& settings = easy.settings;
  if (easy.driver == nullptr || easy.driver->current_run() == nullptr) return 0;
  if (easy.vm.failed() || easy.permits.is_revoked() || easy.vm.limits.must_stop()) {
    easy.vm.limits.end_budget();
    return 1;
  }
  if (!settings.shows_progress) return 0;
  const Callback which = settings.callback(Callback::Transfer) ? Callback::Transfer : Callback::Progress;
  if (!settings.callback(which)) {
    // libcurl's own meter goes to the process's standard error.
    const bool has_meter = easy.vm.system.grants().standard_streams && !settings.stream(Channel::Log);
    return has_meter ? CURL_PROGRESSFUNC_CONTINUE : 0;
  }
  bool stops = false;
  const bool goes_on = easy.call_back(
      [&](Call& /*call*/) { stops = to_int(easy.vm, invoke(easy, which, down_total, down, up_total, up)) != 0; });
  return goes_on && !stops ? 0 : 1;
}

int match_name(void* data, const char* pattern, const char* name) {
  Easy& easy = easy_in(data);
  std::int64_t answer = CURL_FNMATCHFUNC_FAIL;
  const bool goes_on = easy.call_back([&](Call& call) {
    answer = to_int(easy.vm, invoke(easy, Callback::Match, call.string(pattern), call.string(name)));
  });
  return goes_on ? static_cast<int>(answer) : CURL_FNMATCHFUNC_FAIL;
}

// For a function whose answer must be one of two constants.
struct Verdicts {
  int consent;
  int refusal;
  std::string_view complaint;
};

template <typename Ask>
int ask_consent(Easy& easy, const Verdicts& verdicts, Ask ask) {
  bool consents = false;
  const bool goes_on = easy.call_back([&](Call& call) {
    const Value answer = ask(call);
    consents = answer.is_int() && answer.as_int() == verdicts.consent;
    if (consents || call.failed() || (answer.is_int() && answer.as_int() == verdicts.refusal)) return;
    easy.vm.throw_new(answer.is_int() ? "ValueError" : "TypeError", verdicts.complaint);
  });
  return goes_on && consents ? verdicts.consent : verdicts.refusal;
}

int before_request(void* data, char* peer, char* own, int peer_port, int own_port) {
  constexpr Verdicts verdicts{
      CURL_PREREQFUNC_OK, CURL_PREREQFUNC_ABORT,
      "The CURLOPT_PREREQFUNCTION callback must return either CURL_PREREQFUNC_OK or CURL_PREREQFUNC_ABORT"};
  Easy& easy = easy_in(data);
  const auto ask = [&](Call& call) {
    return invoke(easy, Callback::Request, call.string(peer), call.string(own), peer_port, own_port);
  };
  const int verdict = easy.settings.callback(Callback::Request) ? ask_consent(easy, verdicts, ask) : verdicts.consent;
  // A local file is opened for writing only after this, and the script may have changed where its path leads.
  char* scheme = nullptr;
  curl_easy_getinfo(easy.handle, CURLINFO_SCHEME, &scheme);
  const bool is_local = scheme != nullptr && equals_ignoring_case(scheme, "file");
  return easy.permits.is_revoked() || (is_local && !easy.permits.may_open_file_url()) ? verdicts.refusal : verdict;
}

int check_host_key(void* data, int type, const char* key, std::size_t size) {
  constexpr Verdicts verdicts{
      CURLKHMATCH_OK, CURLKHMATCH_MISMATCH,
      "The CURLOPT_SSH_HOSTKEYFUNCTION callback must return either CURLKHMATCH_OK or CURLKHMATCH_MISMATCH"};
  Easy& easy = easy_in(data);
  return ask_consent(easy, verdicts,
                     [&](Call& call) { return invoke(easy, Callback::HostKey, type, call.string({key, size}), size); });
}

int note_event(CURL* /*handle*/, curl_infotype type, char* bytes, std::size_t size, void* data) {
  Easy& easy = easy_in(data);
  Driver::Run* const run = easy.driver != nullptr ? easy.driver->current_run() : nullptr;
  if (run == nullptr) return 0;
  const bool has_callback = static_cast<bool>(easy.settings.callback(Callback::Debug));
  const bool keeps_head = has_callback || easy.settings.keeps_request_head;
  if (keeps_head && type == CURLINFO_HEADER_OUT) easy.request_head = String(easy.vm.heap, {bytes, size});
  if (!has_callback && (keeps_head || type > CURLINFO_HEADER_OUT)) return 0;
  if (easy.log.empty() && (run->with_log.empty() || run->with_log.back() != &easy)) run->with_log.push_back(&easy);
  easy.log.emplace_back(type, String(easy.vm.heap, {bytes, size}));
  return 0;
}

}  // namespace

void Easy::deliver_log(Call& call) {
  constexpr std::array<std::string_view, 3> marks{"* ", "< ", "> "};
  for (const auto& [type, text] : std::exchange(log, {})) {
    if (call.failed()) return;
    if (settings.callback(Callback::Debug)) {
      invoke(*this, Callback::Debug, static_cast<int>(type), text);
      continue;
    }
    const Value target = settings.stream(Channel::Log) ? Value(settings.stream(Channel::Log)) : standard_stream(vm, 2);
    Stream* const stream = as_stream(target);
    if (stream != nullptr && type < marks.size()) stream->write(call, concat(marks[type], text));
  }
}

void Easy::install_callbacks() {
  curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, error_text.data());
  curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, write_body);
  curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, write_header);
  curl_easy_setopt(handle, CURLOPT_READFUNCTION, read_body);
  curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, report_progress);
  curl_easy_setopt(handle, CURLOPT_PREREQFUNCTION, before_request);
  curl_easy_setopt(handle, CURLOPT_DEBUGFUNCTION, note_event);
  // These two take the place of libcurl's own ways.
  curl_easy_setopt(handle, CURLOPT_FNMATCH_FUNCTION, settings.callback(Callback::Match) ? match_name : nullptr);
  curl_easy_setopt(handle, CURLOPT_SSH_HOSTKEYFUNCTION,
                   settings.callback(Callback::HostKey) ? check_host_key : nullptr);
  for (const CURLoption option :
       {CURLOPT_PRIVATE, CURLOPT_WRITEDATA, CURLOPT_HEADERDATA, CURLOPT_READDATA, CURLOPT_XFERINFODATA,
        CURLOPT_PREREQDATA, CURLOPT_DEBUGDATA, CURLOPT_FNMATCH_DATA, CURLOPT_SSH_HOSTKEYDATA}) {
    curl_easy_setopt(handle, option, this);
  }
}

Callable callback_option(Call& call, std::size_t argument, std::string_view option, const Value& value) {
  if (value.is_null()) return {};
  std::string problem;
  Callable callback = resolve_callable(call.vm(), value, &problem);
  if (!callback && !call.failed())
    call.type_error(argument, "must be a valid callback for option ", option, ", ", problem);
  return callback;
}

}  // namespace minphp::curl
