#include "stdlib/php/pcre/matcher.h"

#include <algorithm>

#include "base/utf8.h"
#include "stdlib/support/array_building.h"
#include "stdlib/support/string_building.h"
#include "stdlib/support/utf8_blocks.h"
#include "stdlib/support/valid_utf8.h"

namespace minphp {
namespace {

struct LastPregError : PlainState<LastPregError> {
  PregError error = PregError::None;
};

PregError error_for(int code) {
  if (code == PCRE2_ERROR_MATCHLIMIT) return PregError::BacktrackLimit;
  if (code == PCRE2_ERROR_DEPTHLIMIT || code == PCRE2_ERROR_HEAPLIMIT) return PregError::RecursionLimit;
  if (code == PCRE2_ERROR_BADUTFOFFSET) return PregError::BadUtf8Offset;
  if (code == PCRE2_ERROR_JIT_STACKLIMIT) return PregError::JitStackLimit;
  return code <= PCRE2_ERROR_UTF8_ERR1 && code >= PCRE2_ERROR_UTF8_ERR21 ? PregError::BadUtf8 : PregError::Internal;
}

// In items tried or bytes scanned, which take about a nanosecond each.
constexpr double most_unwatched_work = 1 << 30;
// Where it costs little, the clock is read sooner.
constexpr double work_between_looks = 1 << 26;

// Called from inside a match, so it only looks. Vm::check_limits acts once the match has been given up.
struct Watch {
  static int look(pcre2_callout_block* /*block*/, void* data) {
    auto& watch = *static_cast<Watch*>(data);
    if (--watch.countdown > 0) return 0;
    watch.countdown = watch.period;
    return watch.vm.limits.must_stop() ? PCRE2_ERROR_CALLOUT : 0;
  }

  Vm& vm;
  std::size_t period;
  std::size_t countdown = period;
};

}  // namespace

PregError last_preg_error(Vm& vm) { return vm.local_state<LastPregError>().error; }

[[gnu::noinline]] void set_preg_error(Vm& vm, PregError error) {
  vm.state<PcreState>().has_had_error = true;
  vm.local_state<LastPregError>().error = error;
}

Ref<Pattern> look_up_pattern(const Call& call, const String& regex) {
  Pattern* const cached = call.vm().state<PcreState>().find_pattern(regex);
  Ref<Pattern> pattern = cached != nullptr ? Ref<Pattern>(cached) : Pattern::add_to_cache(call, regex);
  if (!pattern || pattern->state.has_had_error)
    set_preg_error(call.vm(), pattern ? PregError::None : PregError::Internal);
  return pattern;
}

// What is not found to be valid here is left to PCRE2, which checks from the offset on, and names the fault. That is
// also quicker for the tail of a buffer that grows between matches.
[[gnu::noinline]] void Matcher::validate(std::size_t offset) {
  if (utf8::is_continuation(subject_.c_str()[offset])) return;
  const bool is_tail = subject_.size() - offset < subject_.size() / 64;
  is_valid_ = is_tail ? is_known_utf8(vm_, subject_) : is_utf8(vm_, subject_);
}

[[gnu::noinline]] int Matcher::run_interpreter(const pcre2_code* code, std::size_t offset, std::uint32_t options) {
  constexpr std::size_t most_kept_frame_bytes = 64 * 1024;
  pcre2_match_context* const context = state_.context.get();
  pcre2_set_depth_limit(context, state_.recursion_limit);
  const std::size_t held_before = state_.memory.held();
  const int result = pcre2_match(code, reinterpret_cast<PCRE2_SPTR>(subject_.c_str()), subject_.size(), offset,
                                 options | (is_valid_ ? PCRE2_NO_UTF_CHECK : 0), state_.match_data.get(), context);
  const bool has_mark = result > 0 && pattern_.may_have_marks;
  if (state_.memory.held() > held_before + most_kept_frame_bytes && !has_mark) state_.drop_frames();
  return result == PCRE2_ERROR_NOMEMORY ? PCRE2_ERROR_HEAPLIMIT : result;
}

[[gnu::always_inline]] inline int Matcher::run(Checks checks, std::uint32_t step_limit, std::size_t offset,
                                               std::uint32_t options) {
  const Pattern::Program& program = pattern_.program(checks);
  if (program.code == nullptr) return PCRE2_ERROR_MATCHLIMIT;
  if (state_.step_limit != step_limit) pcre2_set_match_limit(state_.context.get(), state_.step_limit = step_limit);
  const bool is_direct = program.is_machine_code && is_valid_ && (options & PCRE2_ANCHORED) == 0;
  int result = 0;
  do {
    result = is_direct
                 ? pcre2_jit_match(program.code.get(), reinterpret_cast<PCRE2_SPTR>(subject_.c_str()), subject_.size(),
                                   offset, options, state_.match_data.get(), state_.context.get())
                 : run_interpreter(program.code.get(), offset, options);
  } while (result == PCRE2_ERROR_JIT_STACKLIMIT && state_.enlarge_jit_stack());
  return result;
}

int Matcher::run_watched(Checks checks, double steps, double callouts_between_looks, std::size_t offset,
                         std::uint32_t options) {
  Watch watch{vm_, static_cast<std::size_t>(callouts_between_looks) + 1};
  int result = 0;
  do {
    pcre2_set_callout(state_.context.get(), Watch::look, &watch);
    result = run(checks, static_cast<std::uint32_t>(steps), offset, options);
    pcre2_set_callout(state_.context.get(), nullptr, nullptr);
  } while (result == PCRE2_ERROR_CALLOUT && vm_.limits.check());
  return result;
}

// A search gets only as many steps as keep it from going unwatched for long; see step_cost.h. If it needs more, it
// starts again with more callouts. PCRE2 counts the steps anew at each starting point.
[[gnu::noinline]] int Matcher::search_within_limits(std::size_t offset, std::uint32_t options) {
  constexpr double most_unwatched_starts = 1024;
  constexpr double fewest_steps = 64;
  constexpr double largest_item = 1 << 16;
  const StepCost& cost = pattern_.cost();
  const double size = static_cast<std::uint32_t>(subject_.size() + 1);
  const double all_steps = state_.backtrack_limit;

  const double starts = pattern_.is_anchored ? 1 : static_cast<std::uint32_t>(subject_.size() - offset + 1);
  const bool watches_starts = starts > most_unwatched_starts;
  const double step_work = (size * cost.per_byte) + cost.fixed;
  const double affordable = most_unwatched_work / (step_work * (watches_starts ? 1 : starts));
  // Watched starts share what is affordable, so that the clock need not be read at each.
  double steps = std::min(std::max(watches_starts ? affordable / 16 : affordable, fewest_steps), all_steps);
  if (steps <= 4 * affordable) {
    const int result = watches_starts
                           ? run_watched(Checks::AtEachStart, steps, affordable / (steps + 1), offset, options)
                           : run(Checks::Never, static_cast<std::uint32_t>(steps), offset, options);
    if (result != PCRE2_ERROR_MATCHLIMIT || (steps == all_steps && !watches_starts)) return result;
  }

  const double added_steps = cost.has_leading_run && !pattern_.is_anchored ? size : 0;
  steps = std::min(most_unwatched_work / cost.watched, all_steps);
  if (steps >= fewest_steps && pattern_.program(Checks::AtCostlyItems).code != nullptr) {
    const int result = run_watched(Checks::AtCostlyItems, steps + added_steps,
                                   work_between_looks / (size + (steps * cost.watched)), offset, options);
    if (result != PCRE2_ERROR_MATCHLIMIT || steps == all_steps) return result;
  }
  return run_watched(Checks::AtEachItem, all_steps, work_between_looks / (size + largest_item), offset, options);
}

[[gnu::always_inline]] inline int Matcher::search(std::size_t offset, std::uint32_t options) {
  if (!is_valid_) validate(offset);
  if (pattern_.shortcut != Shortcut::None && is_valid_ && !pattern_.bytes.contains(subject_.c_str()[offset])) {
    if (pattern_.shortcut == Shortcut::AnchoredFirstByte) return PCRE2_ERROR_NOMATCH;
    if (pattern_.shortcut == Shortcut::FirstByte &&
        (!pattern_.has_one_first_byte || subject_.size() - offset <= 2 * window_size)) {
      const std::size_t first = scanner_.find_member(offset);
      if (!tick_bytes(vm_, first - offset)) return PCRE2_ERROR_MATCHLIMIT;
      if (first == subject_.size()) return PCRE2_ERROR_NOMATCH;
      if (!pattern_.is_utf8 || !utf8::is_continuation(subject_.c_str()[first])) {
        offset = first;
        options &= ~PCRE2_NOTEMPTY_ATSTART;
      }
    }
  }
  return may_be_stopped_ ? search_within_limits(offset, options)
                         : run(Checks::Never, state_.backtrack_limit, offset, options);
}

std::size_t Matcher::after_character(std::size_t offset) const {
  if (pattern_.has_crlf_newline && subject_.view().substr(offset).starts_with("\r\n")) return offset + 2;
  do {
    ++offset;
  } while (pattern_.is_utf8 && utf8::is_continuation(subject_.c_str()[offset]));
  return offset;
}

// For a class. `start` is the subject's size if nothing was found.
[[gnu::always_inline]] inline bool Matcher::take_run(std::size_t start, std::size_t end) {
  failed_ = vm_.failed() || !tick_bytes(vm_, end - end_);
  if (failed_ || start == subject_.size()) return false;
  PCRE2_SIZE* const offsets = state_.offsets;
  offsets_ = offsets;
  group_count_ = pattern_.group_count;
  // The second pair counts only if the class is a group.
  start_ = offsets[0] = offsets[2] = start;
  end_ = offsets[1] = offsets[3] = end;
  return true;
}

bool Matcher::next_in_class() {
  const std::size_t start = scanner_.find_member(end_);
  return take_run(start, pattern_.shortcut == Shortcut::ByteRun ? scanner_.find_other(start) : start + 1);
}

bool Matcher::next_in_wide_class() {
  // The class is one of bytes if the rest of the subject is ASCII. A long one is not read for a single match.
  const std::string_view rest = subject_.view().substr(end_);
  if (!has_looked_for_ascii_ && (group_count_ > 0 || rest.size() <= 4 * window_size)) {
    has_looked_for_ascii_ = true;
    scans_bytes_ = is_ascii(rest);
    if (scans_bytes_) return next_in_class();
  }
  if (!is_valid_) validate(end_);
  if (!is_valid_) return next_by_program();

  // Where the character at `at` ends, if it is a member or not as wanted; or else `at`.
  const std::string_view subject = subject_;
  const auto past = [&](std::size_t at, bool is_member) __attribute__((always_inline)) {
    if (at == subject.size()) return at;
    if (code_of(subject[at]) < 0x80) return pattern_.bytes.contains(subject[at]) == is_member ? at + 1 : at;
    std::string_view ahead = subject.substr(at);
    return vm_.tick() && pattern_.has_member(utf8::take(ahead)) == is_member ? subject.size() - ahead.size() : at;
  };
  std::size_t start = end_;
  for (std::size_t next = 0; (next = past(start, false)) != start;) start = next;
  if (pattern_.shortcut == Shortcut::OneByte) return take_run(start, past(start, true));
  std::size_t end = start;
  for (std::size_t before = SIZE_MAX; end != before; end = past(end, true)) {
    // The scanner passes the members that are ASCII.
    if (code_of(subject_.c_str()[end]) < 0x80) end = scanner_.find_other(end);
    before = end;
  }
  return take_run(start, end);
}

bool Matcher::next_by_program() {
  constexpr std::int32_t cost = 16;
  if (vm_.failed() || !vm_.tick(cost)) {
    failed_ = true;
    return false;
  }
  // After an empty match comes a longer one at the same place, or else any from the next character on.
  const bool was_empty = group_count_ != 0 && start_ == end_;
  const bool stays = was_empty && pattern_.sees_start_offset;
  int result = search(end_, (was_empty ? PCRE2_NOTEMPTY_ATSTART : 0) | (stays ? PCRE2_ANCHORED : 0));
  if (stays && result == PCRE2_ERROR_NOMATCH && end_ < subject_.size()) result = search(after_character(end_), 0);
  if (result == PCRE2_ERROR_NOMATCH) return false;
  offsets_ = state_.offsets;
  // \K reached through a lookaround can leave a match that ends before it starts, or starts before the search did.
  failed_ = result <= 0 || offsets_[1] < offsets_[0] || offsets_[0] < end_;
  if (failed_) {
    set_preg_error(vm_, error_for(result));
    return false;
  }
  is_valid_ = true;
  group_count_ = result;
  start_ = offsets_[0];
  end_ = offsets_[1];
  return true;
}

[[gnu::noinline]] bool Matcher::admit_copies() const {
  std::size_t bytes = 0;
  for (std::uint32_t group = 0; group < group_count_; ++group) {
    if (const std::size_t size = text_of(group).size(); size < subject_.size()) bytes += size;
  }
  return bytes <= Heap::largest_small || vm_.heap.admit(bytes);
}

Value Matcher::with_offset(Value text, std::int64_t offset) const {
  Array pair(vm_.heap, 2);
  Value* const slots = pair->push_slots(2);
  slots[0].initialize(std::move(text));
  slots[1].initialize(offset);
  return pair;
}

Value Matcher::unmatched(std::int64_t flags) const {
  Value text = (flags & preg_flag::unmatched_as_null) != 0 ? Value(nullptr) : String::empty_string();
  return (flags & preg_flag::offset_capture) != 0 ? with_offset(std::move(text), -1) : text;
}

String Matcher::read_mark() const {
  const PCRE2_SPTR name = pcre2_get_mark(state_.match_data.get());
  return name == nullptr ? String() : String(vm_.heap, reinterpret_cast<const char*>(name));
}

Array Matcher::named_captures(std::uint32_t count, std::int64_t flags) const {
  const String* const names = pattern_.names.data();
  Array groups = Array::adopt(pattern_.capture_keys(count)->copy(vm_.heap));
  std::uint32_t position = 0;
  for (std::uint32_t group = 0; group < count; ++group) {
    Value value = capture(group, flags);
    if (names[group] && groups->key_at(position).is_string()) {
      groups->value_at(position++).initialize(Value(value));
    } else if (names[group] && has_group(group)) {
      // Of groups that share a name, one that took part wins.
      groups->set(Key::verbatim(names[group].get()), value);
    }
    groups->value_at(position++).initialize(std::move(value));
  }
  return groups;
}

Array Matcher::captures(std::int64_t flags) const {
  if (!admit_groups()) return {};
  const std::uint32_t count = (flags & preg_flag::unmatched_as_null) != 0 ? pattern_.group_count : group_count_;
  Array groups = pattern_.names.empty() ? Array(vm_.heap, count) : named_captures(count, flags);
  if (pattern_.names.empty()) {
    Value* const slots = groups->push_slots(count);
    for (std::uint32_t group = 0; group < count; ++group) slots[group].initialize(capture(group, flags));
  }
  if (String name = mark()) groups->set_text("MARK", std::move(name));
  return groups;
}

}  // namespace minphp
