// The filters that drop or encode bytes.
#include <algorithm>

#include "base/byte_set.h"
#include "stdlib/php/filter/request.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/string_building.h"

namespace minphp::filter {
namespace {

bool is_low(char byte) { return code_of(byte) < ' '; }
bool is_high(char byte) { return code_of(byte) >= 0x7f; }

// Has `replace` write what stands for each byte that `is_kept` refuses, in at most six bytes.
template <typename Test, typename Replace>
String rewritten(const Request& request, const String& text, Test is_kept, Replace replace) {
  const std::string_view bytes = text;
  const std::size_t unchanged = std::ranges::find_if_not(bytes, is_kept) - bytes.begin();
  if (unchanged == bytes.size()) return text;
  StringBuilder out(request.call.heap(), bytes.size() + 16);
  out << bytes.substr(0, unchanged);
  constexpr std::size_t piece_size = 256;
  for (std::size_t start = unchanged; start < bytes.size(); start += piece_size) {
    std::array<char, 6 * piece_size> room;
    char* end = room.data();
    for (const char byte : bytes.substr(start, piece_size)) {
      *end = byte;
      end = is_kept(byte) ? end + 1 : replace(byte, end);
    }
    out << std::string_view(room.data(), end);
  }
  return out.finish();
}

template <typename Test>
String only(const Request& request, const String& text, Test is_kept) {
  return rewritten(request, text, is_kept, [](char /*byte*/, char* out) { return out; });
}

String stripped(const Request& request, const String& text) {
  if (!request.has(StripLow | StripHigh | StripBacktick)) return text;
  return only(request, text, [flags = request.flags](char byte) {
    const std::int64_t flag = is_low(byte)    ? StripLow
                              : is_high(byte) ? StripHigh
                              : byte == '`'   ? StripBacktick
                                              : NoFlag;
    return (flags & flag) == 0;
  });
}

// As "&#60;", for the chosen bytes and for those that the flags name.
String encoded(const Request& request, const String& text, const ByteSet& chosen, std::int64_t more_flags = 0) {
  const auto is_kept = [&chosen, flags = request.flags | more_flags](char byte) {
    const std::int64_t flag = is_low(byte)    ? EncodeLow
                              : is_high(byte) ? EncodeHigh
                              : byte == '&'   ? EncodeAmpersand
                                              : NoFlag;
    return (flags & flag) == 0 && !chosen.contains(byte);
  };
  return rewritten(request, stripped(request, text), is_kept, [](char byte, char* out) {
    return put_bytes(put_small_integer(put_bytes(out, "&#"), code_of(byte)), ";");
  });
}

Value without_tags(const Request& request, const String& text) {
  static constexpr ByteSet quotes("'\"");
  const String plain = encoded(request, text, request.has(KeepQuotes) ? ByteSet() : quotes);
  // Unlike strip_tags(), this takes "< " for the start of a tag.
  StringBuilder marked(request.call.heap(), plain.size());
  for (const char byte : plain.view()) marked << (is_space(byte) && marked.view().ends_with('<') ? '_' : byte);
  return call_function(request.call.vm(), "strip_tags", {marked.finish()});
}

String url_encoded(const Request& request, const String& text) {
  const auto is_kept = [](char byte) { return is_alnum(byte) || byte == '-' || byte == '.' || byte == '_'; };
  return rewritten(request, stripped(request, text), is_kept,
                   [](char byte, char* out) { return put_hex_pair(put_bytes(out, "%"), byte, upper_digits); });
}

bool is_number_byte(char byte, std::int64_t flags) {
  if (is_digit(byte) || byte == '+' || byte == '-') return true;
  const std::int64_t flag = byte == '.'             ? AllowFraction
                            : byte == ','           ? AllowThousand
                            : to_lower(byte) == 'e' ? AllowScientific
                                                    : NoFlag;
  return (flags & flag) != 0;
}

}  // namespace

Value sanitize(const Request& request, const String& text) {
  static constexpr ByteSet special("'\"<>&");
  static constexpr ByteSet email_punctuation("!#$%&'*+-=?^_`{|}~@.[]");
  const auto or_null = [&](Value result) {
    const bool is_empty = result.is_string() && result.as_string().empty();
    return is_empty && request.has(EmptyStringNull) ? Value(nullptr) : std::move(result);
  };
  switch (request.filter) {
    case Stripped:
      return or_null(without_tags(request, text));
    case Encoded:
      return url_encoded(request, text);
    case SpecialCharacters:
      return encoded(request, text, special, EncodeLow);
    case AllSpecialCharacters: {
      const std::int64_t quotes = request.has(KeepQuotes) ? 0 : 3;
      return call_function(request.call.vm(), "htmlentities", {text, quotes, nullptr, false});
    }
    case EmailCharacters:
      return only(request, text, [](char byte) { return is_alnum(byte) || email_punctuation.contains(byte); });
    case UrlCharacters:
      return only(request, text, [](char byte) { return byte > ' ' && byte <= '~'; });
    case IntCharacters:
      return only(request, text, [](char byte) { return is_number_byte(byte, 0); });
    case FloatCharacters:
      return only(request, text, [flags = request.flags](char byte) { return is_number_byte(byte, flags); });
    case Slashed:
      return call_function(request.call.vm(), "addslashes", {text});
    default:
      if (text.empty()) return or_null(text);
      return request.has(EncodeLow | EncodeHigh | EncodeAmpersand) ? encoded(request, text, ByteSet())
                                                                   : stripped(request, text);
  }
}

}  // namespace minphp::filter
