// The members that a class takes from its traits.
#include <algorithm>

#include "vm/loading/class_linker.h"
#include "vm/semantics/constants.h"
#include "vm/semantics/operators.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

constexpr std::string_view definitions_differ =
    ". However, the definition differs and is considered incompatible. Class was composed";

std::uint32_t with_rule(std::uint32_t modifiers, const TraitRule& rule) {
  return rule.modifiers |
         ((rule.modifiers & modifier::visibility) != 0 ? modifiers & ~modifier::visibility : modifiers);
}

bool same_type(Variance& variance, const TypeDeclaration& first, const TypeDeclaration& second, const Class& scope) {
  if (first.is_declared() != second.is_declared()) return false;
  return variance.is_subtype({first, scope}, {second, scope}) == Verdict::Yes &&
         variance.is_subtype({second, scope}, {first, scope}) == Verdict::Yes;
}

}  // namespace

Class* ClassLinker::used_trait(const String& trait_name) {
  Class* trait = vm_.registry.find_class(trait_name, ClassLookup::Loaded);
  if (trait == nullptr) {
    fail("Could not find trait ", trait_name);
  } else if (!trait->is(modifier::is_trait)) {
    fail("Class ", trait->name, " is not a trait, Only traits may be used in 'as' and 'insteadof' statements");
  } else if (std::ranges::find(class_.used_traits, trait) == class_.used_traits.end()) {
    fail("Required Trait ", trait->name, " wasn't added to ", name());
  }
  return vm_.failed() ? nullptr : trait;
}

bool ClassLinker::resolve_trait_rules() {
  std::vector<std::string> exclusions;
  for (const TraitRule& rule : code_.trait_rules) {
    Class* trait = rule.trait ? used_trait(rule.trait) : nullptr;
    if (vm_.failed()) return false;
    if (trait != nullptr && trait->methods.find(rule.method) == nullptr) {
      fail(rule.excluded.empty() ? "An alias" : "A precedence rule", " was defined for ", trait->name,
           "::", rule.method, " but this method does not exist");
    }
    for (Class* each : rule.trait ? std::span<Class*>() : class_.used_traits) {
      if (each->methods.find(rule.method) == nullptr) continue;
      if (trait != nullptr) {
        fail("An alias was defined for method ", rule.method, "(), which exists in both ", trait->name, " and ",
             each->name, ". Use ", trait->name, "::", rule.method, " or ", each->name, "::", rule.method,
             " to resolve the ambiguity");
      }
      trait = each;
    }
    if (trait == nullptr) {
      if (rule.alias) {
        fail("An alias (", rule.alias, ") was defined for method ", rule.method, "(), but this method does not exist");
      } else {
        fail("The modifiers of the trait method ", rule.method,
             "() are changed, but this method does not exist. Error");
      }
    }
    for (const String& excluded_name : rule.excluded) {
      const Class* excluded = used_trait(excluded_name);
      if (excluded == nullptr) return false;
      const std::string exclusion = concat(excluded->name, "::", lowercase(rule.method));
      if (std::ranges::find(exclusions, exclusion) != exclusions.end()) {
        fail("Failed to evaluate a trait precedence (", rule.method, "). Method of trait ", excluded->name,
             " was defined to be excluded multiple times");
      }
      exclusions.push_back(exclusion);
      if (excluded == trait) {
        fail("Inconsistent insteadof definition. The method ", rule.method, " is to be used from ", trait->name,
             ", but ", trait->name, " is also on the exclude list");
      }
    }
    rule_traits_.push_back(trait);
  }
  return !vm_.failed();
}

void ClassLinker::use_trait_method(Function& method, const String& as_name, std::uint32_t modifiers) {
  if (Function* existing = class_.methods.find(as_name)) {
    if (existing->code == method.code && existing->modifiers == modifiers) return;
    if (method.is(modifier::is_abstract)) return check_override(*existing, method, false);
    const auto earlier = std::ranges::find(trait_methods_, existing, [](const auto& pair) { return pair.first; });
    if (earlier != trait_methods_.end()) {
      fail("Trait method ", method.qualified_name(), " has not been applied as ", name(), "::", as_name,
           ", because of collision with ", earlier->second->name, "::", existing->name);
    }
    return;
  }
  Function& copy = vm_.registry.make_function(*method.code, &class_);
  copy.name = as_name;
  copy.modifiers = modifiers;
  if (copy.is(modifier::is_private) && copy.is(modifier::is_final) && !method.is(modifier::is_final) &&
      !equals_ignoring_case(as_name, "__construct")) {
    notify(level::compile_warning, "Private methods cannot be final as they are never overridden by other classes",
           {code_.file->path, code_.line});
  }
  trait_methods_.emplace_back(&copy, method.scope);
  add_method(copy);
}

// Abstract ones wait for the parent, which may implement them.
void ClassLinker::use_trait_methods(bool abstract_ones) {
  for (Class* trait : class_.used_traits) {
    for (const auto& entry : trait->methods) {
      Function& method = *entry.value;
      if (method.is(modifier::is_abstract) != abstract_ones) continue;
      std::uint32_t modifiers = method.modifiers;
      bool is_excluded = false;
      for (std::size_t i = 0; i < rule_traits_.size(); ++i) {
        const TraitRule& rule = code_.trait_rules[i];
        if (!equals_ignoring_case(rule.method, method.name)) continue;
        for (const String& excluded : rule.excluded) is_excluded = is_excluded || used_trait(excluded) == trait;
        if (rule_traits_[i] != trait || !rule.excluded.empty()) continue;
        if (rule.alias) use_trait_method(method, rule.alias, with_rule(method.modifiers, rule));
        if (!rule.alias) modifiers = with_rule(method.modifiers, rule);
      }
      if (!is_excluded) use_trait_method(method, method.name, modifiers);
    }
  }
}

std::string_view ClassLinker::first_definer(const Class& trait,
                                            const std::function<bool(const Class&)>& defines) const {
  for (const Class* earlier : class_.used_traits) {
    if (earlier == &trait) break;
    if (defines(*earlier)) return earlier->name;
  }
  return name();
}

bool ClassLinker::have_same_value(const Initializer& first, const Initializer& second) {
  const auto value_of = [this](const Initializer& initial) {
    return initial.is_present() ? evaluate(vm_, initial, &class_) : Value(nullptr);
  };
  const Value first_value = value_of(first);
  return identical(vm_, first_value, value_of(second)) || vm_.failed();
}

void ClassLinker::use_trait_constants(Class& trait) {
  for (const auto& entry : trait.constants) {
    const ConstantCode& code = *entry.value->code;
    const ClassConstant* existing = class_.constants.find(code.name);
    if (existing == nullptr) {
      add_constant(code);
    } else if (existing->code != &code && (existing->code->modifiers != code.modifiers ||
                                           !same_type(variance_, existing->code->type, code.type, class_) ||
                                           !have_same_value(existing->code->value, code.value))) {
      fail(first_definer(trait, [&](const Class& each) { return each.constants.find(code.name) != nullptr; }), " and ",
           trait.name, " define the same constant (", code.name, ") in the composition of ", name(),
           definitions_differ);
    }
  }
}

void ClassLinker::use_trait_properties(Class& trait) {
  for (const auto& entry : trait.properties) {
    const PropertyCode& code = *entry.value->code;
    const Property* existing = class_.properties.find(code.name);
    if (existing == nullptr) {
      if (class_.is(modifier::is_readonly) && !code.is(modifier::is_readonly)) {
        fail("Readonly class ", name(), " cannot use trait with a non-readonly property ",
             qualified_name(*entry.value));
      }
      add_property(code);
      continue;
    }
    const std::string both =
        concat(first_definer(trait, [&](const Class& each) { return each.properties.find(code.name) != nullptr; }),
               " and ", trait.name);
    if (existing->has_hooks() || entry.value->has_hooks()) {
      fail(both, " define the same hooked property ($", code.name, ") in the composition of ", name(),
           ". Conflict resolution between hooked properties is currently not supported. Class was composed");
    } else if (existing->modifiers != code.modifiers ||
               !same_type(variance_, existing->code->type, code.type, class_) ||
               !have_same_value(existing->code->default_value, code.default_value)) {
      fail(both, " define the same property ($", code.name, ") in the composition of ", name(), definitions_differ);
    }
  }
}

}  // namespace minphp
