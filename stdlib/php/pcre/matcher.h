// The successive matches of a pattern in a subject.
#pragma once

#include <cstdint>
#include <string_view>

#include "stdlib/php/pcre/pattern.h"

namespace minphp {

// In the order of PHP's PREG_ constants.
enum class PregError : std::uint8_t {
  None,
  Internal,
  BacktrackLimit,
  RecursionLimit,
  BadUtf8,
  BadUtf8Offset,
  JitStackLimit
};

// The running coroutine's.
PregError last_preg_error(Vm& vm);
void set_preg_error(Vm& vm, PregError error);

// The pattern for a text. It also sets the last error: to none, or to Internal if it gives null.
Ref<Pattern> look_up_pattern(const Call& call, const String& regex);
// The same, without a call for a pattern that is used again and again.
[[gnu::always_inline]] inline Ref<Pattern> begin_preg_call(const Call& call, const String& regex) {
  const PcreState* const state = call.vm().states.find<PcreState>();
  Pattern* const recent = state != nullptr && !state->has_had_error ? state->recent_pattern(regex) : nullptr;
  return recent != nullptr && recent->text() == regex ? Ref<Pattern>(recent) : look_up_pattern(call, regex);
}

namespace preg_flag {
inline constexpr std::int64_t offset_capture = 1 << 8;
inline constexpr std::int64_t unmatched_as_null = 1 << 9;
}  // namespace preg_flag

class Matcher {
 public:
  // The pattern and the subject must outlive it.
  Matcher(Vm& vm, Pattern& pattern, const String& subject, std::size_t offset = 0)
      : vm_(vm), state_(pattern.state), pattern_(pattern), subject_(subject), start_(offset), end_(offset) {}

  // False when there are no more, and after an error, which becomes the last error.
  bool next() {
    if (scans_bytes_) return next_in_class();
    if (pattern_.shortcut >= Shortcut::OneByte) return next_in_wide_class();
    // A lexer tries its patterns in turn, and most fail so.
    const bool cannot_start = pattern_.shortcut == Shortcut::AnchoredFirstByte && is_valid_ && group_count_ == 0 &&
                              !pattern_.bytes.contains(subject_.c_str()[end_]);
    return !cannot_start && next_by_program();
  }
  [[nodiscard]] bool failed() const { return failed_; }

  [[nodiscard]] std::size_t start() const { return start_; }
  [[nodiscard]] std::size_t end() const { return end_; }

  // The rest describe the latest match until PHP code runs.
  // Up to the last group that took part.
  [[nodiscard]] std::uint32_t group_count() const { return group_count_; }
  [[nodiscard]] bool has_group(std::uint32_t group) const {
    return group < group_count_ && offsets_[2 * group] != PCRE2_UNSET;
  }
  [[nodiscard]] std::string_view text_of(std::uint32_t group) const {
    if (!has_group(group)) return {};
    return {subject_.c_str() + offsets_[2 * group], subject_.c_str() + offsets_[(2 * group) + 1]};
  }
  // Groups may overlap, so copies of them all can be many times the subject. False, with the fatal error, if too large.
  [[nodiscard]] bool admit_groups() const {
    return group_count_ <= 2 || group_count_ * subject_.size() < (1 << 20) || admit_copies();
  }
  // These two take preg_flag bits.
  [[nodiscard, gnu::always_inline]] Value capture(std::uint32_t group, std::int64_t flags) const {
    return has_group(group) ? piece(offsets_[2 * group], offsets_[(2 * group) + 1], flags) : unmatched(flags);
  }
  [[nodiscard]] Array captures(std::int64_t flags) const;
  // The name of the last (*MARK) passed, or null.
  [[nodiscard]] String mark() const { return pattern_.may_have_marks ? read_mark() : String(); }

  // A part of the subject, or with `offset_capture` the pair of that and its offset.
  [[nodiscard, gnu::always_inline]] Value piece(std::size_t start, std::size_t end, std::int64_t flags) const {
    Value text = part_of(vm_.heap, subject_, {subject_.c_str() + start, end - start});
    if ((flags & preg_flag::offset_capture) == 0) return text;
    return with_offset(std::move(text), static_cast<std::int64_t>(start));
  }

 private:
  bool next_in_class();
  bool next_by_program();
  bool next_in_wide_class();
  bool take_run(std::size_t start, std::size_t end);
  [[nodiscard]] bool admit_copies() const;
  [[nodiscard]] Value with_offset(Value text, std::int64_t offset) const;
  [[nodiscard]] Value unmatched(std::int64_t flags) const;
  [[nodiscard]] String read_mark() const;
  [[nodiscard]] Array named_captures(std::uint32_t count, std::int64_t flags) const;
  int search(std::size_t offset, std::uint32_t options);
  int search_within_limits(std::size_t offset, std::uint32_t options);
  int run_watched(Checks checks, double steps, double callouts_between_looks, std::size_t offset,
                  std::uint32_t options);
  int run_interpreter(const pcre2_code* code, std::size_t offset, std::uint32_t options);
  int run(Checks checks, std::uint32_t step_limit, std::size_t offset, std::uint32_t options);
  void validate(std::size_t offset);
  [[nodiscard]] std::size_t after_character(std::size_t offset) const;

  Vm& vm_;
  PcreState& state_;
  Pattern& pattern_;
  const String& subject_;
  std::size_t start_;
  std::size_t end_;
  const PCRE2_SIZE* offsets_ = nullptr;
  std::uint32_t group_count_ = 0;  // 0 before the first match
  bool is_valid_ = !pattern_.is_utf8;
  bool failed_ = false;
  bool scans_bytes_ = pattern_.shortcut >= Shortcut::OneByte && !pattern_.is_utf8;
  bool has_looked_for_ascii_ = false;
  ClassScanner scanner_{pattern_.bytes, subject_};
  // Only a script that is its own master, and has set no time limit, cannot be told to stop.
  bool may_be_stopped_ = !vm_.settings.script_may_raise_limits || vm_.limits.time.is_set();
};

}  // namespace minphp
