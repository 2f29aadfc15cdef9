// BcMath\Number: an immutable decimal number, whose operations choose a scale of their own.
#include "stdlib/php/bcmath/checks.h"

namespace minphp::bcmath {
namespace {

using Scale = std::optional<std::int64_t>;

constexpr std::string_view class_name = "BcMath\\Number";
// A result that may have no end gets so many more digits than its first operand, less those that are zeros.
constexpr std::size_t extra_scale = 10;

struct NumberState final : BuiltinState {
  void copy_from(Vm& /*vm*/, Object& original) { *this = original.state<NumberState>(); }
  [[nodiscard]] bool is_true() const { return !number.is_zero(); }
  void assign(String canonical) {
    text = std::move(canonical);
    number = Decimal::read(text).value_or(Decimal());
    is_made = true;
  }

  std::optional<int> compare_with(Vm& vm, const Value& left, const Value& right) override;
  Value operate(Vm& vm, BinaryOperator operation, const Value& left, const Value& right) override;

  bool intercepts_property(Object& /*self*/, const String& name) override { return name == "value" || name == "scale"; }
  Value read_property(Vm& /*vm*/, Object& /*self*/, const String& name, Access /*access*/) override {
    return name == "value" ? Value(text) : Value(number.scale);
  }
  bool has_property(Vm& /*vm*/, Object& /*self*/, const String& name, Presence presence) override {
    return presence != Presence::IsTruthy || (name == "value" ? is_true() : number.scale > 0);
  }
  void write_property(Vm& vm, Object& /*self*/, const String& name, const Value& /*value*/) override {
    vm.throw_error("Cannot modify readonly property ", class_name, "::$", name);
  }
  void unset_property(Vm& vm, Object& /*self*/, const String& name) override {
    vm.throw_error("Cannot unset readonly property ", class_name, "::$", name);
  }
  Array properties_for(Vm& vm, Object& /*self*/, PropertyPurpose /*purpose*/) override {
    Array properties = Array::hash(vm.heap, 2);
    properties->set_text("value", text);
    properties->set_text("scale", number.scale);
    return properties;
  }

  String text = String::of_byte('0');
  Decimal number;  // in `text`
  bool is_made = false;
};

NumberState* number_state_of(const Value& value) {
  return value.is_object() ? state_if<NumberState>(value.as_object()) : nullptr;
}

// A Number, an int or a string, with what keeps its digits.
struct Operand {
  Operand(Heap& heap, const Value& value) {
    if (const NumberState* state = number_state_of(value)) {
      number = state->number;
    } else {
      text = value.is_int() ? String::of_int(heap, value.as_int()) : value.as_string();
      number = Decimal::read(text);
    }
  }
  Operand(Call& call, std::size_t argument) : Operand(call.heap(), call.argument(argument)) {
    if (!number && !call.failed()) call.value_error(argument, "is not well-formed");
  }

  String text;
  std::optional<Decimal> number;  // nothing for a string that is not well-formed
};

Value make_number(Vm& vm, Class& klass, String text) {
  if (!text || vm.failed()) return {};
  ObjectRef object = instantiate(vm, klass);
  object->state<NumberState>().assign(std::move(text));
  return object;
}

// `compute` takes a scale.
template <typename Compute>
String with_open_scale(Heap& heap, Scale scale, std::size_t least, Compute compute) {
  const String text = compute(scale ? static_cast<std::size_t>(*scale) : least + extra_scale);
  if (scale || !text) return text;
  const Decimal number = Decimal::read(text).value_or(Decimal());
  return text_of(heap, number, std::max(least, number.fraction.size()));
}

String with_too_large_scale(Vm& vm) {
  vm.throw_new("ValueError", "scale of the result is too large");
  return {};
}

// `call` is null for the operator.
String power(Vm& vm, Call* call, const Decimal& base, const Decimal& given, Scale scale) {
  const std::optional<std::int64_t> exponent = exponent_for(vm, base, given, [&](std::string_view problem) {
    if (call != nullptr) {
      call->value_error(1, "exponent ", problem);
    } else {
      vm.throw_new("ValueError", "exponent ", problem);
    }
  });
  if (!exponent) return {};
  if (!scale && *exponent >= 0) {
    if (base.scale > 0 && *exponent > largest_scale / static_cast<std::int64_t>(base.scale))
      return with_too_large_scale(vm);
    scale = static_cast<std::int64_t>(base.scale) * *exponent;
  }
  return with_open_scale(vm.heap, scale, base.scale,
                         [&](std::size_t places) { return raise(vm, base, *exponent, places); });
}

String calculate(Vm& vm, Call* call, BinaryOperator operation, const Decimal& left, const Decimal& right, Scale scale) {
  const std::size_t wider = scale ? static_cast<std::size_t>(*scale) : std::max(left.scale, right.scale);
  switch (operation) {
    case BinaryOperator::Add:
      return add(vm.heap, left, right, wider);
    case BinaryOperator::Subtract:
      return add(vm.heap, left, right.negated(), wider);
    case BinaryOperator::Multiply:
      if (!scale && left.scale + right.scale > largest_scale) return with_too_large_scale(vm);
      return multiply(vm, left, right, scale ? wider : left.scale + right.scale);
    case BinaryOperator::Divide:
      if (!is_divisor(vm, right, "Division")) return {};
      return with_open_scale(vm.heap, scale, left.scale,
                             [&](std::size_t places) { return divide(vm, left, right, places); });
    case BinaryOperator::Modulo:
      return is_divisor(vm, right, "Modulo") ? remainder(vm, left, right, wider) : String();
    default:
      return power(vm, call, left, right, scale);
  }
}

// An operator takes a float or a bool as an int. Undefined for a type that it does not take.
Value as_operand(Vm& vm, const Value& value) {
  if (value.is_int() || value.is_string() || number_state_of(value) != nullptr) return value;
  Value integer = value;
  return value.is_set() && !vm.failed() && coerce_scalar(vm, integer, type_mask::integer) ? integer : Value();
}

Value NumberState::operate(Vm& vm, BinaryOperator operation, const Value& left, const Value& right) {
  if (operation > BinaryOperator::Power) return {};
  const Value left_value = as_operand(vm, left);
  const Value right_value = as_operand(vm, right);
  if (left_value.is_undefined() || right_value.is_undefined() || vm.failed()) return {};
  const Operand first(vm.heap, left_value);
  const Operand second(vm.heap, right_value);
  if (!first.number || !second.number) {
    vm.throw_new("ValueError", first.number ? "Right" : "Left", " string operand cannot be converted to ", class_name);
    return {};
  }
  Class& klass = (left.is_object() ? left : right).as_object().klass();
  return make_number(vm, klass, calculate(vm, nullptr, operation, *first.number, *second.number, std::nullopt));
}

std::optional<int> NumberState::compare_with(Vm& vm, const Value& left, const Value& right) {
  constexpr int incomparable = 1;
  if (!left.is_set() || !right.is_set() || left.is_bool() || right.is_bool()) return std::nullopt;
  const Value left_value = as_operand(vm, left);
  const Value right_value = as_operand(vm, right);
  if (left_value.is_undefined() || right_value.is_undefined()) return incomparable;
  const Operand first(vm.heap, left_value);
  const Operand second(vm.heap, right_value);
  return first.number && second.number ? bcmath::compare(*first.number, *second.number) : incomparable;
}

const Decimal& own_number(Call& call) { return call.state<NumberState>().number; }
Value result_of(Call& call, String text) { return make_number(call.vm(), call.self().klass(), std::move(text)); }

void initialise(Call& call, const Decimal& number) {
  auto& state = call.state<NumberState>();
  if (state.is_made) {
    call.vm().throw_error("Cannot modify readonly property ", class_name, "::$value");
  } else if (String text = text_of(call.heap(), number, number.scale)) {
    state.assign(std::move(text));
  }
}

void construct(Call& call, const Value& /*number*/) {
  if (const Operand given(call, 1); given.number) initialise(call, *given.number);
}

template <BinaryOperator operation>
Value binary(Call& call, const Value& /*other*/, Scale scale) {
  const Operand other(call, 1);
  if (!other.number || !is_scale(call, 2, scale)) return {};
  return result_of(call, calculate(call.vm(), &call, operation, own_number(call), *other.number, scale));
}

Value divmod(Call& call, const Value& /*divisor*/, Scale scale) {
  const Operand divisor(call, 1);
  if (!divisor.number || !is_scale(call, 2, scale) || !is_divisor(call.vm(), *divisor.number, "Division")) return {};
  const Decimal& own = own_number(call);
  String quotient;
  const std::size_t places = scale ? static_cast<std::size_t>(*scale) : std::max(own.scale, divisor.number->scale);
  const String rest = remainder(call.vm(), own, *divisor.number, places, &quotient);
  return rest ? Value(Array::list(call.heap(), std::array{result_of(call, quotient), result_of(call, rest)})) : Value();
}

Result<Value> powmod(Call& call, const Value& /*exponent*/, const Value& /*modulus*/, Scale scale) {
  const Operand exponent(call, 1);
  const Operand modulus(call, 2);
  if (!exponent.number || !modulus.number || !is_scale(call, 3, scale)) return Failed{};
  if (!own_number(call).fraction.empty())
    return call.vm().throw_new("ValueError", "Base number cannot have a fractional part");
  if (!are_exponent_and_modulus(call, 1, *exponent.number, *modulus.number)) return Failed{};
  return result_of(call, raise_modulo(call.vm(), own_number(call), *exponent.number, *modulus.number,
                                      static_cast<std::size_t>(scale.value_or(0))));
}

Result<Value> root(Call& call, Scale scale) {
  const Decimal& own = own_number(call);
  if (!is_scale(call, 1, scale)) return Failed{};
  if (own.is_negative) return call.vm().throw_new("ValueError", "Base number must be greater than or equal to 0");
  return result_of(call, with_open_scale(call.heap(), scale, own.scale,
                                         [&](std::size_t places) { return square_root(call.vm(), own, places); }));
}

template <Rounding rounding>
Value to_whole(Call& call) {
  return result_of(call, round(call.heap(), own_number(call), 0, rounding));
}

Value to_places(Call& call, std::int64_t places, Object& mode) {
  return is_precision(call, 1, places)
             ? result_of(call, round(call.heap(), own_number(call), places, rounding_of(mode)))
             : Value();
}

std::int64_t compare_to(Call& call, const Value& /*other*/, Scale scale) {
  const Operand other(call, 1);
  if (!other.number || !is_scale(call, 2, scale)) return 0;
  const auto places = static_cast<std::size_t>(scale.value_or(INT64_MAX));
  return compare(own_number(call).cut_to(places), other.number->cut_to(places));
}

String as_text(Call& call) { return call.state<NumberState>().text; }

Array serialize(Call& call) {
  Array data = Array::hash(call.heap(), 1);
  data->set_text("value", as_text(call));
  return data;
}

Result<void> unserialize(Call& call, const Array& data) {
  const Value* text = data->find_text("value");
  const bool has_text = text != nullptr && text->is_string() && !text->as_string().empty();
  const std::optional<Decimal> number = has_text ? Decimal::read(text->as_string()) : std::nullopt;
  if (!number) return call.vm().throw_new("Exception", "Invalid serialization data for ", class_name, " object");
  initialise(call, *number);
  return {};
}

using enum BinaryOperator;

constexpr auto members = builtin_table(
    member("public readonly string $value"), member("public readonly int $scale"),
    builtin<construct>("__construct(string|int $num)"),
    builtin<binary<Add>>(R"(add(BcMath\Number|string|int $num, ?int $scale = null): BcMath\Number)"),
    builtin<binary<Subtract>>(R"(sub(BcMath\Number|string|int $num, ?int $scale = null): BcMath\Number)"),
    builtin<binary<Multiply>>(R"(mul(BcMath\Number|string|int $num, ?int $scale = null): BcMath\Number)"),
    builtin<binary<Divide>>(R"(div(BcMath\Number|string|int $num, ?int $scale = null): BcMath\Number)"),
    builtin<binary<Modulo>>(R"(mod(BcMath\Number|string|int $num, ?int $scale = null): BcMath\Number)"),
    builtin<divmod>(R"(divmod(BcMath\Number|string|int $num, ?int $scale = null): array)"),
    builtin<powmod>(R"(powmod(BcMath\Number|string|int $exponent, BcMath\Number|string|int $modulus, )"
                    R"(?int $scale = null): BcMath\Number)"),
    builtin<binary<Power>>(R"(pow(BcMath\Number|string|int $exponent, ?int $scale = null): BcMath\Number)"),
    builtin<root>(R"(sqrt(?int $scale = null): BcMath\Number)"),
    builtin<to_whole<Rounding::NegativeInfinity>>(R"(floor(): BcMath\Number)"),
    builtin<to_whole<Rounding::PositiveInfinity>>(R"(ceil(): BcMath\Number)"),
    builtin<to_places>(
        R"(round(int $precision = 0, RoundingMode $mode = RoundingMode::HalfAwayFromZero): BcMath\Number)"),
    builtin<compare_to>(R"(compare(BcMath\Number|string|int $num, ?int $scale = null): int)"),
    builtin<as_text>("__toString(): string"), builtin<serialize>("__serialize(): array"),
    builtin<unserialize>("__unserialize(array $data): void"));

constexpr auto classes = builtin_table(
    builtin_class<NumberState>(R"(final readonly class BcMath\Number implements Stringable; sealed)", members));

}  // namespace

extern constexpr Builtins number_class_builtins{.classes = classes};

}  // namespace minphp::bcmath
