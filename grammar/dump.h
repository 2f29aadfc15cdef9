// What --dump=tokens and --dump=ast show.
#pragma once

#include <string>
#include <string_view>

#include "grammar/ast.h"
#include "grammar/parse.h"

namespace minphp {

// A line for each token: its line number, its name and its text.
std::string dump_tokens(std::string_view source, SourceKind kind);

// A line for each node, indented under its parent. An absent child is a dash.
std::string dump_tree(const Node& root);

}  // namespace minphp
