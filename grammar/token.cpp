#include "grammar/token.h"

#include <array>
#include <cstddef>

#include "base/characters.h"

namespace minphp {
namespace {

constexpr auto tokens = std::to_array<TokenInfo>({
#define MINPHP_TOKEN(name, number, form, text) {TokenKind::name, TokenInfo::Form::form, #name, text},
#include "grammar/tokens.def"
});

constexpr std::size_t keyword_slots = 512;

constexpr std::size_t keyword_slot(std::string_view word) {
  const auto letter = [word](std::size_t index) { return static_cast<std::size_t>(word[index] | 0x20); };
  return (letter(0) * 37 + letter(word.size() / 2) * 11 + letter(word.size() - 1) * 5 + word.size()) % keyword_slots;
}

// Open addressing over indexes into `tokens`. Index 0 is no keyword, so it marks a free slot.
constexpr auto keywords = [] {
  std::array<std::uint8_t, keyword_slots> slots{};
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].form != TokenInfo::Form::Keyword) continue;
    std::size_t slot = keyword_slot(tokens[index].text);
    while (slots[slot] != 0) slot = (slot + 1) % keyword_slots;
    slots[slot] = static_cast<std::uint8_t>(index);
  }
  return slots;
}();

}  // namespace

std::span<const TokenInfo> token_table() { return tokens; }

const TokenInfo* find_token(std::int64_t number) {
  constexpr auto first = static_cast<std::int64_t>(tokens.front().kind);
  constexpr auto last = static_cast<std::int64_t>(tokens.back().kind);
  static_assert(last - first + 1 == tokens.size());
  return number < first || number > last ? nullptr : &tokens[static_cast<std::size_t>(number - first)];
}

TokenKind keyword_or_identifier(std::string_view word) {
  for (std::size_t slot = keyword_slot(word); keywords[slot] != 0; slot = (slot + 1) % keyword_slots) {
    const TokenInfo& keyword = tokens[keywords[slot]];
    if (source_text::same_word(word, keyword.text)) return keyword.kind;
  }
  return TokenKind::T_STRING;
}

}  // namespace minphp
