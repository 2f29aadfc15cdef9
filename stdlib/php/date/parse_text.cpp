// strtotime()'s formats. The text is a row of items; at each, the format that matches the most wins, and then the
// first.
#include <algorithm>

#include "stdlib/php/date/time_patterns.h"

namespace minphp::date {
namespace {

enum class Item : std::uint8_t {
  Fields,  // a date, a time, a zone or several of them
  Now,
  Yesterday,
  Today,
  Noon,
  Tomorrow,
  Timestamp,
  FirstDay,
  LastDay,
  BackOf,
  FrontOf,
  WeekdayOf,
  TimeOrYear,
  YearMonth,
  DayOfYear,
  IsoWeek,
  Ago,
  Weekday,
  Monday,
  Week,
  Ordinal,
  Count,
};

struct Format {
  std::string_view pattern;
  Item item = Item::Fields;
};

// time_patterns.h explains the letters.
constexpr Format formats_from_letter[] = {{"'yesterday'", Item::Yesterday},
                                          {"'now'", Item::Now},
                                          {"'noon'", Item::Noon},
                                          {"'midnight'", Item::Today},
                                          {"'today'", Item::Today},
                                          {"'tomorrow'", Item::Tomorrow},
                                          {"'first day of'", Item::FirstDay},
                                          {"'last day of'", Item::LastDay},
                                          {"'back of 'h(_a)", Item::BackOf},
                                          {"'front of 'h(_a)", Item::FrontOf},
                                          {"o~l~'of'", Item::WeekdayOf},
                                          {"'t'h([:.]i)"},
                                          {"'t'h[:.]i[:.]s(.f)"},

                                          {"'t'HI", Item::TimeOrYear},
                                          {"'t'HIS"},
                                          {"B[ .\t-]*Y", Item::YearMonth},
                                          {"B[ .\t-]*d[,.stndrh\t ]+(y)"},
                                          {"B[ .\t-]*d$"},
                                          {"b-D-y"},
                                          {"'ago'", Item::Ago},
                                          {"l", Item::Weekday},
                                          {"'weekday'('s')", Item::Monday},
                                          {"O~'week'", Item::Week},
                                          {"o~u", Item::Ordinal},
                                          {"b"},
                                          {"Z"},
                                          {"B[ .\t-]*d[,.stndrh\t ]+g[:.]I([:.]S)_a"},
                                          {"B[ .\t-]*d[,.stndrh\t ]+[tT]?h[:.]i([:.]s)"},
                                          {"B[ .\t-]*d[,.stndrh\t ]+[tT]?h[:.]i[:.]S_Z"}};

constexpr Format formats_from_digit[] = {{"g([:.]I)_a"},
                                         {"g[:.]i[:.]S_a"},
                                         {"g:I:S[:.]fa"},
                                         {"h[:.]i([:.]s)"},
                                         {"h[:.]i[:.]s.f"},

                                         {"HI", Item::TimeOrYear},
                                         {"HIS"},
                                         {"m/d(/y)"},
                                         {"Y/M/D[/]?"},
                                         {"Y/m/d"},
                                         {"Y-m", Item::YearMonth},
                                         {"y-m-d"},
                                         {"d[ \t.-]*B[ .-]*y"},
                                         {"d[.\t-]m[.-]Y"},
                                         {"d[.\t]m.z"},
                                         {"Y[ .\t-]*B", Item::YearMonth},
                                         {"d[ .\t-]*B"},
                                         {"YMD"},
                                         {"YMDTh:I:S"},
                                         {"YMD't'hIS"},
                                         {"Y-M-DTH:I:S.f(P)"},
                                         {"Y-m-dTh:i:s"},
                                         {"Y:M:D H:I:S"},
                                         {"Y[.-]?j", Item::DayOfYear},
                                         {"Y[-]?[W]W([-]?w)", Item::IsoWeek},
                                         {"y-b-D"},
                                         {"d/b/Y:H:I:S~P"},
                                         {"Y"},
                                         {"n_u", Item::Count}};

// The byte after the first digits rules out most of those.
constexpr auto bytes_after_digits = [] {
  std::array<ByteSet, std::size(formats_from_digit)> sets;
  for (std::size_t index = 0; index < sets.size(); ++index)
    add_bytes_after_digits(formats_from_digit[index].pattern, sets[index]);
  return sets;
}();

constexpr Format formats_from_symbol[] = {
    {"@U(.)", Item::Timestamp}, {"@U.f", Item::Timestamp}, {"X-M-D"}, {"Z"}, {"n_u", Item::Count}};

// Whether the text starts like `shape`, in which 0 stands for any digit.
bool has_shape(std::string_view text, std::string_view shape) {
  return text.size() >= shape.size() &&
         std::equal(shape.begin(), shape.end(), text.begin(),
                    [](char wanted, char byte) { return wanted == '0' ? is_digit(byte) : byte == wanted; });
}

// Reads the items of ISO 8601 and SQL, which most texts consist of, where no other format could match more.
bool take_usual_item(std::string_view text, Match& best) {
  const auto number = [text](std::size_t at) { return (10 * (text[at] - '0')) + (text[at + 1] - '0'); };
  const auto ends_at = [text](std::size_t at) { return at == text.size() || text[at] == ' '; };
  Civil civil = best.captures.civil;
  std::size_t size = 0;
  if (text == "UTC" || text == "GMT" || text == "Z" ||
      (text.size() == 6 && has_shape(text.substr(1), "00:00") && (text[0] == '+' || text[0] == '-') && number(1) < 24 &&
       number(4) < 60)) {
    best.captures.zone = text;
    best.size = text.size();
    return true;
  }
  if (has_shape(text, "0000-00-00")) {
    civil.year = (100 * number(0)) + number(2);
    civil.month = number(5);
    civil.day = number(8);
    if (civil.month > 12 || civil.day > 31) return false;
    size = 10;
  }
  if (size == 0 || !ends_at(size)) {
    const std::string_view shape = size == 0 ? "00:00:00" : "T00:00:00";
    if (!has_shape(text.substr(size), shape)) return false;
    size += shape.size();
    civil.hour = number(size - 8);
    civil.minute = number(size - 5);
    civil.second = number(size - 2);
    // A fraction, or am or pm, would belong to the item.
    const std::size_t next = text.find_first_not_of(' ', size);
    const bool is_whole =
        next == std::string_view::npos || std::string_view("+-ZUG").find(text[next]) != std::string_view::npos;
    if (civil.hour > 24 || civil.minute > 59 || civil.second > 60 || !is_whole) return false;
  }
  best.captures.civil = civil;
  best.size = size;
  return true;
}

class TextParser {
 public:
  TextParser(Vm& vm, std::string_view text) : vm_(vm), text_(text) {}

  ParsedTime parse() && {
    if (text_.empty()) fail("Empty string");
    while (at_ < text_.size() && time_.errors.size() + time_.warnings.size() < most_problems && vm_.tick()) read_item();
    time_.check_ranges(std::min(at_, text_.size()) + 1);
    return std::move(time_);
  }

 private:
  void read_item() {
    const std::string_view rest = text_.substr(at_);
    Match best;
    Item item = Item::Fields;
    // Only a count, as in " 3 days", can start with a space.
    const bool is_gap = rest[0] == ' ' && rest.size() > 1 && (is_alpha(rest[1]) || has_shape(rest, " 00:"));
    const auto try_format = [&](const Format& format) {
      if (match_longer(format.pattern, rest, best)) item = format.item;
    };
    if (!is_gap && !take_usual_item(rest, best)) {
      if (is_digit(rest[0])) {
        // No format reads more digits than this before something else.
        const std::string_view start = rest.substr(0, 16);
        const char* const after = std::find_if_not(start.begin(), start.end(), is_digit);
        for (std::size_t index = 0; index < bytes_after_digits.size(); ++index) {
          if (bytes_after_digits[index].contains(after != start.end() ? *after : '\0'))
            try_format(formats_from_digit[index]);
        }
      } else if (is_alpha(rest[0])) {
        std::ranges::for_each(formats_from_letter, try_format);
      } else {
        std::ranges::for_each(formats_from_symbol, try_format);
      }
    }
    if (best.size > 0) {
      apply(item, best.captures);
    } else if (rest.starts_with("\u00a0") || rest.starts_with("\u202f")) {
      best.size = rest.starts_with("\u00a0") ? 2 : 3;
    } else if (std::string_view(" .,\t\n\0", 6).find(rest[0]) == std::string_view::npos) {
      fail("Unexpected character");
    }
    at_ += std::max<std::size_t>(best.size, 1);
  }

  [[nodiscard]] ParseProblem problem(std::string_view message) const {
    return {at_, at_ < text_.size() ? text_[at_] : '\0', message};
  }
  void fail(std::string_view message) { time_.errors.push_back(problem(message)); }

  void clear_time() {
    time_.times = 0;
    time_.civil.hour = time_.civil.minute = time_.civil.second = time_.civil.microsecond = 0;
  }
  bool begin_time() {
    if (time_.times > 0) {
      fail("Double time specification");
      return false;
    }
    clear_time();
    time_.times = 1;
    return true;
  }
  bool begin_zone() {
    if (zones_ > 0) (zones_ > 1 ? time_.errors : time_.warnings).push_back(problem("Double timezone specification"));
    time_.has_zone = true;
    return zones_++ == 0;
  }
  Relative& change() {
    time_.has_change = true;
    return time_.change;
  }

  void set_fields(const Captures& found) {
    const bool has_date = found.civil.month != unset;
    if (found.civil.hour != unset && !begin_time()) return;
    if (has_date && std::exchange(time_.has_date, true)) return fail("Double date specification");
    for (const auto field : civil_fields) {
      if (found.civil.*field != unset) time_.civil.*field = found.civil.*field;
    }
    if (std::string_view name = found.zone; !name.empty() && begin_zone()) {
      time_.zone = take_zone(vm_, name);
      if (!time_.zone) fail("The timezone could not be found in the database");
    }
  }

  void add(std::int64_t amount, const Captures& found, bool keeps_time) {
    const Unit& unit = found.unit;
    Relative& relative = change();
    if (unit.field != nullptr) {
      std::int64_t& total = relative.amount.*unit.field;
      if (__builtin_add_overflow(total, amount * unit.size, &total)) fail("Number out of range");
      return;
    }
    if (!keeps_time) clear_time();
    if (unit.size < 0) {
      relative.special = Relative::Special::BusinessDays;
      relative.business_days = amount;
      return;
    }
    relative.amount.day = plus(relative.amount.day, amount > 0 ? amount - 1 : amount, 7);
    relative.weekday = unit.size;
    relative.search = found.includes_today ? Relative::Search::FromToday : Relative::Search::AfterToday;
  }

  void set_timestamp(const Captures& found) {
    clear_time();
    time_.has_date = false;
    if (!begin_zone()) return;
    const bool is_negative = text_[at_ + 1] == '-';
    if (found.amount == unset && !text_.substr(at_).starts_with("@-9223372036854775808")) fail("Number out of range");
    time_.civil = {};
    time_.zone = Zone::fixed(0);
    change().amount.second = plus(change().amount.second, found.amount);
    if (found.civil.microsecond != unset)
      change().amount.microsecond = is_negative ? -found.civil.microsecond : found.civil.microsecond;
  }

  void apply(Item item, Captures& found) {
    Civil& civil = found.civil;
    switch (item) {
      case Item::Now:
        return;
      case Item::Yesterday:
      case Item::Tomorrow:
        change().amount.day = item == Item::Tomorrow ? 1 : -1;
        [[fallthrough]];
      case Item::Today:
        return clear_time();
      case Item::Noon:
        clear_time();
        civil.hour = 12;
        break;
      case Item::Timestamp:
        return set_timestamp(found);
      case Item::FirstDay:
      case Item::LastDay:
        change().day_of_month = item == Item::FirstDay ? Relative::DayOfMonth::First : Relative::DayOfMonth::Last;
        return;
      case Item::BackOf:
      case Item::FrontOf:
        clear_time();
        civil.hour -= item == Item::FrontOf ? 1 : 0;
        civil.minute = item == Item::FrontOf ? 45 : 15;
        break;
      case Item::WeekdayOf:
        change().special = found.amount > 0 ? Relative::Special::FromMonthStart : Relative::Special::FromMonthEnd;
        found.includes_today = found.amount >= 0;
        return add(found.amount, found, false);
      case Item::TimeOrYear:
        if (time_.times != 1) break;
        time_.civil.year = (100 * civil.hour) + civil.minute;
        ++time_.times;
        return;
      case Item::YearMonth:
        civil.day = 1;
        break;
      case Item::IsoWeek:
        change().amount.day = iso_day_number(civil.year, found.amount, found.weekday == unset ? 1 : found.weekday) -
                              day_number(civil.year, 1, 1);
        civil.day = 1;
        [[fallthrough]];
      case Item::DayOfYear:
        civil.month = 1;
        break;
      case Item::Ago:
        time_.change.negate();
        time_.change.business_days = -time_.change.business_days;
        if (auto& weekday = time_.change.weekday) weekday = *weekday == 0 ? -7 : -*weekday;
        return;
      case Item::Weekday:
      case Item::Monday:
        clear_time();
        change().weekday = item == Item::Monday ? 1 : found.unit.size;
        if (change().search != Relative::Search::ThisWeek) change().search = Relative::Search::FromToday;
        return;
      case Item::Week:
        change().amount.day = plus(change().amount.day, found.amount, 7);
        change().search = Relative::Search::ThisWeek;
        change().weekday = change().weekday.value_or(1);
        return;
      case Item::Ordinal:
      case Item::Count:
        return add(found.amount, found, item == Item::Count);
      case Item::Fields:
        break;
    }
    set_fields(found);
  }

  Vm& vm_;
  std::string_view text_;
  std::size_t at_ = 0;
  int zones_ = 0;
  ParsedTime time_;
};

// Programs give the same few phrases, such as "+1 day" or "last day of this month", for many dates, and these are the
// slowest texts to read. What a text says does not depend on the date or on any setting.
struct RecentPhrases final : LastingState {
  static constexpr std::size_t count = 32;
  static constexpr std::size_t longest = 64;

  struct Phrase {
    String text;
    ParsedTime meaning;  // without problems
  };

  explicit RecentPhrases(Vm& vm) : by_hash(count, vm.heap) {}

  HeapVector<Phrase> by_hash;
};

}  // namespace

ParsedTime parse_text(Vm& vm, std::string_view text) {
  // One character stays, as white space alone is no error.
  while (text.size() > 1 && is_space(text.front())) text.remove_prefix(1);
  while (text.size() > 1 && is_space(text.back())) text.remove_suffix(1);
  if (text.size() > RecentPhrases::longest || has_shape(text, "0000")) return TextParser(vm, text).parse();
  RecentPhrases::Phrase& recent = vm.state<RecentPhrases>().by_hash[hash_bytes(text) % RecentPhrases::count];
  if (recent.text && recent.text == text) return recent.meaning;
  ParsedTime parsed = TextParser(vm, text).parse();
  const bool is_phrase = !parsed.has_date && parsed.errors.empty() && parsed.warnings.empty() && !vm.failed();
  if (is_phrase) recent = {String(vm.heap, text), parsed};
  return parsed;
}

void ParsedTime::check_ranges(std::size_t end) {
  if (times > 0 && (civil.hour > 23 || civil.hour < 0 || civil.minute > 59 || civil.second > 59))
    warnings.push_back({end, 0, "The parsed time was invalid"});
  if (has_date && !is_valid_date(civil.year == unset ? 2000 : civil.year, civil.month, civil.day)) {
    warnings.push_back({end, 0, "The parsed date was invalid"});
  }
}

Moment ParsedTime::resolve(const Moment& now) const {
  Civil filled = now.civil();
  if (has_date && times == 0) filled.hour = filled.minute = filled.second = 0;
  for (const auto field : civil_fields) {
    if (civil.*field == unset) continue;
    filled.microsecond = 0;
    filled.*field = civil.*field;
  }
  return Moment::at(filled, zone.value_or(now.zone), change);
}

}  // namespace minphp::date
