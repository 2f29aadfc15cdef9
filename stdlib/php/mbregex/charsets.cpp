// The encodings, options and syntaxes that a script can name.
#include <algorithm>

#include "stdlib/php/mbregex/regex.h"
#include "stdlib/php/mbstring/encoding.h"

namespace minphp::mbregex {
namespace {

using enum mbstring::Encoding;

#define MINPHP_ISO(number, encoding)                                                                                  \
  {"ISO-8859-" #number " ISO8859-" #number " ISO_8859_" #number " ISO8859_" #number, ONIG_ENCODING_ISO_8859_##number, \
   encoding}
constexpr Charset charsets[] = {{"UTF-8 UTF8", ONIG_ENCODING_UTF8, Utf8},
                                {"EUC-JP eucJP X-EUC-JP UJIS EUCJP-WIN", ONIG_ENCODING_EUC_JP, EucJp},
                                {"UTF-16 UTF-16BE", ONIG_ENCODING_UTF16_BE, Utf16Be},
                                {"UTF-16LE", ONIG_ENCODING_UTF16_LE, Utf16Le},
                                {"UCS-4 UTF-32 UTF-32BE", ONIG_ENCODING_UTF32_BE, Utf32Be},
                                {"UCS-4LE UTF-32LE", ONIG_ENCODING_UTF32_LE, Utf32Le},
                                {"SJIS CP932 MS932 SHIFT_JIS SJIS-WIN WINDOWS-31J", ONIG_ENCODING_SJIS, Cp932},
                                {"BIG5 BIG-5 BIGFIVE CN-BIG5 BIG-FIVE", ONIG_ENCODING_BIG5, Big5},
                                {"EUC-CN EUC_CN EUCCN GB-2312 GB_2312", ONIG_ENCODING_EUC_CN, EucCn},
                                {"EUC-TW EUC_TW EUCTW", ONIG_ENCODING_EUC_TW, EucTw},
                                {"EUC-KR EUCKR EUC_KR", ONIG_ENCODING_EUC_KR, EucKr},
                                {"KOI8R KOI8-R KOI-8R", ONIG_ENCODING_KOI8_R, Koi8R},
                                MINPHP_ISO(1, Latin1),
                                MINPHP_ISO(2, Latin2),
                                MINPHP_ISO(3, Latin3),
                                MINPHP_ISO(4, Latin4),
                                MINPHP_ISO(5, Cyrillic),
                                MINPHP_ISO(6, Arabic),
                                MINPHP_ISO(7, Greek),
                                MINPHP_ISO(8, Hebrew),
                                MINPHP_ISO(9, Latin5),
                                MINPHP_ISO(10, Latin6),
                                MINPHP_ISO(11, Bytes),
                                MINPHP_ISO(13, Latin7),
                                MINPHP_ISO(14, Latin8),
                                MINPHP_ISO(15, Latin9),
                                MINPHP_ISO(16, Latin10),
                                {"ASCII US-ASCII US_ASCII ISO646", ONIG_ENCODING_ASCII, Ascii}};
#undef MINPHP_ISO

struct Option {
  char letter;
  OnigOptionType bits;
};

constexpr Option options[] = {{'i', ONIG_OPTION_IGNORECASE},
                              {'x', ONIG_OPTION_EXTEND},
                              {'p', ONIG_OPTION_MULTILINE | ONIG_OPTION_SINGLELINE},
                              {'m', ONIG_OPTION_MULTILINE},
                              {'s', ONIG_OPTION_SINGLELINE},
                              {'l', ONIG_OPTION_FIND_LONGEST},
                              {'n', ONIG_OPTION_FIND_NOT_EMPTY}};

// The library would set up each encoding on its first use, which is not safe beside other threads.
void start_library() {
  [[maybe_unused]] static const int once = [] {
    std::array<OnigEncoding, std::size(charsets)> all{};
    std::ranges::transform(charsets, all.begin(), &Charset::library_encoding);
    onig_initialize(all.data(), all.size());
    for (OnigEncoding each : all) onig_initialize_encoding(each);
    return 0;
  }();
}

}  // namespace

const Charset* find_charset(std::string_view name) {
  start_library();
  const auto* const found =
      std::ranges::find_if(charsets, [name](auto& each) { return is_among_names(name, each.names); });
  return found != std::end(charsets) ? found : nullptr;
}

const Charset& charset_of(Vm& vm) {
  start_library();
  const Charset* charset = vm.state<Defaults>().charset;
  if (charset == nullptr && !internal_charset_is_utf8(vm)) charset = find_charset(internal_charset(vm));
  return charset != nullptr ? *charset : charsets[0];
}

bool is_sound(Vm& vm, const String& text) { return mbstring::is_valid(vm, text, charset_of(vm).encoding); }

std::optional<Dialect> read_dialect(Call& call, std::string_view letters) {
  Dialect dialect{.options = ONIG_OPTION_NONE};
  for (const char& letter : letters) {
    if (const auto* const option = std::ranges::find(options, letter, &Option::letter); option != std::end(options)) {
      dialect.options |= option->bits;
    } else if (std::string_view("jugcrzbd").find(letter) != std::string_view::npos) {
      dialect.syntax = letter;
    } else {
      call.vm().throw_new("ValueError", "Option \"", std::string_view(&letter, 1), "\" is not supported");
      return std::nullopt;
    }
  }
  return dialect;
}

String letters_of(Call& call, Dialect dialect) {
  std::string letters;
  for (const Option& option : options) {
    if ((dialect.options & option.bits) != option.bits) continue;
    letters += option.letter;
    dialect.options &= ~option.bits;
  }
  return call.string(letters + dialect.syntax);
}

}  // namespace minphp::mbregex
