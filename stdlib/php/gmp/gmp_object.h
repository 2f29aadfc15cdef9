// The GMP class, and the operands and results of what works on it.
#pragma once

#include "stdlib/php/gmp/big_integer.h"

namespace minphp::gmp {

struct GmpState final : BuiltinState {
  void copy_from(Vm& vm, Object& original);
  [[nodiscard]] bool is_true() const { return mpz_sgn(number) != 0; }
  std::optional<int> compare_with(Vm& vm, const Value& left, const Value& right) override;
  Value operate(Vm& vm, BinaryOperator operation, const Value& left, const Value& right) override;
  Value cast(Vm& vm, Object& self, CastTarget target) override;
  Array properties_for(Vm& vm, Object& self, PropertyPurpose purpose) override;

  // Follows each change of the number.
  void settle(Heap& heap) { charge = {heap, number.allocated_bytes()}; }

  BigInteger number;
  TextCharge charge;
};

inline GmpState* gmp_state_of(const Value& value) {
  return value.is_object() ? state_if<GmpState>(value.as_object()) : nullptr;
}

// Reads a number in PHP's notations. False if the text is none, or on failure.
bool read_number(Vm& vm, mpz_ptr number, const String& text, int base);
// Null on failure. A negative base gives capitals.
String text_of(Vm& vm, mpz_srcptr number, int base = 10);

// A GMP object, an int or a string as a number. It is 0 after a failure.
class Operand {
 public:
  // An argument, which is of one of those types already.
  Operand(Call& call, std::size_t argument) {
    const Value& value = call.argument(argument);
    if (value.is_object()) {
      number_ = value.as_object().state<GmpState>().number;
    } else if (value.is_int()) {
      view(value.as_int());
    } else if (!parse(call.vm(), value.as_string())) {
      call.value_error(argument, "is not an integer string");
    }
  }
  // Of an operator.
  Operand(Vm& vm, const Value& value);
  Operand(const Operand&) = delete;
  Operand& operator=(const Operand&) = delete;
  ~Operand() = default;

  operator mpz_srcptr() const { return number_; }
  mpz_srcptr operator->() const { return number_; }

 private:
  void view(std::int64_t integer) {
    limb_ = integer < 0 ? 0 - static_cast<mp_limb_t>(integer) : static_cast<mp_limb_t>(integer);
    small_ = {0, integer < 0 ? -1 : static_cast<int>(integer > 0), &limb_};
  }
  // False if the text is no number. A failure is no such case.
  bool parse(Vm& vm, const String& text);

  mp_limb_t limb_ = 0;
  __mpz_struct small_{0, 0, &limb_};  // read-only, as by mpz_roinit_n()
  std::optional<BigInteger> parsed_;
  mpz_srcptr number_ = &small_;
};

// A new object, for GMP to write into.
class Outcome {
 public:
  explicit Outcome(Vm& vm);

  operator mpz_ptr() const { return object_->state<GmpState>().number; }
  Value finish() {
    object_->state<GmpState>().settle(heap_);
    return std::move(object_);
  }

 private:
  Heap& heap_;
  ObjectRef object_;
};

// What `compute` writes, if the limits allow it and nothing has failed before.
template <typename Compute>
Value computed(Vm& vm, double limbs, double multiplications, Compute compute) {
  if (vm.failed() || !may_compute(vm, limbs, multiplications)) return {};
  Outcome outcome(vm);
  compute(outcome);
  return outcome.finish();
}

// For an operation of GMP's on two numbers, whose result is no longer than both together.
using BinaryFunction = void (*)(mpz_ptr, mpz_srcptr, mpz_srcptr);
inline Value combined(Vm& vm, BinaryFunction function, mpz_srcptr left, mpz_srcptr right, double multiplications) {
  constexpr std::size_t few_limbs = 16;
  if (mpz_size(left) + mpz_size(right) <= few_limbs) {
    return computed(vm, 0, effort::linear, [=](mpz_ptr result) { function(result, left, right); });
  }
  const double limbs = limbs_of(left) + limbs_of(right);
  // With one short operand, the time grows only with the other.
  const double share = multiplications > 0 ? 2 * std::min(limbs_of(left), limbs_of(right)) / (limbs + 1) : 0;
  return computed(vm, limbs, share < 0.01 ? effort::linear : multiplications * share,
                  [=](mpz_ptr result) { function(result, left, right); });
}

inline Value power(Vm& vm, mpz_srcptr base, std::int64_t exponent) {
  return computed(vm, limbs_of_power(base, static_cast<double>(exponent)),
                  mpz_popcount(base) == 1 ? effort::linear : effort::product,
                  [=](mpz_ptr result) { mpz_pow_ui(result, base, static_cast<unsigned long>(exponent)); });
}

}  // namespace minphp::gmp
