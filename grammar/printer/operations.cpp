#include "grammar/printer/printer.h"
#include "grammar/spelling.h"

namespace minphp {
namespace {

using Binding = Printer::Binding;

Binding tighter(Binding binding) { return static_cast<Binding>(static_cast<int>(binding) + 1); }

Binding binding_of(BinaryOperator op) {
  switch (op) {
    using enum BinaryOperator;
    case Add:
    case Subtract:
      return Binding::Sum;
    case Multiply:
    case Divide:
    case Modulo:
      return Binding::Product;
    case Power:
      return Binding::Power;
    case ShiftLeft:
    case ShiftRight:
      return Binding::Shift;
    case BitAnd:
      return Binding::BitAnd;
    case BitOr:
      return Binding::BitOr;
    case BitXor:
      return Binding::BitXor;
    case Concat:
      return Binding::Concat;
    case LogicalXor:
      return Binding::Xor;
    case Identical:
    case NotIdentical:
    case Equal:
    case NotEqual:
      return Binding::Equality;
    default:
      return Binding::Comparison;
  }
}

}  // namespace

void Printer::infix(const Node& node, std::string_view op, Binding binding, Grouping grouping, Binding place) {
  if (place > binding) put("(");
  print(node.child(0), grouping == Grouping::Left ? binding : tighter(binding));
  out_.append(" ").append(op).append(" ");
  print(node.child(1), grouping == Grouping::Right ? binding : tighter(binding));
  if (place > binding) put(")");
}

void Printer::prefix(const Node& node, std::string_view op, Binding binding, Binding place) {
  if (place > binding) put("(");
  put(op);
  print(node.child(0), tighter(binding));
  if (place > binding) put(")");
}

void Printer::binary(const Node& node, Binding place) {
  const auto op = node.flags_as<BinaryOperator>();
  const Binding binding = binding_of(op);
  Grouping grouping = Grouping::Left;
  if (binding == Binding::Power) grouping = Grouping::Right;
  if (binding == Binding::Equality || binding == Binding::Comparison) grouping = Grouping::None;
  infix(node, spelling(op), binding, grouping, place);
}

void Printer::step(const Node& node, Binding place) {
  const auto kind = node.flags_as<StepKind>();
  if (kind == StepKind::PreIncrement || kind == StepKind::PreDecrement) {
    prefix(node, spelling(kind), Binding::Unary, place);
    return;
  }
  put(place > Binding::Unary ? "(" : "", node.child(0), spelling(kind));
  if (place > Binding::Unary) put(")");
}

void Printer::conditional(const Node& node, Binding place) {
  if (place > Binding::Conditional) put("(");
  print(node.child(0), Binding::Conditional);
  put(node.child(1) == nullptr ? " ?" : " ? ");
  print(node.child(1), tighter(Binding::Conditional));
  put(node.child(1) == nullptr ? ": " : " : ");
  print(node.child(2), tighter(Binding::Conditional));
  if (place > Binding::Conditional) put(")");
}

void Printer::yield(const Node& node, Binding place) {
  put(place > Binding::Yield ? "(yield " : "yield ");
  if (node.child(1) != nullptr) {
    print(node.child(1), Binding::Yield);
    put(" => ");
  }
  print(node.child(0), Binding::Yield);
  if (place > Binding::Yield) put(")");
}

void Printer::match(const Node& node) {
  put("match (", node.child(0), ") {\n");
  ++indentation_;
  for (const Node* arm : node.child(1)->children()) {
    indent();
    put(arm->child(0) == nullptr ? "default" : "", arm->child(0), " => ");
    put("", arm->child(1), ",\n");
  }
  --indentation_;
  indent();
  put("}");
}

bool Printer::operation(const Node& node, Binding place) {
  switch (node.kind) {
    case NodeKind::Binary:
      binary(node, place);
      break;
    case NodeKind::And:
      infix(node, "&&", Binding::And, Grouping::Left, place);
      break;
    case NodeKind::Or:
      infix(node, "||", Binding::Or, Grouping::Left, place);
      break;
    case NodeKind::Coalesce:
      infix(node, "??", Binding::Coalesce, Grouping::Right, place);
      break;
    case NodeKind::Pipe:
      infix(node, "|>", Binding::Pipe, Grouping::Left, place);
      break;
    case NodeKind::Assign:
      infix(node, "=", Binding::Assign, Grouping::Right, place);
      break;
    case NodeKind::AssignReference:
      infix(node, "=&", Binding::Assign, Grouping::Right, place);
      break;
    case NodeKind::AssignCoalesce:
      infix(node, "??=", Binding::Assign, Grouping::Right, place);
      break;
    case NodeKind::AssignOperator:
      infix(node, std::string(spelling(node.flags_as<BinaryOperator>())) + '=', Binding::Assign, Grouping::Right,
            place);
      break;
    case NodeKind::Unary:
      prefix(node, spelling(node.flags_as<UnaryOperator>()), Binding::Unary, place);
      break;
    case NodeKind::Cast:
      prefix(node, spelling(node.flags_as<CastKind>()), Binding::Unary, place);
      break;
    case NodeKind::Silence:
      prefix(node, "@", Binding::Unary, place);
      break;
    case NodeKind::Print:
      prefix(node, "print ", Binding::Print, place);
      break;
    case NodeKind::YieldFrom:
      prefix(node, "yield from ", Binding::YieldFrom, place);
      break;
    case NodeKind::Step:
      step(node, place);
      break;
    case NodeKind::Conditional:
      conditional(node, place);
      break;
    case NodeKind::Yield:
      yield(node, place);
      break;
    case NodeKind::Throw:
      put("throw ", node.child(0));
      break;
    case NodeKind::InstanceOf:
      put("", node.child(0), " instanceof ");
      callee_or_class(*node.child(1));
      break;
    case NodeKind::Isset:
      put("isset(", node.child(0), ")");
      break;
    case NodeKind::Empty:
      put("empty(", node.child(0), ")");
      break;
    case NodeKind::Include:
      put(spelling(node.flags_as<IncludeKind>()));
      put("(", node.child(0), ")");
      break;
    case NodeKind::Match:
      match(node);
      break;
    default:
      return false;
  }
  return true;
}

}  // namespace minphp
