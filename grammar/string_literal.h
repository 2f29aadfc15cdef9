// The values of string literals: escapes, and the indentation of heredocs.
#pragma once

#include "grammar/tree_builder.h"

namespace minphp {

// A String from a T_CONSTANT_ENCAPSED_STRING.
Node* quoted_string(TreeBuilder& tree, Lexeme token, bool has_backslash);

// `body` is a String, or an Interpolation whose Strings are still as written. These decode it in place and return it.
Node* finish_template(TreeBuilder& tree, Node* body, char quote);
Node* finish_heredoc(TreeBuilder& tree, Lexeme opening, Node* body, Lexeme closing);

// The key in "$array[12]" or "$array[-12]": an Int only if it is written the way that PHP prints one.
Node* interpolated_offset(TreeBuilder& tree, Lexeme digits, bool negative);

}  // namespace minphp
