// DateTimeZone.
#include <algorithm>
#include <cmath>

#include "stdlib/php/date/operations.h"
#include "stdlib/support/arguments.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace date {
namespace {

// Each has the bit of its position in the groups of listIdentifiers().
constexpr std::array<std::string_view, 11> areas{"Africa/", "America/",  "Antarctica/", "Arctic/",
                                                 "Asia/",   "Atlantic/", "Australia/",  "Europe/",
                                                 "Indian/", "Pacific/",  "UTC"};
constexpr std::int64_t all_with_aliases = 4095;
constexpr std::int64_t per_country = 4096;

// The zone that is the whole text. Without one, `problem` says why.
std::optional<Zone> parse_zone(Vm& vm, std::string_view text, std::string_view& problem) {
  std::optional<Zone> zone = take_zone(vm, text);
  const bool is_too_far = zone && std::abs(zone->offset) >= 100 * 3600;
  problem = is_too_far ? "Timezone offset is out of range" : "Unknown or bad timezone";
  return text.empty() && !is_too_far ? zone : std::nullopt;
}

// From a sign, degrees, minutes and perhaps seconds. PHP keeps five decimals of the angle from the south or the west.
double to_degrees(std::string_view text, std::size_t degree_digits, double lowest) {
  const auto part = [&](std::size_t at, std::size_t size) {
    return at < text.size() ? static_cast<double>(string_to_int(text.substr(at, size))) : 0.0;
  };
  const double angle = part(1, degree_digits) + (part(1 + degree_digits, 2) / 60) + (part(3 + degree_digits, 2) / 3600);
  return (std::floor(((text[0] == '-' ? -angle : angle) - lowest) * 100'000) / 100'000) + lowest;
}

}  // namespace

std::optional<Zone> restore_zone(Vm& vm, const Array& data) {
  const Value kind = saved_field(data, "timezone_type");
  const Value name = saved_field(data, "timezone");
  if (!kind.is_int() || kind.as_int() < Zone::Fixed || kind.as_int() > Zone::Named || !name.is_string())
    return std::nullopt;
  std::string_view problem;
  const std::optional<Zone> named = kind.as_int() == Zone::Named ? find_named_zone(vm, name.as_string()) : std::nullopt;
  return named ? named : parse_zone(vm, name.as_string(), problem);
}

Array ZoneState::fields(Heap& heap) const {
  return make_record(heap, {{"timezone_type", int{content->kind}}, {"timezone", content->name(heap)}});
}

bool ZoneState::restore(Vm& vm, const Array& data) {
  const std::optional<Zone> zone = restore_zone(vm, data);
  if (zone) content = zone;
  return zone.has_value();
}

std::optional<int> ZoneState::compare(Vm& vm, Object& /*self*/, Object& other) {
  const auto* theirs = state_if<ZoneState>(other);
  if (theirs == nullptr) return std::nullopt;
  if (!content || !theirs->content) {
    vm.throw_new("DateObjectError", "Trying to compare uninitialized DateTimeZone objects");
  } else if (content->kind != theirs->content->kind) {
    vm.throw_new("DateException", "Cannot compare two different kinds of DateTimeZone objects");
  } else if (content->name(vm.heap) == theirs->content->name(vm.heap)) {
    return 0;
  }
  return 1;
}

std::optional<Zone> zone_from_text(Call& call, std::string_view name) {
  if (!path_argument(call, 1, name)) return std::nullopt;
  std::string_view problem;
  std::optional<Zone> zone = parse_zone(call.vm(), name, problem);
  if (!zone) refuse(call, "DateInvalidTimeZoneException", true, {problem, " (", name, ")"});
  return zone;
}

String get_name(Call& call, Zone& zone) { return zone.name(call.heap()); }

std::int64_t get_offset_at(Call& call, Zone& zone, Object& time) {
  const Moment* moment = content_of<DateTimeState>(call.vm(), time);
  return moment != nullptr ? zone.at(moment->timestamp).seconds : 0;
}

Value get_transitions(Call& call, Zone& zone, std::int64_t begin, std::int64_t end) {
  if (zone.kind != Zone::Named) return false;
  Array transitions(call.heap());
  for (std::optional at = begin; at && (*at < end || transitions.empty()); at = zone.next_transition(*at)) {
    const Offset offset = zone.at(*at);
    transitions->append(make_record(call.heap(), {{"ts", *at},
                                                  {"time", format(call.heap(), "x-m-d\\TH:i:sP", {*at})},
                                                  {"offset", offset.seconds},
                                                  {"isdst", offset.is_dst},
                                                  {"abbr", call.string(offset.abbreviation)}}));
  }
  return transitions;
}

Value get_location(Call& call, Zone& zone) {
  if (zone.kind != Zone::Named) return false;
  ZonePlace found{"??", "-9000-18000"};
  for (const ZonePlace& place : zone_places()) {
    if (equals_ignoring_case(place.zone, zone.name(call.heap()))) found = place;
  }
  const std::string_view both = found.coordinates;
  return make_record(call.heap(), {{"country_code", call.string(found.country)},
                                   {"latitude", to_degrees(both.substr(0, both.size() / 2), 2, -90)},
                                   {"longitude", to_degrees(both.substr(both.size() / 2), 3, -180)},
                                   {"comments", call.string(found.comment)}});
}

Result<Array> list_identifiers(Call& call, std::int64_t groups, std::optional<std::string_view> country) {
  if (groups == per_country && country.value_or("").size() != 2) {
    return call.value_error(2,
                            "must be a two-letter ISO 3166-1 compatible country code when argument #1 ($timezoneGroup) "
                            "is DateTimeZone::PER_COUNTRY");
  }
  std::vector<ZonePlace> places = zone_places();
  places.push_back({.country = "??", .zone = "UTC"});
  const auto is_wanted = [&](const std::string& name) {
    const auto place =
        std::find_if(places.begin(), places.end(), [&](const ZonePlace& each) { return each.zone == name; });
    if (place == places.end()) return false;
    if (groups == per_country) return equals_ignoring_case(place->country, *country);
    const auto area =
        std::find_if(areas.begin(), areas.end(), [&](std::string_view each) { return name.starts_with(each); });
    return ((groups >> (area - areas.begin())) & 1) != 0;
  };
  Array names(call.heap());
  for (const std::string& name : zone_names(call.vm())) {
    if (groups == all_with_aliases || is_wanted(name)) names->append(call.string(name));
  }
  return names;
}

}  // namespace date

namespace {

using namespace date;

void construct_zone(Call& call, std::string_view name) {
  if (std::optional<Zone> zone = zone_from_text(call, name)) call.state<ZoneState>().content = std::move(zone);
}

Value list_abbreviations(Call& call) { return call_function(call.vm(), "timezone_abbreviations_list", {}); }

template <auto function>
consteval Builtin method(std::string_view signature) {
  return builtin<&Initialized<ZoneState, function>::run>(signature);
}

constexpr auto members = members_with<ZoneState>(
    "static __set_state(array $array): tentative DateTimeZone", member("const int AFRICA = 1"),
    member("const int AMERICA = 2"), member("const int ANTARCTICA = 4"), member("const int ARCTIC = 8"),
    member("const int ASIA = 16"), member("const int ATLANTIC = 32"), member("const int AUSTRALIA = 64"),
    member("const int EUROPE = 128"), member("const int INDIAN = 256"), member("const int PACIFIC = 512"),
    member("const int UTC = 1024"), member("const int ALL = 2047"), member("const int ALL_WITH_BC = 4095"),
    member("const int PER_COUNTRY = 4096"), builtin<construct_zone>("__construct(string $timezone)"),
    method<get_name>("getName(): tentative string"),
    method<get_offset_at>("getOffset(DateTimeInterface $datetime): tentative int"),
    method<get_transitions>(
        "getTransitions(int $timestampBegin = PHP_INT_MIN, int $timestampEnd = 2147483647): tentative array|false"),
    method<get_location>("getLocation(): tentative array|false"),
    builtin<list_abbreviations>("static listAbbreviations(): tentative array"),
    builtin<list_identifiers>("static listIdentifiers(int $timezoneGroup = DateTimeZone::ALL, ?string $countryCode = "
                              "null): tentative array"));

constexpr auto classes = builtin_table(builtin_class<ZoneState>("class DateTimeZone", members));

}  // namespace

extern constexpr Builtins date_zone_builtins{.classes = classes};

}  // namespace minphp
