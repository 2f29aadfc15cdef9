#include "grammar/parser_actions.h"

#include "base/text.h"
#include "grammar/string_literal.h"

namespace minphp::parser_actions {

Node* with_attributes(Node* declaration, Node* attributes) {
  declaration->headed().attribute_groups = attributes;
  return declaration;
}

Node* with_doc_comment(Node* declaration, Lexeme doc_comment) {
  declaration->headed().comment = doc_comment.text();
  return declaration;
}

Node* parenthesize(Node* expression) {
  expression->parenthesized = true;
  return expression;
}

Node* declare(TreeBuilder& tree, Node* declaration, std::uint32_t line, std::uint32_t flags, Lexeme doc_comment) {
  declaration->line = line;
  declaration->headed().last_line = tree.position().line;
  declaration->flags = flags;
  return with_doc_comment(declaration, doc_comment);
}

Node* parameter(TreeBuilder& tree, Node* type, Lexeme variable, Node* default_value, Node* hooks) {
  Node* node = tree.named(NodeKind::Parameter, variable.without_prefix(1), {type, default_value, hooks});
  return type == nullptr ? node : at_line(node, type->line);
}

Lexeme keyword_as_identifier(TreeBuilder& tree, Lexeme keyword) {
  if (keyword.text() == "<?=") tree.parse_error("Cannot use \"<?=\" as an identifier", keyword);
  return keyword;
}

Node* keyword_name(TreeBuilder& tree, std::string_view spelling, NameKind kind) {
  return tree.name(Lexeme::of(spelling, tree.position().line), kind);
}

Node* call_keyword(TreeBuilder& tree, std::string_view function, Node* arguments) {
  return tree.node(NodeKind::Call, {keyword_name(tree, function, NameKind::FullyQualified), arguments});
}

Node* class_constant_or_name(TreeBuilder& tree, Node* class_reference, Lexeme member) {
  if (equals_ignoring_case(member.text(), "class")) return tree.node(NodeKind::ClassName, {class_reference});
  return tree.node(NodeKind::ClassConstant, {class_reference, tree.string(member)});
}

Node* finish_array(Node* items, ArraySyntax syntax) {
  if (items->children().back() == nullptr) items->set_children(items->children().first(items->children().size() - 1));
  return TreeBuilder::with_flags(items, syntax);
}

Node* finish_imports(TreeBuilder& tree, Node* use, std::uint32_t kind, std::string_view prefix) {
  for (Node* import : use->children()) {
    import->flags |= kind;
    if (!prefix.empty()) import->set_text(tree.join({prefix, "\\", import->text()}));
  }
  return use;
}

Node* halt_compiler(TreeBuilder& tree, TokenStream& tokens) {
  Node* node = tree.node(NodeKind::HaltCompiler);
  node->set_integer(tokens.halt());
  return node;
}

Node* switch_case(TreeBuilder& tree, Node* condition, Lexeme separator, Node* body) {
  Node* branch = tree.node(NodeKind::Branch, {condition, body});
  if (separator.text() != ":") {
    tree.deprecate_when_parsed("Case statements followed by a semicolon (;) are deprecated, use a colon (:) instead",
                               {separator.line == branch->line ? separator.start : nullptr, 0, branch->line});
  }
  return branch;
}

Node* shell_command(TreeBuilder& tree, Lexeme backtick, Node* body) {
  tree.deprecate_when_parsed("The backtick (`) operator is deprecated, use shell_exec() instead", backtick);
  return tree.node(NodeKind::ShellCommand, {finish_template(tree, body, '`')});
}

Node* dollar_brace(TreeBuilder& tree, Lexeme opening, Node* part, bool is_expression) {
  tree.deprecate_when_parsed(is_expression
                                 ? "Using ${expr} (variable variables) in strings is deprecated, use {${expr}} instead"
                                 : "Using ${var} in strings is deprecated, use {$var} instead",
                             opening);
  return part;
}

}  // namespace minphp::parser_actions
