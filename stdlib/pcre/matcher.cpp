#include "stdlib/pcre/matcher.h"

#include <algorithm>

#include "stdlib/mbstring/encoding.h"
#include "stdlib/strings/bytes.h"

namespace minphp {
namespace {

struct LastPregError : ModuleState {
  PregError error = PregError::None;
};

PregError error_for(int code) {
  if (code == PCRE2_ERROR_MATCHLIMIT) return PregError::BacktrackLimit;
  if (code == PCRE2_ERROR_DEPTHLIMIT || code == PCRE2_ERROR_HEAPLIMIT) return PregError::RecursionLimit;
  if (code == PCRE2_ERROR_BADUTFOFFSET) return PregError::BadUtf8Offset;
  if (code == PCRE2_ERROR_JIT_STACKLIMIT) return PregError::JitStackLimit;
  return code <= PCRE2_ERROR_UTF8_ERR1 && code >= PCRE2_ERROR_UTF8_ERR21 ? PregError::BadUtf8 : PregError::Internal;
}

// Called from inside a match, so it only looks. Vm::check_limits acts once the match has been given up.
struct Watch {
  static int look(pcre2_callout_block* /*block*/, void* data) {
    auto& watch = *static_cast<Watch*>(data);
    if (--watch.countdown > 0) return 0;
    watch.countdown = watch.period;
    const bool is_over = watch.vm.interrupted.load(std::memory_order_relaxed) ||
                         monotonic_nanoseconds() >= watch.vm.deadline_nanoseconds();
    return is_over ? PCRE2_ERROR_CALLOUT : 0;
  }

  Vm& vm;
  std::size_t period;
  std::size_t countdown = period;
};

}  // namespace

PregError& last_preg_error(Vm& vm) { return vm.local_state<LastPregError>().error; }

Ref<Pattern> begin_preg_call(const Call& call, const String& regex) {
  Ref<Pattern> pattern = Pattern::find(call, regex);
  last_preg_error(call.vm()) = pattern ? PregError::None : PregError::Internal;
  return pattern;
}

bool Matcher::is_known_to_be_valid(std::size_t offset) {
  constexpr std::size_t shortest_remembered = 512;
  if (is_valid_) return true;
  if (mbstring::is_continuation(subject_.c_str()[offset])) return false;
  is_valid_ = state_.valid_utf8.get() == subject_.get() || mbstring::is_valid(subject_, mbstring::Encoding::Utf8);
  if (is_valid_ && subject_.size() >= shortest_remembered) state_.valid_utf8 = subject_;
  return is_valid_;
}

int Matcher::run(Checks checks, std::uint32_t step_limit, std::size_t offset, std::uint32_t options) {
  const Pattern::Program& program = pattern_.program(checks);
  if (program.code == nullptr) return PCRE2_ERROR_MATCHLIMIT;
  pcre2_match_context* const context = state_.context.get();
  const auto* const bytes = reinterpret_cast<PCRE2_SPTR>(subject_.c_str());
  pcre2_set_match_limit(context, step_limit);
  const bool is_valid = is_known_to_be_valid(offset);
  if (program.is_machine_code && is_valid && (options & PCRE2_ANCHORED) == 0) {
    return pcre2_jit_match(program.code.get(), bytes, subject_.size(), offset, options, state_.match_data.get(),
                           context);
  }
  const std::size_t room = vm_.heap.limit() - std::min(vm_.heap.limit(), vm_.heap.used());
  pcre2_set_heap_limit(context, static_cast<std::uint32_t>(std::min<std::size_t>(room / 1024, UINT32_MAX)));
  pcre2_set_depth_limit(context, state_.recursion_limit);
  return pcre2_match(program.code.get(), bytes, subject_.size(), offset, options | (is_valid ? PCRE2_NO_UTF_CHECK : 0),
                     state_.match_data.get(), context);
}

// PCRE2 counts its steps anew at each starting point, and one step can scan the whole subject. So a search gets only as
// many steps as keep it from going unwatched for long. If it needs more, it starts again and is watched at each item.
[[gnu::noinline]] int Matcher::search_within_limits(std::size_t offset, std::uint32_t options) {
  constexpr std::size_t most_unwatched_bytes = std::size_t{1} << 30;
  constexpr std::size_t longest_unwatched_subject = 1024;
  constexpr std::size_t bytes_between_looks = std::size_t{1} << 17;
  constexpr std::size_t fewest_steps = 64;
  const std::size_t size = subject_.size() + fewest_steps;
  const bool is_watched = !pattern_.is_anchored && subject_.size() - offset > longest_unwatched_subject;
  Watch watch{vm_, (bytes_between_looks / size) + 1};
  const std::size_t starts = is_watched ? watch.period : pattern_.is_anchored ? 1 : subject_.size() - offset + 1;
  const auto steps = static_cast<std::uint32_t>(
      std::min<std::size_t>(std::max(most_unwatched_bytes / (starts * size), fewest_steps), state_.backtrack_limit));

  pcre2_set_callout(state_.context.get(), Watch::look, &watch);
  int result = run(is_watched ? Checks::AtEachStart : Checks::Never, steps, offset, options);
  if (result == PCRE2_ERROR_MATCHLIMIT && steps < state_.backtrack_limit) {
    result = run(Checks::AtEachItem, state_.backtrack_limit, offset, options);
  }
  pcre2_set_callout(state_.context.get(), nullptr, nullptr);
  if (result == PCRE2_ERROR_CALLOUT) vm_.check_limits();
  return result;
}

int Matcher::search(std::size_t offset, std::uint32_t options) {
  if (state_.match_data_groups < pattern_.group_count) {
    state_.match_data_groups = std::max(pattern_.group_count, 32U);
    state_.match_data.reset(pcre2_match_data_create(state_.match_data_groups, nullptr));
  }
  // Only a script that is its own master, and has set no time limit, cannot be told to stop.
  const bool may_be_stopped = !vm_.settings.script_may_raise_limits || vm_.deadline_nanoseconds() != INT64_MAX;
  return may_be_stopped ? search_within_limits(offset, options)
                        : run(Checks::Never, state_.backtrack_limit, offset, options);
}

std::size_t Matcher::after_character(std::size_t offset) const {
  if (pattern_.has_crlf_newline && subject_.view().substr(offset).starts_with("\r\n")) return offset + 2;
  do {
    ++offset;
  } while (pattern_.is_utf8 && mbstring::is_continuation(subject_.c_str()[offset]));
  return offset;
}

[[gnu::flatten]] bool Matcher::next() {
  constexpr std::int32_t cost = 16;
  if (vm_.failed() || !vm_.tick(cost)) {
    failed_ = true;
    return false;
  }
  int result = 0;
  if (group_count_ == 0 || start_ != end_) [[likely]] {
    result = search(end_, 0);
  } else if (!pattern_.sees_start_offset) {
    result = search(end_, PCRE2_NOTEMPTY_ATSTART);
  } else {
    // After an empty match comes a longer one at the same place, or else any from the next character on.
    result = search(end_, PCRE2_NOTEMPTY_ATSTART | PCRE2_ANCHORED);
    if (result == PCRE2_ERROR_NOMATCH && end_ < subject_.size()) result = search(after_character(end_), 0);
  }
  if (result == PCRE2_ERROR_NOMATCH) return false;
  offsets_ = pcre2_get_ovector_pointer(state_.match_data.get());
  // \K reached through a lookaround can leave a match that ends before it starts, or starts before the search did.
  failed_ = result <= 0 || offsets_[1] < offsets_[0] || offsets_[0] < end_;
  if (failed_) {
    last_preg_error(vm_) = error_for(result);
    return false;
  }
  is_valid_ = true;
  group_count_ = result;
  start_ = offsets_[0];
  end_ = offsets_[1];
  return true;
}

namespace {

[[gnu::always_inline]] inline Value with_offset(Heap& heap, Value text, std::int64_t offset, std::int64_t flags) {
  if ((flags & preg_flag::offset_capture) == 0) return text;
  Array pair(heap, 2);
  pair->append(std::move(text));
  pair->append(offset);
  return pair;
}

}  // namespace

Value Matcher::piece(std::size_t start, std::size_t end, std::int64_t flags) const {
  return with_offset(vm_.heap, part_of(vm_.heap, subject_, {subject_.c_str() + start, end - start}),
                     static_cast<std::int64_t>(start), flags);
}

Value Matcher::capture(std::uint32_t group, std::int64_t flags) const {
  if (has_group(group)) return piece(offsets_[2 * group], offsets_[(2 * group) + 1], flags);
  return with_offset(vm_.heap, (flags & preg_flag::unmatched_as_null) != 0 ? Value(nullptr) : String::empty_string(),
                     -1, flags);
}

String Matcher::mark() const {
  const PCRE2_SPTR name = pcre2_get_mark(state_.match_data.get());
  return name == nullptr ? String() : String(vm_.heap, reinterpret_cast<const char*>(name));
}

Array Matcher::captures(std::int64_t flags) const {
  const std::uint32_t count = (flags & preg_flag::unmatched_as_null) != 0 ? pattern_.group_count : group_count_;
  const bool has_names = !pattern_.names.empty();
  Array groups = has_names ? Array::hash(vm_.heap, std::size_t{2} * count) : Array(vm_.heap, count);
  for (std::uint32_t group = 0; group < count; ++group) {
    Value value = capture(group, flags);
    if (has_names && pattern_.names[group]) {
      // Of groups that share a name, one that took part wins.
      const Key name = Key::verbatim(pattern_.names[group].get());
      if (has_group(group) || groups->find(name) == nullptr) groups->set(name, value);
    }
    groups->append(std::move(value));
  }
  if (String name = mark()) groups->set_text("MARK", std::move(name));
  return groups;
}

}  // namespace minphp
