// Operators on numbers, and casts.
#include <cmath>

#include "lang/values/numbers.h"
#include "vm/jit/translate/instructions.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/steps.h"

namespace minphp::jit {
namespace {

using Operator = BinaryOperator;
constexpr Types numeric = types::number | types::boolean | types::null;

std::int64_t integer_of(const StringData* text) { return string_to_int(text->view()); }
StringData* text_of(Vm* vm, std::int64_t number) { return String::of_int(vm->heap, number).leak(); }

// A bool or null counts as 0 or 1.
Datum as_number(Translator& t, const Datum& value) {
  return value.is(types::number) ? value
                                 : t.integer(t.select(t.has_type(value, types::true_), t.constant(1), t.constant(0)));
}

Datum real(Translator& t, Id number) { return t.of_tag(tag::real, number); }

Id order_of_integers(Translator& t, Id x, Id y) {
  const Id unless_less = t.select(t.test(Condition::Greater, x, y), t.constant(1), t.constant(0));
  return t.select(t.test(Condition::Less, x, y), t.constant(-1), unless_less);
}

// The quotient is an int if it is whole.
Datum divide_integers(Translator& t, Id x, Id y) {
  const Test is_whole = t.test_with(Condition::Equal, divide(t, Code::Remainder, x, y), 0);
  const Types seen = t.seen->types[Seen::Item];
  if ((seen & types::integer) != 0 && t.takes_case(Question::Quick, 0, is_whole, (seen & types::real) == 0))
    return t.integer(t.compute(Code::Divide, x, y));
  if ((seen & types::integer) == 0) t.expect(!is_whole);
  return real(t, t.compute_float(Code::FloatDivide, t.compute_float(Code::IntToFloat, x),
                                 t.compute_float(Code::IntToFloat, y)));
}

std::optional<Datum> on_integers(Translator& t, Operator operation, Id x, Id y) {
  switch (operation) {
    case Operator::Add:
      return t.integer(t.compute_checked(Code::CheckedAdd, x, y));
    case Operator::Subtract:
      return t.integer(t.compute_checked(Code::CheckedSubtract, x, y));
    case Operator::Multiply:
      return t.integer(t.compute_checked(Code::CheckedMultiply, x, y));
    case Operator::Divide:
      return divide_integers(t, x, y);
    case Operator::Modulo:
      return t.integer(divide(t, Code::Remainder, x, y));
    case Operator::Power:
      return t.value_of(y) == 2 ? on_integers(t, Operator::Multiply, x, x) : std::nullopt;
    case Operator::ShiftLeft:
    case Operator::ShiftRight:
      t.expect(t.test_with(Condition::Below, y, 64));
      return t.integer(t.compute(operation == Operator::ShiftLeft ? Code::ShiftLeft : Code::ShiftRight, x, y));
    case Operator::BitAnd:
      return t.integer(t.compute(Code::And, x, y));
    case Operator::BitOr:
      return t.integer(t.compute(Code::Or, x, y));
    case Operator::BitXor:
      return t.integer(t.compute(Code::Xor, x, y));
    case Operator::Spaceship:
      return t.integer(order_of_integers(t, x, y));
    default:
      return std::nullopt;
  }
}

std::optional<Datum> on_floats(Translator& t, Operator operation, Id x, Id y) {
  const auto expect_not_zero = [&t](Id number) {
    if (t.value_of(number).value_or(0) << 1 == 0) t.expect(t.test(Condition::FloatNotEqual, number, t.real(0)));
  };
  switch (operation) {
    case Operator::Add:
      return real(t, t.compute_float(Code::FloatAdd, x, y));
    case Operator::Subtract:
      return real(t, t.compute_float(Code::FloatSubtract, x, y));
    case Operator::Multiply:
      return real(t, t.compute_float(Code::FloatMultiply, x, y));
    case Operator::Divide:
      expect_not_zero(y);
      return real(t, t.compute_float(Code::FloatDivide, x, y));
    case Operator::Power:
      // The square is exact to the last bit, as pow() is. Zero to a negative power is deprecated.
      if (y == t.real(2)) return on_floats(t, Operator::Multiply, x, x);
      if (t.value_of(y).value_or(-1) < 0) expect_not_zero(x);
      return real(t, t.call(static_cast<double (*)(double, double)>(::pow), 0, {x, y}));
    case Operator::Spaceship: {
      const Id unless_less = t.select(t.test(Condition::FloatEqual, x, y), t.constant(0), t.constant(1));
      return t.integer(t.select(t.test(Condition::FloatLess, x, y), t.constant(-1), unless_less));
    }
    default:
      return std::nullopt;
  }
}

std::optional<Datum> calculate(Translator& t, Operator operation, Operand& left, Operand& right) {
  const Types handled = operation == Operator::Spaceship ? types::number : numeric;
  if (operation > Operator::BitXor && operation != Operator::Spaceship) return std::nullopt;
  if (!t.narrow(left, handled)) return std::nullopt;
  // They may be one variable.
  if (right.cell.slot != 0) static_cast<Datum&>(right) = t.state.slots[right.cell.slot];
  if (!t.narrow(right, handled)) return std::nullopt;
  const Datum x = as_number(t, left);
  const Datum y = as_number(t, right);
  if (x.is(types::integer) && y.is(types::integer)) return on_integers(t, operation, x.payload, y.payload);
  return on_floats(t, operation, t.float_of(x), t.float_of(y));
}

std::optional<Datum> cast_to_int(Translator& t, Operand& value) {
  if (!t.narrow(value, numeric | types::string)) return std::nullopt;
  if (value.is(types::string)) return t.integer(t.call(integer_of, 0, {value.payload}));
  if (!value.is(types::real)) return as_number(t, value);
  const Id number = t.as_float(value.payload);
  t.expect(t.test(Condition::FloatLess, number, t.real(0x1p63)));
  t.expect(t.test(Condition::FloatLess, t.real(-0x1p63), number));
  return t.integer(t.compute_float(Code::FloatToInt, number));
}

}  // namespace

Id divide(Translator& t, Code code, Id x, Id y) {
  t.expect(t.test_with(Condition::Greater, y, 0));
  return t.compute(code, x, y);
}

Outcome translate_operator(Translator& t) {
  const bool is_unary = t.pc().op == Op::BitNot;
  std::optional<Operand> left = t.b(is_unary ? types::integer : types::plain);
  std::optional<Operand> right = !left ? std::nullopt : is_unary ? Operand{t.integer(t.constant(-1))} : t.c();
  const std::optional<Datum> result =
      right ? calculate(t, is_unary ? Operator::BitXor : operator_of(t.pc()), *left, *right) : std::nullopt;
  if (!result) return Outcome::Unsupported;
  t.consume(*left);
  t.consume(*right);
  return t.give(*result);
}

Outcome modify(Translator& t, Operand target, bool keeps_type, std::initializer_list<Operand> others) {
  const Instruction& pc = t.pc();
  const bool keeps_result = pc.has(Instruction::keeps_result);
  std::optional<Operand> operand = t.c();
  if (!operand || (target.temporary != 0 && target.temporary == target.cell.slot)) return Outcome::Unsupported;
  if (operator_of(pc) == Operator::Concat) {
    if (keeps_result || !t.narrow(target, types::string) || !append(t, target, {&*operand, 1}))
      return Outcome::Unsupported;
    t.consume(*operand);
  } else {
    const std::optional<Datum> result = calculate(t, operator_of(pc), target, *operand);
    if (!result || (keeps_type && result->types != target.types)) return Outcome::Unsupported;
    // A value of the same type fits any declaration that the old one did.
    if (result->types != target.types) t.expect_untyped(target.cell);
    t.consume(*operand);
    t.replace(target, *result);
    if (keeps_result) t.set_temporary(pc.c, *result);
  }
  for (const Operand& each : others) t.consume(each);
  return Outcome::Next;
}

Outcome step(Translator& t, Operand target, std::initializer_list<Operand> others) {
  const auto kind = t.pc().mode_as<StepKind>();
  Operand amount{t.integer(t.constant(steps_up(kind) ? 1 : -1))};
  if (!t.narrow(target, types::number) || (target.temporary != 0 && target.temporary == target.cell.slot))
    return Outcome::Unsupported;
  const Datum result = *calculate(t, Operator::Add, target, amount);
  t.replace(target, result);
  t.consume(target);
  for (const Operand& each : others) t.consume(each);
  return t.give(gives_old_value(kind) ? Datum(target) : result);
}

Outcome translate_cast(Translator& t) {
  std::optional<Operand> value = t.b();
  if (!value) return Outcome::Unsupported;
  std::optional<Datum> result;
  switch (t.pc().mode_as<CastKind>()) {
    case CastKind::Bool:
      if (const std::optional<Test> truth = truth_of(t, *value)) result = t.boolean(*truth);
      break;
    case CastKind::Int:
      result = cast_to_int(t, *value);
      break;
    case CastKind::Float:
      if (t.narrow(*value, numeric)) result = real(t, t.float_of(as_number(t, *value)));
      break;
    case CastKind::String:
      if (!t.narrow(*value, types::string | types::integer)) break;
      if (value->is(types::string)) return t.give(t.take(*value));
      result = t.string_at(t.call(text_of, areas::allocator, {t.engine(), value->payload}));
      result->is_borrowed = false;
      break;
    case CastKind::Array:
      return t.narrow(*value, types::array) ? t.give(t.take(*value)) : Outcome::Unsupported;
    default:
      break;
  }
  if (!result) return Outcome::Unsupported;
  t.consume(*value);
  return t.give(*result);
}

}  // namespace minphp::jit
