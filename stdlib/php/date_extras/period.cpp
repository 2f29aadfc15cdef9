// DatePeriod. Its properties are not stored: each read makes a new object from the state.
#include <algorithm>

#include "stdlib/php/date/operations.h"
#include "stdlib/support/internal_iterator.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"

namespace minphp {
namespace {

using namespace date;

enum Option : std::int64_t { ExcludeStart = 1, IncludeEnd = 2 };
constexpr std::int64_t most_recurrences = INT32_MAX - 7;
constexpr std::string_view malformed_period = "DateMalformedPeriodStringException";
constexpr std::array<std::string_view, 7> field_names{
    "start", "current", "end", "interval", "recurrences", "include_start_date", "include_end_date"};

struct Period {
  std::optional<Moment> start;
  std::optional<Moment> current;
  std::optional<Moment> end;
  Class* date_class = nullptr;  // of the start, and so of all three
  std::optional<Interval> interval;
  std::int64_t count = 0;  // of the dates, if there is no end
  bool includes_start = false;
  bool includes_end = false;
};

Value date_or_null(Vm& vm, const Period& period, const std::optional<Moment>& moment) {
  if (!moment) return nullptr;
  Class& klass = period.date_class != nullptr ? *period.date_class : vm.registry.builtin_class("DateTime");
  return make_object<DateTimeState>(vm, klass, *moment);
}

Value read_field(Vm& vm, const Period& period, std::string_view name) {
  if (name == "start") return date_or_null(vm, period, period.start);
  if (name == "current") return date_or_null(vm, period, period.current);
  if (name == "end") return date_or_null(vm, period, period.end);
  if (name == "recurrences") return period.count;
  if (name != "interval") return name == "include_start_date" ? period.includes_start : period.includes_end;
  if (!period.interval) return nullptr;
  return make_object<IntervalState>(vm, vm.registry.builtin_class("DateInterval"), *period.interval);
}

struct PeriodState final : DateState<PeriodState, Period> {
  explicit PeriodState(Vm& vm) : vm_(&vm) {}

  static constexpr bool fields_are_properties = true;
  static bool is_field(std::string_view name) { return std::ranges::find(field_names, name) != field_names.end(); }

  [[nodiscard]] Array fields(Heap& heap) const {
    Array all = Array::hash(heap);
    for (const std::string_view name : field_names) {
      Value value = read_field(*vm_, *content, name);
      if (!vm_->failed()) all->set_text(name, std::move(value));
    }
    return all;
  }

  // As in PHP, the fields before a bad one are kept.
  bool restore(Vm& vm, const Array& data) {
    Period period = content.value_or(Period());
    const bool is_sound = restore_into(vm, period, data);
    if (is_sound || content) content = std::move(period);
    return is_sound;
  }

  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override;

  bool intercepts_property(Object& /*self*/, const String& name) override { return is_field(name); }
  Value read_property(Vm& vm, Object& self, const String& name, Access access) override {
    if (access == Access::Read || access == Access::Quiet) return read_field(vm, content.value_or(Period()), name);
    write_property(vm, self, name, nullptr);
    return {};
  }
  void write_property(Vm& vm, Object& /*self*/, const String& name, const Value& /*value*/) override {
    vm.throw_error("Cannot modify readonly property DatePeriod::$", name);
  }
  bool has_property(Vm& vm, Object& /*self*/, const String& name, Presence presence) override {
    if (presence == Presence::Exists) return true;
    const Value value = content ? read_field(vm, *content, name) : nullptr;
    return presence == Presence::IsSet ? value.is_set() : is_truthy(value);
  }
  void unset_property(Vm& vm, Object& self, const String& name) override {
    vm.throw_error("Cannot unset ", self.klass().display_name(), "::$", name);
  }

 private:
  static bool restore_date(const Value& saved, std::optional<Moment>& moment) {
    const auto* state = saved.is_object() ? state_if<DateTimeState>(saved.as_object()) : nullptr;
    if (state != nullptr && state->content) moment = state->content;
    return saved.is_null() || (state != nullptr && state->content);
  }

  static bool restore_into(Vm& vm, Period& period, const Array& data) {
    const Value start = saved_field(data, "start");
    if (!restore_date(start, period.start)) return false;
    if (start.is_object()) period.date_class = &start.as_object().klass();
    if (!restore_date(saved_field(data, "end"), period.end) || (period.end && !period.start)) return false;
    if (!restore_date(saved_field(data, "current"), period.current)) return false;
    const Value interval = saved_field(data, "interval");
    if (!interval.is_object() || &interval.as_object().klass() != &vm.registry.builtin_class("DateInterval") ||
        !interval.as_object().state<IntervalState>().content) {
      return false;
    }
    period.interval = interval.as_object().state<IntervalState>().content;
    const Value count = saved_field(data, "recurrences");
    if (!count.is_int() || count.as_int() < 0 || count.as_int() > INT32_MAX) return false;
    period.count = count.as_int();
    const auto restore_flag = [&](std::string_view name, bool& flag) {
      const Value saved = saved_field(data, name);
      if (saved.is_true() || saved.is_false()) flag = saved.is_true();
      return saved.is_true() || saved.is_false();
    };
    return restore_flag("include_start_date", period.includes_start) &&
           restore_flag("include_end_date", period.includes_end);
  }

  Vm* vm_;
};

// The position is the period's own `current`, which scripts can see.
class PeriodIteration final : public ShortStepIteration<PeriodIteration> {
 public:
  explicit PeriodIteration(Object& object) : object_(&object), period_(object.state<PeriodState>().content) {}

  void rewind(Vm& vm) override {
    index_ = 0;
    if (!period_ || !period_->start) return report_uninitialized(vm, vm.registry.builtin_class("DatePeriod"));
    period_->current = period_->start;
    if (!period_->includes_start) step();
  }
  bool valid(Vm& /*vm*/) override {
    if (!period_ || !period_->current) return false;
    if (!period_->end) return index_ < period_->count;
    return period_->current->compare(*period_->end) < (period_->includes_end ? 1 : 0);
  }
  Value current(Vm& vm) override {
    if (!period_ || !period_->current || period_->date_class == nullptr) return nullptr;
    return make_object<DateTimeState>(vm, *period_->date_class->lineage[0], *period_->current);
  }
  Value key(Vm& /*vm*/) override { return index_; }
  void next(Vm& /*vm*/) override {
    ++index_;
    step();
  }
  void trace(Tracer& tracer) const override { tracer(object_); }

 private:
  // PHP ignores the interval's `invert` here.
  void step() {
    if (period_ && period_->current && period_->interval)
      period_->current = period_->current->changed(period_->interval->change);
  }

  ObjectRef object_;
  std::optional<Period>& period_;
  std::int64_t index_ = 0;
};

Ref<Iteration> PeriodState::iterate(Vm& vm, Object& self, bool by_reference) {
  if (!self.klass().methods.find("getIterator")->is_builtin()) return nullptr;
  if (!by_reference) return Managed::make<PeriodIteration>(vm.heap, self);
  vm.throw_error("An iterator cannot be used with foreach by reference");
  return nullptr;
}

// Gives the period to the object, once `recurrences` and `options` are in it.
void complete(Call& call, Object& object, Period period, std::int64_t recurrences, std::int64_t options) {
  const auto refuse_count = [&](std::string_view exception, std::string_view note) {
    refuse(call, exception, true,
           {"Recurrence count must be greater or equal to 1 and lower than ", most_recurrences, note});
  };
  if ((!period.end && recurrences < 1) || recurrences > most_recurrences) return refuse_count(malformed_period, "");
  period.includes_start = (options & ExcludeStart) == 0;
  period.includes_end = (options & IncludeEnd) != 0;
  period.count = recurrences + (period.includes_start ? 1 : 0) + (period.includes_end ? 1 : 0);
  if (period.count > most_recurrences) return refuse_count("DateMalformedStringException", " (including options)");
  object.state<PeriodState>().content = std::move(period);
}

void read_iso(Call& call, Object& object, std::string_view text, std::int64_t options, std::string_view date_class) {
  const std::optional<IsoInterval> parts = parse_iso_interval(text);
  if (!parts) return refuse(call, malformed_period, false, {"Unknown or bad format (", text, ")"});
  const std::string_view missing = parts->ends.empty() ? "a start date"
                                   : !parts->duration  ? "an interval"
                                   : parts->ends.size() < 2 && parts->recurrences < 1
                                       ? "an end date or a recurrence count"
                                       : "";
  if (!missing.empty())
    return refuse(call, malformed_period, true, {"ISO interval must contain ", missing, ", \"", text, "\" given"});
  Period period{.start = parts->ends[0],
                .date_class = &call.vm().registry.builtin_class(date_class),
                .interval = parts->duration};
  if (parts->ends.size() == 2) period.end = parts->ends[1];
  complete(call, object, std::move(period), parts->recurrences, options);
}

ObjectRef from_iso(Call& call, std::string_view text, std::int64_t options) {
  ObjectRef made = instantiate(call.vm(), call.called_class());
  if (made) read_iso(call, *made, text, options, "DateTimeImmutable");
  return made;
}

// Applies the rules for a scalar parameter to one of the constructor's, which have no types. It throws no TypeError.
bool fits(Call& call, std::size_t number, std::string_view type) {
  Value& argument = call.argument(number);
  if (argument.is_undefined()) argument = 0;
  if (argument.type() == (type == "int" ? Type::Int : Type::String)) return true;
  if (runs_strictly(call.frame().visible_caller())) return false;
  if (argument.is_null()) {
    call.deprecated("Passing null to parameter #", number, " ($",
                    call.frame().function->parameter_for(number - 1)->name, ") of type ", type, " is deprecated");
    argument = false;
  }
  return coerce_scalar(call.vm(), argument, type_mask::named(type));
}

const Moment* moment_in(Call& call, Object& date) {
  const std::optional<Moment>& moment = date.state<DateTimeState>().content;
  if (!moment && !call.failed()) report_uninitialized(call.vm(), call.vm().registry.builtin_class("DateTimeInterface"));
  return moment ? &*moment : nullptr;
}

void from_dates(Call& call, Object& start, Object& interval, const Value& end, std::int64_t options) {
  const Moment* first = moment_in(call, start);
  const Moment* last = end.is_object() ? moment_in(call, end.as_object()) : nullptr;
  const Interval* step = call.failed() ? nullptr : content_of<IntervalState>(call.vm(), interval);
  if (first == nullptr || step == nullptr) return;
  Period period{.start = *first, .date_class = &start.klass(), .interval = *step};
  period.interval->is_duration = false;
  if (last != nullptr) period.end = *last;
  complete(call, call.self(), std::move(period), end.is_int() ? end.as_int() : 0, options);
}

void construct_period(Call& call, const Value& start, const Value& interval, const Value& end, const Value& options) {
  const auto is_date = [](const Value& value) {
    return value.is_object() && state_if<DateTimeState>(value.as_object()) != nullptr;
  };
  const std::uint32_t given = call.argument_count();
  if (given >= 3 && is_date(start) && interval.is_object() &&
      state_if<IntervalState>(interval.as_object()) != nullptr && (is_date(end) || fits(call, 3, "int")) &&
      fits(call, 4, "int")) {
    if (!call.failed()) from_dates(call, start.as_object(), interval.as_object(), end, options.as_int());
  } else if (given <= 2 && fits(call, 1, "string") && fits(call, 2, "int")) {
    call.vm().deprecated(
        "Calling DatePeriod::__construct(string $isostr, int $options = 0) is deprecated, use "
        "DatePeriod::createFromISO8601String() instead");
    if (!call.failed()) read_iso(call, call.self(), start.as_string(), interval.as_int(), "DateTime");
  } else if (!call.failed()) {
    call.vm().type_error(
        "DatePeriod::__construct() accepts (DateTimeInterface, DateInterval, int [, int]), or (DateTimeInterface, "
        "DateInterval, DateTime [, int]), or (string [, int]) as arguments");
  }
}

Value get_start(Call& call, Period& period) {
  if (!period.start) report_uninitialized(call.vm(), call.self().klass());
  return date_or_null(call.vm(), period, period.start);
}

Value get_interval(Call& call, Period& period) { return read_field(call.vm(), period, "interval"); }

Value get_end(Call& call) { return read_field(call.vm(), call.state<PeriodState>().content.value_or(Period()), "end"); }

Value get_recurrences(Call& call) {
  const std::optional<Period>& period = call.state<PeriodState>().content;
  const std::int64_t count =
      period ? period->count - (period->includes_start ? 1 : 0) - (period->includes_end ? 1 : 0) : 0;
  return count == 0 ? Value(nullptr) : count;
}

ObjectRef get_iterator(Call& call) {
  return make_internal_iterator(call.vm(), Managed::make<PeriodIteration>(call.heap(), call.self()));
}

template <auto function>
consteval Builtin method(std::string_view signature) {
  return builtin<&Initialized<PeriodState, function>::run>(signature);
}

constexpr auto members = members_with<PeriodState>(
    "static __set_state(array $array): tentative DatePeriod", member("const int EXCLUDE_START_DATE = 1"),
    member("const int INCLUDE_END_DATE = 2"), member("?DateTimeInterface $start {}"),
    member("?DateTimeInterface $current {}"), member("?DateTimeInterface $end {}"),
    member("?DateInterval $interval {}"), member("int $recurrences {}"), member("bool $include_start_date {}"),
    member("bool $include_end_date {}"),
    builtin<from_iso>("static createFromISO8601String(string $specification, int $options = 0): static"),
    builtin<construct_period>("__construct($start, $interval = UNKNOWN, $end = UNKNOWN, $options = UNKNOWN)"),
    method<get_start>("getStartDate(): tentative DateTimeInterface"),
    builtin<get_end>("getEndDate(): tentative ?DateTimeInterface"),
    method<get_interval>("getDateInterval(): tentative DateInterval"),
    builtin<get_recurrences>("getRecurrences(): tentative ?int"), builtin<get_iterator>("getIterator(): Iterator"));

constexpr auto classes =
    builtin_table(builtin_class<PeriodState>("class DatePeriod implements IteratorAggregate", members),
                  builtin_class("class DateMalformedPeriodStringException extends DateException"));

}  // namespace

extern constexpr Builtins date_period_builtins{.classes = classes};

}  // namespace minphp
