#include "stdlib/support/scan.h"

#include <charconv>
#include <climits>

#include "base/byte_set.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// One conversion of a format.
struct Directive {
  bool is_suppressed = false;
  std::optional<std::size_t> position;  // of "%2$d"
  std::size_t width = 0;
  char letter = '\0';
  std::optional<std::string_view> set;  // between the brackets of "%[a-z]"; nothing if they do not close
};

bool accept(std::string_view& text, char byte) {
  if (!text.starts_with(byte)) return false;
  text.remove_prefix(1);
  return true;
}

void skip_one_of(std::string_view& text, std::string_view bytes) {
  if (!text.empty() && std::ranges::find(bytes, text[0]) != bytes.end()) text.remove_prefix(1);
}

std::size_t read_number(std::string_view& format) {
  std::size_t number = 0;
  for (; !format.empty() && is_digit(format[0]); format.remove_prefix(1)) {
    number = std::min<std::size_t>((number * 10) + (format[0] - '0'), INT_MAX);
  }
  return number;
}

// `format` starts after the percent sign.
[[gnu::always_inline]] inline Directive read_directive(std::string_view& format) {
  Directive directive{.is_suppressed = accept(format, '*')};
  const bool has_number = !format.empty() && is_digit(format[0]);
  directive.width = read_number(format);
  if (has_number && !directive.is_suppressed && accept(format, '$')) {
    directive.position = std::exchange(directive.width, read_number(format));
  }
  skip_one_of(format, "lLh");
  if (format.empty()) return directive;
  directive.letter = format[0];
  format.remove_prefix(1);
  if (directive.letter != '[') return directive;
  // A bracket that comes first is a member.
  const std::size_t close = format.find(']', format.starts_with('^') ? 2 : 1);
  if (close == std::string_view::npos) return directive;
  directive.set = format.substr(0, close);
  format.remove_prefix(close + 1);
  return directive;
}

// The number of results that the format gives. Nothing, with a ValueError, if it is malformed.
std::optional<std::size_t> count_results(Vm& vm, std::string_view format, std::size_t targets) {
  const auto refuse = [&vm](const auto&... message) {
    vm.throw_new("ValueError", message...);
    return std::nullopt;
  };
  constexpr std::size_t highest_position = 255;
  constexpr std::string_view unassigned = "Variable is not assigned by any conversion specifiers";
  static constexpr ByteSet letters("ndDioxXufeEgsc[");
  HeapVector<std::uint8_t> uses(vm.heap);  // of each position that is named
  std::size_t sequential = 0;
  bool has_positions = false;
  while (!format.empty()) {
    const char byte = format[0];
    format.remove_prefix(1);
    if (byte != '%' || accept(format, '%')) continue;
    const Directive directive = read_directive(format);
    if (!directive.is_suppressed) {
      has_positions = has_positions || directive.position;
      const std::size_t number = directive.position ? *directive.position : ++sequential;
      if (has_positions && sequential > 0) return refuse(R"(cannot mix "%" and "%n$" conversion specifiers)");
      if (has_positions && (number == 0 || number > (targets > 0 ? targets : highest_position))) {
        return refuse(R"("%n$" argument index out of range)");
      }
      if (targets > 0 && number > targets) return refuse("Different numbers of variable names and field specifiers");
      if (has_positions) {
        uses.resize(std::max({uses.size(), number, targets}));
        uses[number - 1] = std::min(uses[number - 1] + 1, 2);
      }
    }
    if (directive.letter == '[' && !directive.set) return refuse("Unmatched [ in format string");
    if (directive.letter == '\0') return refuse(R"(Bad scan conversion character ")");
    if (!letters.contains(directive.letter)) {
      return refuse("Bad scan conversion character \"", std::string_view(&directive.letter, 1), "\"");
    }
  }
  for (const std::uint8_t count : uses) {
    if (count > 1) return refuse(R"(Variable is assigned by multiple "%n$" conversion specifiers)");
    if (count == 0 && targets > 0) return refuse(unassigned);
  }
  if (has_positions) return uses.size();
  if (sequential < targets) return refuse(unassigned);
  return sequential;
}

// A dash between two bytes is a range, either way round.
ByteSet members_of(std::string_view list) {
  ByteSet set;
  for (std::size_t at = 0; at < list.size(); ++at) {
    set.add(list[at]);
    if (at + 2 >= list.size() || list[at + 1] != '-') continue;
    const auto [lowest, highest] = std::minmax({list[at], list[at + 2]});
    for (char byte = lowest; byte < highest; ++byte) set.add(byte);
    set.add(highest);
    at += 2;
  }
  return set;
}

class Scanner {
 public:
  Scanner(Heap& heap, std::string_view text) : heap_(heap), text_(text), rest_(text) {}

  // Whether a step failed because the text had ended.
  [[nodiscard]] bool ran_out() const { return ran_out_; }

  void skip_spaces() {
    while (!rest_.empty() && is_space(rest_[0])) rest_.remove_prefix(1);
  }

  bool match(char literal) {
    ran_out_ = ends_at(rest_.data());
    return accept(rest_, literal);
  }

  // Undefined if the text does not fit.
  Value convert(const Directive& directive) {
    const char letter = directive.letter;
    if (letter == 'n') return text_.size() - rest_.size();
    if (letter != 'c' && letter != '[') skip_spaces();
    ran_out_ = ends_at(rest_.data());
    if (ran_out_) return {};
    const std::size_t usual_width = letter == 'c' ? 1 : rest_.size();
    const std::string_view field = rest_.substr(0, directive.width > 0 ? directive.width : usual_width);
    constexpr std::size_t longest_number = 63;
    switch (letter) {
      case 'c':
      case 's':
        return take(std::find_if(field.begin(), field.end(), [](char byte) { return is_space(byte) || byte == '\0'; }) -
                    field.begin());
      case '[': {
        std::string_view list = *directive.set;
        const bool is_negated = accept(list, '^');
        const std::size_t size = until_nul(field.substr(0, members_of(list).span(field, !is_negated))).size();
        return size > 0 ? take(size) : Value();
      }
      case 'f':
      case 'e':
      case 'E':
      case 'g':
        return read_float(field.substr(0, longest_number));
      default:
        return read_integer(field.substr(0, longest_number), to_lower(letter));
    }
  }

 private:
  // A NUL ends the text too. It is not searched for beforehand, since most scans read little of a long text.
  [[nodiscard]] bool ends_at(const char* place) const { return place == text_.data() + text_.size() || *place == '\0'; }

  Value take(std::size_t size) {
    String taken(heap_, rest_.substr(0, size));
    rest_.remove_prefix(size);
    return taken;
  }

  static bool skip_digits(std::string_view& field) {
    const std::size_t size = std::find_if_not(field.begin(), field.end(), is_digit) - field.begin();
    field.remove_prefix(size);
    return size > 0;
  }

  Value without_digits(const char* reached) {
    ran_out_ = ends_at(reached);
    return {};
  }

  static int read_base(std::string_view& field, char letter) {
    const bool may_be_hex = letter == 'x' || letter == 'i';
    if (may_be_hex && field.size() > 2 && field[0] == '0' && to_lower(field[1]) == 'x' && is_hex_digit(field[2])) {
      field.remove_prefix(2);
      return 16;
    }
    if (letter == 'x') return 16;
    return letter == 'o' || (letter == 'i' && field.starts_with('0')) ? 8 : 10;
  }

  Value read_integer(std::string_view field, char letter) {
    const bool is_negative = accept(field, '-');
    if (!is_negative) accept(field, '+');
    const int base = read_base(field, letter);
    std::uint64_t magnitude = UINT64_MAX;  // which stays if the digits overflow
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), magnitude, base);
    if (error == std::errc::invalid_argument) return without_digits(field.data());
    rest_.remove_prefix(end - rest_.data());
    if (letter != 'u') {
      magnitude = std::min(magnitude, std::uint64_t{INT64_MAX} + (is_negative ? 1 : 0));
      return is_negative ? 0 - magnitude : magnitude;
    }
    if (is_negative && error == std::errc()) magnitude = 0 - magnitude;
    return magnitude <= INT64_MAX ? Value(magnitude) : Value(String(heap_, std::to_string(magnitude)));
  }

  Value read_float(std::string_view field) {
    skip_one_of(field, "-+");
    bool has_digits = skip_digits(field);
    if (accept(field, '.')) has_digits = skip_digits(field) || has_digits;
    if (!has_digits) return without_digits(field.data());
    if (std::string_view exponent = field; accept(exponent, 'e') || accept(exponent, 'E')) {
      skip_one_of(exponent, "-+");
      if (skip_digits(exponent)) field = exponent;
    }
    const std::string_view number(rest_.data(), field.data());
    rest_.remove_prefix(number.size());
    return string_to_float(number);
  }

  Heap& heap_;
  std::string_view text_;
  std::string_view rest_;
  bool ran_out_ = false;
};

}  // namespace

Value scan_values(Call& call, std::string_view text, std::string_view format, Variadic targets) {
  format = until_nul(format);
  const std::optional<std::size_t> count = count_results(call.vm(), format, targets.size());
  if (!count || (*count > 64 && !call.heap().admit(*count, sizeof(Value)))) return {};
  Array results(call.heap(), targets.empty() ? *count : 0);
  for (std::size_t index = 0; targets.empty() && index < *count; ++index) results->append(nullptr);

  Scanner scanner(call.heap(), text);
  std::int64_t converted = 0;
  for (std::size_t taken = 0; !format.empty();) {
    const char byte = format[0];
    format.remove_prefix(1);
    if (is_space(byte)) {
      scanner.skip_spaces();
    } else if (byte != '%' || accept(format, '%')) {
      if (!scanner.match(byte)) break;
    } else {
      const Directive directive = read_directive(format);
      Value value = scanner.convert(directive);
      if (value.is_undefined()) break;
      ++converted;
      if (directive.is_suppressed) continue;
      const std::size_t index = directive.position ? *directive.position - 1 : taken++;
      assign(call.vm(), targets.empty() ? results->list_values()[index] : targets[index], std::move(value));
      if (call.failed()) return {};
    }
  }
  if (scanner.ran_out() && converted == 0) return targets.empty() ? Value(nullptr) : Value(-1);
  return targets.empty() ? Value(std::move(results)) : Value(converted);
}

}  // namespace minphp
