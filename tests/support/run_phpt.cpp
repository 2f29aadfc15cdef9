// run_phpt FILE: runs one .phpt test on the CLI, interpreted and then compiled, in a scratch folder with the other
// files of the test's folder. MINPHP_STRESS gives the setting minphp.stress, under which only a crash is a failure.
#include <cstdint>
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

enum Status : std::uint8_t { Passed = 0, Failed = 1, Skipped = 77 };

bool passes(const Phpt& test, const fs::path& file, const fs::path& scratch, const std::string& mode) {
  fs::create_directory(scratch);
  for (const fs::directory_entry& item : fs::directory_iterator(file.parent_path())) {
    const fs::path& entry = item.path();
    if (entry.extension() != ".phpt") fs::copy(entry, scratch / entry.filename(), fs::copy_options::recursive);
  }
  const fs::path script = scratch / file.filename().replace_extension(".php");
  std::ofstream(script) << test.script;

  std::vector<std::string> command{cli_path(), mode, "-d", "minphp.check_leaks=1"};
  for (const std::string& setting : test.settings) command.insert(command.end(), {"-d", setting});
  const char* const stress = std::getenv("MINPHP_STRESS");
  if (stress != nullptr) {
    command.insert(command.end(), {"-d", std::string("minphp.stress=") + stress, "-d", "max_execution_time=5"});
  }
  command.push_back(script);
  const ProcessResult result = run_process(command, "", scratch);

  // A placeholder could swallow a sanitizer's report.
  const bool crashed = result.status < 0 || result.output.find("Sanitizer: ") != std::string::npos ||
                       result.output.find(": runtime error: ") != std::string::npos;
  if (!crashed && test.accepts(result.output)) return true;
  if (!crashed && stress != nullptr && !result.output.starts_with("Invalid value")) return true;
  const std::string report = "Expected:\n" + test.expected + "\n\nGot, with " + mode + " and status " +
                             std::to_string(result.status) + ":\n" + result.output;
  std::fwrite(report.data(), 1, report.size(), stdout);
  return false;
}

Status run(const fs::path& file, const fs::path& scratch) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  const Phpt test = Phpt::parse(text.str());
  if (!test.needed_variable.empty() && std::getenv(test.needed_variable.c_str()) == nullptr) {
    std::printf("Skipped: %s is not set\n", test.needed_variable.c_str());
    return Skipped;
  }
  const bool passed =
      passes(test, file, scratch / "off", "--jit=off") && passes(test, file, scratch / "always", "--jit=always");
  return passed ? Passed : Failed;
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
  // For scripts that start the program again. Under an emulator, PHP_BINARY is a file that the kernel cannot run.
  setenv("TEST_PHP_EXECUTABLE", cli_path().c_str(), 1);
  Status status = Failed;
  try {
    status = run(fs::absolute(argv[1]), scratch);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[1], error.what());
  }
  fs::remove_all(scratch);
  return status;
}
