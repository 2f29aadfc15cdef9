// Measuring, cutting and searching text by characters. The work is done in UTF-8.
#include "base/find.h"
#include "stdlib/php/iconv/conversion.h"
#include "stdlib/support/utf8_blocks.h"
#include "stdlib/support/valid_utf8.h"

namespace minphp {
namespace {

using namespace charsets;
using Charset = std::optional<std::string_view>;

// A text as far as it could be read.
struct Decoded {
  Decoded(Call& call, const String& given, std::string_view charset) : text(given) {
    if (equals_ignoring_case(charset, "UTF-8") && is_utf8(call.vm(), given)) return;
    StringBuilder out(call.heap());
    problem = convert(call.vm(), given, charset, "UTF-8", out);
    text = out.finish();
    is_converted = true;
  }

  [[nodiscard]] std::int64_t length() const { return static_cast<std::int64_t>(count_starts_in_string(text)); }
  // PHP's messages name the encoding that it works in.
  Value report_problem(Call& call, std::string_view charset) const { return report(call, problem, charset, "UCS-4LE"); }

  String text;
  Problem problem = Problem::None;
  bool is_converted = false;
};

Value length(Call& call, const String& given, Charset name) {
  const auto charset = charset_argument(call, name);
  if (!charset) return false;
  const Decoded decoded(call, given, *charset);
  return decoded.problem == Problem::None ? decoded.length() : decoded.report_problem(call, *charset);
}

Value substring(Call& call, const String& given, std::int64_t offset, std::optional<std::int64_t> count, Charset name) {
  const auto charset = charset_argument(call, name);
  if (!charset) return false;
  const Decoded decoded(call, given, *charset);
  if (decoded.problem != Problem::None) return decoded.report_problem(call, *charset);
  const ClampedRange range = clamped_range(decoded.length(), offset, count);
  std::string_view text = decoded.text;
  text.remove_prefix(walk_string(text, range.start).bytes);
  text = text.substr(0, walk_string(text, range.count).bytes);
  if (!decoded.is_converted || text.empty()) return copy_of_piece(call.heap(), text);
  StringBuilder out(call.heap());
  const Problem problem = convert(call.vm(), text, "UTF-8", *charset, out);
  return problem == Problem::None ? out.finish() : report(call, problem, *charset, "UCS-4LE");
}

Result<Value> search(Call& call, const String& haystack, const String& needle, std::optional<std::int64_t> offset,
                     std::string_view charset) {
  const Decoded text(call, haystack, charset);
  const Decoded wanted(call, needle, charset);
  const std::int64_t skipped = offset.value_or(0) < 0 ? *offset + text.length() : offset.value_or(0);
  if (offset.value_or(0) < 0 && text.problem != Problem::None) return text.report_problem(call, charset);
  const auto refuse_offset = [&] { return call.value_error(3, "must be contained in argument #1 ($haystack)"); };
  if (skipped < 0) return refuse_offset();
  if (needle.empty()) return false;
  if (wanted.problem != Problem::None) return wanted.report_problem(call, charset);
  const utf8::Walk start = walk_string(text.text, skipped);
  const std::string_view rest = text.text.view().substr(start.bytes);
  const std::size_t found = offset ? find_in_string(rest, wanted.text) : find_last_text(rest, wanted.text);
  const bool is_found = found != std::string_view::npos;
  if (text.problem != Problem::None && !(is_found && offset)) return text.report_problem(call, charset);
  if (std::cmp_less(start.characters, skipped)) return refuse_offset();
  return is_found ? Value(start.characters + count_starts_in_string(rest.substr(0, found))) : false;
}

Result<Value> first_position(Call& call, const String& haystack, const String& needle, std::int64_t offset,
                             Charset name) {
  const auto charset = charset_argument(call, name);
  return charset ? search(call, haystack, needle, offset, *charset) : false;
}

Result<Value> last_position(Call& call, const String& haystack, const String& needle, Charset name) {
  const auto charset = needle.empty() ? std::nullopt : charset_argument(call, name);
  return charset ? search(call, haystack, needle, std::nullopt, *charset) : false;
}

constexpr auto functions = builtin_table(
    builtin<length>("iconv_strlen(string $string, ?string $encoding = null): int|false"),
    builtin<substring>(
        "iconv_substr(string $string, int $offset, ?int $length = null, ?string $encoding = null): string|false"),
    builtin<first_position>(
        "iconv_strpos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false"),
    builtin<last_position>("iconv_strrpos(string $haystack, string $needle, ?string $encoding = null): int|false"));

}  // namespace

extern constexpr Builtins iconv_substring_builtins{.functions = functions};

}  // namespace minphp
