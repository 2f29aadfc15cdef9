// round, floor, ceil and number_format.
#include "stdlib/php/standard/math/rounding.h"

#include <climits>
#include <cmath>

#include "base/digits.h"
#include "base/fixed_point.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// Those that a float holds exactly.
constexpr std::array<double, 23> powers_of_ten = [] {
  std::array<double, 23> powers{1};
  for (std::size_t exponent = 1; exponent < powers.size(); ++exponent) powers[exponent] = powers[exponent - 1] * 10;
  return powers;
}();

double as_real(const Value& number) {
  return number.is_int() ? static_cast<double>(number.as_int()) : number.as_float();
}

std::optional<RoundingMode> mode_of(const Value& mode) {
  static constexpr std::array<std::string_view, 8> case_names{
      "HalfAwayFromZero", "HalfTowardsZero",  "HalfEven",    "HalfOdd",
      "PositiveInfinity", "NegativeInfinity", "TowardsZero", "AwayFromZero"};
  const std::int64_t number =
      mode.is_int() ? mode.as_int()
                    : std::find(case_names.begin(), case_names.end(), mode.as_object().slot(0).as_string().view()) -
                          case_names.begin() + 1;
  if (number < 1 || number > std::ssize(case_names)) return std::nullopt;
  return static_cast<RoundingMode>(number);
}

Result<double> round_number(Call& call, const Value& number, std::int64_t places, const Value& given_mode) {
  const std::optional<RoundingMode> mode =
      call.argument_count() < 3 ? RoundingMode::HalfAwayFromZero : mode_of(given_mode);
  if (!mode) return call.value_error(3, "must be a valid rounding mode (RoundingMode::*)");
  return number.is_int() && places >= 0 ? as_real(number) : round_to_places(as_real(number), places, *mode);
}

double floor_number(Call& /*call*/, const Value& number) { return std::floor(as_real(number)); }
double ceil_number(Call& /*call*/, const Value& number) { return std::ceil(as_real(number)); }

struct NumberLayout {
  std::size_t decimals;
  std::string_view point;
  std::string_view separator;

  // `digits` may have a point, and fewer decimals than are wanted.
  String apply(Heap& heap, bool is_negative, std::string_view digits) const {
    const std::size_t whole = std::find(digits.begin(), digits.end(), '.') - digits.begin();
    const std::size_t separators = (whole - 1) / 3;
    String text = String::uninitialized(heap, (is_negative ? 1 : 0) + whole + (separators * separator.size()) +
                                                  (decimals > 0 ? point.size() + decimals : 0));
    if (!text) return text;
    char* out = text->data();
    if (is_negative) *out++ = '-';
    std::size_t at = whole - (3 * separators);
    out = put_bytes(out, {digits.data(), at});
    for (; at < whole; at += 3) out = put_bytes(put_bytes(out, separator), {digits.data() + at, 3});
    if (decimals == 0) return text;
    const std::string_view fraction = digits.substr(std::min(whole + 1, digits.size()));
    std::fill_n(put_bytes(put_bytes(out, point), fraction), decimals - fraction.size(), '0');
    return text;
  }
};

// Integers are kept away from floats, which would lose their last digits.
String format_integer(Heap& heap, std::int64_t number, std::int64_t places, const NumberLayout& layout) {
  std::uint64_t magnitude = number < 0 ? 0 - static_cast<std::uint64_t>(number) : number;
  if (places < -19) {
    magnitude = 0;
  } else if (places < 0) {
    const auto unit = static_cast<std::uint64_t>(powers_of_ten[-places]);
    magnitude = (magnitude + (unit / 2)) / unit * unit;
  }
  std::array<char, 20> digits;
  const char* const end = put_digits(digits.data(), magnitude);
  return layout.apply(heap, number < 0 && magnitude != 0, {digits.data(), end});
}

String number_format(Call& call, const Value& number, std::int64_t places, std::optional<std::string_view> point,
                     std::optional<std::string_view> separator) {
  const int decimals = static_cast<int>(std::clamp<std::int64_t>(places, 0, INT_MAX));
  const NumberLayout layout{static_cast<std::size_t>(decimals), point.value_or("."), separator.value_or(",")};
  if (number.is_int()) return format_integer(call.heap(), number.as_int(), places, layout);
  const double real = number.as_float();
  if (!std::isfinite(real)) return call.string(std::isnan(real) ? "nan" : "inf");
  if (std::fabs(real) >= 0x1p52 && fits_int(real))
    return format_integer(call.heap(), float_to_int(real), places, layout);
  const double rounded = round_to_places(real, places, RoundingMode::HalfAwayFromZero);
  const FixedPointText digits(rounded, std::min(decimals, FixedPointText::most_decimals));
  return layout.apply(call.heap(), rounded < 0, digits.view());
}

constexpr auto functions = builtin_table(
    builtin<ceil_number>("ceil(int|float $num): float"), builtin<floor_number>("floor(int|float $num): float"),
    builtin<round_number>(
        "round(int|float $num, int $precision = 0, RoundingMode|int $mode = RoundingMode::HalfAwayFromZero): float"),
    builtin<number_format>(R"(number_format(int|float $num, int $decimals = 0, ?string $decimal_separator = ".", )"
                           R"(?string $thousands_separator = ","): string)"));

constexpr auto modes =
    builtin_table(member("case HalfAwayFromZero"), member("case HalfTowardsZero"), member("case HalfEven"),
                  member("case HalfOdd"), member("case TowardsZero"), member("case AwayFromZero"),
                  member("case NegativeInfinity"), member("case PositiveInfinity"));
constexpr auto classes = builtin_table(builtin_class("enum RoundingMode", modes));

constexpr auto constants = builtin_table(constant("PHP_ROUND_HALF_UP", RoundingMode::HalfAwayFromZero),
                                         constant("PHP_ROUND_HALF_DOWN", RoundingMode::HalfTowardsZero),
                                         constant("PHP_ROUND_HALF_EVEN", RoundingMode::HalfEven),
                                         constant("PHP_ROUND_HALF_ODD", RoundingMode::HalfOdd));

}  // namespace

double round_to_places(double number, std::int64_t places, RoundingMode mode) {
  if (!std::isfinite(number) || number == 0) return number;
  places = std::clamp<std::int64_t>(places, -INT_MAX, INT_MAX);
  const bool is_exact = std::abs(places) < std::ssize(powers_of_ten);
  const double power = is_exact ? powers_of_ten[std::abs(places)] : std::pow(10.0, std::abs(places));
  const auto unscaled = [=](double units) { return places > 0 ? units / power : units * power; };

  // Scaling adds an error, so the candidates are scaled back and compared with the number itself.
  const double magnitude = std::fabs(number);
  const double scaled = places > 0 ? magnitude * power : magnitude / power;
  if (scaled >= 1e16) return number;
  auto units = static_cast<double>(static_cast<std::int64_t>(scaled));
  if (unscaled(units + 1) == magnitude) [[unlikely]] {
    ++units;
  }

  const double half = unscaled(units + 0.5);
  const auto goes_outward = [&] {
    switch (mode) {
      case RoundingMode::HalfAwayFromZero:
        return magnitude >= half;
      case RoundingMode::HalfTowardsZero:
        return magnitude > half;
      case RoundingMode::HalfEven:
      case RoundingMode::HalfOdd:
        return magnitude == half ? (std::fmod(units, 2) == 0) == (mode == RoundingMode::HalfOdd) : magnitude > half;
      case RoundingMode::PositiveInfinity:
      case RoundingMode::NegativeInfinity:
        return (number > 0) == (mode == RoundingMode::PositiveInfinity) && magnitude > unscaled(units);
      case RoundingMode::AwayFromZero:
        return magnitude > unscaled(units);
      default:
        return false;
    }
  };
  units += static_cast<double>(goes_outward());

  const double rounded =
      is_exact ? unscaled(units) : string_to_float(concat(static_cast<std::int64_t>(units), "e", -places));
  return std::isfinite(rounded) ? std::copysign(rounded, number) : number;
}

extern constexpr Builtins math_rounding_builtins{.functions = functions, .classes = classes, .constants = constants};

}  // namespace minphp
