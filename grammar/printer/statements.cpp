#include "grammar/printer/printer.h"

namespace minphp {
namespace {

bool ends_with_semicolon(const Node& statement) {
  switch (statement.kind) {
    case NodeKind::Label:
    case NodeKind::If:
    case NodeKind::Switch:
    case NodeKind::While:
    case NodeKind::Try:
    case NodeKind::For:
    case NodeKind::Foreach:
    case NodeKind::Function:
    case NodeKind::Method:
    case NodeKind::Class:
    case NodeKind::UseTraits:
    case NodeKind::Declare:
      return false;
    case NodeKind::Properties:
      return statement.child(1)->child(0)->child(1) == nullptr;
    default:
      return true;
  }
}

}  // namespace

void Printer::indent() { out_.append(4 * static_cast<std::size_t>(indentation_), ' '); }

// A line for each statement; a block within a block loses its braces.
void Printer::statements(const Node* node) {
  if (node == nullptr) return;
  if (node->is(NodeKind::List) && depth_ < deepest) {
    ++depth_;
    for (const Node* child : node->children()) statements(child);
    --depth_;
    return;
  }
  indent();
  put("", node, ends_with_semicolon(*node) ? ";\n" : "\n");
}

void Printer::block(const Node* node) {
  put(" {\n");
  ++indentation_;
  statements(node);
  --indentation_;
  indent();
  put("}");
}

void Printer::if_statement(const Node& node) {
  for (const Node* chain = &node; chain != nullptr;) {
    const Node* next = nullptr;
    for (const Node* branch : chain->children()) {
      const Node* body = branch->child(1);
      if (branch->child(0) != nullptr) {
        put(branch == chain->child(0) ? "if (" : " elseif (", branch->child(0), ")");
        block(body);
      } else if (body != nullptr && body->is(NodeKind::If)) {
        put(" else ");
        next = body;
      } else {
        put(" else");
        block(body);
      }
    }
    chain = next;
  }
}

void Printer::for_statement(const Node& node) {
  put("for (", node.child(0), ";");
  put_if_present(" ", node.child(1));
  put(";");
  put_if_present(" ", node.child(2));
  put(")");
  block(node.child(3));
}

void Printer::switch_statement(const Node& node) {
  put("switch (", node.child(0), ") {\n");
  for (const Node* branch : node.child(1)->children()) {
    ++indentation_;
    indent();
    put(branch->child(0) == nullptr ? "default" : "case ", branch->child(0), ":\n");
    ++indentation_;
    statements(branch->child(1));
    indentation_ -= 2;
  }
  indent();
  put("}");
}

void Printer::try_statement(const Node& node) {
  put("try");
  block(node.child(0));
  for (const Node* handler : node.child(1)->children()) {
    put(" catch (");
    name_list(*handler->child(0), "|");
    if (handler->child(1) != nullptr) out_.append(" $").append(handler->child(1)->text());
    put(")");
    block(handler->child(2));
  }
  if (node.child(2) == nullptr) return;
  put(" finally");
  block(node.child(2));
}

void Printer::statement(const Node& node) {
  switch (node.kind) {
    case NodeKind::If:
      if_statement(node);
      break;
    case NodeKind::For:
      for_statement(node);
      break;
    case NodeKind::Switch:
      switch_statement(node);
      break;
    case NodeKind::Try:
      try_statement(node);
      break;
    case NodeKind::While:
      put("while (", node.child(0), ")");
      block(node.child(1));
      break;
    case NodeKind::DoWhile:
      put("do");
      block(node.child(0));
      put(" while (", node.child(1), ")");
      break;
    case NodeKind::Foreach:
      put("foreach (", node.child(0), " as ");
      put_if_present("", node.child(2), " => ");
      put("", node.child(1), ")");
      block(node.child(3));
      break;
    case NodeKind::Declare:
      put("declare(", node.child(0), node.child(1) == nullptr ? ");" : ")");
      if (node.child(1) != nullptr) block(node.child(1));
      break;
    case NodeKind::Echo:
      put("echo ", node.child(0));
      break;
    case NodeKind::Break:
      put(node.child(0) == nullptr ? "break" : "break ", node.child(0));
      break;
    case NodeKind::Continue:
      put(node.child(0) == nullptr ? "continue" : "continue ", node.child(0));
      break;
    case NodeKind::Return:
      put(node.child(0) == nullptr ? "return" : "return ", node.child(0));
      break;
    case NodeKind::Goto:
      out_.append("goto ").append(node.text());
      break;
    case NodeKind::Label:
      out_.append(node.text()).append(":");
      break;
    case NodeKind::Global:
      put("global ", node.child(0));
      break;
    case NodeKind::StaticVariable:
      out_.append("static $").append(node.text());
      put_if_present(" = ", node.child(0));
      break;
    case NodeKind::Unset:
      put("unset(", node.child(0), ")");
      break;
    default:  // What only the top level of a file can hold is never inside an expression.
      break;
  }
}

}  // namespace minphp
