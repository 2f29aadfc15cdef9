// How a script or a function begins and ends, and the statements that only a script can hold.
#include <algorithm>

#include "lang/compiler/function_compiler.h"
#include "lang/compiler/node_queries.h"
#include "lang/compiler/prefetching.h"

namespace minphp {
namespace {

// Whether only `declare` statements come before a statement in its file.
bool comes_first(const Node& statement, const Node& root) {
  for (const Node* each : root.children()) {
    if (each == &statement) return true;
    if (each != nullptr && !each->is(NodeKind::Declare)) break;
  }
  return false;
}

}  // namespace

void FunctionCompiler::compile_script(const Node& root) {
  body_ = &root;
  count_step();
  top_statement(root, root);
  out_.line = code_.end_line;
  out_.emit(Op::Return, {}, out_.constant(nullptr)).with_mode(file_.options.kind == SourceKind::File);
  out_.assemble(file_.heap);
}

void FunctionCompiler::top_statement(const Node& node, const Node& root) {
  file_.check_nesting(node);
  out_.line = node.line;
  switch (node.kind) {
    case NodeKind::List:
      for (std::size_t i = 0; i < node.children().size(); ++i) {
        if (const Node* child = child_fetching_ahead(node, i)) top_statement(*child, root);
      }
      return;
    case NodeKind::Namespace:
      return namespace_statement(node, root);
    case NodeKind::HaltCompiler:
      if (in_braced_namespace_) fail("__HALT_COMPILER() can only be used from the outermost scope");
      return;
    case NodeKind::Function: {
      const std::size_t number = file_.compile_function(node);
      file_.file.hoisted.push_back({file_.file.functions[number].get(), nullptr});
      break;
    }
    case NodeKind::Class:
      class_statement(node, true);
      break;
    default:
      statement(&node);
  }
  if (has_braced_namespaces_ && !in_braced_namespace_) fail("No code may exist outside of namespace {}");
}

void FunctionCompiler::namespace_statement(const Node& node, const Node& root) {
  const bool is_braced = node.child(0) != nullptr;
  if (has_namespace_ && is_braced != has_braced_namespaces_) {
    fail("Cannot mix bracketed namespace declarations with unbracketed namespace declarations");
  }
  if (in_braced_namespace_) fail("Namespace declarations cannot be nested");
  if (!has_namespace_ && !comes_first(node, root)) {
    fail("Namespace declaration statement has to be the very first statement or after any declare call in the script");
  }
  if (equals_ignoring_case(node.text(), "namespace")) fail("Cannot use '", node.text(), "' as namespace name");
  has_namespace_ = true;
  file_.enter_namespace(node.text());
  if (!is_braced) return;
  has_braced_namespaces_ = in_braced_namespace_ = true;
  top_statement(*node.child(0), root);
  in_braced_namespace_ = false;
  file_.enter_namespace({});
}

void FunctionCompiler::declare_statement(const Node& node) {
  const std::int64_t outer_ticks = file_.ticks;
  for (const Node* directive : node.child(0)->children()) {
    const Node& value = *directive->child(0);
    const std::string name = lowercase(directive->text());
    if (!value.is(NodeKind::Int) && !value.is(NodeKind::Float) && !value.is(NodeKind::String)) {
      if (name != "encoding") fail("declare(", directive->text(), ") value must be a literal");
      file_.report(SourceMessage::Kind::CompileError, node.line, "Encoding must be a literal");
      throw CompileFailure{};
    }
    const bool is_first = code_.kind == FunctionCode::Kind::Script && comes_first(node, *body_);
    if (name == "ticks") {
      file_.ticks = value.is(NodeKind::Int) ? std::min<std::int64_t>(value.integer(), INT32_MAX) : 0;
    } else if (name == "encoding") {
      file_.report(SourceMessage::Kind::CompileWarning, node.line,
                   "declare(encoding=...) ignored because Zend multibyte feature is turned off by settings");
      if (!is_first) fail("Encoding declaration pragma must be the very first statement in the script");
    } else if (name == "strict_types") {
      if (!is_first) fail("strict_types declaration must be the very first statement in the script");
      if (node.child(1) != nullptr) fail("strict_types declaration must not use block mode");
      if (!value.is(NodeKind::Int) || value.integer() > 1)
        fail("strict_types declaration must have 0 or 1 as its value");
      file_.file.strict_types = file_.file.strict_types || value.integer() == 1;
    } else {
      file_.report(SourceMessage::Kind::CompileWarning, node.line, "Unsupported declare '", directive->text(), "'");
    }
  }
  if (node.child(1) == nullptr) return;
  statement(node.child(1));
  file_.ticks = outer_ticks;
}

void FunctionCompiler::constant_statement(const Node& node) {
  if (node.attributes() != nullptr && node.children().size() > 1)
    fail("Cannot apply attributes to multiple constants at once");
  for (const Node* definition : node.children()) {
    const std::string lower = lowercase(definition->text());
    if (lower == "null" || lower == "true" || lower == "false")
      fail("Cannot redeclare constant '", definition->text(), "'");
    const Initializer value = file_.initializer(*definition->child(0), FileCompiler::Objects::Allowed);
    ConstantCode code;
    code.name = file_.declare_name(ImportKind::Constant, definition->text(), node.line);
    code.line = node.line;
    code.value = value;
    file_.add_attributes(code, node.attributes(), AttributeTarget::Constant);
    out_.emit(Op::DeclareConstant, {}, Operand::number(static_cast<std::int64_t>(file_.file.constants.size())));
    file_.file.constants.push_back(std::move(code));
  }
}

void FunctionCompiler::class_statement(const Node& node, bool is_top_level) {
  const std::size_t number = file_.compile_class(node);
  const ClassCode& code = *file_.file.classes[number];
  const bool is_hoisted = is_top_level && FileCompiler::can_be_hoisted(code);
  if (is_hoisted) file_.file.hoisted.push_back({nullptr, &code});
  out_.emit(Op::DeclareClass, {}, Operand::number(static_cast<std::int64_t>(number))).with_mode(is_hoisted);
}

void FunctionCompiler::assign_promoted_properties() {
  for (const ParameterCode& parameter : code_.parameters) {
    if (!parameter.is_promoted) continue;
    out_.line = parameter.line;
    const Operand value = out_.local(parameter.name);
    if (parameter.is(modifier::by_reference)) {
      out_.emit(Op::BindProperty, this_operand(), out_.constant(parameter.name), produce(0, Op::MakeReference, value));
    } else {
      out_.emit(Op::AssignProperty, this_operand(), out_.constant(parameter.name), value);
    }
    out_.top = 0;
  }
}

void FunctionCompiler::compile_body(const Node* body) {
  body_ = body;
  for (const ParameterCode& parameter : code_.parameters) out_.add_local(parameter.name);
  for (const FunctionCode::Variable& capture : code_.captures) out_.add_local(capture.name);
  if (code_.is_variadic()) out_.add_rest_slot();
  assign_promoted_properties();
  out_.line = code_.line;
  if (code_.is_generator) out_.emit(Op::MakeGenerator).flags = Instruction::discards_result;
  count_step();

  if (body == nullptr || body->is(NodeKind::List)) {
    statement(body);
  } else if (code_.kind == FunctionCode::Kind::Hook && !code_.parameters.empty()) {
    const Operand value = expression(*body);
    out_.emit(Op::AssignProperty, this_operand(), out_.constant(code_.hooked_property), value);
  } else if (code_.return_type.allows(type_mask::never)) {
    discard(*body);
  } else {
    return_statement(body);
  }
  final_return();
  out_.assemble(file_.heap);
}

void FunctionCompiler::compile_initializer(const Node& expression) {
  out_.emit(Op::Return, {}, this->expression(expression));
  out_.assemble(file_.heap);
}

void FunctionCompiler::final_return() {
  out_.line = code_.end_line;
  const Operand null = out_.constant(nullptr);
  const TypeDeclaration& type = code_.return_type;
  if (code_.is_generator) {
    out_.emit(Op::GeneratorReturn, {}, null);
    return;
  }
  const bool is_void = type.allows(type_mask::void_);
  if (type.is_declared() && !is_void) out_.emit(Op::CheckReturn);
  if (code_.is(modifier::by_reference)) {
    out_.emit(Op::ReturnReference, {}, null).with_mode(!is_void);
  } else {
    out_.emit(Op::Return, {}, null);
  }
}

void FunctionCompiler::check_return_statement(const Node* value) {
  const TypeDeclaration& type = code_.return_type;
  const std::string_view kind = file_.klass != nullptr ? "method" : "function";
  if (type.allows(type_mask::never)) fail("A never-returning ", kind, " must not return");
  if (type.allows(type_mask::void_)) {
    if (value == nullptr) return;
    fail("A void ", kind, " must not return a value",
         file_.fold(*value).is_null() ? " (did you mean \"return;\" instead of \"return null;\"?)" : "");
  }
  if (value != nullptr) return;
  fail("A ", kind, " with return type must return a value",
       type.allows(type_mask::null) ? " (did you mean \"return null;\" instead of \"return;\"?)" : "");
}

void FunctionCompiler::return_statement(const Node* value) {
  const bool has_type = code_.return_type.is_declared() && !code_.is_generator;
  const bool by_reference = code_.is(modifier::by_reference) && !code_.is_generator;
  if (has_type) check_return_statement(value);
  Operand result;
  if (value == nullptr) {
    result = out_.constant(nullptr);
  } else if (by_reference && (is_variable(*value) || is_call(*value))) {
    result = reference_to(*value);
  } else {
    result = expression(*value);
  }

  const bool has_cleanup = std::ranges::any_of(scopes_, [](const Scope& scope) {
    return scope.kind == Scope::Kind::Try ? scope.finally.has_value() : scope.held.is_temporary();
  });
  const bool checks_early = has_type && value != nullptr && (has_cleanup || by_reference);
  if (checks_early || (has_cleanup && !result.is_constant())) result = in_temporary(result);
  if (checks_early) out_.emit(Op::CheckReturn, {}, result);
  if (has_cleanup) result = leave_scopes(0, result);
  // A finally block can still change what is returned by reference.
  if (checks_early && has_cleanup && by_reference) out_.emit(Op::CheckReturn, {}, result);
  if (code_.is_generator) {
    out_.emit(Op::GeneratorReturn, {}, result);
  } else if (by_reference) {
    out_.emit(Op::ReturnReference, {}, result).with_mode(!code_.return_type.allows(type_mask::void_));
  } else {
    out_.emit(Op::Return, {}, result);
  }
  if (has_cleanup) reopen_scopes(0);
}

}  // namespace minphp
