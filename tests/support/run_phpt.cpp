// run_phpt FILE: runs one .phpt test on the CLI, interpreted and then compiled, in a scratch folder with the other
// files of the test's folder.
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "tests/support/phpt.h"
#include "tests/support/process.h"

namespace {

namespace fs = std::filesystem;
using namespace minphp::test;

bool passes(const fs::path& file, const fs::path& scratch, const std::string& mode) {
  fs::create_directory(scratch);
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  const Phpt test = Phpt::parse(text.str());

  for (const fs::directory_entry& item : fs::directory_iterator(file.parent_path())) {
    const fs::path& entry = item.path();
    if (entry.extension() != ".phpt") fs::copy(entry, scratch / entry.filename(), fs::copy_options::recursive);
  }
  const fs::path script = scratch / file.filename().replace_extension(".php");
  std::ofstream(script) << test.script;

  std::vector<std::string> command{cli_path(), mode};
  for (const std::string& setting : test.settings) command.insert(command.end(), {"-d", setting});
  command.push_back(script);
  const ProcessResult result = run_process(command, "", scratch);

  // A placeholder could swallow a sanitizer's report.
  const bool crashed = result.status < 0 || result.output.find("Sanitizer: ") != std::string::npos ||
                       result.output.find(": runtime error: ") != std::string::npos;
  if (!crashed && test.accepts(result.output)) return true;
  const std::string report = "Expected:\n" + test.expected + "\n\nGot, with " + mode + " and status " +
                             std::to_string(result.status) + ":\n" + result.output;
  std::fwrite(report.data(), 1, report.size(), stdout);
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("Usage: run_phpt FILE\n", stderr);
    return 2;
  }
  std::string scratch = fs::temp_directory_path() / "minphp-test-XXXXXX";
  if (mkdtemp(scratch.data()) == nullptr) {
    std::perror(scratch.c_str());
    return 2;
  }
  bool passed = false;
  try {
    passed = passes(fs::absolute(argv[1]), scratch + "/off", "--jit=off") &&
             passes(fs::absolute(argv[1]), scratch + "/always", "--jit=always");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[1], error.what());
  }
  fs::remove_all(scratch);
  return passed ? 0 : 1;
}
