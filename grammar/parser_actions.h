// The actions of parser.y that take more than one statement.
#pragma once

#include <cstdint>

#include "grammar/token_stream.h"
#include "grammar/tree_builder.h"

namespace minphp {

// Generated from parser.y. Returns the root, which means nothing if the builder has failed.
Node* run_parser(TokenStream& tokens, TreeBuilder& tree);

namespace parser_actions {

inline Node* at_line(Node* node, std::uint32_t line) {
  node->line = line;
  return node;
}
Node* with_attributes(Node* declaration, Node* attributes);
Node* with_doc_comment(Node* declaration, Lexeme doc_comment);
Node* parenthesize(Node* expression);

// A function, class or hook, which runs from `line` to where the lexer is now.
Node* declare(TreeBuilder& tree, Node* declaration, std::uint32_t line, std::uint32_t flags, Lexeme doc_comment);
Node* parameter(TreeBuilder& tree, Node* type, Lexeme variable, Node* default_value, Node* hooks);

Lexeme keyword_as_identifier(TreeBuilder& tree, Lexeme keyword);
// A Name that the grammar spells itself, whatever the source's case or synonym.
Node* keyword_name(TreeBuilder& tree, std::string_view spelling, NameKind kind = NameKind::Plain);
Node* call_keyword(TreeBuilder& tree, std::string_view function, Node* arguments);
Node* class_constant_or_name(TreeBuilder& tree, Node* class_reference, Lexeme member);
Node* finish_array(Node* items, ArraySyntax syntax);

// Gives each Import the prefix of its group, if there is one, and adds `kind` to its flags.
Node* finish_imports(TreeBuilder& tree, Node* use, std::uint32_t kind, std::string_view prefix = {});
Node* halt_compiler(TreeBuilder& tree, TokenStream& tokens);
Node* switch_case(TreeBuilder& tree, Node* condition, Lexeme separator, Node* body);
Node* shell_command(TreeBuilder& tree, Lexeme backtick, Node* body);

// Reports "${name}" or "${expression}", and returns `part`.
Node* dollar_brace(TreeBuilder& tree, Lexeme opening, Node* part, bool is_expression);

}  // namespace parser_actions
}  // namespace minphp
