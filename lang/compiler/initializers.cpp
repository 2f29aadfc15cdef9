// Constant expressions: what may stand in one, and the code of one that cannot be folded.
#include <algorithm>

#include "grammar/source_printer.h"
#include "lang/compiler/file_compiler.h"
#include "lang/compiler/function_compiler.h"

namespace minphp {
namespace {

constexpr std::string_view invalid_operation = "Constant expression contains invalid operations";

// Reflection shows an expression with its names resolved, and with a closure's name in place of its code.
// Its closures are among the file's functions from `first_function` on.
void respell(FileCompiler& file, const Node& node, std::size_t first_function, Respellings& texts) {
  file.check_nesting(node);
  if (node.is(NodeKind::Closure)) {
    const auto functions = std::span(file.file.functions).subspan(first_function);
    const auto closure = std::ranges::find_if(functions, [&](const auto& code) {
      return code->kind == FunctionCode::Kind::Closure && code->line == node.line;
    });
    if (closure != functions.end()) texts[&node] = concat("Closure(", (*closure)->name, ")");
    return;
  }
  for (const Node* child : node.children()) {
    if (child == nullptr) continue;
    if (!child->is(NodeKind::Name)) {
      respell(file, *child, first_function, texts);
    } else if (node.is(NodeKind::Constant)) {
      const Value known = file.fold(node);
      if (known.is_int()) texts[&node] = concat(known.as_int());
      if (!known.is_int() && !known.is_bool() && !known.is_null())
        texts[&node] = file.resolve(ImportKind::Constant, *child).name;
    } else if (node.is(NodeKind::Call)) {
      const FileCompiler::ResolvedName function = file.resolve(ImportKind::Function, *child);
      texts[child] = concat(child->flags_as<NameKind>() == NameKind::Plain ? "" : "\\", function.name);
    } else if (!FileCompiler::relative_class(*child)) {
      const String name = file.class_name(*child);
      if (!node.is(NodeKind::ClassConstant) || name != child->text()) texts[child] = concat("\\", name);
    }
  }
}

}  // namespace

void FileCompiler::check_constant_class(const Node& reference, const Node& user) {
  const bool is_constant = user.is(NodeKind::ClassConstant);
  if (reference.is(NodeKind::Class)) fail(user.line, "Cannot use anonymous class in constant expression");
  if (!reference.is(NodeKind::Name) && fold(reference).is_undefined()) {
    fail(user.line, is_constant ? "Dynamic class names are not allowed in compile-time class constant references"
                                : "Cannot use dynamic class name in constant expression");
  }
  if (relative_class(reference) == RelativeClass::Static) {
    fail(user.line, is_constant ? "\"static::\"" : "\"static\"", " is not allowed in compile-time constants");
  }
}

bool FileCompiler::check_constant_arguments(const Node& arguments) {
  if (arguments.is(NodeKind::CallablePlaceholder)) fail(arguments.line, "Cannot create Closure for new expression");
  for (const Node* argument : arguments.children()) {
    if (argument->is(NodeKind::Spread)) {
      fail(argument->line, "Argument unpacking in constant expressions is not supported");
    }
    check_constant_expression(argument->is(NodeKind::NamedArgument) ? *argument->child(0) : *argument,
                              Objects::Allowed);
  }
  return true;
}

bool FileCompiler::check_constant_expression(const Node& node, Objects objects) {
  check_nesting(node);
  bool makes_objects = false;
  switch (node.kind) {
    case NodeKind::Int:
    case NodeKind::Float:
    case NodeKind::String:
    case NodeKind::MagicConstant:
    case NodeKind::Constant:
      return false;
    case NodeKind::ClassConstant:
      check_constant_class(*node.child(0), node);
      return check_constant_expression(*node.child(1), objects);
    case NodeKind::ClassName:
      if (!node.child(0)->is(NodeKind::Name)) {
        fail(node.line, "(expression)::class cannot be used in constant expressions");
      }
      if (relative_class(*node.child(0)) == RelativeClass::Static) {
        fail(node.line, "static::class cannot be used for compile-time class name resolution");
      }
      return false;
    case NodeKind::New:
      if (objects == Objects::Refused) fail(node.line, "New expressions are not supported in this context");
      check_constant_class(*node.child(0), node);
      return check_constant_arguments(*node.child(1));
    case NodeKind::Closure:
      if ((node.flags & modifier::is_static) == 0) fail(node.line, "Closures in constant expressions must be static");
      if (node.child(1) != nullptr) fail(node.line, "Cannot use(...) variables in constant expression");
      return true;
    case NodeKind::Call:
      if (!node.child(1)->is(NodeKind::CallablePlaceholder)) fail(node.line, invalid_operation);
      if (!node.child(0)->is(NodeKind::Name) && !node.child(0)->is(NodeKind::String)) {
        const bool is_literal = node.child(0)->is(NodeKind::Int) || node.child(0)->is(NodeKind::Float);
        fail(node.line,
             is_literal ? "Illegal function name" : "Cannot use dynamic function name in constant expression");
      }
      return true;
    case NodeKind::StaticCall:
      if (!node.child(2)->is(NodeKind::CallablePlaceholder)) fail(node.line, invalid_operation);
      check_constant_class(*node.child(0), node);
      if (!node.child(1)->is(NodeKind::String)) {
        fail(node.line, "Cannot use dynamic method name in constant expression");
      }
      return true;
    case NodeKind::Cast:
      makes_objects = node.flags_as<CastKind>() == CastKind::Object;
      if (makes_objects && objects == Objects::Refused)
        fail(node.line, "Object casts are not supported in this context");
      break;
    case NodeKind::Conditional:
    case NodeKind::Coalesce:
    case NodeKind::And:
    case NodeKind::Or:
    case NodeKind::Binary:
    case NodeKind::Unary:
    case NodeKind::Array:
    case NodeKind::ArrayItem:
    case NodeKind::Spread:
    case NodeKind::Element:
    case NodeKind::Property:
    case NodeKind::NullsafeProperty:
      break;
    default:
      fail(node.line, invalid_operation);
  }
  for (const Node* child : node.children()) {
    makes_objects = (child != nullptr && check_constant_expression(*child, objects)) || makes_objects;
  }
  return makes_objects;
}

Initializer FileCompiler::initializer(const Node& expression, Objects objects, std::string_view trace_name) {
  Initializer result{.literal = literals.keep(fold(expression))};
  if (expression.is(NodeKind::Constant) && result.literal.type() > Type::True) {
    result.constant_name = resolve(ImportKind::Constant, *expression.child(0)).name;
  } else if (expression.is(NodeKind::ClassConstant) && expression.child(0)->is(NodeKind::Name) &&
             expression.child(1)->is(NodeKind::String)) {
    result.constant_name = intern(concat(class_name(*expression.child(0)), "::", expression.child(1)->text()));
  }
  result.source = result.constant_name;
  if (!result.literal.is_undefined()) return result;

  result.makes_objects = check_constant_expression(expression, objects);
  if (expression.is(NodeKind::Constant)) {
    result.constant_name = resolve(ImportKind::Constant, *expression.child(0)).name;
  }
  const std::size_t first_function = file.functions.size();
  FunctionCode& code = add_function(FunctionCode::Kind::Initializer, expression.line);
  code.name = intern(expression.is(NodeKind::Constant) ? "" : trace_name);
  FunctionCompiler(*this, code).compile_initializer(expression);
  result.code = &code;
  Respellings texts;
  respell(*this, expression, first_function, texts);
  result.source = intern(to_source(expression, texts));
  return result;
}

}  // namespace minphp
