// DateTimeInterface, DateTime and DateTimeImmutable.
#include <cmath>

#include "stdlib/php/date/operations.h"
#include "stdlib/support/arguments.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace date {

void refuse(Call& call, std::string_view exception, bool names_caller, TextPieces message) {
  if (call.frame().scope() == nullptr) return call.raise(level::warning, message);
  call.vm().throw_new(exception, names_caller ? concat(call.frame().function->qualified_name(), "(): ") : "",
                      join_pieces(message));
}

void report_uninitialized(Vm& vm, const Class& klass) {
  vm.throw_new("DateObjectError", "Object of type ", klass.display_name(),
               klass.is_builtin() ? "" : concat(" (inheriting ", klass.lineage[0]->name, ")"),
               " has not been correctly initialized by calling parent::__construct() in its constructor");
}

Array DateTimeState::fields(Heap& heap) const {
  return make_record(heap, {{"date", format(heap, "x-m-d H:i:s.u", *content)},
                            {"timezone_type", int{content->zone.kind}},
                            {"timezone", content->zone.name(heap)}});
}

bool DateTimeState::restore(Vm& vm, const Array& data) {
  const Value text = saved_field(data, "date");
  const std::optional<Zone> zone = restore_zone(vm, data);
  if (!text.is_string() || !zone) return false;
  const ParsedTime parsed = parse_text(vm, text.as_string());
  if (parsed.errors.empty()) content = parsed.resolve(Moment::now(vm, *zone));
  return parsed.errors.empty();
}

std::optional<int> DateTimeState::compare(Vm& vm, Object& /*self*/, Object& other) {
  const auto* theirs = state_if<DateTimeState>(other);
  if (theirs == nullptr) return std::nullopt;
  if (content && theirs->content) return content->compare(*theirs->content);
  vm.throw_new("DateObjectError", "Trying to compare an incomplete DateTime or DateTimeImmutable object");
  return 1;
}

namespace {

struct LastParse final : PlainState<LastParse> {
  ParseProblems problems;
};

// Keeps the problems for getLastErrors(). False if there is an error.
bool note_problems(Vm& vm, const ParsedTime& parsed) {
  vm.local_state<LastParse>().problems = parsed;
  return parsed.errors.empty();
}

void report_malformed(Call& call, bool names_caller, std::string_view text) {
  const ParseProblem problem = call.vm().local_state<LastParse>().problems.errors[0];
  refuse(call, "DateMalformedStringException", names_caller,
         {"Failed to parse time string (", text, ") ", problem.place(), ": ", problem.message});
}

// The present, from which a parsed time takes what it leaves out.
Moment present(Vm& vm, const ParsedTime& parsed, Object* given) {
  if (given == nullptr)
    return Moment::now(vm, parsed.zone && parsed.zone->kind == Zone::Named ? *parsed.zone : default_zone(vm));
  const std::optional<Zone>& zone = given->state<ZoneState>().content;
  if (!zone) vm.throw_error("The DateTimeZone object has not been correctly initialized by its constructor");
  return Moment::now(vm, zone.value_or(Zone()));
}

}  // namespace

std::optional<Moment> moment_from_text(Call& call, std::string_view text, Object* zone) {
  const bool is_now = text.empty() || text == "now";
  const ParsedTime parsed = is_now ? ParsedTime() : parse_text(call.vm(), text);
  if (!note_problems(call.vm(), parsed)) return std::nullopt;
  const Moment now = present(call.vm(), parsed, zone);
  return is_now ? now : parsed.resolve(now);
}

std::optional<Moment> moment_from_format(Call& call, std::string_view pattern, std::string_view text, Object* zone) {
  if (!path_argument(call, 2, text)) return std::nullopt;
  const ParsedTime parsed = parse_with_pattern(call.vm(), pattern, text);
  if (!note_problems(call.vm(), parsed)) return std::nullopt;
  return parsed.resolve(present(call.vm(), parsed, zone));
}

Array problems_record(Heap& heap, const ParseProblems& problems) {
  const auto by_position = [&](const std::vector<ParseProblem>& found) {
    Array messages(heap);
    for (const ParseProblem& problem : found) messages->set(problem.position, String(heap, problem.message));
    return messages;
  };
  return make_record(heap, {{"warning_count", problems.warnings.size()},
                            {"warnings", by_position(problems.warnings)},
                            {"error_count", problems.errors.size()},
                            {"errors", by_position(problems.errors)}});
}

Value last_errors(Call& call) {
  const ParseProblems& last = call.vm().local_state<LastParse>().problems;
  return last.warnings.empty() && last.errors.empty() ? Value(false) : problems_record(call.heap(), last);
}

String format_moment(Call& call, Moment& moment, std::string_view pattern) {
  return format(call.heap(), pattern, moment);
}

std::int64_t get_offset(Call& /*call*/, Moment& moment) { return moment.offset().seconds; }

std::int64_t get_timestamp(Call& /*call*/, Moment& moment) { return moment.timestamp; }

ObjectRef get_zone(Call& call, Moment& moment) {
  return make_object<ZoneState>(call.vm(), call.vm().registry.builtin_class("DateTimeZone"), moment.zone);
}

ObjectRef diff(Call& call, Moment& moment, Object& target, bool absolute) {
  const Moment* other = content_of<DateTimeState>(call.vm(), target);
  if (other == nullptr) return nullptr;
  Interval interval = difference(moment, *other);
  interval.is_inverted = interval.is_inverted && !absolute;
  return make_object<IntervalState>(call.vm(), call.vm().registry.builtin_class("DateInterval"), interval);
}

bool modify(Call& call, Moment& moment, std::string_view text) {
  ParsedTime parsed = parse_text(call.vm(), text);
  if (!note_problems(call.vm(), parsed)) {
    report_malformed(call, true, text);
    return false;
  }
  // A date alone keeps the time, and a zone counts only as that of "@timestamp".
  Civil civil = moment.civil();
  for (const auto field : civil_fields) {
    if (parsed.civil.*field != unset) civil.*field = parsed.civil.*field;
  }
  const bool is_timestamp = parsed.civil == Civil() && parsed.zone && parsed.zone->offset == 0;
  moment = Moment::at(civil, is_timestamp ? Zone::fixed(0) : moment.zone, parsed.change, moment.offset().is_dst);
  return true;
}

void add_interval(Call& call, Moment& moment, Object& interval) {
  if (const Interval* amount = content_of<IntervalState>(call.vm(), interval)) moment = add(moment, *amount, false);
}

void subtract_interval(Call& call, Moment& moment, Object& object) {
  const Interval* interval = content_of<IntervalState>(call.vm(), object);
  if (interval == nullptr) return;
  if (interval->change.weekday || interval->change.special != Relative::Special::None) {
    return refuse(call, "DateInvalidOperationException", true,
                  {"Only non-special relative time specifications are supported for subtraction"});
  }
  moment = add(moment, *interval, true);
}

void set_zone(Call& call, Moment& moment, Object& object) {
  if (const Zone* zone = content_of<ZoneState>(call.vm(), object)) moment.zone = *zone;
}

void set_time(Call& /*call*/, Moment& moment, std::int64_t hour, std::int64_t minute, std::int64_t second,
              std::int64_t microsecond) {
  const Civil civil = moment.civil();
  moment = Moment::at({civil.year, civil.month, civil.day, hour, minute, second, microsecond}, moment.zone, {},
                      moment.offset().is_dst);
}

void set_date(Call& /*call*/, Moment& moment, std::int64_t year, std::int64_t month, std::int64_t day) {
  const Civil civil = moment.civil();
  moment = Moment::at({year, month, day, civil.hour, civil.minute, civil.second, civil.microsecond}, moment.zone, {},
                      moment.offset().is_dst);
}

void set_iso_date(Call& call, Moment& moment, std::int64_t year, std::int64_t week, std::int64_t weekday) {
  set_date(call, moment, 1970, 1, plus(iso_day_number(year, week, weekday), 1));
}

void set_timestamp(Call& /*call*/, Moment& moment, std::int64_t timestamp) { moment = {timestamp, 0, moment.zone}; }

}  // namespace date

namespace {

using namespace date;

void construct_time(Call& call, std::string_view text, Object* zone) {
  std::optional<Moment> moment = moment_from_text(call, text, zone);
  if (!moment) return report_malformed(call, false, text);
  if (!call.failed()) call.state<DateTimeState>().content = std::move(moment);
}

ObjectRef make_called_class(Call& call, Moment moment) {
  return make_object<DateTimeState>(call.vm(), call.called_class(), std::move(moment));
}

Value from_format(Call& call, std::string_view pattern, std::string_view text, Object* zone) {
  const std::optional<Moment> moment = moment_from_format(call, pattern, text, zone);
  return moment ? Value(make_called_class(call, *moment)) : false;
}

ObjectRef from_other(Call& call, Object& other) {
  const Moment* moment = content_of<DateTimeState>(call.vm(), other);
  return moment != nullptr ? make_called_class(call, *moment) : nullptr;
}

Result<ObjectRef> from_timestamp(Call& call, const Value& timestamp) {
  if (timestamp.is_int()) return make_called_class(call, {timestamp.as_int(), 0, Zone::fixed(0)});
  const double whole = std::trunc(timestamp.as_float());
  if (!fits_int(whole)) {
    return call.argument_error("DateRangeError", 1,
                               {"must be a finite number between ", INT64_MIN, " and ", INT64_MAX, ".999999, ",
                                FloatText(timestamp.as_float(), 6), " given"});
  }
  Moment moment{static_cast<std::int64_t>(whole), 0, Zone::fixed(0)};
  moment.elapse({.microsecond = std::llround((timestamp.as_float() - whole) * microseconds_per_second)});
  return make_called_class(call, moment);
}

std::int64_t get_microsecond(Call& /*call*/, Moment& moment) { return moment.microsecond; }

void set_microsecond(Call& call, Moment& moment, std::int64_t microsecond) {
  if (microsecond < 0 || microsecond >= microseconds_per_second)
    call.argument_error("DateRangeError", 1, {"must be between 0 and 999999, ", microsecond, " given"});
  moment.microsecond = microsecond;
}

// The object to change: this one, or a copy of an immutable one, for which __clone() does not run.
ObjectRef changeable(Call& call) {
  Object& self = call.self();
  if (call.frame().scope()->role == ClassRole::DateTime) return ObjectRef(&self);
  ObjectRef copy = instantiate(call.vm(), self.klass());
  if (!copy) return copy;
  copy->dynamic_properties = self.dynamic_properties;
  for (std::uint32_t slot = 0; slot < self.slot_count; ++slot) copy->slot(slot) = self.slot(slot).dereferenced();
  return copy;
}

// Makes a method of a change. That works on a copy, which is dropped on failure.
template <auto change, typename = decltype(change)>
struct Changing;
template <auto change, typename Returned, typename... Parameters>
struct Changing<change, Returned (*)(Call&, Moment&, Parameters...)> {
  static ObjectRef run(Call& call, Moment& moment, Parameters... parameters) {
    Moment changed = moment;
    change(call, changed, parameters...);
    ObjectRef object = call.failed() ? nullptr : changeable(call);
    if (object) object->state<DateTimeState>().content = std::move(changed);
    return object;
  }
};

template <auto function>
consteval Builtin method(std::string_view signature) {
  return builtin<&Initialized<DateTimeState, function>::run>(signature);
}
template <auto change>
consteval Builtin changing(std::string_view signature) {
  return method<&Changing<change>::run>(signature);
}

constexpr Builtin interface_members[] = {
#define MINPHP_DATE_FORMAT(name, pattern) member("const string " name " = '" pattern "'"),
#include "stdlib/php/date/standard_formats.def"
    member("const string RFC7231 = 'D, d M Y H:i:s \\G\\M\\T', deprecated('as this format ignores the associated "
           "timezone and always uses GMT', '8.5')"),
    member("abstract format(string $format): tentative string"),
    member("abstract getTimezone(): tentative DateTimeZone|false"),
    member("abstract getOffset(): tentative int"),
    member("abstract getTimestamp(): tentative int"),
    member("abstract getMicrosecond(): int"),
    member("abstract diff(DateTimeInterface $targetObject, bool $absolute = false): tentative DateInterval"),
    member("abstract " MINPHP_DATE_WAKEUP),
    member("abstract __serialize(): array"),
    member("abstract __unserialize(array $data): void")};

#define MINPHP_DATE_TIME_MEMBERS(self, copy_signature, note)                                                           \
  members_with<DateTimeState>(                                                                                         \
      "static __set_state(array $array): tentative " self,                                                             \
      builtin<construct_time>("__construct(string $datetime = \"now\", ?DateTimeZone $timezone = null)"),              \
      builtin<from_other>(copy_signature),                                                                             \
      builtin<from_other>("static createFromInterface(DateTimeInterface $object): " self),                             \
      builtin<from_format>(                                                                                            \
          "static createFromFormat(string $format, string $datetime, ?DateTimeZone $timezone = null): tentative " self \
          "|false"),                                                                                                   \
      builtin<from_timestamp>("static createFromTimestamp(int|float $timestamp): tentative static"),                   \
      builtin<last_errors>("static getLastErrors(): tentative array|false"),                                           \
      method<format_moment>("format(string $format): tentative string"),                                               \
      method<get_zone>("getTimezone(): tentative DateTimeZone|false"),                                                 \
      method<get_offset>("getOffset(): tentative int"), method<get_timestamp>("getTimestamp(): tentative int"),        \
      method<get_microsecond>("getMicrosecond(): int"),                                                                \
      method<diff>("diff(DateTimeInterface $targetObject, bool $absolute = false): tentative DateInterval"),           \
      changing<modify>("modify(string $modifier): tentative " self note("modify")),                                    \
      changing<add_interval>("add(DateInterval $interval): tentative " self note("add")),                              \
      changing<subtract_interval>("sub(DateInterval $interval): tentative " self note("sub")),                         \
      changing<set_zone>("setTimezone(DateTimeZone $timezone): tentative " self note("setTimezone")),                  \
      changing<set_time>(                                                                                              \
          "setTime(int $hour, int $minute, int $second = 0, int $microsecond = 0): tentative " self note("setTime")),  \
      changing<set_date>("setDate(int $year, int $month, int $day): tentative " self note("setDate")),                 \
      changing<set_iso_date>(                                                                                          \
          "setISODate(int $year, int $week, int $dayOfWeek = 1): tentative " self note("setISODate")),                 \
      changing<set_timestamp>("setTimestamp(int $timestamp): tentative " self note("setTimestamp")),                   \
      changing<set_microsecond>("setMicrosecond(int $microsecond): static" note("setMicrosecond")))

#define MINPHP_NO_NOTE(name)
#define MINPHP_GIVES_COPY(name) " nodiscard as DateTimeImmutable::" name "() does not modify the object itself"

constexpr auto mutable_members = MINPHP_DATE_TIME_MEMBERS(
    "DateTime", "static createFromImmutable(DateTimeImmutable $object): tentative static", MINPHP_NO_NOTE);
constexpr auto immutable_members = MINPHP_DATE_TIME_MEMBERS(
    "DateTimeImmutable", "static createFromMutable(DateTime $object): tentative static", MINPHP_GIVES_COPY);

constexpr auto classes = builtin_table(
    builtin_class("interface DateTimeInterface", interface_members).is(ClassRole::ClosedInterface),
    builtin_class<DateTimeState>("class DateTime implements DateTimeInterface", mutable_members)
        .is(ClassRole::DateTime),
    builtin_class<DateTimeState>("class DateTimeImmutable implements DateTimeInterface", immutable_members));

}  // namespace

extern constexpr Builtins date_time_builtins{.classes = classes};

}  // namespace minphp
