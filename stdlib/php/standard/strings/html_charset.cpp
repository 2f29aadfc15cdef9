#include "stdlib/php/standard/strings/html_charset.h"

#include "stdlib/support/code_table.h"
#include "stdlib/support/encodings.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// Where the two differ from ISO-8859-1.
constexpr std::u16string_view windows_from_0x80 = u"€\uffff‚ƒ„…†‡ˆ‰Š‹Œ\uffffŽ\uffff\uffff‘’“”•–—˜™š›œ\uffffžŸ";
constexpr std::u16string_view latin9_from_0xa4 = u"€¥Š§š©ª«¬\u00ad®¯°±²³Žµ¶·ž¹º»ŒœŸ";

bool is_euc_byte(unsigned byte) { return byte >= 0xa1 && byte <= 0xfe; }

}  // namespace

std::optional<HtmlCharset> HtmlCharset::named(Call& call, std::string_view name) {
  if (name.empty()) {
    if (internal_charset_is_utf8(call.vm())) return HtmlCharset();
    name = internal_charset(call.vm());
  }
  if (equals_ignoring_case(name, "utf-8")) return HtmlCharset();
  struct Known {
    const char* names;
    Kind kind;
    const char* table;
  };
  const Known all[] = {{"ISO-8859-1 ISO8859-1", Kind::Latin1},
                       {"ISO-8859-15 ISO8859-15", Kind::Latin9},
                       {"cp1252 Windows-1252 1252", Kind::Windows1252},
                       {"KOI8-R koi8-ru koi8r", Kind::Table, "KOI8-R"},
                       {"cp1251 Windows-1251 win-1251", Kind::Table, "CP1251"},
                       {"ISO8859-5 ISO-8859-5", Kind::Table, "ISO-8859-5"},
                       {"cp866 866 ibm866", Kind::Table, "CP866"},
                       {"MacRoman", Kind::MacRoman, "MACINTOSH"},
                       {"BIG5 950", Kind::Big5},
                       {"BIG5-HKSCS", Kind::Big5Hkscs},
                       {"GB2312 936", Kind::Gb2312},
                       {"Shift_JIS SJIS 932 SJIS-win CP932", Kind::ShiftJis},
                       {"EUCJP EUC-JP eucJP-win", Kind::EucJp}};
  for (const Known& known : all) {
    if (!is_among_names(name, known.names)) continue;
    CodeTable* const table = known.table != nullptr ? CodeTable::of(call.vm(), known.table) : nullptr;
    return call.failed() ? std::nullopt : std::optional(HtmlCharset(known.kind, table));
  }
  call.warning("Charset \"", name, "\" is not supported, assuming UTF-8");
  return call.failed() ? std::nullopt : std::optional(HtmlCharset());
}

char32_t HtmlCharset::character_of(unsigned char byte) const {
  if (kind_ == Kind::Windows1252 && byte - 0x80U < windows_from_0x80.size()) return windows_from_0x80[byte - 0x80];
  if (kind_ == Kind::Latin9 && byte - 0xa4U < latin9_from_0xa4.size()) return latin9_from_0xa4[byte - 0xa4];
  // The C library has Apple's older table.
  if (kind_ == Kind::MacRoman && (byte == 0xc6 || byte == 0xf0)) return byte == 0xc6 ? U'∆' : 0xf8ff;
  return table_ != nullptr ? std::min<char32_t>(table_->character_of(byte), unassigned) : byte;
}

// A malformed character takes only those of the bytes after it that could not start another.
char32_t HtmlCharset::read_opaque(unsigned lead, const char*& at, const char* end) const {
  const unsigned trail = at < end ? code_of(*at) : 0;
  const auto is_stray = [this](unsigned byte) {
    return byte == 0xa0 || byte == 0xff || (kind_ == Kind::Gb2312 && (byte == 0x8e || byte == 0x8f));
  };
  const auto take_if = [&at](bool is_sound, int size = 1) {
    at += is_sound ? size : 0;
    return is_sound ? unassigned : malformed;
  };
  if (kind_ == Kind::ShiftJis) {
    if (lead == 0x80 || lead > 0xfc || (lead >= 0xa0 && lead <= 0xdf)) return take_if(lead > 0xa0 && lead <= 0xdf, 0);
    return take_if(trail >= 0x40 && trail != 0x7f && trail <= 0xfc);
  }
  if (kind_ == Kind::Big5 || kind_ == Kind::Big5Hkscs) {
    if (lead == 0x80 || lead == 0xff) return take_if(kind_ == Kind::Big5, 0);
    return take_if((trail >= 0x40 && trail < 0x7f) || is_euc_byte(trail));
  }
  if (is_stray(lead) || (lead < 0xa0 && lead != 0x8e && lead != 0x8f)) return take_if(!is_stray(lead), 0);
  const int following = lead == 0x8f ? 2 : 1;
  if (is_euc_byte(trail) && end - at >= following && is_euc_byte(code_of(at[following - 1])))
    return take_if(true, following);
  for (int taken = 0; taken < following && at < end && is_stray(code_of(*at)); ++taken) ++at;
  return malformed;
}

char* HtmlCharset::write(char32_t character, char* out) const {
  if (is_opaque()) {
    // The Japanese ones have a yen sign for the backslash.
    const bool is_shared = character < '~' && (kind_ < Kind::ShiftJis || character != '\\');
    return is_shared && character >= ' ' ? utf8::write(character, out) : nullptr;
  }
  if (character < 0x80 || is_utf8()) return utf8::write(character, out);
  for (unsigned byte = 0x80; byte <= 0xff && character != unassigned; ++byte) {
    if (character_of(byte) != character) continue;
    *out = static_cast<char>(byte);
    return out + 1;
  }
  return nullptr;
}

}  // namespace minphp
