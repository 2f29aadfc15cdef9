// GMP's integers, within an engine's limits
//
// GMP aborts the process when a number overflows or memory runs out, and none of its calls can be interrupted. So
// before a call that can make or take much, the caller works out a bound and asks may_compute(). The library's
// allocator is left alone, since it is the whole process's.
#pragma once

#include <gmp.h>

#include <cstdint>

#include "vm/sdk/builtin.h"

namespace minphp {

static_assert(GMP_NUMB_BITS == 64 && sizeof(long) == sizeof(std::int64_t));

// It starts as 0, with nothing allocated.
class BigInteger {
 public:
  BigInteger() { mpz_init(&value_); }
  BigInteger(const BigInteger&) = delete;
  BigInteger& operator=(const BigInteger&) = delete;
  ~BigInteger() { mpz_clear(&value_); }

  operator mpz_ptr() { return &value_; }
  operator mpz_srcptr() const { return &value_; }
  // For GMP's macros.
  mpz_ptr operator->() { return &value_; }
  mpz_srcptr operator->() const { return &value_; }

  [[nodiscard]] std::size_t allocated_bytes() const {
    return static_cast<std::size_t>(value_._mp_alloc) * sizeof(mp_limb_t);
  }

 private:
  __mpz_struct value_{};
};

// A limb is one of GMP's 64-bit digits.
inline double limbs_of(mpz_srcptr number) { return static_cast<double>(mpz_size(number)); }
inline double limbs_for_digits(double decimal_digits) { return decimal_digits / 19; }
// Of `base` to the power.
double limbs_of_power(mpz_srcptr base, double exponent);

// The time that an operation takes, in multiplications whose product has as many limbs as it works on.
namespace effort {
inline constexpr double linear = 0;
inline constexpr double product = 1;
inline constexpr double quotient = 2;
inline constexpr double conversion = 5;
inline constexpr double common_divisor = 20;
}  // namespace effort

bool may_compute_much(Vm& vm, double limbs, double multiplications);

// False, with a failure, if work on a number of this size cannot fit in the memory limit or the time limit.
inline bool may_compute(Vm& vm, double limbs, double multiplications) {
  constexpr double trifle = 64;
  return limbs * (multiplications + 1) <= trifle || may_compute_much(vm, limbs, multiplications);
}

}  // namespace minphp
