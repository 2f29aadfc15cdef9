// Reading mail headers, with their folded lines and the "encoded words" of RFC 2047: =?charset?B?payload?=
#include <algorithm>

#include "base/utf8.h"
#include "stdlib/php/iconv/conversion.h"
#include "stdlib/support/binary_text.h"

namespace minphp {
namespace {

using namespace charsets;

constexpr std::size_t npos = std::string_view::npos;

enum Mode : std::uint8_t { Strict = 1, ContinueOnError = 2 };

bool is_line_break(char byte) { return byte == '\r' || byte == '\n'; }

// Null if an "=" is followed by neither a code nor the end of a line.
String bytes_of_quoted(Heap& heap, std::string_view text) {
  StringBuilder bytes(heap, text.size());
  for (text = until_nul(text); !text.empty();) {
    const char byte = text[0];
    text.remove_prefix(1);
    if (byte != '=') {
      bytes << (byte == '_' ? ' ' : byte);
    } else if (text.size() >= 2 && is_hex_digit(text[0]) && is_hex_digit(text[1])) {
      bytes << hex_pair(text.data());
      text.remove_prefix(2);
    } else if (!text.empty()) {
      text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
      if (text.empty() || !is_line_break(text[0])) return {};
      text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    }
  }
  return bytes.finish();
}

// Reads one header, and leaves `text` at the next.
class HeaderReader {
 public:
  HeaderReader(Vm& vm, std::string_view& text, std::int64_t mode, std::string_view charset, StringBuilder& out)
      : vm_(vm),
        text_(text),
        is_strict_((mode & Strict) != 0),
        is_lenient_((mode & ContinueOnError) != 0),
        charset_(charset),
        is_utf8_(equals_ignoring_case(charset, "UTF-8")),
        out_(out) {}

  Problem run() {
    if (!is_utf8_ && !Conversion::shared(vm_, "ASCII", charset_).is_open()) return Problem::UnknownCharset;
    while (!text_.empty() && problem_ == Problem::None && vm_.tick() && !vm_.failed()) {
      if (is_blank(text_[0])) {
        spaces_ = take(text_.find_first_not_of(" \t"));
        is_within_word_ = false;
      } else if (is_line_break(text_[0])) {
        if (!read_line_break()) break;
      } else if (text_[0] == '=' && !(is_within_word_ && is_strict_)) {
        if (!follows_encoded_word_) put_plain(spaces_);
        spaces_ = {};
        read_encoded_word();
      } else {
        read_plain();
      }
    }
    return problem_;
  }

 private:
  std::string_view take(std::size_t size) {
    const std::string_view taken = text_.substr(0, size);
    text_.remove_prefix(taken.size());
    return taken;
  }

  // It writes nothing, and gives false, unless the bytes are ASCII.
  bool put_plain(std::string_view bytes) {
    if (utf8::ascii_prefix(bytes) < bytes.size()) return false;
    if (is_utf8_) {
      out_ << bytes;
    } else {
      convert(vm_, bytes, "ASCII", charset_, out_);
    }
    return true;
  }

  void read_plain() {
    const bool is_checked = spaces_.empty() && !is_within_word_;
    put_plain(std::exchange(spaces_, {}));
    const std::size_t size =
        std::ranges::find_if(text_.substr(1), [](char byte) { return !is_alnum(byte); }) - text_.data();
    if (!put_plain(take(code_of(text_[0]) < 0x80 ? size : 1)) && is_checked && !is_lenient_)
      problem_ = Problem::Illegal;
    follows_encoded_word_ = false;
    is_within_word_ = is_strict_;
  }

  // False at the end of the header.
  bool read_line_break() {
    spaces_ = {};
    is_within_word_ = false;
    if (text_ == "\r" && !is_lenient_) problem_ = Problem::Malformed;
    if (text_[0] == '\r' && text_.size() > 1 && text_[1] != '\n') {
      put_plain(take(1));
      put_plain(take(1));
      return true;
    }
    take(text_[0] == '\r' ? 2 : 1);
    if (text_.empty() || !is_blank(text_[0])) return false;
    take(text_.find_first_not_of(" \t"));
    if (!follows_encoded_word_) put_plain(" ");
    return true;
  }

  // What has looked like an encoded word is not one.
  void keep_as_it_is(std::size_t size) {
    if (!put_plain(take(size))) problem_ = Problem::Illegal;
    follows_encoded_word_ = false;
    is_within_word_ = is_strict_;
  }

  // The word has a fault at `place`, or is cut short.
  void fail_at(std::size_t place, Problem problem = Problem::Malformed) {
    if (!is_lenient_) {
      problem_ = problem;
    } else if (place < text_.size() || text_.size() == 1) {
      keep_as_it_is(place + 1);
    } else {
      text_ = {};
    }
  }

  [[nodiscard]] char at(std::size_t place) const { return place < text_.size() ? text_[place] : '\0'; }

  void read_encoded_word() {
    if (text_.size() == 1) return fail_at(0);
    if (text_[1] != '?') return keep_as_it_is(is_line_break(text_[1]) ? 1 : 2);
    const std::size_t name_end = text_.find_first_of(std::string_view("?*\r\n\0", 5), 2);
    if (name_end == npos) return fail_at(npos);
    if (text_[name_end] != '?' && text_[name_end] != '*') return keep_as_it_is(name_end);
    const std::string_view name = text_.substr(2, name_end - 2);
    if (name.size() >= 80) return fail_at(name_end);
    if (!Conversion::shared(vm_, name, charset_).is_open()) return skip_unknown_charset(name_end);

    const std::size_t scheme = std::min(text_.find('?', name_end), text_.size()) + 1;
    if (to_upper(at(scheme)) != 'B' && to_upper(at(scheme)) != 'Q') return fail_at(scheme);
    if (at(scheme + 1) != '?') return fail_at(scheme + 1);
    const std::size_t closing = std::min(text_.find('?', scheme + 2), text_.size());
    if (at(closing + 1) != '=') return fail_at(closing + 1);
    const std::size_t end = closing + 2;
    if (is_strict_ && end < text_.size() && !is_blank(text_[end]) && !is_line_break(text_[end])) {
      return keep_as_it_is(end + 1);
    }
    const std::string_view payload = text_.substr(scheme + 2, closing - scheme - 2);
    put_decoded(
        to_upper(text_[scheme]) == 'B' ? decode_base64(vm_.heap, payload, false) : bytes_of_quoted(vm_.heap, payload),
        name, end);
  }

  void skip_unknown_charset(std::size_t name_end) {
    std::size_t place = name_end;
    for (int marks = text_[name_end] == '*' ? 3 : 2; marks > 0; --marks) {
      place = std::min(text_.find('?', place + 1), text_.size() - 1);
    }
    fail_at(at(place + 1) == '=' ? place + 1 : place, Problem::UnknownCharset);
    is_within_word_ = true;
  }

  void put_decoded(const String& bytes, std::string_view charset, std::size_t end) {
    if (!bytes) return fail_at(std::min(end, text_.size() - 1), Problem::Unknown);
    const std::size_t before = out_.size();
    const Problem problem = convert(vm_, bytes, charset, charset_, out_);
    const bool is_last = end == text_.size();
    const std::string_view word = take(end);
    follows_encoded_word_ = problem == Problem::None;
    is_within_word_ = false;
    if (problem == Problem::None) return;
    out_.truncate(before);
    if (!is_lenient_) {
      problem_ = problem;
    } else if (!put_plain(word.substr(0, is_last ? end - 1 : end))) {
      take(1);
    }
  }

  Vm& vm_;
  std::string_view& text_;
  bool is_strict_;
  bool is_lenient_;
  std::string_view charset_;
  bool is_utf8_;
  StringBuilder& out_;
  std::string_view spaces_;  // which are dropped between two encoded words, and at the end of a line
  bool follows_encoded_word_ = false;
  bool is_within_word_ = false;
  Problem problem_ = Problem::None;
};

Value decode_header(Call& call, std::string_view text, std::int64_t mode, std::optional<std::string_view> name) {
  const auto charset = charset_argument(call, name);
  if (!charset) return false;
  StringBuilder out(call.heap());
  const Problem problem = HeaderReader(call.vm(), text, mode, *charset, out).run();
  return problem == Problem::None ? out.finish() : report(call, problem, "???", *charset);
}

// A name that comes again gets a list of its values.
void add_header(Call& call, ArrayData& headers, std::string_view line) {
  const std::size_t colon = line.find(':');
  if (colon == npos) return;
  const std::string_view name = line.substr(0, colon);
  const String value = call.string(line.substr(std::min(line.find_first_not_of(" \t", colon + 1), line.size())));
  Value* const known = headers.find_text(name);
  if (known == nullptr) {
    headers.set_text(name, value);
    return;
  }
  if (!known->is_array()) *known = Array::list(call.heap(), {known, 1});
  known->edit_array(call.heap()).append(value);
}

Value decode_headers(Call& call, std::string_view text, std::int64_t mode, std::optional<std::string_view> name) {
  const auto charset = charset_argument(call, name);
  if (!charset) return false;
  Array headers = Array::hash(call.heap());
  while (!text.empty() && !call.failed()) {
    StringBuilder line(call.heap());
    const Problem problem = HeaderReader(call.vm(), text, mode, *charset, line).run();
    if (problem != Problem::None) return report(call, problem, "???", *charset);
    if (line.size() == 0) break;
    add_header(call, *headers, line.view());
  }
  return headers;
}

constexpr auto functions = builtin_table(
    builtin<decode_header>("iconv_mime_decode(string $string, int $mode = 0, ?string $encoding = null): string|false"),
    builtin<decode_headers>(
        "iconv_mime_decode_headers(string $headers, int $mode = 0, ?string $encoding = null): array|false"));

constexpr auto constants = builtin_table(constant("ICONV_MIME_DECODE_STRICT", Strict),
                                         constant("ICONV_MIME_DECODE_CONTINUE_ON_ERROR", ContinueOnError));

}  // namespace

extern constexpr Builtins iconv_mime_decoding_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
