// The date extension's functions, constants and exceptions.
#include "stdlib/php/date/operations.h"
#include "stdlib/support/records.h"
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins date_time_builtins, date_zone_builtins, date_interval_builtins;

date::Moment date::moment_at(Call& call, std::optional<std::int64_t> timestamp, bool in_utc) {
  const Zone utc;
  const Zone& zone = in_utc ? utc : default_zone(call.vm());
  return {timestamp ? *timestamp : Moment::now(call.vm(), utc).timestamp, 0, zone};
}

namespace {

using namespace date;
using Given = std::optional<std::int64_t>;

Value text_to_time(Call& call, std::string_view text, Given base) {
  const ParsedTime parsed = parse_text(call.vm(), text);
  return parsed.errors.empty() ? Value(parsed.resolve(moment_at(call, base)).timestamp) : false;
}

template <bool in_utc>
String format_time(Call& call, std::string_view pattern, Given timestamp) {
  return format(call.heap(), pattern, moment_at(call, timestamp, in_utc), in_utc);
}

Value format_as_int(Call& call, std::string_view letter, Given timestamp) {
  if (letter.size() != 1 || letter.find_first_of("BdhHgGiIjLmnNsotUwWyYzZ") != 0) {
    call.warning(letter.size() != 1 ? "idate format is one char" : "Unrecognized date format token");
    return false;
  }
  return static_cast<std::int32_t>(string_to_int(format_time<false>(call, letter, timestamp)));
}

template <bool in_utc>
std::int64_t make_time(Call& call, std::int64_t hour, Given minute, Given second, Given month, Given day, Given year) {
  if (year && *year >= 0 && *year <= 100) year = full_year(*year);
  const Moment now = moment_at(call, minute && second && month && day && year ? Given(0) : std::nullopt, in_utc);
  const Civil shown = now.civil();
  return Moment::at({year.value_or(shown.year), month.value_or(shown.month), day.value_or(shown.day), hour,
                     minute.value_or(shown.minute), second.value_or(shown.second)},
                    now.zone)
      .timestamp;
}

bool check_date(Call& /*call*/, std::int64_t month, std::int64_t day, std::int64_t year) {
  return year >= 1 && year <= 32'767 && is_valid_date(year, month, day);
}

Array get_date(Call& call, Given timestamp) {
  const Moment moment = moment_at(call, timestamp);
  const Civil civil = moment.civil();
  const std::int64_t weekday = weekday_of(civil.days());
  Array parts = make_record(call.heap(), {{"seconds", civil.second},
                                          {"minutes", civil.minute},
                                          {"hours", civil.hour},
                                          {"mday", civil.day},
                                          {"wday", weekday},
                                          {"mon", civil.month},
                                          {"year", civil.year},
                                          {"yday", civil.days() - day_number(civil.year, 1, 1)},
                                          {"weekday", call.string(weekday_names[weekday])},
                                          {"month", call.string(month_names[civil.month - 1])}});
  parts->set(0, moment.timestamp);
  return parts;
}

bool set_default_zone(Call& call, std::string_view name) {
  const std::optional<Zone> zone = find_named_zone(call.vm(), name);
  if (zone) {
    choose_default_zone(call.vm(), *zone);
  } else {
    call.notice("Timezone ID '", name, "' is invalid");
  }
  return zone.has_value();
}

String get_default_zone(Call& call) { return default_zone(call.vm()).name(call.heap()); }

#define MINPHP_MKTIME                                                                                                \
  "(int $hour, ?int $minute = null, ?int $second = null, ?int $month = null, ?int $day = null, ?int $year = null): " \
  "int|false"
constexpr auto functions =
    builtin_table(builtin<text_to_time>("strtotime(string $datetime, ?int $baseTimestamp = null): int|false"),
                  builtin<format_time<false>>("date(string $format, ?int $timestamp = null): string"),
                  builtin<format_time<true>>("gmdate(string $format, ?int $timestamp = null): string"),
                  builtin<format_as_int>("idate(string $format, ?int $timestamp = null): int|false"),
                  builtin<make_time<false>>("mktime" MINPHP_MKTIME), builtin<make_time<true>>("gmmktime" MINPHP_MKTIME),
                  builtin<check_date>("checkdate(int $month, int $day, int $year): bool").pure(),
                  builtin<get_date>("getdate(?int $timestamp = null): array"),
                  builtin<set_default_zone>("date_default_timezone_set(string $timezoneId): bool"),
                  builtin<get_default_zone>("date_default_timezone_get(): string"));

constexpr BuiltinConstant constants[] = {
#define MINPHP_DATE_FORMAT(name, pattern) constant("DATE_" name, pattern),
#include "stdlib/php/date/standard_formats.def"
    constant("DATE_RFC7231", R"(D, d M Y H:i:s \G\M\T)")
        .deprecated(" since 8.5, as this format ignores the associated timezone and always uses GMT")};

constexpr auto classes = builtin_table(
    builtin_class("class DateError extends Error"), builtin_class("class DateObjectError extends DateError"),
    builtin_class("class DateRangeError extends DateError"), builtin_class("class DateException extends Exception"),
    builtin_class("class DateInvalidTimeZoneException extends DateException"),
    builtin_class("class DateInvalidOperationException extends DateException"),
    builtin_class("class DateMalformedStringException extends DateException"),
    builtin_class("class DateMalformedIntervalStringException extends DateException"));

constexpr auto settings = builtin_table(setting("date.timezone", "UTC", apply_zone_setting));

constexpr Builtins date_builtins{
    .functions = functions, .classes = classes, .constants = constants, .settings = settings};
constexpr std::array parts{&date_builtins, &date_time_builtins, &date_zone_builtins, &date_interval_builtins};

}  // namespace

extern constexpr Module date_module{"date", parts};

}  // namespace minphp
