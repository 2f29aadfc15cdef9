// The filters that accept or reject a text.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "stdlib/php/filter/addresses.h"
#include "stdlib/php/filter/request.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/url.h"

namespace minphp::filter {
namespace {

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
    request.refuse("ValueError", point.size() != 1 ? R"("decimal" option must be one character long)"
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
  if (!pattern.is_string()) request.refuse("ValueError", R"("regexp" option is missing)");
  return is_truthy(call_function(vm, "preg_match", {pattern, text}));
}

bool is_url(const Request& request, const String& text) {
  const auto url = has_only_url_characters(text) ? split_url(text) : std::nullopt;
  if (!url) return false;
  const std::string_view scheme = url->scheme.value_or("");
  const bool is_web = equals_ignoring_case(scheme, "http") || equals_ignoring_case(scheme, "https");
  if (scheme.empty() || (is_web && !is_url_host(url->host.value_or("")))) return false;
  if (!url->host && scheme != "mailto" && scheme != "news" && scheme != "file") return false;
  return is_url_user_information(url->user.value_or("")) && is_url_user_information(url->password.value_or("")) &&
         (url->path || !request.has(PathRequired)) && (url->query || !request.has(QueryRequired));
}

bool is_mac_address(const Request& request, std::string_view text) {
  const Value wanted = request.option("separator");
  if (wanted.is_string() && wanted.as_string().size() != 1) {
    request.refuse("ValueError", R"("separator" option must be one character long)");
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
  if (!callback) request.refuse("TypeError", "Option must be a valid callback");
  return callback ? callback.call(vm, {text}) : Value();
}

}  // namespace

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
      return sanitize(request, text);
  }
}

}  // namespace minphp::filter
