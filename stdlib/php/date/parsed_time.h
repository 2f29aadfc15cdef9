// Dates and times read from text, before what they leave out is filled in.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stdlib/php/date/moment.h"

namespace minphp::date {

inline constexpr std::int64_t unset = INT64_MIN;
// Reading stops at this many, so that no text takes much memory for its problems.
inline constexpr std::size_t most_problems = 1000;

struct ParseProblem {
  std::size_t position;
  char character;
  std::string_view message;

  // "at position 3 (x)"
  [[nodiscard]] std::string place() const {
    return concat("at position ", position, " (", std::string(1, character == 0 ? ' ' : character), ")");
  }
};

struct ParseProblems {
  std::vector<ParseProblem> warnings;
  std::vector<ParseProblem> errors;
};

struct ParsedTime : ParseProblems {
  // Takes what is missing from `now`, the zone too.
  [[nodiscard]] Moment resolve(const Moment& now) const;
  // Warns of a day or an hour that does not exist.
  void check_ranges(std::size_t end);

  Civil civil{unset, unset, unset, unset, unset, unset, unset};
  std::optional<Zone> zone;
  Relative change;

  bool has_date = false;
  bool has_change = false;
  bool has_zone = false;  // even an unknown one
  int times = 0;
};

// The formats of strtotime().
ParsedTime parse_text(Vm& vm, std::string_view text);
// The patterns of DateTime::createFromFormat().
ParsedTime parse_with_pattern(Vm& vm, std::string_view pattern, std::string_view text);

// From 1 for a month's name, its abbreviation or its Roman numeral, and from 0 for a day's.
std::optional<std::int64_t> month_named(std::string_view word);
std::optional<std::int64_t> weekday_named(std::string_view word);

constexpr std::int64_t full_year(std::int64_t two_digits) { return two_digits + (two_digits < 70 ? 2000 : 1900); }
constexpr std::int64_t hour_of_day(std::int64_t hour, bool is_afternoon) {
  return (hour % 12) + (is_afternoon ? 12 : 0);
}
// The digits after a decimal point.
constexpr std::int64_t fraction_to_microseconds(std::string_view digits) {
  std::int64_t microseconds = 0;
  for (std::size_t at = 0; at < 6; ++at)
    microseconds = (10 * microseconds) + (at < digits.size() ? digits[at] - '0' : 0);
  return microseconds;
}

}  // namespace minphp::date
