#include <algorithm>
#include <cmath>

#include "base/byte_block.h"
#include "base/utf8.h"
#include "stdlib/php/json/json.h"
#include "stdlib/support/stored_properties.h"
#include "stdlib/support/string_blocks.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// Every byte that some combination of flags escapes.
constexpr auto is_escapable = [](auto bytes) {
  return (in_range<' ', 0x7f>(bytes) == 0) | (bytes == '"') | (bytes == '\\') | (bytes == '/') | ((bytes | 2) == '>') |
         ((bytes | 1) == '\'');
};

// Each method is false if encoding must stop.
class Encoder {
 public:
  Encoder(Vm& vm, JsonOptions options, StringBuilder& out) : vm_(vm), options_(options), out_(out) {}

  [[nodiscard]] JsonError error() const { return error_; }

  bool write(const Value& value) {
    switch (value.type()) {
      case Type::Int:
        put_all(out_, value.as_int());
        return true;
      case Type::Float:
        write_float(value.as_float());
        return true;
      case Type::String:
        return (options_.has(json_flag::numeric_check) && write_if_numeric(value.as_string())) ||
               write_string(value.as_string(), "null");
      case Type::Array:
      case Type::Object:
        return write_container(value);
      case Type::Reference:
        return write(Value(value.dereferenced()));
      case Type::Resource:
        return fail(JsonError::UnsupportedType, "null");
      default:
        put_all(out_, value.is_true() ? "true" : value.is_false() ? "false" : std::string_view("null"));
        return true;
    }
  }

 private:
  bool fail(JsonError error, std::string_view stand_in) {
    error_ = error;
    out_ << stand_in;
    return options_.has(json_flag::partial_output);
  }

  void write_float(double number) {
    if (!std::isfinite(number)) return void(fail(JsonError::InfOrNan, "0"));
    const FloatText text(number, vm_.settings.serialize_precision, options_.has(json_flag::preserve_zero_fraction));
    char* const out = out_.reserve(text.view().size());
    if (out == nullptr) return;
    char* const end = put_bytes(out, text.view());
    // An exponent has a sign and at most three digits.
    if (text.view().size() >= 5 && (end[-3] == 'E' || end[-4] == 'E' || end[-5] == 'E'))
      std::replace(out, end, 'E', 'e');
    out_.advance(text.view().size());
  }

  bool write_if_numeric(std::string_view text) {
    const ParsedNumber parsed = parse_number(text);
    return parsed.is_numeric() && std::isfinite(parsed.as_float()) && write(parsed.number);
  }

  // The text is a String's, so a block may end where a short one does.
  [[gnu::always_inline]] bool write_string(std::string_view text, std::string_view stand_in) {
    if (has_byte(text, is_escapable)) return escape(text, stand_in);
    put_all(out_, "\"", text, "\"");
    return !out_.failed();
  }

  bool escape(std::string_view text, std::string_view stand_in) {
    constexpr std::ptrdiff_t stretch = 4096;
    constexpr std::size_t growth = 6;
    const std::size_t start = out_.size();
    const char* at = text.data();
    const char* const end = at + text.size();
    do {
      const char* const stop = at + std::min(end - at, stretch);
      char* const first = out_.reserve(((stop - at) * growth) + (2 * block_size));
      if (first == nullptr) return false;
      char* out = first;
      if (at == text.data()) *out++ = '"';
      while (at < stop) {
        if (static_cast<unsigned char>(*at) < 0x80) out = copy_plain(at, stop, out);
        if (at < stop)
          out = static_cast<unsigned char>(*at) < 0x80 ? escape_byte(*at++, out) : escape_sequence(at, end, out);
        if (out == nullptr) {
          out_.truncate(start);
          return fail(JsonError::Utf8, stand_in);
        }
      }
      if (at == end) *out++ = '"';
      out_.advance(out - first);
    } while (at < end);
    return true;
  }

  static char* copy_plain(const char*& from, const char* stop, char* out) {
    const char* at = from;
    for (; stop - at >= block_size; at += block_size, out += block_size) {
      const ByteBlock block = load_block(at);
      store_block(out, block);
      if (const unsigned bits = passed_bits(is_escapable(block))) {
        from = at + std::countr_zero(bits);
        return out + std::countr_zero(bits);
      }
    }
    const unsigned bits = passed_bits(is_escapable(load_block(stop - block_size))) | (1U << block_size);
    from = at + std::countr_zero(bits >> (block_size - (stop - at)));
    return put_bytes(out, {at, from});
  }

  static char* put_unit(char* out, char32_t unit, std::string_view digits = lower_digits) {
    out = put_hex_pair(put_bytes(out, "\\u"), static_cast<char>(unit >> 8), digits);
    return put_hex_pair(out, static_cast<char>(unit), digits);
  }

  char* escape_byte(char byte, char* out) const {
    const auto backslashed = [out](char letter) {
      out[0] = '\\';
      out[1] = letter;
      return out + 2;
    };
    const auto in_hex_if = [&](std::int64_t flag) {
      *out = byte;
      return options_.has(flag) ? put_unit(out, byte, upper_digits) : out + 1;
    };
    switch (byte) {
      case '"':
        return options_.has(json_flag::hex_quot) ? put_unit(out, byte) : backslashed(byte);
      case '\\':
        return backslashed(byte);
      case '/':
        return options_.has(json_flag::unescaped_slashes) ? put_bytes(out, "/") : backslashed(byte);
      case '<':
      case '>':
        return in_hex_if(json_flag::hex_tag);
      case '&':
        return in_hex_if(json_flag::hex_amp);
      case '\'':
        return in_hex_if(json_flag::hex_apos);
      default:
        return byte >= '\b' && byte <= '\r' && byte != '\v' ? backslashed("btn.fr"[byte - '\b']) : put_unit(out, byte);
    }
  }

  // Null if it is malformed and may not be.
  char* escape_sequence(const char*& at, const char* end, char* out) const {
    const bool stays = options_.has(json_flag::unescaped_unicode);
    const char* const start = at;
    const char32_t code = utf8::read(at, end);
    if (code == utf8::malformed) {
      if (options_.has(json_flag::ignore_invalid_utf8)) return out;
      if (!options_.has(json_flag::substitute_invalid_utf8)) return nullptr;
      return put_bytes(out, stays ? "\xef\xbf\xbd" : "\\ufffd");
    }
    const std::string_view sequence(start, at);
    const bool ends_line = code == 0x2028 || code == 0x2029;
    if (stays && (!ends_line || options_.has(json_flag::unescaped_line_terminators))) return put_bytes(out, sequence);
    if (code < 0x10000) return put_unit(out, code);
    return put_unit(put_unit(out, 0xd800 | ((code - 0x10000) >> 10)), 0xdc00 | (code & 0x3ff));
  }

  bool write_container(const Value& value) {
    if (vm_.stack_guard.is_low()) return fail(JsonError::Depth, "null");
    const RecursionGuard visit(*value.counted(), RecursionGuard::Json);
    if (visit.is_recursive()) return fail(JsonError::Recursion, "null");
    if (value.is_array()) {
      const Array& array = value.as_array();
      return write_members(ArrayMembers(array), !options_.has(json_flag::force_object) && array->is_list(), false);
    }
    Object& object = value.as_object();
    if (!object.klass().interfaces.empty() && object.is_instance_of("JsonSerializable")) {
      const Value replacement = call_method(vm_, object, "jsonSerialize");
      if (vm_.failed()) return false;
      if (!replacement.is_object() || &replacement.as_object() != &object) return write(replacement);
    } else if (object.klass().is(modifier::is_enum)) {
      return object.klass().code->backing_type == 0 ? fail(JsonError::NonBackedEnum, "0") : write(object.slot(1));
    }
    if (StoredProperties::are_all_of(object)) return write_members(StoredProperties(vm_.heap, object), false, true);
    return write_members(ArrayMembers(properties_for(vm_, object, PropertyPurpose::Json)), false, true);
  }

  template <typename Members>
  bool write_members(const Members& members, bool is_list, bool are_properties) {
    if (vm_.failed() || !vm_.tick(static_cast<std::int32_t>(members.size()) + 1)) return false;
    if (++depth_ > options_.depth && !fail(JsonError::Depth, "")) return false;
    const bool is_pretty = options_.has(json_flag::pretty_print);
    char separator = is_list ? '[' : '{';  // what the next member follows
    const bool is_whole = members.all_of([&](Key key, const Value& value) __attribute__((always_inline)) {
      const bool is_hidden = are_properties && key.is_string() && key.as_string()->view().starts_with('\0');
      if (is_hidden) return true;
      out_ << std::exchange(separator, ',');
      if (is_pretty) break_line();
      if (!is_list && !write_key(key, is_pretty)) return false;
      if (!value.is_int()) return write(value);
      put_all(out_, value.as_int());
      return true;
    });
    if (!is_whole) return false;
    --depth_;
    if (separator != ',') {
      out_ << separator;
    } else if (is_pretty) {
      break_line();
    }
    out_ << (is_list ? ']' : '}');
    return true;
  }

  [[gnu::always_inline]] bool write_key(Key key, bool is_pretty) {
    if (key.is_int()) {
      put_all(out_, "\"", key.as_int(), "\":");
    } else if (const std::string_view name = key.as_string()->view(); !has_byte(name, is_escapable)) {
      put_all(out_, "\"", name, "\":");
    } else if (escape(name, R"("")")) {
      out_ << ':';
    } else {
      return false;
    }
    if (is_pretty) out_ << ' ';
    return true;
  }

  void break_line() {
    const std::ptrdiff_t indent = 4 * depth_;
    char* const out = out_.reserve(1 + indent + block_size);
    if (out == nullptr) return;
    *out = '\n';
    for (std::ptrdiff_t at = 0; at < indent; at += block_size) store_block(out + 1 + at, filled_block(' '));
    out_.advance(1 + indent);
  }

  Vm& vm_;
  JsonOptions options_;
  StringBuilder& out_;
  std::int64_t depth_ = 0;
  JsonError error_ = JsonError::None;
};

}  // namespace

JsonError encode_json(Vm& vm, const Value& value, JsonOptions options, StringBuilder& out) {
  Encoder encoder(vm, options, out);
  encoder.write(value);
  return encoder.error();
}

}  // namespace minphp
