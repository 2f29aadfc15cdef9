// Runs programs for tests.
#pragma once

#include <string>
#include <vector>

namespace minphp::test {

struct ProcessResult {
  std::string output;  // standard output and standard error, as they were written
  int status = 0;      // the exit status, or the negated number of the signal that ended the program
};

// The minphp program that was built with the tests or, in a cross-build, a script beside it that runs it emulated.
std::string cli_path();

// Runs `command`, whose first word is a path, to its end. An empty `folder` is the current one.
ProcessResult run_process(std::vector<std::string> command, const std::string& input = {},
                          const std::string& folder = {});

}  // namespace minphp::test
