// Compiled files
//
// A CompiledFile is what the compiler makes of a source file: the declarations of its functions and classes, their
// instructions, and its literals. It refers to other classes and functions only by name, and never changes (but see
// literals.h), so engines and threads share it. The types whose names end in Code are these shared declarations; an
// engine makes its own Function or Class from each.
//
// A built-in's signature is read into the same declarations, without a file or instructions.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "grammar/modifiers.h"
#include "grammar/source_message.h"
#include "lang/bytecode/instruction.h"
#include "lang/bytecode/type_declaration.h"
#include "lang/values/literal_pool.h"

namespace minphp {

class CodeUnit;
struct CompiledFile;
struct FunctionCode;

// A constant expression: a literal, or else code that runs on first use. A built-in's has only its source.
struct Initializer {
  Value literal;
  const FunctionCode* code = nullptr;
  String source;               // for messages and Reflection; may be null beside a literal
  String constant_name;        // the resolved name, if the expression is one constant or class constant
  bool makes_objects = false;  // has `new` or a closure, so a parameter's default is evaluated anew for each call

  [[nodiscard]] bool is_present() const { return !literal.is_undefined() || source; }
};

struct AttributeCode {
  struct Argument {
    String name;  // null unless named
    Initializer value;
  };
  String name;
  std::vector<Argument> arguments;
  std::uint32_t line = 0;
  String delayed_error = {};  // what #[DelayedTargetValidation] has put off until newInstance(), or null
};

// What every declaration has.
struct Declaration {
  String name;
  std::uint32_t modifiers = 0;  // grammar/modifiers.h; a member always has a visibility
  std::uint32_t line = 0;
  String doc_comment;  // may be null
  std::vector<AttributeCode> attributes;

  [[nodiscard]] bool is(std::uint32_t modifier) const { return (modifiers & modifier) != 0; }
  [[nodiscard]] const AttributeCode* find_attribute(std::string_view class_name) const;
};

struct ParameterCode : Declaration {
  TypeDeclaration type;
  Initializer default_value;
  bool is_promoted = false;
  bool prefers_reference = false;  // a built-in's that takes a reference if it can, and else a value
};

// Instructions [start, end) that need something done when an exception passes. Inner regions come first.
struct Region {
  enum class Kind : std::uint8_t {
    Catch,      // the exception goes to `slot`, and execution to `handler`
    Finally,    // the same, and also when a suspended generator or fiber is destroyed
    InFinally,  // an exception waiting in `slot` becomes the new one's previous
    Silence,    // `slot` holds the error level to restore
  };
  Kind kind;
  std::uint32_t start;
  std::uint32_t end;
  std::uint32_t handler;
  std::uint32_t slot;  // the temporaries from here up are released
};

struct FunctionCode : Declaration {
  enum class Kind : std::uint8_t { Function, Method, Closure, Hook, Script, Initializer };
  struct Variable {
    String name;
    bool by_reference = false;
    Initializer initial;  // a static variable's, if it is a literal
  };

  // For an entry of an operand list that is not on its instruction's line.
  struct OperandLine {
    std::uint32_t word;
    std::uint32_t position;
    std::uint32_t line;
  };

  Kind kind = Kind::Function;
  const CompiledFile* file = nullptr;  // null for a built-in
  std::uint32_t end_line = 0;
  std::vector<ParameterCode> parameters;  // a variadic one is last
  std::uint32_t required_count = 0;
  TypeDeclaration return_type;
  bool has_tentative_return_type = false;
  bool is_generator = false;
  bool uses_this = false;
  String deprecation;      // a built-in's: what follows "is deprecated", or null
  String hooked_property;  // a hook's

  std::vector<Variable> captures;  // copied to the locals after the parameters
  std::vector<Variable> statics;
  std::vector<String> locals;  // the parameters first
  std::uint32_t temporary_count = 0;

  // One word for each parameter, which only gives errors their line; then the code; then the constants.
  std::vector<Instruction> words;
  std::vector<std::uint32_t> lines;        // one for each word before the constants
  std::vector<OperandLine> operand_lines;  // in order
  std::vector<Region> regions;

  [[nodiscard]] bool is_variadic() const { return !parameters.empty() && parameters.back().is(modifier::is_variadic); }
  // A script's variadic function has a nameless local that keeps the rest as it was passed, for traces and
  // func_get_args.
  [[nodiscard]] std::optional<std::size_t> rest_slot() const {
    return file != nullptr && is_variadic() ? std::optional(parameters.size() + captures.size()) : std::nullopt;
  }
};

struct PropertyCode : Declaration {
  TypeDeclaration type;
  Initializer default_value;
  const FunctionCode* get_hook = nullptr;
  const FunctionCode* set_hook = nullptr;
  bool is_promoted = false;
  bool is_virtual = false;  // has hooks, and none of them touches the stored value
};

struct ConstantCode : Declaration {
  TypeDeclaration type;
  Initializer value;  // an enum case's backing value, if any
  bool is_case = false;
};

struct TraitRule {
  String trait;  // may be null in an alias
  String method;
  String alias;  // may be null
  std::uint32_t modifiers = 0;
  std::vector<String> excluded;  // not empty for `insteadof`
};

struct ClassCode : Declaration {
  const CompiledFile* file = nullptr;  // null for a built-in
  std::uint32_t end_line = 0;
  String parent;  // may be null
  std::vector<String> interfaces;
  std::vector<String> traits;
  std::vector<TraitRule> trait_rules;
  std::vector<ConstantCode> constants;
  std::vector<PropertyCode> properties;
  std::vector<const FunctionCode*> methods;
  TypeMask backing_type = 0;  // an enum's
};

struct CompiledFile {
  LiteralPool literals;
  // Once it belongs to one engine: what keeps its literals alive, and its account there.
  std::vector<Value> counted_literals;
  CodeUnit* unit = nullptr;

  String path;
  bool strict_types = false;
  std::vector<SourceMessage> messages;   // each engine that loads the file replays them; an error is last
  const FunctionCode* script = nullptr;  // null after an error
  std::vector<std::unique_ptr<FunctionCode>> functions;
  std::vector<std::unique_ptr<ClassCode>> classes;
  std::vector<ConstantCode> constants;  // those with attributes
  // Declared before the script starts, in this order; a class only if its parent exists by then.
  struct Hoisted {
    const FunctionCode* function;
    const ClassCode* klass;
  };
  std::vector<Hoisted> hoisted;
  std::int64_t halt_offset = -1;
};

}  // namespace minphp
