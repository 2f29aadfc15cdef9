#include "stdlib/php/mbstring/character_set.h"

#include <string_view>

namespace minphp::mbstring {
namespace {

constexpr std::uint32_t absent = CharacterSet::absent;
constexpr std::uint32_t euc_kana_prefix = 0x8e00;
constexpr unsigned cells_per_row = 94;

// Shift JIS packs two of EUC's rows under each lead byte.
std::uint32_t shift_jis_of(std::uint32_t euc) {
  if (euc < 0x80) return euc;
  if ((euc & 0xff'ff00) == euc_kana_prefix) return (euc & 0xff) >= 0xa1 && (euc & 0xff) <= 0xdf ? euc & 0xff : absent;
  const unsigned row = (euc >> 8) - 0xa1;
  const unsigned cell = (euc & 0xff) - 0xa1;
  if (row >= cells_per_row || cell >= cells_per_row) return absent;
  const unsigned trail = ((row % 2) * cells_per_row) + cell + 0x40;
  return (((row / 2) + (row < 62 ? 0x81 : 0xc1)) << 8) | (trail < 0x7f ? trail : trail + 1);
}

std::uint32_t euc_of(std::uint32_t shift_jis) {
  if (shift_jis <= 0xff) return shift_jis < 0x80 ? shift_jis : euc_kana_prefix | shift_jis;
  const unsigned lead = shift_jis >> 8;
  const unsigned trail = shift_jis & 0xff;
  const unsigned place =
      (2 * cells_per_row * (lead - (lead < 0xe0 ? 0x81 : 0xc1))) + trail - (trail < 0x80 ? 0x40 : 0x41);
  if (place >= cells_per_row * cells_per_row) return absent;
  return ((0xa1 + (place / cells_per_row)) << 8) | (0xa1 + (place % cells_per_row));
}

// CP932 has IBM's extensions twice, and only the copy that it does not write lies within EUC's rows.
std::uint32_t earlier_copy_of(CodeTable& table, char32_t character) {
  for (std::uint32_t code = 0xed40; code <= 0xeefc; ++code) {
    if (table.character_of(code) == character) return code;
  }
  return absent;
}

}  // namespace

std::optional<CharacterSet> CharacterSet::of(Vm& vm, Encoding encoding) {
  CodeTable* const table = CodeTable::of(vm, table_name_of(encoding));
  return table != nullptr ? std::optional(CharacterSet(*table, encoding)) : std::nullopt;
}

CharacterSet::CharacterSet(CodeTable& table, Encoding encoding)
    : table_(&table),
      encoding_(encoding),
      is_rearranged_(encoding == Encoding::Cp51932 || encoding == Encoding::Iso2022JpMs ||
                     encoding == Encoding::Cp50221 || encoding == Encoding::Cp50222) {}

char32_t CharacterSet::other_character_of(std::uint32_t code) const {
  if (is_rearranged_) return shift_jis_of(code) != absent ? table_->character_of(shift_jis_of(code)) : absent;
  // Windows reads its five unassigned bytes as controls.
  return encoding_ == Encoding::Windows1252 ? code : absent;
}

std::uint32_t CharacterSet::other_code_of(char32_t character) const {
  if (character > 0x10'ffff) return absent;
  const std::uint32_t code = table_->code_of(character);
  if (scheme_of(encoding_) == Scheme::SingleByte) {
    const bool is_unassigned = character < 0xa0 && table_->character_of(character) == absent;
    return encoding_ == Encoding::Windows1252 && is_unassigned ? character : code;
  }
  if (encoding_ == Encoding::Cp936 && code == 0x80) return code;
  const bool is_exact = code != absent && (code >= 0xa0 || character < 0x80);
  const std::uint32_t found = is_exact ? code : similar_code_of(character);
  if (!is_rearranged_ || found == absent) return found;
  const std::uint32_t within_rows = found >= 0xfa40 ? earlier_copy_of(*table_, character) : found;
  return within_rows == absent ? absent : euc_of(within_rows);
}

// Japanese tables disagree on which of two like characters a code stands for, so either is written as that code.
std::uint32_t CharacterSet::similar_code_of(char32_t character) const {
  const Scheme scheme = scheme_of(encoding_);
  const bool is_japanese =
      scheme == Scheme::EucJp || scheme == Scheme::ShiftJis ||
      (scheme == Scheme::Shifting && encoding_ != Encoding::Hz && encoding_ != Encoding::Iso2022Kr);
  if (!is_japanese) return absent;
  const bool has_jis_roman = encoding_ == Encoding::Cp932 || encoding_ == Encoding::ShiftJis2004 ||
                             encoding_ == Encoding::EucJpWin || encoding_ == Encoding::EucJp2004;
  if (has_jis_roman && character == U'¥') return '\\';
  if (has_jis_roman && character == U'‾') return '~';
  if (encoding_ == Encoding::EucJp && character == U'¥') return absent;
  constexpr std::u32string_view given = U"¥‾¯∥－～￠￡￢";
  constexpr std::u32string_view written = U"￥￣￣‖−〜¢£¬";
  const std::size_t place = given.find(character);
  return place != std::u32string_view::npos ? table_->code_of(written[place]) : absent;
}

}  // namespace minphp::mbstring
