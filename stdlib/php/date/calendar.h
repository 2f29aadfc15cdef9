// The proleptic Gregorian calendar. Scripts may give any integers, so sums wrap around as PHP's do.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

namespace minphp::date {

inline constexpr std::int64_t seconds_per_day = 86'400;
inline constexpr std::int64_t microseconds_per_second = 1'000'000;

inline constexpr std::array<std::string_view, 12> month_names{"January",   "February", "March",    "April",
                                                              "May",       "June",     "July",     "August",
                                                              "September", "October",  "November", "December"};
inline constexpr std::array<std::string_view, 7> weekday_names{"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                               "Thursday", "Friday", "Saturday"};

// base + count * each
constexpr std::int64_t plus(std::int64_t base, std::int64_t count, std::int64_t each = 1) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(base) +
                                   (static_cast<std::uint64_t>(count) * static_cast<std::uint64_t>(each)));
}
constexpr std::int64_t minus(std::int64_t left, std::int64_t right) { return plus(left, right, -1); }
constexpr std::int64_t floor_divide(std::int64_t number, std::int64_t by) {
  return (number / by) - (number % by < 0 ? 1 : 0);
}
constexpr std::int64_t floor_modulo(std::int64_t number, std::int64_t by) {
  return (number % by) + (number % by < 0 ? by : 0);
}

// Brings `low` within 0 to `base`, less one.
constexpr void carry(std::int64_t& low, std::int64_t& high, std::int64_t base) {
  high = plus(high, floor_divide(low, base));
  low = floor_modulo(low, base);
}

constexpr bool is_leap_year(std::int64_t year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }
constexpr std::int64_t days_in_month(std::int64_t year, std::int64_t month) {
  return month == 2 ? 28 + (is_leap_year(year) ? 1 : 0) : 30 + ((month + (month / 8)) % 2);
}
constexpr bool is_valid_date(std::int64_t year, std::int64_t month, std::int64_t day) {
  return month >= 1 && month <= 12 && day >= 1 && day <= days_in_month(year, month);
}

// Counting from March puts the leap day last, and 400 years always have the same number of days.
inline constexpr std::int64_t days_per_era = 146'097;
inline constexpr std::int64_t era_start = -719'468;  // 1 March of the year 0

// Days since 1970. The month and the day may be out of range.
constexpr std::int64_t day_number(std::int64_t year, std::int64_t month, std::int64_t day) {
  month = minus(month, 3);
  carry(month, year, 12);
  std::int64_t era = 0;
  carry(year, era, 400);
  return plus(
      plus(era_start + (year * 365) + (year / 4) - (year / 100) + (((153 * month) + 2) / 5) - 1, era, days_per_era),
      day);
}

// 0 is Sunday.
constexpr std::int64_t weekday_of(std::int64_t day_number) { return (floor_modulo(day_number, 7) + 4) % 7; }

// The day `weekday` (1 is Monday) of an ISO week.
constexpr std::int64_t iso_day_number(std::int64_t year, std::int64_t week, std::int64_t weekday) {
  const std::int64_t fourth = day_number(year, 1, 4);
  return plus(plus(minus(fourth, ((weekday_of(fourth) + 6) % 7) + 8), week, 7), weekday);
}

// What a wall clock shows.
struct Civil {
  std::int64_t year = 1970;
  std::int64_t month = 1;
  std::int64_t day = 1;
  std::int64_t hour = 0;
  std::int64_t minute = 0;
  std::int64_t second = 0;
  std::int64_t microsecond = 0;

  [[nodiscard]] constexpr std::int64_t days() const { return day_number(year, month, day); }
  [[nodiscard]] constexpr std::int64_t seconds_of_day() const { return plus(plus(second, minute, 60), hour, 3600); }

  constexpr void set_days(std::int64_t number) {
    std::int64_t era = 0;
    number = minus(number, era_start);
    carry(number, era, days_per_era);
    // What is left is small and not negative, and so is quicker to divide.
    const auto days = static_cast<std::uint32_t>(number);
    const std::uint32_t years = (days - (days / 1460) + (days / 36'524) - (days / 146'096)) / 365;
    const std::uint32_t since_march = days - ((365 * years) + (years / 4) - (years / 100));
    const std::uint32_t months = ((5 * since_march) + 2) / 153;
    year = (era * 400) + years + (months >= 10 ? 1 : 0);
    month = months >= 10 ? months - 9 : months + 3;
    day = since_march - (((153 * months) + 2) / 5) + 1;
  }

  constexpr auto operator<=>(const Civil&) const = default;
};

// For working on every field in turn, largest first.
inline constexpr std::array civil_fields{&Civil::year,   &Civil::month,  &Civil::day,        &Civil::hour,
                                         &Civil::minute, &Civil::second, &Civil::microsecond};

}  // namespace minphp::date
