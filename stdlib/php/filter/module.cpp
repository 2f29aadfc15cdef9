// The filter extension: applying a filter to a value, to an array, or to the input of a page.
#include <algorithm>

#include "stdlib/php/filter/addresses.h"
#include "stdlib/php/filter/request.h"
#include "stdlib/support/request.h"
#include "stdlib/support/setting_messages.h"

namespace minphp {
namespace {

using namespace filter;

enum Source : std::uint8_t { Post, Get, Cookies, Environment = 4, Server };

struct Named {
  std::string_view name;
  Kind filter;
};

constexpr Named named_filters[] = {{"int", Int},
                                   {"boolean", Bool},
                                   {"float", Float},
                                   {"validate_regexp", Regexp},
                                   {"validate_domain", Domain},
                                   {"validate_url", Url},
                                   {"validate_email", Email},
                                   {"validate_ip", Ip},
                                   {"validate_mac", Mac},
                                   {"string", Stripped},
                                   {"stripped", Stripped},
                                   {"encoded", Encoded},
                                   {"special_chars", SpecialCharacters},
                                   {"full_special_chars", AllSpecialCharacters},
                                   {"unsafe_raw", Raw},
                                   {"email", EmailCharacters},
                                   {"url", UrlCharacters},
                                   {"number_int", IntCharacters},
                                   {"number_float", FloatCharacters},
                                   {"add_slashes", Slashed},
                                   {"callback", Callback}};

const Named* find_filter(std::int64_t filter) { return std::ranges::find(named_filters, filter, &Named::filter); }

// PHP takes any number in the two ranges, and leaves the value alone for one that has no filter.
bool check_filter(Call& call, std::int64_t filter) {
  const bool is_known =
      (filter >= 256 && filter <= Domain) || (filter >= 512 && filter <= Slashed) || filter == Callback;
  if (!is_known) call.warning("Unknown filter with ID ", filter);
  return is_known;
}

template <typename... Pieces>
Value reject(const Request& request, const Pieces&... reason) {
  Vm& vm = request.call.vm();
  if (request.has(ThrowOnFailure) && !vm.failed())
    vm.throw_new("Filter\\FilterFailedException", "filter validation failed: ", reason...);
  return request.has(NullOnFailure) ? Value(nullptr) : false;
}

Value filter_scalar(const Request& request, const Value& value) {
  Value result;
  if (value.is_object() && value.as_object().klass().magic.to_string == nullptr) {
    result = reject(request, "object of type ", type_name(value), " has no __toString() method");
  } else {
    const String text = to_string(request.call.vm(), value);
    if (!request.call.failed()) result = validate(request, text);
    if (request.call.failed()) return nullptr;
    if (result.is_undefined()) {
      result = reject(request, "filter ", find_filter(request.filter)->name, " not satisfied by '", text, "'");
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

void set_flags(Request& request, std::int64_t flags) {
  request.flags = (flags & (RequireArray | ForceArray)) != 0 ? flags : flags | RequireScalar;
}

// From an array that may have the keys "filter", "options" and "flags".
void read_definition(Request& request, const Array& definition) {
  Vm& vm = request.call.vm();
  if (const Value filter = saved_field(definition, "filter"); !filter.is_undefined())
    request.filter = to_int(vm, filter);
  request.options = saved_field(definition, "options");
  if (request.filter == Callback && !request.options.is_undefined()) request.flags = 0;
  if (const Value flags = saved_field(definition, "flags"); !flags.is_undefined())
    set_flags(request, to_int(vm, flags));
}

// `argument` is the number of the one that gave the flags.
Value apply(const Request& request, const Value& value, std::size_t argument) {
  Call& call = request.call;
  if (request.has(NullOnFailure) && request.has(ThrowOnFailure) && !call.failed()) {
    call.value_error(argument, "cannot use both FILTER_NULL_ON_FAILURE and FILTER_THROW_ON_FAILURE");
  }
  if (call.failed()) return nullptr;
  if (value.is_array()) {
    return request.has(RequireScalar) ? reject(request, "not a scalar value (got an array)")
                                      : filter_deeply(request, value);
  }
  if (request.has(RequireArray)) return reject(request, "not an array (got ", type_name(value), ")");
  Value result = filter_scalar(request, value);
  return request.has(ForceArray) ? Array::list(call.heap(), {&result, 1}) : result;
}

Request request_of(Call& call, std::int64_t filter, const Value& options) {
  Request request{call, filter, RequireScalar};
  if (options.is_array()) {
    read_definition(request, options.as_array());
  } else {
    set_flags(request, options.as_int());
  }
  return request;
}

Value filter_var(Call& call, const Value& value, std::int64_t filter, const Value& options) {
  return check_filter(call, filter) ? apply(request_of(call, filter, options), value, 3) : false;
}

Result<Value> filter_fields(Call& call, const Array& input, const Value& definitions, bool adds_missing) {
  if (definitions.is_int()) return apply({call, definitions.as_int(), RequireArray}, input, 2);
  Array filtered = Array::hash(call.heap());
  for (const auto [key, given] : definitions.as_array()) {
    if (key.is_int()) return call.type_error(2, "must contain only string keys");
    if (key.as_string()->view().empty()) return call.value_error(2, "cannot contain empty keys");
    const Value value = saved_field(input, key.as_string()->view());
    const Value definition = given.dereferenced();
    if (value.is_undefined()) {
      if (adds_missing) filtered->set(key, nullptr);
      continue;
    }
    Request request{call, definition.is_array() ? Raw : to_int(call.vm(), definition), RequireScalar};
    if (!definition.is_array()) check_filter(call, request.filter);
    if (definition.is_array()) read_definition(request, definition.as_array());
    filtered->set(key, apply(request, value, 2));
    if (call.failed() || !call.vm().tick()) return Failed{};
  }
  return filtered;
}

Result<Value> filter_var_array(Call& call, const Array& input, const Value& definitions, bool adds_missing) {
  if (definitions.is_int() && !check_filter(call, definitions.as_int())) return false;
  return filter_fields(call, input, definitions, adds_missing);
}

// As the script was given it. Empty if there is none, and on failure.
Array input_of(Call& call, std::int64_t source) {
  const RequestVariables& variables = request_variables(call.vm());
  const std::array all{&variables.post, &variables.get, &variables.cookies, &variables.environment, &variables.server};
  if (source < Post || source > Server || source == Cookies + 1) {
    call.value_error(1, "must be an INPUT_* constant");
    return {};
  }
  const Value& input = *all[source > Cookies ? source - 1 : source];
  return input.is_array() ? input.as_array() : Array();
}

bool filter_has_var(Call& call, std::int64_t source, std::string_view name) {
  return !saved_field(input_of(call, source), name).is_undefined();
}

Value filter_input(Call& call, std::int64_t source, std::string_view name, std::int64_t filter, const Value& options) {
  if (!check_filter(call, filter)) return false;
  const Value value = saved_field(input_of(call, source), name);
  if (call.failed()) return nullptr;
  const Request request = request_of(call, filter, options);
  if (!value.is_undefined() || (request.has(NullOnFailure) && request.has(ThrowOnFailure)))
    return apply(request, value, 4);
  if (request.has(ThrowOnFailure))
    call.vm().throw_new("Filter\\FilterFailedException", "input value '", name, "' not found");
  if (Value fallback = request.option("default"); !fallback.is_undefined()) return fallback;
  // What is missing gives the one of null and false that a failure does not.
  return request.has(NullOnFailure) ? Value(false) : nullptr;
}

Result<Value> filter_input_array(Call& call, std::int64_t source, const Value& definitions, bool adds_missing) {
  if (definitions.is_int() && !check_filter(call, definitions.as_int())) return false;
  const Array input = input_of(call, source);
  return input.size() > 0 ? filter_fields(call, input, definitions, adds_missing) : nullptr;
}

Array filter_list(Call& call) {
  Array names(call.heap());
  for (const Named& each : named_filters) names->append(call.string(each.name));
  return names;
}

Value filter_id(Call& /*call*/, std::string_view name) {
  const Named* const found = std::ranges::find(named_filters, name, &Named::name);
  return found != std::end(named_filters) ? Value(std::int64_t{found->filter}) : false;
}

// The superglobals are never filtered.
bool set_default_filter(Vm& vm, std::string_view name) {
  if (name != "unsafe_raw") raise_about_setting(vm, level::warning, "The only filter.default is unsafe_raw");
  return name == "unsafe_raw";
}

#define MINPHP_DEFINITIONS "array|int $options = FILTER_DEFAULT, bool $add_empty = true): array|false|null"
constexpr auto functions = builtin_table(
    builtin<filter_has_var>("filter_has_var(int $input_type, string $var_name): bool"),
    builtin<filter_input>(
        "filter_input(int $type, string $var_name, int $filter = FILTER_DEFAULT, array|int $options = 0): mixed"),
    builtin<filter_var>("filter_var(mixed $value, int $filter = FILTER_DEFAULT, array|int $options = 0): mixed"),
    builtin<filter_input_array>("filter_input_array(int $type, " MINPHP_DEFINITIONS),
    builtin<filter_var_array>("filter_var_array(array $array, " MINPHP_DEFINITIONS),
    builtin<filter_list>("filter_list(): array"), builtin<filter_id>("filter_id(string $name): int|false"));
#undef MINPHP_DEFINITIONS

constexpr auto classes =
    builtin_table(builtin_class("class Filter\\FilterException extends Exception"),
                  builtin_class("class Filter\\FilterFailedException extends Filter\\FilterException"));

constexpr auto constants = builtin_table(
    constant("INPUT_POST", Post), constant("INPUT_GET", Get), constant("INPUT_COOKIE", Cookies),
    constant("INPUT_ENV", Environment), constant("INPUT_SERVER", Server),
    constant("FILTER_SANITIZE_STRING", Stripped).deprecated(" since 8.1, use htmlspecialchars() instead"),
    constant("FILTER_SANITIZE_STRIPPED", Stripped).deprecated(" since 8.1, use htmlspecialchars() instead"),
    constant("FILTER_SANITIZE_ENCODED", Encoded), constant("FILTER_SANITIZE_SPECIAL_CHARS", SpecialCharacters),
    constant("FILTER_SANITIZE_FULL_SPECIAL_CHARS", AllSpecialCharacters),
    constant("FILTER_SANITIZE_EMAIL", EmailCharacters), constant("FILTER_SANITIZE_URL", UrlCharacters),
    constant("FILTER_SANITIZE_NUMBER_INT", IntCharacters), constant("FILTER_SANITIZE_NUMBER_FLOAT", FloatCharacters),
    constant("FILTER_SANITIZE_ADD_SLASHES", Slashed), constant("FILTER_FLAG_STRIP_LOW", StripLow),
    constant("FILTER_FLAG_STRIP_HIGH", StripHigh), constant("FILTER_FLAG_STRIP_BACKTICK", StripBacktick),
    constant("FILTER_FLAG_ENCODE_LOW", EncodeLow), constant("FILTER_FLAG_ENCODE_HIGH", EncodeHigh),
    constant("FILTER_FLAG_ENCODE_AMP", EncodeAmpersand), constant("FILTER_FLAG_NO_ENCODE_QUOTES", KeepQuotes),
    constant("FILTER_DEFAULT", Raw), constant("FILTER_UNSAFE_RAW", Raw), constant("FILTER_CALLBACK", Callback),
    constant("FILTER_VALIDATE_INT", Int), constant("FILTER_VALIDATE_BOOL", Bool),
    constant("FILTER_VALIDATE_BOOLEAN", Bool), constant("FILTER_VALIDATE_FLOAT", Float),
    constant("FILTER_VALIDATE_REGEXP", Regexp), constant("FILTER_VALIDATE_URL", Url),
    constant("FILTER_VALIDATE_EMAIL", Email), constant("FILTER_VALIDATE_IP", Ip), constant("FILTER_VALIDATE_MAC", Mac),
    constant("FILTER_VALIDATE_DOMAIN", Domain), constant("FILTER_REQUIRE_SCALAR", RequireScalar),
    constant("FILTER_REQUIRE_ARRAY", RequireArray), constant("FILTER_FORCE_ARRAY", ForceArray),
    constant("FILTER_NULL_ON_FAILURE", NullOnFailure), constant("FILTER_THROW_ON_FAILURE", ThrowOnFailure),
    constant("FILTER_FLAG_NONE", NoFlag), constant("FILTER_FLAG_ALLOW_OCTAL", AllowOctal),
    constant("FILTER_FLAG_ALLOW_HEX", AllowHex), constant("FILTER_FLAG_EMPTY_STRING_NULL", EmptyStringNull),
    constant("FILTER_FLAG_ALLOW_FRACTION", AllowFraction), constant("FILTER_FLAG_ALLOW_THOUSAND", AllowThousand),
    constant("FILTER_FLAG_ALLOW_SCIENTIFIC", AllowScientific), constant("FILTER_FLAG_PATH_REQUIRED", PathRequired),
    constant("FILTER_FLAG_QUERY_REQUIRED", QueryRequired), constant("FILTER_FLAG_IPV4", Ipv4),
    constant("FILTER_FLAG_IPV6", Ipv6), constant("FILTER_FLAG_NO_RES_RANGE", NoReservedRange),
    constant("FILTER_FLAG_NO_PRIV_RANGE", NoPrivateRange), constant("FILTER_FLAG_GLOBAL_RANGE", GlobalRange),
    constant("FILTER_FLAG_HOSTNAME", Hostname), constant("FILTER_FLAG_EMAIL_UNICODE", EmailUnicode));

constexpr auto settings = builtin_table(setting("filter.default", "unsafe_raw", set_default_filter).host_only(6),
                                        setting("filter.default_flags", {}).host_only(6));

constexpr Builtins filter_builtins{
    .functions = functions, .classes = classes, .constants = constants, .settings = settings};
constexpr std::array parts{&filter_builtins};

}  // namespace

extern constexpr Module filter_module{"filter", parts};

}  // namespace minphp
