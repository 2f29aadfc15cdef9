#include "lang/compiler/node_queries.h"

#include <algorithm>
#include <vector>

namespace minphp {
namespace {

bool is_quiet_within(const Node& node, int depth, bool allows_not) {
  switch (node.kind) {
    case NodeKind::Int:
    case NodeKind::Float:
    case NodeKind::String:
    case NodeKind::MagicConstant:
    case NodeKind::Constant:
      return true;
    case NodeKind::Variable:
      return plain_variable_name(node).has_value();
    case NodeKind::Binary:
      if (node.flags_as<BinaryOperator>() >= BinaryOperator::Concat) return false;  // may call __toString
      [[fallthrough]];
    case NodeKind::Unary:
      if (node.is(NodeKind::Unary) && node.flags_as<UnaryOperator>() == UnaryOperator::Not && !allows_not) return false;
      return depth > 0 && std::ranges::all_of(node.children(), [&](const Node* child) {
               return is_quiet_within(*child, depth - 1, allows_not);
             });
    case NodeKind::Array:
      return node.children().empty();
    default:
      return false;
  }
}

}  // namespace

bool is_among_superglobals(std::string_view name) {
  static constexpr std::string_view names[] = {"GLOBALS", "_GET", "_POST",    "_COOKIE", "_FILES",
                                               "_SERVER", "_ENV", "_REQUEST", "_SESSION"};
  return std::ranges::find(names, name) != std::end(names);
}

bool is_positional(const Node* argument) {
  return !argument->is(NodeKind::Spread) && !argument->is(NodeKind::NamedArgument);
}

const Node& base_of(const Node& node) {
  const Node* base = &node;
  while (base->is(NodeKind::Element) || base->is(NodeKind::Property)) base = base->child(0);
  return *base;
}

bool is_comparison(const Node& node) {
  const auto operation = node.flags_as<BinaryOperator>();
  return node.is(NodeKind::Binary) && operation >= BinaryOperator::Identical && operation < BinaryOperator::Spaceship;
}

bool is_short_circuited(const Node& node) {
  for (const Node* link = &node;; link = link->child(0)) {
    if (link->is(NodeKind::NullsafeProperty) || link->is(NodeKind::NullsafeMethodCall)) return true;
    if (!link->is(NodeKind::Element) && !link->is(NodeKind::Property) && !link->is(NodeKind::StaticProperty) &&
        !link->is(NodeKind::MethodCall) && !link->is(NodeKind::StaticCall)) {
      return false;
    }
  }
}

bool is_quiet(const Node& node) { return is_quiet_within(node, 4, true); }

bool can_precede_callee(const Node& node) { return is_quiet_within(node, 4, false); }

bool has_reference_items(const Node& pattern) {
  std::vector<const Node*> patterns{&pattern};
  while (!patterns.empty()) {
    const Node* next = patterns.back();
    patterns.pop_back();
    for (const Node* item : next->children()) {
      if (item == nullptr || !item->is(NodeKind::ArrayItem)) continue;
      if (item->flags != 0) return true;
      if (item->child(0)->is(NodeKind::Array)) patterns.push_back(item->child(0));
    }
  }
  return false;
}

bool any_in_function(const Node& root, bool (*matches)(const Node&, std::string_view), std::string_view argument) {
  std::vector<const Node*> waiting{&root};
  while (!waiting.empty()) {
    const Node* node = waiting.back();
    waiting.pop_back();
    if (node == nullptr || (node->kind >= NodeKind::Function && node->kind <= NodeKind::Class)) continue;
    if (matches(*node, argument)) return true;
    waiting.insert(waiting.end(), node->children().begin(), node->children().end());
  }
  return false;
}

std::string_view literal_type_name(const Value& literal) {
  static constexpr std::string_view names[] = {"null", "null", "bool", "bool", "int", "float", "string", "array"};
  return names[static_cast<std::size_t>(literal.type())];
}

}  // namespace minphp
