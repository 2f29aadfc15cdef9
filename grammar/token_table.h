// The rows of tokens.def as a constant table, in the order of their numbers.
#pragma once

#include <array>

#include "grammar/token.h"

namespace minphp {

inline constexpr auto token_table = std::to_array<TokenInfo>({
#define MINPHP_TOKEN(name, number, form, text) {TokenKind::name, TokenInfo::Form::form, #name, text},
#include "grammar/tokens.def"
});

}  // namespace minphp
