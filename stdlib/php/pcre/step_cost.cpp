#include "stdlib/php/pcre/step_cost.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include "base/utf8.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

constexpr std::size_t npos = std::string_view::npos;

// Settings such as (*UTF) must stay at the very start, and verbs such as (*COMMIT) may.
std::size_t leading_settings_size(std::string_view source) {
  std::size_t size = 0;
  while (source.substr(size).starts_with("(*")) {
    const std::size_t end = source.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_=", size + 2);
    const std::string_view word = source.substr(size + 2, end - size - 2);
    if (end == std::string_view::npos || source[end] != ')' || word == "F" || word == "FAIL" || word == "ACCEPT") break;
    size = end + 1;
  }
  return size;
}

// One pass over a well-formed pattern. It follows the number of ways in which a match can reach the present item with
// no step counted: alternatives add up, and a repeat, which counts one, brings it back to 1.
class Reader {
 public:
  Reader(std::string_view source, bool is_extended, bool is_ungreedy)
      : source_(source), modes_{is_extended, is_ungreedy}, open_(1) {
    while (skip_ignored()) read_item();
  }

  [[nodiscard]] StepCost cost() const {
    if (is_unreadable_) return {.fixed = INFINITY, .watched = INFINITY};
    return {.per_byte = std::min(loop_work_, work_ + 1),
            .fixed = work_,
            .watched = branches_widely() ? items_ : work_,
            .has_leading_run = !after_leading_run_.empty()};
  }

  // Offsets in the source, ascending.
  [[nodiscard]] std::vector<std::size_t> callouts(Callouts wanted) const {
    std::vector<std::size_t> places;
    const auto add = [&places](const std::vector<std::size_t>& more) {
      places.insert(places.end(), more.begin(), more.end());
    };
    if (wanted.at_costly_items) add(scans_);
    if (wanted.at_costly_items && branches_widely()) add(branch_ends_);
    if (wanted.at_starts && !after_leading_run_.empty() && !is_unreadable_) {
      std::erase(places, leading_run_);
      add(after_leading_run_);
    } else if (wanted.at_starts) {
      places.push_back(leading_settings_size(source_));
    }
    std::sort(places.begin(), places.end());
    places.erase(std::unique(places.begin(), places.end()), places.end());
    return places;
  }

 private:
  struct Modes {
    bool is_extended = false;
    bool is_ungreedy = false;
  };
  struct Group {
    Modes outer_modes;
    double ways_in = 1;
    double ways_out = 0;  // of the alternatives that have ended
    double work_before = 0;
    bool is_assertion = false;  // or a condition: a match may go on without having passed its items
    bool follows_recursion = false;
    bool holds_leading_run = false;
    std::vector<std::size_t> ends;  // of its alternatives
  };

  [[nodiscard]] bool branches_widely() const { return work_ > 16 * items_; }
  [[nodiscard]] std::string_view rest() const { return source_.substr(at_); }
  bool accept(std::string_view text) {
    if (!rest().starts_with(text)) return false;
    at_ += text.size();
    return true;
  }
  [[nodiscard]] bool is_at_any_of(std::string_view bytes) const {
    return at_ < source_.size() && bytes.find(source_[at_]) != npos;
  }
  void skip_past(std::string_view end) {
    const std::size_t found = source_.find(end, at_);
    at_ = found == npos ? source_.size() : found + end.size();
  }
  void count_items(double count) {
    items_ += count;
    work_ += ways_ * count;
  }

  // Passes comments and their like. False at the end.
  bool skip_ignored() {
    while (at_ < source_.size()) {
      if (accept("(?#")) {
        skip_past(")");
      } else if (modes_.is_extended && accept("#")) {
        is_unreadable_ = is_unreadable_ || source_.starts_with("(*");  // A setting may say what ends the line.
        skip_past("\n");
      } else if (modes_.is_extended && is_space(source_[at_])) {
        ++at_;
      } else if (!accept("\\E") && !accept("\\Q\\E")) {
        return true;
      }
    }
    return false;
  }

  void read_item() {
    const std::size_t start = at_;
    const char first = source_[at_++];
    if (first == '|') return end_alternative(start);
    if (first == ')') return close_group(start);
    if (first == '(' && open_group(start)) return;
    if (first == '\\') read_escape(start);
    if (first == '[') read_class();
    if ((first & 0x80) != 0) {
      const std::string_view text = source_.substr(start);
      const bool may_be_space = first == '\x85' || text.starts_with("\xc2\x85") || text.starts_with("\xe2\x80");
      is_unreadable_ = is_unreadable_ || (modes_.is_extended && may_be_space);
      while (at_ < source_.size() && utf8::is_continuation(source_[at_])) ++at_;
    }
    count_items(1);
    const std::string_view item = source_.substr(start, at_ - start);
    bool is_run = false;
    while (const auto repeat = read_repeat()) {
      if (repeat->scans) scans_.push_back(start);
      if (repeat->is_counted) ways_ = 1;
      is_run = repeat->scans && repeat->is_counted;
    }
    const bool is_class = first == '[' ||
                          (item.size() == 2 && first == '\\' && std::string_view("dDhsSwW").find(item[1]) != npos) ||
                          item.starts_with("\\p{");
    if (is_at_start_ && is_run && is_class) note_leading_run(start);
    is_at_start_ = is_at_start_ && item == "\\b";
  }

  // When a match fails after a run such as \w+ at the pattern's start, machine code skips the starts inside that run,
  // unless a callout comes first. So the callout goes after it, and before any alternative to it.
  void note_leading_run(std::size_t start) {
    leading_run_ = start;
    after_leading_run_.push_back(at_);
    for (Group& group : open_) group.holds_leading_run = true;
  }

  // It may take the letters after the escape too, which only puts a callout a little earlier.
  void read_escape(std::size_t start) {
    const char letter = source_[at_++];
    const bool is_reference = letter == 'g' || letter == 'k' || (letter >= '1' && letter <= '9');
    if (is_reference || letter == 'X') scans_.push_back(start);
    has_recursion_ = has_recursion_ || (letter == 'g' && is_at_any_of("<'"));
    if (letter == 'Q') {
      skip_past("\\E");
      count_items(static_cast<double>(at_ - start));
    } else if (letter == 'c') {
      ++at_;
    } else if (letter == 'N' ? accept("{U+") : std::string_view("gkopPx").find(letter) != npos && accept("{")) {
      skip_past("}");
    } else if ((letter == 'g' || letter == 'k') && is_at_any_of("<'")) {
      skip_past(source_[at_++] == '<' ? ">" : "'");
    } else if (is_digit(letter) || std::string_view("gpPx").find(letter) != npos) {
      if (letter == 'g' && is_at_any_of("+-")) ++at_;
      for (int left = 3; left > 0 && at_ < source_.size() && is_alnum(source_[at_]); --left) ++at_;
    }
    while ((letter & 0x80) != 0 && at_ < source_.size() && utf8::is_continuation(source_[at_])) ++at_;
  }

  void read_class() {
    is_unreadable_ = is_unreadable_ || rest().starts_with("[:<:]") || rest().starts_with("[:>:]");
    accept("^");
    accept("]");
    while (at_ < source_.size() && !accept("]")) {
      if (accept("\\")) {
        is_unreadable_ = is_unreadable_ || is_at_any_of("QEc");
      } else if (rest().starts_with("[:")) {
        const std::size_t end = source_.find_first_not_of("^abcdefghijklmnopqrstuvwxyz", at_ + 2);
        if (end != npos && source_.substr(end).starts_with(":]")) at_ = end + 1;
      }
      at_ = std::min(at_ + 1, source_.size());
    }
  }

  struct Repeat {
    bool scans = false;       // it can take many rounds in one step
    bool is_counted = false;  // each way through it is a step
    double least = 0;         // rounds, if it has braces
  };

  std::optional<Repeat> read_repeat() {
    if (!skip_ignored()) return std::nullopt;
    Repeat repeat;
    if (is_at_any_of("*+?")) {
      repeat = {.scans = source_[at_++] != '?', .is_counted = true};
    } else {
      const std::size_t end = source_[at_] == '{' ? source_.find_first_not_of("0123456789, \t", at_ + 1) : npos;
      if (end == npos || source_[end] != '}') return std::nullopt;
      unsigned least = 0;
      std::from_chars(&source_[source_.find_first_not_of(" \t", at_ + 1)], &source_[end], least);
      repeat = {.scans = true, .least = static_cast<double>(least)};
      at_ = end + 1;
    }
    const bool is_possessive = skip_ignored() && accept("+");
    const bool is_lazy = !is_possessive && accept("?") != modes_.is_ungreedy;
    if (is_lazy && repeat.is_counted) repeat.scans = false;
    return repeat;
  }

  // After a parenthesis. False, past the closing one, for what only looks like a group: a call, a verb, a reference.
  bool open_group(std::size_t start) {
    Group group{.outer_modes = modes_, .ways_in = ways_, .work_before = work_, .follows_recursion = has_recursion_};
    if (accept("*")) {
      if (!is_at_any_of(lower_digits)) return skip_rest_of_item();
      skip_past(":");
      group.is_assertion = true;  // or a script run
      scans_.push_back(start);
    } else if (accept("?")) {
      const bool calls = is_at_any_of("R&+0123456789") || rest().starts_with("P>") ||
                         (rest().starts_with('-') && is_digit(source_[at_ + 1]));
      has_recursion_ = has_recursion_ || calls;
      is_unreadable_ = is_unreadable_ || is_at_any_of("C[");
      if (rest().starts_with("P=")) scans_.push_back(start);
      if (calls || is_at_any_of("C") || rest().starts_with("P=")) return skip_rest_of_item();
      if (accept("<=") || accept("<!") || accept("<*")) {
        group.is_assertion = true;
        scans_.push_back(start);  // It steps back a character at a time.
      } else if (accept("=") || accept("!") || accept("*")) {
        group.is_assertion = true;
      } else if (is_at_any_of("(")) {
        group.is_assertion = true;
        if (!rest().starts_with("(?") && !rest().starts_with("(*")) skip_past(")");
      } else if (accept("P<") || accept("<") || accept("'")) {
        skip_past(source_[at_ - 1] == '<' ? ">" : "'");
      } else if (!accept("|") && !accept(">") && !read_modes()) {
        return true;
      }
    }
    count_items(1);
    is_at_start_ = is_at_start_ && !group.is_assertion;
    open_.push_back(std::move(group));
    return true;
  }

  bool skip_rest_of_item() {
    skip_past(")");
    return false;
  }

  // As in (?i-x) and (?x:...). Whether a group begins.
  bool read_modes() {
    bool is_on = true;
    for (; at_ < source_.size() && !is_at_any_of(":)"); ++at_) {
      is_unreadable_ = is_unreadable_ || rest().starts_with("xx");
      if (source_[at_] == '-') is_on = false;
      if (source_[at_] == '^') modes_.is_extended = false;
      if (source_[at_] == 'x') modes_.is_extended = is_on;
      if (source_[at_] == 'U') modes_.is_ungreedy = is_on;
    }
    return !accept(")") && accept(":");
  }

  void end_alternative(std::size_t place) {
    Group& group = open_.back();
    if (group.holds_leading_run && group.ends.empty() && source_[place] == '|' && !after_leading_run_.empty())
      after_leading_run_.push_back(place + 1);
    is_at_start_ = false;
    group.ends.push_back(place);
    group.ways_out += std::exchange(ways_, group.ways_in);
  }

  void close_group(std::size_t place) {
    is_unreadable_ = is_unreadable_ || open_.size() == 1;
    if (open_.size() == 1) return;
    end_alternative(place);
    const Group group = std::move(open_.back());
    open_.pop_back();
    modes_ = group.outer_modes;
    ways_ = group.is_assertion ? std::max(group.ways_out, group.ways_in) : group.ways_out;
    bool branches = group.ends.size() > 1;
    const double body_work = work_ - group.work_before;
    while (const auto repeat = read_repeat()) {
      if (group.holds_leading_run) after_leading_run_.clear();  // The group may be left out.
      if (repeat->scans) {
        scans_.insert(scans_.end(), group.ends.begin(), group.ends.end());
        loop_work_ = std::max(loop_work_, body_work / group.ways_in);
      }
      if (repeat->least > 1) {  // PCRE2 writes the group out so many times.
        const double growth = std::pow(std::max(ways_ / group.ways_in, 1.0), repeat->least - 1);
        work_ += body_work * growth * (repeat->least - 1);
        ways_ *= growth;
      } else if (group.is_assertion) {
        ways_ += group.ways_in;
        branches = true;
      } else {
        ways_ = repeat->is_counted ? 1 : std::max(ways_, group.ways_in);
      }
    }
    if (branches) branch_ends_.insert(branch_ends_.end(), group.ends.begin(), group.ends.end());
    // Each return from a recursion passes here, so the ways multiply with its depth.
    if (branches && group.follows_recursion) work_ = most_work;
    work_ = std::min(work_, most_work);
    ways_ = std::min(ways_, most_work);
  }

  static constexpr double most_work = 1e30;  // which keeps the arithmetic finite

  std::string_view source_;
  std::size_t at_ = 0;
  Modes modes_;
  std::vector<Group> open_;  // the pattern itself comes first
  double ways_ = 1;
  double work_ = 1;
  double items_ = 1;
  double loop_work_ = 1;  // of one round of the costliest repeated group
  std::vector<std::size_t> scans_;
  std::vector<std::size_t> branch_ends_;
  std::size_t leading_run_ = 0;
  std::vector<std::size_t> after_leading_run_;  // empty if there is none
  bool is_at_start_ = true;                     // nothing but openings of groups and \b has come yet
  bool has_recursion_ = false;
  bool is_unreadable_ = false;  // it has rare syntax, on which this reader might differ from PCRE2
};

}  // namespace

StepCost step_cost(std::string_view source, bool is_extended, bool is_ungreedy) {
  return Reader(source, is_extended, is_ungreedy).cost();
}

std::string with_callouts(std::string_view source, bool is_extended, bool is_ungreedy, Callouts wanted) {
  std::string watched;
  std::size_t copied = 0;
  for (const std::size_t place : Reader(source, is_extended, is_ungreedy).callouts(wanted)) {
    watched.append(source.substr(copied, place - copied)).append("(?C)");
    copied = place;
  }
  return watched.append(source.substr(copied));
}

}  // namespace minphp
