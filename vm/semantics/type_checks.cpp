#include "vm/semantics/type_checks.h"

#include <algorithm>

#include "vm/engine/journal.h"
#include "vm/engine/vm.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/resolution.h"

namespace minphp {
namespace {

bool is_instance(Vm& vm, const TypeCheck& type, const Class& klass, const String& name, Class* scope,
                 bool& is_lasting) {
  const bool is_first = &name == type.declaration->classes[0].data();
  Class* named = is_first ? type.first_class : nullptr;
  if (named == nullptr || named->tenure == Tenure::Dormant) {
    named = equals_ignoring_case(name, "self")     ? scope
            : equals_ignoring_case(name, "parent") ? (scope != nullptr ? scope->parent : nullptr)
                                                   : vm.registry.find_class(name, ClassLookup::Loaded);
    // In the next call, an alias may mean another class although this one is still declared.
    const bool is_passing = vm.registry.journal() != nullptr && vm.registry.journal()->is_alias(name);
    if (is_first) type.first_class = is_passing ? nullptr : named;
    is_lasting = is_lasting && !is_passing;
  }
  if (named == nullptr) {
    // The script may yet declare the name itself.
    named = vm.registry.class_behind_short_name(name);
    is_lasting = is_lasting && named == nullptr;
  }
  return named != nullptr && klass.is_subtype_of(*named);
}

bool names_class(Vm& vm, const TypeCheck& type, const Class& klass, Class* scope, bool& is_lasting) {
  const auto has_all = [&](const TypeDeclaration::Intersection& names) {
    return std::ranges::all_of(
        names, [&](const String& name) { return is_instance(vm, type, klass, name, scope, is_lasting); });
  };
  return std::ranges::any_of(type.declaration->classes, has_all) ||
         (type.declaration->allows(type_mask::callable) &&
          (&klass == vm.registry.closure_class || klass.magic.invoke != nullptr));
}

}  // namespace

bool accepts_class(Vm& vm, const TypeCheck& type, const Class& klass, Class* scope) {
  bool is_lasting = true;
  return names_class(vm, type, klass, scope, is_lasting) && is_lasting;
}

bool matches_type(Vm& vm, const TypeCheck& type, const Value& value, Class* scope, const Class* called) {
  const TypeDeclaration& declaration = *type.declaration;
  if (!declaration.is_declared() || declaration.allows(type_mask::of(value.type()))) return true;
  if (value.is_object()) {
    const Class& klass = value.as_object().klass();
    bool is_lasting = true;
    if (names_class(vm, type, klass, scope, is_lasting)) {
      if (is_lasting && (type.tags & never_quick) == 0) type.last_accepted = &klass;
      return true;
    }
    if (declaration.allows(type_mask::static_) && called != nullptr && klass.is_subtype_of(*called)) return true;
  }
  return declaration.allows(type_mask::callable) && static_cast<bool>(resolve_callable(vm, value));
}

bool coerce_to_type(Vm& vm, const TypeCheck& type, Value& value, Class* scope, bool strict, const Class* called) {
  if (type.accepts_quickly(value) || matches_type(vm, type, value, scope, called)) return true;
  const TypeMask mask = type.declaration->mask;
  if (vm.failed() || (strict && !(value.is_int() && (mask & type_mask::real) != 0))) return false;
  Value coerced = value;
  if (!coerce_scalar(vm, coerced, mask)) return false;
  value = std::move(coerced);
  return true;
}

bool coerce_in_place(Vm& vm, const TypeCheck& type, Value& slot, Class* scope, bool strict, const Class* called) {
  if (!slot.is_reference()) return coerce_to_type(vm, type, slot, scope, strict, called);
  Reference& reference = slot.as_reference();
  if (matches_type(vm, type, reference.value, scope, called)) return true;
  Value value = reference.value;
  if (reference.sources != nullptr || !coerce_to_type(vm, type, value, scope, strict, called)) return false;
  if (reference.sources == nullptr) reference.value = std::move(value);
  return true;
}

std::string resolved_type_name(const TypeDeclaration& type, const Class* scope, const Class* called) {
  TypeDeclaration resolved = type;
  for (TypeDeclaration::Intersection& names : resolved.classes) {
    for (String& name : names) {
      if (scope != nullptr && equals_ignoring_case(name, "self")) name = scope->name;
      if (scope != nullptr && scope->parent != nullptr && equals_ignoring_case(name, "parent"))
        name = scope->parent->name;
    }
  }
  if (called != nullptr && type.allows(type_mask::static_)) {
    resolved.mask &= ~type_mask::static_;
    resolved.classes.push_back({called->name});
  }
  return resolved.to_string();
}

std::string qualified_name(const Property& property) {
  return concat(property.owner->display_name(), "::$", property.name);
}

std::string describe(const Property& property) {
  return concat("property ", qualified_name(property), " of type ", property.code->type.to_string());
}

}  // namespace minphp
