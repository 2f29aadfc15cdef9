// The extension "curl", and the functions on a single handle.
#include "stdlib/php/curl/easy.h"
#include "stdlib/support/url.h"

namespace minphp {
namespace curl {

extern const Builtins constant_builtins;
extern const Builtins file_builtins;
extern const Builtins info_builtins;
extern const Builtins multi_builtins;
extern const Builtins share_builtins;

namespace {

// What it keeps for the process is no engine's.
Vm& with_library_started(Vm& vm) {
  [[maybe_unused]] static const CURLcode outcome = [] {
    const LibraryScope::Pause pause;
    return curl_global_init_mem(CURL_GLOBAL_DEFAULT, library_malloc, library_free, library_realloc, library_strdup,
                                library_calloc);
  }();
  return vm;
}

Value init(Call& call, const String* url) {
  const ObjectRef object = instantiate(call.vm(), "CurlHandle");
  if (!object || (url != nullptr && !object->state<Easy>().set_option(call, 1, CURLOPT_URL, *url))) return false;
  return object;
}

void close(Call& /*call*/, Object& /*object*/) {}

Result<ObjectRef> copy_handle(Call& call, Object& object) { return clone_object(call.vm(), object, nullptr); }

Result<void> reset(Call& call, Object& object) {
  Easy& easy = object.state<Easy>();
  if (easy.driver != nullptr && easy.driver->current_run() != nullptr) {
    return call.vm().throw_error("curl_reset(): Attempt to reset cURL handle from a callback");
  }
  easy.reset();
  return {};
}

bool set_option(Call& call, Object& object, std::int64_t option, const Value& value) {
  return object.state<Easy>().set_option(call, 3, option, value);
}

Result<bool> set_options(Call& call, Object& object, const Array& options) {
  for (const auto [option, value] : options) {
    if (!option.is_int()) return call.value_error(2, "contains an invalid cURL option");
    if (!object.state<Easy>().set_option(call, 2, option.as_int(), Value(value.dereferenced()))) return false;
  }
  return true;
}

Value execute(Call& call, Object& object) {
  Easy& easy = object.state<Easy>();
  easy.drop_closed_streams(call);
  easy.error = easy.perform();
  if (easy.error != CURLE_OK) return false;
  return easy.settings.body_sink == Sink::Returned ? Value(easy.body) : Value(true);
}

std::int64_t pause(Call& call, Object& object, std::int64_t flags) {
  const Easy& easy = object.state<Easy>();
  if (easy.driver == nullptr) return CURLE_BAD_FUNCTION_ARGUMENT;
  // What was held back goes to the callbacks now.
  std::optional<Driver::Run> run;
  if (easy.driver->current_run() == nullptr) run.emplace(*easy.driver);
  if (!easy.driver->current_run()->is_current()) return CURLE_RECURSIVE_API_CALL;
  const InLibrary scope(call.vm());
  return curl_easy_pause(easy.handle, static_cast<int>(flags & CURLPAUSE_ALL));
}

bool upkeep(Call& /*call*/, Object& object) {
  Easy& easy = object.state<Easy>();
  easy.error = curl_easy_upkeep(easy.handle);
  return easy.error == CURLE_OK;
}

std::int64_t error_number(Call& /*call*/, Object& object) { return object.state<Easy>().error; }

String error_text(Call& call, Object& object) {
  const Easy& easy = object.state<Easy>();
  if (easy.error == CURLE_OK) return String::empty_string();
  const char* const text = easy.error_text[0] != '\0' ? easy.error_text.data() : curl_easy_strerror(easy.error);
  // libcurl knows nothing of the grants.
  const bool may_be_refusal = easy.error == CURLE_UNSUPPORTED_PROTOCOL || easy.error == CURLE_COULDNT_CONNECT;
  return call.string(concat(text, may_be_refusal && !has_every_grant(call.vm()) ? ", or not granted" : ""));
}

Value escape(Call& call, Object& /*object*/, std::string_view text) {
  StringBuilder out(call.heap(), text.size());
  encode_url(out, text, UrlEncoding::Raw);
  return out.finish();
}

Value unescape(Call& call, Object& /*object*/, const String& text) {
  return decode_url(call.heap(), text, UrlEncoding::Raw);
}

constexpr auto classes = builtin_table(builtin_class<Easy>("final class CurlHandle; unserializable sealed"));

constexpr auto functions = builtin_table(
    builtin<init>("curl_init(?string $url = null): CurlHandle|false"),
    builtin<close>("curl_close(CurlHandle $handle): void deprecated since 8.5, as it has no effect since PHP 8.0"),
    builtin<copy_handle>("curl_copy_handle(CurlHandle $handle): CurlHandle|false"),
    builtin<reset>("curl_reset(CurlHandle $handle): void"),
    builtin<set_option>("curl_setopt(CurlHandle $handle, int $option, mixed $value): bool"),
    builtin<set_options>("curl_setopt_array(CurlHandle $handle, array $options): bool"),
    builtin<execute>("curl_exec(CurlHandle $handle): string|bool"),
    builtin<pause>("curl_pause(CurlHandle $handle, int $flags): int"),
    builtin<upkeep>("curl_upkeep(CurlHandle $handle): bool"),
    builtin<error_number>("curl_errno(CurlHandle $handle): int"),
    builtin<error_text>("curl_error(CurlHandle $handle): string"),
    builtin<escape>("curl_escape(CurlHandle $handle, string $string): string|false"),
    builtin<unescape>("curl_unescape(CurlHandle $handle, string $string): string|false"));

constexpr auto settings = builtin_table(setting("curl.cainfo", "").host_only());

constexpr Builtins builtins{.functions = functions, .classes = classes, .settings = settings};
constexpr std::array parts{&builtins,      &constant_builtins, &file_builtins,
                           &info_builtins, &multi_builtins,    &share_builtins};

}  // namespace

// It does not survive a failed allocation everywhere, so a script that passes its limit ends at the next safe point.
InLibrary::InLibrary(Vm& vm) : LibraryScope(with_library_started(vm), Excess::Granted) {}

}  // namespace curl

extern constexpr Module curl_module{"curl", curl::parts};

}  // namespace minphp
