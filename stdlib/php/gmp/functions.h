// The shapes that many of the gmp functions have.
#pragma once

#include <array>

#include "stdlib/php/gmp/gmp_object.h"

namespace minphp::gmp {

// A parameter that the function reads as an Operand.
using Given = const Value&;

inline constexpr std::string_view not_negative = "must be greater than or equal to 0";

template <void (*function)(mpz_ptr, mpz_srcptr)>
Value unary(Call& call, Given /*number*/) {
  const Operand number(call, 1);
  return computed(call.vm(), limbs_of(number), effort::linear, [&](mpz_ptr result) { function(result, number); });
}

template <BinaryFunction function, const double& multiplications>
Value binary(Call& call, Given /*left*/, Given /*right*/) {
  const Operand left(call, 1);
  const Operand right(call, 2);
  return combined(call.vm(), function, left, right, multiplications);
}

// As computed(), for a list of two numbers.
template <typename Compute>
Value computed_pair(Vm& vm, double limbs, double multiplications, Compute compute) {
  if (vm.failed() || !may_compute(vm, limbs, multiplications)) return {};
  Outcome first(vm);
  Outcome second(vm);
  compute(first, second);
  return Array::list(vm.heap, std::array{first.finish(), second.finish()});
}

}  // namespace minphp::gmp
