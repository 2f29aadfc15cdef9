// Statements, but for those that jump out of others.
#include "lang/compiler/function_compiler.h"
#include "lang/compiler/node_queries.h"

namespace minphp {

void FunctionCompiler::statement(const Node* node) {
  if (node == nullptr) return;
  file_.check_nesting(*node);
  if (node->is(NodeKind::List)) {
    for (const Node* child : node->children()) statement(child);
    return;
  }
  const std::uint32_t mark = out_.top;
  out_.line = node->line;
  plain_statement(*node);
  out_.top = mark;
  if (file_.ticks > 0 && !node->is(NodeKind::Label)) out_.emit(Op::Tick, {}, Operand::number(file_.ticks));
}

void FunctionCompiler::plain_statement(const Node& node) {
  switch (node.kind) {
    case NodeKind::Echo:
      out_.emit(Op::Echo, {}, expression(*node.child(0)));
      return;
    case NodeKind::If:
      return if_statement(node);
    case NodeKind::While:
      return loop(node, node.child(1), node.child(0), nullptr, true);
    case NodeKind::DoWhile:
      return loop(node, node.child(0), node.child(1), nullptr, false);
    case NodeKind::For:
      if (node.child(0) != nullptr) {
        for (const Node* initializer : node.child(0)->children()) discard(*initializer);
      }
      return loop(node, node.child(3), node.child(1), node.child(2), true);
    case NodeKind::Foreach:
      return foreach_statement(node);
    case NodeKind::Switch:
      return switch_statement(node);
    case NodeKind::Break:
    case NodeKind::Continue:
      return break_statement(node);
    case NodeKind::Return:
      return return_statement(node.child(0));
    case NodeKind::Goto:
      return goto_statement(node);
    case NodeKind::Label:
      return out_.bind(find_label(node.text())->label);
    case NodeKind::Try:
      return try_statement(node);
    case NodeKind::Global:
      return global_statement(*node.child(0));
    case NodeKind::StaticVariable:
      return static_statement(node);
    case NodeKind::Unset:
      return unset(*node.child(0));
    case NodeKind::Declare:
      return declare_statement(node);
    case NodeKind::Use:
      for (const Node* import : node.children()) file_.import(*import);
      return;
    case NodeKind::Constants:
      return constant_statement(node);
    case NodeKind::Function:
      out_.emit(Op::DeclareFunction, {}, Operand::number(static_cast<std::int64_t>(file_.compile_function(node))));
      return;
    case NodeKind::Class:
      return class_statement(node, false);
    case NodeKind::HaltCompiler:
      fail("__HALT_COMPILER() can only be used from the outermost scope");
    default:
      return discard(node);
  }
}

void FunctionCompiler::if_statement(const Node& node) {
  const Label done = out_.label();
  for (const Node* arm : node.children()) {
    const Label next = out_.label();
    if (arm->child(0) != nullptr) branch(*arm->child(0), false, next);
    statement(arm->child(1));
    if (arm != node.children().back()) out_.emit(Op::Jump, done);
    out_.bind(next);
  }
  out_.bind(done);
}

void FunctionCompiler::count_step() {
  if (file_.options.counts_steps) out_.emit(Op::CountStep);
}

// The test stands after the body, so that a round takes one jump.
void FunctionCompiler::loop(const Node& node, const Node* body, const Node* conditions, const Node* steps,
                            bool tests_first) {
  const Label top = out_.label();
  const Label test = out_.label();
  const Scope scope{.kind = Scope::Kind::Loop, .node = &node, .exit = out_.label(), .next = out_.label()};
  if (tests_first && conditions != nullptr) out_.emit(Op::Jump, test);
  out_.bind(top);
  count_step();
  scopes_.push_back(scope);
  statement(body);
  scopes_.pop_back();
  out_.bind(scope.next);
  if (steps != nullptr) {
    for (const Node* each : steps->children()) discard(*each);
  }
  out_.bind(test);
  if (conditions != nullptr && conditions->is(NodeKind::List)) {
    for (const Node* each : conditions->children().first(conditions->children().size() - 1)) discard(*each);
    conditions = conditions->children().back();
  }
  if (conditions != nullptr) {
    branch(*conditions, true, top);
  } else {
    out_.emit(Op::Jump, top);
  }
  out_.bind(scope.exit);
}

void FunctionCompiler::foreach_statement(const Node& node) {
  const Node& subject = *node.child(0);
  const Node* key = node.child(2);
  if (key != nullptr && key->is(NodeKind::ByReference)) fail("Key element cannot be a reference");
  if (key != nullptr && key->is(NodeKind::Array)) fail("Cannot use list as key element");
  const bool binds = node.child(1)->is(NodeKind::ByReference);
  const Node& value = binds ? *node.child(1)->child(0) : *node.child(1);
  const bool by_reference = binds || (value.is(NodeKind::Array) && has_reference_items(value));

  const std::uint32_t mark = out_.top;
  if (by_reference && inlining_of(subject) != Inlining::Never) refuse_inlined_result();
  const Node& base = base_of(subject);
  const bool shares = by_reference && (is_variable(base) || is_call(base)) && !is_short_circuited(subject) &&
                      !is_variable_named(subject, "GLOBALS");
  const Operand source = shares ? reference_to(subject) : expression(subject);
  const Scope scope{
      .kind = Scope::Kind::Loop, .node = &node, .held = result_at(mark), .exit = out_.label(), .next = out_.label()};
  out_.line = subject.line;
  out_.emit(Op::IterateStart, scope.held, source, scope.next).with_mode(by_reference);

  const auto local_or_temporary = [&](const Node& target, bool is_plain) {
    const auto name = local_name(target);
    return is_plain && name ? out_.local(*name) : out_.temporary();
  };
  const Label top = out_.label();
  out_.bind(top);
  const Operand item = local_or_temporary(value, true);
  const Operand item_key = key != nullptr ? local_or_temporary(*key, item.is_local()) : Operand();
  if (key != nullptr) out_.emit(Op::IterateKey, item_key, scope.held.borrowed());
  if (item.is_temporary()) {
    if (binds) {
      assign_reference(value, {.operand = item}, Use::Discarded);
    } else {
      assign(value, {.operand = item}, Use::Discarded);
    }
  }
  if (item_key.is_temporary()) assign(*key, {.operand = item_key}, Use::Discarded);
  out_.top = mark + 1;

  count_step();
  scopes_.push_back(scope);
  statement(node.child(3));
  scopes_.pop_back();
  out_.line = node.line;
  out_.bind(scope.next);
  out_.emit(Op::IterateNext, item, scope.held.borrowed(), top).flags = by_reference ? Instruction::keeps_result : 0;
  out_.bind(scope.exit);
  out_.emit(Op::Free, {}, scope.held);
}

void FunctionCompiler::switch_statement(const Node& node) {
  const Operand subject = expression(*node.child(0));
  const Label done = out_.label();
  std::optional<Label> otherwise;
  std::vector<std::pair<const Node*, Label>> cases;
  std::vector<Label> bodies;
  for (const Node* arm : node.child(1)->children()) {
    bodies.push_back(out_.label());
    if (arm->child(0) != nullptr) {
      cases.emplace_back(arm->child(0), bodies.back());
    } else if (std::exchange(otherwise, bodies.back())) {
      file_.fail(arm->line, "Switch statements may only contain one default clause");
    }
  }
  select(subject.borrowed(), cases, false, otherwise.value_or(done));
  scopes_.push_back({.kind = Scope::Kind::Switch, .node = &node, .held = subject, .exit = done, .next = done});
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    out_.bind(bodies[i]);
    statement(node.child(1)->child(i)->child(1));
  }
  scopes_.pop_back();
  out_.bind(done);
  if (subject.is_temporary()) out_.emit(Op::Free, {}, subject);
}

void FunctionCompiler::global_statement(const Node& variable) {
  if (const auto name = plain_variable_name(variable)) {
    if (*name == "this") fail("Cannot use $this as global variable");
    if (!is_superglobal(*name)) out_.emit(Op::BindGlobal, out_.local(*name), out_.text(*name));
    return;
  }
  const std::uint32_t mark = out_.top;
  const Operand name = produce(mark, Op::Cast, expression(*variable.child(0)), {}, CastKind::String);
  const Operand shared = reference_to({.links = {{Link::Kind::Global, name.borrowed(), out_.line}}}, out_.temporary());
  const Operand place = out_.temporary();
  out_.emit(Op::VariablePlace, place, name, Operand::number(0)).with_mode(Access::Write);
  out_.emit(Op::Bind, place, {}, shared);
}

void FunctionCompiler::static_statement(const Node& node) {
  if (node.text() == "this") fail("Cannot use $this as static variable");
  for (const auto* variables : {&code_.statics, &code_.captures}) {
    for (const FunctionCode::Variable& other : *variables) {
      if (other.name == node.text()) fail("Duplicate declaration of static variable $", node.text());
    }
  }
  const Operand number = Operand::number(static_cast<std::int64_t>(code_.statics.size()));
  const Value literal = node.child(0) != nullptr ? file_.literals.keep(file_.fold(*node.child(0))) : nullptr;
  code_.statics.push_back({.name = file_.intern(node.text()), .initial = {.literal = literal}});
  const Operand variable = out_.local(node.text());
  const Label done = out_.label();
  out_.emit(Op::BindStatic, variable, number, done);
  out_.emit(Op::InitializeStatic, variable, number,
            literal.is_undefined() ? expression(*node.child(0)) : out_.constant(literal));
  out_.bind(done);
}

}  // namespace minphp
