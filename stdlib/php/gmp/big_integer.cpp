#include "stdlib/php/gmp/big_integer.h"

#include <algorithm>
#include <cmath>

#include "vm/sdk/scheduling.h"

namespace minphp {

double limbs_of_power(mpz_srcptr base, double exponent) {
  if (mpz_cmpabs_ui(base, 1) <= 0) return 1;
  long shift = 0;
  const double mantissa = std::fabs(mpz_get_d_2exp(&shift, base));
  // GMP sets aside room by whole bits of the base.
  return std::ceil(static_cast<double>(shift) + std::log2(mantissa)) * exponent / GMP_NUMB_BITS;
}

bool may_compute_much(Vm& vm, double limbs, double multiplications) {
  // As large as a string can be, and an eighth of where GMP overflows.
  constexpr double most_limbs = double{StringData::max_size} / sizeof(mp_limb_t);
  // Beside its result, a product needs room of a few times that size.
  const double bytes = limbs * sizeof(mp_limb_t) * (multiplications > 0 ? 5 : 1);
  constexpr double beyond_any_memory = 0x1p60;
  if (!vm.heap.admit(static_cast<std::size_t>(std::min(bytes, beyond_any_memory)))) return false;
  if (limbs > most_limbs) {
    vm.throw_new("ValueError", "The number would be too large");
    return false;
  }
  // A little less than a quick machine needs.
  const double depth = std::log2(limbs + 2);
  const double nanoseconds = limbs * (1 + (multiplications * depth * depth / 4));
  constexpr double nanoseconds_per_step = 20;
  vm.limits.spend(static_cast<std::size_t>(std::min(nanoseconds / nanoseconds_per_step, double{INT32_MAX})));
  const std::int64_t deadline = vm.limits.time.deadline();
  if (deadline == INT64_MAX || nanoseconds < static_cast<double>(deadline - monotonic_nanoseconds())) return true;
  if (vm.limits.check()) vm.throw_error("The calculation would take too long for the time limit");
  return false;
}

}  // namespace minphp
