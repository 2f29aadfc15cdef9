#include <charconv>

#include "base/byte_block.h"
#include "base/digits.h"
#include "base/utf8.h"
#include "stdlib/php/json/json.h"
#include "stdlib/support/key_cache.h"
#include "stdlib/support/string_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

constexpr auto is_special = [](auto byte) { return (in_range<' ', 0x7f>(byte) == 0) | (byte == '"') | (byte == '\\'); };

// The NUL that ends the text stops every scan. Each method that reads is false after an error.
class Decoder {
 public:
  Decoder(Vm& vm, const String& text, JsonOptions options, bool builds)
      : vm_(vm),
        at_(text.c_str()),
        end_(at_ + text.size()),
        options_(options),
        builds_(builds),
        keys_(vm.state<KeyCache>()),
        unescaped_(vm.heap) {}

  JsonError read_document(Value& result) {
    if (read_value(result) && (peek() != '\0' || at_ != end_)) refuse_token();
    return error_;
  }

 private:
  static constexpr std::size_t largest_guessed_size = 64;

  bool fail(JsonError error) {
    error_ = error;
    return false;
  }

  // The next byte that is not white space.
  [[gnu::always_inline]] char peek() { return *at_ > ' ' ? *at_ : skip_space(); }
  char skip_space() {
    const char* at = at_;
    // Indentation, whose width varies from line to line, is passed without a loop.
    if (*at == '\n' && end_ - at > 2 * block_size) {
      const unsigned spaces = passed_bits(load_block(at + 1) == ' ') | (passed_bits(load_block(at + 17) == ' ') << 16);
      at += 1 + std::countr_one(spaces);
    }
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') ++at;
    at_ = at;
    return *at;
  }
  bool accept(char byte) {
    if (peek() != byte) return false;
    ++at_;
    return true;
  }

  // A fault within the token that is out of place counts before the syntax.
  bool refuse_token() {
    const auto byte = static_cast<unsigned char>(peek());
    std::string_view ignored;
    if (byte == '"' && !read_string(ignored)) return false;
    if (byte < ' ' && at_ != end_) return fail(JsonError::ControlCharacter);
    return fail(byte >= 0x80 && utf8::read(at_, end_) == utf8::malformed ? JsonError::Utf8 : JsonError::Syntax);
  }

  // `value` is undefined.
  bool read_value(Value& value) {
    switch (peek()) {
      case '"': {
        std::string_view text;
        if (!read_string(text)) return false;
        if (builds_) value.initialize(copy_of_piece(vm_.heap, text));
        return true;
      }
      case '[':
        return enter() && read_list(value) && leave(']', '}');
      case '{':
        return enter() && read_members(value) && leave('}', ']');
      case 't':
        return read_word("true", true, value);
      case 'f':
        return read_word("false", false, value);
      case 'n':
        return read_word("null", nullptr, value);
      default:
        return read_number(value);
    }
  }

  [[gnu::always_inline]] bool read_word(std::string_view word, Value meaning, Value& value) {
    if (!equals_constant(std::string_view(at_, end_).substr(0, word.size()), word)) return fail(JsonError::Syntax);
    at_ += word.size();
    value.initialize(std::move(meaning));
    return true;
  }

  bool read_number(Value& value) {
    const auto skip_digits = [](const char* at) {
      while (is_digit(*at)) ++at;
      return at;
    };
    const bool is_negative = *at_ == '-';
    const char* const digits = at_ + (is_negative ? 1 : 0);
    if (!is_digit(*digits)) return refuse_token();
    const char* at = digits + 1;
    std::uint64_t magnitude = *digits - '0';
    for (; *digits != '0' && is_digit(*at); ++at) magnitude = (10 * magnitude) + (*at - '0');
    const char* const integer_end = at;
    if (*at == '.' && is_digit(at[1])) {
      for (++at; is_digit(*at); ++at) magnitude = (10 * magnitude) + (*at - '0');
    }
    const char* const fraction_end = at;
    if (*at == 'e' || *at == 'E') {
      const char* const exponent = at + (at[1] == '-' || at[1] == '+' ? 2 : 1);
      if (is_digit(*exponent)) at = skip_digits(exponent);
    }
    const std::string_view text(std::exchange(at_, at), at);
    constexpr std::ptrdiff_t most_safe_digits = 18;
    double real = 0;
    if (at == integer_end && at - digits <= most_safe_digits) {
      value.initialize(is_negative ? 0 - magnitude : magnitude);
    } else if (at == fraction_end && at != integer_end && at - digits <= most_exact_digits + 1) {
      real = exact_decimal(magnitude, at - integer_end - 1);
      value.initialize(is_negative ? -real : real);
    } else if (at != integer_end && std::from_chars(text.data(), at, real).ec == std::errc()) {
      value.initialize(real);
    } else {
      const ParsedNumber parsed = parse_number(text);
      value = parsed.overflowed && options_.has(json_flag::bigint_as_string) ? String(vm_.heap, text) : parsed.number;
    }
    return true;
  }

  // At the opening quote. `text` lasts until the next string is read.
  [[gnu::always_inline]] bool read_string(std::string_view& text) {
    const char* const start = at_ + 1;
    if (end_ - start >= block_size) {
      const char* const stop =
          start + std::countr_zero(passed_bits(is_special(load_block(start))) | (1U << block_size));
      if (*stop == '"') {
        text = {start, stop};
        at_ = stop + 1;
        return true;
      }
    }
    return read_any_string(text);
  }

  bool read_any_string(std::string_view& text) {
    const char* run = ++at_;
    bool is_rewritten = false;
    while (true) {
      at_ = find_byte(at_, end_, is_special);
      if (*at_ == '"') break;
      if (static_cast<unsigned char>(*at_) < ' ') return fail(JsonError::ControlCharacter);
      if (*at_ != '\\' && skip_sequences()) continue;
      if (!std::exchange(is_rewritten, true)) unescaped_.truncate(0);
      unescaped_ << std::string_view(run, at_);
      if (!(*at_ == '\\' ? read_escape() : replace_malformed_byte())) return false;
      run = at_;
    }
    text = {run, at_++};
    if (is_rewritten) text = (unescaped_ << text).view();
    return true;
  }

  // Past what is not ASCII. False at a malformed sequence.
  bool skip_sequences() {
    while (static_cast<unsigned char>(*at_) >= 0x80) {
      const char* next = at_;
      if (utf8::read(next, end_) == utf8::malformed) return false;
      at_ = next;
    }
    return true;
  }

  bool replace_malformed_byte() {
    ++at_;
    if (options_.has(json_flag::substitute_invalid_utf8)) unescaped_ << "\xef\xbf\xbd";
    return options_.has(json_flag::ignore_invalid_utf8 | json_flag::substitute_invalid_utf8) || fail(JsonError::Utf8);
  }

  bool read_escape() {
    constexpr std::string_view letters = "\"\\/bfnrt";
    for (std::size_t index = 0; index < letters.size(); ++index) {
      if (letters[index] != at_[1]) continue;
      unescaped_ << "\"\\/\b\f\n\r\t"[index];
      at_ += 2;
      return true;
    }
    char32_t code = 0;
    if (!read_unit(code)) return fail(JsonError::Syntax);
    if (code >= 0xd800 && code < 0xe000) {
      char32_t low = 0;
      if (code >= 0xdc00 || !read_unit(low) || low < 0xdc00 || low >= 0xe000) return fail(JsonError::Utf16);
      code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
    }
    std::array<char, 4> bytes;
    unescaped_ << std::string_view(bytes.data(), utf8::write(code, bytes.data()));
    return true;
  }

  // \uXXXX
  bool read_unit(char32_t& unit) {
    if (at_[0] != '\\' || at_[1] != 'u') return false;
    at_ += 2;
    for (int digit = 0; digit < 4; ++digit, ++at_) {
      if (!is_hex_digit(*at_)) return false;
      unit = (unit << 4) | digit_value(*at_);
    }
    return true;
  }

  bool enter() {
    ++at_;
    return (++depth_ < options_.depth && !vm_.stack_guard.is_low()) || fail(JsonError::Depth);
  }

  bool leave(char closer, char other_closer) {
    --depth_;
    return accept(closer) || (*at_ == other_closer ? fail(JsonError::StateMismatch) : refuse_token());
  }

  bool is_at_closer() { return peek() == ']' || *at_ == '}'; }

  bool read_list(Value& value) {
    if (is_at_closer()) {
      value.initialize(Array());
      return true;
    }
    Array list(vm_.heap);
    do {
      Value element;
      if (!read_value(element) || !vm_.tick()) return false;
      if (builds_) list->append(std::move(element));
    } while (accept(','));
    value.initialize(std::move(list));
    return true;
  }

  bool read_members(Value& value) {
    const bool makes_object = builds_ && !options_.has(json_flag::object_as_array);
    if (is_at_closer()) {
      value = makes_object ? Value(make_object()) : Value(Array());
      return true;
    }
    // The last object at this depth probably had as many members.
    std::uint8_t& usual_size = usual_sizes_[depth_ % usual_sizes_.size()];
    Array members = builds_ ? Array::for_fields(vm_.heap, usual_size) : Array();
    ObjectRef object;
    do {
      std::string_view text;
      if (peek() != '"') return refuse_token();
      if (!read_string(text)) return false;
      const String name = builds_ ? keys_.string_for(text, *members) : String();
      if (!accept(':')) return refuse_token();
      Value member;
      if (!read_value(member) || !vm_.tick()) return false;
      if (!builds_) continue;
      if (makes_object && name.view().starts_with('\0')) return fail(JsonError::InvalidPropertyName);
      // PHP numbers an object after its first member.
      if (makes_object && !object) object = make_object();
      members->set_field(makes_object ? Key::verbatim(name.get()) : Key(name), std::move(member));
    } while (accept(','));
    usual_size = std::min<std::size_t>(members.size(), largest_guessed_size);
    if (object) {
      object->dynamic_properties = std::move(members);
      value.initialize(std::move(object));
    } else {
      value.initialize(std::move(members));
    }
    return true;
  }

  ObjectRef make_object() {
    if (plain_class_ == nullptr) plain_class_ = &vm_.registry.builtin_class("stdClass");
    return instantiate(vm_, *plain_class_);
  }

  Vm& vm_;
  const char* at_;
  const char* end_;
  JsonOptions options_;
  bool builds_;
  KeyCache& keys_;
  StringBuilder unescaped_;
  Class* plain_class_ = nullptr;
  std::array<std::uint8_t, 16> usual_sizes_{};
  std::int64_t depth_ = 0;
  JsonError error_ = JsonError::None;
};

}  // namespace

JsonError decode_json(Vm& vm, const String& text, JsonOptions options, Value* result) {
  Value discarded;
  return Decoder(vm, text, options, result != nullptr).read_document(result != nullptr ? *result : discarded);
}

}  // namespace minphp
