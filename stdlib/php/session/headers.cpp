// The headers that a session sends: its cookie, and those that keep its pages out of shared caches.
#include <sys/stat.h>

#include "stdlib/php/session/session.h"
#include "stdlib/support/cookie.h"
#include "stdlib/support/http_fields.h"
#include "stdlib/support/request.h"
#include "stdlib/support/response_headers.h"
#include "stdlib/support/url.h"
#include "vm/sdk/sources.h"

namespace minphp::session {
namespace {

// No date that HTTP can write is further off.
constexpr std::int64_t most_seconds = 200'000'000'000;

void send_lifetime(Vm& vm, std::string_view audience, std::int64_t seconds) {
  set_response_header(vm, concat("Cache-Control: ", audience, ", max-age=", seconds));
  const PageRequest* request = page_request(vm);
  struct stat script{};
  if (request != nullptr && stat(request->script_path.c_str(), &script) == 0)
    set_response_header(vm, concat("Last-Modified: ", http::date_of(script.st_mtime)));
}

}  // namespace

void send_cookie(Vm& vm, const String& id) {
  if (refuses_after_headers(vm, "Session cookie cannot be sent")) return;
  const std::int64_t lifetime = std::min(number_setting(vm, "cookie_lifetime"), most_seconds);
  const Cookie cookie{.expires = lifetime > 0 ? time_of_day(vm).seconds + lifetime : 0,
                      .path = text_setting(vm, "cookie_path"),
                      .domain = text_setting(vm, "cookie_domain"),
                      .same_site = text_setting(vm, "cookie_samesite"),
                      .is_secure = is_on(vm, "cookie_secure"),
                      .is_http_only = is_on(vm, "cookie_httponly"),
                      .is_partitioned = is_on(vm, "cookie_partitioned")};
  if (cookie.is_partitioned && !cookie.is_secure)
    return warn(vm, "Partitioned session cookie cannot be used without also configuring it as secure");
  const std::string name = text_setting(vm, "name");
  StringBuilder value(vm.heap);
  encode_url(value, id, UrlEncoding::Form);
  std::erase_if(vm.state<ResponseHeaders>().lines, [prefix = concat("Set-Cookie: ", name, "=")](const String& line) {
    return line.view().starts_with(prefix);
  });
  set_response_header(vm, cookie.header_line(vm, name, value.view()), false);
}

bool send_cache_headers(Vm& vm) {
  constexpr std::string_view expired = "Expires: Thu, 19 Nov 1981 08:52:00 GMT";
  const std::string limiter = lowercase(text_setting(vm, "cache_limiter"));
  if (limiter.empty()) return true;
  if (refuses_after_headers(vm, "Session cache limiter cannot be sent")) return false;
  const std::int64_t seconds =
      60 * std::clamp(number_setting(vm, "cache_expire"), -most_seconds / 60, most_seconds / 60);
  if (limiter == "nocache") {
    set_response_header(vm, expired);
    set_response_header(vm, "Cache-Control: no-store, no-cache, must-revalidate");
    set_response_header(vm, "Pragma: no-cache");
  } else if (limiter == "public") {
    set_response_header(vm, concat("Expires: ", http::date_of(time_of_day(vm).seconds + seconds)));
    send_lifetime(vm, "public", seconds);
  } else if (limiter == "private" || limiter == "private_no_expire") {
    if (limiter == "private") set_response_header(vm, expired);
    send_lifetime(vm, "private", seconds);
  }
  return true;
}

}  // namespace minphp::session
