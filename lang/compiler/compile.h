// The compiler
//
// compile() parses a source file and turns its syntax tree into a CompiledFile, in one pass and with no optimiser. A
// FileCompiler goes through the declarations, and resolves names and folds constant expressions on the way. For each
// body it makes a FunctionCompiler, which writes instructions to an Emitter.
//
// Engines share the result, so the compiler sees no engine, and assumes of the program around it only what a
// CompileEnvironment tells it. It raises nothing either: warnings and the first error go into the file's messages,
// which each engine replays when it loads the file. It keeps to PHP's order of evaluation and PHP's line numbers even
// where those are odd, since scripts can see both.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>

#include "grammar/parse.h"
#include "lang/bytecode/builtin_facts.h"
#include "lang/bytecode/compiled_file.h"

namespace minphp {

struct KnownBuiltin {
  bool takes_references = false;
  BuiltinFacts facts;
};

using FoldedConstant = std::variant<std::monostate, std::int64_t, std::string_view>;

// What the compiler may ask of the program around it.
class CompileEnvironment {
 public:
  // The built-in function of this name, if every engine that may run the file has it.
  [[nodiscard]] virtual std::optional<KnownBuiltin> find_builtin(std::string_view name) const = 0;
  // The value of a built-in constant that is the same in every engine, and whose row lets the compiler fold it.
  [[nodiscard]] virtual FoldedConstant find_folded_constant(std::string_view /*name*/) const { return {}; }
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
  bool keeps_asserts = true;  // false for zend.assertions=-1
  bool has_short_tags = true;
  bool detects_races = false;
  bool counts_steps = false;  // see vm/engine/step_limit.h
  // Only for a file that one engine is to have. If it declares no name at its top level, and so is sure to become a
  // code unit, its literals are made counted on this heap, and `unit_number` goes after the names of its anonymous
  // classes.
  Heap* engine_heap = nullptr;
  std::uint64_t unit_number = 0;
};

// A source with an error gives a file with no script, whose last message is the error.
std::shared_ptr<CompiledFile> compile(std::string_view source, const CompileOptions& options,
                                      CompileEnvironment& environment);

}  // namespace minphp
