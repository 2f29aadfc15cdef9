// Time zones: a fixed offset, an abbreviation, or a zone of the system's IANA database.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp::date {

class ZoneRules;

// What holds in a zone at one instant.
struct Offset {
  std::int32_t seconds = 0;  // east of UTC
  bool is_dst = false;
  std::string_view abbreviation;  // empty for a fixed offset; lasts as long as the Zone
};

struct Zone {
  enum Kind : std::uint8_t { Fixed = 1, Abbreviated, Named };  // numbered as `timezone_type` is

  static Zone fixed(std::int64_t seconds) { return {.kind = Fixed, .offset = static_cast<std::int32_t>(seconds)}; }

  [[nodiscard]] Offset at(std::int64_t timestamp) const;
  // The first instant after `timestamp` at which a named zone changes.
  [[nodiscard]] std::optional<std::int64_t> next_transition(std::int64_t timestamp) const;
  [[nodiscard]] String name(Heap& heap) const;
  [[nodiscard]] bool is_same_as(const Zone& other) const {
    return kind == other.kind && offset == other.offset && rules == other.rules;
  }

  // By default, UTC.
  Kind kind = Named;
  bool is_dst = false;
  std::int32_t offset = 0;
  const ZoneRules* rules = nullptr;  // the engine's; null unless it is a named zone other than UTC
  String spelling;                   // null for UTC and a fixed offset
};

// Names are not case-sensitive.
std::optional<Zone> find_named_zone(Vm& vm, std::string_view name);
// Takes an offset, an abbreviation or a name from the start of the text. It takes the word even if it is unknown.
std::optional<Zone> take_zone(Vm& vm, std::string_view& text);
// "+01:00", or "+0100". Seconds are shown only with `with_seconds`, and if there are any.
std::string format_offset(std::int32_t seconds, bool with_colon, bool with_seconds = false);

// Every name in the database, aliases too, in PHP's order.
const std::vector<std::string>& zone_names(Vm& vm);

// As in "2025b".
std::string database_version();

struct ZonePlace {
  std::string country;
  std::string coordinates;  // ISO 6709
  std::string zone;
  std::string comment;
};
// The zones that belong to a country.
std::vector<ZonePlace> zone_places();

const Zone& default_zone(Vm& vm);
void choose_default_zone(Vm& vm, Zone zone);
// For the setting date.timezone.
bool apply_zone_setting(Vm& vm, std::string_view name);

}  // namespace minphp::date
