// Upper, lower and title case, and case folding.
// utf8proc has the one-to-one mappings and the full folding; the mappings to several characters follow from the
// folding.
#include <utf8proc.h>

#include <algorithm>

#include "stdlib/php/mbstring/encoding.h"

namespace minphp {
namespace mbstring {
namespace {

using CodePoint = utf8proc_int32_t;

constexpr CodePoint sharp_s = 0xdf;
constexpr CodePoint dotted_capital_i = 0x130;
constexpr CodePoint subscript_iota = 0x345;
constexpr CodePoint capital_sigma = 0x3a3;
constexpr CodePoint final_sigma = 0x3c2;
constexpr CodePoint capital_sharp_s = 0x1e9e;

bool is_cased(CodePoint character) {
  const utf8proc_category_t category = utf8proc_category(character);
  return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LT) || character == 0xaa ||
         character == 0xba || utf8proc_toupper(character) != character || utf8proc_tolower(character) != character;
}

bool is_case_ignorable(CodePoint character) {
  switch (utf8proc_category(character)) {
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_ME:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_SK:
      return true;
    default:  // Punctuation that may stand inside a word.
      return std::u32string_view(
                 U"'.:\u00b7\u0387\u055f\u05f4\u2018\u2019\u2024\u2027\ufe13\ufe52\ufe55\uff07\uff0e\uff1a")
                 .find(character) != std::u32string_view::npos;
  }
}

struct Mapping {
  std::array<CodePoint, 4> characters;
  std::ptrdiff_t size = 1;
};

Mapping map_character(CodePoint character, CaseMode mode) {
  if (mode == SimpleLower || (mode == Lower && character != dotted_capital_i)) return {{utf8proc_tolower(character)}};
  Mapping folded{{character}};
  if (utf8proc_get_property(character)->casefold_seqindex != UINT16_MAX) {
    folded.size = utf8proc_decompose_char(character, folded.characters.data(), folded.characters.size(),
                                          UTF8PROC_CASEFOLD, nullptr);
  }
  if (mode == Fold || mode == Lower) return folded;
  if (mode == SimpleFold)
    return folded.size == 1 ? folded
                            : Mapping{{character == dotted_capital_i ? character : utf8proc_tolower(character)}};

  const bool is_title = mode == Title || mode == SimpleTitle;
  const CodePoint simple = character == sharp_s ? sharp_s
                           : is_title           ? utf8proc_totitle(character)
                                                : utf8proc_toupper(character);
  if (folded.size == 1 || mode >= SimpleUpper || character == dotted_capital_i || character == capital_sharp_s)
    return {{simple}};
  if (is_title && utf8proc_category(simple) == UTF8PROC_CATEGORY_LT) return {{simple}};
  for (CodePoint& part : std::span(folded.characters.data(), folded.size)) {
    const CodePoint lower = std::exchange(part, utf8proc_toupper(part));
    if (is_title && part != lower) break;
  }
  if (CodePoint& last = folded.characters[folded.size - 1]; is_title && last == 0x3b9) last = subscript_iota;
  return folded;
}

bool word_goes_on(std::string_view rest, Encoding encoding) {
  while (!rest.empty()) {
    const auto character = static_cast<CodePoint>(take_character(rest, encoding));
    if (character < 0 || !is_case_ignorable(character)) return character >= 0 && is_cased(character);
  }
  return false;
}

// Whether the last character that counts in this UTF-8 text is a letter with case.
bool word_has_begun(std::string_view text) {
  while (!text.empty()) {
    std::size_t start = text.size() - 1;
    while (start > 0 && utf8::is_continuation(text[start])) --start;
    std::string_view last = text.substr(start);
    const auto character = static_cast<CodePoint>(take_character(last, Encoding::Utf8));
    if (character < 0 || !last.empty()) return false;
    if (!is_case_ignorable(character)) return is_cased(character);
    text = text.substr(0, start);
  }
  return false;
}

void put_ascii(StringBuilder& out, std::string_view text, bool upper) {
  char* room = out.reserve(text.size());
  if (room == nullptr) return;
  const char first = upper ? 'a' : 'A';
  for (const char byte : text)
    *room++ = static_cast<char>(byte ^ (static_cast<unsigned char>(byte - first) < 26 ? 0x20 : 0));
  out.advance(text.size());
}

}  // namespace

String convert_case(Heap& heap, std::string_view text, CaseMode mode, Encoding from, Encoding to) {
  StringBuilder out(heap, text.size());
  const bool is_title = mode == Title || mode == SimpleTitle;
  bool is_in_word = false;
  for (std::string_view rest = text; !rest.empty();) {
    if (!is_title && (rest[0] & 0x80) == 0) {
      const std::size_t ascii = utf8::ascii_prefix(rest);
      put_ascii(out, rest.substr(0, ascii), mode == Upper || mode == SimpleUpper);
      rest.remove_prefix(ascii);
      continue;
    }
    const std::string_view before = text.substr(0, text.size() - rest.size());
    const auto character = static_cast<CodePoint>(take_character(rest, from));
    if (character < 0) {
      out << '?';
      continue;
    }
    const CaseMode here = !is_in_word ? mode : mode == Title ? Lower : SimpleLower;
    const bool ends_word =
        character == capital_sigma && here == Lower && word_has_begun(before) && !word_goes_on(rest, from);
    const Mapping mapped = ends_word ? Mapping{{final_sigma}} : map_character(character, here);
    for (std::ptrdiff_t part = 0; part < mapped.size; ++part) put_character(out, mapped.characters[part], to);
    if (is_title && !is_case_ignorable(character)) is_in_word = is_cased(character);
  }
  return out.finish();
}

}  // namespace mbstring

namespace {

using namespace mbstring;

template <CaseMode mode>
String to_case(Call& call, Encoding encoding, std::string_view text) {
  return convert_case(call.heap(), text, mode, encoding, encoding);
}

Result<String> to_chosen_case(Call& call, Encoding encoding, std::string_view text, std::int64_t mode) {
  if (mode < Upper || mode > SimpleFold) return call.value_error(2, "must be one of the MB_CASE_* constants");
  return convert_case(call.heap(), text, static_cast<CaseMode>(mode), encoding, encoding);
}

template <CaseMode mode>
String first_to_case(Call& call, Encoding encoding, std::string_view text) {
  const std::size_t first = byte_offset(text, 1, encoding);
  String result = to_case<mode>(call, encoding, text.substr(0, first));
  if (result == text.substr(0, first) || result == "?") return call.argument(1).as_string();
  result.append(call.heap(), convert(call.heap(), text.substr(first), encoding, encoding));
  return result;
}

constexpr auto functions = builtin_table(
    encoded<to_chosen_case>("mb_convert_case(string $string, int $mode, ?string $encoding = null): string"),
    encoded<to_case<Upper>>("mb_strtoupper(string $string, ?string $encoding = null): string"),
    encoded<to_case<Lower>>("mb_strtolower(string $string, ?string $encoding = null): string"),
    encoded<first_to_case<Title>>("mb_ucfirst(string $string, ?string $encoding = null): string"),
    encoded<first_to_case<Lower>>("mb_lcfirst(string $string, ?string $encoding = null): string"));

constexpr auto constants =
    builtin_table(constant("MB_CASE_UPPER", Upper), constant("MB_CASE_LOWER", Lower), constant("MB_CASE_TITLE", Title),
                  constant("MB_CASE_FOLD", Fold), constant("MB_CASE_UPPER_SIMPLE", SimpleUpper),
                  constant("MB_CASE_LOWER_SIMPLE", SimpleLower), constant("MB_CASE_TITLE_SIMPLE", SimpleTitle),
                  constant("MB_CASE_FOLD_SIMPLE", SimpleFold));

}  // namespace

extern constexpr Builtins mbstring_case_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
