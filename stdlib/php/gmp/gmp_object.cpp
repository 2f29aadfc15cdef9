#include "stdlib/php/gmp/gmp_object.h"

#include <cmath>
#include <cstring>

namespace minphp::gmp {
namespace {

struct KnownClass final : LastingState {
  explicit KnownClass(Vm& vm) : klass(vm.registry.builtin_class("GMP")) {}
  Class& klass;
};

// Null and what is no scalar cannot be an exponent or a shift, or be shifted.
Value shift_or_power(Vm& vm, BinaryOperator operation, const Value& left, const Value& right) {
  const bool has_right_types =
      (gmp_state_of(left) != nullptr || left.is_int()) &&
      (gmp_state_of(right) != nullptr || right.is_int() || right.is_float() || right.is_string());
  if (!has_right_types) {
    const char* const sign = operation == BinaryOperator::Power       ? " ** "
                             : operation == BinaryOperator::ShiftLeft ? " << "
                                                                      : " >> ";
    vm.type_error("Unsupported operand types: ", type_name(left), sign, type_name(right));
    return {};
  }
  const Operand base(vm, left);
  const Operand given(vm, right.is_float() ? Value(float_to_int(right.as_float())) : right);
  if (vm.failed()) return {};
  if (mpz_sgn(given) < 0) {
    vm.throw_new("ValueError", operation == BinaryOperator::Power ? "Exponent" : "Shift",
                 " must be greater than or equal to 0");
    return {};
  }
  // Beyond an int, only whether it is odd can matter to a result that fits in memory.
  const std::int64_t count = mpz_fits_slong_p(given) != 0 ? mpz_get_si(given) : INT64_MAX - 1 + mpz_tstbit(given, 0);
  if (operation == BinaryOperator::Power) return power(vm, base, count);
  const bool grows = operation == BinaryOperator::ShiftLeft;
  const double added = grows && mpz_sgn(base) != 0 ? static_cast<double>(count) / GMP_NUMB_BITS : 0;
  return computed(vm, limbs_of(base) + added, effort::linear, [&](mpz_ptr result) {
    (grows ? mpz_mul_2exp : mpz_fdiv_q_2exp)(result, base, static_cast<mp_bitcnt_t>(count));
  });
}

bool assign_from(Call& call, GmpState& state, const Value& given, std::int64_t base) {
  constexpr int largest_base = 62;
  if (base != 0 && (base < 2 || base > largest_base)) {
    call.value_error(2, "must be 0 or between 2 and ", largest_base);
  } else if (given.is_int()) {
    mpz_set_si(state.number, given.as_int());
  } else if (!read_number(call.vm(), state.number, given.as_string(), static_cast<int>(base)) && !call.failed()) {
    call.value_error(1, "is not an integer string");
  }
  state.settle(call.heap());
  return !call.failed();
}

Value gmp_init(Call& call, const Value& given, std::int64_t base) {
  Value made = Outcome(call.vm()).finish();
  return assign_from(call, *gmp_state_of(made), given, base) ? made : Value();
}

void construct(Call& call, const Value& given, std::int64_t base) {
  assign_from(call, call.state<GmpState>(), given, base);
}

Result<Array> serialize(Call& call) {
  String digits = text_of(call.vm(), call.state<GmpState>().number, 16);
  if (!digits) return Failed{};
  Array data(call.heap(), 2);
  data->append(std::move(digits));
  Array properties = call.state<GmpState>().properties_for(call.vm(), call.self(), PropertyPurpose::Serialize);
  if (!properties.empty()) data->append(std::move(properties));
  return data;
}

Result<void> unserialize(Call& call, const Array& data) {
  Vm& vm = call.vm();
  auto& state = call.state<GmpState>();
  const Value* digits = data->find(0);
  const bool is_read =
      digits != nullptr && digits->is_string() && read_number(vm, state.number, digits->as_string(), 16);
  state.settle(vm.heap);
  if (!is_read) return vm.failed() ? Failed{} : vm.throw_new("Exception", "Could not unserialize number");
  const Value* properties = data->find(1);
  if (properties == nullptr) return {};
  if (!properties->is_array()) return vm.throw_new("Exception", "Could not unserialize properties");
  for (const auto [key, value] : properties->as_array()) {
    write_property(vm, call.self(), key.to_string(vm.heap), value.dereferenced(), nullptr);
    if (vm.failed()) break;
  }
  return {};
}

constexpr auto functions = builtin_table(builtin<gmp_init>("gmp_init(string|int $num, int $base = 0): GMP"));

constexpr auto members =
    builtin_table(builtin<construct>("__construct(string|int $num = 0, int $base = 0)"),
                  builtin<serialize>("__serialize(): array"), builtin<unserialize>("__unserialize(array $data): void"));
constexpr auto classes = builtin_table(builtin_class<GmpState>("final class GMP", members));

}  // namespace

bool read_number(Vm& vm, mpz_ptr number, const String& text, int base) {
  const double multiplications = base == 2 || base == 16 ? effort::linear : effort::conversion;
  if (!may_compute(vm, limbs_for_digits(static_cast<double>(text.size())), multiplications)) return false;
  const char* digits = text.c_str();
  if (!is_digit(*digits)) digits += std::strspn(digits, " \t\n\r\v\f");
  if (digits[0] == '0') {
    const char mark = to_lower(digits[1]);
    const int marked = mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 0;
    if (marked != 0 && (base == 0 || base == marked)) return mpz_set_str(number, digits + 2, marked) == 0;
  }
  return mpz_set_str(number, digits, base) == 0;
}

String text_of(Vm& vm, mpz_srcptr number, int base) {
  if (base == 10 && mpz_fits_slong_p(number) != 0) return String::of_int(vm.heap, mpz_get_si(number));
  const bool is_binary = std::has_single_bit(static_cast<unsigned>(std::abs(base)));
  if (!may_compute(vm, limbs_of(number), is_binary ? effort::linear : effort::conversion)) return {};
  // With room for a sign. The count may be one too high.
  String text = String::uninitialized(vm.heap, mpz_sizeinbase(number, std::abs(base)) + 1);
  if (text) text->set_size(std::strlen(mpz_get_str(text->data(), base, number)));
  return text;
}

Operand::Operand(Vm& vm, const Value& value) {
  if (const GmpState* state = gmp_state_of(value)) {
    number_ = state->number;
  } else if (value.is_int()) {
    view(value.as_int());
  } else if (vm.failed()) {
    return;
  } else if (value.is_string()) {
    if (!parse(vm, value.as_string())) vm.throw_new("ValueError", "Number is not an integer string");
  } else if (Value integer = value; value.is_set() && coerce_scalar(vm, integer, type_mask::integer)) {
    view(integer.as_int());
  } else if (!vm.failed()) {
    vm.type_error("Number must be of type GMP|string|int, ", value_name(value), " given");
  }
}

bool Operand::parse(Vm& vm, const String& text) {
  constexpr std::size_t longest_int = 20;
  if (const auto integer = text.size() <= longest_int ? parse_integer_key(text) : std::nullopt) {
    view(*integer);
    return true;
  }
  if (vm.failed() || !read_number(vm, parsed_.emplace(), text, 0)) return vm.failed();
  number_ = *parsed_;
  return true;
}

Outcome::Outcome(Vm& vm) : heap_(vm.heap), object_(instantiate(vm, vm.state<KnownClass>().klass)) {}

void GmpState::copy_from(Vm& vm, Object& original) {
  const BigInteger& source = original.state<GmpState>().number;
  if (may_compute(vm, limbs_of(source), effort::linear)) mpz_set(number, source);
  settle(vm.heap);
}

std::optional<int> GmpState::compare_with(Vm& vm, const Value& left, const Value& right) {
  if (!left.is_set() || !right.is_set() || left.is_bool() || right.is_bool()) return std::nullopt;
  const Operand first(vm, left);
  const Operand second(vm, right);
  const int order = mpz_cmp(first, second);
  return vm.failed() ? 1 : static_cast<int>(order > 0) - static_cast<int>(order < 0);
}

Value GmpState::operate(Vm& vm, BinaryOperator operation, const Value& left, const Value& right) {
  using enum BinaryOperator;
  if (operation == Power || operation == ShiftLeft || operation == ShiftRight)
    return shift_or_power(vm, operation, left, right);
  const Operand first(vm, left);
  const Operand second(vm, right.is_undefined() ? Value(-1) : right);
  if (vm.failed()) return {};
  if ((operation == Divide || operation == Modulo) && mpz_sgn(second) == 0) {
    vm.throw_new("DivisionByZeroError", operation == Divide ? "Division" : "Modulo", " by zero");
    return {};
  }
  switch (operation) {
    case Add:
      return combined(vm, mpz_add, first, second, effort::linear);
    case Subtract:
      return combined(vm, mpz_sub, first, second, effort::linear);
    case Multiply:
      return combined(vm, mpz_mul, first, second, effort::product);
    case Divide:
      return combined(vm, mpz_tdiv_q, first, second, effort::product);
    case Modulo:
      return combined(vm, mpz_mod, first, second, effort::product);
    case BitAnd:
      return combined(vm, mpz_and, first, second, effort::linear);
    case BitOr:
      return combined(vm, mpz_ior, first, second, effort::linear);
    case BitXor:
      return combined(vm, mpz_xor, first, second, effort::linear);
    default:
      return {};
  }
}

Value GmpState::cast(Vm& vm, Object& /*self*/, CastTarget target) {
  if (target == CastTarget::Text) {
    String text = text_of(vm, number);
    return text ? std::move(text) : String::empty_string();
  }
  if (target == CastTarget::Int || (target == CastTarget::Number && mpz_fits_slong_p(number) != 0)) {
    return std::int64_t{mpz_get_si(number)};
  }
  // GMP leaves a float's overflow to the system.
  long exponent = 0;
  const double mantissa = mpz_get_d_2exp(&exponent, number);
  return std::scalbln(mantissa, exponent);
}

Array GmpState::properties_for(Vm& vm, Object& self, PropertyPurpose purpose) {
  Array properties = BuiltinState::properties_for(vm, self, purpose);
  if (purpose == PropertyPurpose::Debug) properties.edit(vm.heap).set_text("num", cast(vm, self, CastTarget::Text));
  return properties;
}

extern constexpr Builtins object_builtins{.functions = functions, .classes = classes};

}  // namespace minphp::gmp
