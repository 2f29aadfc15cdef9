// DateInterval.
#include <algorithm>

#include "base/byte_set.h"
#include "stdlib/php/date/operations.h"
#include "stdlib/php/date/time_patterns.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace date {
namespace {

constexpr std::string_view malformed_interval = "DateMalformedIntervalStringException";

// The names of the properties for civil_fields.
constexpr std::string_view field_letters = "ymdhisf";

std::int64_t Civil::* field_named(std::string_view name) {
  const std::size_t at =
      name.size() == 1 ? std::ranges::find(field_letters, name[0]) - field_letters.begin() : std::string_view::npos;
  return at < field_letters.size() ? civil_fields[at] : nullptr;
}

Value read_field(const Interval& interval, std::string_view name) {
  if (equals_constant(name, "f"))
    return static_cast<double>(interval.change.amount.microsecond) / microseconds_per_second;
  if (equals_constant(name, "invert")) return interval.is_inverted ? interval.inversion : 0;
  if (equals_constant(name, "days")) return interval.total_days ? Value(*interval.total_days) : false;
  return interval.change.amount.*field_named(name);
}

std::int64_t to_microseconds(Vm& vm, const Value& seconds) {
  return to_int(vm, to_float(vm, seconds) * microseconds_per_second);
}

std::optional<Captures> match_whole(std::string_view pattern, std::string_view text) {
  Match match;
  return match_longer(pattern, text, match) && match.size == text.size() ? std::optional(match.captures) : std::nullopt;
}

// "P1Y2M3W4DT5H6M7S", or "P0001-02-03T04:05:06".
std::optional<Civil> parse_duration(std::string_view text) {
  if (const auto combined = text.size() > 5 && text[5] == '-' ? match_whole("[P]Y-M-DTH:I:S", text) : std::nullopt) {
    Civil amount = combined->civil;
    amount.microsecond = 0;
    return amount;
  }
  if (!text.starts_with('P') || text.size() == 1 || text.ends_with('T')) return std::nullopt;
  constexpr std::string_view letters = "YMWDTHMS";
  constexpr std::size_t time_part = 4;
  static constexpr std::array<Unit, 8> units{{{&Civil::year, 1},
                                              {&Civil::month, 1},
                                              {&Civil::day, 7},
                                              {&Civil::day, 1},
                                              {},
                                              {&Civil::hour, 1},
                                              {&Civil::minute, 1},
                                              {&Civil::second, 1}}};
  Civil amount{0, 0, 0};
  std::size_t next = 0;
  for (text.remove_prefix(1); !text.empty();) {
    const std::size_t digits = std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
    const std::size_t unit =
        digits <= 12 && digits < text.size() ? letters.find(text[digits], next) : std::string_view::npos;
    if (unit >= letters.size() || (digits == 0) != (unit == time_part) || (unit > time_part && next <= time_part))
      return std::nullopt;
    if (unit != time_part) amount.*units[unit].field += string_to_int(text.substr(0, digits)) * units[unit].size;
    next = unit + 1;
    text.remove_prefix(digits + 1);
  }
  return amount;
}

}  // namespace

bool IntervalState::is_field(std::string_view name) {
  return field_named(name) != nullptr || name == "invert" || name == "days" || name == "from_string" ||
         name == "date_string";
}

Array IntervalState::fields(Heap& heap) const {
  if (source) return make_record(heap, {{"from_string", true}, {"date_string", source}});
  Array all = Array::hash(heap, 10);
  for (const std::string_view name : {"y", "m", "d", "h", "i", "s", "f", "invert", "days"})
    all->set_text(name, read_field(*content, name));
  all->set_text("from_string", false);
  return all;
}

bool IntervalState::restore(Vm& vm, const Array& data) {
  if (const Value text = saved_field(data, "date_string"); text.is_string()) {
    const ParsedTime parsed = parse_text(vm, text.as_string());
    if (!parsed.errors.empty()) {
      vm.throw_error("Unknown or bad format (", text.as_string(), ") ", parsed.errors[0].place(),
                     " while unserializing: ", parsed.errors[0].message);
      return false;
    }
    content = {.change = parsed.change};
    source = text.as_string();
    return true;
  }
  const auto number = [&](std::string_view name, std::int64_t otherwise) {
    const Value field = saved_field(data, name);
    return field.is_scalar() || field.is_null() ? string_to_int(to_string(vm, field)) : otherwise;
  };
  const auto inversion = static_cast<std::int32_t>(number("invert", 0));
  Interval interval{.is_inverted = inversion != 0, .inversion = inversion};
  for (std::size_t at = 0; at < 6; ++at)
    interval.change.amount.*civil_fields[at] = number(field_letters.substr(at, 1), -1);
  if (const Value fraction = saved_field(data, "f"); fraction.is_set())
    interval.change.amount.microsecond = to_microseconds(vm, fraction);
  if (!saved_field(data, "days").is_false()) interval.total_days = number("days", -1);
  content = interval;
  source = {};
  return true;
}

std::optional<int> IntervalState::compare(Vm& vm, Object& /*self*/, Object& other) {
  if (state_if<IntervalState>(other) == nullptr) return std::nullopt;
  vm.warning("Cannot compare DateInterval objects");
  return 1;
}

bool IntervalState::intercepts_property(Object& /*self*/, const String& name) {
  if (std::exchange(passes_next_access, false)) return false;
  return content && (field_named(name) != nullptr || equals_constant(name, "invert") || equals_constant(name, "days"));
}

Value IntervalState::read_property(Vm& /*vm*/, Object& /*self*/, const String& name, Access /*access*/) {
  return read_field(*content, name);
}

void IntervalState::write_property(Vm& vm, Object& self, const String& name, const Value& value) {
  if (name == "days") {
    // It is only read from here: a write goes where that of any other property would.
    passes_next_access = true;
    minphp::write_property(vm, self, name, value, nullptr);
    passes_next_access = false;
    return;
  }
  const std::int64_t number = name == "f" ? to_microseconds(vm, value) : to_int(vm, value);
  if (name == "invert") {
    content->inversion = static_cast<std::int32_t>(number);
    content->is_inverted = content->inversion != 0;
  } else {
    content->change.amount.*field_named(name) = number;
  }
}

bool IntervalState::has_property(Vm& /*vm*/, Object& /*self*/, const String& name, Presence presence) {
  return presence != Presence::IsTruthy || is_truthy(read_field(*content, name));
}

std::optional<IsoInterval> parse_iso_interval(std::string_view text) {
  if (text.empty()) return std::nullopt;
  IsoInterval found;
  static constexpr ByteSet gaps("/ \t\n");
  for (std::size_t start = 0; (start += gaps.span(text.substr(start), true)) < text.size();) {
    const std::string_view part = text.substr(start, gaps.span(text.substr(start), false));
    start += part.size();
    if (const auto amount = parse_duration(part)) {
      found.duration = {.change = {.amount = *amount}};
    } else if (auto instant = match_whole("Y[-]?M[-]?DTH[:]?I[:]?S[Z]", part)) {
      instant->civil.microsecond = 0;
      if (found.ends.size() < 2) found.ends.push_back(Moment::at(instant->civil, Zone::fixed(0)));
    } else if (const auto count = match_whole("[R]n", part)) {
      found.recurrences = count->amount;
    } else {
      return std::nullopt;
    }
  }
  return found;
}

Value interval_from_text(Call& call, const String& text) {
  Vm& vm = call.vm();
  const ParsedTime parsed = parse_text(vm, text);
  if (!parsed.errors.empty()) {
    refuse(call, malformed_interval, false,
           {"Unknown or bad format (", text, ") ", parsed.errors[0].place(), ": ", parsed.errors[0].message});
    return false;
  }
  if (parsed.has_date || parsed.times > 0 || parsed.zone) {
    refuse(call, malformed_interval, false, {"String '", text, "' contains non-relative elements"});
    return false;
  }
  ObjectRef object =
      make_object<IntervalState>(vm, vm.registry.builtin_class("DateInterval"), Interval{.change = parsed.change});
  if (object) object->state<IntervalState>().source = text;
  return object;
}

String format_interval(Call& call, Interval& interval, std::string_view pattern) {
  StringBuilder out(call.heap());
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '%') {
      out << pattern[at];
      continue;
    }
    if (++at == pattern.size()) break;
    const char letter = pattern[at];
    if (const std::size_t field = field_letters.find(to_lower(letter)); field != std::string_view::npos) {
      put_number(out, interval.change.amount.*civil_fields[field],
                 letter == 'F'                ? 6
                 : letter == to_lower(letter) ? 0
                                              : 2);
    } else if (letter == 'a') {
      out << (interval.total_days ? concat(*interval.total_days) : "(unknown)");
    } else if (to_lower(letter) == 'r') {
      out << (interval.is_inverted ? "-" : letter == 'R' ? "+" : "");
    } else {
      out << (letter == '%' ? "" : "%") << letter;
    }
  }
  return out.finish();
}

}  // namespace date

namespace {

using namespace date;

void construct_interval(Call& call, std::string_view text) {
  const std::optional<IsoInterval> parts = parse_iso_interval(text);
  std::optional<Interval> interval = parts ? parts->duration : std::nullopt;
  if (!interval && parts && parts->ends.size() == 2) interval = difference(parts->ends[0], parts->ends[1]);
  if (!interval) {
    return refuse(call, malformed_interval, false,
                  {parts ? "Failed to parse interval" : "Unknown or bad format", " (", text, ")"});
  }
  interval->is_duration = true;
  call.state<IntervalState>().content = interval;
  call.state<IntervalState>().source = {};
}

constexpr auto members = members_with<IntervalState>(
    "static __set_state(array $array): tentative DateInterval",
    builtin<construct_interval>("__construct(string $duration)"),
    builtin<interval_from_text>("static createFromDateString(string $datetime): tentative DateInterval"),
    builtin<&Initialized<IntervalState, format_interval>::run>("format(string $format): tentative string"));

constexpr auto classes = builtin_table(builtin_class<IntervalState>("class DateInterval", members));

}  // namespace

extern constexpr Builtins date_interval_builtins{.classes = classes};

}  // namespace minphp
