// A syntax tree back to source text.
#pragma once

#include <string>

#include "grammar/ast.h"

namespace minphp {

// An expression as PHP prints it in the message of assert(), which is not always code that means the same.
// What is nested more than a few hundred deep comes out as "...".
std::string to_source(const Node& expression);

}  // namespace minphp
