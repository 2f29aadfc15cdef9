// PHP's bcmath extension: its functions, on numbers as strings.
#include "stdlib/php/bcmath/checks.h"

namespace minphp {
namespace bcmath {

extern const Builtins number_class_builtins;

namespace {

using Scale = std::optional<std::int64_t>;

// A copy of the setting, which puts it back after a checkpoint.
struct DefaultScale final : LastingState {
  std::int64_t scale = 0;
};

bool apply_scale(Vm& vm, std::string_view value) {
  const std::int64_t scale = parse_quantity(value);
  if (scale < 0 || scale > largest_scale) return false;
  vm.state<DefaultScale>().scale = scale;
  return true;
}

std::size_t or_default(Call& call, Scale scale) {
  return static_cast<std::size_t>(scale ? *scale : call.vm().state<DefaultScale>().scale);
}

template <Value (*operation)(Call&, const Decimal&, const Decimal&, std::size_t)>
Value binary(Call& call, std::string_view left_text, std::string_view right_text, Scale scale) {
  if (!is_scale(call, 3, scale)) return {};
  const std::optional<Decimal> left = decimal_argument(call, 1, left_text);
  const std::optional<Decimal> right = decimal_argument(call, 2, right_text);
  return left && right ? operation(call, *left, *right, or_default(call, scale)) : Value();
}

Value bcadd(Call& call, const Decimal& left, const Decimal& right, std::size_t scale) {
  return or_failure(add(call.heap(), left, right, scale));
}

Value bcsub(Call& call, const Decimal& left, const Decimal& right, std::size_t scale) {
  return bcadd(call, left, right.negated(), scale);
}

Value bcmul(Call& call, const Decimal& left, const Decimal& right, std::size_t scale) {
  return or_failure(multiply(call.vm(), left, right, scale));
}

Value bcdiv(Call& call, const Decimal& left, const Decimal& right, std::size_t scale) {
  return is_divisor(call.vm(), right, "Division") ? or_failure(divide(call.vm(), left, right, scale)) : Value();
}

Value bcmod(Call& call, const Decimal& left, const Decimal& right, std::size_t scale) {
  return is_divisor(call.vm(), right, "Modulo") ? or_failure(remainder(call.vm(), left, right, scale)) : Value();
}

Value bcdivmod(Call& call, const Decimal& left, const Decimal& right, std::size_t scale) {
  String quotient;
  const String rest =
      is_divisor(call.vm(), right, "Division") ? remainder(call.vm(), left, right, scale, &quotient) : String();
  return rest ? Value(Array::list(call.heap(), std::array<Value, 2>{quotient, rest})) : Value();
}

Value bcpow(Call& call, const Decimal& base, const Decimal& given, std::size_t scale) {
  const auto exponent =
      exponent_for(call.vm(), base, given, [&](std::string_view problem) { call.value_error(2, problem); });
  return exponent ? or_failure(raise(call.vm(), base, *exponent, scale)) : Value();
}

Value bccomp(Call& /*call*/, const Decimal& left, const Decimal& right, std::size_t scale) {
  return compare(left.cut_to(scale), right.cut_to(scale));
}

Result<Value> bcpowmod(Call& call, std::string_view base_text, std::string_view exponent_text,
                       std::string_view modulus_text, Scale scale) {
  is_scale(call, 4, scale);
  const std::optional<Decimal> base = decimal_argument(call, 1, base_text);
  const std::optional<Decimal> exponent = decimal_argument(call, 2, exponent_text);
  const std::optional<Decimal> modulus = decimal_argument(call, 3, modulus_text);
  if (!base || !exponent || !modulus) return Failed{};
  if (!base->fraction.empty()) return call.value_error(1, "cannot have a fractional part");
  if (!are_exponent_and_modulus(call, 2, *exponent, *modulus)) return Failed{};
  return or_failure(raise_modulo(call.vm(), *base, *exponent, *modulus, or_default(call, scale)));
}

Result<Value> bcsqrt(Call& call, std::string_view text, Scale scale) {
  is_scale(call, 2, scale);
  const std::optional<Decimal> number = decimal_argument(call, 1, text);
  if (!number) return Failed{};
  if (number->is_negative) return call.value_error(1, "must be greater than or equal to 0");
  return or_failure(square_root(call.vm(), *number, or_default(call, scale)));
}

std::int64_t bcscale(Call& call, Scale scale) {
  const std::int64_t before = call.vm().state<DefaultScale>().scale;
  if (scale && is_scale(call, 1, scale))
    call.vm().settings.set("bcmath.scale", concat(*scale), Settings::Origin::Script);
  return before;
}

Value rounded(Call& call, std::string_view text, std::int64_t places, Rounding rounding) {
  const std::optional<Decimal> number = decimal_argument(call, 1, text);
  return number ? or_failure(round(call.heap(), *number, places, rounding)) : Value();
}

Value bcfloor(Call& call, std::string_view text) { return rounded(call, text, 0, Rounding::NegativeInfinity); }
Value bcceil(Call& call, std::string_view text) { return rounded(call, text, 0, Rounding::PositiveInfinity); }
Value bcround(Call& call, std::string_view text, std::int64_t places, Object& mode) {
  return is_precision(call, 2, places) ? rounded(call, text, places, rounding_of(mode)) : Value();
}

constexpr auto functions = builtin_table(
    builtin<binary<bcadd>>("bcadd(string $num1, string $num2, ?int $scale = null): string"),
    builtin<binary<bcsub>>("bcsub(string $num1, string $num2, ?int $scale = null): string"),
    builtin<binary<bcmul>>("bcmul(string $num1, string $num2, ?int $scale = null): string"),
    builtin<binary<bcdiv>>("bcdiv(string $num1, string $num2, ?int $scale = null): string"),
    builtin<binary<bcmod>>("bcmod(string $num1, string $num2, ?int $scale = null): string"),
    builtin<binary<bcdivmod>>("bcdivmod(string $num1, string $num2, ?int $scale = null): array"),
    builtin<bcpowmod>("bcpowmod(string $num, string $exponent, string $modulus, ?int $scale = null): string"),
    builtin<binary<bcpow>>("bcpow(string $num, string $exponent, ?int $scale = null): string"),
    builtin<bcsqrt>("bcsqrt(string $num, ?int $scale = null): string"),
    builtin<binary<bccomp>>("bccomp(string $num1, string $num2, ?int $scale = null): int"),
    builtin<bcscale>("bcscale(?int $scale = null): int"), builtin<bcfloor>("bcfloor(string $num): string"),
    builtin<bcceil>("bcceil(string $num): string"),
    builtin<bcround>(
        "bcround(string $num, int $precision = 0, RoundingMode $mode = RoundingMode::HalfAwayFromZero): string"));

constexpr auto settings = builtin_table(setting("bcmath.scale", "0", apply_scale));

constexpr Builtins builtins{.functions = functions, .settings = settings};
constexpr std::array parts{&builtins, &number_class_builtins};

}  // namespace
}  // namespace bcmath

extern constexpr Module bcmath_module{"bcmath", bcmath::parts};

}  // namespace minphp
