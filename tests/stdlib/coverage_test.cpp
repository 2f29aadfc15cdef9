// No built-in comes without a test. The list is docs/library.md, which another test keeps equal to the tables.
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/phpt.h"

namespace minphp::test {
namespace {

namespace fs = std::filesystem;

std::string contents_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::string unqualified(const std::string& name) { return name.substr(name.rfind('\\') + 1); }

// The names in a script, without their namespaces.
struct Names {
  void add(std::string_view code) {
    const auto is_letter = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; };
    for (std::size_t start = 0, end = 0; start < code.size(); start = ++end) {
      while (end < code.size() && is_letter(code[end])) ++end;
      if (end == start) continue;
      const std::string_view before = code.substr(0, start);
      const std::string name(code.substr(start, end - start));
      if (code.substr(end).starts_with('(') && (before.ends_with("->") || before.ends_with("::"))) {
        called_methods.insert(name);
      } else if (code.substr(end).starts_with('(') && !before.ends_with("function ") && !before.ends_with('$')) {
        called_functions.insert(name);
      }
      words.insert(name);
    }
  }

  std::set<std::string> words;
  std::set<std::string> called_functions;
  std::set<std::string> called_methods;
};

// Each script counts together with the helpers in its folder.
std::vector<Names> names_in_scripts() {
  std::vector<fs::path> scripts;
  std::map<fs::path, Names> helpers;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator("tests")) {
    const fs::path& path = entry.path();
    if (path.extension() == ".phpt") scripts.push_back(path);
    if (path.extension() == ".inc") helpers[path.parent_path()].add(contents_of(path));
  }
  std::vector<Names> names;
  for (const fs::path& path : scripts) {
    names.emplace_back(helpers[path.parent_path()]).add(Phpt::parse(contents_of(path)).script);
  }
  return names;
}

struct Library {
  Library() {
    std::ifstream file("docs/library.md");
    std::string section;
    for (std::string line; std::getline(file, line);) {
      if (line.starts_with('#')) {
        section = line;
      } else if (section == "### Functions" && line.find('(') != std::string::npos) {
        functions.push_back(line.substr(0, line.find('(')));
      } else if (section == "### Classes") {
        if (line.starts_with(' ')) {
          read_member(line);
        } else {
          read_class(line);
        }
      } else if (section == "### Other names of classes") {
        std::string alias, equals, original;
        if (std::istringstream(line) >> alias >> equals >> original) heirs.emplace(original, alias);
      }
    }
  }

  void read_class(const std::string& line) {
    current_class.clear();
    std::istringstream words(line);
    for (std::string word, parent; words >> word;) {
      if (word == "class") words >> current_class;
      if (word == "extends" && words >> parent) heirs.emplace(parent, current_class);
    }
  }

  // Interfaces, and private and abstract methods, have nothing that a script could call.
  void read_member(const std::string& line) {
    const std::string head = line.substr(0, line.find('('));
    if (current_class.empty() || head == line || head.find_first_of("$=") != std::string::npos) return;
    if (head.find("private ") != std::string::npos || head.find("abstract ") != std::string::npos) return;
    methods.emplace_back(current_class, head.substr(head.find_last_of(" &") + 1));
  }

  [[nodiscard]] bool is_named_by(const Names& script, const std::string& class_name) const {
    const auto [first, last] = heirs.equal_range(class_name);
    return script.words.contains(unqualified(class_name)) ||
           std::any_of(first, last, [&](const auto& heir) { return is_named_by(script, heir.second); });
  }

  std::vector<std::string> functions;
  std::vector<std::pair<std::string, std::string>> methods;  // each after its class
  std::multimap<std::string, std::string> heirs;             // the subclasses and other names of a class
  std::string current_class;
};

TEST(Coverage, AScriptCallsEachBuiltinFunction) {
  const Library library;
  const std::vector<Names> scripts = names_in_scripts();
  ASSERT_GT(library.functions.size(), 500U);
  for (const std::string& function : library.functions) {
    if (function.starts_with("Minphp\\Races\\")) continue;  // the compiler writes these calls
    const std::string name = unqualified(function);
    const auto calls = [&](const Names& script) { return script.called_functions.contains(name); };
    EXPECT_TRUE(std::ranges::any_of(scripts, calls)) << "No .phpt test calls " << function << "()";
  }
}

TEST(Coverage, AScriptThatNamesItsClassCallsEachBuiltinMethod) {
  const Library library;
  const std::vector<Names> scripts = names_in_scripts();
  ASSERT_GT(library.methods.size(), 500U);
  for (const auto& method : library.methods) {
    const auto calls = [&](const Names& script) {
      return (method.second == "__construct" || script.called_methods.contains(method.second)) &&
             library.is_named_by(script, method.first);
    };
    EXPECT_TRUE(std::ranges::any_of(scripts, calls))
        << "No .phpt test calls " << method.first << "::" << method.second << "()";
  }
}

}  // namespace
}  // namespace minphp::test
