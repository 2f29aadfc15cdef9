// The functions that do what a method of DateTime, DateTimeZone or DateInterval does.
#include "stdlib/php/date/operations.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace date;

// Makes a function of an operation, whose object is the first argument. A change gives that object back.
template <typename State, auto operation, typename = decltype(operation)>
struct Procedural;
template <typename State, auto operation, typename Returned, typename Content, typename... Parameters>
struct Procedural<State, operation, Returned (*)(Call&, Content&, Parameters...)> {
  static Value run(Call& call, Object& object, Parameters... parameters) {
    auto* content = content_of<State>(call.vm(), object);
    if (content == nullptr) return {};
    if constexpr (std::is_void_v<Returned>) {
      operation(call, *content, parameters...);
      return call.argument(1);
    } else {
      return operation(call, *content, parameters...);
    }
  }
};

template <auto operation, typename State = DateTimeState>
consteval Builtin procedural(std::string_view signature) {
  return builtin<&Procedural<State, operation>::run>(signature);
}

template <bool is_immutable>
Value object_or_false(Call& call, std::optional<Moment> moment) {
  if (!moment) return false;
  Class& klass = call.vm().registry.builtin_class(is_immutable ? "DateTimeImmutable" : "DateTime");
  return make_object<DateTimeState>(call.vm(), klass, *std::move(moment));
}

template <bool is_immutable>
Value create(Call& call, std::string_view text, Object* zone) {
  return object_or_false<is_immutable>(call, moment_from_text(call, text, zone));
}

template <bool is_immutable>
Value create_from_format(Call& call, std::string_view pattern, std::string_view text, Object* zone) {
  return object_or_false<is_immutable>(call, moment_from_format(call, pattern, text, zone));
}

Value modify_or_false(Call& call, Moment& moment, std::string_view text) {
  return modify(call, moment, text) ? call.argument(1) : false;
}

Value open_zone(Call& call, std::string_view name) {
  std::optional<Zone> zone = zone_from_text(call, name);
  if (!zone) return false;
  return make_object<ZoneState>(call.vm(), call.vm().registry.builtin_class("DateTimeZone"), *std::move(zone));
}

// "2025.2" for the release 2025b.
String zone_version(Call& call) {
  const std::string release = database_version();
  constexpr std::size_t year_digits = 4;
  if (release.size() <= year_digits || !is_alpha(release[year_digits])) return call.string("0.system");
  return call.string(concat(release.substr(0, year_digits), ".", release[year_digits] - 'a' + 1));
}

#define MINPHP_FROM_TEXT R"((string $datetime = "now", ?DateTimeZone $timezone = null): )"
#define MINPHP_FROM_FORMAT "(string $format, string $datetime, ?DateTimeZone $timezone = null): "

constexpr auto functions = builtin_table(
    builtin<create<false>>("date_create" MINPHP_FROM_TEXT "DateTime|false"),
    builtin<create<true>>("date_create_immutable" MINPHP_FROM_TEXT "DateTimeImmutable|false"),
    builtin<create_from_format<false>>("date_create_from_format" MINPHP_FROM_FORMAT "DateTime|false"),
    builtin<create_from_format<true>>("date_create_immutable_from_format" MINPHP_FROM_FORMAT "DateTimeImmutable|false"),
    builtin<last_errors>("date_get_last_errors(): array|false"),
    procedural<format_moment>("date_format(DateTimeInterface $object, string $format): string"),
    procedural<modify_or_false>("date_modify(DateTime $object, string $modifier): DateTime|false"),
    procedural<add_interval>("date_add(DateTime $object, DateInterval $interval): DateTime"),
    procedural<subtract_interval>("date_sub(DateTime $object, DateInterval $interval): DateTime"),
    procedural<get_zone>("date_timezone_get(DateTimeInterface $object): DateTimeZone|false"),
    procedural<set_zone>("date_timezone_set(DateTime $object, DateTimeZone $timezone): DateTime"),
    procedural<get_offset>("date_offset_get(DateTimeInterface $object): int"),
    procedural<diff>("date_diff(DateTimeInterface $baseObject, DateTimeInterface $targetObject, "
                     "bool $absolute = false): DateInterval"),
    procedural<set_time>(
        "date_time_set(DateTime $object, int $hour, int $minute, int $second = 0, int $microsecond = 0): DateTime"),
    procedural<set_date>("date_date_set(DateTime $object, int $year, int $month, int $day): DateTime"),
    procedural<set_iso_date>("date_isodate_set(DateTime $object, int $year, int $week, int $dayOfWeek = 1): DateTime"),
    procedural<set_timestamp>("date_timestamp_set(DateTime $object, int $timestamp): DateTime"),
    procedural<get_timestamp>("date_timestamp_get(DateTimeInterface $object): int"),
    builtin<open_zone>("timezone_open(string $timezone): DateTimeZone|false"),
    procedural<get_name, ZoneState>("timezone_name_get(DateTimeZone $object): string"),
    procedural<get_offset_at, ZoneState>("timezone_offset_get(DateTimeZone $object, DateTimeInterface $datetime): int"),
    procedural<get_transitions, ZoneState>("timezone_transitions_get(DateTimeZone $object, int $timestampBegin = "
                                           "PHP_INT_MIN, int $timestampEnd = 2147483647): array|false"),
    procedural<get_location, ZoneState>("timezone_location_get(DateTimeZone $object): array|false"),
    builtin<list_identifiers>(
        "timezone_identifiers_list(int $timezoneGroup = DateTimeZone::ALL, ?string $countryCode = null): array"),
    builtin<zone_version>("timezone_version_get(): string"),
    builtin<interval_from_text>("date_interval_create_from_date_string(string $datetime): DateInterval|false"),
    procedural<format_interval, IntervalState>("date_interval_format(DateInterval $object, string $format): string"));

}  // namespace

extern constexpr Builtins date_procedural_builtins{.functions = functions};

}  // namespace minphp
