// The declarations of functions and closures: parameters, return types and captured variables.
#include <algorithm>

#include "lang/compiler/file_compiler.h"
#include "lang/compiler/function_compiler.h"
#include "lang/compiler/node_queries.h"

namespace minphp {
namespace {

// The variables that an arrow function names, and so captures.
void collect_variables(FileCompiler& compiler, const Node& node, NameMap<bool>& names) {
  compiler.check_nesting(node);
  if (node.is(NodeKind::Capture)) return names.set(node.text(), true);
  if (const auto name = local_name(node)) {
    names.set(*name, true);
  } else if (node.is(NodeKind::Closure) || node.is(NodeKind::ArrowFunction)) {
    const Node* part = node.child(node.is(NodeKind::Closure) ? 1 : 2);
    if (part != nullptr) collect_variables(compiler, *part, names);
  } else if (!node.is(NodeKind::Class)) {
    for (const Node* child : node.children()) {
      if (child != nullptr) collect_variables(compiler, *child, names);
    }
  }
}

bool can_hold_generator(const TypeDeclaration& type) {
  if (type.allows(type_mask::object)) return true;
  return std::ranges::any_of(type.classes, [](const TypeDeclaration::Intersection& names) {
    return std::ranges::any_of(names, [](const String& name) {
      return equals_ignoring_case(name, "Generator") || equals_ignoring_case(name, "Iterator") ||
             equals_ignoring_case(name, "Traversable");
    });
  });
}

constexpr std::uint32_t promoting_modifiers =
    modifier::visibility | modifier::set_visibility | modifier::is_readonly | modifier::is_final;

}  // namespace

FunctionCode& FileCompiler::add_function(FunctionCode::Kind kind, std::uint32_t line) {
  FunctionCode& code = *file.functions.emplace_back(std::make_unique<FunctionCode>());
  code.kind = kind;
  code.file = &file;
  code.line = code.end_line = line;
  return code;
}

void FileCompiler::compile_default(const Node& node, ParameterCode& parameter, const FunctionCode& code,
                                   const Node* last_required) {
  parameter.default_value = initializer(*node.child(1), Objects::Allowed);
  Value& literal = parameter.default_value.literal;
  const bool is_method = klass != nullptr && code.kind != FunctionCode::Kind::Closure;
  const auto name = [&] { return is_method ? concat(klass->name.c_str(), "::", code.name) : concat(code.name); };
  TypeDeclaration& type = parameter.type;
  const bool becomes_nullable =
      literal.is_null() && type.is_declared() && !type.allows(type_mask::null) && !parameter.is_promoted;
  if (becomes_nullable) {
    report(SourceMessage::Kind::Deprecated, node.line, name(), "(): Implicitly marking parameter $", parameter.name,
           " as nullable is deprecated, the explicit nullable type must be used instead");
    type.mask |= type_mask::null;
  }
  if (!fits_default(type, literal)) {
    fail(node.line, "Cannot use ", literal_type_name(literal), " as default value for parameter $", parameter.name,
         " of type ", type.to_string());
  }
  if (last_required != nullptr) {
    if (!becomes_nullable) {
      report(SourceMessage::Kind::Deprecated, node.line, name(), "(): Optional parameter $", parameter.name,
             " declared before required parameter $", last_required->text(),
             " is implicitly treated as a required parameter");
    }
    parameter.default_value = {};
  }
}

void FileCompiler::compile_parameters(const Node& list, FunctionCode& code) {
  for (std::size_t i = 0; i < list.children().size(); ++i) {
    const Node& node = *list.child(i);
    if (node.child(1) == nullptr && (node.flags & modifier::is_variadic) == 0) code.required_count = i + 1;
  }
  code.parameters.reserve(list.children().size());
  LocalNumbers names(literals);
  for (const Node* node : list.children()) {
    if (is_superglobal(node->text())) fail(node->line, "Cannot re-assign auto-global variable ", node->text());
    const std::uint32_t number = names.number_of(node->text());
    if (number != code.parameters.size()) fail(node->line, "Redefinition of parameter $", node->text());
    if (node->text() == "this") fail(node->line, "Cannot use $this as parameter");
    if (code.is_variadic()) fail(node->line, "Only the last parameter can be variadic");

    ParameterCode parameter;
    parameter.name = names.name_of(number);
    parameter.modifiers = node->flags & (modifier::by_reference | modifier::is_variadic);
    parameter.line = node->line;
    parameter.is_promoted = (node->flags & promoting_modifiers) != 0 || node->child(2) != nullptr;
    parameter.type = type_of(node->child(0));
    if (parameter.type.allows(type_mask::void_ | type_mask::never)) {
      fail(node->line, parameter.type.to_string(), " cannot be used as a parameter type");
    }
    if (node->child(1) != nullptr) {
      if (parameter.is(modifier::is_variadic)) fail(node->line, "Variadic parameter cannot have a default value");
      const bool is_required = code.parameters.size() < code.required_count;
      compile_default(*node, parameter, code, is_required ? list.child(code.required_count - 1) : nullptr);
    }
    add_attributes(parameter, node->attributes(), AttributeTarget::Parameter,
                   parameter.is_promoted ? AttributeTarget::Property : AttributeTarget::Parameter);
    if (parameter.is_promoted) promote_parameter(*node, parameter, code);
    code.parameters.push_back(std::move(parameter));
  }
}

void FileCompiler::compile_return_type(const Node& node, FunctionCode& code) {
  if (node.child(3) != nullptr) {
    code.return_type = type_of(node.child(3));
  } else if (code.kind == FunctionCode::Kind::Method && equals_ignoring_case(code.name, "__toString")) {
    code.return_type.mask = type_mask::string;
  }
  const TypeDeclaration& type = code.return_type;
  if (code.is(modifier::by_reference) && type.allows(type_mask::void_)) {
    const std::string owner = code.kind == FunctionCode::Kind::Method ? concat(klass->name.c_str(), "::") : "";
    report(SourceMessage::Kind::Deprecated, code.line, owner, code.name,
           "(): Returning by reference from a void function is deprecated");
  }
  if (code.is_generator && type.is_declared() && !can_hold_generator(type)) {
    fail(code.line, "Generator return type must be a supertype of Generator, ", type.to_string(), " given");
  }
  if (code.kind != FunctionCode::Kind::Hook && code.find_attribute("NoDiscard") != nullptr &&
      type.allows(type_mask::void_ | type_mask::never)) {
    fail(code.line, type.allows(type_mask::void_) ? "A void " : "A never returning ",
         klass != nullptr ? "method" : "function",
         " does not return a value, but #[\\NoDiscard] requires a return value");
  }
}

void FileCompiler::add_captures(const Node& node, FunctionCode& code) {
  const auto is_parameter = [&](std::string_view name) {
    return std::ranges::any_of(code.parameters, [&](const ParameterCode& each) { return each.name == name; });
  };
  NameMap<bool> names;
  if (node.is(NodeKind::ArrowFunction)) {
    collect_variables(*this, *node.child(2), names);
    for (const auto& entry : names) {
      if (!is_parameter(entry.name)) code.captures.push_back({intern(entry.name)});
    }
  } else if (node.child(1) != nullptr) {
    for (const Node* capture : node.child(1)->children()) {
      const std::string_view name = capture->text();
      if (name == "this") fail(capture->line, "Cannot use $this as lexical variable");
      if (is_superglobal(name)) fail(capture->line, "Cannot use auto-global as lexical variable");
      if (names.find(name)) fail(capture->line, "Cannot use variable $", name, " twice");
      if (is_parameter(name)) fail(capture->line, "Cannot use lexical variable $", name, " as a parameter name");
      names.set(name, true);
      code.captures.push_back({intern(name), capture->flags != 0});
    }
  }
  constexpr std::size_t most_captures = 1000;
  if (code.captures.size() > most_captures) fail(node.line, "A closure cannot use more than 1000 variables");
}

void FileCompiler::compile_signature_and_body(const Node& node, FunctionCode& code) {
  FunctionCode* const outer = std::exchange(function, &code);
  code.end_line = node.end_line();
  code.modifiers |= node.flags;
  if (!node.doc_comment().empty()) code.doc_comment = intern(node.doc_comment());
  const bool is_member = code.kind == FunctionCode::Kind::Method || code.kind == FunctionCode::Kind::Hook;
  add_attributes(code, node.attributes(), is_member ? AttributeTarget::Method : AttributeTarget::Function);
  code.is_generator = node.child(2) != nullptr && node.child(2)->holds_yield;
  if (node.child(0) != nullptr) compile_parameters(*node.child(0), code);
  compile_return_type(node, code);
  if (code.kind == FunctionCode::Kind::Closure) add_captures(node, code);
  FunctionCompiler(*this, code).compile_body(node.child(2));
  function = outer;
}

std::size_t FileCompiler::compile_function(const Node& node) {
  const std::size_t number = file.functions.size();
  FunctionCode& code = add_function(FunctionCode::Kind::Function, node.line);
  code.name = declare_name(ImportKind::Function, node.text(), node.line);
  if (equals_ignoring_case(code.name, "__autoload")) {
    fail(node.line, "__autoload() is no longer supported, use spl_autoload_register() instead");
  }
  if (equals_ignoring_case(node.text(), "assert")) {
    fail(node.line, "Defining a custom assert() function is not allowed, as the function has special semantics");
  }
  ClassCode* const outer_class = std::exchange(klass, nullptr);
  const std::string_view outer_property = std::exchange(property, {});
  compile_signature_and_body(node, code);
  klass = outer_class;
  property = outer_property;
  return number;
}

std::size_t FileCompiler::compile_closure(const Node& node) {
  std::string place(file.path.view());
  if (function->kind == FunctionCode::Kind::Closure) {
    place = function->name.view();
  } else if (function->kind == FunctionCode::Kind::Function) {
    place = concat(function->name, "()");
  } else if (function->kind != FunctionCode::Kind::Script && klass != nullptr) {
    place = concat(klass->name.c_str(), "::", function->name, "()");
  }
  const std::size_t number = file.functions.size();
  FunctionCode& code = add_function(FunctionCode::Kind::Closure, node.line);
  code.name = intern(concat("{closure:", place, ":", node.line, "}"));
  code.modifiers = modifier::is_public;
  const std::string_view outer_property = std::exchange(property, {});
  compile_signature_and_body(node, code);
  property = outer_property;
  return number;
}

}  // namespace minphp
