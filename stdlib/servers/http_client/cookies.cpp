#include "stdlib/servers/http_client/cookies.h"

#include <algorithm>

#include "stdlib/support/http_fields.h"
#include "stdlib/support/url.h"
#include "vm/sdk/builtin.h"

namespace minphp::http_client {
namespace {

// A server that sets new ones for ever must not fill the memory.
constexpr std::uint32_t most_cookies = 256;
constexpr std::size_t longest_cookie = 8192;

bool is_cookie_name(std::string_view name) {
  return !name.empty() && http::is_field_value(name) && name.find_first_of("=;, \t") == std::string_view::npos;
}

}  // namespace

String CookieCodec::encode(Call& call, const Array& cookies) const {
  StringBuilder field(call.heap());
  for (const auto [key, given] : cookies) {
    const String name = key.to_string(call.heap());
    const String value = to_string(call.vm(), given);
    if (!call.failed() && !is_cookie_name(name)) {
      call.vm().throw_new("ValueError",
                          "The name of a cookie must not be empty, or hold \"=\", \";\", \",\" or white space");
    }
    if (call.failed()) return {};
    field << (field.size() > 0 ? "; " : "") << name.view() << '=';
    const Value* received = as_received_->find(key);
    const String meant =
        received != nullptr ? decode_url(call.heap(), received->as_string(), UrlEncoding::Raw) : String();
    if (meant && meant == value) {
      field << received->as_string().view();
    } else {
      encode_url(field, value, UrlEncoding::Raw);
    }
  }
  return field.finish();
}

void CookieCodec::apply(Heap& heap, Array& cookies, std::string_view field) {
  std::string_view pair = http::take_item(field, ';');
  if (pair.find('=') == std::string_view::npos || pair.size() > longest_cookie) return;
  const String name(heap, http::take_item(pair, '='));
  const std::optional<std::string> lifetime = http::parameter_of(field, "max-age");
  if (lifetime && (*lifetime == "0" || lifetime->starts_with('-'))) {
    cookies.edit(heap).remove(name);
    as_received_.edit(heap).remove(name);
    return;
  }
  if (!is_cookie_name(name) || (cookies.size() >= most_cookies && cookies->find(name) == nullptr)) return;
  const String received(heap, http::trimmed(pair));
  const String value = decode_url(heap, received, UrlEncoding::Raw);
  if (!value) return;
  if (as_received_.size() >= 2 * most_cookies) as_received_ = {};
  as_received_.edit(heap).set(name, received);
  cookies.edit(heap).set(name, value);
}

}  // namespace minphp::http_client
