#include "stdlib/support/cookie.h"

#include "stdlib/support/http_fields.h"
#include "vm/sdk/sources.h"

namespace minphp {

std::string Cookie::header_line(Vm& vm, std::string_view name, std::string_view value) const {
  std::string line = concat("Set-Cookie: ", name, "=", value);
  if (expires > 0) {
    line += concat("; expires=", http::date_of(expires),
                   "; Max-Age=", std::max<std::int64_t>(expires - time_of_day(vm).seconds, 0));
  }
  if (!path.empty()) line += concat("; path=", path);
  if (!domain.empty()) line += concat("; domain=", domain);
  if (is_secure) line += "; secure";
  if (is_http_only) line += "; HttpOnly";
  if (!same_site.empty()) line += concat("; SameSite=", same_site);
  if (is_partitioned) line += "; Partitioned";
  return line;
}

}  // namespace minphp
