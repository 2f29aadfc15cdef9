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

bool word_goes_on(std::string_view rest) {
  while (!rest.empty()) {
    const auto character = static_cast<CodePoint>(utf8::take(rest));
    if (character < 0 || !is_case_ignorable(character)) return character >= 0 && is_cased(character);
  }
  return false;
}

// Whether the last character that counts in this UTF-8 text is a letter with case. Like PHP, it looks back only so far.
bool word_has_begun(std::string_view text) {
  for (int left = 64; left > 0 && !text.empty(); --left) {
    std::size_t start = text.size() - 1;
    while (start > 0 && utf8::is_continuation(text[start])) --start;
    std::string_view last = text.substr(start);
    const auto character = static_cast<CodePoint>(utf8::take(last));
    if (character < 0 || !last.empty()) return false;
    if (!is_case_ignorable(character)) return is_cased(character);
    text = text.substr(0, start);
  }
  return false;
}

// What utf8proc has said of the characters that were last converted, since it takes many steps to say it.
class CaseCache final : public LastingState {
 public:
  struct Entry {
    std::uint32_t key : 24 = 0;  // the character and the mode; no entry is for NUL
    std::uint32_t size : 3 = 0;  // of `bytes`; 0 if it maps to several characters, or by its place in the word
    std::uint32_t is_cased : 1 = 0;
    std::uint32_t is_ignorable : 1 = 0;
    std::array<char, 4> bytes{};  // what it maps to, in UTF-8
  };

  explicit CaseCache(Vm& vm) : entries_(entry_count, vm.heap) {}

  // The character is not ASCII.
  [[gnu::always_inline]] const Entry& find(CodePoint character, CaseMode mode) {
    Entry& entry = entries_[(character + (mode * entry_count / 4)) % entry_count];
    if (entry.key != key_of(character, mode)) entry = describe(character, mode);
    return entry;
  }

 private:
  static constexpr std::size_t entry_count = 2048;

  static std::uint32_t key_of(CodePoint character, CaseMode mode) { return (character << 3) | mode; }

  [[gnu::noinline]] static Entry describe(CodePoint character, CaseMode mode) {
    Entry entry;
    entry.key = key_of(character, mode);
    entry.is_cased = is_cased(character) ? 1 : 0;
    entry.is_ignorable = is_case_ignorable(character) ? 1 : 0;
    if (const Mapping mapped = map_character(character, mode); mapped.size == 1 && character != capital_sigma) {
      entry.size = utf8::write(mapped.characters[0], entry.bytes.data()) - entry.bytes.data();
    }
    return entry;
  }

  HeapVector<Entry> entries_;
};

ByteBlock with_case(ByteBlock bytes, bool upper) {
  return in_range<0, 'z' - 'a'>(bytes - filled_block(upper ? 'a' : 'A')) ? bytes ^ 0x20 : bytes;
}

class CaseConverter {
 public:
  CaseConverter(Vm& vm, std::string_view text, CaseMode mode)
      : vm_(vm), text_(text), mode_(mode), out_(vm.heap, text.size() + room_per_step) {}

  String run() {
    const bool is_title = mode_ == Title || mode_ == SimpleTitle;
    for (std::string_view rest = text_; !rest.empty();) {
      char* const out = out_.reserve(room_per_step);
      if (out == nullptr) break;
      if (code_of(rest[0]) >= 0x80) {
        put_other(rest, out, is_title);
      } else if (!is_title && length_of(rest) >= block_size) {
        // The whole block is written, and its start is kept as far as it is ASCII.
        const ByteBlock block = load_block(rest.data());
        store_block(out, with_case(block, mode_ == Upper || mode_ == SimpleUpper));
        const int size = std::countr_zero(passed_bits(block >= 0x80) | (1U << block_size));
        out_.advance(size);
        rest.remove_prefix(size);
      } else {
        put_ascii(rest, out, is_title);
      }
    }
    return out_.finish();
  }

  // In Turkish, the I with a dot and the one without are two letters.
  String run_in_turkish() {
    const bool is_title = mode_ == Title || mode_ == SimpleTitle;
    for (std::string_view rest = text_; !rest.empty();) {
      char* const out = out_.reserve(room_per_step);
      if (out == nullptr) break;
      const bool is_upper = mode_ == Upper || mode_ == SimpleUpper || (is_title && !is_in_word_);
      const std::string_view changed = is_upper ? "i" : rest.starts_with('I') ? "I" : "İ";
      if (rest.starts_with(changed)) {
        out_ << (is_upper ? "İ" : changed == "I" ? "ı" : "i");
        rest.remove_prefix(changed.size());
        is_in_word_ = is_title;
      } else if (code_of(rest[0]) >= 0x80) {
        put_other(rest, out, is_title);
      } else {
        std::string_view one = rest.substr(0, 1);
        put_ascii(one, out, is_title);
        rest.remove_prefix(1);
      }
    }
    return out_.finish();
  }

  bool has_errors = false;

 private:
  static constexpr std::size_t room_per_step = block_size;

  [[gnu::always_inline]] void put_ascii(std::string_view& rest, char* out, bool is_title) {
    static constexpr ByteSet ignorable("'.:^`");
    const bool is_upper = mode_ == Upper || mode_ == SimpleUpper;
    bool is_in_word = is_in_word_;
    std::size_t size = 0;
    for (const std::size_t most = std::min(rest.size(), room_per_step); size < most && code_of(rest[size]) < 0x80;
         ++size) {
      const char byte = rest[size];
      const bool is_letter = static_cast<unsigned char>((byte | 0x20) - 'a') < 26;
      const int wanted_bit = is_upper || (is_title && !is_in_word) ? 0 : 0x20;
      out[size] = static_cast<char>(byte ^ ((byte ^ wanted_bit) & (static_cast<int>(is_letter) << 5)));
      is_in_word = is_title && (static_cast<int>(is_letter) |
                                (static_cast<int>(is_in_word) & static_cast<int>(ignorable.contains(byte)))) != 0;
    }
    is_in_word_ = is_in_word;
    out_.advance(size);
    rest.remove_prefix(size);
  }

  [[gnu::always_inline]] void put_other(std::string_view& rest, char* out, bool is_title) {
    const char* const start = rest.data();
    const auto character = static_cast<CodePoint>(utf8::take(rest));
    if (character < 0) {
      out_ << '\xff';
      has_errors = true;
      return;
    }
    const CaseMode mode = !is_in_word_ ? mode_ : mode_ == Title ? Lower : SimpleLower;
    const CaseCache::Entry entry = vm_.state<CaseCache>().find(character, mode);
    if (entry.size > 0) {
      std::memcpy(out, entry.bytes.data(), entry.bytes.size());
      out_.advance(entry.size);
    } else {
      put_mapping(character, mode, {text_.data(), start}, rest);
    }
    if (is_title && entry.is_ignorable == 0) is_in_word_ = entry.is_cased != 0;
  }

  [[gnu::noinline]] void put_mapping(CodePoint character, CaseMode mode, std::string_view before,
                                     std::string_view rest) {
    const bool ends_word = character == capital_sigma && mode == Lower && word_has_begun(before) && !word_goes_on(rest);
    const Mapping mapped = ends_word ? Mapping{{final_sigma}} : map_character(character, mode);
    std::array<char, 4> bytes{};
    for (std::ptrdiff_t part = 0; part < mapped.size; ++part) {
      out_ << std::string_view(bytes.data(), utf8::write(mapped.characters[part], bytes.data()));
    }
  }

  Vm& vm_;
  std::string_view text_;
  CaseMode mode_;
  StringBuilder out_;
  bool is_in_word_ = false;  // only in title case
};

bool is_quick(std::string_view text, CaseMode mode, Encoding encoding) {
  return mode != Title && mode != SimpleTitle && extends_ascii(encoding) && encoding != Encoding::Latin5 &&
         is_ascii(text);
}

String ascii_case(Heap& heap, std::string_view text, CaseMode mode) {
  String converted = map_bytes(
      heap, text, [upper = mode == Upper || mode == SimpleUpper](ByteBlock bytes) { return with_case(bytes, upper); });
  return converted ? std::move(converted) : String::empty_string();
}

String convert_case(Vm& vm, std::string_view text, CaseMode mode, Encoding encoding) {
  if (is_quick(text, mode, encoding)) return ascii_case(vm.heap, text, mode);
  if (encoding != Encoding::Utf8) return from_utf8(vm, case_as_utf8(vm, text, mode, encoding), encoding);
  CaseConverter converter(vm, text, mode);
  String converted = converter.run();
  return converter.has_errors ? from_utf8(vm, converted, encoding) : std::move(converted);
}

}  // namespace

String case_as_utf8(Vm& vm, std::string_view text, CaseMode mode, Encoding encoding) {
  if (is_quick(text, mode, encoding)) return ascii_case(vm.heap, text, mode);
  if (encoding == Encoding::Utf8) return CaseConverter(vm, text, mode).run();
  const String decoded = as_utf8(vm, text, encoding);
  CaseConverter converter(vm, decoded, mode);
  return encoding == Encoding::Latin5 ? converter.run_in_turkish() : converter.run();
}

}  // namespace mbstring

namespace {

using namespace mbstring;

template <CaseMode mode>
String to_case(Call& call, Encoding encoding, std::string_view text) {
  return convert_case(call.vm(), text, mode, encoding);
}

Result<String> to_chosen_case(Call& call, Encoding encoding, std::string_view text, std::int64_t mode) {
  if (mode < Upper || mode > SimpleFold) return call.value_error(2, "must be one of the MB_CASE_* constants");
  return convert_case(call.vm(), text, static_cast<CaseMode>(mode), encoding);
}

template <CaseMode mode>
String first_to_case(Call& call, Encoding encoding, const String& text) {
  const String first = slice(call.vm(), text, encoding, 0, 1);
  String result = to_case<mode>(call, encoding, first);
  if (result == first.view()) return text;
  result.append(call.heap(), slice(call.vm(), text, encoding, 1, SIZE_MAX));
  return result;
}

constexpr auto functions = builtin_table(
    quietly_encoded<to_chosen_case>("mb_convert_case(string $string, int $mode, ?string $encoding = null): string"),
    quietly_encoded<to_case<Upper>>("mb_strtoupper(string $string, ?string $encoding = null): string"),
    quietly_encoded<to_case<Lower>>("mb_strtolower(string $string, ?string $encoding = null): string"),
    quietly_encoded<first_to_case<Title>>("mb_ucfirst(string $string, ?string $encoding = null): string"),
    quietly_encoded<first_to_case<Lower>>("mb_lcfirst(string $string, ?string $encoding = null): string"));

constexpr auto constants =
    builtin_table(constant("MB_CASE_UPPER", Upper), constant("MB_CASE_LOWER", Lower), constant("MB_CASE_TITLE", Title),
                  constant("MB_CASE_FOLD", Fold), constant("MB_CASE_UPPER_SIMPLE", SimpleUpper),
                  constant("MB_CASE_LOWER_SIMPLE", SimpleLower), constant("MB_CASE_TITLE_SIMPLE", SimpleTitle),
                  constant("MB_CASE_FOLD_SIMPLE", SimpleFold));

}  // namespace

extern constexpr Builtins mbstring_case_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
