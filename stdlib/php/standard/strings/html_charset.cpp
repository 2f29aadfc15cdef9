#include "stdlib/php/standard/strings/html_charset.h"

#include <bit>

#include "stdlib/support/encodings.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// Where the two differ from ISO-8859-1.
constexpr std::u16string_view windows_from_0x80 = u"€\uffff‚ƒ„…†‡ˆ‰Š‹Œ\uffffŽ\uffff\uffff‘’“”•–—˜™š›œ\uffffžŸ";
constexpr std::u16string_view latin9_from_0xa4 = u"€¥Š§š©ª«¬\u00ad®¯°±²³Žµ¶·ž¹º»ŒœŸ";

// `names` has a space on either side of each.
bool is_among(std::string_view name, std::string_view names) {
  return name.find(' ') == std::string_view::npos &&
         names.find(concat(" ", lowercase(name), " ")) != std::string_view::npos;
}

}  // namespace

std::optional<HtmlCharset> HtmlCharset::named(Call& call, std::size_t argument, std::string_view name) {
  if (name.empty()) {
    if (internal_charset_is_utf8(call.vm())) return HtmlCharset();
    name = internal_charset(call.vm());
  }
  if (equals_ignoring_case(name, "utf-8")) return HtmlCharset();
  if (is_among(name, " iso-8859-1 iso8859-1 ")) return HtmlCharset(Kind::Latin1);
  if (is_among(name, " iso-8859-15 iso8859-15 ")) return HtmlCharset(Kind::Latin9);
  if (is_among(name, " cp1252 windows-1252 1252 ")) return HtmlCharset(Kind::Windows1252);
  if (is_among(name,
               " big5 950 big5-hkscs gb2312 936 shift_jis sjis 932 sjis-win cp932 eucjp euc-jp eucjp-win koi8-r koi8-ru"
               " koi8r cp1251 windows-1251 win-1251 iso8859-5 iso-8859-5 cp866 866 ibm866 macroman ")) {
    call.value_error(argument, "must be UTF-8, ISO-8859-1, ISO-8859-15 or Windows-1252, \"", name,
                     "\" is not supported");
    return std::nullopt;
  }
  call.warning("Charset \"", name, "\" is not supported, assuming UTF-8");
  return call.failed() ? std::nullopt : std::optional(HtmlCharset());
}

char32_t HtmlCharset::character_of(unsigned char byte) const {
  if (kind_ == Kind::Windows1252 && byte - 0x80U < windows_from_0x80.size()) return windows_from_0x80[byte - 0x80];
  if (kind_ == Kind::Latin9 && byte - 0xa4U < latin9_from_0xa4.size()) return latin9_from_0xa4[byte - 0xa4];
  return byte;
}

char* HtmlCharset::write(char32_t character, char* out) const {
  if (character < 0x80 || is_utf8()) return utf8::write(character, out);
  for (unsigned byte = 0x80; byte <= 0xff && character != unassigned; ++byte) {
    if (character_of(byte) != character) continue;
    *out = static_cast<char>(byte);
    return out + 1;
  }
  return nullptr;
}

}  // namespace minphp
