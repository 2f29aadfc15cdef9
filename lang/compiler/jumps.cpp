// try, and the jumps that leave other statements: break, continue and goto.
//
// A try with a finally block has two temporaries. The first says how the block was entered: from a place to come back
// to, or by a failure to pass on. The second keeps the value of a `return` meanwhile.
#include <algorithm>

#include "lang/compiler/function_compiler.h"

namespace minphp {
namespace {

Operand after(Operand temporary, int distance) { return {Operand::Kind::Temporary, temporary.index + distance}; }

}  // namespace

void FunctionCompiler::close_ranges(Scope& scope) {
  if (scope.kind == Scope::Kind::Finally) out_.add_region(Region::Kind::InFinally, scope.start, scope.exit, scope.held);
  if (scope.catches) out_.add_region(Region::Kind::Catch, scope.start, *scope.catches, scope.held);
  if (scope.finally) out_.add_region(Region::Kind::Finally, scope.start, *scope.finally, scope.held);
  scope.start = out_.position();
}

void FunctionCompiler::catch_clause(const Node& clause, Operand exception, Label done) {
  out_.line = clause.line;
  const Label body = out_.label();
  const Label next = out_.label();
  for (const Node* name : clause.child(0)->children()) {
    if (FileCompiler::relative_class(*name)) fail("Bad class name in the catch statement");
    out_.emit(Op::JumpIfInstance, body, exception.borrowed(), out_.constant(file_.class_name(*name)));
  }
  out_.emit(Op::Jump, next);
  out_.bind(body);
  if (const Node* variable = clause.child(1)) {
    if (variable->text() == "this") fail("Cannot re-assign $this");
    out_.emit(Op::Catch, out_.local(variable->text()), {}, exception);
  } else {
    out_.emit(Op::Free, {}, exception);
  }
  statement(clause.child(2));
  out_.emit(Op::Jump, done);
  out_.bind(next);
}

void FunctionCompiler::try_statement(const Node& node) {
  const std::span<Node* const> clauses = node.child(1)->children();
  const Node* finally = node.child(2);
  if (clauses.empty() && finally == nullptr) fail("Cannot use try without catch or finally");
  const Operand state = out_.temporary();
  if (finally != nullptr) out_.temporary();
  const Label done = out_.label();
  scopes_.push_back({.kind = Scope::Kind::Try, .node = &node, .held = state, .start = out_.position()});
  if (!clauses.empty()) scopes_.back().catches = out_.label();
  if (finally != nullptr) scopes_.back().finally = out_.label();

  statement(node.child(0));
  if (!clauses.empty()) {
    close_ranges(scopes_.back());
    out_.emit(Op::Jump, done);
    out_.bind(*std::exchange(scopes_.back().catches, std::nullopt));
    for (const Node* clause : clauses) catch_clause(*clause, state, done);
    out_.emit(Op::Throw, {}, state);
  }
  close_ranges(scopes_.back());
  const std::optional<Label> block = scopes_.back().finally;
  scopes_.pop_back();
  out_.bind(done);
  if (!block) return;

  const Label end = out_.label();
  out_.line = finally->line;
  out_.emit(Op::CallFinally, *block, state);
  out_.emit(Op::Jump, end);
  out_.bind(*block);
  scopes_.push_back(
      {.kind = Scope::Kind::Finally, .node = finally, .held = state, .exit = end, .start = out_.position()});
  statement(finally);
  close_ranges(scopes_.back());
  scopes_.pop_back();
  out_.emit(Op::EndFinally, {}, state);
  out_.bind(end);
}

// What runs after a try has been left must not be guarded by it, so its range ends and reopen_scopes starts another.
Operand FunctionCompiler::leave_scopes(std::size_t depth, Operand result) {
  for (std::size_t i = scopes_.size(); i-- > depth;) {
    Scope& scope = scopes_[i];
    close_ranges(scope);
    if (scope.kind == Scope::Kind::Finally) {
      if (!result.is_present()) fail("jump out of a finally block is disallowed");
      out_.emit(Op::Free, {}, scope.held);
      out_.emit(Op::Free, {}, after(scope.held, 1));
    } else if (scope.finally) {
      if (result.is_temporary()) {
        out_.emit(Op::Move, after(scope.held, 1), result);
        result = after(scope.held, 1);
      }
      out_.emit(Op::CallFinally, *scope.finally, scope.held);
    } else if (scope.kind != Scope::Kind::Try && scope.held.is_temporary()) {
      out_.emit(Op::Free, {}, scope.held);
    }
  }
  return result;
}

void FunctionCompiler::reopen_scopes(std::size_t depth) {
  for (Scope& scope : std::span(scopes_).subspan(depth)) scope.start = out_.position();
}

void FunctionCompiler::break_statement(const Node& node) {
  const std::string_view word = node.is(NodeKind::Break) ? "break" : "continue";
  std::int64_t levels = 1;
  if (const Node* operand = node.child(0)) {
    if (!operand->is(NodeKind::Int) && !operand->is(NodeKind::Float) && !operand->is(NodeKind::String)) {
      fail("'", word, "' operator with non-integer operand is no longer supported");
    }
    if (!operand->is(NodeKind::Int) || operand->integer() < 1)
      fail("'", word, "' operator accepts only positive integers");
    levels = operand->integer();
  }
  std::vector<std::size_t> loops;
  for (std::size_t i = scopes_.size(); i-- > 0;) {
    if (scopes_[i].kind <= Scope::Kind::Switch) loops.push_back(i);
  }
  if (loops.empty()) fail("'", word, "' not in the 'loop' or 'switch' context");
  if (std::cmp_greater(levels, loops.size())) fail("Cannot '", word, "' ", levels, " levels");
  const std::size_t depth = loops[levels - 1];
  if (node.is(NodeKind::Continue) && scopes_[depth].kind == Scope::Kind::Switch) {
    const std::string count = levels == 1 ? "" : concat(" ", levels);
    file_.report(
        SourceMessage::Kind::CompileWarning, node.line, "\"continue", count,
        "\" targeting switch is equivalent to \"break", count, "\"",
        std::cmp_less(levels, loops.size()) ? concat(". Did you mean to use \"continue ", levels + 1, "\"?") : "");
  }
  leave_scopes(depth + 1);
  out_.emit(Op::Jump, node.is(NodeKind::Break) ? scopes_[depth].exit : scopes_[depth].next);
  reopen_scopes(depth + 1);
}

void FunctionCompiler::collect_labels(const Node* node, std::vector<const Node*>& enclosing) {
  if (node == nullptr ||
      (!node->is(NodeKind::List) && (node->kind < NodeKind::If || node->kind > NodeKind::Namespace))) {
    return;
  }
  file_.check_nesting(*node);
  if (node->is(NodeKind::Label)) {
    if (find_label(node->text()) != nullptr) file_.fail(node->line, "Label '", node->text(), "' already defined");
    labels_->push_back({node, out_.label(), enclosing});
    label_numbers_.set(node->text(), labels_->size());
    return;
  }
  const bool encloses = (node->kind >= NodeKind::While && node->kind <= NodeKind::Switch) || node->is(NodeKind::Try);
  for (const Node* child : node->children()) {
    if (encloses) enclosing.push_back(node->is(NodeKind::Try) && child == node->child(2) ? child : node);
    collect_labels(child, enclosing);
    if (encloses) enclosing.pop_back();
  }
}

const FunctionCompiler::GotoLabel* FunctionCompiler::find_label(std::string_view name) {
  if (!labels_) {
    labels_.emplace();
    std::vector<const Node*> enclosing;
    collect_labels(body_, enclosing);
  }
  const std::size_t number = label_numbers_.find(name);
  return number == 0 ? nullptr : &(*labels_)[number - 1];
}

void FunctionCompiler::goto_statement(const Node& node) {
  const GotoLabel* target = find_label(node.text());
  if (target == nullptr) fail("'goto' to undefined label '", node.text(), "'");
  const std::vector<const Node*>& enclosing = target->enclosing;
  std::size_t shared = 0;
  while (shared < scopes_.size() && shared < enclosing.size() && scopes_[shared].node == enclosing[shared]) ++shared;
  for (const Node* entered : std::span(enclosing).subspan(shared)) {
    if (entered->is(NodeKind::List)) fail("jump into a finally block is disallowed");
    if (!entered->is(NodeKind::Try)) fail("'goto' into loop or switch statement is disallowed");
  }
  count_step();
  leave_scopes(shared);
  out_.emit(Op::Jump, target->label);
  reopen_scopes(shared);
}

}  // namespace minphp
