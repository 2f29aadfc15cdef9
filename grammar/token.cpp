#include "grammar/token.h"

#include <array>
#include <cstddef>

#include "base/text.h"
#include "grammar/token_table.h"

namespace minphp {
namespace {

constexpr std::size_t keyword_slots = 512;

constexpr std::size_t keyword_slot(std::string_view word) {
  const auto letter = [word](std::size_t index) { return static_cast<std::size_t>(word[index] | 0x20); };
  return (letter(0) * 37 + letter(word.size() / 2) * 11 + letter(word.size() - 1) * 5 + word.size()) % keyword_slots;
}

// Open addressing over indexes into `token_table`. Index 0 is no keyword, so it marks a free slot.
constexpr auto keywords = [] {
  std::array<std::uint8_t, keyword_slots> slots{};
  for (std::size_t index = 0; index < token_table.size(); ++index) {
    if (token_table[index].form != TokenInfo::Form::Keyword) continue;
    std::size_t slot = keyword_slot(token_table[index].text);
    while (slots[slot] != 0) slot = (slot + 1) % keyword_slots;
    slots[slot] = static_cast<std::uint8_t>(index);
  }
  return slots;
}();

}  // namespace

const TokenInfo* find_token(std::int64_t number) {
  constexpr auto first = static_cast<std::int64_t>(token_table.front().kind);
  constexpr auto last = static_cast<std::int64_t>(token_table.back().kind);
  static_assert(last - first + 1 == token_table.size());
  return number < first || number > last ? nullptr : &token_table[static_cast<std::size_t>(number - first)];
}

TokenKind keyword_or_identifier(std::string_view word) {
  for (std::size_t slot = keyword_slot(word); keywords[slot] != 0; slot = (slot + 1) % keyword_slots) {
    const TokenInfo& keyword = token_table[keywords[slot]];
    if (equals_ignoring_case(word, keyword.text)) return keyword.kind;
  }
  return TokenKind::T_STRING;
}

}  // namespace minphp
