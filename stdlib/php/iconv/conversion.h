// Converting text with the C library, as PHP's iconv functions do, and telling the script what has gone wrong.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "stdlib/support/system_converter.h"
#include "vm/sdk/builtin.h"

namespace minphp::charsets {

enum class Problem : std::uint8_t { None, UnknownCharset, Illegal, Incomplete, TooBig, Malformed, Unknown };

inline constexpr std::size_t longest_charset = 63;

// The names may end in //TRANSLIT and //IGNORE. Whatever the host's locale, it transliterates as in C.UTF-8.
class Conversion {
 public:
  Conversion(std::string_view from, std::string_view to);

  // One that the engine keeps open. It is in its first state, and lasts until the next call of this.
  static Conversion& shared(Vm& vm, std::string_view from, std::string_view to);

  [[nodiscard]] bool is_open() const { return converter_->is_open(); }
  // Takes as much of the text as it can.
  Problem append(Vm& vm, std::string_view& text, StringBuilder& out);
  // Goes back to the first state.
  void finish(StringBuilder& out);
  // For a piece of limited size. Both take from the front of `room`.
  SystemConverter::Stop fill(std::string_view& text, std::span<char>& room);
  bool finish(std::span<char>& room);

 private:
  std::string from_;
  std::string to_;
  bool ignores_errors_;
  bool transliterates_;
  std::optional<SystemConverter> converter_;
};

// After a problem, `out` has what came before it.
Problem convert(Vm& vm, std::string_view text, std::string_view from, std::string_view to, StringBuilder& out);

// Raises PHP's diagnostic, and gives false.
Value report(Call& call, Problem problem, std::string_view from, std::string_view to);
// False, with a warning, for a name that is too long.
bool is_short_enough(Call& call, std::string_view charset);

std::string_view internal_encoding(Vm& vm);
// The argument, or else the internal encoding. Nothing, with a warning, if it is too long.
std::optional<std::string> charset_argument(Call& call, std::optional<std::string_view> given);

}  // namespace minphp::charsets
