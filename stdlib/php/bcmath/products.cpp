// The operations that go through GMP. A Decimal is there an integer that counts units of its last digit.
#include <algorithm>
#include <charconv>
#include <cstring>

#include "stdlib/php/bcmath/decimal.h"
#include "stdlib/php/gmp/big_integer.h"

namespace minphp::bcmath {
namespace {

constexpr std::size_t digits_in_limb = 19;
// Up to here, simple methods and kept buffers beat GMP's own.
constexpr std::size_t short_digits = 1500;

constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, digits_in_limb + 1> powers{1};
  for (std::size_t index = 1; index < powers.size(); ++index) powers[index] = 10 * powers[index - 1];
  return powers;
}();

// An engine keeps these, so that work on short numbers allocates nothing.
struct Registers final : LastingState {
  BigInteger left;
  BigInteger right;
  BigInteger result;
  BigInteger spare;
  std::string text;
};

std::uint64_t value_of(std::string_view digits) {
  std::uint64_t value = 0;
  for (; digits.size() >= 8; digits.remove_prefix(8)) {
    // Neighbours are joined, in pairs, fours and eights.
    std::uint64_t word = word_at(digits, 0) & 0x0f0f'0f0f'0f0f'0f0f;
    word = ((word * 10) + (word >> 8)) & 0x00ff'00ff'00ff'00ff;
    word = ((word * 100) + (word >> 16)) & 0x0000'ffff'0000'ffff;
    value = (value * powers_of_ten[8]) + (((word * 10'000) + (word >> 32)) & 0xffff'ffff);
  }
  for (const char digit : digits) value = (10 * value) + static_cast<std::uint64_t>(digit - '0');
  return value;
}

std::size_t digit_count(const Decimal& number) { return number.whole.size() + number.fraction.size(); }
std::int64_t places_of(const Decimal& number) { return length_of(number.fraction); }

// One operation's use of the registers. No PHP code runs meanwhile.
class Calculation {
 public:
  // `digits` bounds the longest number on the way.
  Calculation(Vm& vm, double digits)
      : vm_(vm),
        registers_(vm.state<Registers>()),
        is_long_(digits > short_digits),
        is_allowed_(!is_long_ || may_compute(vm, limbs_for_digits(3 * digits), effort::conversion)) {}
  Calculation(const Calculation&) = delete;
  Calculation& operator=(const Calculation&) = delete;
  ~Calculation() {
    if (!is_long_) return;
    for (BigInteger* each : {&registers_.left, &registers_.right, &registers_.result, &registers_.spare})
      mpz_swap(*each, BigInteger());
    std::string().swap(registers_.text);
  }

  explicit operator bool() const { return is_allowed_; }
  Registers* operator->() const { return &registers_; }

  void load(mpz_ptr into, const Decimal& number) {
    if (digit_count(number) <= digits_in_limb) {
      mpz_set_ui(into, (value_of(number.whole) * powers_of_ten[number.fraction.size()]) + value_of(number.fraction));
    } else if (digit_count(number) <= short_digits) {
      mp_limb_t* const limbs =
          mpz_limbs_write(into, static_cast<mp_size_t>((digit_count(number) / digits_in_limb) + 3));
      limbs[0] = 0;
      mpz_limbs_finish(into, append_digits(limbs, append_digits(limbs, 1, number.whole), number.fraction));
    } else {
      mpz_set_str(into, registers_.text.assign(number.whole).append(number.fraction).c_str(), 10);
    }
    if (number.is_negative) mpz_neg(into, into);
  }

  // Multiplies by 10 to the power, which may be negative. It uses the spare register.
  void shift(mpz_ptr number, std::int64_t power) {
    const auto steps = static_cast<std::size_t>(std::abs(power));
    if (power == 0) return;
    if (steps <= digits_in_limb) {
      mpz_set_ui(registers_.spare, powers_of_ten[steps]);
    } else {
      mpz_ui_pow_ui(registers_.spare, 10, steps);
    }
    (power > 0 ? mpz_mul : mpz_tdiv_q)(number, number, registers_.spare);
  }

  // The number has `places` digits after its point.
  String finish(mpz_ptr number, std::int64_t places, std::size_t scale) {
    const bool is_negative = mpz_sgn(number) < 0;
    mpz_abs(number, number);
    const auto fraction_size = static_cast<std::size_t>(places);
    // Zeros go before the digits, for a number below 1.
    const std::size_t most_digits = (mpz_size(number) * (digits_in_limb + 1)) + 2;
    std::string& room = registers_.text;
    if (room.size() < fraction_size + most_digits) room.resize(fraction_size + most_digits);
    char* const start = room.data() + fraction_size;
    const char* const end = mpz_size(number) == 0   ? start
                            : mpz_size(number) == 1 ? std::to_chars(start, start + most_digits, mpz_get_ui(number)).ptr
                                                    : start + std::strlen(mpz_get_str(start, 10, number));
    const char* const point = end - fraction_size;
    if (point < start) std::fill(room.data(), start, '0');
    const std::string_view whole = point > start ? std::string_view(start, point) : "";
    return text_of(vm_.heap, {is_negative, whole, {point, end}}, scale);
  }

 private:
  // Gives the new count of limbs.
  static mp_size_t append_digits(mp_limb_t* limbs, mp_size_t count, std::string_view digits) {
    while (!digits.empty()) {
      const std::string_view piece = digits.substr(0, digits_in_limb);
      digits.remove_prefix(piece.size());
      mp_limb_t top = mpn_mul_1(limbs, limbs, count, powers_of_ten[piece.size()]);
      top += mpn_add_1(limbs, limbs, count, value_of(piece));
      if (top != 0) limbs[count++] = top;
    }
    return count;
  }

  Vm& vm_;
  Registers& registers_;
  bool is_long_;
  bool is_allowed_;
};

double size_of(const Decimal& left, const Decimal& right, std::size_t more = 0) {
  return static_cast<double>(digit_count(left) + digit_count(right) + more);
}

}  // namespace

String multiply(Vm& vm, const Decimal& left, const Decimal& right, std::size_t scale) {
  Calculation work(vm, size_of(left, right));
  if (!work) return {};
  work.load(work->left, left);
  work.load(work->right, right);
  mpz_mul(work->result, work->left, work->right);
  return work.finish(work->result, places_of(left) + places_of(right), scale);
}

String divide(Vm& vm, const Decimal& dividend, const Decimal& divisor, std::size_t scale) {
  Calculation work(vm, size_of(dividend, divisor, scale));
  if (!work) return {};
  const auto places = static_cast<std::int64_t>(scale);
  work.load(work->left, dividend);
  work.load(work->right, divisor);
  work.shift(work->left, places + places_of(divisor) - places_of(dividend));
  mpz_tdiv_q(work->result, work->left, work->right);
  return work.finish(work->result, places, scale);
}

String remainder(Vm& vm, const Decimal& dividend, const Decimal& divisor, std::size_t scale, String* quotient) {
  Calculation work(vm, size_of(dividend, divisor));
  if (!work) return {};
  const std::int64_t places = std::max(places_of(dividend), places_of(divisor));
  work.load(work->left, dividend);
  work.load(work->right, divisor);
  work.shift(work->left, places - places_of(dividend));
  work.shift(work->right, places - places_of(divisor));
  mpz_tdiv_qr(work->spare, work->result, work->left, work->right);
  if (quotient != nullptr) *quotient = work.finish(work->spare, 0, 0);
  return vm.failed() ? String() : work.finish(work->result, places, scale);
}

String raise(Vm& vm, const Decimal& base, std::int64_t exponent, std::size_t scale) {
  const std::uint64_t count =
      exponent < 0 ? 0 - static_cast<std::uint64_t>(exponent) : static_cast<std::uint64_t>(exponent);
  const bool keeps_size = base.fraction.empty() && (base.whole.empty() || base.whole == "1");
  const double digits =
      static_cast<double>(digit_count(base)) * (keeps_size ? 1 : std::max(static_cast<double>(count), 1.0));
  Calculation work(vm, digits + static_cast<double>(exponent < 0 ? scale : 0));
  if (!work) return {};
  work.load(work->left, base);
  mpz_pow_ui(work->right, work->left, count);
  const auto places = static_cast<std::int64_t>(base.fraction.size() * count);
  const auto wanted = static_cast<std::int64_t>(scale);
  if (exponent >= 0) {
    // To divide is quicker than to write out digits that are then cut off.
    work.shift(work->right, std::min<std::int64_t>(wanted - places, 0));
    return work.finish(work->right, std::min(places, wanted), scale);
  }
  mpz_set_ui(work->left, 1);
  work.shift(work->left, wanted + places);
  mpz_tdiv_q(work->result, work->left, work->right);
  return work.finish(work->result, wanted, scale);
}

String raise_modulo(Vm& vm, const Decimal& base, const Decimal& exponent, const Decimal& modulus, std::size_t scale) {
  // Each digit of the exponent is more than three bits, and each of those takes a product and a reduction.
  const double multiplications = 3 * effort::quotient * static_cast<double>(exponent.whole.size());
  const double limbs = limbs_for_digits(static_cast<double>(modulus.whole.size()));
  if (!may_compute(vm, 2 * limbs, multiplications) ||
      !may_compute(vm, limbs * std::min(multiplications / 16, 512.0), effort::linear))
    return {};
  Calculation work(vm, size_of(base, exponent, digit_count(modulus)));
  if (!work) return {};
  work.load(work->left, base.is_negative ? base.negated() : base);
  work.load(work->right, exponent);
  work.load(work->spare, modulus);
  mpz_powm(work->result, work->left, work->right, work->spare);
  if (base.is_negative && mpz_tstbit(work->right, 0) != 0) mpz_neg(work->result, work->result);
  return work.finish(work->result, 0, scale);
}

String square_root(Vm& vm, const Decimal& number, std::size_t scale) {
  Calculation work(vm, size_of(number, {}, 2 * scale));
  if (!work) return {};
  const auto places = static_cast<std::int64_t>(scale);
  work.load(work->left, number);
  work.shift(work->left, (2 * places) - places_of(number));
  mpz_sqrt(work->result, work->left);
  return work.finish(work->result, places, scale);
}

}  // namespace minphp::bcmath
