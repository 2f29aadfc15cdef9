// What a class takes from its parent and its interfaces, and what it may override.
#include "vm/loading/class_linker.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

// Marks a property as stored until assign_slots() numbers it.
constexpr std::uint32_t new_slot = Property::no_slot - 1;

// Larger is stricter.
std::uint32_t strictness(std::uint32_t modifiers) { return modifiers & modifier::visibility; }

std::string access_demand(std::uint32_t modifiers, const Class& owner, std::string_view kind = "class") {
  return concat(" must be ", visibility_name(modifiers), " (as in ", kind, " ", owner.display_name(), ")",
                (modifiers & modifier::is_public) != 0 ? "" : " or weaker");
}

bool is_constructor(const Function& method) { return equals_ignoring_case(method.name, "__construct"); }

}  // namespace

void ClassLinker::check_signature(const Function& method, const Function& overridden) {
  const Class& scope = overridden.scope->is(modifier::is_trait) ? class_ : *overridden.scope;
  run_check([this, &method, &overridden, &scope](bool is_final) {
    if (is_final) variance_.forget_missing();
    const TypeDeclaration& own = method.code->return_type;
    const TypeDeclaration& inherited = overridden.code->return_type;
    const Verdict parameters = variance_.accepts_parameters(method, overridden, scope);
    const Verdict returns = !inherited.is_declared() || parameters == Verdict::No ? Verdict::Yes
                            : !own.is_declared()                                  ? Verdict::No
                                                 : variance_.is_subtype({own, *method.scope}, {inherited, scope});
    const bool is_tentative = returns == Verdict::No && overridden.code->has_tentative_return_type;
    const Verdict verdict = std::max(parameters, is_tentative ? Verdict::Yes : returns);
    if ((verdict == Verdict::Yes && !is_tentative) || (verdict == Verdict::Unknown && !is_final)) return verdict;

    const std::string first = signature_text(method, *method.scope);
    const std::string second = signature_text(overridden, scope);
    const FunctionCode& code = *method.code;
    if (verdict == Verdict::Unknown) {
      fail_at(code.file, code.line, "Could not check compatibility between ", first, " and ", second,
              ", because class ", variance_.first_missing(), " is not available");
    } else if (verdict == Verdict::No) {
      fail_at(code.file, code.line, "Declaration of ", first, " must be compatible with ", second);
    } else if (code.find_attribute("ReturnTypeWillChange") == nullptr && code.file != nullptr) {
      notify(level::deprecated,
             concat("Return type of ", first, " should either be compatible with ", second,
                    ", or the #[\\ReturnTypeWillChange] attribute should be used to temporarily suppress the notice"),
             {code.file->path, code.line});
    }
    return verdict;
  });
}

void ClassLinker::check_override(Function& method, Function& overridden, bool checks_access) {
  const bool is_ctor = is_constructor(overridden);
  if (&method == &overridden ||
      (overridden.is(modifier::is_private) && !overridden.is(modifier::is_abstract) && !is_ctor))
    return;
  const FunctionCode& code = *method.code;
  const auto refuse = [&](std::string_view before, std::string_view after) {
    fail_at(code.file, code.line, before, overridden.scope->display_name(), "::", method.name, "() ", after,
            " in class ", method.scope->display_name());
  };
  if (overridden.is(modifier::is_final)) {
    fail_at(code.file, code.line, "Cannot override final method ", overridden.scope->display_name(), "::", method.name,
            "()");
  }
  if (method.is(modifier::is_static) != overridden.is(modifier::is_static)) {
    if (method.is(modifier::is_static)) {
      refuse("Cannot make non static method ", "static");
    } else {
      refuse("Cannot make static method ", "non static");
    }
  }
  if (method.is(modifier::is_abstract) && !overridden.is(modifier::is_abstract))
    refuse("Cannot make non abstract method ", "abstract");

  Function& root = overridden.prototype != nullptr ? *overridden.prototype : overridden;
  // Only an abstract constructor binds those below it.
  if (is_ctor && !root.is(modifier::is_abstract)) return;
  if (method.scope == &class_ && !overridden.scope->is(modifier::is_trait)) method.prototype = &root;
  overriders_.push_back(&method);
  const Function& model = is_ctor && !overridden.is(modifier::is_abstract) ? root : overridden;
  if (checks_access && strictness(method.modifiers) > strictness(overridden.modifiers)) {
    fail_at(code.file, code.line, "Access level to ", method.qualified_name(), "()",
            access_demand(overridden.modifiers, *model.scope));
  }
  check_signature(method, model);
}

void ClassLinker::inherit_constant(ClassConstant& inherited, std::string_view constant_name) {
  const ClassConstant* own = class_.constants.find(constant_name);
  const ConstantCode& model = *inherited.code;
  if (own == &inherited || model.is(modifier::is_private)) return;
  if (own == nullptr) return class_.constants.set(constant_name, &inherited);
  const auto label = [&](const ClassConstant& constant) {
    return concat(constant.owner->display_name(), "::", constant_name);
  };
  if (model.is(modifier::is_final)) fail(label(*own), " cannot override final constant ", label(inherited));
  if (own->owner != &class_) {
    fail(capital_kind(), " ", name(), " inherits both ", label(*own), " and ", label(inherited),
         ", which is ambiguous");
  }
  if (strictness(own->code->modifiers) > strictness(model.modifiers)) {
    fail("Access level to ", label(*own),
         access_demand(model.modifiers, *inherited.owner, inherited.owner->kind_name()));
  }
  if (!model.type.is_declared()) return;
  run_check([this, own, &inherited,
             message = concat("Type of ", label(*own), " must be compatible with ", label(inherited), " of type ",
                              model.type.to_string())](bool is_final) {
    const Verdict verdict =
        !own->code->type.is_declared()
            ? Verdict::No
            : variance_.is_subtype({own->code->type, *own->owner}, {inherited.code->type, *inherited.owner});
    if (verdict == Verdict::No || (verdict == Verdict::Unknown && is_final)) fail(message);
    return verdict;
  });
}

void ClassLinker::check_property_access(const Property& own, const Property& inherited) {
  const std::string label = concat(name(), "::$", own.name);
  for (const auto& [bit, word] :
       {std::pair(modifier::is_static, "static"), std::pair(modifier::is_readonly, "readonly")}) {
    const std::string_view negation = bit == modifier::is_static ? "non " : "non-";
    if (own.is(bit) == inherited.is(bit) || (bit == modifier::is_readonly && inherited.is(modifier::is_abstract)))
      continue;
    fail("Cannot redeclare ", own.is(bit) ? negation : "", word, bit == modifier::is_static ? " " : " property ",
         qualified_name(inherited), " as ", own.is(bit) ? "" : negation, word, " ", label);
  }
  const bool is_read_only = inherited.is_virtual() && inherited.set_hook == nullptr;
  const std::uint32_t inherited_writers = inherited.is(modifier::set_visibility)
                                              ? inherited.modifiers & modifier::set_visibility
                                              : strictness(inherited.modifiers) * modifier::public_set;
  if (!is_read_only && (own.modifiers & modifier::set_visibility) > inherited_writers) {
    const bool was_restricted = inherited.is(modifier::set_visibility);
    fail("Set access level of ", label, " must be ", was_restricted ? "protected(set)" : "omitted", " (as in class ",
         inherited.owner->display_name(), ")", was_restricted ? " or weaker" : "");
  }
  if (strictness(own.modifiers) > strictness(inherited.modifiers)) {
    fail("Access level to ", label, access_demand(inherited.modifiers, *inherited.owner));
  }
}

void ClassLinker::check_property_type(const Property& own, const Property& inherited) {
  if (!inherited.is_typed()) {
    if (own.is_typed()) {
      fail("Type of ", qualified_name(own), " must be omitted to match the parent definition in class ",
           inherited.owner->display_name());
    }
    return;
  }
  // A virtual property that is only read, or only written, may vary in one direction.
  const bool may_narrow = inherited.is_virtual() && inherited.set_hook == nullptr;
  const bool may_widen = inherited.is_virtual() && inherited.get_hook == nullptr;
  run_check([=, this, &own, &inherited](bool is_final) {
    const Variance::Scoped child{own.code->type, *own.owner};
    const Variance::Scoped parent{inherited.code->type, *inherited.owner};
    const Verdict verdict = !own.is_typed() ? Verdict::No
                                            : std::max(may_widen ? Verdict::Yes : variance_.is_subtype(child, parent),
                                                       may_narrow ? Verdict::Yes : variance_.is_subtype(parent, child));
    if (verdict == Verdict::No || (verdict == Verdict::Unknown && is_final)) {
      fail("Type of ", qualified_name(own), " must be ",
           may_narrow  ? "subtype of "
           : may_widen ? "supertype of "
                       : "",
           resolved_type_name(parent.type, &parent.scope), " (as in class ", parent.scope.display_name(), ")");
    }
    return verdict;
  });
}

// A plain property that stands in for an abstract `set` must take all that the hook takes.
void ClassLinker::check_set_type(const Property& own, const Function& hook) {
  const TypeDeclaration& taken = hook.code->parameters[0].type;
  if (!own.is_typed() || !taken.is_declared()) return;
  run_check([this, &own, &hook, &taken](bool /*is_final*/) {
    const Verdict verdict = variance_.is_subtype({taken, *hook.scope}, {own.code->type, *own.owner});
    if (verdict == Verdict::No) {
      fail("Set type of ", qualified_name(own), " must be supertype of ", resolved_type_name(taken, hook.scope),
           " (as in ", hook.scope->kind_name(), " ", hook.scope->display_name(), ")");
    }
    return verdict;
  });
}

void ClassLinker::inherit_hook(Function*& own, Function* inherited, const Property& property) {
  if (inherited == nullptr || own == inherited) return;
  if (own == nullptr) {
    // A stored value is all that an abstract hook asks for.
    const bool is_set = !inherited->code->parameters.empty();
    const bool is_served = !property.is_virtual() && !(is_set && property.is(modifier::is_readonly));
    if (!inherited->is(modifier::is_abstract) || !is_served) own = inherited;
    return;
  }
  if (inherited->is(modifier::is_final))
    fail("Cannot override final property hook ", inherited->qualified_name(), "()");
  if (own->scope == &class_) own->prototype = inherited->prototype != nullptr ? inherited->prototype : inherited;
  overriders_.push_back(own);
  check_signature(*own, *inherited);
}

void ClassLinker::inherit_property(const Property& inherited) {
  const Property* found = class_.properties.find(inherited.name);
  if (found == nullptr) return class_.properties.set(inherited.name, &inherited);
  if (found == &inherited) return;
  // An inherited property may be what implements an interface's, and must not be changed for that.
  Property stand_in;
  Property& own = found->owner == &class_ ? const_cast<Property&>(*found) : (stand_in = *found);
  if (inherited.is(modifier::is_private) || inherited.shadows_private) own.shadows_private = true;
  if (inherited.is(modifier::is_final)) fail("Cannot override final property ", qualified_name(inherited));
  if (inherited.is(modifier::is_private)) return;
  own.prototype = inherited.prototype;
  overriders_.push_back(found);
  check_property_access(own, inherited);
  if (inherited.slot != Property::no_slot && !own.is(modifier::is_static)) own.slot = inherited.slot;
  if (own.slot == Property::no_slot && !own.code->is_virtual && !own.is(modifier::is_static)) own.slot = new_slot;
  inherit_hook(own.get_hook, inherited.get_hook, own);
  inherit_hook(own.set_hook, inherited.set_hook, own);
  check_property_type(*found, inherited);
  if (own.set_hook == nullptr && !own.is_virtual() && inherited.set_hook != nullptr)
    check_set_type(*found, *inherited.set_hook);
  if (&own != found && (own.get_hook != found->get_hook || own.set_hook != found->set_hook)) {
    class_.properties.set(own.name, class_.own_properties.emplace_back(std::make_unique<Property>(own)).get());
  }
  if (!inherited.is_virtual()) overriders_.insert(overriders_.end(), {own.get_hook, own.set_hook});
}

void ClassLinker::inherit_from(Class& ancestor) {
  const bool is_interface = ancestor.is(modifier::is_interface);
  const auto inherit_properties = [&] {
    for (const auto& entry : ancestor.properties) inherit_property(*entry.value);
  };
  if (!is_interface) inherit_properties();
  for (const auto& [constant_name, constant] : ancestor.constants) inherit_constant(*constant, constant_name);
  for (const auto& [method_name, method] : ancestor.methods) {
    Function* own = class_.methods.find(method_name);
    if (own != nullptr) {
      check_override(*own, *method);
    } else {
      class_.methods.set(method_name, method);
    }
  }
  if (is_interface) inherit_properties();
}

void ClassLinker::assign_slots() {
  if (class_.parent != nullptr) {
    class_.slots = class_.parent->slots;
    class_.defaults = class_.parent->defaults;
    class_.flags |= class_.parent->flags & Class::HasHooks;
  }
  for (const auto& property : class_.own_properties) {
    const Value value = literal_default(*property);
    if (property->has_hooks()) class_.flags |= Class::HasHooks;
    if (property->is(modifier::is_static)) {
      property->static_value = value;
    } else if (property->slot < class_.slots.size()) {
      class_.slots[property->slot] = property.get();
      class_.defaults[property->slot] = value;
    } else if (!property->code->is_virtual) {
      property->slot = static_cast<std::uint32_t>(class_.slots.size());
      class_.slots.push_back(property.get());
      class_.defaults.push_back(value);
    }
  }
}

}  // namespace minphp
