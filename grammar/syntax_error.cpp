#include "grammar/syntax_error.h"

#include <algorithm>

#include "base/ascii.h"

namespace minphp {
namespace {

using enum TokenKind;

std::string quoted(std::string_view text) { return '"' + std::string(text) + '"'; }

bool has_fixed_text(TokenKind kind) { return is_character(kind) || find_token(kind)->form != TokenInfo::Form::Varying; }

std::string describe_kind(TokenKind kind) {
  if (kind == End) return "end of file";
  if (is_character(kind)) return {'"', static_cast<char>(kind), '"'};
  const std::string_view text = find_token(kind)->text;
  return has_fixed_text(kind) ? quoted(text) : std::string(text);
}

// The start of a token's first line, without quotes of its own.
std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 30;
  constexpr std::string_view ellipsis = "...";
  text = text.substr(0, text.find('\n'));
  if (text.starts_with('"') || text.starts_with('\'')) text.remove_prefix(1);
  if (text.ends_with('"') || text.ends_with('\'')) text.remove_suffix(1);
  if (text.size() <= longest + ellipsis.size()) return std::string(text);
  return std::string(text.substr(0, longest)).append(ellipsis);
}

std::string describe_token(const Token& token) {
  if (token.kind == End || token.kind == T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG) return describe_kind(token.kind);
  if (token.kind == character_token('"')) return "double-quote mark";
  if (has_fixed_text(token.kind)) return "token " + describe_kind(token.kind);
  if (token.kind == T_BAD_CHARACTER) {
    const auto byte = static_cast<unsigned char>(token.text.front());
    return std::string("character 0x") + upper_digits[byte / 16] + upper_digits[byte % 16];
  }
  std::string noun = describe_kind(token.kind);
  if (token.kind == T_CONSTANT_ENCAPSED_STRING) {
    if (token.text.front() == '"') noun = "double-quoted string";
    if (token.text.front() == '\'') noun = "single-quoted string";
  }
  return noun + ' ' + quoted(excerpt(token.text));
}

// PHP lists operators first, then the named tokens by number, then other punctuation.
std::size_t rank(TokenKind kind) {
  constexpr std::string_view operators = "=?:|^<>.+-*/%!~@";
  constexpr std::string_view punctuation = ",]();{}[`\"$";
  constexpr std::size_t after_named_tokens = 1000;
  if (!is_character(kind)) return static_cast<std::size_t>(kind);
  const auto character = static_cast<char>(kind);
  if (const std::size_t index = operators.find(character); index != std::string_view::npos) return 1 + index;
  return after_named_tokens + punctuation.find(character);
}

}  // namespace

std::string describe_syntax_error(const Token& unexpected, std::vector<TokenKind> expected) {
  std::sort(expected.begin(), expected.end(), [](TokenKind left, TokenKind right) { return rank(left) < rank(right); });
  std::string message = "syntax error, unexpected " + describe_token(unexpected);
  std::string_view separator = ", expecting ";
  for (const TokenKind kind : expected) {
    message.append(separator).append(describe_kind(kind));
    separator = " or ";
  }
  return message;
}

}  // namespace minphp
