// The string functions of the standard extension that few programs use.
#include <climits>

#include "base/utf8.h"
#include "stdlib/support/utf8_blocks.h"
#include "stdlib/support/uuencoding.h"
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins metaphone_builtins;

namespace {

String utf8_encode(Call& call, const String& latin1) {
  if (is_ascii(latin1)) return latin1;
  StringBuilder out(call.heap());
  char* const start = out.reserve(
      latin1.size() + std::ranges::count_if(latin1.view(), [](char byte) { return code_of(byte) >= 0x80; }));
  if (start == nullptr) return {};
  char* end = start;
  for (const char byte : latin1.view()) {
    if (code_of(byte) >= 0x80) *end++ = static_cast<char>(0xc0 | (code_of(byte) >> 6));
    *end++ = static_cast<char>(code_of(byte) >= 0x80 ? byte & 0xbf : byte);
  }
  out.advance(end - start);
  return out.finish();
}

String utf8_decode(Call& call, const String& text) {
  if (is_ascii(text)) return text;
  StringBuilder out(call.heap(), text.size());
  const char* const end = text.c_str() + text.size();
  for (const char* at = text.c_str(); at < end;) {
    const char32_t character = code_of(*at) < 0x80 ? code_of(*at++) : utf8::read(at, end);
    out << (character <= 0xff ? static_cast<char>(character) : '?');
  }
  return out.finish();
}

String uuencode(Call& call, std::string_view bytes) {
  StringBuilder out(call.heap(), (bytes.size() / 45 * 62) + 64);
  for (; !bytes.empty(); bytes.remove_prefix(std::min(bytes.size(), uuencoded_line_bytes))) {
    char* const room = out.reserve(2 * uuencoded_line_bytes);
    if (room == nullptr) return {};
    out.advance(put_uuencoded_line(bytes.substr(0, uuencoded_line_bytes), room) - room);
  }
  return (out << "`\n").finish();
}

Value uudecode(Call& call, std::string_view text) {
  const auto refuse = [&call] {
    call.warning("Argument #1 ($data) is not a valid uuencoded string");
    return false;
  };
  if (text.empty()) return refuse();
  StringBuilder out(call.heap(), text.size());
  // A line that is not full is the last.
  for (std::size_t size = uuencoded_line_bytes; size >= uuencoded_line_bytes && !text.empty();) {
    size = uuencoded_value(text[0]);
    const std::size_t digits = (size + 2) / 3 * 4;
    if (digits >= text.size() && size > 0) return refuse();
    char* const room = out.reserve(size + 2);
    if (room == nullptr) return {};
    for (std::size_t group = 0; 3 * group < size; ++group) {
      std::memcpy(room + (3 * group), uudecoded_group({&text[1 + (4 * group)], 4}).data(), 3);
    }
    out.advance(size);
    text.remove_prefix(std::min(digits + 2, text.size()));
  }
  return out.finish();
}

// Both of the engine's locales, C and C.UTF-8, order by bytes.
std::int64_t collate(Call& /*call*/, const String& left, const String& right) {
  const std::string_view first = until_nul(left);
  const std::size_t common = std::ranges::mismatch(first, right.view()).in1 - first.begin();
  return std::int64_t{code_of(left.c_str()[common])} - code_of(right.c_str()[common]);
}

// They also have the same conventions.
Array conventions(Call& call) {
  Array all = Array::hash(call.heap());
  all->set_text("decimal_point", String::of_byte('.'));
  for (const std::string_view name : {"thousands_sep", "int_curr_symbol", "currency_symbol", "mon_decimal_point",
                                      "mon_thousands_sep", "positive_sign", "negative_sign"}) {
    all->set_text(name, String::empty_string());
  }
  for (const std::string_view name : {"int_frac_digits", "frac_digits", "p_cs_precedes", "p_sep_by_space",
                                      "n_cs_precedes", "n_sep_by_space", "p_sign_posn", "n_sign_posn"}) {
    all->set_text(name, std::int64_t{SCHAR_MAX});
  }
  for (const std::string_view name : {"grouping", "mon_grouping"}) all->set_text(name, Array());
  return all;
}

#define MINPHP_LATIN1 \
  "(string $string): string deprecated since 8.2, visit the php.net documentation for various alternatives"
constexpr auto functions = builtin_table(
    builtin<utf8_encode>("utf8_encode" MINPHP_LATIN1), builtin<utf8_decode>("utf8_decode" MINPHP_LATIN1),
    builtin<uuencode>("convert_uuencode(string $string): string"),
    builtin<uudecode>("convert_uudecode(string $string): string|false"),
    builtin<collate>("strcoll(string $string1, string $string2): int"), builtin<conventions>("localeconv(): array"));
#undef MINPHP_LATIN1

constexpr Builtins rare_string_builtins{.functions = functions};
constexpr std::array parts{&rare_string_builtins, &metaphone_builtins};

}  // namespace

extern constexpr Module rare_strings_module{"standard", parts};

}  // namespace minphp
