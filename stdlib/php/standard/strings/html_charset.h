// The encodings that the HTML functions read and write.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/utf8.h"
#include "vm/sdk/builtin.h"

namespace minphp {

class CodeTable;

class HtmlCharset {
 public:
  static constexpr char32_t malformed = utf8::malformed;
  static constexpr char32_t unassigned = 0xffff;

  // UTF-8.
  HtmlCharset() = default;
  // The empty name stands for the internal encoding. An unknown one gives UTF-8, with PHP's warning.
  static std::optional<HtmlCharset> named(Call& call, std::string_view name);

  [[nodiscard]] bool is_utf8() const { return kind_ == Kind::Utf8; }
  // Whether its codes are Unicode's.
  [[nodiscard]] bool follows_unicode() const { return kind_ == Kind::Utf8 || kind_ == Kind::Latin1; }
  // Whether it is one of the East Asian ones, of whose characters only ASCII's are known here.
  [[nodiscard]] bool is_opaque() const { return kind_ >= Kind::Big5; }

  // Moves `at` past one character, or past as much of a malformed one as PHP does.
  char32_t read(const char*& at, const char* end) const {
    const auto lead = static_cast<unsigned char>(*at);
    if (lead >= 0x80 && is_utf8()) return utf8::read(at, end);
    ++at;
    if (lead < 0x80) return lead;
    return is_opaque() ? read_opaque(lead, at, end) : character_of(lead);
  }
  // Gives the end of what it wrote, or null if the encoding lacks the character.
  char* write(char32_t character, char* out) const;

 private:
  enum class Kind : std::uint8_t {
    Utf8,
    Latin1,
    Latin9,
    Windows1252,
    Table,
    MacRoman,
    Big5,
    Big5Hkscs,
    Gb2312,
    ShiftJis,
    EucJp
  };

  explicit HtmlCharset(Kind kind, CodeTable* table = nullptr) : kind_(kind), table_(table) {}
  [[nodiscard]] char32_t character_of(unsigned char byte) const;
  char32_t read_opaque(unsigned lead, const char*& at, const char* end) const;

  Kind kind_ = Kind::Utf8;
  CodeTable* table_ = nullptr;
};

}  // namespace minphp
