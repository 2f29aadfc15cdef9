// Source text to a compiled file.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "grammar/parse.h"
#include "lang/bytecode/compiled_file.h"

namespace minphp {

// What the compiler may ask of the program around it.
class CompileEnvironment {
 public:
  // True lets the compiler skip the checks that a call needs when its function is unknown.
  [[nodiscard]] virtual bool is_builtin_without_references(std::string_view function_name) const = 0;
  // The compiler recurses over the syntax tree, and gives an error rather than overflow the stack.
  [[nodiscard]] virtual bool native_stack_is_low() = 0;
  // Asked now and then while a large source is compiled, with the memory that this takes so far. True gives up, with an
  // error.
  [[nodiscard]] virtual bool must_stop(std::size_t /*bytes*/) { return false; }

 protected:
  ~CompileEnvironment() = default;
};

struct CompileOptions {
  std::string_view path;
  SourceKind kind = SourceKind::File;
  bool returns_one = false;   // what include gives for a file without `return`
  bool keeps_asserts = true;  // false for zend.assertions=-1
  bool detects_races = false;
};

// A source with an error gives a file with no script, whose last message is the error.
std::shared_ptr<CompiledFile> compile(std::string_view source, const CompileOptions& options,
                                      CompileEnvironment& environment);

}  // namespace minphp
