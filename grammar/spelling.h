// How the operators, modifiers and other flags of a node are written in PHP.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "grammar/ast.h"

namespace minphp {

std::string_view spelling(BinaryOperator op);
std::string_view spelling(UnaryOperator op);
std::string_view spelling(StepKind kind);
std::string_view spelling(CastKind kind);
std::string_view spelling(IncludeKind kind);
std::string_view spelling(MagicConstant constant);

// What stands before the text of a Name.
std::string_view name_prefix(NameKind kind);

// The keywords for the modifier bits in `flags`, with spaces between them.
std::string modifier_keywords(std::uint32_t flags);

}  // namespace minphp
