// Tokens, with PHP's names and numbers.
#pragma once

#include <cstdint>
#include <string_view>

namespace minphp {

// Below 256, a kind is the character itself.
enum class TokenKind : std::uint16_t {
  End = 0,
#define MINPHP_TOKEN(name, number, form, text) name = (number),
#include "grammar/tokens.def"
};

constexpr TokenKind character_token(char character) { return static_cast<TokenKind>(character); }
constexpr bool is_character(TokenKind kind) { return kind != TokenKind::End && kind < TokenKind::T_LNUMBER; }

// Whether the parser passes over this kind.
constexpr bool is_ignorable(TokenKind kind) {
  return kind == TokenKind::T_WHITESPACE || kind == TokenKind::T_COMMENT || kind == TokenKind::T_DOC_COMMENT ||
         kind == TokenKind::T_OPEN_TAG;
}

struct Token {
  TokenKind kind = TokenKind::End;
  std::uint32_t line = 0;  // of its first byte
  std::string_view text;   // points into the source
};

// A row of tokens.def.
struct TokenInfo {
  enum class Form : std::uint8_t { Keyword, Fixed, Varying };

  TokenKind kind;
  Form form;
  std::string_view name;
  std::string_view text;
};

// Null for a single character, and for a number that is no token.
const TokenInfo* find_token(std::int64_t number);
inline const TokenInfo* find_token(TokenKind kind) { return find_token(static_cast<std::int64_t>(kind)); }

// The keyword that `word` spells, or T_STRING.
TokenKind keyword_or_identifier(std::string_view word);

}  // namespace minphp
