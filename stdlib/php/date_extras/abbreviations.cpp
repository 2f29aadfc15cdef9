// Which zones have used an abbreviation such as CEST, according to the system's database.
#include <algorithm>
#include <map>
#include <vector>

#include "stdlib/php/date/zone.h"
#include "stdlib/support/records.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace date;

struct Use {
  std::string_view abbreviation;
  std::int32_t seconds;
  bool is_dst;
  std::string_view zone;

  bool operator==(const Use&) const = default;
};

constexpr Use first_uses[] = {
#define MINPHP_ABBREVIATION(name, seconds, is_dst, zone) {name, seconds, is_dst, zone},
#include "stdlib/php/date/abbreviations.def"
};

// The zone that stands for an offset, in minutes, when no abbreviation is known.
struct Usual {
  std::int32_t minutes;
  bool is_dst;
  std::string_view zone;
};
constexpr Usual usual_zones[] = {
    {-660, false, "Pacific/Apia"},        {-600, false, "Pacific/Honolulu"},   {-540, false, "America/Anchorage"},
    {-480, false, "America/Los_Angeles"}, {-480, true, "America/Anchorage"},   {-420, false, "America/Denver"},
    {-420, true, "America/Los_Angeles"},  {-360, false, "America/Chicago"},    {-360, true, "America/Denver"},
    {-300, false, "America/New_York"},    {-300, true, "America/Chicago"},     {-270, false, "America/Caracas"},
    {-240, false, "America/Halifax"},     {-240, true, "America/New_York"},    {-180, false, "America/Sao_Paulo"},
    {-180, true, "America/Halifax"},      {-120, true, "America/Sao_Paulo"},   {-60, false, "Atlantic/Azores"},
    {0, false, "Europe/London"},          {0, true, "Atlantic/Azores"},        {60, false, "Europe/Paris"},
    {60, true, "Europe/London"},          {120, false, "Europe/Helsinki"},     {120, true, "Europe/Paris"},
    {180, false, "Europe/Moscow"},        {180, true, "Europe/Helsinki"},      {240, false, "Asia/Dubai"},
    {240, true, "Europe/Moscow"},         {300, false, "Asia/Karachi"},        {330, false, "Asia/Kolkata"},
    {345, false, "Asia/Katmandu"},        {360, true, "Asia/Yekaterinburg"},   {420, false, "Asia/Krasnoyarsk"},
    {420, true, "Asia/Novosibirsk"},      {480, false, "Asia/Shanghai"},       {480, true, "Asia/Krasnoyarsk"},
    {540, false, "Asia/Tokyo"},           {600, false, "Australia/Melbourne"}, {630, true, "Australia/Adelaide"},
    {660, true, "Australia/Melbourne"},   {720, false, "Pacific/Auckland"},    {780, true, "Pacific/Auckland"}};

// For each row of first_uses, that and then the other uses. It takes a walk through every zone, so it is kept.
struct UseIndex final : LastingState {
  void save(Vm& /*vm*/) override {}
  void go_back(Vm& /*vm*/) override {}

  std::map<std::string, std::vector<Use>> uses;  // by the name in lower case
};

// PHP leaves out the old aliases that its parser would not read as a zone.
bool is_listed(std::string_view zone) {
  return zone == "UTC" || (zone.find('/') != std::string_view::npos && !zone.starts_with("US/") &&
                           zone.find_first_of("0123456789") == std::string_view::npos && zone != "Etc/UCT");
}

const std::vector<Use>& uses_of(Vm& vm, const Use& first) {
  auto& uses = vm.state<UseIndex>().uses;
  if (!uses.empty()) return uses[lowercase(first.abbreviation)];
  for (const Use& known : first_uses) uses[lowercase(known.abbreviation)].push_back(known);
  for (const std::string& name : zone_names(vm)) {
    const std::optional<Zone> zone = find_named_zone(vm, name);
    if (!zone || !is_listed(name)) continue;
    for (std::optional<std::int64_t> at = INT64_MIN; at && *at <= INT32_MAX; at = zone->next_transition(*at)) {
      const Offset offset = zone->at(*at);
      const auto found = uses.find(lowercase(offset.abbreviation));
      if (found == uses.end()) continue;
      std::vector<Use>& all = found->second;
      const Use use{all[0].abbreviation, offset.seconds, offset.is_dst, name};
      const auto recent = all.end() - std::min<std::ptrdiff_t>(4, std::ssize(all));
      if (use != all[0] && std::find(recent, all.end(), use) == all.end()) all.push_back(use);
    }
  }
  uses["utc"].push_back(uses["utc"].back());  // PHP lists UTC itself twice.
  return uses[lowercase(first.abbreviation)];
}

Array use_record(Heap& heap, const Use& use) {
  return make_record(heap, {{"dst", use.is_dst},
                            {"offset", use.seconds},
                            {"timezone_id", use.zone.empty() ? Value(nullptr) : String(heap, use.zone)}});
}

Array list_abbreviations(Call& call) {
  Heap& heap = call.heap();
  Array all = Array::hash(heap);
  for (const Use& first : first_uses) {
    Array records(heap);
    for (const Use& use : uses_of(call.vm(), first)) records->append(use_record(heap, use));
    all->set_text(lowercase(first.abbreviation), std::move(records));
  }
  for (const char letter : std::string_view("abcdefghiklmnopqrstuvwxyz")) {
    std::string_view name(&letter, 1);
    const Use use{.seconds = take_zone(call.vm(), name).value_or(Zone()).offset};
    all->set_text({&letter, 1}, Array::list(heap, Arguments{use_record(heap, use)}));
  }
  return all;
}

Value name_from_abbreviation(Call& call, std::string_view abbreviation, std::int64_t seconds, std::int64_t is_dst) {
  if (equals_ignoring_case(abbreviation, "UTC") || equals_ignoring_case(abbreviation, "GMT")) return call.string("UTC");
  if (abbreviation.size() == 1 && is_alpha(abbreviation[0]) && to_lower(abbreviation[0]) != 'j') return false;
  for (const Use& first : first_uses) {
    if (!equals_ignoring_case(first.abbreviation, abbreviation)) continue;
    if (seconds == -1 || seconds == first.seconds) return call.string(first.zone);
    const std::vector<Use>& uses = uses_of(call.vm(), first);
    const auto found = std::ranges::find(uses, seconds, &Use::seconds);
    return call.string(found != uses.end() ? found->zone : first.zone);
  }
  for (const Usual& usual : usual_zones) {
    if (std::int64_t{usual.minutes} * 60 == seconds && (usual.is_dst ? 1 : 0) == is_dst) return call.string(usual.zone);
  }
  return false;
}

constexpr auto functions =
    builtin_table(builtin<list_abbreviations>("timezone_abbreviations_list(): array"),
                  builtin<name_from_abbreviation>(
                      "timezone_name_from_abbr(string $abbr, int $utcOffset = -1, int $isDST = -1): string|false"));

}  // namespace

extern constexpr Builtins date_abbreviation_builtins{.functions = functions};

}  // namespace minphp
