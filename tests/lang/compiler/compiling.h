// Compiling without an engine.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "lang/compiler/compile.h"

namespace minphp {

// A file that has only a function f of $a and $b. The built-ins are abs, count, in_array, sprintf and trim.
inline std::shared_ptr<const CompiledFile> compile_function(std::string_view body, CompileOptions options = {}) {
  class Environment final : public CompileEnvironment {
   public:
    [[nodiscard]] bool is_builtin_without_references(std::string_view name) const override {
      return name == "abs" || name == "count" || name == "in_array" || name == "sprintf" || name == "trim";
    }
    [[nodiscard]] bool native_stack_is_low() override { return false; }
  } environment;
  return compile("<?php function f($a, $b) { " + std::string(body) + " }", options, environment);
}

}  // namespace minphp
