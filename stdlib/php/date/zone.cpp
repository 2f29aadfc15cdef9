// The only file that knows cctz. The zone database is the system's and holds no secrets, so it needs no grant.
#include "stdlib/php/date/zone.h"
#include "vm/sdk/system.h"

#include <absl/time/time.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <memory>

namespace minphp::date {

class ZoneRules {
 public:
  explicit ZoneRules(absl::TimeZone of_zone) : zone(of_zone) {}

  // One operation asks about the same few instants several times, so the last answers are kept.
  [[nodiscard]] const Offset& at(std::int64_t timestamp) const {
    for (const Answer& answer : answers_) {
      if (answer.timestamp == timestamp) return answer.offset;
    }
    const absl::TimeZone::CivilInfo info = zone.At(absl::FromUnixSeconds(timestamp));
    Answer& oldest = answers_[next_++ % answers_.size()];
    oldest = {timestamp, {info.offset, info.is_dst, info.zone_abbr}};
    return oldest.offset;
  }

  absl::TimeZone zone;

 private:
  struct Answer {
    std::optional<std::int64_t> timestamp;
    Offset offset;
  };

  mutable std::array<Answer, 4> answers_;
  mutable std::size_t next_ = 0;
};

namespace {

struct Abbreviation {
  // Not a pointer, which would cost a relocation at every start.
  char name[5];
  std::int32_t seconds;
  bool is_dst;
};

constexpr Abbreviation known_abbreviations[] = {
#define MINPHP_ABBREVIATION(name, seconds, is_dst, zone) {name, seconds, is_dst},
#include "stdlib/php/date/abbreviations.def"
};

bool sorts_before(const std::string& left, const std::string& right) {
  return strcasecmp(left.c_str(), right.c_str()) < 0;
}

// Calls `visit` with each line of a file in the database.
template <typename Visit>
void for_each_line(std::string_view file, Visit visit) {
  with_spare_descriptors([&] {
    std::FILE* stream = std::fopen(concat("/usr/share/zoneinfo/", file).c_str(), "re");
    if (stream == nullptr) return;
    for (std::array<char, 512> line; std::fgets(line.data(), line.size(), stream) != nullptr;)
      visit(std::string_view(line.data()));
    std::fclose(stream);
  });
}

std::string take_field(std::string_view& line, std::string_view separators) {
  const std::string_view field = line.substr(0, line.find_first_of(separators));
  line.remove_prefix(std::min(field.size() + 1, line.size()));
  return std::string(field);
}

struct Zones final : LastingState {
  void save(Vm& /*vm*/) override { saved = chosen; }
  void go_back(Vm& /*vm*/) override { chosen = saved; }

  std::vector<std::string> names;
  std::vector<std::unique_ptr<ZoneRules>> rules;  // for each name, once it has been used
  CaselessMap<const ZoneRules*> used;             // those, by their names
  Zone configured;
  std::optional<Zone> chosen;
  std::optional<Zone> saved;
};

std::optional<Zone> find_abbreviation(Heap& heap, std::string_view word) {
  if (word.size() > 4) return std::nullopt;
  // The military zones: J is left out.
  constexpr std::string_view letters = "YXWVUTSRQPONZABCDEFGHIKLM";
  for (std::size_t at = 0; word.size() == 1 && at < letters.size(); ++at) {
    if (to_lower(letters[at]) == to_lower(word[0])) {
      return Zone{.kind = Zone::Abbreviated,
                  .offset = (static_cast<std::int32_t>(at) - 12) * 3600,
                  .spelling = String::of_byte(letters[at])};
    }
  }
  for (const Abbreviation& known : known_abbreviations) {
    if (equals_ignoring_case(known.name, word)) {
      return Zone{.kind = Zone::Abbreviated,
                  .is_dst = known.is_dst,
                  .offset = known.seconds,
                  .spelling = String(heap, known.name)};
    }
  }
  return std::nullopt;
}

// Hours, minutes and seconds, with or without colons.
std::optional<std::int64_t> parse_offset(std::string_view text) {
  const auto number = [](std::string_view digits) {
    std::int64_t value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
  };
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) {
    const std::int64_t all = number(text);
    if (text.size() == 6) return (all / 10'000 * 3600) + (all / 100 % 100 * 60) + (all % 100);
    if (text.empty() || text.size() > 4) return std::nullopt;
    return text.size() <= 2 ? all * 3600 : (all / 100 * 3600) + (all % 100 * 60);
  }
  const bool has_seconds = text.size() == 8 && colon == 2 && text[5] == ':';
  if (!has_seconds && (colon == 0 || colon > 2 || text.size() > colon + 3)) return std::nullopt;
  return (number(text) * 3600) + (number(text.substr(colon + 1)) * 60) + (has_seconds ? number(text.substr(6)) : 0);
}

LogZone::Local zone_for_log(Vm& vm, std::int64_t timestamp) {
  const Zone& zone = default_zone(vm);
  return {zone.at(timestamp).seconds, std::string(zone.name(vm.heap).view())};
}

}  // namespace

Offset Zone::at(std::int64_t timestamp) const {
  if (rules == nullptr) return {offset, is_dst, kind == Named ? "UTC" : kind == Fixed ? "" : spelling.view()};
  return rules->at(timestamp);
}

std::optional<std::int64_t> Zone::next_transition(std::int64_t timestamp) const {
  absl::TimeZone::CivilTransition transition;
  if (rules == nullptr || !rules->zone.NextTransition(absl::FromUnixSeconds(timestamp), &transition))
    return std::nullopt;
  return (transition.from - absl::CivilSecond()) - at(timestamp).seconds;
}

String Zone::name(Heap& heap) const {
  return spelling ? spelling : String(heap, kind == Fixed ? format_offset(offset, true, true) : "UTC");
}

std::string format_offset(std::int32_t seconds, bool with_colon, bool with_seconds) {
  const std::int32_t size = std::abs(seconds);
  std::string text(seconds < 0 ? "-" : "+");
  const auto put = [&](std::int32_t part) {
    text += {static_cast<char>('0' + (part / 10 % 10)), static_cast<char>('0' + (part % 10))};
  };
  put(size / 3600);
  if (with_colon) text += ':';
  put(size / 60 % 60);
  if (with_seconds && size % 60 != 0) {
    text += ':';
    put(size % 60);
  }
  return text;
}

const std::vector<std::string>& zone_names(Vm& vm) {
  auto& zones = vm.state<Zones>();
  if (!zones.names.empty()) return zones.names;
  for_each_line("tzdata.zi", [&](std::string_view line) {
    const bool is_link = line.starts_with("L ");
    if (!is_link && !line.starts_with("Z ")) return;
    line.remove_prefix(2);
    if (is_link) take_field(line, " ");
    zones.names.push_back(take_field(line, " \n"));
  });
  std::sort(zones.names.begin(), zones.names.end(), sorts_before);
  zones.rules.resize(zones.names.size());
  return zones.names;
}

std::string database_version() {
  std::string version;
  constexpr std::string_view label = "# version ";
  for_each_line("tzdata.zi", [&](std::string_view line) {
    if (line.starts_with(label)) version = line.substr(label.size(), line.find('\n') - label.size());
  });
  return version;
}

std::vector<ZonePlace> zone_places() {
  std::vector<ZonePlace> places;
  for_each_line("zone.tab", [&](std::string_view line) {
    if (!line.starts_with('#'))
      places.push_back(
          {take_field(line, "\t"), take_field(line, "\t"), take_field(line, "\t\n"), take_field(line, "\n")});
  });
  return places;
}

std::optional<Zone> find_named_zone(Vm& vm, std::string_view name) {
  if (equals_ignoring_case(name, "UTC")) return Zone();
  if (const ZoneRules* used = vm.state<Zones>().used.find(name))
    return Zone{.rules = used, .spelling = String(vm.heap, name)};
  // cctz would open any path, and remembers each name that fails, so it is only asked for listed ones.
  const std::vector<std::string>& names = zone_names(vm);
  const auto found = std::lower_bound(names.begin(), names.end(), std::string(name), sorts_before);
  if (found == names.end() || !equals_ignoring_case(*found, name)) return std::nullopt;
  std::unique_ptr<ZoneRules>& rules = vm.state<Zones>().rules[found - names.begin()];
  if (!rules) {
    absl::TimeZone zone;
    bool is_loaded = false;
    with_spare_descriptors([&] { is_loaded = absl::LoadTimeZone(*found, &zone); });
    if (!is_loaded) return std::nullopt;
    rules = std::make_unique<ZoneRules>(zone);
    vm.state<Zones>().used.set(*found, rules.get());
  }
  return Zone{.rules = rules.get(), .spelling = String(vm.heap, name)};
}

std::optional<Zone> take_zone(Vm& vm, std::string_view& text) {
  const auto take_while = [&](auto accepts) {
    const std::string_view taken(text.begin(), std::find_if_not(text.begin(), text.end(), accepts));
    text.remove_prefix(taken.size());
    return taken;
  };
  take_while([](char byte) { return byte == ' ' || byte == '\t' || byte == '('; });
  if (text.starts_with("GMT+") || text.starts_with("GMT-")) text.remove_prefix(3);
  std::optional<Zone> zone;
  if (text.starts_with('+') || text.starts_with('-')) {
    const int sign = text[0] == '-' ? -1 : 1;
    text.remove_prefix(1);
    const auto seconds = parse_offset(take_while([](char byte) { return is_digit(byte) || byte == ':'; }));
    if (seconds) zone = Zone::fixed(sign * *seconds);
  } else {
    const std::string_view word = take_while(
        [](char byte) { return is_alnum(byte) || byte == '/' || byte == '_' || byte == '-' || byte == '+'; });
    if (word != "UTC") zone = find_abbreviation(vm.heap, word);
    if (!zone) zone = find_named_zone(vm, word);
  }
  take_while([](char byte) { return byte == ')'; });
  return zone;
}

const Zone& default_zone(Vm& vm) {
  const auto& zones = vm.state<Zones>();
  return zones.chosen ? *zones.chosen : zones.configured;
}

void choose_default_zone(Vm& vm, Zone zone) {
  vm.state<Zones>().chosen = std::move(zone);
  vm.state<LogZone>().at = zone_for_log;
}

bool apply_zone_setting(Vm& vm, std::string_view name) {
  auto& zones = vm.state<Zones>();
  const std::optional<Zone> zone = find_named_zone(vm, name);
  if (!zone) {
    vm.warning(vm.frame != nullptr ? vm.frame->function->name.view() : "PHP Startup", vm.frame != nullptr ? "()" : "",
               ": Invalid date.timezone value '", name, "', using '", zones.configured.name(vm.heap), "' instead");
    return false;
  }
  zones.configured = *zone;
  zones.chosen.reset();
  vm.state<LogZone>().at = zone_for_log;
  return true;
}

}  // namespace minphp::date
