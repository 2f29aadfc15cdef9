// The encodings that the HTML functions read and write.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/utf8.h"
#include "vm/sdk/builtin.h"

namespace minphp {

class HtmlCharset {
 public:
  static constexpr char32_t malformed = utf8::malformed;
  static constexpr char32_t unassigned = 0xffff;

  // UTF-8.
  HtmlCharset() = default;
  // The empty name stands for default_charset. An unknown one gives UTF-8, with PHP's warning. One that only PHP has
  // gives nothing, with a ValueError.
  static std::optional<HtmlCharset> named(Call& call, std::size_t argument, std::string_view name);

  [[nodiscard]] bool is_utf8() const { return kind_ == Kind::Utf8; }
  // Whether its codes are Unicode's.
  [[nodiscard]] bool follows_unicode() const { return kind_ == Kind::Utf8 || kind_ == Kind::Latin1; }

  // Moves `at` past one character, or past as much of a malformed one as PHP does.
  char32_t read(const char*& at, const char* end) const {
    const auto lead = static_cast<unsigned char>(*at);
    if (lead >= 0x80 && is_utf8()) return utf8::read(at, end);
    ++at;
    return lead < 0x80 ? lead : character_of(lead);
  }
  // Gives the end of what it wrote, or null if the encoding lacks the character.
  char* write(char32_t character, char* out) const;

 private:
  enum class Kind : std::uint8_t { Utf8, Latin1, Latin9, Windows1252 };

  explicit HtmlCharset(Kind kind) : kind_(kind) {}
  [[nodiscard]] char32_t character_of(unsigned char byte) const;

  Kind kind_ = Kind::Utf8;
};

}  // namespace minphp
