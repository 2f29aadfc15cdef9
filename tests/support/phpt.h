// PHP's format for tests: the sections TEST, INI, FILE, and EXPECT or EXPECTF. A further one, NEEDS, names an
// environment variable without which the test is skipped.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace minphp::test {

struct Phpt {
  std::vector<std::string> settings;  // key=value
  std::string needed_variable;
  std::string script;
  std::string expected;
  bool has_placeholders = false;

  // Throws std::runtime_error for a missing or unknown section.
  static Phpt parse(const std::string& text);

  // Whitespace at both ends and the CR of a CRLF do not count.
  [[nodiscard]] bool accepts(std::string_view output) const;
};

}  // namespace minphp::test
