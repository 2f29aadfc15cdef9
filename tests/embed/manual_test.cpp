// The manual shows what is true: its C++ is quoted from programs that run as tests, and its links lead somewhere.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <regex>

#include "tests/support/process.h"

namespace {

// Without indentation, which a quotation may drop.
std::string text_of(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::string text;
  for (std::string line; std::getline(file >> std::ws, line);) text += line + "\n";
  return text;
}

TEST(Manual, EveryCppBlockOfEmbeddingIsFromAnExampleOrATest) {
  std::string sources;
  for (const char* folder : {"examples", "tests/embed"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) sources += text_of(entry);
  }
  for (const std::string page : {"embedding", "values", "binding", "jobs", "checkpoints", "debugger"}) {
    const std::string manual = text_of("docs/" + page + ".md");
    const std::string opening = "```cpp\n";
    int blocks = 0;
    for (std::size_t at = manual.find(opening); at != std::string::npos; at = manual.find(opening, at), ++blocks) {
      at += opening.size();
      const std::string block = manual.substr(at, manual.find("```", at) - at);
      EXPECT_NE(sources.find(block), std::string::npos) << page << ":\n" << block;
    }
    EXPECT_GE(blocks, 2) << page;
  }
}

TEST(Manual, TheGeneratorOfArchitectureHasTheBytecodeThatIsShown) {
  const std::string page = text_of("docs/architecture.md");
  const auto block_in = [&page](const std::string& language) {
    const std::size_t start = page.find("```" + language + "\n") + language.size() + 4;
    return page.substr(start, page.find("```", start) - start);
  };
  const auto dump = minphp::test::run_process({minphp::test::cli_path(), "--dump=bytecode"}, block_in("php"));
  EXPECT_EQ(std::regex_replace(dump.output, std::regex("\n+"), "\n"), block_in("text"));
}

TEST(Manual, EveryLinkLeadsToAFile) {
  std::vector<std::filesystem::path> pages{"README.md", "CONTRIBUTING.md", "CHANGELOG.md"};
  for (const auto& entry : std::filesystem::directory_iterator("docs")) pages.push_back(entry);
  int links = 0;
  for (const std::filesystem::path& page : pages) {
    const std::string text = page.extension() == ".md" ? text_of(page) : "";
    for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string target = text.substr(at + 2, text.find_first_of(")#", at) - at - 2);
      // PHP code has such brackets too.
      if (target.find_first_of("./") == std::string::npos || target.find_first_of("$:") != std::string::npos) continue;
      EXPECT_TRUE(std::filesystem::exists(page.parent_path() / target)) << page << " links to " << target;
      ++links;
    }
  }
  EXPECT_GT(links, 100);
}

}  // namespace
