#include "tests/support/phpt.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <cctype>
#include <map>
#include <sstream>
#include <stdexcept>

namespace minphp::test {
namespace {

constexpr std::size_t npos = std::string::npos;

std::string normalized(std::string_view text) {
  constexpr std::string_view whitespace(" \t\r\n\v\0", 6);
  std::string out;
  for (const char c : text) {
    if (c == '\n' && out.ends_with('\r')) out.pop_back();
    out += c;
  }
  out.erase(out.find_last_not_of(whitespace) + 1);
  return out.erase(0, out.find_first_not_of(whitespace));
}

std::map<std::string, std::string> split_sections(const std::string& text) {
  std::map<std::string, std::string> sections;
  std::string name;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t name_end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_", 2);
    if (line.starts_with("--") && name_end != npos && name_end > 2 && normalized(line.substr(name_end)) == "--") {
      name = line.substr(2, name_end - 2);
      sections[name].clear();
    } else {
      sections[name] += line + '\n';
    }
  }
  return sections;
}

std::string to_pattern(std::string_view format) {
  static const std::map<std::string_view, std::string_view> placeholders{
      {"%a", ".+"}, {"%A", ".*"},     {"%s", "[^\\r\\n]+"},    {"%S", "[^\\r\\n]*"},
      {"%c", "."},  {"%w", "\\s*"},   {"%d", "\\d+"},          {"%i", "[-+]?\\d+"},
      {"%e", "/"},  {"%0", "\\x{0}"}, {"%x", "[[:xdigit:]]+"}, {"%f", "[-+]?\\d*\\.?\\d+(?i:e[-+]?\\d+)?"},
  };
  std::string pattern;
  for (std::size_t i = 0; i < format.size(); ++i) {
    const std::string_view pair = format.substr(i, 2);
    if (const std::size_t end = pair == "%r" ? format.find("%r", i + 2) : npos; end != npos) {
      pattern.append("(?:").append(format.substr(i + 2, end - i - 2)).append(")");
      i = end + 1;
    } else if (placeholders.contains(pair)) {
      pattern += placeholders.at(pair);
      ++i;
    } else {
      if (std::ispunct(static_cast<unsigned char>(format[i])) != 0) pattern += '\\';
      pattern += format[i];
    }
  }
  return pattern;
}

bool matches_whole(const std::string& pattern, const std::string& text) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                                   PCRE2_DOTALL | PCRE2_ANCHORED | PCRE2_ENDANCHORED, &error, &offset, nullptr);
  if (code == nullptr) throw std::runtime_error("EXPECTF is too long, or has a faulty %r part");
  pcre2_match_data* match = pcre2_match_data_create_from_pattern(code, nullptr);
  const int result = pcre2_match(code, reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), 0, 0, match, nullptr);
  pcre2_match_data_free(match);
  pcre2_code_free(code);
  return result > 0;
}

}  // namespace

Phpt Phpt::parse(const std::string& text) {
  auto sections = split_sections(text);
  const auto take = [&sections](const std::string& name) {
    auto section = sections.extract(name);
    if (section.empty()) throw std::runtime_error("the section " + name + " is missing");
    return section.mapped();
  };
  Phpt test;
  take("TEST");
  if (sections.contains("NEEDS")) test.needed_variable = normalized(take("NEEDS"));
  test.script = take("FILE");
  test.has_placeholders = sections.contains("EXPECTF");
  test.expected = normalized(take(test.has_placeholders ? "EXPECTF" : "EXPECT"));
  std::istringstream settings(sections.contains("INI") ? take("INI") : "");
  for (std::string line; std::getline(settings, line);) {
    const std::size_t equals = line.find('=');
    if (equals == npos) continue;
    test.settings.push_back(normalized(line.substr(0, equals)) + '=' + normalized(line.substr(equals + 1)));
  }
  if (!sections.empty()) throw std::runtime_error("the section " + sections.begin()->first + " is not supported");
  return test;
}

bool Phpt::accepts(std::string_view output) const {
  return has_placeholders ? matches_whole(to_pattern(expected), normalized(output)) : normalized(output) == expected;
}

}  // namespace minphp::test
