#include "vm/semantics/constants.h"

#include <algorithm>

#include "lang/bytecode/opcode.h"
#include "vm/engine/journal.h"
#include "vm/engine/scoped_functions.h"
#include "vm/engine/vm.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/deprecations.h"
#include "vm/semantics/first_use.h"
#include "vm/semantics/lifetime.h"
#include "vm/semantics/properties.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

Value make_case(Vm& vm, const ClassConstant& constant) {
  Class& klass = *constant.owner;
  Value backing;
  if (klass.code->backing_type != 0) {
    backing = evaluate(vm, constant.code->value, &klass);
    if (vm.failed()) return {};
    if (type_mask::of(backing.type()) != klass.code->backing_type) {
      vm.type_error("Enum case type ", type_name(backing), " does not match enum backing type ",
                    TypeDeclaration{klass.code->backing_type}.to_string());
      return {};
    }
  }
  ObjectRef object = allocate_object(vm, klass);
  object->slot(0) = constant.code->name;
  if (!backing.is_undefined()) object->slot(1) = std::move(backing);
  return object;
}

bool index_cases(Vm& vm, Class& klass) {
  Array cases(vm.heap);
  for (const auto& constant : klass.own_constants) {
    if (!constant->code->is_case) continue;
    const Key key = as_key(constant->value.as_object().slot(1));
    if (const Value* other = cases->find(key)) {
      vm.throw_error("Duplicate value in enum ", klass.name, " for cases ", other->as_object().slot(0).as_string(),
                     " and ", constant->code->name);
      return false;
    }
    cases->add(key, constant->value);
  }
  klass.cases_by_value = std::move(cases);
  return true;
}

bool is_initializer(const Frame* frame) {
  return frame != nullptr && frame->function->code->kind == FunctionCode::Kind::Initializer;
}

// The errors of a constant expression say `self` or `parent` where its source does.
std::string_view class_as_written(const Frame& initializer, const Class& klass) {
  const Instruction* pc = initializer.pc;
  const bool is_relative = pc != nullptr && pc->op == Op::GetClassConstant && pc->kind_b() == OperandKind::Other;
  return is_relative ? spelling(static_cast<RelativeClass>(pc->b)) : klass.display_name();
}

// Whether a constant expression that is still running has asked for this constant already. As in PHP, the first
// request does not count if ordinary code made it, which decides the constant that the error names.
bool leads_back_to(const Vm& vm, const ClassConstant& constant) {
  for (const Frame* frame = vm.frame; frame != nullptr; frame = frame->caller) {
    if (frame->function->code == constant.code->value.code && is_initializer(frame->caller)) return true;
  }
  return false;
}

bool initialize_property(Vm& vm, const Property& property, Value& slot) {
  if (!slot.is_undefined() || !property.code->default_value.is_present()) return true;
  Value value = evaluate(vm, property.code->default_value, property.owner);
  if (vm.failed()) return false;
  if (!coerce_to_type(vm, property.type, value, property.owner, true)) {
    vm.type_error("Cannot assign ", value_name(value), " to ", describe(property));
    return false;
  }
  if (slot.is_undefined()) slot = std::move(value);
  return true;
}

// Evaluating a constant can autoload, and so suspend.
FirstUse claim_evaluation(Vm& vm, const ClassConstant& constant) {
  return {vm, concat("constant ", reinterpret_cast<std::intptr_t>(&constant))};
}

// Whether the running coroutine is in the middle of evaluating it. Another one that is, is waited for.
bool leads_to_itself(Vm& vm, const ClassConstant& constant) {
  return constant.is_evaluating && !claim_evaluation(vm, constant).is_first();
}

Value evaluate_name(Vm& vm, std::string_view name, Class* scope) {
  const std::size_t colons = name.find("::");
  if (colons == std::string_view::npos) {
    if (const Constant* constant = vm.registry.find_constant(name)) return constant->value;
    if (ParsedNumber parsed = parse_number(name); parsed.is_numeric()) return std::move(parsed.number);
    vm.throw_error("Undefined constant \"", name, "\"");
    return {};
  }
  const std::string_view owner = name.substr(0, colons);
  Class* klass = owner == "self" ? scope : vm.registry.require_class(owner);
  if (klass == nullptr) return {};
  const std::string_view member = name.substr(colons + 2);
  return member == "class" ? Value(klass->name) : read_class_constant(vm, *klass, member, klass);
}

// A default value or a constant's value in a built-in's signature that is not a literal. Undefined for UNKNOWN.
Value evaluate_builtin_source(Vm& vm, std::string_view source, Class* scope) {
  if (source == "UNKNOWN") return {};
  const std::size_t bar = source.find('|');
  std::string_view name = source.substr(0, bar);
  name = name.substr(name.find_first_not_of(' '));
  const Value first = evaluate_name(vm, name.substr(0, name.find(' ')), scope);
  if (bar == std::string_view::npos || !first.is_int()) return first;
  return first.as_int() | evaluate_builtin_source(vm, source.substr(bar + 1), scope).as_int();
}

bool evaluate_members(Vm& vm, Class& klass) {
  for (const auto& [name, constant] : klass.constants) {
    if (!leads_to_itself(vm, *constant)) constant_value(vm, *constant);
    if (vm.failed()) return false;
  }
  for (std::size_t i = 0; i < klass.slots.size(); ++i) {
    const Property& property = *klass.slots[i];
    if (property.owner != &klass && klass.defaults[i].is_undefined()) klass.defaults[i] = klass.parent->defaults[i];
    if (!initialize_property(vm, property, klass.defaults[i])) return false;
  }
  for (const auto& property : klass.own_properties) {
    if (property->is(modifier::is_static) && !initialize_property(vm, *property, property->static_value)) return false;
  }
  const auto is_unfinished = [](const auto& constant) { return constant->is_evaluating; };
  if (std::ranges::any_of(klass.own_constants, is_unfinished)) return true;
  if (klass.code->backing_type != 0 && !index_cases(vm, klass)) return false;
  klass.flags |= Class::IsInitialized;
  if (is_instantiable(klass) && klass.state_type == nullptr && !klass.has(Class::IsThrowable) &&
      klass.unit == nullptr) {
    klass.flags |= Class::HasPlainInstances;
  }
  return true;
}

}  // namespace

VolatilityWatch::VolatilityWatch(const Vm& vm)
    : journal_(vm.registry.journal()), before_(journal_ != nullptr ? journal_->provisional_reads : 0) {}

bool VolatilityWatch::has_seen_any() const { return journal_ != nullptr && journal_->provisional_reads != before_; }

Value evaluate(Vm& vm, const Initializer& initializer, Class* scope) {
  if (!initializer.literal.is_undefined()) return initializer.literal;
  if (Journal* journal = vm.registry.journal(); journal != nullptr && initializer.makes_objects)
    ++journal->provisional_reads;
  if (initializer.code == nullptr) return evaluate_builtin_source(vm, initializer.source, scope);
  Function& function = function_in_scope(vm, *initializer.code, scope);
  return (scope != nullptr ? Callable(function, *scope) : Callable(function)).call(vm);
}

Value read_constant(Vm& vm, const Constant& constant) {
  if (constant.builtin != nullptr && !constant.builtin->deprecation.empty()) {
    const std::string_view advice = constant.builtin->deprecation;
    vm.deprecated("Constant ", constant.name, " is deprecated", advice[0] == ' ' || advice[0] == ',' ? "" : " ",
                  advice);
  } else if (constant.code != nullptr) {
    report_if_deprecated(vm, *constant.code, nullptr, concat("Constant ", constant.name));
  }
  return constant.value;
}

bool initialize_class(Vm& vm, Class& klass) {
  if (klass.has(Class::IsInitialized)) return true;
  if (klass.parent != nullptr && !initialize_class(vm, *klass.parent)) return false;
  Journal* const journal = vm.registry.journal();
  if (journal == nullptr) return evaluate_members(vm, klass);
  const VolatilityWatch watch(vm);
  journal->note_volatile(klass);  // It may be used before it is complete.
  if (!evaluate_members(vm, klass)) return false;
  const auto needs_evaluating = [](const auto& property) {
    return property->is(modifier::is_static) && property->code->default_value.code != nullptr;
  };
  if (klass.has(Class::IsInitialized) && !watch.has_seen_any() &&
      (klass.parent == nullptr || !klass.parent->has(Class::IsVolatile)) &&
      std::ranges::none_of(klass.own_properties, needs_evaluating)) {
    klass.flags &= ~Class::IsVolatile;
  }
  return true;
}

const Value& constant_value(Vm& vm, ClassConstant& constant) {
  Journal* const journal = vm.registry.journal();
  if (constant.is_volatile && journal != nullptr) ++journal->provisional_reads;
  if (!constant.value.is_undefined()) return constant.value;
  const VolatilityWatch watch(vm);
  const ConstantCode& code = *constant.code;
  const FirstUse first_use = claim_evaluation(vm, constant);
  if (!constant.value.is_undefined() || vm.failed()) return constant.value;
  constant.is_evaluating = true;
  Value value = code.is_case ? make_case(vm, constant) : evaluate(vm, code.value, constant.owner);
  constant.is_evaluating = false;
  if (vm.failed()) return constant.value;
  if (!coerce_to_type(vm, TypeCheck(code.type), value, constant.owner, true, constant.owner)) {
    vm.type_error("Cannot assign ", value_name(value), " to class constant ", constant.owner->display_name(),
                  "::", code.name, " of type ", code.type.to_string());
  } else if (constant.value.is_undefined()) {
    constant.is_volatile = false;
    if (journal != nullptr && (code.is_case || watch.has_seen_any())) {
      journal->note_volatile(constant);
      ++journal->provisional_reads;
    }
    constant.value = std::move(value);
  }
  return constant.value;
}

Value read_class_constant(Vm& vm, Class& klass, std::string_view name, const Class* scope) {
  ClassConstant* constant = klass.constants.find(name);
  const bool is_inside = is_initializer(vm.frame);
  const auto label = [&] {
    return concat(is_inside ? class_as_written(*vm.frame, klass) : klass.display_name(), "::", name);
  };
  if (constant == nullptr) {
    vm.throw_error("Undefined constant ", label());
  } else if (!is_accessible(*constant, scope)) {
    vm.throw_error("Cannot access ", visibility_name(constant->code->modifiers), " constant ", label());
  } else if (klass.is(modifier::is_trait)) {
    vm.throw_error("Cannot access trait constant ", label(), " directly");
  } else if (!constant->code->attributes.empty()) {
    report_if_deprecated(
        vm, *constant->code, constant->owner,
        concat(constant->code->is_case ? "Enum case " : "Constant ", constant->owner->display_name(), "::", name));
  }
  const bool is_circular = !vm.failed() && leads_to_itself(vm, *constant);
  if (vm.failed()) return {};
  if (is_inside && is_circular && constant->value.is_undefined() && leads_back_to(vm, *constant)) {
    vm.throw_error("Cannot declare self-referencing constant ", label());
    return {};
  }
  // Reading any case checks them all.

  if (klass.code->backing_type != 0 && !klass.is_builtin() && !is_inside && !initialize_class(vm, klass)) return {};
  return constant_value(vm, *constant);
}

}  // namespace minphp
