// The settings of sessions, and the functions that stand for some of them.
#include "stdlib/php/session/session.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/setting_messages.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace session {

std::string text_setting(const Vm& vm, std::string_view name) {
  constexpr std::string_view prefix = "session.";
  std::array<char, 64> whole{};
  const std::size_t start = prefix.copy(whole.data(), whole.size());
  const std::size_t size = start + name.copy(&whole[start], whole.size() - start);
  return std::string(vm.settings.get({whole.data(), size}).value_or(""));
}
bool is_on(const Vm& vm, std::string_view name) { return setting_is_on(text_setting(vm, name)); }
std::int64_t number_setting(const Vm& vm, std::string_view name) { return parse_quantity(text_setting(vm, name)); }

bool change_setting(Vm& vm, std::string_view name, std::string_view value) {
  return vm.settings.set(concat("session.", name), value, Settings::Origin::Script);
}

namespace {

// Otherwise the host sets it, or the engine is going back to a checkpoint.
bool is_from_script(const Vm& vm) { return vm.frame != nullptr; }

bool refuse(Vm& vm, const std::string& reason) {
  raise_about_setting(vm, level::warning, reason);
  return false;
}

bool deprecate_if(Vm& vm, bool is_deprecated, std::string_view what) {
  const bool is_going_back = !is_from_script(vm) && vm.registry.journal() != nullptr;
  if (is_deprecated && !is_going_back) raise_about_setting(vm, level::deprecated, what, " INI setting is deprecated");
  return true;
}

bool any(Vm& vm, std::string_view /*value*/ = {}) { return !is_from_script(vm) || !refuses_change(vm, "ini settings"); }

bool apply_path(Vm& vm, std::string_view path) {
  if (!is_from_script(vm)) return true;
  if (!any(vm) || until_nul(path).size() != path.size()) return false;
  if (vm.settings.is_from_host("session.save_path", path)) return true;
  for (int option = 0; option < 2; ++option) path.remove_prefix(path.find(';') + 1);
  return path.empty() || check_open_basedir(vm, path);
}

bool apply_name(Vm& vm, std::string_view name) {
  if (!any(vm)) return false;
  constexpr std::string_view forbidden("=,;.[ \t\r\n\v\f\0", 12);
  if (!name.empty() && name.find_first_of(forbidden) == std::string_view::npos && !parse_number(name).is_numeric())
    return true;
  return refuse(vm, concat("session.name \"", until_nul(name),
                           R"(" must not be numeric, empty, contain null bytes or any of the following characters )",
                           R"("=,;.[ \t\r\n\013\014")"));
}

// As in PHP, the host may name a store or a format that does not exist, and sessions are then disabled.
bool apply_store(Vm& vm, std::string_view name) {
  if (!is_from_script(vm)) return true;
  if (!any(vm)) return false;
  if (equals_ignoring_case(name, "user"))
    return vm.state<Session>().is_setting_handler ||
           refuse(vm, "Session save handler \"user\" cannot be set by ini_set()");
  return equals_ignoring_case(name, "files") ||
         refuse(vm, concat("Session save handler \"", name, "\" cannot be found"));
}

bool apply_format(Vm& vm, std::string_view name) {
  return any(vm) && (!is_from_script(vm) || is_known_format(name) ||
                     refuse(vm, concat("Serialization handler \"", name, "\" cannot be found")));
}

bool apply_probability(Vm& vm, std::string_view value) {
  return any(vm) &&
         (parse_quantity(value) >= 0 || refuse(vm, "session.gc_probability must be greater than or equal to 0"));
}

bool apply_divisor(Vm& vm, std::string_view value) {
  return any(vm) && (parse_quantity(value) > 0 || refuse(vm, "session.gc_divisor must be greater than 0"));
}

bool apply_lifetime(Vm& vm, std::string_view value) {
  return any(vm) && (string_to_int(value) >= 0 || refuse(vm, "CookieLifetime cannot be negative"));
}

bool apply_only_cookies(Vm& vm, std::string_view value) {
  return any(vm) && deprecate_if(vm, !setting_is_on(value), "Disabling session.use_only_cookies");
}

bool apply_referrer(Vm& vm, std::string_view value) {
  return any(vm) && deprecate_if(vm, !value.empty(), "Usage of session.referer_check");
}

bool apply_id_in_links(Vm& vm, std::string_view value) {
  return any(vm) && (!setting_is_on(value) || refuse(vm, "session.use_trans_sid is not supported: use cookies"));
}

constexpr std::string_view usual_link_tags = "a=href,area=href,frame=src,form=";

bool apply_link_tags(Vm& vm, std::string_view value) {
  return deprecate_if(vm, value != usual_link_tags, "Usage of session.trans_sid_tags");
}

bool apply_link_hosts(Vm& vm, std::string_view value) {
  return deprecate_if(vm, !value.empty(), "Usage of session.trans_sid_hosts");
}

bool apply_bounded(Vm& vm, std::string_view value, std::string_view name, int usual, int least, int most) {
  const std::int64_t number = string_to_int(value);
  return any(vm) && deprecate_if(vm, number != usual, name) &&
         ((number >= least && number <= most && value == concat(number)) ||
          refuse(vm, concat("session.configuration \"", name, "\" must be between ", least, " and ", most)));
}

bool apply_id_length(Vm& vm, std::string_view value) {
  return apply_bounded(vm, value, "session.sid_length", 32, 22, longest_id);
}

bool apply_id_bits(Vm& vm, std::string_view value) {
  return apply_bounded(vm, value, "session.sid_bits_per_character", 4, 4, 6);
}

// Gives the value that it had.
Value exchange_setting(Call& call, std::string_view name, std::string_view subject,
                       std::optional<std::string_view> value) {
  if (value && refuses_change(call.vm(), subject)) return false;
  const String before = call.string(text_setting(call.vm(), name));
  if (value) change_setting(call.vm(), name, *value);
  return before;
}

Value name(Call& call, std::optional<std::string_view> value) {
  return path_argument(call, 1, value.value_or("")) ? exchange_setting(call, "name", "name", value) : Value();
}

Value save_path(Call& call, std::optional<std::string_view> value) {
  return path_argument(call, 1, value.value_or("")) ? exchange_setting(call, "save_path", "save path", value) : Value();
}

Value cache_limiter(Call& call, std::optional<std::string_view> value) {
  return exchange_setting(call, "cache_limiter", "cache limiter", value);
}

Value cache_expire(Call& call, std::optional<std::int64_t> minutes) {
  Vm& vm = call.vm();
  constexpr std::string_view deed = "Session cache expiration cannot be changed";
  const std::int64_t before = number_setting(vm, "cache_expire");
  if (!minutes || refuses_while_active(vm, deed)) return before;
  if (refuses_after_headers(vm, deed)) return false;
  change_setting(vm, "cache_expire", concat(*minutes));
  return before;
}

Result<Value> module_name(Call& call, std::optional<std::string_view> wanted) {
  Vm& vm = call.vm();
  if (!path_argument(call, 1, wanted.value_or(""))) return Failed{};
  if (wanted && refuses_change(vm, "save handler module")) return false;
  const std::string before = lowercase(text_setting(vm, "save_handler"));
  if (wanted && equals_ignoring_case(*wanted, "user")) return call.value_error(1, "cannot be \"user\"");
  if (wanted && !equals_ignoring_case(*wanted, "files")) {
    call.warning("Session handler module \"", *wanted, "\" cannot be found");
    return false;
  }
  if (wanted) change_setting(vm, "save_handler", *wanted);
  return call.string(before == "files" || before == "user" ? before : "");
}

struct CookieParameter {
  enum Type : std::uint8_t { Number, Text, Flag };

  std::string_view name;
  Type type;
};
constexpr auto cookie_parameters = std::to_array<CookieParameter>({{"lifetime", CookieParameter::Number},
                                                                   {"path", CookieParameter::Text},
                                                                   {"domain", CookieParameter::Text},
                                                                   {"secure", CookieParameter::Flag},
                                                                   {"partitioned", CookieParameter::Flag},
                                                                   {"httponly", CookieParameter::Flag},
                                                                   {"samesite", CookieParameter::Text}});
// In that order; undefined for one that stays as it is.
using CookieValues = std::array<Value, cookie_parameters.size()>;

Array get_cookie_params(Call& call) {
  Array values = Array::hash(call.heap(), cookie_parameters.size());
  for (const auto [key, type] : cookie_parameters) {
    const std::string text = text_setting(call.vm(), concat("cookie_", key));
    Value value = call.string(text);
    if (type == CookieParameter::Number) value = parse_quantity(text);
    if (type == CookieParameter::Flag) value = setting_is_on(text);
    values->set_text(key, std::move(value));
  }
  return values;
}

CookieValues cookie_values_in(Call& call, const Array& options) {
  CookieValues values;
  for (const auto [key, value] : *options) {
    if (key.is_int()) {
      call.warning("Argument #1 ($lifetime_or_options) cannot contain numeric keys");
      continue;
    }
    const std::string_view given = key.as_string()->view();
    const auto* const found = std::ranges::find(cookie_parameters, lowercase(given), &CookieParameter::name);
    if (found != cookie_parameters.end()) {
      values[found - cookie_parameters.begin()] = value.dereferenced();
    } else {
      call.warning("Argument #1 ($lifetime_or_options) contains an unrecognized key \"", given, "\"");
    }
  }
  if (!call.failed() && std::ranges::all_of(values, &Value::is_undefined))
    call.value_error(1, "must contain at least 1 valid key");
  return values;
}

Result<Value> set_cookie_params(Call& call, const Value& lifetime_or_options, const Value& path, const Value& domain,
                                const Value& secure, const Value& http_only) {
  Vm& vm = call.vm();
  if (!is_on(vm, "use_cookies")) {
    call.warning("Session cookies cannot be used when session.use_cookies is disabled");
    return Value(nullptr);
  }
  if (refuses_change(vm, "cookie parameters")) return false;
  const auto given = [](const Value& value) { return value.is_set() ? value : Value(); };
  CookieValues values{lifetime_or_options, given(path), given(domain), given(secure), Value(), given(http_only)};
  if (lifetime_or_options.is_array()) {
    for (std::size_t number = 2; number <= call.argument_count(); ++number) {
      if (call.argument(number).is_set())
        return call.value_error(number, "must be null when argument #1 ($lifetime_or_options) is an array");
    }
    values = cookie_values_in(call, lifetime_or_options.as_array());
  }
  for (std::size_t index = 0; index < values.size() && !call.failed(); ++index) {
    if (values[index].is_undefined()) continue;
    const auto [key, type] = cookie_parameters[index];
    const String text =
        to_string(vm, type == CookieParameter::Flag ? Value(int{to_bool(vm, values[index])}) : values[index]);
    if (!call.failed() && !change_setting(vm, concat("cookie_", key), text)) return false;
  }
  return true;
}

constexpr auto functions = builtin_table(
    builtin<name>("session_name(?string $name = null): string|false"),
    builtin<module_name>("session_module_name(?string $module = null): string|false"),
    builtin<save_path>("session_save_path(?string $path = null): string|false"),
    builtin<cache_limiter>("session_cache_limiter(?string $value = null): string|false"),
    builtin<cache_expire>("session_cache_expire(?int $value = null): int|false"),
    builtin<get_cookie_params>("session_get_cookie_params(): array"),
    builtin<set_cookie_params>("session_set_cookie_params(array|int $lifetime_or_options, ?string $path = null, "
                               "?string $domain = null, ?bool $secure = null, ?bool $httponly = null): bool"));

consteval BuiltinSetting fixed(std::string_view name, std::string_view default_value) {
  return setting(name, default_value).host_only(setting_access::per_directory);
}

constexpr auto settings = builtin_table(
    setting("session.save_path", "", apply_path), setting("session.name", "PHPSESSID", apply_name),
    setting("session.save_handler", "files", apply_store), fixed("session.auto_start", "0"),
    setting("session.gc_probability", "1", apply_probability), setting("session.gc_divisor", "100", apply_divisor),
    setting("session.gc_maxlifetime", "1440", any), setting("session.serialize_handler", "php", apply_format),
    setting("session.cookie_lifetime", "0", apply_lifetime), setting("session.cookie_path", "/", any),
    setting("session.cookie_domain", "", any), setting("session.cookie_secure", "0", any),
    setting("session.cookie_partitioned", "0", any), setting("session.cookie_httponly", "0", any),
    setting("session.cookie_samesite", "", any), setting("session.use_cookies", "1", any),
    setting("session.use_only_cookies", "1", apply_only_cookies), setting("session.use_strict_mode", "0", any),
    setting("session.referer_check", "", apply_referrer), setting("session.cache_limiter", "nocache", any),
    setting("session.cache_expire", "180", any), setting("session.use_trans_sid", "0", apply_id_in_links),
    setting("session.trans_sid_tags", usual_link_tags, apply_link_tags),
    setting("session.trans_sid_hosts", "", apply_link_hosts), setting("session.sid_length", "32", apply_id_length),
    setting("session.sid_bits_per_character", "4", apply_id_bits), setting("session.lazy_write", "1", any),
    fixed("session.upload_progress.enabled", "1"), fixed("session.upload_progress.cleanup", "1"),
    fixed("session.upload_progress.prefix", "upload_progress_"),
    fixed("session.upload_progress.name", "PHP_SESSION_UPLOAD_PROGRESS"), fixed("session.upload_progress.freq", "1%"),
    fixed("session.upload_progress.min_freq", "1"));

}  // namespace
}  // namespace session

extern constexpr Builtins session_setting_builtins{.functions = session::functions, .settings = session::settings};

}  // namespace minphp
