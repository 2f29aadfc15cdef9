// pack and unpack.
#include <bit>
#include <charconv>
#include <climits>

#include "stdlib/support/array_building.h"
#include "stdlib/support/key_cache.h"
#include "stdlib/support/string_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// How a format code stores a number.
struct NumberCode {
  enum Kind : std::uint8_t { None, Unsigned, Signed, Real };

  Kind kind = None;
  std::uint8_t size = 0;
  std::endian order = std::endian::native;

  // It writes eight bytes, whatever the size.
  [[gnu::always_inline]] void write(Vm& vm, const Value& value, char* out) const {
    std::uint64_t bits = 0;
    if (kind != Real) {
      bits = value.is_int() ? value.as_int() : to_int(vm, value);
    } else if (const double real = to_float(vm, value); size == sizeof(float)) {
      bits = std::bit_cast<std::uint32_t>(static_cast<float>(real));
    } else {
      bits = std::bit_cast<std::uint64_t>(real);
    }
    if (order == std::endian::big) bits = __builtin_bswap64(bits) >> spare_bits();
    if constexpr (std::endian::native == std::endian::big) bits = __builtin_bswap64(bits);
    std::memcpy(out, &bits, sizeof bits);
  }

  [[gnu::always_inline]] Value read(const char* from) const {
    std::uint64_t bits = 0;
    for (int byte = 0; byte < size; ++byte) bits = (bits << 8) | static_cast<unsigned char>(from[byte]);
    if (order == std::endian::little) bits = __builtin_bswap64(bits) >> spare_bits();
    if (kind == Signed) return static_cast<std::int64_t>(bits << spare_bits()) >> spare_bits();
    if (kind == Unsigned) return bits;
    return size == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
  }

  [[nodiscard]] int spare_bits() const { return 64 - (8 * size); }
};

constexpr std::array<NumberCode, 256> number_codes = [] {
  std::array<NumberCode, 256> codes{};
  // The letters are for the machine's byte order, big-endian and little-endian.
  const auto define = [&codes](std::string_view letters, NumberCode::Kind kind, std::uint8_t size) {
    constexpr std::array orders{std::endian::native, std::endian::big, std::endian::little};
    for (std::size_t index = 0; index < letters.size(); ++index) codes[letters[index]] = {kind, size, orders[index]};
  };
  define("c", NumberCode::Signed, 1);
  define("C", NumberCode::Unsigned, 1);
  define("s", NumberCode::Signed, 2);
  define("Snv", NumberCode::Unsigned, 2);
  define("i", NumberCode::Signed, 4);
  define("I", NumberCode::Unsigned, 4);
  define("l", NumberCode::Signed, 4);
  define("LNV", NumberCode::Unsigned, 4);
  define("q", NumberCode::Signed, 8);
  define("QJP", NumberCode::Unsigned, 8);
  define("fGg", NumberCode::Real, 4);
  define("dEe", NumberCode::Real, 8);
  return codes;
}();

// A format code and its repeater.
struct Item {
  explicit Item(std::string_view& format) : code(format.data(), 1) {
    format.remove_prefix(1);
    if (format.starts_with('*')) {
      format.remove_prefix(1);
      takes_all = true;
    } else if (!format.empty() && is_digit(format[0])) {
      count = SIZE_MAX;  // which stays if the digits overflow
      format.remove_prefix(std::from_chars(format.begin(), format.end(), count).ptr - format.begin());
    }
  }

  [[nodiscard]] char letter() const { return code[0]; }
  [[nodiscard]] const NumberCode& number() const { return number_codes[static_cast<unsigned char>(letter())]; }
  [[nodiscard]] bool is_text() const { return to_lower(letter()) == 'a' || letter() == 'Z'; }
  [[nodiscard]] bool is_hex() const { return to_lower(letter()) == 'h'; }
  [[nodiscard]] bool is_move() const { return to_lower(letter()) == 'x' || letter() == '@'; }
  // Where the digit at `index` lies in its byte.
  [[nodiscard]] int nibble_shift(std::size_t index) const { return (index % 2 == 0) == (letter() == 'H') ? 4 : 0; }

  std::string_view code;
  std::size_t count = 1;
  bool takes_all = false;
};

class Packer {
 public:
  Packer(Call& call, Variadic values) : call_(call), values_(values), out_(call.heap()) {}

  String run(std::string_view format) {
    while (!format.empty() && call_.vm().tick() && !call_.failed()) put(Item(format));
    if (!values_.empty() && !call_.failed()) call_.warning(values_.size(), " arguments unused");
    return out_.finish();
  }

 private:
  void refuse(const Item& item, std::string_view problem) {
    call_.vm().throw_new("ValueError", "Type ", item.code, ": ", problem);
  }

  void put(const Item& item) {
    if (item.count > INT_MAX) return refuse(item, "integer overflow in format string");
    if (item.number().kind != NumberCode::None) return put_numbers(item);
    if (item.is_move()) return move(item);
    if (!item.is_text() && !item.is_hex()) return refuse(item, "unknown format code");
    if (values_.empty()) return refuse(item, "not enough arguments");
    const String text = to_string(call_.vm(), values_.front());
    values_ = values_.subspan(1);
    return item.is_hex() ? put_hex(item, text) : put_text(item, text);
  }

  void put_numbers(const Item& item) {
    const std::size_t count = item.takes_all ? values_.size() : item.count;
    if (count > values_.size()) return refuse(item, "too few arguments");
    const NumberCode code = item.number();
    char* out = out_.reserve((count * code.size) + sizeof(std::uint64_t));
    if (out == nullptr) return;
    Vm& vm = call_.vm();
    for (const Value& value : values_.first(count)) code.write(vm, value, std::exchange(out, out + code.size));
    out_.advance(count * code.size);
    values_ = values_.subspan(count);
  }

  void put_text(const Item& item, std::string_view text) {
    const std::size_t terminator = item.letter() == 'Z' ? 1 : 0;
    const std::size_t size = item.takes_all ? text.size() + terminator : item.count;
    text = text.substr(0, size - std::min(size, terminator));
    (out_ << text).repeat(item.letter() == 'A' ? ' ' : '\0', size - text.size());
  }

  void put_hex(const Item& item, std::string_view digits) {
    if (!item.takes_all && item.count > digits.size()) {
      call_.warning("Type ", item.code, ": not enough characters in string");
    }
    if (!item.takes_all) digits = digits.substr(0, item.count);
    // Sound pairs need no warning.
    std::size_t index = 0;
    if (char* const out = call_.failed() ? nullptr : out_.reserve(digits.size() / 2)) {
      const int first_shift = item.nibble_shift(0);
      for (; index + 1 < digits.size() && (digit_value(digits[index]) | digit_value(digits[index + 1])) < 16;
           index += 2) {
        out[index / 2] = static_cast<char>((digit_value(digits[index]) << first_shift) |
                                           (digit_value(digits[index + 1]) << (4 - first_shift)));
      }
      out_.advance(index / 2);
    }
    for (unsigned byte = 0; index < digits.size() && !call_.failed(); ++index) {
      if (is_hex_digit(digits[index])) {
        byte |= digit_value(digits[index]) << item.nibble_shift(index);
      } else {
        call_.warning("Type ", item.code, ": illegal hex digit ", digits.substr(index, 1));
      }
      if (index % 2 == 1 || index + 1 == digits.size()) out_ << static_cast<char>(std::exchange(byte, 0));
    }
  }

  void move(const Item& item) {
    if (item.takes_all) call_.warning("Type ", item.code, ": '*' ignored");
    const std::size_t size = out_.size();
    std::size_t target = item.letter() == 'x' ? size + item.count : item.count;
    if (item.letter() == 'X') {
      if (item.count > size) call_.warning("Type X: outside of string");
      target = size - std::min(size, item.count);
    }
    if (target < size) return out_.truncate(target);
    tick_bytes(call_.vm(), target - size);
    out_.repeat('\0', target - size);
  }

  Call& call_;
  Variadic values_;
  StringBuilder out_;
};

class Unpacker {
 public:
  Unpacker(Call& call, std::string_view bytes) : call_(call), bytes_(bytes), results_(call.heap()) {}

  Value run(std::string_view format) {
    constexpr std::size_t longest_name = 200;
    while (!format.empty()) {
      const Item item(format);
      const std::string_view name = format.substr(0, std::ranges::find(format, '/') - format.begin());
      format.remove_prefix(std::min(name.size() + 1, format.size()));
      if (results_.empty() && !name.empty()) results_ = Array::hash(call_.heap());
      if (!take(item, name.substr(0, longest_name)) || call_.failed()) return false;
    }
    return std::move(results_);
  }

 private:
  [[nodiscard]] std::size_t left() const { return bytes_.size() - position_; }

  bool report_shortage(const Item& item, std::size_t needed) {
    call_.warning("Type ", item.code, ": not enough input values, need ", needed, " values but only ", left(),
                  left() == 1 ? " was" : " were", " provided");
    return false;
  }

  // `number` is 0 for an item that gives one value.
  void store(std::string_view name, std::size_t number, Value value) {
    if (name.empty()) return results_->set(std::max<std::size_t>(number, 1), std::move(value));
    if (number == 0) return results_->set(call_.vm().state<KeyCache>().string_for(name), std::move(value));
    results_->set_text(concat(name, number), std::move(value));
  }

  bool take(const Item& item, std::string_view name) {
    if (item.count > INT_MAX) {
      call_.warning("Type ", item.code, ": integer overflow");
      return false;
    }
    if (item.number().kind != NumberCode::None) return take_numbers(item, name);
    if (item.is_move()) return move(item);
    if (item.is_text() || item.is_hex()) return take_text(item, name);
    call_.vm().throw_new("ValueError", "Invalid format type ", item.code);
    return false;
  }

  bool take_numbers(const Item& item, std::string_view name) {
    const NumberCode code = item.number();
    const std::size_t count = item.takes_all ? left() / code.size : item.count;
    if (name.empty() && results_.empty() && results_->is_packed() && count > 1 && count <= left() / code.size) {
      return take_list(code, count);
    }
    for (std::size_t number = 1; number <= count; ++number, position_ += code.size) {
      if (left() < code.size) return report_shortage(item, code.size);
      if (!call_.vm().tick()) return false;
      store(name, count == 1 && !item.takes_all ? 0 : number, code.read(bytes_.data() + position_));
    }
    return true;
  }

  // As "C*" gives it: under the keys from 1.
  bool take_list(NumberCode code, std::size_t count) {
    if (!call_.heap().admit(count + 1, sizeof(Value))) return false;
    results_->reserve(count + 1);
    const char* from = bytes_.data() + position_;
    results_->add(1, code.read(from));
    for (Value& slot : std::span(results_->push_slots(count - 1), count - 1))
      slot.initialize(code.read(from += code.size));
    position_ += count * code.size;
    return tick_for(call_.vm(), count);
  }

  bool take_text(const Item& item, std::string_view name) {
    const std::size_t size = item.takes_all ? left() : (item.is_hex() ? (item.count + 1) / 2 : item.count);
    if (size > left()) return report_shortage(item, size);
    std::string_view text = bytes_.substr(position_, size);
    // After "H*", PHP stands one byte before where it began.
    position_ = item.is_hex() && item.takes_all ? std::max<std::size_t>(position_, 1) - 1 : position_ + size;
    if (item.is_hex()) {
      String digits = String::uninitialized(call_.heap(), item.takes_all ? 2 * size : item.count);
      if (!digits) return false;
      for (std::size_t index = 0; index < digits.size(); ++index) {
        digits->data()[index] = lower_digits[(text[index / 2] >> item.nibble_shift(index)) & 15];
      }
      store(name, 0, std::move(digits));
    } else {
      if (item.letter() == 'Z') text = until_nul(text);
      if (item.letter() == 'A') text = text.substr(0, text.find_last_not_of(std::string_view(" \t\r\n\0", 5)) + 1);
      store(name, 0, call_.string(text));
    }
    return tick_bytes(call_.vm(), size);
  }

  bool move(const Item& item) {
    if (item.letter() == 'x') {
      const bool fits = item.takes_all || item.count <= left();
      position_ += item.takes_all || !fits ? left() : item.count;
      return fits || report_shortage(item, 1);
    }
    if (item.letter() == 'X') {
      if (item.takes_all) call_.warning("Type X: '*' ignored");
      position_ -= std::min(position_, item.count);
    } else if (item.takes_all || item.count > bytes_.size()) {
      call_.warning("Type @: outside of string");
      if (item.takes_all) position_ = 0;
    } else if (item.count > 0) {  // PHP passes over "@0".
      position_ = item.count;
    }
    return true;
  }

  Call& call_;
  std::string_view bytes_;
  std::size_t position_ = 0;
  Array results_;
};

String pack(Call& call, std::string_view format, Variadic values) { return Packer(call, values).run(format); }

Result<Value> unpack(Call& call, std::string_view format, std::string_view bytes, std::int64_t offset) {
  if (offset < 0 || offset > length_of(bytes)) return call.value_error(3, "must be contained in argument #2 ($data)");
  return Unpacker(call, bytes.substr(offset)).run(format);
}

constexpr auto functions = builtin_table(
    builtin<pack>("pack(string $format, mixed ...$values): string"),
    builtin<unpack>("unpack(string $format, string $string, int $offset = 0): array|false").pure_but_warns());

}  // namespace

extern constexpr Builtins string_pack_builtins{.functions = functions};

}  // namespace minphp
