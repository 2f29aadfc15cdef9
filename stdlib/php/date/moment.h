// Instants in a zone, and PHP's arithmetic on them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "stdlib/php/date/calendar.h"
#include "stdlib/php/date/zone.h"

namespace minphp::date {

// A change such as "+1 month", "next friday" or "last day of". It moves the wall clock.
struct Relative {
  enum class Search : std::uint8_t { AfterToday, FromToday, ThisWeek };
  enum class DayOfMonth : std::uint8_t { Same, First, Last };
  enum class Special : std::uint8_t { None, BusinessDays, FromMonthStart, FromMonthEnd };

  void negate() {
    for (const auto field : civil_fields) amount.*field = minus(0, amount.*field);
  }
  [[nodiscard]] bool moves_calendar() const { return amount.year != 0 || amount.month != 0 || amount.day != 0; }

  Civil amount{0, 0, 0};
  std::optional<std::int64_t> weekday;  // from 0 for Sunday; negated by "ago", which makes Sunday -7
  Search search = Search::AfterToday;
  DayOfMonth day_of_month = DayOfMonth::Same;
  Special special = Special::None;
  std::int64_t business_days = 0;
};

struct Moment {
  static Moment now(Vm& vm, const Zone& zone);
  // The fields may be out of range. `was_dst` decides in an hour that the clocks repeat.
  static Moment at(Civil civil, const Zone& zone, const Relative& change = {}, std::optional<bool> was_dst = {});

  [[nodiscard]] Offset offset() const { return zone.at(timestamp); }
  [[nodiscard]] Civil civil() const { return civil(offset()); }
  [[nodiscard]] Civil civil(const Offset& offset) const;
  [[nodiscard]] Moment changed(const Relative& change) const { return at(civil(), zone, change, offset().is_dst); }
  // Adds the hours and smaller units.
  void elapse(const Civil& amount);
  [[nodiscard]] int compare(const Moment& other) const;

  std::int64_t timestamp = 0;
  std::int64_t microsecond = 0;
  Zone zone;
};

struct Interval {
  Relative change;
  bool is_inverted = false;
  std::int32_t inversion = 1;              // what `invert` shows if it is inverted, for a script may write any number
  std::optional<std::int64_t> total_days;  // of a difference
  // Whether the hours and smaller units are elapsed time, as in an ISO 8601 duration.
  bool is_duration = false;
};

Interval difference(const Moment& from, const Moment& to);
Moment add(const Moment& moment, const Interval& interval, bool subtract);

// As date(). `as_gmt` calls UTC by that name, as gmdate() does.
String format(Heap& heap, std::string_view pattern, const Moment& moment, bool as_gmt = false);
// With zeros on the left up to `width`, which counts a minus sign.
void put_number(StringBuilder& out, std::int64_t number, int width = 0);

}  // namespace minphp::date
