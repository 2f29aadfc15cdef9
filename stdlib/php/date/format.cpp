// The patterns of date() and DateTime::format().
#include "stdlib/php/date/moment.h"
#include "stdlib/support/string_building.h"

namespace minphp::date {
namespace {

class Formatter {
 public:
  Formatter(StringBuilder& out, const Moment& moment, bool as_gmt)
      : out_(out), moment_(moment), offset_(moment.offset()), civil_(moment.civil(offset_)), as_gmt_(as_gmt) {}

  void put_pattern(std::string_view pattern) {
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] != '\\') {
        put(pattern[at]);
      } else {
        out_ << (++at < pattern.size() ? pattern[at] : '\0');
      }
    }
  }

 private:
  [[gnu::always_inline]] void put(char letter) {
    switch (letter) {
      case 'd':
        return number(civil_.day, 2);
      case 'D':
        return text(weekday_names[weekday()].substr(0, 3));
      case 'j':
        return number(civil_.day);
      case 'l':
        return text(weekday_names[weekday()]);
      case 'S':
        return text(ordinal_suffix());
      case 'w':
        return number(weekday());
      case 'N':
        return number(iso_weekday());
      case 'z':
        return number(day_of_year(civil_));
      case 'W':
        return number((day_of_year(thursday()) / 7) + 1, 2);
      case 'o':
        return number(thursday().year);
      case 'F':
        return text(month_names[civil_.month - 1]);
      case 'm':
        return number(civil_.month, 2);
      case 'M':
        return text(month_names[civil_.month - 1].substr(0, 3));
      case 'n':
        return number(civil_.month);
      case 't':
        return number(days_in_month(civil_.year, civil_.month));
      case 'L':
        return number(is_leap_year(civil_.year) ? 1 : 0);
      case 'y':
        return number(civil_.year % 100, 2);
      case 'Y':
        return year(false);
      case 'x':
        return year(civil_.year >= 10'000);
      case 'X':
        return year(true);
      case 'a':
        return text(civil_.hour < 12 ? "am" : "pm");
      case 'A':
        return text(civil_.hour < 12 ? "AM" : "PM");
      case 'B':
        return number(floor_modulo(plus(moment_.timestamp, 3600), seconds_per_day) * 10 / 864, 3);
      case 'g':
        return number(((civil_.hour + 11) % 12) + 1);
      case 'G':
        return number(civil_.hour);
      case 'h':
        return number(((civil_.hour + 11) % 12) + 1, 2);
      case 'H':
        return number(civil_.hour, 2);
      case 'i':
        return number(civil_.minute, 2);
      case 's':
        return number(civil_.second, 2);
      case 'u':
        return number(civil_.microsecond, 6);
      case 'v':
        return number(civil_.microsecond / 1000, 3);
      case 'I':
        return number(offset_.is_dst ? 1 : 0);
      case 'p':
        return text(is_zulu() ? "Z" : format_offset(offset_.seconds, true));
      case 'P':
        return text(format_offset(offset_.seconds, true));
      case 'O':
        return text(format_offset(offset_.seconds, false));
      case 'T':
        return offset_.abbreviation.empty() ? put_pattern("\\G\\M\\TO") : text(as_gmt_ ? "GMT" : offset_.abbreviation);
      case 'e':
        return text(moment_.zone.name(out_.heap()));
      case 'Z':
        return number(offset_.seconds);
      case 'c':
        number(civil_.year, 4);
        return put_pattern("-m-d\\TH:i:sP");
      case 'r':
        put_pattern("D, d M ");
        number(civil_.year, 4);
        return put_pattern(" H:i:s O");
      case 'U':
        return number(moment_.timestamp);
      default:
        out_ << letter;
    }
  }

  void text(std::string_view words) { put_all(out_, words); }
  void number(std::int64_t value, int width = 0) {
    if (width != 2 || value < 0 || value >= 100) return put_number(out_, value, width);
    const std::array digits{static_cast<char>('0' + (value / 10)), static_cast<char>('0' + (value % 10))};
    put_all(out_, std::string_view(digits.data(), digits.size()));
  }
  void year(bool with_plus) {
    if (with_plus && civil_.year >= 0) out_ << '+';
    number(civil_.year, civil_.year < 0 ? 5 : 4);
  }

  [[nodiscard]] std::int64_t weekday() const { return weekday_of(civil_.days()); }
  [[nodiscard]] std::int64_t iso_weekday() const { return ((weekday() + 6) % 7) + 1; }
  static std::int64_t day_of_year(const Civil& civil) { return civil.days() - day_number(civil.year, 1, 1); }
  // An ISO week belongs to the year of its Thursday.
  [[nodiscard]] Civil thursday() const {
    Civil day;
    day.set_days(civil_.days() + 4 - iso_weekday());
    return day;
  }
  [[nodiscard]] std::string_view ordinal_suffix() const {
    static constexpr std::array<std::string_view, 4> suffixes{"th", "st", "nd", "rd"};
    return suffixes[civil_.day / 10 == 1 || civil_.day % 10 > 3 ? 0 : civil_.day % 10];
  }
  [[nodiscard]] bool is_zulu() const {
    return offset_.seconds == 0 &&
           (offset_.abbreviation.empty() || offset_.abbreviation == "UTC" || offset_.abbreviation == "Z");
  }

  StringBuilder& out_;
  const Moment& moment_;
  Offset offset_;
  Civil civil_;
  bool as_gmt_;
};

}  // namespace

void put_number(StringBuilder& out, std::int64_t number, int width) {
  std::array<char, 20> digits;
  const auto bits = static_cast<std::uint64_t>(number);
  const std::string_view text(digits.data(), put_digits(digits.data(), number < 0 ? 0 - bits : bits));
  if (number < 0) out << '-';
  for (width -= number < 0 ? 1 : 0; width > length_of(text); --width) out << '0';
  put_all(out, text);
}

String format(Heap& heap, std::string_view pattern, const Moment& moment, bool as_gmt) {
  StringBuilder out(heap, pattern.size() + 32);
  Formatter(out, moment, as_gmt).put_pattern(pattern);
  return out.finish();
}

}  // namespace minphp::date
