// The mathematical functions and constants of the standard extension.
#include <cmath>
#include <limits>
#include <numbers>

#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins math_base_builtins;
extern const Builtins math_rounding_builtins;

namespace {

namespace numbers = std::numbers;

template <double (*function)(double)>
double unary(Call& /*call*/, double number) {
  return function(number);
}

template <double (*function)(double, double)>
double binary(Call& /*call*/, double left, double right) {
  return function(left, right);
}

double to_radians(double degrees) { return degrees / 180 * numbers::pi; }
double to_degrees(double radians) { return radians / numbers::pi * 180; }
double quotient(double dividend, double divisor) { return dividend / divisor; }

double pi(Call& /*call*/) { return numbers::pi; }
bool is_finite(Call& /*call*/, double number) { return std::isfinite(number); }
bool is_infinite(Call& /*call*/, double number) { return std::isinf(number); }
bool is_nan(Call& /*call*/, double number) { return std::isnan(number); }

Value absolute(Call& /*call*/, const Value& number) {
  if (number.is_float()) return std::fabs(number.as_float());
  return number.as_int() < 0 ? subtract_ints(0, number.as_int()) : Value(number.as_int());
}

Result<std::int64_t> intdiv(Call& call, std::int64_t dividend, std::int64_t divisor) {
  if (divisor == 0) return call.vm().throw_new("DivisionByZeroError", "Division by zero");
  if (divisor == -1 && dividend == INT64_MIN) {
    return call.vm().throw_new("ArithmeticError", "Division of PHP_INT_MIN by -1 is not an integer");
  }
  return dividend / divisor;
}

Value power(Call& call, const Value& base, const Value& exponent) {
  return binary_operation(call.vm(), BinaryOperator::Power, base, exponent);
}

Result<double> logarithm(Call& call, double number, double base) {
  if (base == numbers::e) return std::log(number);
  if (base == 2) return std::log2(number);
  if (base == 10) return std::log10(number);
  if (base == 1) return std::numeric_limits<double>::quiet_NaN();
  if (base <= 0) return call.value_error(2, "must be greater than 0");
  return std::log(number) / std::log(base);
}

constexpr auto functions = builtin_table(
    builtin<absolute>("abs(int|float $num): int|float").pure().is(Intrinsic::Abs),
    builtin<intdiv>("intdiv(int $num1, int $num2): int").pure().is(Intrinsic::Intdiv),
    builtin<power>("pow(mixed $num, mixed $exponent): object|int|float"),
    builtin<logarithm>("log(float $num, float $base = M_E): float").pure().is(Intrinsic::Log),
    builtin<pi>("pi(): float").pure(), builtin<is_finite>("is_finite(float $num): bool").pure(),
    builtin<is_infinite>("is_infinite(float $num): bool").pure(), builtin<is_nan>("is_nan(float $num): bool").pure(),
    builtin<unary<::sin>>("sin(float $num): float").pure().is(Intrinsic::Sin),
    builtin<unary<::cos>>("cos(float $num): float").pure().is(Intrinsic::Cos),
    builtin<unary<::tan>>("tan(float $num): float").pure().is(Intrinsic::Tan),
    builtin<unary<::asin>>("asin(float $num): float").pure(), builtin<unary<::acos>>("acos(float $num): float").pure(),
    builtin<unary<::atan>>("atan(float $num): float").pure().is(Intrinsic::Atan),
    builtin<unary<::sinh>>("sinh(float $num): float").pure(), builtin<unary<::cosh>>("cosh(float $num): float").pure(),
    builtin<unary<::tanh>>("tanh(float $num): float").pure(),
    builtin<unary<::asinh>>("asinh(float $num): float").pure(),
    builtin<unary<::acosh>>("acosh(float $num): float").pure(),
    builtin<unary<::atanh>>("atanh(float $num): float").pure(),
    builtin<unary<::exp>>("exp(float $num): float").pure().is(Intrinsic::Exp),
    builtin<unary<::expm1>>("expm1(float $num): float").pure(),
    builtin<unary<::log1p>>("log1p(float $num): float").pure(),
    builtin<unary<::log10>>("log10(float $num): float").pure(),
    builtin<unary<::sqrt>>("sqrt(float $num): float").pure().is(Intrinsic::Sqrt),
    builtin<unary<to_radians>>("deg2rad(float $num): float").pure(),
    builtin<unary<to_degrees>>("rad2deg(float $num): float").pure(),
    builtin<binary<::atan2>>("atan2(float $y, float $x): float").pure(),
    builtin<binary<::hypot>>("hypot(float $x, float $y): float").pure(),
    builtin<binary<::fmod>>("fmod(float $num1, float $num2): float").pure(),
    builtin<binary<quotient>>("fdiv(float $num1, float $num2): float").pure(),
    builtin<binary<::pow>>("fpow(float $num, float $exponent): float").pure());

constexpr auto constants = builtin_table(
    constant("M_E", numbers::e), constant("M_LOG2E", numbers::log2e), constant("M_LOG10E", numbers::log10e),
    constant("M_LN2", numbers::ln2), constant("M_LN10", numbers::ln10), constant("M_PI", numbers::pi),
    constant("M_PI_2", numbers::pi / 2), constant("M_PI_4", numbers::pi / 4), constant("M_1_PI", numbers::inv_pi),
    constant("M_2_PI", 2 * numbers::inv_pi), constant("M_SQRTPI", 1.772453850905516),
    constant("M_2_SQRTPI", 2 * numbers::inv_sqrtpi), constant("M_LNPI", 1.1447298858494002),
    constant("M_EULER", numbers::egamma), constant("M_SQRT2", numbers::sqrt2),
    constant("M_SQRT1_2", numbers::sqrt2 / 2), constant("M_SQRT3", numbers::sqrt3),
    constant("INF", std::numeric_limits<double>::infinity()),
    constant("NAN", std::numeric_limits<double>::quiet_NaN()));

constexpr Builtins math_builtins{.functions = functions, .constants = constants};
constexpr std::array parts{&math_builtins, &math_base_builtins, &math_rounding_builtins};

}  // namespace

extern constexpr Module math_module{"standard", parts};

}  // namespace minphp
