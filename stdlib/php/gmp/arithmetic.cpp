// Conversions, comparison, the four operations, powers and roots.
#include "stdlib/php/gmp/functions.h"

namespace minphp::gmp {
namespace {

enum Rounding : std::uint8_t { ToZero, Up, Down };

std::int64_t gmp_intval(Call& call, Given /*number*/) { return mpz_get_si(Operand(call, 1)); }

Result<Value> gmp_strval(Call& call, Given /*number*/, std::int64_t base) {
  const Operand number(call, 1);
  if (call.failed()) return Failed{};
  if ((base > -2 && base < 2) || base > 62 || base < -36)
    return call.value_error(2, "must be between 2 and 62, or -2 and -36");
  String text = text_of(call.vm(), number, static_cast<int>(base));
  return text ? Value(std::move(text)) : Value();
}

std::int64_t gmp_cmp(Call& call, Given /*left*/, Given /*right*/) {
  const Operand left(call, 1);
  const int order = mpz_cmp(left, Operand(call, 2));
  return static_cast<int>(order > 0) - static_cast<int>(order < 0);
}

std::int64_t gmp_sign(Call& call, Given /*number*/) {
  const Operand number(call, 1);
  return mpz_sgn(number);
}

// Raises the error of a division that cannot be done.
void check_division(Call& call, mpz_srcptr divisor, std::string_view name, std::int64_t rounding = ToZero) {
  if (call.failed()) return;
  if (mpz_sgn(divisor) == 0) {
    call.argument_error("DivisionByZeroError", 2, {name, " by zero"});
  } else if (rounding < ToZero || rounding > Down) {
    call.value_error(3, "must be one of GMP_ROUND_ZERO, GMP_ROUND_PLUSINF, or GMP_ROUND_MINUSINF");
  }
}

template <BinaryFunction to_zero, BinaryFunction up, BinaryFunction down>
Value divide(Call& call, Given /*dividend*/, Given /*divisor*/, std::int64_t rounding) {
  const Operand dividend(call, 1);
  const Operand divisor(call, 2);
  check_division(call, divisor, "Division", rounding);
  return combined(call.vm(),
                  rounding == Up     ? up
                  : rounding == Down ? down
                                     : to_zero,
                  dividend, divisor, effort::product);
}

Value gmp_div_qr(Call& call, Given /*dividend*/, Given /*divisor*/, std::int64_t rounding) {
  const Operand dividend(call, 1);
  const Operand divisor(call, 2);
  check_division(call, divisor, "Division", rounding);
  const auto function = rounding == Up ? mpz_cdiv_qr : rounding == Down ? mpz_fdiv_qr : mpz_tdiv_qr;
  return computed_pair(call.vm(), limbs_of(dividend) + limbs_of(divisor),
                       limbs_of(divisor) > 2 ? effort::product : effort::linear,
                       [&](mpz_ptr quotient, mpz_ptr remainder) { function(quotient, remainder, dividend, divisor); });
}

Value gmp_mod(Call& call, Given /*dividend*/, Given /*divisor*/) {
  const Operand dividend(call, 1);
  const Operand divisor(call, 2);
  check_division(call, divisor, "Modulo");
  return combined(call.vm(), mpz_mod, dividend, divisor, effort::product);
}

Value gmp_divexact(Call& call, Given /*dividend*/, Given /*divisor*/) {
  const Operand dividend(call, 1);
  const Operand divisor(call, 2);
  check_division(call, divisor, "Division");
  return combined(call.vm(), mpz_divexact, dividend, divisor, effort::product);
}

Value gmp_pow(Call& call, Given /*base*/, std::int64_t exponent) {
  const Operand base(call, 1);
  if (!call.failed() && exponent < 0) call.value_error(2, not_negative);
  return power(call.vm(), base, exponent);
}

void check_root(Call& call, mpz_srcptr number, std::int64_t degree, std::string_view too_low) {
  if (call.failed()) return;
  if (degree < 1) {
    call.value_error(2, too_low);
  } else if (degree % 2 == 0 && mpz_sgn(number) < 0) {
    call.value_error(2, "must be odd if argument #1 ($a) is negative");
  }
}

Value gmp_sqrt(Call& call, Given /*number*/) {
  const Operand number(call, 1);
  if (mpz_sgn(number) < 0) call.value_error(1, not_negative);
  return computed(call.vm(), limbs_of(number), effort::product, [&](mpz_ptr root) { mpz_sqrt(root, number); });
}

Value gmp_sqrtrem(Call& call, Given /*number*/) {
  const Operand number(call, 1);
  if (mpz_sgn(number) < 0) call.value_error(1, not_negative);
  return computed_pair(call.vm(), limbs_of(number), effort::product,
                       [&](mpz_ptr root, mpz_ptr remainder) { mpz_sqrtrem(root, remainder, number); });
}

Value gmp_root(Call& call, Given /*number*/, std::int64_t degree) {
  const Operand number(call, 1);
  check_root(call, number, degree, "must be greater than 0");
  return computed(call.vm(), limbs_of(number), effort::quotient,
                  [&](mpz_ptr root) { mpz_root(root, number, static_cast<unsigned long>(degree)); });
}

Value gmp_rootrem(Call& call, Given /*number*/, std::int64_t degree) {
  const Operand number(call, 1);
  check_root(call, number, degree, "must be greater than or equal to 1");
  return computed_pair(call.vm(), limbs_of(number), effort::quotient, [&](mpz_ptr root, mpz_ptr remainder) {
    mpz_rootrem(root, remainder, number, static_cast<unsigned long>(degree));
  });
}

constexpr auto gmp_div_q = divide<mpz_tdiv_q, mpz_cdiv_q, mpz_fdiv_q>;
constexpr auto gmp_div_r = divide<mpz_tdiv_r, mpz_cdiv_r, mpz_fdiv_r>;

constexpr auto functions = builtin_table(
    builtin<gmp_intval>("gmp_intval(GMP|string|int $num): int"),
    builtin<gmp_strval>("gmp_strval(GMP|string|int $num, int $base = 10): string"),
    builtin<gmp_cmp>("gmp_cmp(GMP|string|int $num1, GMP|string|int $num2): int"),
    builtin<gmp_sign>("gmp_sign(GMP|string|int $num): int"),
    builtin<unary<mpz_neg>>("gmp_neg(GMP|string|int $num): GMP"),
    builtin<unary<mpz_abs>>("gmp_abs(GMP|string|int $num): GMP"),
    builtin<binary<mpz_add, effort::linear>>("gmp_add(GMP|string|int $num1, GMP|string|int $num2): GMP"),
    builtin<binary<mpz_sub, effort::linear>>("gmp_sub(GMP|string|int $num1, GMP|string|int $num2): GMP"),
    builtin<binary<mpz_mul, effort::product>>("gmp_mul(GMP|string|int $num1, GMP|string|int $num2): GMP"),
    builtin<gmp_div_qr>(
        "gmp_div_qr(GMP|string|int $num1, GMP|string|int $num2, int $rounding_mode = GMP_ROUND_ZERO): array"),
    builtin<gmp_div_q>(
        "gmp_div_q(GMP|string|int $num1, GMP|string|int $num2, int $rounding_mode = GMP_ROUND_ZERO): GMP"),
    builtin<gmp_div_r>(
        "gmp_div_r(GMP|string|int $num1, GMP|string|int $num2, int $rounding_mode = GMP_ROUND_ZERO): GMP"),
    builtin<gmp_div_q>("gmp_div(GMP|string|int $num1, GMP|string|int $num2, int $rounding_mode = GMP_ROUND_ZERO): GMP"),
    builtin<gmp_mod>("gmp_mod(GMP|string|int $num1, GMP|string|int $num2): GMP"),
    builtin<gmp_divexact>("gmp_divexact(GMP|string|int $num1, GMP|string|int $num2): GMP"),
    builtin<gmp_pow>("gmp_pow(GMP|string|int $num, int $exponent): GMP"),
    builtin<gmp_sqrt>("gmp_sqrt(GMP|string|int $num): GMP"),
    builtin<gmp_sqrtrem>("gmp_sqrtrem(GMP|string|int $num): array"),
    builtin<gmp_root>("gmp_root(GMP|string|int $num, int $nth): GMP"),
    builtin<gmp_rootrem>("gmp_rootrem(GMP|string|int $num, int $nth): array"));

Value library_version(Vm& vm) { return String(vm.heap, gmp_version); }

constexpr auto constants =
    builtin_table(constant("GMP_ROUND_ZERO", ToZero), constant("GMP_ROUND_PLUSINF", Up),
                  constant("GMP_ROUND_MINUSINF", Down), constant("GMP_VERSION", library_version));

}  // namespace

extern constexpr Builtins arithmetic_builtins{.functions = functions, .constants = constants};

}  // namespace minphp::gmp
