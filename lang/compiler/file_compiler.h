// What the compiler knows while it works through one file.
//
// A FileCompiler holds what outlasts a function's body: the namespace and its imports, the class and the function being
// compiled, and the functions that are hoisted, that is, declared before the script starts. It checks and compiles the
// declarations itself, and leaves each body to a FunctionCompiler, which calls back for the closures and classes
// inside.
//
// An error ends the work at once, by a C++ exception. The methods are grouped below by the file that defines them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"
#include "grammar/ast.h"
#include "lang/bytecode/opcode.h"
#include "lang/compiler/attribute_targets.h"
#include "lang/compiler/compile.h"
#include "lang/compiler/literal_maker.h"

namespace minphp {

// Thrown once the error is among the file's messages. It never leaves compile().
struct CompileFailure {};

class FileCompiler {
 public:
  FileCompiler(CompiledFile& compiled, LiteralMaker& maker, const CompileOptions& given, CompileEnvironment& around)
      : file(compiled), literals(maker), options(given), environment(around) {}

  void compile_script(const Node& root, std::uint32_t last_line);

  // compile.cpp
  template <typename... Pieces>
  [[noreturn]] void fail(std::uint32_t line, const Pieces&... message) {
    fail_with(line, {message...});
  }
  [[noreturn]] void fail_with(std::uint32_t line, TextPieces message);
  template <typename... Pieces>
  void report(SourceMessage::Kind kind, std::uint32_t line, const Pieces&... message) {
    file.messages.push_back({kind, concat(message...), line});
  }
  // Each step of a recursion over the tree calls this. It fails if the native stack, the memory or the time is used up.
  [[gnu::always_inline]] void check_nesting(const Node& node) {
    const char* const frame = static_cast<const char*>(__builtin_frame_address(0));
    instruction_bytes_ += bytes_for_each_node;
    if (frame < deepest_frame_ || bytes_made() >= bytes_at_next_question_) [[unlikely]] {
      check_limits(node, frame);
    }
  }
  String intern(std::string_view text) { return literals.intern(text); }

  // names.cpp
  struct ResolvedName {
    String name;
    std::string_view fallback;  // the global name to try second, if any
  };
  void enter_namespace(std::string_view name);
  void import(const Node& import);
  // Notes a declaration, which must not clash with an import, and gives its full name.
  String declare_name(ImportKind kind, std::string_view name, std::uint32_t line);
  [[nodiscard]] static std::optional<RelativeClass> relative_class(const Node& name);
  void check_relative_class(RelativeClass relative, std::uint32_t line);
  // self, parent and static are left as they are.
  String class_name(const Node& name);
  // For places where self, parent and static are errors. `role` is as in "Cannot use "self" as class name".
  String plain_class_name(const Node& name, std::string_view role);
  ResolvedName resolve(ImportKind kind, const Node& name);
  void check_class_name(std::string_view name, std::string_view role, std::uint32_t line);
  // Whether `self` is certain here. It is not in a closure, a trait or top-level code.
  [[nodiscard]] bool scope_is_known() const;
  struct KnownFunction {
    // Whenever this file runs, the name means a function of the file or a built-in that takes nothing by reference.
    bool exists = false;
    const Node* declaration = nullptr;  // null for a built-in
    BuiltinFacts facts;                 // a built-in's
  };
  [[nodiscard]] KnownFunction known_function(const ResolvedName& name) const;
  void note_hoisted_functions(const Node& statements, std::string_view& in_namespace);

  // types.cpp
  TypeDeclaration type_of(const Node* type);
  // Whether a literal is a valid default for the type. An int becomes a float if the type needs that.
  static bool fits_default(const TypeDeclaration& type, Value& literal);

  // folding.cpp. These give undefined for what is not known yet, or would raise something.
  Value fold(const Node& expression);
  Value fold_binary(BinaryOperator operation, const Value& left, const Value& right);
  Value fold_magic_constant(const Node& constant);
  Value fold_class_name(const Node& reference);

  // initializers.cpp
  enum class Objects : bool { Refused, Allowed };
  Initializer initializer(const Node& expression, Objects objects, std::string_view trace_name = "");
  // Fails unless it is a constant expression. True if evaluating it makes objects.
  bool check_constant_expression(const Node& expression, Objects objects);

  // attributes.cpp. `also` is the second target of a promoted parameter.
  void add_attributes(Declaration& declaration, const Node* groups, AttributeTarget target,
                      std::optional<AttributeTarget> also = std::nullopt);

  // functions.cpp
  FunctionCode& add_function(FunctionCode::Kind kind, std::uint32_t line);
  // Each gives the function's number in the file.
  std::size_t compile_function(const Node& node);
  std::size_t compile_closure(const Node& node);
  // Parameters, return type and body.
  void compile_signature_and_body(const Node& node, FunctionCode& code);

  // classes.cpp
  std::size_t compile_class(const Node& node);
  [[nodiscard]] static bool can_be_hoisted(const ClassCode& code);

  CompiledFile& file;
  LiteralMaker& literals;
  const CompileOptions& options;
  CompileEnvironment& environment;
  Heap& heap = literals.heap();  // for folding

  ClassCode* klass = nullptr;
  FunctionCode* function = nullptr;
  std::string_view property;  // the one whose hooks or default are being compiled
  std::string_view current_namespace;
  std::int64_t ticks = 0;
  std::size_t tree_bytes = 0;

 private:
  static constexpr std::size_t bytes_for_each_node = 24;  // of the instructions that are made from it
  static constexpr std::size_t bytes_between_questions = std::size_t{128} << 10;

  // compile.cpp
  void check_limits(const Node& node, const char* frame);
  [[nodiscard]] std::size_t bytes_made() const { return instruction_bytes_ + literals.bytes(); }

  // names.cpp
  [[nodiscard]] std::string_view imported(ImportKind kind, std::string_view alias) const;
  String expand(const Node& name);
  String join_names(std::string_view prefix, std::string_view name);
  // A bit for each ImportKind of which this namespace has declared the name.
  std::uint8_t declared_kinds(std::string_view name);

  // types.cpp
  TypeDeclaration single_type(const Node& name);
  TypeDeclaration::Intersection intersection_type(const Node& node);
  TypeDeclaration union_type(const Node& node);

  // folding.cpp
  Value fold_constant(const Node& name);
  Value fold_array(const Node& array);
  Value fold_items(const Node& array, bool is_long);
  Value fold_class_constant(const Node& node);

  // initializers.cpp
  bool check_constant_arguments(const Node& arguments);
  void check_constant_class(const Node& reference, const Node& user);

  // attributes.cpp
  AttributeCode compile_attribute(const Node& attribute);

  // functions.cpp
  void compile_parameters(const Node& list, FunctionCode& code);
  void compile_default(const Node& node, ParameterCode& parameter, const FunctionCode& code, const Node* last_required);
  void compile_return_type(const Node& node, FunctionCode& code);
  void add_captures(const Node& node, FunctionCode& code);

  // classes.cpp
  String anonymous_class_name(const ClassCode& code);
  void compile_member(const Node& member);
  void compile_method(const Node& node);
  void compile_constant(const Node& group, const Node& definition);
  void compile_enum_case(const Node& node);
  void compile_trait_use(const Node& node);
  void check_new_constant(const Node& node);
  void check_class_attributes(ClassCode& code);
  // If the declaration has the attribute: an error, now or, under #[DelayedTargetValidation], when that is
  // instantiated.
  void refuse_attribute(Declaration& declaration, std::string_view name, const std::string& message);

  // properties.cpp
  void compile_property(const Node& group, const Node& definition);
  void promote_parameter(const Node& node, const ParameterCode& parameter, const FunctionCode& constructor);
  void check_property(PropertyCode& code, const Node* hooks);
  void compile_hooks(PropertyCode& code, const Node& hooks, const Node* type);
  void compile_hook(PropertyCode& code, const Node& hook, const Node* type);

  // magic_methods.cpp
  void check_magic_method(const FunctionCode& method);

  CaselessMap<std::string_view> class_imports_;
  CaselessMap<std::string_view> function_imports_;
  NameMap<std::string_view> constant_imports_;
  // Only an import asks for these, and imports mostly come first, so they enter the map only then.
  std::vector<std::pair<std::string_view, ImportKind>> new_declarations_;
  CaselessMap<std::uint8_t> declared_names_;
  std::string joined_name_;
  CaselessMap<const Node*> hoisted_functions_;
  // The members of the class being compiled, as numbers from 1.
  struct MemberNames {
    CaselessMap<bool> methods;
    NameMap<bool> properties;
    NameMap<std::size_t> constants;
  };
  MemberNames members_;
  std::map<const Node*, Value> long_arrays_;  // what fold() has made of each

  // The environment has said that the native stack reaches as far as this. At first it lies above any frame.
  const char* deepest_frame_ = reinterpret_cast<const char*>(UINTPTR_MAX);
  std::size_t instruction_bytes_ = 0;
  std::size_t bytes_at_next_question_ = literals.bytes() + bytes_between_questions;
};

}  // namespace minphp
