// Divisors, primes, residues, factorials and random numbers.
#include <cmath>

#include "stdlib/php/gmp/functions.h"
#include "stdlib/support/random.h"

namespace minphp::gmp {
namespace {

double bits_of(mpz_srcptr number) { return static_cast<double>(mpz_sizeinbase(number, 2)); }

// A modular power takes a product and a reduction for each bit of the exponent.
double effort_of_powers(mpz_srcptr exponent, double count = 1) { return count * bits_of(exponent) * effort::quotient; }

Value gmp_powm(Call& call, Given /*base*/, Given /*exponent*/, Given /*modulus*/) {
  const Operand base(call, 1);
  const Operand exponent(call, 2);
  const Operand modulus(call, 3);
  if (call.failed()) return {};
  if (mpz_sgn(exponent) < 0) {
    call.value_error(2, not_negative);
  } else if (mpz_sgn(modulus) == 0) {
    call.vm().throw_new("DivisionByZeroError", "Modulo by zero");
  } else {
    // GMP keeps a table of up to 512 powers, the more the longer the exponent is.
    may_compute(call.vm(), limbs_of(base) + (limbs_of(modulus) * std::min(bits_of(exponent) / 8, 512.0)),
                effort::linear);
  }
  return computed(call.vm(), 2 * limbs_of(modulus), effort_of_powers(exponent),
                  [&](mpz_ptr result) { mpz_powm(result, base, exponent, modulus); });
}

template <int (*test)(mpz_srcptr), const double& multiplications>
bool has_property(Call& call, Given /*number*/) {
  const Operand number(call, 1);
  return !call.failed() && may_compute(call.vm(), limbs_of(number), multiplications) && test(number) != 0;
}

std::int64_t gmp_prob_prime(Call& call, Given /*number*/, std::int64_t repetitions) {
  // GMP's first test stands for so many rounds.
  constexpr std::int64_t free_rounds = 24;
  const Operand number(call, 1);
  const auto rounds = static_cast<int>(std::clamp<std::int64_t>(repetitions, 0, INT32_MAX));
  const auto powers = static_cast<double>(1 + std::max<std::int64_t>(rounds - free_rounds, 0));
  if (call.failed() || !may_compute(call.vm(), 2 * limbs_of(number), effort_of_powers(number, powers))) return 0;
  return mpz_probab_prime_p(number, rounds);
}

Value gmp_nextprime(Call& call, Given /*number*/) {
  // The candidates that outlast the sieve, on average.
  constexpr double bits_per_candidate = 25;
  const Operand number(call, 1);
  const double multiplications =
      mpz_sgn(number) > 0 ? effort_of_powers(number, bits_of(number) / bits_per_candidate) : 0;
  return computed(call.vm(), 2 * limbs_of(number), multiplications,
                  [&](mpz_ptr prime) { mpz_nextprime(prime, number); });
}

bool may_find_divisor(Call& call, mpz_srcptr left, mpz_srcptr right) {
  return !call.failed() && may_compute(call.vm(), limbs_of(left) + limbs_of(right), effort::linear) &&
         may_compute(call.vm(), 2 * std::min(limbs_of(left), limbs_of(right)), effort::common_divisor);
}

Value gmp_gcdext(Call& call, Given /*left*/, Given /*right*/) {
  const Operand left(call, 1);
  const Operand right(call, 2);
  if (!may_find_divisor(call, left, right)) return {};
  Outcome divisor(call.vm());
  Outcome left_factor(call.vm());
  Outcome right_factor(call.vm());
  mpz_gcdext(divisor, left_factor, right_factor, left, right);
  Array all = Array::hash(call.heap(), 3);
  all->set_text("g", divisor.finish());
  all->set_text("s", left_factor.finish());
  all->set_text("t", right_factor.finish());
  return all;
}

Result<Value> gmp_invert(Call& call, Given /*number*/, Given /*modulus*/) {
  const Operand number(call, 1);
  const Operand modulus(call, 2);
  if (!may_find_divisor(call, number, modulus)) return Failed{};
  if (mpz_sgn(modulus) == 0) return call.vm().throw_new("DivisionByZeroError", "Division by zero");
  Outcome inverse(call.vm());
  return mpz_invert(inverse, number, modulus) != 0 ? inverse.finish() : Value(false);
}

// The three symbols agree wherever they are defined, and GMP has one function for them.
std::int64_t residue_symbol(Call& call, Given /*number*/, Given /*modulus*/) {
  const Operand number(call, 1);
  const Operand modulus(call, 2);
  return may_find_divisor(call, number, modulus) ? mpz_jacobi(number, modulus) : 0;
}

double limbs_of_factorial(double number) { return number * std::max(std::log2(number + 1) - 1, 1.0) / GMP_NUMB_BITS; }

Value gmp_fact(Call& call, Given /*number*/) {
  const Operand number(call, 1);
  if (mpz_sgn(number) < 0) call.value_error(1, not_negative);
  const unsigned long last = mpz_fits_ulong_p(number) != 0 ? mpz_get_ui(number) : ULONG_MAX;
  return computed(call.vm(), limbs_of_factorial(static_cast<double>(last)), effort::quotient,
                  [&](mpz_ptr product) { mpz_fac_ui(product, last); });
}

Value gmp_binomial(Call& call, Given /*all*/, std::int64_t chosen) {
  const Operand all(call, 1);
  if (!call.failed() && chosen < 0) call.value_error(2, not_negative);
  // To choose k is to leave out the others.
  if (mpz_sgn(all) >= 0 && mpz_fits_slong_p(all) != 0 && chosen >= 0) {
    const std::int64_t count = mpz_get_si(all);
    if (chosen > count) return computed(call.vm(), 0, effort::linear, [](mpz_ptr /*zero*/) {});
    chosen = std::min(chosen, count - chosen);
  }
  const auto factors = static_cast<double>(chosen);
  const double limbs = factors * std::max(bits_of(all), std::log2(factors + 1)) / GMP_NUMB_BITS;
  return computed(call.vm(), limbs, effort::conversion,
                  [&](mpz_ptr result) { mpz_bin_ui(result, all, static_cast<unsigned long>(chosen)); });
}

// A Mersenne Twister, which draws what PHP draws after the same seed.
class Generator final : public ModuleState {
 public:
  Generator() { gmp_randinit_mt(&state_); }
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;
  ~Generator() override { gmp_randclear(&state_); }

  void seed(mpz_srcptr seed) {
    gmp_randseed(&state_, seed);
    is_seeded_ = is_scripts_ = true;
  }
  __gmp_randstate_struct* seeded(Vm& vm) {
    std::array<char, sizeof(unsigned long)> bytes{};
    if (!std::exchange(is_seeded_, true) && fill_securely(vm, bytes))
      gmp_randseed_ui(&state_, std::bit_cast<unsigned long>(bytes));
    return &state_;
  }

  void forked() override { is_seeded_ = is_scripts_; }
  [[nodiscard]] Rewinding rewinding() const override { return is_scripts_ ? Rewinding::Saved : Rewinding::Scratch; }
  [[nodiscard]] std::string_view obstacle() const override {
    return is_scripts_ ? "gmp_random_seed() has been called" : "";
  }

 private:
  __gmp_randstate_struct state_{};
  bool is_seeded_ = false;
  bool is_scripts_ = false;
};

void gmp_random_seed(Call& call, Given /*seed*/) {
  const Operand seed(call, 1);
  if (!call.failed()) call.vm().state<Generator>().seed(seed);
}

Result<Value> gmp_random_bits(Call& call, std::int64_t bits) {
  if (bits < 1 || bits > INT32_MAX) return call.value_error(1, "must be between 1 and ", INT32_MAX);
  auto* const generator = call.vm().state<Generator>().seeded(call.vm());
  return computed(call.vm(), static_cast<double>(bits) / GMP_NUMB_BITS, effort::linear,
                  [&](mpz_ptr result) { mpz_urandomb(result, generator, static_cast<mp_bitcnt_t>(bits)); });
}

Result<Value> gmp_random_range(Call& call, Given /*lowest*/, Given /*highest*/) {
  const Operand lowest(call, 1);
  const Operand highest(call, 2);
  if (call.failed()) return Failed{};
  if (mpz_cmp(lowest, highest) >= 0) return call.value_error(1, "must be less than argument #2 ($maximum)");
  auto* const generator = call.vm().state<Generator>().seeded(call.vm());
  return computed(call.vm(), 2 * (limbs_of(lowest) + limbs_of(highest)), effort::linear, [&](mpz_ptr result) {
    BigInteger count;
    mpz_sub(count, highest, lowest);
    mpz_add_ui(count, count, 1);
    mpz_urandomm(result, generator, count);
    mpz_add(result, result, lowest);
  });
}

constexpr auto functions = builtin_table(
    builtin<gmp_powm>("gmp_powm(GMP|string|int $num, GMP|string|int $exponent, GMP|string|int $modulus): GMP"),
    builtin<has_property<mpz_perfect_square_p, effort::product>>("gmp_perfect_square(GMP|string|int $num): bool"),
    builtin<has_property<mpz_perfect_power_p, effort::common_divisor>>("gmp_perfect_power(GMP|string|int $num): bool"),
    builtin<gmp_prob_prime>("gmp_prob_prime(GMP|string|int $num, int $repetitions = 10): int"),
    builtin<gmp_nextprime>("gmp_nextprime(GMP|string|int $num): GMP"),
    builtin<binary<mpz_gcd, effort::common_divisor>>("gmp_gcd(GMP|string|int $num1, GMP|string|int $num2): GMP"),
    builtin<binary<mpz_lcm, effort::common_divisor>>("gmp_lcm(GMP|string|int $num1, GMP|string|int $num2): GMP"),
    builtin<gmp_gcdext>("gmp_gcdext(GMP|string|int $num1, GMP|string|int $num2): array"),
    builtin<gmp_invert>("gmp_invert(GMP|string|int $num1, GMP|string|int $num2): GMP|false"),
    builtin<residue_symbol>("gmp_jacobi(GMP|string|int $num1, GMP|string|int $num2): int"),
    builtin<residue_symbol>("gmp_legendre(GMP|string|int $num1, GMP|string|int $num2): int"),
    builtin<residue_symbol>("gmp_kronecker(GMP|string|int $num1, GMP|string|int $num2): int"),
    builtin<gmp_fact>("gmp_fact(GMP|string|int $num): GMP"),
    builtin<gmp_binomial>("gmp_binomial(GMP|string|int $n, int $k): GMP"),
    builtin<gmp_random_seed>("gmp_random_seed(GMP|string|int $seed): void"),
    builtin<gmp_random_bits>("gmp_random_bits(int $bits): GMP"),
    builtin<gmp_random_range>("gmp_random_range(GMP|string|int $min, GMP|string|int $max): GMP"));

}  // namespace

extern constexpr Builtins number_theory_builtins{.functions = functions};

}  // namespace minphp::gmp
