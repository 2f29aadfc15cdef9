// The options that run PHP code of minphp's own, such as -m and --rc.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cli {

// The code for an option, by its short name if it has one. It finds the option's value, or the file, in $argv[1].
// Nothing if the option is no errand.
std::optional<std::string_view> code_of_errand(std::string_view option);

// From -B, -R or -F, and -E.
struct LineFilter {
  std::optional<std::string> begin;
  std::optional<std::string> code;
  std::optional<std::string> file;
  std::optional<std::string> end;

  [[nodiscard]] bool is_given() const { return begin || code || file || end; }
  // The code that runs them over the lines of standard input.
  [[nodiscard]] std::string as_code() const;
};

}  // namespace cli
