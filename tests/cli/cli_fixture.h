// Runs the minphp program in a scratch folder.
#pragma once

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "tests/support/process.h"

namespace minphp::test {

namespace fs = std::filesystem;

class Cli : public testing::Test {
 protected:
  Cli() {
    std::string pattern = fs::temp_directory_path() / "minphp-cli-XXXXXX";
    folder = fs::canonical(mkdtemp(pattern.data()));
  }
  ~Cli() override { fs::remove_all(folder); }

  void save(const std::string& name, const std::string& text) const { std::ofstream(folder / name) << text; }

  // The output, and then the status in brackets unless it is 0.
  [[nodiscard]] std::string minphp(std::vector<std::string> words, const std::string& input = {}) const {
    words.insert(words.begin(), cli_path());
    const ProcessResult result = run_process(words, input, folder);
    return result.output + (result.status == 0 ? "" : "[" + std::to_string(result.status) + "]");
  }

  // What goes to standard error when that is a terminal.
  [[nodiscard]] std::string hint(const std::string& script) const {
    save("a.php", script);
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    unlockpt(terminal);
    EXPECT_EQ(
        run_process({"/bin/sh", "-c", R"("$0" a.php 2>"$1"; true)", cli_path(), ptsname(terminal)}, "", folder).status,
        0);
    std::string text;
    for (char byte = 0; read(terminal, &byte, 1) == 1;) {
      if (byte != '\r') text += byte;
    }
    close(terminal);
    return text;
  }

  fs::path folder;
};

}  // namespace minphp::test
