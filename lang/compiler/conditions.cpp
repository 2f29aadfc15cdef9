// Conditions, and the expressions that choose between others.
//
// A condition is compiled into jumps and makes no bool: `$a < $b && $c` is a JumpIfLess and a JumpIf. Each function
// here takes the truth `when` on which to jump, so `!` costs nothing. Only where a bool is wanted does truth() make
// one.
#include <algorithm>

#include "lang/compiler/function_compiler.h"
#include "lang/compiler/node_queries.h"
#include "lang/values/numbers.h"
#include "lang/values/truth.h"

namespace minphp {
namespace {

constexpr TypeMask not_null = type_mask::mixed & ~type_mask::null;

// The operator that gives the same answer when its operands change places.
BinaryOperator mirrored(BinaryOperator operation) {
  switch (operation) {
    case BinaryOperator::Less:
      return BinaryOperator::Greater;
    case BinaryOperator::LessOrEqual:
      return BinaryOperator::GreaterOrEqual;
    case BinaryOperator::Greater:
      return BinaryOperator::Less;
    case BinaryOperator::GreaterOrEqual:
      return BinaryOperator::LessOrEqual;
    default:
      return operation;
  }
}

std::uint8_t mode_for(bool when) { return when ? 0 : jump_mode::negated; }

}  // namespace

void FunctionCompiler::jump_if_type(Operand value, TypeMask types, bool when, Label target, bool quiet) {
  if (value.is_constant()) {
    if (((type_mask::of(out_.value_of(value).type()) & types) != 0) == when) out_.emit(Op::Jump, target);
    return;
  }
  out_.emit(Op::JumpIfType, target, value, Operand::number(types))
      .with_mode(mode_for(when) | (quiet ? jump_mode::quiet : 0));
}

void FunctionCompiler::branch_on_value(Operand value, bool when, Label target) {
  if (!value.is_constant()) {
    out_.emit(Op::JumpIf, target, value).with_mode(mode_for(when));
  } else if (is_truthy(out_.value_of(value)) == when) {
    out_.emit(Op::Jump, target);
  }
}

void FunctionCompiler::branch_on_comparison(BinaryOperator operation, Operand left, Operand right, bool when,
                                            Label target) {
  if (operation == BinaryOperator::NotIdentical || operation == BinaryOperator::NotEqual) {
    operation = operation == BinaryOperator::NotEqual ? BinaryOperator::Equal : BinaryOperator::Identical;
    when = !when;
  }
  if (left.is_constant() && right.is_constant()) left = in_temporary(left);
  if (left.is_constant() || (operation >= BinaryOperator::Greater && !right.is_constant())) {
    std::swap(left, right);
    operation = mirrored(operation);
  }
  if (operation == BinaryOperator::Identical && right.is_constant() && out_.value_of(right).type() <= Type::True) {
    return jump_if_type(left, type_mask::of(out_.value_of(right).type()), when, target);
  }
  out_.emit(*find_op(OpFamily::Comparison, operation, right.is_constant()), target, left, right)
      .with_mode(mode_for(when));
}

// For isset(), and for the opposite of empty().
void FunctionCompiler::branch_on_presence(const Node& node, bool when, Label target) {
  const Node& operand = *node.child(0);
  const bool truthy = node.is(NodeKind::Empty);
  if (!is_variable(operand)) {
    if (truthy) return branch(operand, when, target);
    fail("Cannot use isset() on the result of an expression (you can use \"null !== expression\" instead)");
  }
  if (is_variable_named(operand, "this")) {
    code_.uses_this = true;
    return jump_if_type({Operand::Kind::This, 0}, type_mask::object, when, target, true);
  }
  const std::uint32_t mark = out_.top;
  Chain chain = when ? out_.label() : target;
  const Path path = path_of(operand, Access::Quiet, chain);
  if (!path.links.empty() && path.links.back().kind <= Link::Kind::Property) {
    const Link& last = path.links.back();
    const Operand container = container_of(path, Access::Quiet);
    out_.emit(last.kind == Link::Kind::Element ? Op::JumpIfElement : Op::JumpIfProperty, target,
              container.is_constant() ? in_temporary(container) : container, last.key)
        .with_mode(mode_for(when) | (truthy ? jump_mode::truthy : 0));
  } else {
    const Operand value = path.links.empty() ? path.base : fetch(path, Access::Quiet, out_.temporary());
    if (truthy) {
      out_.emit(Op::JumpIf, target, value).with_mode(mode_for(when) | jump_mode::quiet);
    } else {
      jump_if_type(value, not_null, when, target, true);
    }
  }
  if (when) out_.bind(*chain);
  out_.top = mark;
}

void FunctionCompiler::branch(const Node& condition, bool when, Label target) {
  file_.check_nesting(condition);
  const std::uint32_t mark = out_.top;
  out_.line = condition.line;
  if (condition.is(NodeKind::And) || condition.is(NodeKind::Or)) {
    std::vector<const Node*> terms;
    const Node* first = &condition;
    for (; first->kind == condition.kind; first = first->child(0)) terms.push_back(first->child(1));
    terms.push_back(first);
    const bool decisive = condition.is(NodeKind::Or);
    const Label skip = out_.label();
    // What follows `false &&` or `true ||` is not compiled, so that its errors do not count.
    const auto decides = [&](const Node& term) {
      const Value folded = term.is(NodeKind::Constant) ? file_.fold(term) : Value();
      return decisive ? folded.is_true() : folded.is_false();
    };
    for (; terms.size() > 1 && !decides(*terms.back()); terms.pop_back())
      branch(*terms.back(), decisive, decisive == when ? target : skip);
    branch(*terms.back(), when, target);
    out_.bind(skip);
  } else if (condition.is(NodeKind::Unary) && condition.flags_as<UnaryOperator>() == UnaryOperator::Not) {
    branch(*condition.child(0), !when, target);
  } else if (condition.is(NodeKind::Isset) || condition.is(NodeKind::Empty)) {
    branch_on_presence(condition, when == condition.is(NodeKind::Isset), target);
  } else if (is_comparison(condition)) {
    const Operand left = expression(*condition.child(0));
    branch_on_comparison(condition.flags_as<BinaryOperator>(), left, expression(*condition.child(1)), when, target);
  } else if (condition.is(NodeKind::InstanceOf)) {
    const Operand object = expression(*condition.child(0));
    if (object.is_constant()) return branch_on_value(out_.constant(false), when, target);
    const Operand klass = class_reference(*condition.child(1), nullptr, false);
    out_.emit(Op::JumpIfInstance, target, object, klass).with_mode(mode_for(when));
  } else {
    branch_on_value(expression(condition), when, target);
  }
  out_.top = mark;
}

Operand FunctionCompiler::truth(const Node& condition) {
  const Label otherwise = out_.label();
  const Label done = out_.label();
  branch(condition, false, otherwise);
  const Operand result = produce(out_.top, Op::Copy, out_.constant(true));
  out_.emit(Op::Jump, done);
  out_.bind(otherwise);
  out_.emit(Op::Copy, result, out_.constant(false));
  out_.bind(done);
  return result;
}

Operand FunctionCompiler::conditional(const Node& node) {
  const Node& condition = *node.child(0);
  const bool is_short = node.child(1) == nullptr;
  if (condition.is(NodeKind::Conditional) && !condition.parenthesized) {
    if (condition.child(1) == nullptr && !is_short) {
      fail("Unparenthesized `a ?: b ? c : d` is not supported. Use either `(a ?: b) ? c : d` or `a ?: (b ? c : d)`");
    }
    if (condition.child(1) != nullptr) {
      fail(is_short ? "Unparenthesized `a ? b : c ?: d` is not supported. "
                      "Use either `(a ? b : c) ?: d` or `a ? b : (c ?: d)`"
                    : "Unparenthesized `a ? b : c ? d : e` is not supported. "
                      "Use either `(a ? b : c) ? d : e` or `a ? b : (c ? d : e)`");
    }
  }
  const std::uint32_t mark = out_.top;
  const auto evaluate = [&](const Node& arm) {
    out_.top = mark;
    const Operand value = expression(arm);
    copy_to(result_at(mark), value);
  };
  const Label done = out_.label();
  if (is_short) {
    evaluate(condition);
    branch_on_value(result_at(mark).borrowed(), true, done);
    out_.emit(Op::Free, {}, result_at(mark));
  } else {
    const Label otherwise = out_.label();
    branch(condition, false, otherwise);
    evaluate(*node.child(1));
    out_.emit(Op::Jump, done);
    out_.bind(otherwise);
  }
  evaluate(*node.child(2));
  out_.bind(done);
  return result_at(mark);
}

Operand FunctionCompiler::coalesce(const Node& node) {
  const std::uint32_t mark = out_.top;
  const Operand left = read(*node.child(0), Access::Quiet);
  const Operand result = result_at(mark);
  if (left.is_local()) {
    out_.emit(Op::CopyQuietly, result, left);
  } else {
    copy_to(result, left);
  }
  const Label done = out_.label();
  jump_if_type(result.borrowed(), not_null, true, done);
  out_.top = mark;
  copy_to(result, expression(*node.child(1)));
  out_.bind(done);
  return result_at(mark);
}

void FunctionCompiler::select(Operand subject, std::span<const std::pair<const Node*, Label>> cases, bool strict,
                              Label otherwise) {
  Emitter::JumpTable table;
  TypeMask types = 0;
  for (const auto& [condition, label] : cases) {
    const Value key = file_.file.literals.freeze(file_.fold(*condition));
    if (!key.is_int() && !(key.is_string() && (strict || !parse_number(key.as_string()).is_numeric()))) break;
    types |= type_mask::of(key.type());
    table.emplace_back(key, label);
  }
  constexpr std::size_t fewest_in_table = 3;
  const bool is_uniform = types == type_mask::integer || types == type_mask::string;
  if (table.size() == cases.size() && table.size() >= fewest_in_table && (strict || is_uniform) &&
      !subject.is_constant()) {
    // A subject of any other type goes on to the comparisons.
    out_.emit(Op::JumpTable, otherwise, subject, out_.jump_table(std::move(table))).with_mode(types);
    // A match needs them only for the warning of an undefined variable, which has the subject's line.
    if (strict) {
      branch_on_comparison(BinaryOperator::Identical, subject, out_.constant(file_.fold(*cases[0].first)), true,
                           cases[0].second);
      cases = {};
    }
  }
  const std::uint32_t mark = out_.top;
  for (const auto& [condition, label] : cases) {
    if (subject.is_constant() && out_.value_of(subject).is_true() && (!strict || is_comparison(*condition))) {
      branch(*condition, true, label);
    } else {
      branch_on_comparison(strict ? BinaryOperator::Identical : BinaryOperator::Equal, subject, expression(*condition),
                           true, label);
    }
    out_.top = mark;
  }
  out_.emit(Op::Jump, otherwise);
}

Operand FunctionCompiler::match(const Node& node) {
  const std::uint32_t mark = out_.top;
  const Operand result = out_.temporary();
  const Operand subject = expression(*node.child(0));
  std::optional<Label> otherwise;
  std::vector<std::pair<const Node*, Label>> cases;
  std::vector<Label> arms;
  for (const Node* arm : node.child(1)->children()) {
    arms.push_back(out_.label());
    if (arm->child(0) != nullptr) {
      for (const Node* condition : arm->child(0)->children()) cases.emplace_back(condition, arms.back());
    } else if (std::exchange(otherwise, arms.back())) {
      file_.fail(arm->line, "Match expressions may only contain one default arm");
    }
  }
  const Label unhandled = out_.label();
  const Label done = out_.label();
  select(subject.borrowed(), cases, true, otherwise.value_or(unhandled));
  if (!otherwise) {
    out_.bind(unhandled);
    out_.line = node.line;
    out_.emit(Op::FailMatch, {}, subject);
  }
  const std::uint32_t arm_mark = out_.top;
  for (std::size_t i = 0; i < arms.size(); ++i) {
    out_.bind(arms[i]);
    copy_to(result, expression(*node.child(1)->child(i)->child(1)));
    out_.top = arm_mark;
    if (i + 1 < arms.size()) out_.emit(Op::Jump, done);
  }
  out_.bind(done);
  if (subject.is_temporary()) out_.emit(Op::Free, {}, subject);
  return result_at(mark);
}

}  // namespace minphp
