// Runs the .diagnostics tables: each row is a source, and all that the parser, compiler and linker must say about it.
// docs/testing.md describes the format.
#include <gtest/gtest.h>
#include <minphp/minphp.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace minphp::test {
namespace {

constexpr std::string_view answer_mark = "  => ";

struct Row {
  int line = 0;
  std::string source;
  std::string answer;
};

std::vector<Row> read_table(const std::filesystem::path& path) {
  std::vector<Row> rows;
  std::ifstream file(path);
  int number = 1;
  for (std::string line; std::getline(file, line); ++number) {
    const bool is_in_source = !rows.empty() && rows.back().answer.empty();
    if (line.starts_with(answer_mark)) {
      rows.at(rows.size() - 1).answer += line.substr(answer_mark.size()) + "\n";
    } else if (is_in_source) {
      rows.back().source += "\n" + line;
    } else if (!line.empty() && !line.starts_with("# ")) {
      rows.push_back({number, line, ""});
    }
  }
  return rows;
}

// What a new engine says when it includes the source.
std::string answer_to(const std::string& source) {
  std::string answer;
  const auto note = [&answer](const std::string& text, int line) {
    answer += text.substr(0, text.find('\n')) + (line > 1 ? " (line " + std::to_string(line) + ")\n" : "\n");
  };
  api::Options options{.time_limit = api::no_time_limit};
  options.on_output = [](std::string_view /*bytes*/) {};
  options.on_diagnostic = [&](const api::Diagnostic& shown) {
    note(std::string(shown.level_name) + ": " + shown.message, shown.line);
  };
  options.on_include = [&](std::string_view /*path*/) { return "<?php " + source; };
  api::Engine engine(options);
  if (const api::Result<void> result = engine.eval<void>("require 'row';"); !result) {
    const api::Error& error = result.error();
    const std::string heading = error.class_name == "ParseError" ? "Parse error"
                                : error.class_name.empty() || error.class_name == "CompileError"
                                    ? "Fatal error"
                                    : "Uncaught " + error.class_name;
    note(heading + ": " + error.message, error.line);
  }
  return answer.empty() ? "accepted\n" : answer;
}

void check_tables(const std::filesystem::path& folder) {
  int checked = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".diagnostics") continue;
    for (const Row& row : read_table(entry.path())) {
      EXPECT_EQ(answer_to(row.source), row.answer) << entry.path().string() << ":" << row.line << ": " << row.source;
      ++checked;
    }
  }
  EXPECT_GT(checked, 0);
}

TEST(Diagnostics, OfTheParser) { check_tables("tests/grammar"); }

TEST(Diagnostics, OfTheCompiler) { check_tables("tests/lang/compiler"); }

TEST(Diagnostics, OfTheLinker) { check_tables("tests/vm/loading"); }

// The rest cannot be rows, since PHP answers otherwise.

TEST(Diagnostics, AHeredocThatStartsWithAVariableNeedsItsIndentation) {
  EXPECT_TRUE(answer_to("<<<END\n$a\n  END;").starts_with("Parse error: Invalid body indentation level"));
}

TEST(Diagnostics, AClosureHasALimitOfCaptures) {
  std::string variables = "$a0";
  for (int i = 1; i < 1000; ++i) variables += ", $a" + std::to_string(i);
  EXPECT_EQ(answer_to("fn() => [" + variables + "];"), "accepted\n");
  EXPECT_EQ(answer_to("fn() => [" + variables + ", $b];"),
            "Fatal error: A closure cannot use more than 1000 variables\n");
}

TEST(Diagnostics, AShortNameCannotBeDeclaredOnceItIsBound) {
  EXPECT_EQ(answer_to("class Scheduler {} new Scheduler;"), "accepted\n");
  EXPECT_EQ(answer_to("new Scheduler; if (true) { class Scheduler {} }"),
            "Fatal error: Cannot declare class Scheduler, because the name was bound to the built-in "
            "Minphp\\Scheduler by its use in row:1\n");
}

}  // namespace
}  // namespace minphp::test
