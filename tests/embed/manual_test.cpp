// The manual's C++ is quoted from programs that run as tests.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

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
    for (const auto& entry : std::filesystem::directory_iterator(folder)) sources += text_of(entry);
  }
  const std::string manual = text_of("docs/embedding.md");
  const std::string opening = "```cpp\n";
  int blocks = 0;
  for (std::size_t at = manual.find(opening); at != std::string::npos; at = manual.find(opening, at), ++blocks) {
    at += opening.size();
    const std::string block = manual.substr(at, manual.find("```", at) - at);
    EXPECT_NE(sources.find(block), std::string::npos) << block;
  }
  EXPECT_GE(blocks, 5);
}

}  // namespace
