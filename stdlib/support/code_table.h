// The table of an encoding, as the C library has it
//
// A code is the one to four bytes of a character, read as a big-endian number. A table asks iconv about each code or
// character the first time that it is needed, and remembers the answer, in pages of 256. So an engine pays only for the
// characters that its scripts meet. Every encoding here has ASCII as its first 128 codes.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "base/utf8.h"
#include "stdlib/support/system_converter.h"
#include "vm/sdk/builtin.h"

namespace minphp {

class CodeTable {
 public:
  static constexpr std::uint32_t absent = utf8::malformed;

  // `name` is iconv's, and a literal. Null, with an Error, if the C library lacks the encoding.
  static CodeTable* of(Vm& vm, const char* name);

  explicit CodeTable(const char* name);

  char32_t character_of(std::uint32_t code) { return look_up<&CodeTable::ask_character>(characters_, code); }
  std::uint32_t code_of(char32_t character) { return look_up<&CodeTable::ask_code>(codes_, character); }

  // A few Japanese codes stand for a letter and a combining mark. character_of() gives the letter.
  char32_t mark_of(std::uint32_t code);
  std::uint32_t code_of_characters(std::u32string_view characters);

  // Writes its bytes, and gives their end.
  static char* put_code(std::uint32_t code, char* out) {
    if (code > 0xff'ffff) *out++ = static_cast<char>(code >> 24);
    if (code > 0xffff) *out++ = static_cast<char>(code >> 16);
    if (code > 0xff) *out++ = static_cast<char>(code >> 8);
    *out++ = static_cast<char>(code);
    return out;
  }

 private:
  using Page = std::array<std::uint32_t, 256>;  // 0 for what has not been asked
  using Pages = std::array<std::unique_ptr<Page>, 256>;

  template <auto ask>
  [[gnu::always_inline]] std::uint32_t look_up(Pages& pages, std::uint32_t key) {
    if (key < 0x80) return key;
    if (key > 0xffff) return (this->*ask)(key);
    std::unique_ptr<Page>& page = pages[key >> 8];
    if (page == nullptr) page = std::make_unique<Page>();
    std::uint32_t& known = (*page)[key & 0xff];
    if (known == 0) known = (this->*ask)(key);
    return known;
  }

  std::array<char32_t, 2> ask_characters(std::uint32_t code);
  std::uint32_t ask_character(std::uint32_t code);
  std::uint32_t ask_code(std::uint32_t character);

  SystemConverter reader_;
  SystemConverter writer_;
  Pages characters_;
  Pages codes_;
};

}  // namespace minphp
