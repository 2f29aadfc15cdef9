// The wrappers http:// and https://, and the ways in which a script gets at a response's headers.
#include <algorithm>

#include "stdlib/io/context.h"
#include "stdlib/io/opening.h"
#include "stdlib/php/standard/http_wrapper/fetching.h"
#include "stdlib/support/http_fields.h"

namespace minphp {
namespace http_wrapper {
namespace {

// Each coroutine has its own.
struct LastResponse final : PlainState<LastResponse> {
  Value headers = nullptr;
  Wanted next_wanted = Wanted::Body;  // get_headers() changes it for one request
};

// A function that does not spell out the variable does not get it: compiled code counts on that.
void set_variable(Call& call, const Array& headers) {
  Frame* const caller = call.vm().user_frame();
  if (caller == nullptr) return;
  const FunctionCode& code = *caller->function->code;
  const String name = call.string("http_response_header");
  if (code.kind != FunctionCode::Kind::Script && std::ranges::find(code.locals, name) == code.locals.end()) return;
  assign(call.vm(), symbols_of(call.vm(), *caller).find_or_add(name), headers);
}

Ref<Stream> open_url(Call& call, Opening& opening) {
  auto& last = call.vm().local_state<LastResponse>();
  const Wanted wanted = std::exchange(last.next_wanted, Wanted::Body);
  last.headers = nullptr;
  std::optional<Array> headers;
  Ref<Stream> stream = fetch(call, opening, wanted, headers);
  if (!headers || call.failed()) return stream;
  last.headers = *headers;
  set_variable(call, *headers);
  return stream;
}

struct HttpWrapper final : Wrapper {
  constexpr HttpWrapper() : Wrapper("http", true) {}
  Ref<Stream> open(Call& call, Opening& opening) const override { return open_url(call, opening); }
};
constexpr HttpWrapper wrapper;

// A name that comes more than once has a list. Status lines are numbered.
Array by_name(Call& call, const Array& lines) {
  Array fields = Array::hash(call.heap());
  for (const auto [key, line] : lines) {
    const std::string_view text = line.as_string();
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) {
      fields->append(line);
      continue;
    }
    String value = call.string(http::trimmed(text.substr(colon + 1)));
    Value& field = fields->find_or_add(call.string(text.substr(0, colon)));
    if (field.is_string()) field = Array::list(call.heap(), {&field, 1});
    if (field.is_array()) {
      field.edit_array(call.heap()).append(std::move(value));
    } else {
      field = std::move(value);
    }
  }
  return fields;
}

Ref<Stream> open_for_headers(Call& call, std::string_view url, const OpenOptions& options) {
  const Location location = locate(call, url, false);
  if (call.failed()) return nullptr;
  if (location.wrapper == nullptr || !location.wrapper->is_remote) {
    call.warning("This function may only be used against URLs");
    return nullptr;
  }
  if (location.wrapper == &wrapper) call.vm().local_state<LastResponse>().next_wanted = Wanted::Headers;
  return open_stream(call, url, "r", options);
}

Result<Value> get_headers(Call& call, std::string_view url, bool is_associative, Resource* given_context) {
  Ref<Resource> context = path_argument(call, 1, url) ? context_argument(call, given_context) : nullptr;
  if (!context) return Failed{};
  if (url.empty()) return call.vm().throw_new("ValueError", "Path must not be empty");
  const Ref<Stream> stream = open_for_headers(call, url, {.context = std::move(context)});
  if (!stream || !stream->wrapper_data.is_array()) return false;
  const Array lines = stream->wrapper_data.as_array();
  return is_associative ? by_name(call, lines) : lines;
}

Value last_headers(Call& call) { return call.vm().local_state<LastResponse>().headers; }
void clear_last_headers(Call& call) { call.vm().local_state<LastResponse>().headers = nullptr; }

constexpr auto functions = builtin_table(
    builtin<get_headers>("get_headers(string $url, bool $associative = false, ?resource $context = null): array|false"),
    builtin<last_headers>("http_get_last_response_headers(): ?array"),
    builtin<clear_last_headers>("http_clear_last_response_headers(): void"));

constexpr auto settings = builtin_table(setting("user_agent", {}), setting("from", {}));

constexpr std::array wrappers{WrapperOffer{"http", &wrapper}, WrapperOffer{"https", &wrapper}};
constexpr StreamOffers offers{{.functions = functions, .settings = settings}, wrappers};
constexpr std::array<const Builtins*, 1> parts{&offers};

}  // namespace
}  // namespace http_wrapper

extern constexpr Module http_wrapper_module{"standard", http_wrapper::parts};

}  // namespace minphp
