// Expressions: which part of the compiler takes each, and operators, constants and closures.
#include <algorithm>

#include "lang/compiler/function_compiler.h"
#include "lang/compiler/node_queries.h"

namespace minphp {
namespace {

bool is_concatenation(const Node& node) {
  return node.is(NodeKind::Binary) && node.flags_as<BinaryOperator>() == BinaryOperator::Concat;
}

}  // namespace

Operand FunctionCompiler::result_at(std::uint32_t mark) {
  out_.top = mark;
  return out_.temporary();
}

void FunctionCompiler::copy_to(Operand target, Operand value) {
  if (value.is_temporary() && target.is_temporary() && value.index == target.index) return;
  if (Emitter::Pending* producer = out_.producer_of(value)) {
    producer->a = target;
  } else {
    out_.emit(Op::Copy, target, value);
  }
}

Operand FunctionCompiler::in_temporary(Operand value) {
  return value.is_temporary() ? value : produce(out_.top, Op::Copy, value);
}

Operand FunctionCompiler::expression(const Node& node) {
  file_.check_nesting(node);
  out_.line = node.line;
  switch (node.kind) {
    case NodeKind::Int:
      return out_.constant(node.integer());
    case NodeKind::Float:
      return out_.constant(node.real());
    case NodeKind::String:
      return out_.text(node.text());
    case NodeKind::Variable:
      if (const auto name = local_name(node)) return out_.local(*name);
      [[fallthrough]];
    case NodeKind::Element:
    case NodeKind::Property:
    case NodeKind::NullsafeProperty:
    case NodeKind::StaticProperty:
    case NodeKind::Call:
    case NodeKind::MethodCall:
    case NodeKind::NullsafeMethodCall:
    case NodeKind::StaticCall:
      return read(node, Access::Read);
    case NodeKind::Binary:
      return is_comparison(node) ? truth(node) : binary(node);
    case NodeKind::Unary:
      return unary(node);
    case NodeKind::Array:
      return array(node);
    case NodeKind::Assign:
      return assign(*node.child(0), {node.child(1)}, Use::Kept);
    default:
      return other_expression(node, out_.top);
  }
}

// This is kept out of expression(), so that the commonest nesting takes little stack.
[[gnu::noinline]] Operand FunctionCompiler::other_expression(const Node& node, std::uint32_t mark) {
  switch (node.kind) {
    case NodeKind::MagicConstant: {
      const Value value = file_.fold_magic_constant(node);
      if (!value.is_undefined()) return out_.constant(value);
      if (node.flags_as<MagicConstant>() == MagicConstant::Directory) return produce(mark, Op::WorkingFolder);
      return produce(mark, Op::ClassName, Operand::number(static_cast<int>(RelativeClass::Self)), {}, true);
    }
    case NodeKind::Constant:
      return constant(node);
    case NodeKind::ClassConstant:
      return class_constant(node, mark);
    case NodeKind::ClassName:
      return class_name(*node.child(0));
    case NodeKind::New:
      return instantiation(node);
    case NodeKind::Pipe:
      return pipe(node);
    case NodeKind::Interpolation:
      // PHP joins two pieces as `.` does.
      return concatenation(node.children(), node.children().size() > 2);
    case NodeKind::ShellCommand: {
      const Node arguments(NodeKind::List, 0, node.children());
      return finish_call(mark, {Op::CallFunction, Op::FindFunction, out_.text("shell_exec")}, arguments, node.line);
    }
    case NodeKind::And:
    case NodeKind::Or:
    case NodeKind::InstanceOf:
    case NodeKind::Isset:
    case NodeKind::Empty:
      return truth(node);
    case NodeKind::Coalesce:
      return coalesce(node);
    case NodeKind::Conditional:
      return conditional(node);
    case NodeKind::Match:
      return match(node);
    case NodeKind::AssignReference:
      return assign_reference(*node.child(0), {node.child(1)}, Use::Kept);
    case NodeKind::AssignOperator:
      return modify(node, Use::Kept);
    case NodeKind::AssignCoalesce:
      return assign_if_null(node);
    case NodeKind::Step:
      return step(node, Use::Kept);
    case NodeKind::Cast:
      if (node.flags_as<CastKind>() == CastKind::Unset) fail("The (unset) cast is no longer supported");
      return produce(mark, Op::Cast, expression(*node.child(0)), {}, node.flags);
    case NodeKind::Silence:
      return silence(node);
    case NodeKind::Print:
      out_.emit(Op::Echo, {}, expression(*node.child(0)));
      return out_.constant(1);
    case NodeKind::Throw:
      out_.emit(Op::Throw, {}, expression(*node.child(0)));
      return out_.constant(true);
    case NodeKind::Include:
      return produce(mark, Op::Include, expression(*node.child(0)), {}, node.flags);
    case NodeKind::Yield:
    case NodeKind::YieldFrom:
      return yield(node);
    case NodeKind::Closure:
    case NodeKind::ArrowFunction:
      return closure(node);
    default:
      fail("This construct cannot stand in an expression");
  }
}

void FunctionCompiler::discard(const Node& node) {
  const std::uint32_t mark = out_.top;
  out_.line = node.line;
  const bool is_void_cast = node.is(NodeKind::Cast) && node.flags_as<CastKind>() == CastKind::Void;
  Operand result;
  if (node.is(NodeKind::Assign)) {
    assign(*node.child(0), {node.child(1)}, Use::Discarded);
  } else if (node.is(NodeKind::AssignReference)) {
    assign_reference(*node.child(0), {node.child(1)}, Use::Discarded);
  } else if (node.is(NodeKind::AssignOperator)) {
    modify(node, Use::Discarded);
  } else if (node.is(NodeKind::Step)) {
    result = step(node, Use::Discarded);
  } else {
    result = expression(is_void_cast ? *node.child(0) : node);
  }

  if (Emitter::Pending* producer = out_.producer_of(result);
      producer != nullptr && !is_void_cast &&
      (is_call(node) || node.is(NodeKind::Yield) || node.is(NodeKind::YieldFrom) || node.is(NodeKind::Step))) {
    producer->flags |= Instruction::discards_result;
  } else if (result.is_temporary()) {
    out_.emit(Op::Free, {}, result);
  }
  out_.top = mark;
}

Operand FunctionCompiler::operation(std::uint32_t mark, BinaryOperator operation, Operand left, Operand right) {
  if (left.is_constant() && right.is_constant()) {
    const Value folded = file_.fold_binary(operation, out_.value_of(left), out_.value_of(right));
    if (!folded.is_undefined()) return out_.constant(folded);
  }
  // PHP moves a constant to the right too. That shows, as it looks for a recursive array only on the left.
  if (left.is_constant() && (operation == BinaryOperator::Identical || operation == BinaryOperator::NotIdentical))
    std::swap(left, right);
  if (!find_op(OpFamily::Arithmetic, operation, false)) return produce(mark, Op::Binary, left, right, operation);
  auto mode = static_cast<std::uint8_t>(operation);
  if (left.is_constant()) {
    if (is_commutative(operation) && !right.is_constant()) {
      std::swap(left, right);
      mode |= operands_swapped;
    } else {
      left = in_temporary(left);
    }
  }
  return produce(mark, *find_op(OpFamily::Arithmetic, operation, right.is_constant()), left, right, mode);
}

// The tree of `a + b + c + ...` is as deep as the chain is long, so it is walked without recursion.
Operand FunctionCompiler::binary(const Node& node) {
  const bool joins = is_concatenation(node);
  absl::InlinedVector<const Node*, 8> chain;
  const Node* first = &node;
  for (; first->is(NodeKind::Binary) && is_concatenation(*first) == joins; first = first->child(0)) {
    chain.push_back(joins ? first->child(1) : first);
  }
  if (joins) chain.push_back(first);
  std::ranges::reverse(chain);
  if (joins) return concatenation(chain, false);

  const std::uint32_t mark = out_.top;
  Operand left = expression(*first);
  for (const Node* link : chain)
    left = operation(mark, link->flags_as<BinaryOperator>(), left, expression(*link->child(1)));
  return left;
}

// What has been gathered is joined or converted before any term that could notice or change it.
Operand FunctionCompiler::concatenation(std::span<const Node* const> terms, bool converts_at_once) {
  const std::uint32_t mark = out_.top;
  Operands parts;
  // The literals since the last other term: one as it is, or else the text of several.
  Operand sole_literal;
  std::string literals;
  std::size_t unconverted = 0;
  const auto end_literal = [&] {
    if (sole_literal.is_present()) parts.push_back(std::exchange(sole_literal, {}));
    if (!literals.empty()) parts.push_back(out_.text(std::exchange(literals, {})));
  };
  const auto add_literal = [&](Operand literal) {
    const std::string_view text = out_.value_of(literal).as_string();
    if (text.empty()) return;
    if (literals.empty() && !sole_literal.is_present()) {
      sole_literal = literal;
      return;
    }
    if (sole_literal.is_present()) literals = out_.value_of(std::exchange(sole_literal, {})).as_string().view();
    literals += text;
  };
  const auto join = [&] {
    end_literal();
    const Operand result = result_at(mark);
    out_.emit_list(Op::Concat, result, {}, {}, parts);
    parts = {result};
    unconverted = 0;
  };
  // One term alone is sooner converted, since it is usually a string already.
  const auto convert_last = [&] {
    Operand& part = parts.back();
    const Operand text = part.is_temporary() ? part : out_.temporary();
    const std::uint32_t line = std::exchange(out_.line, part.line != 0 ? part.line : out_.line);
    out_.emit(Op::Cast, text, part).with_mode(CastKind::String);
    out_.line = line;
    part = text;
    unconverted = 0;
  };
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const bool must_convert = unconverted > 0 && (converts_at_once || i > 1) && !is_quiet(*terms[i]);
    if ((must_convert && unconverted > 1) || parts.size() + 2 >= longest_operand_list) {
      join();
    } else if (must_convert) {
      convert_last();
    }
    const Operand part = expression(*terms[i]);
    // The first operand of `.` is read with the second.
    if (i == 1 && !converts_at_once && !parts.empty()) parts[0].line = out_.line;
    if (part.is_constant() && out_.value_of(part).is_string()) {
      add_literal(part);
    } else {
      end_literal();
      parts.push_back(part.on_line(out_.line));
      ++unconverted;
    }
  }
  if (parts.empty()) return sole_literal.is_present() ? sole_literal : out_.text(literals);
  join();
  return parts[0];
}

Operand FunctionCompiler::unary(const Node& node) {
  const auto kind = node.flags_as<UnaryOperator>();
  if (kind == UnaryOperator::Not) return truth(node);
  const std::uint32_t mark = out_.top;
  const Operand operand = expression(*node.child(0));
  if (kind != UnaryOperator::BitNot) {
    return operation(mark, BinaryOperator::Multiply, operand, out_.constant(kind == UnaryOperator::Minus ? -1 : 1));
  }
  if (operand.is_constant() && out_.value_of(operand).is_int()) return out_.constant(~out_.value_of(operand).as_int());
  return produce(mark, Op::BitNot, operand);
}

Operand FunctionCompiler::constant(const Node& node) {
  if (const Value folded = file_.fold(node); !folded.is_undefined()) return out_.constant(folded);
  const FileCompiler::ResolvedName name = file_.resolve(ImportKind::Constant, *node.child(0));
  return produce(out_.top, Op::GetConstant, out_.constant(name.name),
                 name.fallback.empty() ? Operand() : out_.text(name.fallback));
}

Operand FunctionCompiler::class_constant(const Node& node, std::uint32_t mark) {
  if (const Value folded = file_.fold(node); !folded.is_undefined()) return out_.constant(folded);
  const Operand owner = class_reference(*node.child(0), nullptr);
  return produce(mark, Op::GetClassConstant, owner, expression(*node.child(1)));
}

Operand FunctionCompiler::class_name(const Node& node) {
  const std::uint32_t mark = out_.top;
  const auto relative = FileCompiler::relative_class(node);
  // A constant expression finds out only when it runs that there is no such class.
  if (!relative || code_.kind != FunctionCode::Kind::Initializer) {
    if (const Value folded = file_.fold_class_name(node); !folded.is_undefined()) return out_.constant(folded);
  }
  if (relative) return produce(mark, Op::ClassName, Operand::number(static_cast<int>(*relative)));
  const Operand object = expression(node);
  if (object.is_constant()) fail("Cannot use \"::class\" on ", literal_type_name(out_.value_of(object)));
  return produce(mark, Op::ClassName, object);
}

Operand FunctionCompiler::class_reference(const Node& node, Chain* chain, bool loads) {
  if (const auto relative = FileCompiler::relative_class(node)) {
    if (code_.kind != FunctionCode::Kind::Initializer) file_.check_relative_class(*relative, node.line);
    return Operand::number(static_cast<int>(*relative));
  }
  if (node.is(NodeKind::Name)) return out_.constant(file_.class_name(node));
  const std::uint32_t mark = out_.top;
  const Operand value = chain != nullptr ? read(node, Access::Read, *chain) : expression(node);
  if (value.is_constant() && !out_.value_of(value).is_string()) fail("Illegal class name");
  return produce(mark, Op::FetchClass, value, {}, !loads);
}

Operand FunctionCompiler::closure(const Node& node) {
  const std::size_t number = file_.compile_closure(node);
  const FunctionCode& code = *file_.file.functions[number];
  code_.uses_this = code_.uses_this || code.uses_this;
  Operands captured;
  for (const FunctionCode::Variable& capture : code.captures) {
    const std::uint32_t line = node.is(NodeKind::Closure) ? node.child(1)->child(captured.size())->line : 0;
    captured.push_back(out_.local(capture.name).on_line(line));
  }
  const Operand result = out_.temporary();
  out_.emit_list(Op::MakeClosure, result, Operand::number(static_cast<std::int64_t>(number)),
                 Operand::number(std::ssize(captured)), captured)
      .with_mode(node.is(NodeKind::ArrowFunction));
  return result;
}

Operand FunctionCompiler::yield(const Node& node) {
  if (!code_.is_generator) fail("The \"yield\" expression can only be used inside a function");
  const std::uint32_t mark = out_.top;
  const bool by_reference = code_.is(modifier::by_reference);
  if (node.is(NodeKind::YieldFrom)) {
    if (by_reference) fail("Cannot use \"yield from\" inside a by-reference generator");
    const Operand source = expression(*node.child(0));
    const Operand walk = result_at(mark);
    out_.emit(Op::YieldFrom, {}, source, walk).flags = Instruction::discards_result;
    return produce(mark, Op::YieldNext, walk);
  }
  const Operand key = node.child(1) != nullptr ? expression(*node.child(1)) : Operand();
  const Node* given = node.child(0);
  if (given == nullptr) return produce(mark, Op::Yield, out_.constant(nullptr), key);
  const bool shares = by_reference && (is_variable(*given) || is_call(*given));
  return produce(mark, Op::Yield, shares ? reference_to(*given) : expression(*given), key, by_reference);
}

Operand FunctionCompiler::silence(const Node& node) {
  const Operand level = produce(out_.top, Op::BeginSilence);
  const std::uint32_t start = out_.position();
  const Operand result = in_temporary(expression(*node.child(0)));
  const Label end = out_.label();
  out_.add_region(Region::Kind::Silence, start, end, level);
  out_.bind(end);
  out_.emit(Op::EndSilence, {}, level);
  return result;
}

}  // namespace minphp
