// Array literals.
#include <algorithm>

#include "lang/compiler/function_compiler.h"
#include "lang/compiler/node_queries.h"

namespace minphp {

Operands FunctionCompiler::operand_list(std::span<const Node* const> nodes) {
  std::size_t quiet_from = nodes.size();
  while (quiet_from > 0 && is_quiet(*nodes[quiet_from - 1])) --quiet_from;
  Operands operands;
  for (const Node* node : nodes) {
    const Operand operand = expression(*node);
    const bool must_copy = operand.is_local() && operands.size() < quiet_from;
    operands.push_back((must_copy ? in_temporary(operand) : operand).on_line(out_.line));
  }
  return operands;
}

Operand FunctionCompiler::array_by_items(const Node& node) {
  const Operand result = out_.temporary();
  out_.emit(Op::Copy, result, out_.constant(Array()));
  const std::uint32_t mark = out_.top;
  for (const Node* item : node.children()) {
    const Node& value = *item->child(0);
    if (item->is(NodeKind::Spread)) {
      const Operand source = expression(value);
      if (source.is_constant() && !out_.value_of(source).is_array()) {
        fail("Only arrays and Traversables can be unpacked, ", literal_type_name(out_.value_of(source)), " given");
      }
      out_.emit(Op::AddSpread, result, {}, source);
    } else {
      const Operand key = item->child(1) != nullptr ? expression(*item->child(1)) : Operand();
      if (item->flags != 0) check_writable(value);
      out_.emit(Op::AddElement, result, key, item->flags != 0 ? reference_to(value) : expression(value));
    }
    out_.top = mark;
  }
  return result;
}

Operand FunctionCompiler::array(const Node& node) {
  if (const Value folded = file_.fold(node); !folded.is_undefined()) return out_.constant(folded);
  if (node.children().size() > longest_operand_list) return array_by_items(node);

  // With keys that are all known and distinct, a constant array with those keys is copied and filled in.
  Array shape(file_.heap);
  std::vector<const Node*> values;
  const bool is_keyed = node.child(0)->is(NodeKind::ArrayItem) && node.child(0)->child(1) != nullptr;
  for (const Node* item : node.children()) {
    if (item->is(NodeKind::Spread) || item->flags != 0 || is_keyed != (item->child(1) != nullptr)) {
      return array_by_items(node);
    }
    values.push_back(item->child(0));
    if (!is_keyed) continue;
    const Value key = file_.fold(*item->child(1));
    if (!key.is_string() || !Key(key.as_string()).is_string()) return array_by_items(node);
    shape->set(key.as_string(), nullptr);
    if (shape.size() != values.size()) return array_by_items(node);
  }
  const std::uint32_t mark = out_.top;
  const Operands operands = operand_list(values);
  const Operand result = result_at(mark);
  out_.emit_list(is_keyed ? Op::NewRecord : Op::NewList, result, is_keyed ? out_.constant(shape) : Operand(), {},
                 operands);
  return result;
}

}  // namespace minphp
