#include "grammar/printer/printer.h"
#include "grammar/spelling.h"

namespace minphp {
namespace {

using namespace modifier;

bool has(const Node& node, std::uint32_t bit) { return (node.flags & bit) != 0; }

std::uint32_t with_visibility(const Node& member) { return member.flags | (has(member, visibility) ? 0 : is_public); }

std::string_view class_keyword(const Node& node) {
  if (has(node, is_interface)) return "interface ";
  if (has(node, is_trait)) return "trait ";
  return has(node, is_enum) ? "enum " : "class ";
}

}  // namespace

void Printer::attributes(const Node& node, bool on_own_lines) {
  if (node.attributes() == nullptr) return;
  for (const Node* group : node.attributes()->children()) {
    put("#[", group, on_own_lines ? "]\n" : "] ");
    if (on_own_lines) indent();
  }
}

void Printer::modifiers(std::uint32_t flags) {
  const std::string keywords = modifier_keywords(flags);
  if (!keywords.empty()) put(keywords + ' ');
}

void Printer::function(const Node& node) {
  const bool is_arrow = node.is(NodeKind::ArrowFunction);
  const bool is_named = !node.text().empty();
  if (is_arrow && node.parenthesized) put("(");
  attributes(node, is_named);
  modifiers(node.is(NodeKind::Method) ? with_visibility(node) : node.flags);
  put(is_arrow ? "fn" : "function ");
  if (has(node, by_reference)) put("&");
  put(node.text());
  put("(", node.child(0), ")");
  put_if_present(" use(", node.child(1), ")");
  put_if_present(": ", node.child(3));
  if (is_arrow) {
    put(" => ", node.child(2), node.parenthesized ? ")" : "");
  } else if (node.child(2) == nullptr) {
    put(";\n");
  } else {
    block(node.child(2));
    if (is_named) put("\n");
  }
}

void Printer::parameter(const Node& node) {
  attributes(node, false);
  modifiers(node.flags & ~is_readonly);
  put_if_present("", node.child(0), " ");
  if (has(node, by_reference)) put("&");
  if (has(node, is_variadic)) put("...");
  out_.append("$").append(node.text());
  put_if_present(" = ", node.child(1));
  hooks(node.child(2));
}

void Printer::properties(const Node& node) {
  attributes(node, true);
  modifiers(node.flags & ~(is_final | is_abstract));
  put_if_present("", node.child(0), " ");
  for (const Node* property : node.child(1)->children()) {
    put(property == node.child(1)->child(0) ? "$" : ", $", property);
    hooks(property->child(1));
  }
}

void Printer::hooks(const Node* list) {
  if (list == nullptr) return;
  put(" {\n");
  ++indentation_;
  for (const Node* hook : list->children()) {
    indent();
    modifiers(hook->flags);
    put(hook->text());
    const Node* body = hook->child(2);
    if (body != nullptr && body->is(NodeKind::List)) {
      block(body);
    } else {
      put(body == nullptr ? "" : " => ", body, ";");
    }
    put("\n");
  }
  --indentation_;
  indent();
  put("}");
}

void Printer::class_declaration(const Node& node) {
  attributes(node, true);
  modifiers(node.flags);
  put(class_keyword(node));
  put(node.text());
  put_if_present(": ", node.child(3));
  class_tail(node);
  put("\n");
}

// PHP says "implements" for the parents of an interface too.
void Printer::class_tail(const Node& node) {
  put_if_present(" extends ", node.child(0));
  if (node.child(1) != nullptr) {
    put(" implements ");
    name_list(*node.child(1));
  }
  block(node.child(2));
}

void Printer::trait_rule(const Node& node) {
  if (node.child(0) != nullptr) out_.append(node.child(0)->text()).append("::");
  put(node.text());
  if (node.is(NodeKind::TraitPrecedence)) {
    put(" insteadof ");
    name_list(*node.child(1));
    return;
  }
  if (has(node, visibility) || node.child(1) != nullptr) put(" as");
  if (has(node, visibility)) put(' ' + modifier_keywords(node.flags));
  if (node.child(1) != nullptr) out_.append(" ").append(node.child(1)->text());
}

bool Printer::declaration(const Node& node) {
  switch (node.kind) {
    case NodeKind::Function:
    case NodeKind::Closure:
    case NodeKind::ArrowFunction:
    case NodeKind::Method:
      function(node);
      break;
    case NodeKind::Parameter:
      parameter(node);
      break;
    case NodeKind::Capture:
      out_.append(has(node, by_reference) ? "&$" : "$").append(node.text());
      break;
    case NodeKind::Class:
      class_declaration(node);
      break;
    case NodeKind::Properties:
      properties(node);
      break;
    case NodeKind::ClassConstants:
      attributes(node, true);
      modifiers(with_visibility(node) & visibility);
      put("const ");
      put_if_present("", node.child(0), " ");
      print(node.child(1));
      break;
    case NodeKind::EnumCase:
      attributes(node, true);
      put("case ");
      [[fallthrough]];
    case NodeKind::Definition:
      put(node.text());
      put_if_present(" = ", node.child(0));
      break;
    case NodeKind::UseTraits:
      put("use ");
      name_list(*node.child(0));
      if (node.child(1) == nullptr) put(";");
      if (node.child(1) != nullptr) block(node.child(1));
      break;
    case NodeKind::TraitPrecedence:
    case NodeKind::TraitAlias:
      trait_rule(node);
      break;
    case NodeKind::Attribute:
      print(node.child(0));
      put_if_present("(", node.child(1), ")");
      break;
    case NodeKind::NullableType:
      put("?", node.child(0));
      break;
    case NodeKind::UnionType:
      separated(&node, "|");
      break;
    case NodeKind::IntersectionType:
      separated(&node, "&");
      break;
    default:
      return false;
  }
  return true;
}

}  // namespace minphp
