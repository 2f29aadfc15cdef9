// setcookie() and setrawcookie().
#include "stdlib/support/cookie.h"
#include "stdlib/support/response_headers.h"
#include "stdlib/support/url.h"

namespace minphp {
namespace {

constexpr std::string_view separators = ",; \t\r\n\v\f";
constexpr std::string_view listed_separators = R"(",", ";", " ", "\t", "\r", "\n", "\013", or "\014")";
constexpr std::int64_t start_of_year_10000 = 253'402'300'800;

bool has_separator(std::string_view text) { return text.find_first_of(separators) != std::string_view::npos; }

bool read_options(Call& call, std::string_view function, const Array& options, Cookie& cookie) {
  Vm& vm = call.vm();
  for (const auto [key, element] : *options) {
    if (key.is_int()) {
      vm.throw_new("ValueError", function, "(): option array cannot have numeric keys");
      return false;
    }
    const std::string name = lowercase(key.as_string()->view());
    const Value value = element.dereferenced();
    if (name == "expires") {
      cookie.expires = to_int(vm, value);
    } else if (name == "path") {
      cookie.path = to_string(vm, value).view();
    } else if (name == "domain") {
      cookie.domain = to_string(vm, value).view();
    } else if (name == "samesite") {
      cookie.same_site = to_string(vm, value).view();
    } else if (name == "secure") {
      cookie.is_secure = to_bool(vm, value);
    } else if (name == "httponly") {
      cookie.is_http_only = to_bool(vm, value);
    } else if (name == "partitioned") {
      cookie.is_partitioned = to_bool(vm, value);
    } else {
      vm.throw_new("ValueError", function, "(): option \"", key.as_string()->view(), "\" is invalid");
    }
    if (vm.failed()) return false;
  }
  return true;
}

// What is wrong with the options, or nothing.
std::string fault_in(const Cookie& cookie, bool is_deleted) {
  if (has_separator(cookie.path)) return concat("\"path\" option cannot contain ", listed_separators);
  if (has_separator(cookie.domain)) return concat("\"domain\" option cannot contain ", listed_separators);
  if (!is_deleted && cookie.expires >= start_of_year_10000)
    return "\"expires\" option cannot have a year greater than 9999";
  if (cookie.is_partitioned && !cookie.is_secure)
    return R"("partitioned" option cannot be used without "secure" option)";
  return {};
}

template <bool is_raw>
Result<bool> setcookie(Call& call, std::string_view name, std::string_view value, const Value& expires_or_options,
                       std::string_view path, std::string_view domain, bool is_secure, bool is_http_only) {
  Vm& vm = call.vm();
  constexpr std::string_view function = is_raw ? "setrawcookie" : "setcookie";
  Cookie cookie{
      .path = std::string(path), .domain = std::string(domain), .is_secure = is_secure, .is_http_only = is_http_only};
  if (!expires_or_options.is_array()) {
    cookie.expires = expires_or_options.as_int();
  } else if (call.argument_count() != 3) {
    return vm.throw_new("ArgumentCountError", function,
                        "(): Expects exactly 3 arguments when argument #3 ($expires_or_options) is an array");
  } else if (!read_options(call, function, expires_or_options.as_array(), cookie)) {
    return Failed{};
  }
  if (name.empty()) return call.value_error(1, "must not be empty");
  if (has_separator(name) || name.find('=') != std::string_view::npos)
    return call.value_error(1, "cannot contain \"=\", ", listed_separators);
  if (is_raw && has_separator(value)) return call.value_error(2, "cannot contain ", listed_separators);
  if (const std::string fault = fault_in(cookie, value.empty()); !fault.empty())
    return vm.throw_new("ValueError", function, "(): ", fault);

  StringBuilder sent(vm.heap);
  if (value.empty()) {
    sent << "deleted";
    cookie.expires = 1;
  } else if (is_raw) {
    sent << value;
  } else {
    encode_url(sent, value, UrlEncoding::Raw);
  }
  return !call.failed() && set_response_header(vm, cookie.header_line(vm, name, sent.view()), false);
}

#define MINPHP_COOKIE_PARAMETERS                                                                                   \
  "(string $name, string $value = \"\", array|int $expires_or_options = 0, string $path = \"\", string $domain = " \
  "\"\", bool $secure = false, bool $httponly = false): bool"

constexpr auto functions = builtin_table(builtin<setcookie<false>>("setcookie" MINPHP_COOKIE_PARAMETERS),
                                         builtin<setcookie<true>>("setrawcookie" MINPHP_COOKIE_PARAMETERS));

}  // namespace

extern constexpr Builtins cookie_builtins{.functions = functions};

}  // namespace minphp
