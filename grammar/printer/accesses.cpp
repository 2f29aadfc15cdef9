// Variables, constants, members and calls.
#include <algorithm>

#include "grammar/characters.h"
#include "grammar/printer/printer.h"
#include "grammar/spelling.h"

namespace minphp {
namespace {

std::string_view arrow(const Node& node) {
  return node.is(NodeKind::NullsafeProperty) || node.is(NodeKind::NullsafeMethodCall) ? "?->" : "->";
}

}  // namespace

void Printer::member_name(const Node& name) {
  const bool needs_braces = !name.is(NodeKind::Variable) && !(name.is(NodeKind::String) && is_label(name.text()));
  if (needs_braces) put("{");
  plain_name(name);
  if (needs_braces) put("}");
}

// Where a name is usual, a string loses its quotes.
void Printer::plain_name(const Node& name) {
  if (name.is(NodeKind::String)) {
    put(name.text());
  } else {
    print(&name);
  }
}

void Printer::callee_or_class(const Node& node) {
  if (node.is(NodeKind::Closure)) {
    put("(", &node, ")");
    return;
  }
  if (node.is(NodeKind::String)) put("\\");
  plain_name(node);
}

void Printer::instantiation(const Node& node) {
  const Node& type = *node.child(0);
  const Node& arguments = *node.child(1);
  put("new ");
  if (!type.is(NodeKind::Class)) {
    callee_or_class(type);
    put("(", &arguments, ")");
    return;
  }
  attributes(type, false);
  put("class");
  if (!arguments.is(NodeKind::List) || !arguments.children().empty()) put("(", &arguments, ")");
  class_tail(type);
}

bool Printer::access(const Node& node) {
  switch (node.kind) {
    case NodeKind::Name:
      put(name_prefix(node.flags_as<NameKind>()));
      put(node.text());
      break;
    case NodeKind::Constant:
      print(node.child(0));
      break;
    case NodeKind::Variable:
      put("$");
      member_name(*node.child(0));
      break;
    case NodeKind::Element:
      print(node.child(0), Binding::Element);
      put("[", node.child(1), "]");
      break;
    case NodeKind::Property:
    case NodeKind::NullsafeProperty:
    case NodeKind::MethodCall:
    case NodeKind::NullsafeMethodCall:
      put("", node.child(0), arrow(node));
      member_name(*node.child(1));
      if (node.children().size() > 2) put("(", node.child(2), ")");
      break;
    case NodeKind::StaticProperty:
    case NodeKind::StaticCall:
      callee_or_class(*node.child(0));
      put(node.is(NodeKind::StaticProperty) ? "::$" : "::");
      member_name(*node.child(1));
      if (node.is(NodeKind::StaticCall)) put("(", node.child(2), ")");
      break;
    case NodeKind::ClassConstant:
      callee_or_class(*node.child(0));
      put("::");
      plain_name(*node.child(1));
      break;
    case NodeKind::ClassName:
      callee_or_class(*node.child(0));
      put("::class");
      break;
    case NodeKind::Call:
      callee_or_class(*node.child(0));
      put("(", node.child(1), ")");
      break;
    case NodeKind::New:
      instantiation(node);
      break;
    case NodeKind::List:
      separated(&node);
      break;
    case NodeKind::CallablePlaceholder:
      put("...");
      break;
    case NodeKind::Spread:
      put("...", node.child(0));
      break;
    case NodeKind::NamedArgument:
      put(node.text());
      put(": ", node.child(0));
      break;
    case NodeKind::ByReference:
      put("&", node.child(0));
      break;
    default:
      return false;
  }
  return true;
}

}  // namespace minphp
