#include "stdlib/php/date/moment.h"

#include <algorithm>

#include "vm/sdk/sources.h"

namespace minphp::date {
namespace {

// The offset at which the zone's clocks show `wall`. A time that they skip takes the offset from before.
std::int32_t offset_of_wall_time(const Zone& zone, std::int64_t wall, std::optional<bool> was_dst) {
  if (zone.rules == nullptr) return zone.offset;
  const auto under = [&](std::int32_t offset) { return zone.at(minus(wall, offset)); };
  const Offset guess = under(0);
  const Offset found = under(guess.seconds);
  if (found.seconds != guess.seconds) {
    return under(found.seconds).seconds == found.seconds ? found.seconds : std::min(found.seconds, guess.seconds);
  }
  if (!was_dst || *was_dst == guess.is_dst || *was_dst != (guess.seconds >= 0)) return found.seconds;
  const std::int32_t other = under(guess.seconds + (*was_dst ? 7200 : -7200)).seconds;
  return under(other).seconds == other ? other : found.seconds;
}

std::int64_t days_to_weekday(std::int64_t today, const Relative& change) {
  const std::int64_t wanted = *change.weekday;
  if (change.search == Relative::Search::ThisWeek) return (wanted == 0 ? 7 : wanted) - (today == 0 ? 7 : today);
  if (wanted < 0) return -wanted - today - 7;
  const bool skips_today = change.search == Relative::Search::AfterToday && change.amount.day >= 0;
  return wanted - today + (wanted < today || (wanted == today && skips_today) ? 7 : 0);
}

std::int64_t add_business_days(std::int64_t day, std::int64_t count) {
  std::int64_t weekday = (weekday_of(day) + 6) % 7;  // from Monday
  const std::int64_t monday = minus(day, weekday);
  // A weekend counts as the Friday before it when going forward, and else as the Monday after it.
  if (weekday >= 5) weekday = count > 0 ? 4 : 5;
  const std::int64_t target = plus(weekday, count);
  return plus(plus(monday, floor_divide(target, 5), 7), floor_modulo(target, 5));
}

void move_to_day_of_month(Civil& civil, Relative::DayOfMonth day) {
  if (day == Relative::DayOfMonth::Same) return;
  civil.day = day == Relative::DayOfMonth::First ? 1 : 0;
  civil.month = plus(civil.month, 1 - civil.day);
}

// Borrows days from the months that follow the earlier of two dates, or from those before the later one.
void normalize(Civil& amount, const Civil& base, bool forward) {
  carry(amount.microsecond, amount.second, microseconds_per_second);
  carry(amount.second, amount.minute, 60);
  carry(amount.minute, amount.hour, 60);
  carry(amount.hour, amount.day, 24);
  for (std::int64_t month = base.month - (forward ? 0 : 1); amount.day < 0; month += forward ? 1 : -1) {
    amount.day += day_number(base.year, month + 1, 1) - day_number(base.year, month, 1);
    --amount.month;
  }
  carry(amount.month, amount.year, 12);
}

// The last change of a named zone at or before the instant, if there was one in the two days before it.
std::optional<std::int64_t> recent_transition(const Zone& zone, std::int64_t timestamp) {
  const auto transition = zone.next_transition(minus(timestamp, 2 * seconds_per_day));
  return transition && *transition <= timestamp ? transition : std::nullopt;
}

// Makes the hours of a difference within one named zone count elapsed time on the day on which the clocks change.
void correct_for_transition(Civil& amount, const Moment& early, const Moment& late) {
  const Offset before = early.offset();
  const Offset after = late.offset();
  const std::int64_t elapsed = minus(late.timestamp, early.timestamp);
  const std::int64_t shift = after.seconds - before.seconds;
  bool counts_shift = before.is_dst && !after.is_dst && plus(elapsed, shift) < seconds_per_day;
  if (!before.is_dst && after.is_dst) {
    const auto change = recent_transition(late.zone, late.timestamp);
    const std::int64_t a_day_on = plus(early.timestamp, seconds_per_day);
    counts_shift = change && (a_day_on <= *change || a_day_on > *change + shift) &&
                   plus(elapsed, shift) % seconds_per_day > late.timestamp - *change;
  } else if (before.is_dst == after.is_dst && elapsed >= seconds_per_day && after.seconds < 0) {
    const std::int64_t probe = minus(late.timestamp, after.seconds);
    const auto change = recent_transition(late.zone, probe);
    if (change && late.timestamp < *change &&
        late.timestamp >= *change - (before.seconds - late.zone.at(probe).seconds)) {
      --amount.day;
      amount.hour = 24;
    }
  }
  if (counts_shift) {
    amount.hour -= shift / 3600;
    amount.minute -= shift % 3600 / 60;
  }
}

}  // namespace

Moment Moment::now(Vm& vm, const Zone& zone) {
  const TimeOfDay time = time_of_day(vm);
  return {time.seconds, time.microseconds, zone};
}

Moment Moment::at(Civil civil, const Zone& zone, const Relative& change, std::optional<bool> was_dst) {
  using Special = Relative::Special;
  std::int64_t months = change.amount.month;
  if (change.special == Special::FromMonthStart || change.special == Special::FromMonthEnd) {
    civil.day = 1;
    civil.month = plus(plus(civil.month, std::exchange(months, 0)), change.special == Special::FromMonthEnd ? 1 : 0);
  }
  move_to_day_of_month(civil, change.day_of_month);
  std::int64_t time = civil.seconds_of_day();
  std::int64_t day = civil.days();
  carry(time, day, seconds_per_day);
  if (change.weekday) day = plus(day, days_to_weekday(weekday_of(day), change));
  if (months != 0 || change.amount.year != 0 || change.day_of_month != Relative::DayOfMonth::Same) {
    civil.set_days(day);
    civil.year = plus(civil.year, change.amount.year);
    civil.month = plus(civil.month, months);
    civil.day = plus(civil.day, change.amount.day);
    move_to_day_of_month(civil, change.day_of_month);
    day = civil.days();
  } else {
    day = plus(day, change.amount.day);
  }
  time = plus(time, change.amount.seconds_of_day());
  carry(time, day, seconds_per_day);
  if (change.special == Special::BusinessDays) day = add_business_days(day, change.business_days);
  const std::int64_t wall = plus(time, day, seconds_per_day);
  Moment moment{minus(wall, offset_of_wall_time(zone, wall, was_dst)), civil.microsecond, zone};
  moment.elapse({.microsecond = change.amount.microsecond});
  return moment;
}

Civil Moment::civil(const Offset& offset) const {
  std::int64_t time = floor_modulo(timestamp, seconds_per_day) + offset.seconds;
  std::int64_t day = floor_divide(timestamp, seconds_per_day);
  carry(time, day, seconds_per_day);
  const auto seconds = static_cast<std::uint32_t>(time);
  Civil shown{.hour = seconds / 3600, .minute = seconds / 60 % 60, .second = seconds % 60, .microsecond = microsecond};
  shown.set_days(day);
  return shown;
}

void Moment::elapse(const Civil& amount) {
  timestamp = plus(timestamp, amount.seconds_of_day());
  microsecond = plus(microsecond, amount.microsecond);
  carry(microsecond, timestamp, microseconds_per_second);
}

int Moment::compare(const Moment& other) const {
  const auto order = std::pair(timestamp, microsecond) <=> std::pair(other.timestamp, other.microsecond);
  return order < 0 ? -1 : order > 0 ? 1 : 0;
}

Interval difference(const Moment& from, const Moment& to) {
  const bool in_one_zone = from.zone.kind == Zone::Named && from.zone.is_same_as(to.zone);
  Civil start = from.civil();
  Civil end = to.civil();
  Interval interval{.is_inverted = in_one_zone ? start > end : from.compare(to) > 0};
  if (interval.is_inverted) std::swap(start, end);
  const Moment& early = interval.is_inverted ? to : from;
  const Moment& late = interval.is_inverted ? from : to;
  const std::int64_t shift = late.offset().seconds - early.offset().seconds;
  Civil& amount = interval.change.amount;
  for (const auto field : civil_fields) amount.*field = end.*field - start.*field;

  const bool has_same_offset = from.zone.kind != Zone::Named && to.zone.kind != Zone::Named && shift == 0;
  if (in_one_zone || has_same_offset) {
    const bool is_short =
        std::pair(start.seconds_of_day(), start.microsecond) > std::pair(end.seconds_of_day(), end.microsecond);
    interval.total_days = std::max<std::int64_t>(0, end.days() - start.days() - (is_short ? 1 : 0));
  } else {
    interval.total_days =
        static_cast<std::int64_t>(static_cast<std::uint64_t>(minus(late.timestamp, early.timestamp)) / seconds_per_day);
  }

  if (!in_one_zone) {
    amount.second -= shift;
  } else if (early.compare(late) > 0) {
    // In the hour that is repeated, the earlier reading of the clock can be the later instant.
    amount = {0, 0, 0, 0, 0, early.timestamp - late.timestamp, early.microsecond - late.microsecond};
    interval.is_inverted = !interval.is_inverted;
  }
  normalize(amount, interval.is_inverted ? start : end, interval.is_inverted);
  if (in_one_zone && early.zone.rules != nullptr && early.compare(late) <= 0)
    correct_for_transition(amount, early, late);
  return interval;
}

Moment add(const Moment& moment, const Interval& interval, bool subtract) {
  Relative change = interval.change;
  if (!subtract && (change.weekday || change.special != Relative::Special::None)) return moment.changed(change);
  change = {.amount = change.amount};
  if (subtract != interval.is_inverted) change.negate();
  if (!interval.is_duration) return moment.changed(change);
  Moment moved = moment;

  if (change.moves_calendar())
    moved = moved.changed({.amount = {change.amount.year, change.amount.month, change.amount.day}});
  moved.elapse(change.amount);
  return moved;
}

}  // namespace minphp::date
