// Choosing among a host's overloads: of a function, a method or an operator.
//
// Each overload is a function of its own that no name leads to. A call goes to the one that its arguments fit best, and
// among equals to the one that was defined first.
#include <algorithm>

#include "embed/host_class.h"
#include "lang/values/numbers.h"
#include "vm/semantics/binding.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/type_checks.h"

namespace minphp::api::detail {
namespace {

// From best to worst. A call fits as its worst argument does.
enum class Fit : std::uint8_t { Exact, Widened, Coerced, WrongType, WrongCount };

// It runs no PHP code, so it does not try the coercion.
Fit fit_of(Vm& vm, const php::Function& function, const ParameterCode& parameter, const php::Value& value) {
  const TypeDeclaration& type = parameter.type;
  if (matches_type(vm, TypeCheck(type), value, function.scope)) return Fit::Exact;
  if (value.is_int() && type.allows(type_mask::real)) return Fit::Widened;
  if (value.is_object())
    return type.allows(type_mask::string) && value.as_object().klass().magic.to_string ? Fit::Coerced : Fit::WrongType;
  if ((type_mask::of(value.type()) & type_mask::scalar) == 0 || !type.allows(type_mask::scalar)) return Fit::WrongType;
  if (type.allows(type_mask::string | type_mask::real) && !value.is_string()) return Fit::Coerced;
  if ((type.mask & type_mask::boolean) == type_mask::boolean) return Fit::Coerced;
  const ParsedNumber parsed = value.is_string() ? parse_number(value.as_string()) : ParsedNumber();
  if (value.is_string() && !parsed.is_numeric()) return Fit::WrongType;
  const php::Value& number = value.is_string() ? parsed.number : value;
  const bool is_whole = !number.is_float() || is_exact_int(number.as_float());
  return type.allows(type_mask::real) || (is_whole && type.allows(type_mask::integer)) ? Fit::Coerced : Fit::WrongType;
}

// String keys are named arguments.
Fit fit_of(Vm& vm, const php::Function& function, const Array& arguments) {
  Fit worst = Fit::Exact;
  std::uint32_t positional = 0;
  std::uint32_t required = 0;
  for (const auto [key, value] : arguments) {
    const std::uint32_t position = key.is_int() ? positional++ : position_of_name(function, *key.as_string());
    const ParameterCode* parameter = function.parameter_for(position);
    if (parameter == nullptr || (key.is_string() && (position < positional || position >= function.fixed_count)))
      return Fit::WrongCount;
    required += position < function.code->required_count ? 1 : 0;
    worst = std::max(worst, fit_of(vm, function, *parameter, value.dereferenced()));
  }
  return required < function.code->required_count ? Fit::WrongCount : worst;
}

std::string parameter_types(const php::Function& function) {
  std::string list;
  for (const ParameterCode& parameter : function.code->parameters) {
    list += concat(list.empty() ? "" : ", ", parameter.type.is_declared() ? parameter.type.to_string() + " " : "",
                   parameter.is(modifier::is_variadic) ? "...$" : "$", parameter.name);
  }
  return concat("(", list, ")");
}

void refuse_call(Vm& vm, const php::Function& function, const Array& arguments, Fit best) {
  std::string given;
  for (const auto [key, value] : arguments) {
    given += concat(given.empty() ? "" : ", ", key.is_int() ? "" : concat(key.as_string()->view(), ": "),
                    type_name(value.dereferenced()));
  }
  std::string taken;
  for (const php::Function* overload : static_cast<const Binding*>(function.host_data)->overloads)
    taken += concat(taken.empty() ? "" : " or ", parameter_types(*overload));
  vm.throw_new(best == Fit::WrongCount ? "ArgumentCountError" : "TypeError", function.qualified_name(), "() expects ",
               taken, ", (", given, ") given");
}

}  // namespace

php::Value call_overloaded(Vm& vm, Frame& frame) {
  const Array arguments = frame.variadic_arguments(vm.heap, 0);
  php::Function* chosen = nullptr;
  Fit best = Fit::WrongCount;
  for (php::Function* overload : static_cast<const Binding*>(frame.function->host_data)->overloads) {
    const Fit fit = fit_of(vm, *overload, arguments);
    if (fit < best) chosen = overload;
    best = std::min(best, fit);
    if (best == Fit::Exact) break;
  }
  if (vm.failed()) return {};
  if (best > (runs_strictly(frame.caller) ? Fit::Widened : Fit::Coerced)) {
    refuse_call(vm, *frame.function, arguments, best);
    return {};
  }
  Callable callable(*chosen);
  callable.receiver = frame.self;
  return callable.apply(vm, arguments);
}

php::Value Bindings::operate(BinaryOperator operation, const php::Value& left, const php::Value& right) {
  const std::array<php::Value, 2> operands{left, right};
  const php::Function* chosen = nullptr;
  Fit best = Fit::Coerced;
  for (const php::Value& operand : operands) {
    const HostObject* state = operand.is_object() ? HostObject::of(operand.as_object()) : nullptr;
    for (const HostClass* each = state != nullptr ? state->of_class : nullptr; each != nullptr; each = each->base) {
      for (const auto& [its_operation, function] : each->operators) {
        if (its_operation != operation || best == Fit::Exact) continue;
        const Fit fit = std::max(fit_of(vm, *function, function->code->parameters[0], left),
                                 fit_of(vm, *function, function->code->parameters[1], right));
        if (fit < best) chosen = function;
        best = std::min(best, fit);
      }
    }
  }
  if (chosen == nullptr) return {};
  auto& binding = *static_cast<Binding*>(chosen->host_data);
  return call_host(vm, *binding.function, binding.unwatched_calls,
                   {&link, nullptr, as_slots(operands.data()), "An operand"}, nullptr);
}

}  // namespace minphp::api::detail
