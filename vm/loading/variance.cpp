#include "vm/loading/variance.h"

#include <algorithm>

#include "vm/engine/vm.h"
#include "vm/loading/linker.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

struct PendingClasses : LastingState {
  [[nodiscard]] const ClassCode* find(const String& name) const {
    for (const ClassCode* code : codes) {
      if (equals_ignoring_case(code->name, name)) return code;
    }
    return nullptr;
  }

  std::vector<const ClassCode*> codes;
  std::vector<const ClassCode*> relied_on;
};

Verdict both(Verdict first, Verdict second) { return std::max(first, second); }
Verdict either(Verdict first, Verdict second) { return std::min(first, second); }

const String& resolved(const String& name, const Class& scope) {
  if (equals_ignoring_case(name, "self")) return scope.name;
  return equals_ignoring_case(name, "parent") && scope.code->parent ? scope.code->parent : name;
}

std::string default_text(const ParameterCode& parameter, bool is_builtin) {
  const Initializer& initializer = parameter.default_value;
  const Value& literal = initializer.literal;
  if (is_builtin) return initializer.source == "UNKNOWN" ? "<default>" : std::string(initializer.source.view());
  if (initializer.constant_name) return std::string(initializer.constant_name.view());
  if (literal.is_undefined()) return "<expression>";
  if (literal.is_array()) return literal.as_array().empty() ? "[]" : "[...]";
  if (literal.is_string()) {
    constexpr std::size_t longest = 10;
    return concat("'", literal.as_string().view().substr(0, longest),
                  literal.as_string().size() > longest ? "...'" : "'");
  }
  if (literal.is_float()) return std::string(FloatText(literal.as_float(), 14).view());
  return literal.is_int() ? concat(literal.as_int()) : std::string(value_name(literal));
}

}  // namespace

Variance::Pending::Pending(Vm& vm, const ClassCode& code) : vm_(vm), code_(code) {
  vm.state<PendingClasses>().codes.push_back(&code);
}

Variance::Pending::~Pending() {
  auto& pending = vm_.state<PendingClasses>();
  std::erase(pending.codes, &code_);
  std::erase(pending.relied_on, &code_);
}

void Variance::Pending::abandon() const {
  const auto& relied_on = vm_.state<PendingClasses>().relied_on;
  if (vm_.failures.kind != Failure::Exception || std::ranges::find(relied_on, &code_) == relied_on.end()) return;
  const String text = to_string(vm_, vm_.take_failure().exception);
  vm_.fatal("During inheritance of ", code_.name, " with variance dependencies: Uncaught ", text);
}

const ClassCode* Variance::pending(const String& name) const { return vm_.state<PendingClasses>().find(name); }

bool is_being_declared(Vm& vm, const String& name) { return vm.state<PendingClasses>().find(name) != nullptr; }

const Class* Variance::loaded(const String& name) const {
  const Class* klass = vm_.registry.added_class(name);
  if (klass != nullptr && klass->has(Class::IsRelinking)) return nullptr;
  return klass != nullptr ? klass : vm_.registry.find_class(name, ClassLookup::Loaded);
}

const ClassCode* Variance::code_of(const String& name) const {
  const Class* const klass = loaded(name);
  return klass != nullptr ? klass->code : pending(name);
}

Verdict Variance::require(const String& name) {
  const ClassCode* const code = code_of(name);
  if (vm_.registry.journal() != nullptr) {
    // In the order of first mention, which is the one in which they are autoloaded.
    const auto known = std::ranges::find(reliances_, name, &Reliance::name);
    (known != reliances_.end() ? *known : reliances_.emplace_back(Reliance{name, nullptr})).code = code;
  }
  if (code != nullptr) return Verdict::Yes;
  missing_.push_back(name);
  return Verdict::Unknown;
}

Verdict Variance::confirm(std::span<const Reliance> reliances) {
  Verdict verdict = Verdict::Yes;
  for (const auto& [name, code] : reliances) {
    const ClassCode* const now = code_of(name);
    if (code == nullptr) continue;  // The checks have passed without it.
    if (now != nullptr && now != code) return Verdict::No;
    if (now != nullptr && loaded(name) == nullptr) vm_.state<PendingClasses>().relied_on.push_back(now);
    if (now == nullptr) verdict = require(name);
  }
  return verdict;
}

Verdict Variance::descends_from(const String& name, const String& ancestor, int depth) {
  if (equals_ignoring_case(name, ancestor)) return Verdict::Yes;
  if (const Class* klass = loaded(name)) {
    return loaded(ancestor) != nullptr && klass->is_subtype_of(*loaded(ancestor)) ? Verdict::Yes : Verdict::No;
  }
  const ClassCode* code = pending(name);
  constexpr int deepest = 256;  // declarations can name one another in a circle
  // An ancestor that cannot be loaded leads nowhere.
  if (code == nullptr) return has_loaded_all_ ? Verdict::No : require(name);
  if (depth == deepest) return Verdict::No;
  vm_.state<PendingClasses>().relied_on.push_back(code);
  const bool is_implied =
      (code->is(modifier::is_enum) &&
       (ancestor == "UnitEnum" || (ancestor == "BackedEnum" && code->backing_type != 0))) ||
      (ancestor == "Stringable" && std::ranges::any_of(code->methods, [](const FunctionCode* method) {
         return equals_ignoring_case(method->name, "__toString");
       }));
  Verdict verdict = is_implied     ? Verdict::Yes
                    : code->parent ? descends_from(code->parent, ancestor, depth + 1)
                                   : Verdict::No;
  for (const String& interface : code->interfaces)
    verdict = either(verdict, descends_from(interface, ancestor, depth + 1));
  return verdict;
}

Verdict Variance::is_subclass(const String& name, const String& ancestor) {
  if (equals_ignoring_case(name, ancestor)) return Verdict::Yes;
  const Verdict first = require(name);
  return both(first, require(ancestor)) == Verdict::Yes ? descends_from(name, ancestor, 0) : Verdict::Unknown;
}

Verdict Variance::is_intersection_within(const TypeDeclaration::Intersection& names, const Class& scope, Scoped upper) {
  Verdict verdict = Verdict::No;
  if (upper.type.allows(type_mask::object)) {
    for (const String& name : names) verdict = either(verdict, require(resolved(name, scope)));
  }
  if (upper.type.allows(type_mask::callable) && equals_ignoring_case(names[0], "Closure")) return Verdict::Yes;
  if (upper.type.allows(type_mask::static_) && scope.is(modifier::is_final) &&
      equals_ignoring_case(resolved(names[0], scope), scope.name)) {
    return Verdict::Yes;
  }
  for (const TypeDeclaration::Intersection& wanted : upper.type.classes) {
    Verdict all = Verdict::Yes;
    for (const String& ancestor : wanted) {
      Verdict any = Verdict::No;
      for (const String& name : names)
        any = either(any, is_subclass(resolved(name, scope), resolved(ancestor, upper.scope)));
      all = both(all, any);
    }
    verdict = either(verdict, all);
  }
  return verdict;
}

Verdict Variance::is_subtype(Scoped lower, Scoped upper) {
  if (lower.type.allows(type_mask::never)) return Verdict::Yes;
  if (upper.type.is_mixed()) return lower.type.allows(type_mask::void_) ? Verdict::No : Verdict::Yes;
  const TypeMask added = lower.type.mask & ~upper.type.mask & ~type_mask::iterable;
  if ((added & ~type_mask::static_) != 0) return Verdict::No;
  const std::size_t known_missing = missing_.size();
  Verdict verdict = added != 0 ? is_intersection_within({lower.scope.name}, lower.scope, upper) : Verdict::Yes;
  if (verdict != Verdict::Yes) verdict = Verdict::No;
  for (const TypeDeclaration::Intersection& names : lower.type.classes) {
    verdict = both(verdict, is_intersection_within(names, lower.scope, upper));
  }
  if (verdict != Verdict::Unknown) missing_.resize(known_missing);
  return verdict;
}

Verdict Variance::accepts_parameters(const Function& method, const Function& overridden,
                                     const Class& overridden_scope) {
  if (method.code->required_count > overridden.code->required_count ||
      (overridden.is(modifier::by_reference) && !method.is(modifier::by_reference)) ||
      (overridden.code->is_variadic() && !method.code->is_variadic())) {
    return Verdict::No;
  }
  Verdict verdict = Verdict::Yes;
  for (std::size_t i = 0; i < std::max(method.code->parameters.size(), overridden.code->parameters.size()); ++i) {
    const ParameterCode* own = method.parameter_for(i);
    const ParameterCode* inherited = overridden.parameter_for(i);
    if (inherited == nullptr) continue;
    if (own == nullptr || own->is(modifier::by_reference) != inherited->is(modifier::by_reference)) return Verdict::No;
    if (!own->type.is_declared() || own->type.is_mixed()) continue;
    if (!inherited->type.is_declared()) return Verdict::No;
    verdict = both(verdict, is_subtype({inherited->type, overridden_scope}, {own->type, *method.scope}));
  }
  return verdict;
}

void Variance::load_missing(const Class& linked) {
  while (!has_loaded_all_ && loaded_count_ < missing_.size()) {
    const String name = missing_[loaded_count_++];
    if (loaded(name) == nullptr) vm_.registry.find_class(name, ClassLookup::ShortNames);
    if (vm_.failures.kind != Failure::Exception) continue;
    const String text = to_string(vm_, vm_.take_failure().exception);
    vm_.raise_at(level::error,
                 concat("During inheritance of ", linked.name, ", while autoloading ", name, ": Uncaught ", text),
                 {linked.code->file->path, linked.code->line});
    break;
  }
  has_loaded_all_ = true;
}

std::string signature_text(const Function& function, const Class& scope) {
  std::string text = concat(function.is(modifier::by_reference) ? "& " : "", function.qualified_name(), "(");
  std::string_view separator;
  for (const ParameterCode& parameter : function.code->parameters) {
    text += std::exchange(separator, ", ");
    if (parameter.type.is_declared() && parameter.type.mask != type_mask::resource) {
      text += resolved_type_name(parameter.type, &scope) + " ";
    }
    text += concat(parameter.is(modifier::by_reference) ? "&" : "", parameter.is(modifier::is_variadic) ? "...$" : "$",
                   parameter.name);
    if (parameter.default_value.is_present()) text += " = " + default_text(parameter, function.is_builtin());
  }
  const TypeDeclaration& returns = function.code->return_type;
  return text + (returns.is_declared() ? "): " + resolved_type_name(returns, &scope) : ")");
}

}  // namespace minphp
