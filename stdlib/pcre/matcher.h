// The successive matches of a pattern in a subject.
#pragma once

#include <cstdint>
#include <string_view>

#include "stdlib/pcre/pattern.h"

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
PregError& last_preg_error(Vm& vm);

// Pattern::find, which also sets the last error: to none, or to Internal if it gives null.
Ref<Pattern> begin_preg_call(const Call& call, const String& regex);

namespace preg_flag {
inline constexpr std::int64_t offset_capture = 1 << 8;
inline constexpr std::int64_t unmatched_as_null = 1 << 9;
}  // namespace preg_flag

class Matcher {
 public:
  // The pattern and the subject must outlive it.
  Matcher(Vm& vm, Pattern& pattern, const String& subject, std::size_t offset = 0)
      : vm_(vm), state_(vm.state<PcreState>()), pattern_(pattern), subject_(subject), start_(offset), end_(offset) {}

  // False when there are no more, and after an error, which becomes the last error.
  bool next();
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
  // These two take preg_flag bits.
  [[nodiscard]] Value capture(std::uint32_t group, std::int64_t flags) const;
  [[nodiscard]] Array captures(std::int64_t flags) const;
  // The name of the last (*MARK) passed, or null.
  [[nodiscard]] String mark() const;

  // A part of the subject, or with `offset_capture` the pair of that and its offset.
  [[nodiscard]] Value piece(std::size_t start, std::size_t end, std::int64_t flags) const;

 private:
  int search(std::size_t offset, std::uint32_t options);
  int search_within_limits(std::size_t offset, std::uint32_t options);
  int run(Checks checks, std::uint32_t step_limit, std::size_t offset, std::uint32_t options);
  bool is_known_to_be_valid(std::size_t offset);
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
};

}  // namespace minphp
