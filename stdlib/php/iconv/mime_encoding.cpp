// Writing a mail header as the "encoded words" of RFC 2047.
#include <algorithm>

#include "stdlib/php/iconv/conversion.h"
#include "stdlib/support/binary_text.h"
#include "stdlib/support/records.h"

namespace minphp {
namespace {

using namespace charsets;
using Stop = SystemConverter::Stop;

struct Layout {
  std::string from;
  std::string to;
  bool is_base64 = true;
  std::size_t line_length = 76;
  String line_break;
};

bool is_plain(char byte) { return byte > ' ' && byte <= '~' && byte != '=' && byte != '?' && byte != '_'; }

class HeaderWriter {
 public:
  HeaderWriter(Vm& vm, const Layout& layout, StringBuilder& out)
      : vm_(vm), layout_(layout), conversion_(layout.from, layout.to), out_(out) {}

  Problem run(std::string_view name, std::string_view value) {
    const std::size_t frame = layout_.to.size() + std::string_view("=??B??=").size();
    if (name.size() + 2 >= layout_.line_length || frame + 5 >= layout_.line_length) return Problem::TooBig;
    if (!conversion_.is_open()) return Problem::UnknownCharset;
    if (convert(vm_, name, layout_.from, "ASCII", out_) != Problem::None) out_.truncate(0);
    out_ << ": ";
    std::size_t room = layout_.line_length - std::min(out_.size(), layout_.line_length);
    do {
      if (room < frame + (layout_.is_base64 ? 7 : 6) + layout_.line_break.size()) {
        out_ << layout_.line_break.view() << ' ';
        room = layout_.line_length - 1;
      }
      const std::size_t start = out_.size();
      out_ << "=?" << layout_.to << (layout_.is_base64 ? "?B?" : "?Q?");
      // No conversion swells a text by more than this.
      const std::size_t payload = std::min(room - frame, (64 * value.size()) + 64);
      const Problem problem = layout_.is_base64 ? put_base64(value, payload) : put_quoted(value, payload);
      if (problem != Problem::None) return problem;
      out_ << "?=";
      room -= std::min(out_.size() - start, room);
    } while (!value.empty() && vm_.tick() && !vm_.failed());
    return Problem::None;
  }

 private:
  // Converts what fits in `size` bytes, of which the last `reserved` are for going back to the first state. The problem
  // is Unknown if those are too few.
  Problem convert_piece(std::string_view& text, std::size_t size, std::size_t reserved, std::string_view& bytes) {
    char* const start = tick_for_text(vm_, size) ? scratch_.reserve(size) : nullptr;
    if (start == nullptr) return Problem::TooBig;
    const std::size_t before = text.size();
    std::span<char> room(start, size - reserved);
    const Stop stop = conversion_.fill(text, room);
    if (stop == Stop::Illegal || stop == Stop::Incomplete) {
      return stop == Stop::Illegal ? Problem::Illegal : Problem::Incomplete;
    }
    if (stop == Stop::NoRoom && text.size() == before) return Problem::TooBig;
    room = {room.data(), room.size() + reserved};
    const bool has_ended = conversion_.finish(room);
    bytes = {start, room.data()};
    return has_ended ? Problem::None : Problem::Unknown;
  }

  Problem put_base64(std::string_view& text, std::size_t room) {
    for (std::size_t reserved = 4; reserved < room / 4 * 3; reserved += 4) {
      std::string_view rest = text;
      std::string_view bytes;
      const Problem problem = convert_piece(rest, room / 4 * 3, reserved, bytes);
      if (problem == Problem::Unknown) continue;
      if (problem != Problem::None) return problem;
      if (const String encoded = encode_base64(vm_.heap, bytes)) out_ << encoded.view();
      text = rest;
      return Problem::None;
    }
    return Problem::TooBig;
  }

  Problem put_quoted(std::string_view& text, std::size_t room) {
    for (std::size_t size = room + 2, reserved = 0; size > reserved;) {
      std::string_view rest = text;
      std::string_view bytes;
      const Problem problem = convert_piece(rest, size, reserved, bytes);
      if (problem == Problem::Unknown) {
        ++reserved;
        continue;
      }
      if (problem != Problem::None) return problem;
      const std::size_t needed = (3 * bytes.size()) - (2 * std::ranges::count_if(bytes, is_plain));
      if (needed > room) {
        size -= std::min(size, (needed - room + 2) / 3);
        continue;
      }
      for (const char byte : bytes) {
        std::array<char, 3> escaped{'='};
        put_hex_pair(&escaped[1], byte, upper_digits);
        out_ << (is_plain(byte) ? std::string_view(&byte, 1) : std::string_view(escaped.data(), escaped.size()));
      }
      text = rest;
      return Problem::None;
    }
    return Problem::TooBig;
  }

  Vm& vm_;
  const Layout& layout_;
  Conversion conversion_;
  StringBuilder& out_;
  StringBuilder scratch_{vm_.heap};
};

// False, with a warning, if the name is too long.
bool read_charset(Call& call, const Value& given, std::string& charset) {
  if (given.is_string() && !is_short_enough(call, given.as_string())) return false;
  charset = given.is_string() && !given.as_string().empty() ? given.as_string().view() : internal_encoding(call.vm());
  return true;
}

Value encode_header(Call& call, std::string_view name, std::string_view value, const Array& options) {
  Layout layout;
  if (const Value scheme = saved_field(options, "scheme"); scheme.is_string() && !scheme.as_string().empty()) {
    layout.is_base64 = to_upper(scheme.as_string().view()[0]) != 'Q';
  }
  if (!read_charset(call, saved_field(options, "input-charset"), layout.from) ||
      !read_charset(call, saved_field(options, "output-charset"), layout.to)) {
    return false;
  }
  if (const Value length = saved_field(options, "line-length"); !length.is_undefined()) {
    layout.line_length = static_cast<std::uint32_t>(to_int(call.vm(), length));
  }
  const Value line_break = saved_field(options, "line-break-chars");
  layout.line_break = line_break.is_undefined() ? call.string("\r\n") : to_string(call.vm(), line_break);
  if (call.failed()) return {};
  StringBuilder out(call.heap());
  const Problem problem = HeaderWriter(call.vm(), layout, out).run(name, value);
  if (call.failed()) return {};
  return problem == Problem::None ? out.finish() : report(call, problem, layout.from, layout.to);
}

constexpr auto functions = builtin_table(builtin<encode_header>(
    "iconv_mime_encode(string $field_name, string $field_value, array $options = []): string|false"));

}  // namespace

extern constexpr Builtins iconv_mime_encoding_builtins{.functions = functions};

}  // namespace minphp
