// A syntax tree back to source text.
#pragma once

#include <map>
#include <string>

#include "grammar/ast.h"

namespace minphp {

// Text to print in place of some nodes.
using Respellings = std::map<const Node*, std::string>;

// An expression as PHP prints it in the message of assert(), which is not always code that means the same.
// What is nested more than a few hundred deep comes out as "...".
std::string to_source(const Node& expression, const Respellings& respellings = {});

}  // namespace minphp
