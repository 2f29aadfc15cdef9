// Dates as separate fields: C's `struct tm` with strftime(), and what the parsers have found in a text.
#include <clocale>
#include <ctime>
#include <string>

#include "stdlib/php/date/operations.h"
#include "stdlib/support/arguments.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace date;

Array local_time(Call& call, std::optional<std::int64_t> timestamp, bool is_associative) {
  const Moment moment = moment_at(call, timestamp);
  const Civil civil = moment.civil();
  const Array named = make_record(call.heap(), {{"tm_sec", civil.second},
                                                {"tm_min", civil.minute},
                                                {"tm_hour", civil.hour},
                                                {"tm_mday", civil.day},
                                                {"tm_mon", civil.month - 1},
                                                {"tm_year", civil.year - 1900},
                                                {"tm_wday", weekday_of(civil.days())},
                                                {"tm_yday", civil.days() - day_number(civil.year, 1, 1)},
                                                {"tm_isdst", moment.offset().is_dst ? 1 : 0}});
  if (is_associative) return named;
  Array listed(call.heap());
  for (const auto [name, value] : named) listed->append(value);
  return listed;
}

// PHP gives up on a longer result.
constexpr std::size_t longest_text = 8192;

template <bool in_utc>
Value format_as_c(Call& call, const String& pattern, std::optional<std::int64_t> timestamp) {
  const Moment moment = moment_at(call, timestamp, in_utc);
  const Offset offset = moment.offset();
  const Civil civil = moment.civil(offset);
  const std::string abbreviation(in_utc ? "GMT" : offset.abbreviation);
  std::tm fields{};
  fields.tm_sec = static_cast<int>(civil.second);
  fields.tm_min = static_cast<int>(civil.minute);
  fields.tm_hour = static_cast<int>(civil.hour);
  fields.tm_mday = static_cast<int>(civil.day);
  fields.tm_mon = static_cast<int>(civil.month - 1);
  fields.tm_year = static_cast<int>(civil.year - 1900);
  fields.tm_wday = static_cast<int>(weekday_of(civil.days()));
  fields.tm_yday = static_cast<int>(civil.days() - day_number(civil.year, 1, 1));
  fields.tm_isdst = offset.is_dst ? 1 : 0;
  fields.tm_gmtoff = offset.seconds;
  fields.tm_zone = abbreviation.c_str();

  // The host's locale is not the script's.
  const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  std::array<char, longest_text> text;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  const std::size_t size = strftime_l(text.data(), text.size(), pattern.c_str(), &fields, plain);
#pragma GCC diagnostic pop
  freelocale(plain);
  return size == 0 ? Value(false) : call.string({text.data(), size});
}

void add_zone(Heap& heap, ArrayData& found, const ParsedTime& parsed) {
  found.set_text("is_localtime", parsed.has_zone);
  if (!parsed.has_zone) return;
  found.set_text("zone_type", parsed.zone ? int{parsed.zone->kind} : 0);
  if (!parsed.zone) return;
  const Zone& zone = *parsed.zone;
  if (zone.kind != Zone::Named) {
    found.set_text("zone", zone.offset - (zone.is_dst ? 3600 : 0));
    found.set_text("is_dst", zone.is_dst);
  }
  if (zone.kind == Zone::Abbreviated || (zone.kind == Zone::Named && zone.rules == nullptr))
    found.set_text("tz_abbr", zone.name(heap));
  if (zone.kind == Zone::Named) found.set_text("tz_id", zone.name(heap));
}

constexpr std::array<std::string_view, 6> field_names{"year", "month", "day", "hour", "minute", "second"};

Array change_record(Heap& heap, const Relative& change) {
  Array found = Array::hash(heap);
  for (std::size_t at = 0; at < field_names.size(); ++at)
    found->set_text(field_names[at], change.amount.*civil_fields[at]);
  if (change.weekday) found->set_text("weekday", *change.weekday);
  if (change.special == Relative::Special::BusinessDays) found->set_text("weekdays", change.business_days);
  if (change.day_of_month != Relative::DayOfMonth::Same)
    found->set_text(change.day_of_month == Relative::DayOfMonth::First ? "first_day_of_month" : "last_day_of_month",
                    true);
  return found;
}

Array parsed_record(Heap& heap, const ParsedTime& parsed) {
  Array found = Array::hash(heap, 16);
  for (std::size_t at = 0; at < field_names.size(); ++at) {
    const std::int64_t field = parsed.civil.*civil_fields[at];
    found->set_text(field_names[at], field == unset ? Value(false) : field);
  }
  const std::int64_t microsecond = parsed.civil.microsecond;
  found->set_text("fraction",
                  microsecond == unset ? Value(false) : static_cast<double>(microsecond) / microseconds_per_second);
  for (const auto [name, value] : problems_record(heap, parsed)) found->set(name, value);
  add_zone(heap, *found, parsed);
  if (parsed.has_change) found->set_text("relative", change_record(heap, parsed.change));
  return found;
}

Array parse(Call& call, std::string_view text) { return parsed_record(call.heap(), parse_text(call.vm(), text)); }

Result<Array> parse_from_format(Call& call, std::string_view pattern, std::string_view text) {
  if (!path_argument(call, 2, text)) return Failed{};
  return parsed_record(call.heap(), parse_with_pattern(call.vm(), pattern, text));
}

#define MINPHP_STRFTIME                                                \
  "(string $format, ?int $timestamp = null): string|false deprecated " \
  "since 8.1, use IntlDateFormatter::format() instead"

constexpr auto functions = builtin_table(
    builtin<format_as_c<false>>("strftime" MINPHP_STRFTIME), builtin<format_as_c<true>>("gmstrftime" MINPHP_STRFTIME),
    builtin<local_time>("localtime(?int $timestamp = null, bool $associative = false): array"),
    builtin<parse>("date_parse(string $datetime): array"),
    builtin<parse_from_format>("date_parse_from_format(string $format, string $datetime): array"));

}  // namespace

extern constexpr Builtins date_field_builtins{.functions = functions};

}  // namespace minphp
