#include "stdlib/php/mbregex/regex.h"

#include <algorithm>
#include <climits>

#include "stdlib/support/string_building.h"

namespace minphp::mbregex {
namespace {

const OnigUChar* bytes_of(const char* text) { return reinterpret_cast<const OnigUChar*>(text); }

OnigSyntaxType* syntax_named(char letter) {
  const std::array all{ONIG_SYNTAX_JAVA, ONIG_SYNTAX_GNU_REGEX, ONIG_SYNTAX_GREP,        ONIG_SYNTAX_EMACS,
                       ONIG_SYNTAX_RUBY, ONIG_SYNTAX_PERL,      ONIG_SYNTAX_POSIX_BASIC, ONIG_SYNTAX_POSIX_EXTENDED};
  return all[std::string_view("jugcrzbd").find(letter)];
}

std::string message_of(int code, OnigErrorInfo* details) {
  std::array<OnigUChar, ONIG_MAX_ERROR_MESSAGE_LEN> text{};
  return {text.begin(), text.begin() + onig_error_code_to_str(text.data(), code, details)};
}

// The patterns that were last compiled, each in the place that its hash gives.
class CompiledPatterns final : public LastingState {
 public:
  static constexpr std::size_t largest_kept = 512 << 10;  // by the estimate of its memory

  struct Entry {
    std::string pattern;
    Dialect dialect;
    std::shared_ptr<const Regex> regex;
  };

  Entry& place_of(std::string_view pattern, Dialect dialect) {
    return entries_[(name_hash(pattern) + dialect.options) % entries_.size()];
  }

  const std::unique_ptr<OnigMatchParam, void (*)(OnigMatchParam*)> parameters{onig_new_match_param(),
                                                                              onig_free_match_param};

 private:
  std::array<Entry, 128> entries_;
};

// What compiling a pattern may take, at most.
struct Needs {
  explicit Needs(std::string_view pattern) : memory(pattern.size() * 128) {
    constexpr std::size_t bytes_per_class = 8 << 10;
    constexpr std::size_t bytes_per_level = 1 << 10;
    constexpr std::size_t most_levels = 4096;  // the library refuses more
    std::size_t levels = 0;
    for (const char byte : pattern) {
      if (byte == '\\' || byte == '[') memory += bytes_per_class;
      // A group may be entered from another, however they are nested, and one repeat may hold another.
      if (std::string_view("([*+?{").find(byte) != std::string_view::npos) ++levels;
    }
    stack = (std::min(levels, most_levels) + 4) * bytes_per_level;
  }

  std::size_t memory;
  std::size_t stack = 0;
};

}  // namespace

std::optional<std::string_view> Groups::text(std::string_view subject, int number) const {
  if (number < 0 || number >= count()) return std::nullopt;
  const int start = region_.beg[number];
  const int end = region_.end[number];
  if (start < 0 || start > end || std::cmp_greater(end, subject.size())) return std::nullopt;
  return subject.substr(start, end - start);
}

std::shared_ptr<const Regex> Regex::of(Call& call, const String& pattern, Dialect dialect) {
  Vm& vm = call.vm();
  const Charset& charset = charset_of(vm);
  CompiledPatterns::Entry& entry = vm.state<CompiledPatterns>().place_of(pattern, dialect);
  if (entry.regex != nullptr && entry.pattern == pattern.view() && entry.dialect.options == dialect.options &&
      entry.dialect.syntax == dialect.syntax && &entry.regex->charset == &charset) {
    return entry.regex;
  }
  if (!is_sound(vm, pattern)) {
    call.warning("Pattern is not valid under ", charset.name(), " encoding");
    return nullptr;
  }
  const Needs needs(pattern);
  if (!vm.heap.admit(needs.memory, 1) || !tick_bytes(vm, needs.memory)) return nullptr;
  OnigRegex compiled = nullptr;
  OnigErrorInfo details{};
  const int code = vm.stack_guard.is_low(needs.stack)
                       ? ONIGERR_PARSE_DEPTH_LIMIT_OVER
                       : onig_new(&compiled, bytes_of(pattern.c_str()), bytes_of(pattern.c_str() + pattern.size()),
                                  dialect.options, charset.library_encoding, syntax_named(dialect.syntax), &details);
  if (code != ONIG_NORMAL) {
    call.warning("mbregex compile err: ", message_of(code, &details));
    return nullptr;
  }
  auto regex = std::make_shared<const Regex>(compiled, charset);
  if (needs.memory <= CompiledPatterns::largest_kept) entry = {std::string(pattern.view()), dialect, regex};
  return regex;
}

int Regex::search(Vm& vm, std::string_view subject, std::size_t from, Groups& groups, bool is_anchored) const {
  if (subject.size() >= INT_MAX) return ONIGERR_INVALID_ARGUMENT;
  if (from > subject.size()) return ONIG_MISMATCH;
  constexpr std::size_t bytes_per_stack_entry = 64;
  const Defaults& defaults = vm.state<Defaults>();
  OnigMatchParam* const parameters = vm.state<CompiledPatterns>().parameters.get();
  const std::size_t affordable = std::clamp<std::size_t>(vm.heap.room() / bytes_per_stack_entry, 1, INT_MAX / 2);
  onig_set_match_stack_limit_size_of_match_param(
      parameters, std::min<std::size_t>(defaults.deepest_stack != 0 ? defaults.deepest_stack : INT_MAX, affordable));
  onig_set_retry_limit_in_match_of_match_param(parameters,
                                               defaults.most_retries != 0 ? defaults.most_retries : ULONG_MAX);

  const OnigUChar* const start = bytes_of(subject.data());
  const OnigUChar* const end = start + subject.size();
  const bool may_be_stopped = !vm.settings.script_may_raise_limits || vm.limits.time.is_set();
  // Between two retries it may read the whole subject.
  for (std::size_t allowed = may_be_stopped ? 64 + ((std::size_t{1} << 27) / (subject.size() + 64)) : 0;;
       allowed *= 2) {
    onig_set_retry_limit_in_search_of_match_param(parameters, allowed);
    const int code =
        is_anchored ? onig_match_with_param(compiled_, start, end, start + from, &groups.region_, 0, parameters)
                    : onig_search_with_param(compiled_, start, end, start + from, end, &groups.region_, 0, parameters);
    if (!tick_bytes(vm, subject.size() - from)) return ONIG_MISMATCH;
    if (code != ONIGERR_RETRY_LIMIT_IN_SEARCH_OVER) return code;
    if (!vm.limits.check()) return ONIG_MISMATCH;
  }
}

Array Regex::list(Heap& heap, std::string_view subject, const Groups& groups, Blank blank) const {
  Array all(heap, groups.count());
  const auto value_of = [&](int number, Blank how) {
    const auto text = groups.text(subject, number);
    const bool is_false = how == Blank::False ? text.value_or("").empty() : how == Blank::FalseIfAbsent && !text;
    return is_false ? Value(false) : String(heap, text.value_or(""));
  };
  for (int number = 0; number < groups.count(); ++number) all->append(value_of(number, blank));
  if (onig_number_of_names(compiled_) == 0) return all;
  auto add = [&](std::string_view name) { all->set_text(name, value_of(group_named(name, groups), Blank::False)); };
  const auto visit = [](const OnigUChar* name, const OnigUChar* end, int, int*, OnigRegex, void* function) {
    (*static_cast<decltype(add)*>(function))(
        {reinterpret_cast<const char*>(name), static_cast<std::size_t>(end - name)});
    return 0;
  };
  onig_foreach_name(compiled_, visit, &add);
  return all;
}

int Regex::group_named(std::string_view name, const Groups& groups) const {
  return onig_name_to_backref_number(compiled_, bytes_of(name.data()), bytes_of(name.data() + name.size()),
                                     &groups.region_);
}

void warn_of_failure(Call& call, std::string_view where, int code) {
  call.warning("mbregex search failure in ", where, "(): ", message_of(code, nullptr));
}

}  // namespace minphp::mbregex
