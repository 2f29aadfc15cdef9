#include "stdlib/php/date/time_patterns.h"

#include <algorithm>
#include <charconv>

#include "base/byte_set.h"

namespace minphp::date {
namespace {

template <typename Meaning>
struct Word {
  std::string_view text;
  Meaning meaning;
};

constexpr std::array<std::string_view, 12> roman_months{"I",   "II",   "III", "IV", "V",  "VI",
                                                        "VII", "VIII", "IX",  "X",  "XI", "XII"};
constexpr Word<int> other_weekday_names[] = {{"tues", 2}, {"wednes", 3}, {"thur", 4}, {"thurs", 4}};
// The first four are not counts.
constexpr Word<int> ordinals[] = {{"this", 0},      {"next", 1},    {"last", -1},  {"previous", -1}, {"first", 1},
                                  {"second", 2},    {"third", 3},   {"fourth", 4}, {"fifth", 5},     {"sixth", 6},
                                  {"seventh", 7},   {"eight", 8},   {"eighth", 8}, {"ninth", 9},     {"tenth", 10},
                                  {"eleventh", 11}, {"twelfth", 12}};
// Each may take an "s".
constexpr Word<Unit> units[] = {{"day", {&Civil::day, 1}},
                                {"week", {&Civil::day, 7}},
                                {"month", {&Civil::month, 1}},
                                {"year", {&Civil::year, 1}},
                                {"hour", {&Civil::hour, 1}},
                                {"minute", {&Civil::minute, 1}},
                                {"min", {&Civil::minute, 1}},
                                {"second", {&Civil::second, 1}},
                                {"sec", {&Civil::second, 1}},
                                {"fortnight", {&Civil::day, 14}},
                                {"forthnight", {&Civil::day, 14}},
                                {"weekday", {nullptr, -1}},
                                {"ms", {&Civil::microsecond, 1000}},
                                {"msec", {&Civil::microsecond, 1000}},
                                {"millisecond", {&Civil::microsecond, 1000}},
                                {"usec", {&Civil::microsecond, 1}},
                                {"microsecond", {&Civil::microsecond, 1}},
                                {"µs", {&Civil::microsecond, 1}},
                                {"µsec", {&Civil::microsecond, 1}}};

// No run of one kind of character is followed further, so that the time to read a text stays linear.
constexpr std::size_t longest_run = 64;

// A backtracking matcher. Each field tries every length that it can have.
class Matcher {
 public:
  Matcher(std::string_view pattern, std::string_view text, Match& best) : pattern_(pattern), text_(text), best_(best) {}

  void match(std::size_t step, std::size_t at) {
    if (step == pattern_.size()) {
      if (at > best_.size) best_ = {at, found_};
      return;
    }
    Civil& civil = found_.civil;
    const Place next{step + 1, at};
    switch (const char code = pattern_[step]) {
      case '(':
        match(pattern_.find(')', step) + 1, at);
        [[fallthrough]];
      case ')':
        return match(step + 1, at);
      case '[':
        return match_set(step, at);
      case '\'': {
        const std::string_view word = pattern_.substr(step + 1, pattern_.find('\'', step + 1) - step - 1);
        if (has_word(at, word)) match(step + word.size() + 2, at + word.size());
        return;
      }
      case '_':
      case '~':
        if (const std::size_t size = spaces(at); size > 0 || code == '_') match(step + 1, at + size);
        return;
      case '$':
        if (at == text_.size()) match(step + 1, at + 1);
        return;
      case 'Y':
        return number(next, civil.year, 4, 4, 0, 9999);
      case 'y':
      case 'z':
        return short_year(next, code == 'y' ? 1 : 2, code == 'y' ? 4 : 2);
      case 'X':
        if (is_sign(at) && digits(at + 1) >= 4) signed_number(next, civil.year, 18);
        return;
      case 'm':
      case 'M':
        return number(next, civil.month, code == 'm' ? 1 : 2, 2, 0, 12);
      case 'D':
        return number(next, civil.day, 2, 2, 0, 31);
      case 'd':
        return day(next);
      case 'j':
        return number(next, civil.day, 3, 3, 1, 366);
      case 'W':
        return number(next, found_.amount, 2, 2, 1, 53);
      case 'w':
        return number(next, found_.weekday, 1, 1, 0, 7);
      case 'h':
      case 'H':
        return number(next, civil.hour, code == 'h' ? 1 : 2, 2, 0, 24);
      case 'g':
        return number(next, civil.hour, 1, 2, 1, 12);
      case 'i':
      case 'I':
        return number(next, civil.minute, code == 'i' ? 1 : 2, 2, 0, 59);
      case 's':
      case 'S':
        return number(next, civil.second, code == 's' ? 1 : 2, 2, 0, 60);
      case 'f':
        if (const std::size_t size = digits(at))
          with(next, size, civil.microsecond, fraction_to_microseconds(text_.substr(at, size)));
        return;
      case 'a':
        return meridian(next);
      case 'b':
      case 'B':
        return month_name(next, code == 'B');
      case 'l':
        return weekday_name(next);
      case 'n':
        return signed_number(next, found_.amount, 13);
      case 'U':
        return signed_number(next, found_.amount, longest_run);
      case 'o':
      case 'O':
        return ordinal(next, code == 'o' ? std::size(ordinals) : 4);
      case 'u':
        return unit(next);
      case 'P':
      case 'Z':
        if (const std::size_t size = std::max(offset_size(at), code == 'Z' ? name_size(at) : 0))
          with(next, size, found_.zone, text_.substr(at, size));
        return;
      default:
        if (peek(at) == code) match(step + 1, at + 1);
    }
  }

 private:
  struct Place {
    std::size_t step;
    std::size_t at;
  };

  [[nodiscard]] char peek(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  [[nodiscard]] bool is_sign(std::size_t at) const { return peek(at) == '+' || peek(at) == '-'; }
  [[nodiscard]] bool has_word(std::size_t at, std::string_view word) const {
    return to_lower(peek(at)) == to_lower(word[0]) && equals_ignoring_case(text_.substr(at, word.size()), word);
  }
  template <typename Accepts>
  [[nodiscard]] std::size_t run(std::size_t at, Accepts accepts) const {
    std::size_t size = 0;
    while (size < longest_run && at + size < text_.size() && accepts(text_[at + size])) ++size;
    return size;
  }
  [[nodiscard]] std::size_t digits(std::size_t at) const { return run(at, is_digit); }
  [[nodiscard]] std::size_t spaces(std::size_t at) const {
    const std::size_t size = run(at, [](char byte) { return byte == ' ' || byte == '\t'; });
    return size > 0 || code_of(peek(at)) < 0x80 ? size : has_word(at, "\u00a0") ? 2 : has_word(at, "\u202f") ? 3 : 0;
  }

  // Goes on after `size` characters, with a field set.
  template <typename Field>
  void with(Place next, std::size_t size, Field& field, std::type_identity_t<Field> value) {
    std::swap(field, value);
    match(next.step, next.at + size);
    field = value;
  }

  // Calls `visit` with the length and the value of each number in the range that starts here, the longest first.
  template <typename Visit>
  void numbers(std::size_t at, std::size_t fewest, std::size_t most, std::int64_t lowest, std::int64_t highest,
               Visit visit) {
    std::int64_t value = 0;
    std::size_t size = 0;
    while (size < most && is_digit(peek(at + size))) value = (10 * value) + (text_[at + size++] - '0');
    for (; size >= fewest; --size, value /= 10) {
      if (value >= lowest && value <= highest) visit(size, value);
    }
  }
  void number(Place next, std::int64_t& field, std::size_t fewest, std::size_t most, std::int64_t lowest,
              std::int64_t highest) {
    numbers(next.at, fewest, most, lowest, highest,
            [&](std::size_t size, std::int64_t value) { with(next, size, field, value); });
  }
  void short_year(Place next, std::size_t fewest, std::size_t most) {
    numbers(next.at, fewest, most, 0, 9999, [&](std::size_t size, std::int64_t value) {
      with(next, size, found_.civil.year, size < 4 && value < 100 ? full_year(value) : value);
    });
  }
  void day(Place next) {
    numbers(next.at, 1, 2, 0, 31, [&](std::size_t size, std::int64_t value) {
      const std::string_view suffix = text_.substr(next.at + size, 2);
      if (suffix == "st" || suffix == "nd" || suffix == "rd" || suffix == "th")
        with(next, size + 2, found_.civil.day, value);
      with(next, size, found_.civil.day, value);
    });
  }

  // A number that does not fit gives `unset`.
  void signed_number(Place next, std::int64_t& field, std::size_t most) {
    std::size_t at = next.at;
    bool is_negative = false;
    for (; is_sign(at) && at < next.at + longest_run; ++at) is_negative = is_negative != (text_[at] == '-');
    at += spaces(at);
    const std::size_t size = std::min(digits(at), most);
    if (size == 0) return;
    std::uint64_t value = 0;
    const bool fits = std::from_chars(&text_[at], &text_[at] + size, value).ec == std::errc() && value <= INT64_MAX;
    with(next, at + size - next.at, field,
         fits ? plus(0, static_cast<std::int64_t>(value), is_negative ? -1 : 1) : unset);
  }

  void match_set(std::size_t step, std::size_t at) {
    const std::size_t close = pattern_.find(']', step);
    const std::string_view set = pattern_.substr(step + 1, close - step - 1);
    const char repeat = close + 1 < pattern_.size() ? pattern_[close + 1] : '\0';
    const bool repeats = repeat == '*' || repeat == '+';
    const std::size_t size = run(at, [set](char byte) { return std::find(set.begin(), set.end(), byte) != set.end(); });
    if (size == 0 && repeat != '*' && repeat != '?') return;
    match(close + (repeats || repeat == '?' ? 2 : 1), at + (repeats ? size : std::min<std::size_t>(size, 1)));
  }

  void meridian(Place next) {
    const bool is_afternoon = has_word(next.at, "p");
    std::size_t at = next.at + (peek(next.at + 1) == '.' ? 2 : 1);
    if ((!is_afternoon && !has_word(next.at, "a")) || !has_word(at++, "m")) return;
    if (peek(at) == '.') ++at;
    if (at == text_.size() || spaces(at) > 0)
      with(next, at + 1 - next.at, found_.civil.hour, hour_of_day(found_.civil.hour, is_afternoon));
  }

  void month_name(Place next, bool allows_roman) {
    static constexpr ByteSet initials("JFMASONDjfmasondIVX");
    if (!initials.contains(peek(next.at))) return;
    for (std::size_t month = 0; month < month_names.size(); ++month) {
      const auto found = [&](std::size_t size) {
        with(next, size, found_.civil.month, static_cast<std::int64_t>(month) + 1);
      };
      if (allows_roman && peek(next.at) == roman_months[month][0] &&
          text_.substr(next.at).starts_with(roman_months[month]))
        found(roman_months[month].size());
      if (!has_word(next.at, month_names[month].substr(0, 3))) continue;
      if (month_names[month].size() > 3 && has_word(next.at, month_names[month])) found(month_names[month].size());
      if (has_word(next.at, "sept")) found(4);
      found(3);
    }
  }

  void weekday_name(Place next) {
    const auto starts_here = [&](std::string_view name) { return has_word(next.at, name.substr(0, 3)); };
    if (std::ranges::none_of(weekday_names, starts_here)) return;
    for (std::size_t size = std::min<std::size_t>(run(next.at, is_alpha), 10); size >= 3; --size) {
      if (const auto weekday = weekday_named(text_.substr(next.at, size)))
        return with(next, size, found_.unit, {nullptr, *weekday});
    }
  }

  void ordinal(Place next, std::size_t count) {
    for (const auto& [word, value] : std::span(ordinals, count)) {
      if (!has_word(next.at, word)) continue;
      found_.includes_today = value == 0;
      with(next, word.size(), found_.amount, value);
    }
  }

  void unit(Place next) {
    if (is_digit(peek(next.at))) return;
    for (const auto& [word, meaning] : units) {
      if (has_word(next.at, word))
        with(next, word.size() + (has_word(next.at + word.size(), "s") ? 1 : 0), found_.unit, meaning);
    }
    weekday_name(next);
  }

  [[nodiscard]] std::size_t offset_size(std::size_t start) const {
    const std::size_t sign = start + (start < text_.size() && text_.substr(start).starts_with("GMT") ? 3 : 0);
    if (!is_sign(sign)) return 0;
    Match longest;
    for (const std::string_view form : {"h([:]?i)", "HIS", "H:I:S"})
      match_longer(form, text_.substr(sign + 1), longest);
    return longest.size == 0 ? 0 : sign + 1 + longest.size - start;
  }

  // Up to six letters, perhaps in brackets, or "Area/City".
  [[nodiscard]] std::size_t name_size(std::size_t start) const {
    const std::size_t first = start + (peek(start) == '(' ? 1 : 0);
    const std::size_t letters = run(first, is_alpha);
    if (letters == 0) return 0;
    const std::size_t whole =
        run(start, [](char byte) { return is_alpha(byte) || byte == '_' || byte == '/' || byte == '-'; });
    const bool is_capitalized = peek(start) <= 'Z' && peek(start + 1) >= 'a';
    if (is_capitalized && whole > letters + 1) return whole;
    const std::size_t end = first + std::min<std::size_t>(letters, 6);
    return end - start + (peek(end) == ')' ? 1 : 0);
  }

  std::string_view pattern_;
  std::string_view text_;
  Match& best_;
  Captures found_;
};

}  // namespace

bool match_longer(std::string_view pattern, std::string_view text, Match& best) {
  if (pattern[0] == '\'' && (text.empty() || to_lower(text[0]) != pattern[1])) return false;
  const std::size_t before = best.size;
  Matcher(pattern, text, best).match(0, 0);
  return best.size > before;
}

std::optional<std::int64_t> month_named(std::string_view word) {
  for (std::size_t month = 0; month < month_names.size(); ++month) {
    for (const std::string_view name : {month_names[month], month_names[month].substr(0, 3), roman_months[month]}) {
      if (equals_ignoring_case(word, name)) return month + 1;
    }
  }
  return equals_ignoring_case(word, "sept") ? std::optional(9) : std::nullopt;
}

std::optional<std::int64_t> weekday_named(std::string_view word) {
  if (word.size() < 3) return std::nullopt;
  for (std::size_t weekday = 0; weekday < weekday_names.size(); ++weekday) {
    const std::string_view name = weekday_names[weekday];
    const bool is_plural = word.size() == name.size() + 1 && to_lower(word.back()) == 's';
    if (equals_ignoring_case(is_plural ? word.substr(0, name.size()) : word,
                             word.size() == 3 ? name.substr(0, 3) : name))
      return weekday;
  }
  for (const auto& [name, weekday] : other_weekday_names) {
    if (equals_ignoring_case(word, name)) return weekday;
  }
  return std::nullopt;
}

}  // namespace minphp::date
