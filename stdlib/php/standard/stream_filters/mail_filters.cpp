// The filters for base64 and quoted-printable text.
#include <algorithm>

#include "stdlib/php/standard/stream_filters/standard_filters.h"
#include "stdlib/support/base64_blocks.h"
#include "stdlib/support/binary_text.h"

namespace minphp::stream_filters {
namespace {

struct Parameters {
  String name;
  String line_break;            // null if there is none
  std::size_t line_length = 0;  // 0 for one long line
  bool is_binary = false;
  bool encodes_first = false;
};

class MailFilter : public ConvertingFilter {
 public:
  MailFilter(Vm& /*vm*/, Parameters parameters) : given_(std::move(parameters)), room_(given_.line_length) {}

 protected:
  bool refuse(Call& call) const {
    call.warning("Stream filter (", given_.name, "): invalid byte sequence");
    return false;
  }

  void break_line(StringBuilder& output) {
    output << given_.line_break;
    room_ = given_.line_length;
  }

  Parameters given_;
  std::size_t room_;  // in the present line
};

class Base64Encoder final : public MailFilter {
 public:
  using MailFilter::MailFilter;

 private:
  bool convert(Call& call, std::string_view input, StringBuilder& output, Flush flush) override {
    if (!rest_.empty()) {
      const std::string_view missing = input.substr(0, 3 - rest_.size());
      rest_ += missing;
      input.remove_prefix(missing.size());
      if (rest_.size() == 3) put(call, std::exchange(rest_, {}), output);
    }
    const std::size_t whole = input.size() / 3 * 3;
    put(call, input.substr(0, whole), output);
    rest_ += input.substr(whole);
    if (flush != Flush::None) put(call, std::exchange(rest_, {}), output);
    return true;
  }

  void put(Call& call, std::string_view bytes, StringBuilder& output) {
    const String encoded = encode_base64(call.heap(), bytes);
    for (std::string_view text = encoded ? encoded.view() : ""; !text.empty() && !output.failed();) {
      if (given_.line_length > 0 && room_ < 4) break_line(output);
      const std::string_view line = given_.line_length > 0 ? text.substr(0, room_ / 4 * 4) : text;
      output << line;
      room_ -= std::min(room_, line.size());
      text.remove_prefix(line.size());
    }
  }

  std::string rest_;
};

class Base64Decoder final : public MailFilter {
 public:
  using MailFilter::MailFilter;

 private:
  static constexpr auto digits = [] {
    std::array<std::int8_t, 256> values{};
    values.fill(-1);
    for (std::int8_t value = 0; const char digit : base64_digits) values[static_cast<unsigned char>(digit)] = value++;
    return values;
  }();

  bool convert(Call& call, std::string_view input, StringBuilder& output, Flush /*flush*/) override {
    char* const start = output.reserve(input.size() + 1);
    if (start == nullptr) return false;
    char* out = start;
    unsigned bits = bits_;
    int count = bit_count_;
    for (const char byte : input) {
      const int value = digits[static_cast<unsigned char>(byte)];
      if (value < 0) {
        if (byte != '=') continue;
        if (!std::exchange(is_padded_, true) && (count == 0 || count == 6)) return refuse(call);
        continue;
      }
      if (is_padded_) return refuse(call);
      bits = (bits << 6) | static_cast<unsigned>(value);
      count += 6;
      if (count < 8) continue;
      count -= 8;
      *out++ = static_cast<char>(bits >> count);
    }
    bits_ = bits;
    bit_count_ = count;
    output.advance(static_cast<std::size_t>(out - start));
    return true;
  }

  unsigned bits_ = 0;
  int bit_count_ = 0;
  bool is_padded_ = false;
};

class QuotedPrintableEncoder final : public MailFilter {
 public:
  using MailFilter::MailFilter;

 private:
  bool convert(Call& call, std::string_view input, StringBuilder& output, Flush flush) override {
    const String joined = rest_ ? call.string(concat(std::exchange(rest_, {}), input)) : String();
    if (joined) input = joined;
    const std::string_view line_break = given_.line_break && !given_.is_binary ? given_.line_break.view() : "";
    std::size_t blanks = 0;  // how many lie ahead
    bool blanks_end_line = false;
    for (; !input.empty() && !output.failed(); input.remove_prefix(1)) {
      if (!line_break.empty() && input.starts_with(line_break)) {
        break_line(output);
        input.remove_prefix(line_break.size() - 1);
        blanks = 0;
        continue;
      }
      if (flush == Flush::None && line_break.starts_with(input)) {
        rest_ = call.string(input);
        break;
      }
      const char byte = input[0];
      if (given_.is_binary || (byte != ' ' && byte != '\t')) {
        const bool is_first = given_.encodes_first && room_ >= given_.line_length;
        put(byte, byte > ' ' && byte <= '~' && byte != '=' && !is_first, output);
        continue;
      }
      if (blanks == 0) {
        blanks = std::min(input.find_first_not_of(" \t"), input.size());
        blanks_end_line = !line_break.empty() && starts_like(input.substr(blanks), line_break);
      }
      --blanks;
      put(byte, !blanks_end_line, output);
    }
    return true;
  }

  // The rest of the line break may be yet to come.
  static bool starts_like(std::string_view text, std::string_view line_break) {
    return line_break.starts_with(text.substr(0, line_break.size()));
  }

  void put(char byte, bool is_plain, StringBuilder& output) {
    const std::size_t size = is_plain ? 1 : 3;
    if (given_.line_length > 0 && room_ <= size) {
      output << '=';
      break_line(output);
    }
    room_ -= std::min(room_, size);
    if (is_plain) {
      output << byte;
    } else {
      constexpr std::string_view hex = "0123456789ABCDEF";
      output << '=' << hex[static_cast<unsigned char>(byte) >> 4] << hex[byte & 15];
    }
  }

  String rest_;  // what may be the start of a line break
};

class QuotedPrintableDecoder final : public MailFilter {
 public:
  using MailFilter::MailFilter;

 private:
  enum class After : std::uint8_t { Text, Equals, Digit, Blank, PartOfBreak, CarriageReturn };

  bool convert(Call& call, std::string_view input, StringBuilder& output, Flush /*flush*/) override {
    while (!input.empty()) {
      if (after_ == After::CarriageReturn) {
        if (input[0] == '\n') input.remove_prefix(1);
        after_ = After::Text;
      } else if (after_ == After::Text) {
        const std::string_view text = input.substr(0, input.find('='));
        output << text;
        if (text.size() == input.size()) break;
        input.remove_prefix(text.size() + 1);
        after_ = After::Equals;
        matched_ = 0;
      } else {
        if (!step(input[0], output)) return refuse(call);
        input.remove_prefix(1);
      }
    }
    return true;
  }

  // Takes a byte that follows an equals sign. False if it does not belong there.
  bool step(char byte, StringBuilder& output) {
    const int digit = hex_value(byte);
    if (after_ == After::Digit && digit >= 0) {
      output << static_cast<char>((high_ << 4) | digit);
      after_ = After::Text;
    } else if (after_ == After::Digit) {
      return false;
    } else if (after_ != After::PartOfBreak && (byte == ' ' || byte == '\t')) {
      after_ = After::Blank;
    } else if (!given_.line_break && (byte == '\r' || byte == '\n')) {
      after_ = byte == '\r' ? After::CarriageReturn : After::Text;
    } else if (given_.line_break && given_.line_break.view().substr(matched_).starts_with(byte)) {
      after_ = ++matched_ == given_.line_break.size() ? After::Text : After::PartOfBreak;
    } else if (after_ == After::Equals && digit >= 0) {
      high_ = digit;
      after_ = After::Digit;
    } else {
      return false;
    }
    return true;
  }

  After after_ = After::Text;
  int high_ = 0;
  std::size_t matched_ = 0;
};

Parameters read_parameters(Call& call, std::string_view name, const Array& options, bool is_encoder) {
  Vm& vm = call.vm();
  Parameters given{.name = call.string(name)};
  if (const Value* text = options->find_text("line-break-chars")) given.line_break = to_string(vm, *text);
  if (!is_encoder) return given;
  const Value* length = options->find_text("line-length");
  if (const std::int64_t most = length != nullptr ? to_int(vm, *length) : 0; most >= 4) {
    given.line_length = static_cast<std::size_t>(most);
    if (!given.line_break) given.line_break = call.string("\r\n");
  } else {
    given.line_break = {};
  }
  if (const Value* flag = options->find_text("binary")) given.is_binary = to_bool(vm, *flag);
  if (const Value* flag = options->find_text("force-encode-first")) given.encodes_first = to_bool(vm, *flag);
  return given;
}

}  // namespace

Ref<Filter> make_mail_filter(Call& call, std::string_view name, const Value& parameters) {
  if (!parameters.is_undefined() && !parameters.is_array()) {
    call.warning("Stream filter (", name, "): invalid filter parameter");
    return nullptr;
  }
  Vm& vm = call.vm();
  const std::string kind = lowercase(name.substr(name.find('.') + 1));
  Parameters given =
      read_parameters(call, name, parameters.is_array() ? parameters.as_array() : Array(), kind.ends_with("encode"));
  if (call.failed()) return nullptr;
  if (kind == "base64-encode") return make_resource<Base64Encoder>(vm, std::move(given));
  if (kind == "base64-decode") return make_resource<Base64Decoder>(vm, std::move(given));
  if (kind == "quoted-printable-encode") return make_resource<QuotedPrintableEncoder>(vm, std::move(given));
  if (kind == "quoted-printable-decode") return make_resource<QuotedPrintableDecoder>(vm, std::move(given));
  return nullptr;
}

}  // namespace minphp::stream_filters
