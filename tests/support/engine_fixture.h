// An engine whose output and diagnostics a test can read.
#pragma once

#include <gtest/gtest.h>
#include <minphp/minphp.h>

#include <string>
#include <utility>

namespace embed_test {

using namespace minphp;
using namespace std::chrono_literals;
using Kind = Error::Kind;

class EngineTest : public testing::Test {
 protected:
  Options capturing(Options options = {}) {
    options.on_output = [this](std::string_view bytes) { output += bytes; };
    options.on_diagnostic = [this](const Diagnostic& diagnostic) { output += "[" + diagnostic.message + "]"; };
    return options;
  }

  // What the code prints, and then the class and message of its error, if any.
  std::string run(std::string_view code) {
    const Result<void> result = engine.eval<void>(code);
    if (!result) output += result.error().class_name + ": " + result.error().message;
    return std::exchange(output, {});
  }

  std::string output;
  Engine engine{capturing()};
};

}  // namespace embed_test
