// Replacing and splitting by a pattern.
#include <algorithm>
#include <charconv>

#include "stdlib/php/mbregex/regex.h"
#include "stdlib/php/mbstring/codec.h"

namespace minphp {
namespace {

using namespace mbregex;
using Letters = std::optional<std::string_view>;

// Takes "0" to "9", "k<name>" or "k'name'" from what follows a backslash, and gives the number of that group. If it is
// negative, what was taken stands for itself.
int take_reference(std::string_view& text, const Regex& regex, const Groups& groups) {
  if (!text.empty() && is_digit(text[0])) {
    const int number = static_cast<int>(mbstring::take_byte(text)) - '0';
    return number == 0 || regex.has_numbered_groups() ? number : -1;
  }
  if (!text.starts_with("k<") && !text.starts_with("k'")) return -1;
  const std::size_t end = text.find(text[1] == '<' ? '>' : '\'', 2);
  if (end == std::string_view::npos) {
    text = text.substr(text.size());
    return -1;
  }
  const std::string_view name = text.substr(2, end - 2);
  text.remove_prefix(end + 1);
  if (!std::ranges::all_of(name, is_digit)) return regex.group_named(name, groups);
  int number = -1;
  if (name.size() == 1 || !name.starts_with('0')) std::from_chars(name.data(), name.data() + name.size(), number);
  return regex.has_numbered_groups() ? number : -1;
}

void substitute(std::string_view replacement, std::string_view subject, const Regex& regex, const Groups& groups,
                StringBuilder& out) {
  const mbstring::Encoding encoding = regex.charset.encoding;
  const bool is_utf8 = encoding == mbstring::Encoding::Utf8;
  while (!replacement.empty()) {
    const char* const start = replacement.data();
    const std::size_t size = is_utf8                    ? std::max<std::size_t>(replacement.find('\\'), 1)
                             : has_lead_bytes(encoding) ? size_from_lead(*start, encoding)
                                                        : std::max<std::size_t>(unit_of(encoding), 1);
    replacement.remove_prefix(std::min(size, replacement.size()));
    const int number = size == 1 && *start == '\\' ? take_reference(replacement, regex, groups) : -1;
    const bool is_group = number >= 0 && number < groups.count();
    out << (is_group ? groups.text(subject, number).value_or("") : std::string_view(start, replacement.data()));
  }
}

template <typename Replace>
Value replace_all(Call& call, const String& pattern, const String& subject, Letters letters, OnigOptionType more,
                  Replace replace) {
  Vm& vm = call.vm();
  if (!is_sound(vm, subject)) return nullptr;
  auto dialect = letters ? read_dialect(call, *letters) : vm.state<Defaults>().dialect;
  if (!dialect) return {};
  dialect->options |= more;
  const auto regex = Regex::of(call, pattern, *dialect);
  if (regex == nullptr) return false;
  const std::string_view text = subject;
  StringBuilder out(call.heap(), text.size());
  Groups groups;
  std::size_t at = 0;
  for (int code = 0; (code = regex->search(vm, text, at, groups)) != ONIG_MISMATCH;) {
    if (code < 0) {
      warn_of_failure(call, "php_mbereg_replace_exec", code);
      return false;
    }
    out << text.substr(at, std::max(groups.start(), at) - at);
    replace(*regex, groups, out);
    if (call.failed()) return {};
    // After an empty match PHP goes on by a byte, whatever the encoding.
    if (groups.end() <= at) out << text.substr(at, 1);
    at = std::max(groups.end(), at + 1);
  }
  out << text.substr(std::min(at, text.size()));
  return out.finish();
}

template <OnigOptionType more>
Value replace_by_text(Call& call, const String& pattern, std::string_view replacement, const String& subject,
                      Letters letters) {
  return replace_all(call, pattern, subject, letters, more,
                     [&](const Regex& regex, const Groups& groups, StringBuilder& out) {
                       if (tick_for_text(call.vm(), replacement.size()))
                         substitute(replacement, subject, regex, groups, out);
                     });
}

Value replace_by_callback(Call& call, const String& pattern, const Callable& callback, const String& subject,
                          Letters letters) {
  return replace_all(
      call, pattern, subject, letters, 0, [&](const Regex& regex, const Groups& groups, StringBuilder& out) {
        const Value result = callback.call(call.vm(), {regex.list(call.heap(), subject, groups, Regex::Blank::Empty)});
        if (!call.failed()) out << to_string(call.vm(), result).view();
      });
}

Value split(Call& call, const String& pattern, const String& subject, std::int64_t limit) {
  Vm& vm = call.vm();
  const auto regex = is_sound(vm, subject) ? Regex::of(call, pattern, vm.state<Defaults>().dialect) : nullptr;
  if (regex == nullptr) return false;
  const std::string_view text = subject;
  Array pieces(call.heap());
  Groups groups;
  std::size_t piece_start = 0;
  for (std::size_t at = 0;
       at < text.size() && (limit < 0 || std::cmp_less(pieces.size() + 1, limit)) && !call.failed();) {
    int code = regex->search(vm, text, at, groups);
    if (code == ONIG_MISMATCH) break;
    if (code >= 0 && groups.end() <= at) {
      ++at;
      continue;
    }
    if (code >= 0 && (groups.start() >= text.size() || groups.start() < piece_start)) code = ONIG_NO_SUPPORT_CONFIG;
    if (code < 0) {
      warn_of_failure(call, "mbsplit", code);
      return false;
    }
    pieces->append(call.string(text.substr(piece_start, groups.start() - piece_start)));
    piece_start = at = groups.end();
  }
  pieces->append(call.string(text.substr(std::min(piece_start, text.size()))));
  return pieces;
}

#define MINPHP_REST "string $string, ?string $options = null): string|false|null"
constexpr auto functions = builtin_table(
    builtin<replace_by_text<ONIG_OPTION_NONE>>("mb_ereg_replace(string $pattern, string $replacement, " MINPHP_REST),
    builtin<replace_by_text<ONIG_OPTION_IGNORECASE>>(
        "mb_eregi_replace(string $pattern, string $replacement, " MINPHP_REST),
    builtin<replace_by_callback>("mb_ereg_replace_callback(string $pattern, callable $callback, " MINPHP_REST),
    builtin<split>("mb_split(string $pattern, string $string, int $limit = -1): array|false"));
#undef MINPHP_REST

}  // namespace

extern constexpr Builtins mbregex_replacing_builtins{.functions = functions};

}  // namespace minphp
