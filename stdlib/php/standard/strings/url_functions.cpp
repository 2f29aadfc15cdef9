// parse_url(), urlencode() and their like.
#include "stdlib/php/standard/strings/linear_builtin.h"
#include "stdlib/support/string_blocks.h"
#include "stdlib/support/url.h"

namespace minphp {
namespace {

// In the order of the PHP_URL_ constants.
constexpr std::array<std::string_view, 8> component_names{"scheme", "host", "port",  "user",
                                                          "pass",   "path", "query", "fragment"};

Value component_of(Heap& heap, const UrlParts& parts, std::size_t component) {
  using Text = std::optional<std::string_view> UrlParts::*;
  static constexpr std::array<Text, 8> texts{&UrlParts::scheme, &UrlParts::host,     nullptr,
                                             &UrlParts::user,   &UrlParts::password, &UrlParts::path,
                                             &UrlParts::query,  &UrlParts::fragment};
  if (texts[component] == nullptr) return parts.port ? Value(*parts.port) : Value(nullptr);
  const std::optional<std::string_view>& text = parts.*texts[component];
  if (!text) return nullptr;
  return map_bytes(heap, *text,
                   [](auto bytes) { return ((bytes < ' ') | (bytes == 0x7f)) ? filled_block('_') : bytes; });
}

// Made once, so that each call neither allocates nor hashes them.
struct ComponentKeys final : LastingState {
  explicit ComponentKeys(Vm& vm) {
    for (std::size_t index = 0; index < keys.size(); ++index) keys[index] = vm.registry.intern(component_names[index]);
  }
  std::array<String, component_names.size()> keys;
};

Result<Value> parse_url(Call& call, std::string_view url, std::int64_t component) {
  const std::optional<UrlParts> parts = split_url(url);
  if (!parts) return false;
  if (component >= std::ssize(component_names)) {
    return call.value_error(2, "must be a valid URL component identifier, ", component, " given");
  }
  if (component >= 0) return component_of(call.heap(), *parts, component);
  const auto& keys = call.vm().state<ComponentKeys>().keys;
  Array components = Array::hash(call.heap(), keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (Value value = component_of(call.heap(), *parts, index); value.is_set()) {
      components->add(keys[index], std::move(value));
    }
  }
  return components;
}

template <UrlEncoding encoding>
String encode(Call& call, const String& text) {
  StringBuilder out(call.heap(),
                    text.size() + std::max(text.size() / 2, std::min<std::size_t>(2 * text.size() + 1, 256)));
  encode_url(out, text, encoding);
  return out.size() == text.size() && out.view() == text.view() ? text : out.finish();
}

template <UrlEncoding encoding>
String decode(Call& call, const String& text) {
  return decode_url(call.heap(), text, encoding);
}

constexpr auto functions = builtin_table(
    linear_builtin<parse_url>("parse_url(string $url, int $component = -1): array|string|int|false|null").pure(),
    linear_builtin<encode<UrlEncoding::Form>>("urlencode(string $string): string").pure(),
    linear_builtin<decode<UrlEncoding::Form>>("urldecode(string $string): string").pure(),
    linear_builtin<encode<UrlEncoding::Raw>>("rawurlencode(string $string): string").pure(),
    linear_builtin<decode<UrlEncoding::Raw>>("rawurldecode(string $string): string").pure());

constexpr auto constants =
    builtin_table(constant("PHP_URL_SCHEME", 0), constant("PHP_URL_HOST", 1), constant("PHP_URL_PORT", 2),
                  constant("PHP_URL_USER", 3), constant("PHP_URL_PASS", 4), constant("PHP_URL_PATH", 5),
                  constant("PHP_URL_QUERY", 6), constant("PHP_URL_FRAGMENT", 7),
                  constant("PHP_QUERY_RFC1738", UrlEncoding::Form), constant("PHP_QUERY_RFC3986", UrlEncoding::Raw));

}  // namespace

extern constexpr Builtins string_url_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
