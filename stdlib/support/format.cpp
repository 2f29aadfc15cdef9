#include "stdlib/support/format.h"

#include <charconv>
#include <climits>
#include <cmath>

#include "base/digits.h"
#include "base/fixed_point.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// What stands between % and the letter of a conversion.
struct Options {
  std::size_t width = 0;
  std::optional<int> precision;
  bool precision_is_bare_point = false;  // "%.f": 0 for floats, and nothing for the rest
  char padding = ' ';
  bool aligns_left = false;
  bool shows_plus = false;

  [[nodiscard]] bool has_precision_digits() const { return precision && !precision_is_bare_point; }
};

class Formatter {
 public:
  Formatter(Call& call, std::string_view format, std::span<const Value> values)
      : call_(call),
        at_(format.data()),
        end_(at_ + format.size()),
        values_(values),
        out_(call.heap(), expected_size(format, values)) {}

  // Null on failure, or if values_needed() is more than there are.
  String run() {
    for (const char* at = at_; at < end_;) {
      if (*at != '%') {
        at = copy_literal_text(at);
        continue;
      }
      Options options;
      if (const char* const letter = read_plain_options(at + 1, options); is_alpha(*letter) && *letter != 'l') {
        at = letter + 1;
        if (const Value* const value = take_value(0)) put_value(options, *letter, *value);
      } else {
        at_ = at + 1;
        convert();
        at = at_;
      }
      if (!call_.vm().tick() || call_.failed()) return {};
    }
    return values_needed_ > values_.size() ? String() : out_.finish();
  }

  [[nodiscard]] std::size_t values_needed() const { return values_needed_; }

 private:
  static std::size_t expected_size(std::string_view format, std::span<const Value> values) {
    constexpr std::size_t most_guessed = 1 << 16;
    std::size_t size = format.size() + 40;
    for (const Value& value : values.first(std::min<std::size_t>(values.size(), 4))) {
      if (value.is_string()) size += value.as_string().size();
    }
    return std::min(size, most_guessed);
  }

  [[nodiscard]] char peek() const { return at_ < end_ ? *at_ : '\0'; }
  bool accept(char byte) {
    if (peek() != byte) return false;
    ++at_;
    return true;
  }

  template <typename... Pieces>
  bool refuse(const Pieces&... message) {
    call_.vm().throw_new("ValueError", message...);
    return false;
  }

  const char* copy_literal_text(const char* start) {
    constexpr std::ptrdiff_t near = 16;
    char* const out = out_.reserve(near);
    if (out == nullptr) return end_;
    std::ptrdiff_t size = 0;
    for (const std::ptrdiff_t most = std::min(end_ - start, near); size < most && start[size] != '%'; ++size) {
      out[size] = start[size];
    }
    out_.advance(size);
    if (size < near) return start + size;
    std::string_view rest(start + near, end_);
    out_ << (rest = rest.substr(0, rest.find('%')));
    return rest.end();
  }

  // Reads as far as options are like those of "%-08.2f", which most are. The NUL after the format stops it.
  [[gnu::always_inline]] static const char* read_plain_options(const char* at, Options& options) {
    const auto read_two_digits = [&at] {
      int number = *at++ - '0';
      if (is_digit(*at)) number = (10 * number) + (*at++ - '0');
      return number;
    };
    if (*at > '9') return at;
    options.aligns_left = *at == '-';
    if (options.aligns_left) ++at;
    if (*at == '0') options.padding = *at++;
    if (is_digit(*at) && *at != '0') options.width = read_two_digits();
    if (*at == '.' && is_digit(at[1])) {
      ++at;
      options.precision = read_two_digits();
    }
    return at;
  }

  // INT_MAX for any that is too large.
  int read_number() {
    std::int64_t number = 0;
    for (; is_digit(peek()); ++at_) number = std::min<std::int64_t>((number * 10) + (*at_ - '0'), INT_MAX);
    return static_cast<int>(number);
  }

  // Reads "2$", and leaves `position` at 0 if there is none.
  bool read_position(int& position) {
    const char* const start = at_;
    const int number = read_number();
    if (!accept('$')) {
      at_ = start;
      return true;
    }
    position = number;
    return (number > 0 && number < INT_MAX) ||
           refuse("Argument number specifier must be greater than zero and less than ", INT_MAX);
  }

  // Null if it is missing. That is reported at the end, when it is known how many are.
  const Value* take_value(int position) {
    const std::size_t number = position > 0 ? position : ++taken_;
    values_needed_ = std::max(values_needed_, number);
    return number <= values_.size() ? &values_[number - 1] : nullptr;
  }

  // A width or a precision: digits, or a star that takes it from the values.
  [[gnu::always_inline]] bool read_amount(std::string_view name, int lowest_given, int& amount) {
    if (accept('*')) return take_amount(name, lowest_given, amount);
    amount = read_number();
    return amount < INT_MAX || refuse(name, " must be between 0 and ", INT_MAX);
  }

  bool take_amount(std::string_view name, int lowest, int& amount) {
    int position = 0;
    const Value* const taken = read_position(position) ? take_value(position) : nullptr;
    if (taken == nullptr) return false;
    const Value& value = taken->dereferenced();
    if (!value.is_int()) return refuse(name, " must be an integer");
    amount = static_cast<int>(value.as_int());
    return (value.as_int() >= lowest && value.as_int() <= INT_MAX) ||
           refuse(name, " must be between ", lowest, " and ", INT_MAX);
  }

  bool read_options(Options& options) {
    while (true) {
      if (peek() == ' ' || peek() == '0') {
        options.padding = *at_++;
      } else if (accept('-')) {
        options.aligns_left = true;
      } else if (accept('+')) {
        options.shows_plus = true;
      } else if (accept('\'')) {
        if (at_ == end_) return refuse("Missing padding character");
        options.padding = *at_++;
      } else {
        break;
      }
    }
    int width = 0;
    if (!read_amount("Width", 0, width)) return false;
    options.width = width;
    if (!accept('.')) return true;
    options.precision_is_bare_point = !is_digit(peek()) && peek() != '*';
    return read_amount("Precision", -1, options.precision.emplace());
  }

  [[gnu::noinline]] void convert() {
    if (accept('%')) {
      out_ << '%';
      return;
    }
    Options options;
    int position = 0;
    if (!is_alpha(peek()) && !(read_position(position) && read_options(options))) return;
    accept('l');
    const Value* const value = take_value(position);
    if (value == nullptr) return;
    const char letter = peek();
    if (options.precision == -1 && to_lower(letter) != 'g' && to_lower(letter) != 'h') {
      refuse("Precision -1 is only supported for %g, %G, %h and %H");
    } else if (at_ == end_) {
      refuse("Missing format specifier at end of string");
    } else {
      ++at_;
      put_value(options, letter, *value);
    }
  }

  void put_value(Options& options, char letter, const Value& value) {
    if (value.is_reference()) return put_value(options, letter, Value(value.dereferenced()));
    Vm& vm = call_.vm();
    const auto integer = [&] { return value.is_int() ? value.as_int() : to_int(vm, value); };
    switch (letter) {
      case 's':
        return value.is_string() ? put_text(options, value.as_string()) : put_text(options, to_string(vm, value));
      case 'd':
      case 'u':
        return put_decimal(options, integer(), letter == 'd');
      case 'b':
        return put_bit_groups(options, integer(), 1, lower_digits);
      case 'o':
        return put_bit_groups(options, integer(), 3, lower_digits);
      case 'x':
        return put_bit_groups(options, integer(), 4, lower_digits);
      case 'X':
        return put_bit_groups(options, integer(), 4, upper_digits);
      case 'e':
      case 'E':
      case 'f':
      case 'F':
      case 'g':
      case 'G':
      case 'h':
      case 'H':
        return put_float(options, letter, value.is_float() ? value.as_float() : to_float(vm, value));
      case 'c':
        out_ << static_cast<char>(integer());
        return;
      case '%':
        out_ << '%';
        return;
      default:
        refuse("Unknown format specifier \"", until_nul({&letter, 1}), letter == '\0' ? "" : "\"");
    }
  }

  [[gnu::always_inline]] void put_field(const Options& options, std::string_view sign, std::string_view body) {
    const std::size_t size = sign.size() + body.size();
    const std::size_t gap = options.width - std::min(options.width, size);
    constexpr std::size_t usual_width = 16;
    char* out = out_.reserve(std::max(size + gap, usual_width));
    if (out == nullptr) return;
    out_.advance(size + gap);
    if (options.width > 0) {
      // A constant size needs no call.
      if (options.width <= usual_width) {
        std::memset(out, options.padding, usual_width);
      } else {
        std::memset(out, options.padding, options.width);
      }
      if (!options.aligns_left && options.padding != '0') out += gap;
    }
    if (!sign.empty()) *out++ = sign[0];
    put_bytes(!options.aligns_left && options.padding == '0' ? out + gap : out, body);
  }

  static std::string_view sign_of(const Options& options, bool is_negative) {
    if (is_negative) return "-";
    return options.shows_plus ? "+" : "";
  }

  void put_text(const Options& options, std::string_view text) {
    put_field(options, {}, options.has_precision_digits() ? text.substr(0, *options.precision) : text);
  }

  void put_decimal(Options& options, std::int64_t number, bool is_signed) {
    // Zeros on the right would change the number.
    if (options.aligns_left && options.padding == '0') options.padding = ' ';
    const bool is_negative = is_signed && number < 0;
    const auto bits = static_cast<std::uint64_t>(number);
    std::array<char, 20> digits;
    const char* const end = put_digits(digits.data(), is_negative ? 0 - bits : bits);
    put_field(options, is_signed ? sign_of(options, is_negative) : "", {digits.data(), end});
  }

  void put_bit_groups(const Options& options, std::uint64_t bits, int group, std::string_view alphabet) {
    std::array<char, 64> digits;
    char* at = digits.end();
    do {
      *--at = alphabet[bits & ((1U << group) - 1)];
    } while ((bits >>= group) != 0);
    // In PHP any precision leaves none of the digits.
    put_text(options, options.has_precision_digits() ? "" : std::string_view(at, digits.end()));
  }

  void put_float(const Options& options, char letter, double number) {
    constexpr int most_digits = 53;
    int precision = options.precision.value_or(6);
    if (precision > most_digits) {
      call_.notice("Requested precision of ", precision, " digits was truncated to PHP maximum of ", most_digits,
                   " digits");
      precision = most_digits;
    }
    if (!std::isfinite(number)) {
      out_ << (number < 0 ? "-" : "") << (std::isnan(number) ? "NaN" : "INF");
      return;
    }
    if (to_lower(letter) == 'f') {
      put_number(options, number < 0, FixedPointText(number, precision).view());
      return;
    }
    std::array<char, most_digits + 16> text;
    char* end = nullptr;
    if (to_lower(letter) == 'e') {
      end = std::to_chars(text.begin(), text.end(), std::fabs(number), std::chars_format::scientific, precision).ptr;
      // PHP does not pad the exponent to two digits.
      if (end[-2] == '0' && !is_digit(end[-3])) end = std::copy(end - 1, end, end - 2);
    } else {
      end = put_bytes(text.data(), FloatText(std::fabs(number), precision));
    }
    std::replace_if(text.data(), end, is_alpha, is_upper(letter) ? 'E' : 'e');
    put_number(options, to_lower(letter) == 'e' ? number < 0 : std::signbit(number), {text.data(), end});
  }

  void put_number(const Options& options, bool is_negative, std::string_view digits) {
    put_field(options, sign_of(options, is_negative), digits);
  }

  Call& call_;
  const char* at_;
  const char* end_;
  std::span<const Value> values_;
  std::size_t taken_ = 0;
  std::size_t values_needed_ = 0;
  StringBuilder out_;
};

}  // namespace

String format_values(Call& call, std::string_view format, std::span<const Value> values, int leading_arguments) {
  Formatter formatter(call, format, values);
  String text = formatter.run();
  if (!text && !call.failed()) {
    call.vm().throw_new("ArgumentCountError", formatter.values_needed() + leading_arguments,
                        " arguments are required, ", values.size() + leading_arguments, " given");
  }
  return text;
}

String format_array(Call& call, std::string_view format, const Array& values) {
  HeapVector<Value> list(call.heap());
  if (!values->is_dense()) {
    for (const auto [key, value] : values) list.push_back(value);
  }
  Formatter formatter(call, format, values->is_dense() ? values->list_values() : std::span(list));
  String text = formatter.run();
  if (!text && !call.failed()) {
    call.vm().throw_new("ValueError", "The arguments array must contain ", formatter.values_needed(), " items, ",
                        values.size(), " given");
  }
  return text;
}

}  // namespace minphp
