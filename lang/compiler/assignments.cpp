// Assignments of every kind, ++ and --, and destructuring.
#include <algorithm>

#include "lang/compiler/function_compiler.h"
#include "lang/compiler/node_queries.h"

namespace minphp {
namespace {

constexpr std::array assigning_ops{Op::Assign, Op::AssignElement, Op::AssignProperty, Op::AssignStatic};
constexpr std::array modifying_ops{Op::Modify, Op::ModifyElement, Op::ModifyProperty, Op::ModifyStatic};
constexpr std::array binding_ops{Op::Bind, Op::Bind, Op::BindProperty, Op::BindStaticProperty};

bool is_plain_item(const Node* item) {
  return item != nullptr && item->is(NodeKind::ArrayItem) && item->flags == 0 && item->child(1) == nullptr;
}

}  // namespace

Operand FunctionCompiler::store(const Path& path, const std::array<Op, 4>& ops, Access access, Operand value, Use use,
                                int mode) {
  // `$a[0][1] = $a` must read $a before the fetch separates it.
  if (use == Use::Kept || (value.is_local() && value == path.base && path.links.size() > 1))
    value = in_temporary(value);
  const std::uint32_t mark = out_.top;
  const Link* last = path.links.empty() ? nullptr : &path.links.back();
  const Op op =
      last != nullptr && last->kind < Link::Kind::Variable ? ops[static_cast<std::size_t>(last->kind) + 1] : ops[0];
  Emitter::Pending* pending = nullptr;
  if (op == ops[0]) {
    pending = &out_.emit(op, last == nullptr ? path.base : fetch(path, access, out_.temporary()), {}, value);
  } else {
    const bool pushes = op == Op::AssignElement && !last->key.is_present();
    pending = &out_.emit(pushes ? Op::PushElement : op, container_of(path, access), last->key, value);
  }
  pending->with_mode(mode).flags = use == Use::Kept ? Instruction::keeps_result : 0;
  out_.top = mark;
  return value;
}

Operand FunctionCompiler::assign(const Node& target, RightSide right, Use use) {
  if (target.is(NodeKind::Array)) return assign_to_pattern(target, right, use);
  if (is_variable_named(target, "this")) fail("Cannot re-assign $this");
  const Path path = write_path(target, Access::Write);
  const Operand value = value_of(right);
  if (path.links.empty()) out_.line = target.line;
  if (path.links.empty() && use == Use::Discarded) {
    // An operand that was given may still be needed, or may come from the head of a loop.
    if (right.node != nullptr) {
      copy_to(path.base, value);
    } else {
      out_.emit(Op::Copy, path.base, value);
    }
    return {};
  }
  return store(path, assigning_ops, Access::Write, value, use);
}

Operand FunctionCompiler::assign_reference(const Node& target, RightSide right, Use use) {
  if (is_variable_named(target, "this")) fail("Cannot re-assign $this");
  const Path path = write_path(target, Access::Write);
  if (right.node != nullptr && inlining_of(*right.node) == Inlining::Always) refuse_inlined_result();
  const Operand shared = right.node != nullptr ? reference_to(*right.node) : right.operand;
  return store(path, binding_ops, Access::Write, shared, use);
}

Operand FunctionCompiler::modify(const Node& node, Use use) {
  const std::uint32_t mark = out_.top;
  const auto kind = node.flags_as<BinaryOperator>();
  const Path path = write_path(*node.child(0), Access::Update);
  const Operand value = expression(*node.child(1));
  if (path.base.kind == Operand::Kind::This && path.links.empty()) {
    const Operand result = operation(mark, kind, path.base, value);
    if (use == Use::Discarded) out_.emit(Op::Free, {}, result);
    return result;
  }
  if (!path.links.empty() || use == Use::Kept) {
    return store(path, modifying_ops, Access::Update, value, use, static_cast<int>(kind));
  }
  if (kind == BinaryOperator::Concat) {
    out_.emit(Op::Append, path.base, {}, value).with_mode(kind);
  } else {
    copy_to(path.base, operation(mark, kind, path.base, value));
  }
  return {};
}

Operand FunctionCompiler::assign_if_null(const Node& node) {
  const Node& target = *node.child(0);
  if (is_variable_named(target, "this")) fail("Cannot re-assign $this");
  const std::uint32_t mark = out_.top;
  const Operand result = out_.temporary();
  const Path path = write_path(target, Access::Write);
  Path borrowed = path;
  borrowed.base = path.base.borrowed();
  for (Link& link : borrowed.links) {
    if (!link.key.is_present()) fail("Cannot use [] for reading");
    link.key = link.key.borrowed();
  }
  if (path.links.empty()) {
    out_.emit(Op::CopyQuietly, result, path.base);
  } else {
    fetch(borrowed, Access::Quiet, result);
  }
  const Label done = out_.label();
  jump_if_type(result.borrowed(), type_mask::null, false, done);
  copy_to(result, expression(*node.child(1)));
  store(borrowed, assigning_ops, Access::Write, result, Use::Kept);
  out_.bind(done);
  if (path.base.is_temporary()) out_.emit(Op::Free, {}, path.base);
  for (const Link& link : path.links) {
    if (link.key.is_temporary()) out_.emit(Op::Free, {}, link.key);
  }
  return result_at(mark);
}

Operand FunctionCompiler::step(const Node& node, Use use) {
  const std::uint32_t mark = out_.top;
  const auto kind = node.flags_as<StepKind>();
  const Path path = write_path(*node.child(0), Access::Update);
  if (path.links.empty() && use == Use::Discarded) {
    const bool upward = kind == StepKind::PreIncrement || kind == StepKind::PostIncrement;
    out_.emit(upward ? Op::Increment : Op::Decrement, {}, path.base).with_mode(kind).flags =
        Instruction::discards_result;
    return {};
  }
  if (path.links.empty()) return produce(mark, Op::Step, path.base, {}, kind);
  const Link& last = path.links.back();
  if (last.kind != Link::Kind::Property && last.kind != Link::Kind::StaticProperty) {
    return produce(mark, Op::Step, fetch(path, Access::Update, out_.temporary()), {}, kind);
  }
  return produce(mark, last.kind == Link::Kind::Property ? Op::StepProperty : Op::StepStatic,
                 container_of(path, Access::Update), last.key, kind);
}

void FunctionCompiler::check_pattern(const Node& pattern) {
  const auto first = std::ranges::find_if(pattern.children(), [](const Node* item) { return item != nullptr; });
  if (first == pattern.children().end()) fail("Cannot use empty list");
  const bool is_keyed = (*first)->is(NodeKind::ArrayItem) && (*first)->child(1) != nullptr;
  for (const Node* item : pattern.children()) {
    if (item == nullptr) {
      if (is_keyed) fail("Cannot use empty array entries in keyed array assignment");
      continue;
    }
    if (item->is(NodeKind::Spread)) fail("Spread operator is not supported in assignments");
    if (is_keyed != (item->child(1) != nullptr)) fail("Cannot mix keyed and unkeyed array entries in assignments");
    const Node* target = item->child(0);
    if (target->is(NodeKind::Array)) {
      if (target->flags_as<ArraySyntax>() == ArraySyntax::Long) fail("Cannot assign to array(), use [] instead");
      if (target->flags != pattern.flags) fail("Cannot mix [] and list()");
      continue;
    }
    const bool skips = is_short_circuited(*target);
    target = &base_of(*target);
    if (skips || (!is_variable(*target) && !is_call(*target))) fail("Assignments can only happen to writable values");
  }
}

void FunctionCompiler::destructure(const Node& pattern, Operand value) {
  file_.check_nesting(pattern);
  check_pattern(pattern);
  const std::uint32_t mark = out_.top;
  for (std::size_t i = 0; i < pattern.children().size(); ++i) {
    const Node* item = pattern.child(i);
    if (item == nullptr) continue;
    const Node& target = *item->child(0);
    const Operand key = item->child(1) != nullptr ? expression(*item->child(1)) : out_.constant(i);
    const bool is_nested = target.is(NodeKind::Array);
    Operand element;
    if (item->flags != 0 || (is_nested && has_reference_items(target))) {
      element = produce(mark, Op::ShareElement, value, key);
    } else {
      element = produce(mark, Op::GetElement, value, key, Access::List);
    }
    if (item->flags != 0) {
      assign_reference(target, {.operand = element}, Use::Discarded);
    } else if (const auto name = plain_variable_name(target); name && *name != "this" && !is_superglobal(*name)) {
      copy_to(out_.local(*name), element);
    } else {
      assign(target, {.operand = element}, Use::Discarded);
    }
    out_.top = mark;
  }
}

// `[$a, $b] = [$b, $a]` needs no array.
bool FunctionCompiler::assign_pairwise(const Node& pattern, const Node& array) {
  if (!array.is(NodeKind::Array) || array.flags_as<ArraySyntax>() == ArraySyntax::List ||
      array.children().size() != pattern.children().size() || !std::ranges::all_of(array.children(), is_plain_item) ||
      !std::ranges::all_of(pattern.children(), is_plain_item) || has_reference_items(pattern)) {
    return false;
  }
  check_pattern(pattern);
  std::vector<Operand> values;
  for (const Node* item : array.children()) values.push_back(in_temporary(expression(*item->child(0))));
  for (std::size_t i = 0; i < values.size(); ++i) {
    assign(*pattern.child(i)->child(0), {.operand = values[i]}, Use::Discarded);
  }
  return true;
}

Operand FunctionCompiler::share_with_pattern(const Node& pattern, const Node& source) {
  if (!is_variable(source) && !is_call(source)) fail("Cannot assign reference to non referenceable value");
  if (inlining_of(source) == Inlining::Always) refuse_inlined_result();
  const Operand shared = reference_to(source);
  destructure(pattern, shared.borrowed());
  return shared;
}

Operand FunctionCompiler::assign_to_pattern(const Node& pattern, RightSide right, Use use) {
  Operand value = right.operand;
  const bool shares = has_reference_items(pattern);
  if (right.node != nullptr && shares) {
    value = share_with_pattern(pattern, *right.node);
  } else {
    if (right.node != nullptr) {
      if (use == Use::Discarded && assign_pairwise(pattern, *right.node)) return {};
      const std::uint32_t line = out_.line;
      const Operand given = expression(*right.node);
      // PHP does not move on to the line of a plain variable.
      if (given.is_local()) out_.line = line;
      value = in_temporary(given);
    }
    destructure(pattern, value.borrowed());
  }
  if (use == Use::Discarded) out_.emit(Op::Free, {}, value);
  return use == Use::Kept && shares ? produce(out_.top, Op::Copy, value) : value;
}

}  // namespace minphp
