// Oniguruma's patterns, for the mb_ereg functions
//
// The library cannot be interrupted, but it can be told to give up after so many retries. So where a limit may stop
// the script, a search gets a small allowance first, and starts again with twice as much after each look at the clock.
// Nor does it take an allocator: what a pattern may need is asked of the memory limit before it is compiled.
#pragma once

#include <oniguruma.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "stdlib/php/mbstring/encoding_names.h"
#include "vm/sdk/builtin.h"

namespace minphp::mbregex {

struct Charset {
  std::string_view names;  // with spaces between them
  OnigEncoding library_encoding;
  mbstring::Encoding encoding;

  [[nodiscard]] std::string_view name() const { return names.substr(0, names.find(' ')); }
};

// Null for one that Oniguruma lacks.
const Charset* find_charset(std::string_view name);

struct Dialect {
  OnigOptionType options = ONIG_OPTION_MULTILINE | ONIG_OPTION_SINGLELINE;
  char syntax = 'r';
};

// From letters such as "ix". Nothing, with a ValueError, for one that is unknown.
std::optional<Dialect> read_dialect(Call& call, std::string_view letters);
String letters_of(Call& call, Dialect dialect);

// What mb_regex_encoding() and mb_regex_set_options() have chosen.
struct Defaults final : PlainState<Defaults> {
  const Charset* charset = nullptr;  // null to follow the settings
  Dialect dialect;
  std::uint32_t most_retries = 1'000'000;
  std::uint32_t deepest_stack = 100'000;
};

const Charset& charset_of(Vm& vm);
bool is_sound(Vm& vm, const String& text);

// The offsets of what each group has matched.
class Groups {
 public:
  Groups() { onig_region_init(&region_); }
  Groups(const Groups&) = delete;
  Groups& operator=(const Groups&) = delete;
  ~Groups() { onig_region_free(&region_, 0); }

  [[nodiscard]] int count() const { return region_.num_regs; }
  [[nodiscard]] std::size_t start() const { return region_.beg[0]; }
  [[nodiscard]] std::size_t end() const { return region_.end[0]; }
  // Nothing if it has taken no part, or there is none of the number.
  [[nodiscard]] std::optional<std::string_view> text(std::string_view subject, int number) const;

 private:
  friend class Regex;

  mutable OnigRegion region_{};
};

class Regex {
 public:
  // Null, with a warning or a failure, if it does not compile.
  static std::shared_ptr<const Regex> of(Call& call, const String& pattern, Dialect dialect);

  Regex(OnigRegex compiled, const Charset& charset) : charset(charset), compiled_(compiled) {}
  Regex(const Regex&) = delete;
  Regex& operator=(const Regex&) = delete;
  ~Regex() { onig_free(compiled_); }

  // The offset of a match, ONIG_MISMATCH, or a lower code for an error. A limit that ends the script gives a mismatch.
  int search(Vm& vm, std::string_view subject, std::size_t from, Groups& groups, bool is_anchored = false) const;

  // What an array of the groups has for one that is empty, or has taken no part.
  enum class Blank : std::uint8_t { False, FalseIfAbsent, Empty };
  [[nodiscard]] Array list(Heap& heap, std::string_view subject, const Groups& groups, Blank blank) const;
  // Negative if it has none of the name.
  [[nodiscard]] int group_named(std::string_view name, const Groups& groups) const;
  // A pattern that names any group captures only those that it names.
  [[nodiscard]] bool has_numbered_groups() const { return onig_noname_group_capture_is_active(compiled_) != 0; }

  const Charset& charset;

 private:
  OnigRegex compiled_;
};

// Warns of an error that search() has given, in the name of one of PHP's inner functions.
void warn_of_failure(Call& call, std::string_view where, int code);

}  // namespace minphp::mbregex
