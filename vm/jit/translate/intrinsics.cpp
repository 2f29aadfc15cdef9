// The built-ins that need no frame.
#include <cmath>

#include "vm/jit/translate/elements.h"

namespace minphp::jit {
namespace {

// Each is the C library's, whatever its argument.
constexpr std::pair<Intrinsic, double (*)(double)> float_functions[] = {
    {Intrinsic::Floor, ::floor}, {Intrinsic::Ceil, ::ceil}, {Intrinsic::Sin, ::sin}, {Intrinsic::Cos, ::cos},
    {Intrinsic::Tan, ::tan},     {Intrinsic::Atan, ::atan}, {Intrinsic::Exp, ::exp}, {Intrinsic::Log, ::log}};

Datum real(Translator& t, Id number) { return t.of_tag(tag::real, number); }

std::optional<Datum> absolute(Translator& t, Operand& x) {
  if (!t.narrow(x, types::number)) return std::nullopt;
  if (x.is(types::real)) return real(t, t.as_float(t.compute_with(Code::And, t.as_integer(x.payload), INT64_MAX)));
  const Id negated = t.compute_checked(Code::CheckedSubtract, t.constant(0), x.payload);
  return t.integer(t.select(t.test_with(Condition::Less, x.payload, 0), negated, x.payload));
}

std::optional<Datum> of_one(Translator& t, const Function& function, Operand& x) {
  switch (function.facts.intrinsic) {
    case Intrinsic::IsType:
      return t.boolean(t.has_type(x, types::of_mask(function.facts.tested_types)));
    case Intrinsic::Strlen:
      return t.narrow(x, types::string) ? std::optional(t.integer(size_of_string(t, x))) : std::nullopt;
    case Intrinsic::Count:
      return t.narrow(x, types::array) ? std::optional(t.integer(size_of_array(t, x))) : std::nullopt;
    case Intrinsic::Ord:
      if (!t.narrow(x, types::string)) return std::nullopt;
      t.expect(t.test_with(Condition::Equal, size_of_string(t, x), 1));
      return t.integer(first_byte_of(t, x));
    case Intrinsic::Chr:
      if (!t.narrow(x, types::integer)) return std::nullopt;
      t.expect(t.test_with(Condition::Below, x.payload, 256));
      return string_of_byte(t, t.compute_with(Code::And, x.payload, 255));
    case Intrinsic::Abs:
      return absolute(t, x);
    case Intrinsic::Sqrt:
      return t.narrow(x, types::number) ? std::optional(real(t, t.compute_float(Code::SquareRoot, t.float_of(x))))
                                        : std::nullopt;
    default:
      break;
  }
  const auto* const known =
      std::ranges::find(float_functions, function.facts.intrinsic, [](const auto& each) { return each.first; });
  if (known == std::end(float_functions) || !t.narrow(x, types::number)) return std::nullopt;
  return real(t, t.call(known->second, 0, {t.float_of(x)}));
}

// min() or max() of numbers of one type.
std::optional<Datum> extreme(Translator& t, bool wants_least, std::span<Operand> values) {
  if (!t.narrow(values[0], types::number)) return std::nullopt;
  const Types type = values[0].types;
  Id best = values[0].payload;
  for (Operand& each : values.subspan(1)) {
    if (!t.narrow(each, type)) return std::nullopt;
    if (type == types::integer) {
      best =
          t.select(t.test(wants_least ? Condition::Less : Condition::Greater, each.payload, best), each.payload, best);
      continue;
    }
    // Which of the two wins when one is NAN depends on how it is called.
    const Id x = t.as_float(best);
    const Id y = t.as_float(each.payload);
    t.expect(t.test(Condition::FloatEqual, x, x));
    t.expect(t.test(Condition::FloatEqual, y, y));
    const Test is_better = wants_least ? t.test(Condition::FloatLess, y, x) : t.test(Condition::FloatLess, x, y);
    const Test are_alike = t.test(Condition::Equal, t.as_integer(x), t.as_integer(y));
    // So does the sign of a zero.
    t.expect(t.test_with(
        Condition::Equal,
        t.select(t.test(Condition::FloatEqual, x, y), t.select(are_alike, t.constant(0), t.constant(1)), t.constant(0)),
        0));
    best = t.as_float(t.select(is_better, t.as_integer(y), t.as_integer(x)));
  }
  return t.of_tag(types::first_tag(type), best);
}

std::optional<Datum> of_several(Translator& t, Intrinsic called, std::span<Operand> values) {
  if (called == Intrinsic::Min || called == Intrinsic::Max) return extreme(t, called == Intrinsic::Min, values);
  if (values.size() != 2) return std::nullopt;
  if (called == Intrinsic::Intdiv && t.narrow(values[0], types::integer) && t.narrow(values[1], types::integer))
    return t.integer(divide(t, Code::Divide, values[0].payload, values[1].payload));
  if (called != Intrinsic::ArrayKeyExists || !t.narrow(values[0], types::integer | types::string) ||
      !t.narrow(values[1], types::array))
    return std::nullopt;
  const Id found = find_element(t, t.made_real(values[1]).payload, values[0]);
  return t.boolean(t.test_with(Condition::NotEqual, t.load_tag({found}, Area::Element), tag::undefined));
}

}  // namespace

Outcome compute_intrinsic(Translator& t, const Function& function) {
  constexpr std::size_t most_values = 8;
  const Intrinsic called = function.facts.intrinsic;
  const std::size_t count = t.pc().mode;
  if (called == Intrinsic::None || called > Intrinsic::Log || count == 0 || count > most_values)
    return Outcome::Unsupported;
  if (called == Intrinsic::GetClass)
    return count == 1 ? give_class_name(t, t.listed(0, types::object)) : Outcome::Unsupported;
  std::vector<Operand> values;
  for (std::size_t index = 0; index < count; ++index) {
    const std::optional<Operand> value = t.listed(index);
    if (!value) return Outcome::Unsupported;
    values.push_back(*value);
  }
  const std::optional<Datum> result = count == 1 ? of_one(t, function, values[0]) : of_several(t, called, values);
  if (!result) return Outcome::Unsupported;
  for (const Operand& each : values) t.consume(each);
  return t.give(*result);
}

// See vm/semantics/frameless.h. The header lies among the native frame's values, and the result in the first of them.
Outcome call_pure_builtin(Translator& t, const Function& function, std::span<const Operand> arguments) {
  constexpr std::size_t header_values = sizeof(Frame) / sizeof(Value);
  static_assert((header_values + most_frameless_arguments) * sizeof(Value) <= sizeof(NativeFrame::values));
  for (std::size_t i = 0; i < std::max<std::size_t>(arguments.size(), function.fixed_count); ++i)
    t.store_datum(Tracker::staged(header_values + i),
                  i < arguments.size() ? t.made_real(arguments[i]) : t.literal(function.defaults[i]));
  t.store(Tracker::staged(0) + MINPHP_OFFSET(Frame, flags),
          t.constant(static_cast<std::int64_t>(arguments.size() << 32)));
  t.give_back_ids();
  t.call_if({}, t.cache.services.call_pure_builtin, areas::counts | areas::allocator, 0, t.pointer(&function),
            t.exit_here(Exit::Reason::Builtin));
  Datum result = result_of(t, function, t.load(Tracker::staged(0) + MemoryLayout::tag, 4), 0);
  result.payload = t.load_payload(Tracker::staged(0), Area::Frame, result.types);
  for (const Operand& each : arguments) t.consume(each);
  return t.give(result);
}

}  // namespace minphp::jit
