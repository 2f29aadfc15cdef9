// The patterns of DateTime::createFromFormat().
#include <algorithm>

#include "stdlib/php/date/parsed_time.h"

namespace minphp::date {
namespace {

class PatternParser {
 public:
  PatternParser(Vm& vm, std::string_view pattern, std::string_view text)
      : vm_(vm), pattern_(pattern), text_(text), rest_(text) {}

  ParsedTime parse() && {
    while (!pattern_.empty() && !rest_.empty() && time_.errors.size() < most_problems && vm_.tick()) {
      start_ = text_.size() - rest_.size();
      read(take(pattern_, 1)[0]);
    }
    start_ = text_.size() - rest_.size();
    if (!rest_.empty())
      (allows_trailing_ ? time_.warnings : time_.errors).push_back({start_, rest_[0], "Trailing data"});
    for (const char letter : pattern_) {
      if (std::string_view("!|+").find(letter) == std::string_view::npos) {
        fail("Not enough data available to satisfy format");
        break;
      }
      read(letter);
    }
    Civil& civil = time_.civil;
    if (civil.hour != unset || civil.minute != unset || civil.second != unset || civil.microsecond != unset) {
      default_fields(3);
      time_.times = 1;
    }
    time_.has_date = civil.year != unset && civil.month != unset && civil.day != unset;
    time_.check_ranges(start_);
    // A date without a time keeps the present time here.
    time_.has_date = false;
    return std::move(time_);
  }

 private:
  static std::string_view take(std::string_view& text, std::size_t size) {
    const std::string_view taken = text.substr(0, size);
    text.remove_prefix(taken.size());
    return taken;
  }
  template <typename Accepts>
  std::string_view take_while(Accepts accepts, std::size_t most = SIZE_MAX) {
    const std::string_view within = rest_.substr(0, most);
    return take(rest_, std::find_if_not(within.begin(), within.end(), accepts) - within.begin());
  }

  void fail(std::string_view message) {
    time_.errors.push_back({start_, start_ < text_.size() ? text_[start_] : '\0', message});
  }
  void expect(bool is_present, std::string_view message) {
    if (is_present) {
      take(rest_, 1);
    } else {
      fail(message);
    }
  }

  // Like PHP, it goes on to the next digits after an error. Empty if there are too few.
  std::string_view digits(std::size_t fewest, std::size_t most, std::string_view missing) {
    if (rest_.empty() || !is_digit(rest_[0])) fail("Unexpected data found.");
    take_while([](char byte) { return !is_digit(byte); });
    const std::string_view found = take_while(is_digit, most);
    if (found.size() >= fewest) return found;
    fail(missing);
    return {};
  }
  bool number(std::int64_t& field, std::size_t fewest, std::size_t most, std::string_view missing) {
    const std::string_view found = digits(fewest, most, missing);
    if (!found.empty()) field = 0;
    for (const char digit : found) field = plus(digit - '0', field, 10);
    return !found.empty();
  }
  void signed_number(std::int64_t& field, std::size_t fewest, std::string_view missing) {
    const std::string_view signs = take_while([](char byte) { return byte == '+' || byte == '-'; });
    if (number(field, fewest, 19, missing) && std::count(signs.begin(), signs.end(), '-') % 2 != 0)
      field = minus(0, field);
  }

  void default_fields(std::size_t first) {
    for (const auto field : std::span(civil_fields).subspan(first)) {
      if (time_.civil.*field == unset) time_.civil.*field = Civil().*field;
    }
  }

  void read_day_of_year() {
    Civil& civil = time_.civil;
    if (civil.year == unset) fail("A 'day of year' can only come after a year has been found");
    if (std::int64_t day = 0; number(day, 1, 3, "A three digit day-of-year could not be found") && civil.year != unset)
      civil.set_days(day_number(civil.year, 1, day + 1));
  }

  void read_meridian() {
    std::int64_t& hour = time_.civil.hour;
    if (hour == unset) fail("Meridian can only come after an hour has been found");
    take_while([](char byte) { return to_lower(byte) != 'a' && to_lower(byte) != 'p'; });
    const std::string_view half = take(rest_, 1);
    const std::string_view ending = rest_.starts_with('.') ? ".m." : "m";
    if (lowercase(rest_.substr(0, ending.size())) != ending) return fail("A meridian could not be found");
    take(rest_, ending.size());
    if (hour != unset) hour = (hour == 12 ? 0 : hour) + (to_lower(half[0]) == 'p' ? 12 : 0);
  }

  void read_timestamp() {
    std::int64_t timestamp = 0;
    signed_number(timestamp, 1, "Found unexpected data");
    const std::int64_t microsecond = time_.civil.microsecond;
    time_.civil = Moment{timestamp}.civil();
    time_.civil.microsecond = microsecond;
    time_.zone = Zone::fixed(0);
    time_.has_zone = true;
  }

  void read(char letter) {
    Civil& civil = time_.civil;
    switch (letter) {
      case 'D':
      case 'l':
        time_.change.weekday = weekday_named(take_while(is_alpha));
        time_.change.search = Relative::Search::FromToday;
        time_.has_change = time_.change.weekday.has_value();
        if (!time_.change.weekday) fail("A textual day could not be found");
        break;
      case 'd':
      case 'j':
        number(civil.day, 1, 2, "A two digit day could not be found");
        break;
      case 'S':
        for (const std::string_view suffix : {"st", "nd", "rd", "th"}) {
          if (equals_ignoring_case(rest_.substr(0, 2), suffix)) return rest_.remove_prefix(2);
        }
        break;
      case 'z':
        return read_day_of_year();
      case 'm':
      case 'n':
        number(civil.month, 1, 2, "A two digit month could not be found");
        break;
      case 'M':
      case 'F':
        civil.month = month_named(take_while(is_alpha)).value_or(unset);
        if (civil.month == unset) fail("A textual month could not be found");
        break;
      case 'y':
        if (number(civil.year, 1, 2, "A two digit year could not be found")) civil.year = full_year(civil.year);
        break;
      case 'Y':
        number(civil.year, 1, 4, "A four digit year could not be found");
        break;
      case 'x':
      case 'X':
        return signed_number(civil.year, 1, "An expanded digit year could not be found");
      case 'g':
      case 'h':
      case 'G':
      case 'H':
        if (number(civil.hour, 1, 2, "A two digit hour could not be found") && letter >= 'a' && civil.hour > 12)
          fail("Hour cannot be higher than 12");
        break;
      case 'a':
      case 'A':
        return read_meridian();
      case 'i':
        number(civil.minute, 2, 2, "A two digit minute could not be found");
        break;
      case 's':
        number(civil.second, 2, 2, "A two digit second could not be found");
        break;
      case 'u':
        civil.microsecond = fraction_to_microseconds(digits(1, 6, "A six digit microsecond could not be found"));
        break;
      case 'v':
        civil.microsecond = fraction_to_microseconds(digits(1, 3, "A three digit millisecond could not be found"));
        break;
      case ' ':
        take_while([](char byte) { return byte == ' ' || byte == '\t'; });
        take(rest_, rest_.starts_with("\u00a0") ? 2 : rest_.starts_with("\u202f") ? 3 : 0);
        break;
      case 'U':
        return read_timestamp();
      case 'e':
      case 'P':
      case 'p':
      case 'T':
      case 'O':
        time_.zone = take_zone(vm_, rest_);
        time_.has_zone = true;
        if (!time_.zone) fail("The timezone could not be found in the database");
        break;
      case '#':
        return expect(rest_.find_first_of(";:/.,-()") == 0, "The separation symbol ([;:/.,-]) could not be found");
      case ';':
      case ':':
      case '/':
      case '.':
      case ',':
      case '-':
      case '(':
      case ')':
        return expect(rest_[0] == letter, "The separation symbol could not be found");
      case '!':
        civil = {};
        time_.zone.reset();
        time_.has_zone = false;
        break;
      case '|':
        return default_fields(0);
      case '?':
        return rest_.remove_prefix(1);
      case '\\':
        if (pattern_.empty()) return fail("Escaped character expected");
        return expect(rest_[0] == take(pattern_, 1)[0], "The escaped character could not be found");
      case '*':
        take(rest_, rest_.find_first_of(" \t.,:;/-0123456789", 1));
        break;
      case '+':
        allows_trailing_ = true;
        break;
      default:
        if (take(rest_, 1)[0] != letter) fail("The format separator does not match");
    }
  }

  Vm& vm_;
  std::string_view pattern_;  // what is left of it
  std::string_view text_;
  std::string_view rest_;
  std::size_t start_ = 0;  // of the field being read
  bool allows_trailing_ = false;
  ParsedTime time_;
};

}  // namespace

ParsedTime parse_with_pattern(Vm& vm, std::string_view pattern, std::string_view text) {
  return PatternParser(vm, pattern, text).parse();
}

}  // namespace minphp::date
