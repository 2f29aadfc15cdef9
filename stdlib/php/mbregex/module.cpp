// The regular expressions of mbstring: matching, and searching step by step.
#include "stdlib/php/mbregex/regex.h"
#include "stdlib/php/mbstring/encoding.h"

namespace minphp {

extern const Builtins mbregex_replacing_builtins;

namespace {

using namespace mbregex;
using Letters = std::optional<std::string_view>;

Result<Value> use_encoding(Call& call, std::optional<std::string_view> name) {
  if (!name) return call.string(charset_of(call.vm()).name());
  const Charset* const charset = find_charset(*name);
  if (charset == nullptr) return call.value_error(1, "must be a valid encoding, \"", *name, "\" given");
  call.vm().state<Defaults>().charset = charset;
  return true;
}

Result<String> use_options(Call& call, Letters letters) {
  Dialect& current = call.vm().state<Defaults>().dialect;
  const auto wanted = letters ? read_dialect(call, *letters) : current;
  if (!wanted) return Failed{};
  return letters_of(call, std::exchange(current, *wanted));
}

template <OnigOptionType more>
Result<bool> find(Call& call, const String& pattern, const String& subject, Reference* matches) {
  Vm& vm = call.vm();
  if (pattern.empty()) return call.value_error(1, "must not be empty");
  if ((matches != nullptr && !assign(vm, *matches, Array())) || !is_sound(vm, subject)) return false;
  Dialect dialect = vm.state<Defaults>().dialect;
  dialect.options |= more;
  const auto regex = Regex::of(call, pattern, dialect);
  Groups groups;
  if (regex == nullptr || regex->search(vm, subject, 0, groups) < 0) return false;
  return matches == nullptr || assign(vm, *matches, regex->list(call.heap(), subject, groups, Regex::Blank::False));
}

std::optional<Dialect> dialect_of(Call& call, Letters letters) {
  return letters ? read_dialect(call, *letters) : call.vm().state<Defaults>().dialect;
}

bool match_start(Call& call, const String& pattern, const String& subject, Letters letters) {
  const auto dialect = dialect_of(call, letters);
  const auto regex = dialect && is_sound(call.vm(), subject) ? Regex::of(call, pattern, *dialect) : nullptr;
  Groups groups;
  return regex != nullptr && regex->search(call.vm(), subject, 0, groups, true) >= 0;
}

// The search that the mb_ereg_search functions share.
struct Search final : PlainState<Search> {
  String subject;
  const Charset* checked_in = nullptr;  // null if the subject is malformed
  std::shared_ptr<const Regex> regex;
  std::size_t position = 0;
  std::shared_ptr<const Groups> found;  // by that pattern in that subject, or null
};

// False, with a warning or a failure, for a pattern that does not compile.
bool choose_pattern(Call& call, const String* pattern, Letters letters) {
  const auto dialect = dialect_of(call, letters);
  call.vm().state<Search>().found = nullptr;
  if (!dialect || pattern == nullptr) return dialect.has_value();
  const auto regex = Regex::of(call, *pattern, *dialect);
  auto& search = call.vm().state<Search>();
  search.regex = regex;
  search.found = nullptr;
  return regex != nullptr;
}

Result<bool> start_search(Call& call, const String& subject, const String* pattern, Letters letters) {
  if (pattern != nullptr && pattern->empty()) return call.value_error(2, "must not be empty");
  if (!choose_pattern(call, pattern, letters)) return false;
  auto& search = call.vm().state<Search>();
  const bool is_valid = is_sound(call.vm(), subject);
  search.subject = subject;
  search.checked_in = is_valid ? &charset_of(call.vm()) : nullptr;
  search.position = is_valid ? 0 : subject.size();
  return is_valid;
}

bool search_on(Call& call, const String* pattern, Letters letters) {
  if (!choose_pattern(call, pattern, letters)) return false;
  auto& search = call.vm().state<Search>();
  if (search.regex == nullptr || !search.subject) {
    call.vm().throw_new("Error", search.regex == nullptr ? "No pattern was provided" : "No string was provided");
    return false;
  }
  // The library may read past the end of a malformed subject.
  const bool is_safe = search.checked_in == &search.regex->charset ||
                       mbstring::is_valid(call.vm(), search.subject, search.regex->charset.encoding);
  auto groups = std::make_shared<Groups>();
  const int code = is_safe ? search.regex->search(call.vm(), search.subject, search.position, *groups) : ONIG_MISMATCH;
  if (code == ONIG_MISMATCH) search.position = search.subject.size();
  if (code < ONIG_MISMATCH) warn_of_failure(call, "mbregex_search", code);
  if (code < 0) return false;
  search.position = search.position <= groups->end() ? groups->end() : search.position + 1;
  search.found = std::move(groups);
  return true;
}

Value last_groups(Call& call) {
  const auto& search = call.vm().state<Search>();
  if (search.found == nullptr) return false;
  return search.regex->list(call.heap(), search.subject, *search.found, Regex::Blank::FalseIfAbsent);
}

Value search_for_groups(Call& call, const String* pattern, Letters letters) {
  return search_on(call, pattern, letters) ? last_groups(call) : false;
}

Value search_for_place(Call& call, const String* pattern, Letters letters) {
  if (!search_on(call, pattern, letters)) return false;
  const Groups& found = *call.vm().state<Search>().found;
  const std::array<Value, 2> place{found.start(), static_cast<std::int64_t>(found.end() - found.start())};
  return Array::list(call.heap(), place);
}

std::int64_t get_position(Call& call) { return static_cast<std::int64_t>(call.vm().state<Search>().position); }

Result<bool> set_position(Call& call, std::int64_t offset) {
  auto& search = call.vm().state<Search>();
  if (offset < 0 && search.subject) offset += length_of(search.subject);
  if (offset < 0 || (search.subject && offset > length_of(search.subject)))
    return call.value_error(1, "is out of range");
  search.position = offset;
  return true;
}

// 0 lifts a limit, and so does a number that is out of range.
template <auto member>
bool set_limit(Vm& vm, std::string_view value) {
  const std::int64_t limit = parse_quantity(value);
  vm.state<Defaults>().*member = std::in_range<std::uint32_t>(limit) ? limit : 0;
  return true;
}

Value library_version(Vm& vm) { return String(vm.heap, onig_version()); }

#define MINPHP_SEARCH "(?string $pattern = null, ?string $options = null): "
constexpr auto functions = builtin_table(
    builtin<use_encoding>("mb_regex_encoding(?string $encoding = null): string|bool"),
    builtin<use_options>("mb_regex_set_options(?string $options = null): string"),
    builtin<find<ONIG_OPTION_NONE>>("mb_ereg(string $pattern, string $string, &$matches = null): bool"),
    builtin<find<ONIG_OPTION_IGNORECASE>>("mb_eregi(string $pattern, string $string, &$matches = null): bool"),
    builtin<match_start>("mb_ereg_match(string $pattern, string $string, ?string $options = null): bool"),
    builtin<start_search>(
        "mb_ereg_search_init(string $string, ?string $pattern = null, ?string $options = null): bool"),
    builtin<search_on>("mb_ereg_search" MINPHP_SEARCH "bool"),
    builtin<search_for_place>("mb_ereg_search_pos" MINPHP_SEARCH "array|false"),
    builtin<search_for_groups>("mb_ereg_search_regs" MINPHP_SEARCH "array|false"),
    builtin<last_groups>("mb_ereg_search_getregs(): array|false"),
    builtin<get_position>("mb_ereg_search_getpos(): int"),
    builtin<set_position>("mb_ereg_search_setpos(int $offset): bool"));
#undef MINPHP_SEARCH

constexpr auto constants = builtin_table(constant("MB_ONIGURUMA_VERSION", library_version));
constexpr auto settings =
    builtin_table(setting("mbstring.regex_stack_limit", "100000", set_limit<&Defaults::deepest_stack>),
                  setting("mbstring.regex_retry_limit", "1000000", set_limit<&Defaults::most_retries>));

constexpr Builtins matching_builtins{.functions = functions, .constants = constants, .settings = settings};
constexpr std::array parts{&matching_builtins, &mbregex_replacing_builtins};

}  // namespace

extern constexpr Module mbregex_module{"mbstring", parts};

}  // namespace minphp
