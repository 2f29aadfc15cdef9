#include "vm/semantics/binding.h"

#include <algorithm>
#include <cstring>

#include "vm/semantics/constants.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/deprecations.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

bool is_unknown_default(const ParameterCode& parameter) {
  return parameter.default_value.source && parameter.default_value.source == "UNKNOWN" &&
         parameter.default_value.code == nullptr;
}

// A call may take the quick way once the defaults of all the parameters that it leaves out are at hand.
void count_quick_arguments(Function& function) {
  if (has_call_notices(*function.code) || (function.code->is_variadic() && !function.is_builtin())) return;
  std::uint32_t fewest = function.fixed_count;
  while (fewest > function.code->required_count &&
         (!function.defaults[fewest - 1].is_undefined() || is_unknown_default(function.code->parameters[fewest - 1]))) {
    --fewest;
  }
  function.fewest_quick = fewest;
  const bool is_plain = !function.is_builtin() && !function.takes_references && !function.is(modifier::by_reference) &&
                        !function.code->rest_slot();
  if (is_plain) function.plain_count = function.fixed_count;
}

void point_at_parameter(Frame& frame, std::size_t position) {
  if (frame.is_user_code())
    frame.pc = frame.function->words.get() + std::min(position, frame.function->code->parameters.size() - 1);
}

void report_wrong_type(Vm& vm, const Frame& frame, std::size_t position, const Value& value) {
  const Function& function = *frame.function;
  std::string type = resolved_type_name(function.parameter_for(position)->type, function.scope);
  if (function.is_builtin() && type == "?resource") type = "resource or null";
  // PHP's built-ins ask for an array even where they would take an object as one.
  if (function.is_builtin() && type == "object|array") type = "array";
  std::string message =
      concat(argument_label(function, position), " must be of type ", type, ", ", value_name(value), " given");
  if (const Frame* caller = frame.visible_caller(); frame.is_user_code() && caller != nullptr && caller->is_user_code())
    message += concat(", called in ", caller->function->code->file->path, " on line ", caller->line());
  vm.type_error(message);
}

// A built-in's scalar parameter still takes null, with a deprecation.
bool coerce_null(Vm& vm, const Function& function, std::size_t position, Value& value) {
  const ParameterCode& parameter = *function.parameter_for(position);
  Value coerced = false;
  if (!parameter.type.allows(type_mask::false_) || parameter.type.allows(type_mask::integer | type_mask::string)) {
    if (!coerce_scalar(vm, coerced, parameter.type.mask)) return false;
  }
  vm.deprecated(function.qualified_name(), "(): Passing null to parameter #", position + 1,
                position < function.fixed_count ? concat(" ($", parameter.name, ")") : "", " of type ",
                parameter.type.to_string(), " is deprecated");
  value = std::move(coerced);
  return true;
}

bool check_argument(Vm& vm, Frame& frame, std::size_t position, Value& value) {
  const Function& function = *frame.function;
  const TypeCheck& type = function.parameter_types[std::min<std::size_t>(position, function.fixed_count)];
  if (type.accepts_quickly(value) || !type.declaration->is_declared()) return true;
  point_at_parameter(frame, position);
  const bool strict = runs_strictly(frame.caller);
  if (function.is_builtin()) {
    // Its thunk resolves a callable, and it may ask for any type to write into a reference.
    if (type.declaration->allows(type_mask::callable)) return true;
    const bool may_be_absent = position >= function.code->required_count && value.is_reference();
    if (may_be_absent && !value.dereferenced().is_set()) return true;
    if (value.is_null() && !strict && !type.declaration->allows(type_mask::null) &&
        coerce_null(vm, function, position, value)) {
      return !vm.failed();
    }
  }
  if (coerce_in_place(vm, type, value, function.scope, strict)) return true;
  if (!vm.failed()) report_wrong_type(vm, frame, position, value);
  return false;
}

void report_wrong_count(Vm& vm, const Frame& frame) {
  const Function& function = *frame.function;
  const std::uint32_t required = function.code->required_count;
  const std::uint32_t given = frame.argument_count;
  const bool is_exact = required == function.fixed_count && !(function.is_builtin() && function.code->is_variadic());
  const std::string_view bound = is_exact ? "exactly " : given < required ? "at least " : "at most ";
  if (function.is_builtin()) {
    const std::uint32_t expected = given < required ? required : function.fixed_count;
    vm.throw_new("ArgumentCountError", function.qualified_name(), "() expects ", bound, expected,
                 expected == 1 ? " argument, " : " arguments, ", given, " given");
    return;
  }
  const Frame* caller = frame.visible_caller();
  const std::string place = caller != nullptr && caller->is_user_code()
                                ? concat(" in ", caller->function->code->file->path, " on line ", caller->line())
                                : "";
  vm.throw_new("ArgumentCountError", "Too few arguments to function ", function.qualified_name(), "(), ", given,
               " passed", place, " and ", bound, required, " expected");
}

bool fill_default(Vm& vm, Frame& frame, std::uint32_t position) {
  Function& function = *frame.function;
  const ParameterCode& parameter = function.code->parameters[position];
  Value& slot = frame.slots()[position];
  if (!function.defaults[position].is_undefined()) {
    slot = function.defaults[position];
    return true;
  }
  point_at_parameter(frame, position);
  const VolatilityWatch watch(vm);
  const bool was_skipped = position < frame.argument_count;
  if (!parameter.default_value.is_present() && !was_skipped) {
    report_wrong_count(vm, frame);
    return false;
  }
  if (!parameter.default_value.is_present() || (was_skipped && is_unknown_default(parameter))) {
    vm.throw_new("ArgumentCountError", argument_label(function, position),
                 parameter.default_value.is_present()
                     ? " must be passed explicitly, because the default value is not known"
                     : " not passed");
    return false;
  }
  slot = evaluate(vm, parameter.default_value, function.scope);
  if (vm.failed() || slot.is_undefined()) return !vm.failed();
  if (function.is_builtin() && parameter.is(modifier::by_reference)) {
    slot.make_reference(vm.heap);
    return true;
  }
  const Type before = slot.type();
  if (!check_argument(vm, frame, position, slot)) return false;
  if (!parameter.default_value.makes_objects && slot.type() == before && !watch.has_seen_any()) {
    function.defaults[position] = slot;
    count_quick_arguments(function);
  }
  return true;
}

bool bind_variadic(Vm& vm, Frame& frame) {
  const std::uint32_t fixed = frame.function->fixed_count;
  if (!frame.has_instructions()) {
    const TypeCheck& type = frame.function->parameter_types[fixed];
    if (!type.declaration->is_declared() || type.declaration->is_mixed()) return true;
    for (std::uint32_t i = fixed; i < frame.argument_count; ++i) {
      if (!type.accepts_quickly(frame.slots()[i]) && !check_argument(vm, frame, i, frame.slots()[i])) return false;
    }
    return true;
  }
  const Array rest(&frame.extra_arguments());
  const TypeCheck& type = frame.function->parameter_types[fixed];
  for (std::uint32_t i = 0; i < rest.size(); ++i) {
    Value& value = rest->value_at(i);
    if (!type.accepts_quickly(value) && !check_argument(vm, frame, fixed + i, value)) return false;
  }
  frame.slots()[fixed] = rest;
  return true;
}

// Converting an argument can run code that assigns to an earlier reference, and a built-in relies on its type.
bool check_references_again(Vm& vm, Frame& frame, std::uint32_t end) {
  for (std::uint32_t i = 0; i < end; ++i) {
    if (frame.slots()[i].is_reference() && !check_argument(vm, frame, i, frame.slots()[i])) return false;
  }
  return true;
}

bool check_and_fill(Vm& vm, Frame& frame) {
  const Function& function = *frame.function;
  const bool is_variadic = function.code->is_variadic();
  if (function.is_builtin() && (frame.argument_count < function.code->required_count ||
                                (frame.argument_count > function.fixed_count && !is_variadic))) {
    report_wrong_count(vm, frame);
    return false;
  }
  for (std::uint32_t i = 0; i < function.fixed_count; ++i) {
    Value& slot = frame.slots()[i];
    if (!slot.is_undefined() && function.parameter_types[i].accepts_quickly(slot)) continue;
    const bool may_convert = function.is_builtin() && !slot.is_undefined() && !slot.is_reference();
    if (!(slot.is_undefined() ? fill_default(vm, frame, i) : check_argument(vm, frame, i, slot))) return false;
    if (may_convert && !check_references_again(vm, frame, i)) return false;
  }
  return !is_variadic || bind_variadic(vm, frame);
}

}  // namespace

std::size_t prepared_bytes(const FunctionCode& code) {
  return (code.words.size() * sizeof(Instruction)) +
         ((code.parameters.size() + 1) * (sizeof(TypeCheck) + sizeof(Value)));
}

void forget_evaluated_defaults(Function& function) {
  for (std::uint32_t position = 0; position < function.fixed_count; ++position)
    function.defaults[position] = function.code->parameters[position].default_value.literal;
  count_quick_arguments(function);
}

void prepare(Vm& vm, Function& function) {
  const FunctionCode& code = *function.code;
  if (!function.is_builtin()) {
    function.words = std::make_unique_for_overwrite<Instruction[]>(code.words.size());
    std::ranges::copy(code.words, function.words.get());
    function.entry = function.words.get() + code.parameters.size();
    function.simple_body = simple_body_of(code);
    vm.registry.charge(function.unit, prepared_bytes(code));
  }
  function.return_type = TypeCheck(code.return_type);
  // One more than is needed, so that `defaults` is never null.
  function.default_storage.resize(function.fixed_count + 1);
  function.parameter_type_storage.reserve(code.parameters.size());
  for (std::size_t i = 0; i < code.parameters.size(); ++i) {
    const ParameterCode& parameter = code.parameters[i];
    TypeCheck& type = function.parameter_type_storage.emplace_back(parameter.type);
    if (function.is_builtin() && parameter.type.allows(type_mask::callable))
      type.tags = TypeCheck(TypeDeclaration()).tags;
    if (parameter.is(modifier::by_reference)) type.tags = never_quick;
    const bool needs_reference = function.is_builtin() && parameter.is(modifier::by_reference) &&
                                 !parameter.prefers_reference && parameter.default_value.literal.is_set();
    if (!needs_reference) function.default_storage[i] = parameter.default_value.literal;
  }
  function.parameter_types = function.parameter_type_storage.data();
  function.defaults = function.default_storage.data();
  count_quick_arguments(function);
}

void place_argument(Vm& vm, Frame& frame, std::uint32_t position, Value value) {
  assert(position < frame.argument_count && "the frame was opened with room for the argument");
  if (position < frame.function->fixed_count || !frame.has_instructions()) {
    frame.slots()[position].initialize(std::move(value));
  } else if (frame.function->stacks_surplus) {
    if (value.is_counted()) frame.flags |= Frame::OwnsSurplus;
    frame.surplus()[position - frame.function->fixed_count].initialize(std::move(value));
  } else {
    frame.edit_extra_arguments(vm.heap).append(std::move(value));
  }
}

bool bind_arguments(Vm& vm, Frame& frame, bool result_is_discarded) {
  const Function& function = *frame.function;
  assert(function.is_prepared() && "opening a frame prepares its function");
  assert(frame.caller == vm.frame && "a frame is entered from the one that opened it");
  if (function.fewest_quick == Function::unprepared && !vm.failed() && has_call_notices(*function.code)) {
    announce_call(vm, function, frame.slots(), result_is_discarded);
  }
  vm.frame = &frame;
  if (vm.failed() || !check_and_fill(vm, frame)) {
    pop_frame(vm, frame);
    return false;
  }
  frame.pc = function.entry;
  return true;
}

std::uint32_t position_of_name(const Function& function, const StringData& name) {
  std::uint32_t position = 0;
  while (position < function.fixed_count && !function.code->parameters[position].name->has_bytes_of(name)) ++position;
  return position;
}

std::string argument_label(const Function& function, std::size_t position) {
  // PHP cuts the whole name at the NUL in an anonymous class's.
  const bool is_cut = function.scope != nullptr && function.scope->is(modifier::is_anonymous);
  return concat(is_cut ? std::string(function.scope->display_name()) : function.qualified_name(),
                argument_suffix(function, position));
}

std::string argument_suffix(const Function& function, std::size_t position) {
  return concat("(): Argument #", position + 1,
                position < function.fixed_count ? concat(" ($", function.code->parameters[position].name, ")") : "");
}

}  // namespace minphp
