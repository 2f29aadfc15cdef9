// The wording of syntax errors, which is PHP's.
#pragma once

#include <string>
#include <vector>

#include "grammar/token.h"

namespace minphp {

// When more tokens than this could follow, the message names none.
inline constexpr std::size_t most_expected_tokens = 4;

std::string describe_syntax_error(const Token& unexpected, std::vector<TokenKind> expected);

}  // namespace minphp
