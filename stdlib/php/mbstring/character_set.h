// The characters of an encoding that needs a table: the C library's, with the few places where PHP chooses otherwise.
#pragma once

#include <cstdint>
#include <optional>

#include "stdlib/php/mbstring/encoding_names.h"
#include "stdlib/support/code_table.h"

namespace minphp::mbstring {

// The codes of a Shifting encoding are those of the EUC encoding that has the same characters.
class CharacterSet {
 public:
  static constexpr std::uint32_t absent = CodeTable::absent;

  // Nothing, with an Error, if the C library lacks the table.
  static std::optional<CharacterSet> of(Vm& vm, Encoding encoding);

  [[nodiscard]] char32_t character_of(std::uint32_t code) const {
    const char32_t character = is_rearranged_ ? absent : table_->character_of(code);
    return character != absent ? character : other_character_of(code);
  }
  [[nodiscard]] std::uint32_t code_of(char32_t character) const {
    const std::uint32_t code = is_rearranged_ ? absent : table_->code_of(character);
    // The library lets some characters pass as ASCII or as controls.
    return code != absent && (code >= 0xa0 || character < 0x80) ? code : other_code_of(character);
  }
  [[nodiscard]] CodeTable& table() const { return *table_; }

 private:
  CharacterSet(CodeTable& table, Encoding encoding);

  [[nodiscard]] char32_t other_character_of(std::uint32_t code) const;
  [[nodiscard]] std::uint32_t other_code_of(char32_t character) const;
  [[nodiscard]] std::uint32_t similar_code_of(char32_t character) const;

  CodeTable* table_;
  Encoding encoding_;
  bool is_rearranged_;  // its codes are EUC's, but its table is that of CP932
};

}  // namespace minphp::mbstring
