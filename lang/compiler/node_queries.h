// Questions about syntax that need no context.
#pragma once

#include <optional>
#include <string_view>

#include "base/text.h"
#include "grammar/ast.h"
#include "lang/values/value.h"

namespace minphp {

// The name in `$name`, and nothing for any other node.
inline std::optional<std::string_view> plain_variable_name(const Node& node) {
  if (!node.is(NodeKind::Variable) || !node.child(0)->is(NodeKind::String)) return std::nullopt;
  return node.child(0)->text();
}
inline bool is_variable_named(const Node& node, std::string_view name) { return plain_variable_name(node) == name; }
bool is_among_superglobals(std::string_view name);
inline bool is_superglobal(std::string_view name) {
  return (name.starts_with('_') || name.starts_with('G')) && is_among_superglobals(name);
}
// As plain_variable_name(), but for $this and the superglobals, which have no slot among the locals.
inline std::optional<std::string_view> local_name(const Node& node) {
  const auto name = plain_variable_name(node);
  return name && !equals_constant(*name, "this") && !is_superglobal(*name) ? name : std::nullopt;
}

// A variable, an element or a property.
inline bool is_variable(const Node& node) {
  return node.kind >= NodeKind::Variable && node.kind <= NodeKind::StaticProperty;
}
inline bool is_call(const Node& node) {
  return (node.kind >= NodeKind::Call && node.kind <= NodeKind::StaticCall) || node.is(NodeKind::Pipe);
}
// Whether an argument is neither named nor spread.
bool is_positional(const Node* argument);
// The node that a path starts from: `a` in `a[b]->c`.
const Node& base_of(const Node& node);
// Whether it is a comparison that gives a bool, which leaves out <=>.
bool is_comparison(const Node& node);
// Whether a ?-> in it can skip the whole of it.
bool is_short_circuited(const Node& node);
// Whether evaluating it changes nothing and calls nothing, so that it may happen a little early or late.
bool is_quiet(const Node& node);
// Whether it is quiet and has no `!`, so that its instructions can all have precedes_callee.
bool can_precede_callee(const Node& node);
// Whether a destructuring pattern takes any reference.
bool has_reference_items(const Node& pattern);

// Whether `matches` holds for a node in the tree, leaving out nested functions and classes.
bool any_in_function(const Node& root, bool (*matches)(const Node&, std::string_view), std::string_view argument);

std::string_view literal_type_name(const Value& literal);

}  // namespace minphp
