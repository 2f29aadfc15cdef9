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
    [[nodiscard]] std::optional<KnownBuiltin> find_builtin(std::string_view name) const override {
      if (name == "abs") return KnownBuiltin{};
      if (name == "count") return KnownBuiltin{.facts = {.php_inlines = {1, 1}}};
      if (name == "in_array")
        return KnownBuiltin{.facts = {.intrinsic = Intrinsic::InArray, .php_inlines = {2, 3}, .php_frameless = {2, 3}}};
      if (name == "sprintf") return KnownBuiltin{.facts = {.intrinsic = Intrinsic::Sprintf, .php_inlines = {1, 255}}};
      if (name == "trim") return KnownBuiltin{.facts = {.php_frameless = {1, 2}}};
      return std::nullopt;
    }
    [[nodiscard]] bool native_stack_is_low() override { return false; }
  } environment;
  return compile("<?php function f($a, $b) { " + std::string(body) + " }", options, environment);
}

}  // namespace minphp
