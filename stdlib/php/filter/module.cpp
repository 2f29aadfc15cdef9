// filter_var() with the validating filters.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "stdlib/php/filter/addresses.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/records.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace filter;

enum Filter : std::int64_t {
  Int = 257,
  Bool,
  Float,
  Regexp = 272,
  Url,
  Email,
  Ip,
  Mac,
  Domain,
  Raw = 516,
  Callback = 1024
};
enum Flag : std::int64_t {
  AllowOctal = 1,
  AllowHex = 2,
  EmptyStringNull = 256,
  AllowThousand = 8192,
  RequireArray = 0x100'0000,
  RequireScalar = 0x200'0000,
  ForceArray = 0x400'0000,
  NullOnFailure = 0x800'0000,
  ThrowOnFailure = 0x1000'0000,
};
// With which the raw filter would strip or encode.
constexpr std::int64_t sanitizing_flags = 0x27c;

struct Request {
  [[nodiscard]] bool has(std::int64_t flag) const { return (flags & flag) != 0; }
  // Undefined if it is missing.
  [[nodiscard]] Value option(std::string_view name) const {
    return options.is_array() ? saved_field(options.as_array(), name) : Value();
  }

  Call& call;
  std::int64_t filter;
  std::int64_t flags = 0;
  Value options;
};

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\v\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

// Each validator gives undefined for text that it rejects.

template <typename Number>
Value within_range(const Request& request, Number number, Number (*convert)(Vm&, const Value&)) {
  const Value lowest = request.option("min_range");
  const Value highest = request.option("max_range");
  if (!lowest.is_undefined() && number < convert(request.call.vm(), lowest)) return {};
  if (!highest.is_undefined() && number > convert(request.call.vm(), highest)) return {};
  return number;
}

Value validate_int(const Request& request, std::string_view text) {
  int base = 10;
  const bool is_negative = text.starts_with('-');
  if (text.size() > 1 && text[0] == '0') {
    base = to_lower(text[1]) == 'x' ? 16 : 8;
    if (!request.has(base == 16 ? AllowHex : AllowOctal)) return {};
    text.remove_prefix(base == 16 || to_lower(text[1]) == 'o' ? 2 : 1);
  } else if (is_negative || text.starts_with('+')) {
    text.remove_prefix(1);
    if (text.size() > 1 && text[0] == '0') return {};
  }
  std::uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), magnitude, base);
  if (error != std::errc() || end != text.data() + text.size()) return {};
  if (base == 10 && magnitude > std::uint64_t{INT64_MAX} + (is_negative ? 1 : 0)) return {};
  return within_range(request, static_cast<std::int64_t>(is_negative ? -magnitude : magnitude), to_int);
}

Value validate_bool(std::string_view text) {
  for (const std::string_view word : {"1", "on", "yes", "true"}) {
    if (equals_ignoring_case(text, word)) return true;
  }
  for (const std::string_view word : {"", "0", "no", "off", "false"}) {
    if (equals_ignoring_case(text, word)) return false;
  }
  return {};
}

Value validate_float(const Request& request, std::string_view text) {
  const auto text_option = [&](std::string_view name, std::string_view usual) {
    const Value given = request.option(name);
    return given.is_string() ? given.as_string() : request.call.string(usual);
  };
  const String point = text_option("decimal", ".");
  const String separators = text_option("thousand", "',.");
  if (point.size() != 1 || separators.empty()) {
    request.call.vm().throw_new("ValueError", "filter_var(): ",
                                point.size() != 1 ? R"("decimal" option must be one character long)"
                                                  : R"("thousand" option must not be empty)");
    return {};
  }
  std::string plain;
  const auto copy = [&](std::string_view allowed, std::size_t most) {
    const std::size_t size = std::min({text.find_first_not_of(allowed), text.size(), most});
    plain += text.substr(0, size);
    text.remove_prefix(size);
    return size;
  };
  constexpr std::string_view digits = "0123456789";
  copy("+-", 1);
  std::size_t group = copy(digits, SIZE_MAX);
  while (request.has(AllowThousand) && !text.starts_with(point) && text.find_first_of(separators) == 0) {
    text.remove_prefix(1);
    if (group < 1 || group > 3 || (group = copy(digits, SIZE_MAX)) != 3) return {};
  }
  if (text.starts_with(point)) {
    text.remove_prefix(1);
    plain += '.';
    copy(digits, SIZE_MAX);
  }
  const bool has_magnitude = plain.find_first_of(digits.substr(1)) != std::string::npos;
  copy("eE+-0123456789", SIZE_MAX);
  const ParsedNumber parsed = parse_number(plain);
  const double number = parsed.as_float();
  if (!text.empty() || !parsed.is_numeric() || !std::isfinite(number) || (number == 0 && has_magnitude)) return {};
  return within_range(request, number, to_float);
}

bool matches_pattern(const Request& request, const String& text) {
  Vm& vm = request.call.vm();
  const Value pattern = request.option("regexp");
  if (!pattern.is_string()) vm.throw_new("ValueError", R"(filter_var(): "regexp" option is missing)");
  return is_truthy(call_function(vm, "preg_match", {pattern, text}));
}

bool is_url(const Request& request, const String& text) {
  const Value url = has_only_url_characters(text) ? call_function(request.call.vm(), "parse_url", {text}) : false;
  if (!url.is_array()) return false;
  const auto part = [&](std::string_view name) -> std::optional<std::string_view> {
    const Value* found = url.as_array()->find_text(name);
    return found != nullptr ? std::optional(found->as_string().view()) : std::nullopt;
  };
  const std::string_view scheme = part("scheme").value_or("");
  const bool is_web = equals_ignoring_case(scheme, "http") || equals_ignoring_case(scheme, "https");
  if (scheme.empty() || (is_web && !is_url_host(part("host").value_or("")))) return false;
  if (!part("host") && scheme != "mailto" && scheme != "news" && scheme != "file") return false;
  return is_url_user_information(part("user").value_or("")) && is_url_user_information(part("pass").value_or("")) &&
         (part("path") || !request.has(PathRequired)) && (part("query") || !request.has(QueryRequired));
}

bool is_mac_address(const Request& request, std::string_view text) {
  const Value wanted = request.option("separator");
  if (wanted.is_string() && wanted.as_string().size() != 1) {
    request.call.vm().throw_new("ValueError", R"(filter_var(): "separator" option must be one character long)");
  }
  const bool is_dotted = text.size() == 14;
  if (!is_dotted && (text.size() != 17 || (text[2] != '-' && text[2] != ':'))) return false;
  const char separator = is_dotted ? '.' : text[2];
  if (wanted.is_string() && !wanted.as_string().view().starts_with(separator)) return false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((at + 1) % (is_dotted ? 5 : 3) == 0 ? text[at] != separator : !is_hex_digit(text[at])) return false;
  }
  return true;
}

Value run_callback(const Request& request, const String& text) {
  Vm& vm = request.call.vm();
  const Callable callback = resolve_callable(vm, request.options.is_undefined() ? nullptr : request.options);
  if (!callback) vm.type_error("filter_var(): Option must be a valid callback");
  return callback ? callback.call(vm, {text}) : Value();
}

Value validate(const Request& request, const String& text) {
  const auto text_if = [&](bool is_valid) { return is_valid ? Value(text) : Value(); };
  switch (request.filter) {
    case Int:
      return validate_int(request, trimmed(text));
    case Bool:
      return validate_bool(trimmed(text));
    case Float:
      return validate_float(request, trimmed(text));
    case Regexp:
      return text_if(matches_pattern(request, text));
    case Url:
      return text_if(is_url(request, text));
    case Email:
      return text_if(is_email_address(text, request.flags));
    case Ip:
      return text_if(is_ip_address(text, request.flags));
    case Mac:
      return text_if(is_mac_address(request, text));
    case Domain:
      return text_if(is_domain(text, request.flags));
    case Callback:
      return run_callback(request, text);
    default:
      return text.empty() && request.has(EmptyStringNull) ? Value(nullptr) : text;
  }
}

template <typename... Pieces>
Value reject(const Request& request, const Pieces&... reason) {
  Vm& vm = request.call.vm();
  if (request.has(ThrowOnFailure) && !vm.failed())
    vm.throw_new("Filter\\FilterFailedException", "filter validation failed: ", reason...);
  return request.has(NullOnFailure) ? Value(nullptr) : false;
}

Value filter_scalar(const Request& request, const Value& value) {
  static constexpr std::array<std::string_view, 9> names{
      "int",         "boolean",      "float",          "validate_regexp", "validate_url", "validate_email",
      "validate_ip", "validate_mac", "validate_domain"};
  Value result;
  if (value.is_object() && value.as_object().klass().magic.to_string == nullptr) {
    result = reject(request, "object of type ", type_name(value), " has no __toString() method");
  } else {
    const String text = to_string(request.call.vm(), value);
    if (!request.call.failed()) result = validate(request, text);
    if (request.call.failed()) return nullptr;
    if (result.is_undefined()) {
      result = reject(request, "filter ",
                      names[request.filter >= Regexp ? request.filter - Regexp + 3 : request.filter - Int],
                      " not satisfied by '", text, "'");
    }
  }
  const Value fallback = request.option("default");
  return !fallback.is_undefined() && (request.has(NullOnFailure) ? result.is_null() : result.is_false()) ? fallback
                                                                                                         : result;
}

Value filter_deeply(const Request& request, const Value& value) {
  if (!value.is_array()) return filter_scalar(request, value);
  const RecursionGuard guard(*value.as_array());
  if (guard.is_recursive() || request.call.vm().stack_guard.overflows() || !request.call.vm().tick()) return value;
  Array filtered(request.call.heap());
  for (const auto [key, element] : value.as_array()) {
    if (!request.call.failed()) filtered->set(key, filter_deeply(request, Value(element.dereferenced())));
  }
  return filtered;
}

Result<Value> filter_var(Call& call, const Value& value, std::int64_t filter, const Value& options) {
  Request request{call, filter};
  if (options.is_array()) {
    request.options = saved_field(options.as_array(), "options");
    if (const Value flags = saved_field(options.as_array(), "flags"); flags.is_set())
      request.flags = to_int(call.vm(), flags);
  } else {
    request.flags = options.as_int();
  }
  if (filter == Raw ? request.has(sanitizing_flags) : filter > 512 && filter <= 523) {
    return call.value_error(2, "must be a validating filter, as the sanitizing ones are not supported");
  }
  if (filter != Raw && filter != Callback && (filter < Int || filter > Float) && (filter < Regexp || filter > Domain)) {
    call.warning("Unknown filter with ID ", filter);
    return false;
  }
  if (request.has(NullOnFailure) && request.has(ThrowOnFailure)) {
    return call.value_error(3, "cannot use both FILTER_NULL_ON_FAILURE and FILTER_THROW_ON_FAILURE");
  }
  if (value.is_array()) {
    const bool takes_array =
        filter == Callback || (request.has(RequireArray | ForceArray) && !request.has(RequireScalar));
    return takes_array ? filter_deeply(request, value) : reject(request, "not a scalar value (got an array)");
  }
  if (request.has(RequireArray)) return reject(request, "not an array (got ", type_name(value), ")");
  Value result = filter_scalar(request, value);
  return request.has(ForceArray) ? Array::list(call.heap(), {&result, 1}) : result;
}

constexpr auto functions = builtin_table(
    builtin<filter_var>("filter_var(mixed $value, int $filter = FILTER_DEFAULT, array|int $options = 0): mixed"));

constexpr auto classes =
    builtin_table(builtin_class("class Filter\\FilterException extends Exception"),
                  builtin_class("class Filter\\FilterFailedException extends Filter\\FilterException"));

constexpr auto constants = builtin_table(
    constant("FILTER_DEFAULT", Raw), constant("FILTER_UNSAFE_RAW", Raw), constant("FILTER_CALLBACK", Callback),
    constant("FILTER_VALIDATE_INT", Int), constant("FILTER_VALIDATE_BOOL", Bool),
    constant("FILTER_VALIDATE_BOOLEAN", Bool), constant("FILTER_VALIDATE_FLOAT", Float),
    constant("FILTER_VALIDATE_REGEXP", Regexp), constant("FILTER_VALIDATE_URL", Url),
    constant("FILTER_VALIDATE_EMAIL", Email), constant("FILTER_VALIDATE_IP", Ip), constant("FILTER_VALIDATE_MAC", Mac),
    constant("FILTER_VALIDATE_DOMAIN", Domain), constant("FILTER_REQUIRE_SCALAR", RequireScalar),
    constant("FILTER_REQUIRE_ARRAY", RequireArray), constant("FILTER_FORCE_ARRAY", ForceArray),
    constant("FILTER_NULL_ON_FAILURE", NullOnFailure), constant("FILTER_THROW_ON_FAILURE", ThrowOnFailure),
    constant("FILTER_FLAG_NONE", 0), constant("FILTER_FLAG_ALLOW_OCTAL", AllowOctal),
    constant("FILTER_FLAG_ALLOW_HEX", AllowHex), constant("FILTER_FLAG_EMPTY_STRING_NULL", EmptyStringNull),
    constant("FILTER_FLAG_ALLOW_FRACTION", 4096), constant("FILTER_FLAG_ALLOW_THOUSAND", AllowThousand),
    constant("FILTER_FLAG_ALLOW_SCIENTIFIC", 16384), constant("FILTER_FLAG_PATH_REQUIRED", PathRequired),
    constant("FILTER_FLAG_QUERY_REQUIRED", QueryRequired), constant("FILTER_FLAG_IPV4", Ipv4),
    constant("FILTER_FLAG_IPV6", Ipv6), constant("FILTER_FLAG_NO_RES_RANGE", NoReservedRange),
    constant("FILTER_FLAG_NO_PRIV_RANGE", NoPrivateRange), constant("FILTER_FLAG_GLOBAL_RANGE", GlobalRange),
    constant("FILTER_FLAG_HOSTNAME", Hostname), constant("FILTER_FLAG_EMAIL_UNICODE", EmailUnicode));

constexpr Builtins filter_builtins{.functions = functions, .classes = classes, .constants = constants};
constexpr std::array parts{&filter_builtins};

}  // namespace

extern constexpr Module filter_module{"filter", parts};

}  // namespace minphp
