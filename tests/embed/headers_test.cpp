// What the public headers do at compile time, and in a host without exceptions.
#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <sstream>

#include "tests/support/process.h"

namespace minphp::test {
namespace {

TEST(Headers, ATypeThatCannotConvertIsOneReadableError) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"engine.set(\"a\", std::wstring())", "has no conversion"},
      {"engine.set(\"a\", std::vector<std::chrono::seconds>())", "has no conversion"},
      {"engine.call(\"f\", [](int) {})", "Put a lambda in a std::function"},
      {"engine.set(\"a\", static_cast<Body*>(nullptr))", "cannot go to PHP"},
      {"engine.set(\"a\", owned)", "must be moved"},
      {"engine.set(\"a\", std::map<double, int>())", "keys of a PHP array are integers or strings"},
      {"engine.get<std::unique_ptr<Body>>(\"a\")", "cannot come from PHP"},
      {"engine.get<std::pair<int, minphp::Sequence>>(\"a\")", "cannot come from PHP"},
      {"engine.get<std::string_view>(\"a\")", "would dangle"},
      {"engine.get<std::map<int, std::optional<const char*>>>(\"a\")", "would dangle"},
      {"engine.get<std::tuple<std::span<const char>>>(\"a\")", "would dangle"},
      {"engine.lend(std::span<std::string>())", "only a span of bytes or numbers"},
  };
  std::string source = "#include <minphp/minphp.h>\n#include <map>\nstruct Body {};\n";
  source += "void use(minphp::Engine& engine, std::unique_ptr<Body>& owned) {\n";
  for (const auto& [use, message] : refusals) source += "(void)" + use + ";\n";
  std::istringstream output(
      run_process({"/usr/bin/env", "LC_ALL=C", "c++", "-std=c++20", "-fsyntax-only", "-Iembed/include", "-xc++", "-"},
                  source + "}\n")
          .output);

  std::vector<std::string> errors;
  for (std::string line; std::getline(output, line);) {
    if (line.find("error:") != std::string::npos) errors.push_back(line);
  }
  for (const auto& [use, message] : refusals) {
    const auto found = std::ranges::find_if(errors, [&wanted = message](const std::string& error) {
      return error.find("minphp: ") != std::string::npos && error.find(wanted) != std::string::npos;
    });
    ASSERT_NE(found, errors.end()) << use << "\n" << output.str();
    errors.erase(found);
  }
  EXPECT_EQ(errors, std::vector<std::string>());
}

void expect_abort(const char* mistake, const std::string& message) {
  const ProcessResult result =
      run_process({std::filesystem::path(cli_path()).replace_filename("host_without_exceptions"), mistake});
  EXPECT_EQ(result.status, -SIGABRT);
  EXPECT_TRUE(result.output.starts_with("minphp: a Result was used without being checked: " + message))
      << result.output;
}

TEST(Headers, WithoutExceptionsAnUncheckedResultAbortsWithItsError) {
  expect_abort("result", "Exception: oh in eval:1");
  expect_abort("setting", "Error: ");
  expect_abort("host_function", "TypeError: Value must be of type int, string given");
}

}  // namespace
}  // namespace minphp::test
