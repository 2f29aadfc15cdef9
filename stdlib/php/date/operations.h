// What the methods of the date classes do, for the functions and classes of date_extras that do the same.
//
// Each takes the Call and then the content of the object. One that fails raises a failure or a warning (see refuse()).
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "stdlib/php/date/objects.h"
#include "stdlib/php/date/parsed_time.h"

namespace minphp::date {

// DateTime. The first two give nothing for a malformed text, and leave its problems for last_errors().
std::optional<Moment> moment_from_text(Call& call, std::string_view text, Object* zone);
std::optional<Moment> moment_from_format(Call& call, std::string_view pattern, std::string_view text, Object* zone);
Value last_errors(Call& call);
// The warnings and errors, as last_errors() gives them.
Array problems_record(Heap& heap, const ParseProblems& problems);
String format_moment(Call& call, Moment& moment, std::string_view pattern);
std::int64_t get_offset(Call& call, Moment& moment);
std::int64_t get_timestamp(Call& call, Moment& moment);
ObjectRef get_zone(Call& call, Moment& moment);
ObjectRef diff(Call& call, Moment& moment, Object& target, bool absolute);
// False for a malformed text.
bool modify(Call& call, Moment& moment, std::string_view text);
void add_interval(Call& call, Moment& moment, Object& interval);
void subtract_interval(Call& call, Moment& moment, Object& object);
void set_zone(Call& call, Moment& moment, Object& object);
void set_time(Call& call, Moment& moment, std::int64_t hour, std::int64_t minute, std::int64_t second,
              std::int64_t microsecond);
void set_date(Call& call, Moment& moment, std::int64_t year, std::int64_t month, std::int64_t day);
void set_iso_date(Call& call, Moment& moment, std::int64_t year, std::int64_t week, std::int64_t weekday);
void set_timestamp(Call& call, Moment& moment, std::int64_t timestamp);

// DateTimeZone
std::optional<Zone> zone_from_text(Call& call, std::string_view name);
String get_name(Call& call, Zone& zone);
std::int64_t get_offset_at(Call& call, Zone& zone, Object& time);
Value get_transitions(Call& call, Zone& zone, std::int64_t begin, std::int64_t end);
Value get_location(Call& call, Zone& zone);
Result<Array> list_identifiers(Call& call, std::int64_t groups, std::optional<std::string_view> country);

// DateInterval
Value interval_from_text(Call& call, const String& text);
String format_interval(Call& call, Interval& interval, std::string_view pattern);

// The parts of an interval in ISO 8601, which has slashes between them.
struct IsoInterval {
  std::optional<Interval> duration;
  std::vector<Moment> ends;  // at most two
  std::int64_t recurrences = 0;
};
std::optional<IsoInterval> parse_iso_interval(std::string_view text);

// The moment in the default zone, or in UTC. Without a timestamp it is the present, to the second.
Moment moment_at(Call& call, std::optional<std::int64_t> timestamp, bool in_utc = false);

}  // namespace minphp::date
