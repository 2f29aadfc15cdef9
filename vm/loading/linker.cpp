#include "vm/loading/linker.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <map>

#include "vm/engine/declarations.h"
#include "vm/engine/disabled_functions.h"
#include "vm/engine/modules.h"
#include "vm/loading/class_linker.h"
#include "vm/loading/enums.h"
#include "vm/loading/revival.h"
#include "vm/semantics/deprecations.h"
#include "vm/semantics/lifetime.h"

namespace minphp {
namespace {

// `name`, and `value` as an int and as a string.
struct EnumProperties : LastingState {
  explicit EnumProperties(Vm& vm) {
    for (PropertyCode& code : codes) {
      code.name = vm.registry.intern(&code == codes.data() ? "name" : "value");
      code.type.mask = &code == &codes[1] ? type_mask::integer : type_mask::string;
      code.modifiers = modifier::is_public | modifier::is_readonly | modifier::protected_set;
    }
  }
  std::array<PropertyCode, 3> codes;
};

struct RenamedClasses : LastingState {
  std::map<const ClassCode*, ClassCode> codes;
};

// The linkers that are autoloading what their checks need.
struct WaitingLinkers : LastingState {
  struct Entry {
    ClassLinker* linker;
    const Coroutine* coroutine;
  };
  std::vector<Entry> entries;
};

// Another coroutine's are left alone: their autoloaders are in the middle of what the checks need.
void close_checks_of_ancestors(Vm& vm, const Class& klass) {
  // A copy, which stays valid: these are further out on this coroutine's stack.
  for (const auto [linker, coroutine] : std::vector(vm.state<WaitingLinkers>().entries)) {
    if (coroutine != &vm.coroutine() || vm.failed()) continue;
    const Class& waiting = linker->klass();
    if (&waiting != &klass && waiting.has(Class::IsLinking) && klass.is_subtype_of(waiting)) linker->close_checks();
  }
}

bool name_is_free(Vm& vm, const ClassCode& code) {
  const Class* other = vm.registry.classes().find(code.name);
  if (other == nullptr) other = vm.registry.find_class(code.name, ClassLookup::Loaded);
  if (other == nullptr) return true;
  vm.registry.add_class(code.name, vm.registry.make_class(code));  // explains a short name that is bound
  vm.raise_at(level::compile_error, redeclaration_message(*other, other->name), {code.file->path, code.line});
  return false;
}

std::size_t bytes_of_members(const Class& klass) {
  constexpr std::size_t bytes_of_entry = 48;
  const std::size_t pointers = klass.lineage.size() + klass.interfaces.size() + klass.slots.size();
  return ((klass.methods.size() + klass.properties.size() + klass.constants.size()) * bytes_of_entry) +
         (pointers * sizeof(void*)) + (klass.defaults.size() * sizeof(Value)) +
         (klass.own_properties.size() * (sizeof(Property) + bytes_of_entry)) +
         (klass.own_constants.size() * (sizeof(ClassConstant) + bytes_of_entry));
}

// Whether its code or its state can be in use while it has no instance.
bool outlasts_its_instances(const Class& klass) {
  const auto method_does = [](const auto& method) {
    const FunctionCode& code = *method.value->code;
    return method.value->is(modifier::is_static) || code.is_generator || !code.statics.empty();
  };
  const auto property_does = [](const auto& property) {
    const Function* hook = property.value->get_hook;
    return property.value->is(modifier::is_static) || (hook != nullptr && hook->code->is_generator);
  };
  return std::ranges::any_of(klass.methods, method_does) || std::ranges::any_of(klass.properties, property_does);
}

Class* link_user_class(Vm& vm, const ClassCode& code, bool is_hoisted) {
  const Variance::Pending pending(vm, code);
  const Ancestry ancestry = load_ancestry(vm, code);
  if (vm.failed()) pending.abandon();
  if (vm.failed() || !name_is_free(vm, code)) return nullptr;
  if (const std::optional<Class*> revived = revive_class(vm, code, ancestry, is_hoisted)) return *revived;
  Class& klass = vm.registry.make_class(code);
  if (klass.tenure != Tenure::Lasting) hold_ancestry(klass, ancestry);
  ClassLinker linker(vm, klass, ancestry);
  for (const FunctionCode* method : code.methods) linker.add_method(vm.registry.make_function(*method, &klass));
  linker.link();
  vm.registry.charge(klass.home, bytes_of_members(klass));
  klass.name_holders = klass.name->count;
  if (klass.unit != nullptr && outlasts_its_instances(klass)) CodeUnit::keep(klass.unit);
  // An error handler that throws at a deprecation does not undo the declaration.
  const bool is_complete = klass.destroy_instance != nullptr && !linker.has_open_checks();
  if (vm.failures.kind == Failure::Exception && is_complete) vm.registry.add_class(code.name, klass);
  if (vm.failed() || (is_hoisted && linker.has_open_checks())) return nullptr;
  klass.flags |= Class::IsLinking;
  if (!vm.registry.add_class(code.name, klass)) return name_is_free(vm, code) ? &klass : nullptr;
  std::vector<WaitingLinkers::Entry>& waiting = vm.state<WaitingLinkers>().entries;
  waiting.push_back({&linker, &vm.coroutine()});
  linker.close_checks();
  std::erase_if(waiting, [&](const WaitingLinkers::Entry& each) { return each.linker == &linker; });
  klass.flags &= ~Class::IsLinking;
  if (vm.failed()) {
    vm.registry.remove_class(code.name);
    return nullptr;
  }
  if (klass.tenure != Tenure::Lasting) offer_for_revival(vm, linker, ancestry);
  return &klass;
}

}  // namespace

std::string ClassLinker::capital_kind() const {
  std::string kind(class_.kind_name());
  kind[0] = static_cast<char>(kind[0] - ('a' - 'A'));
  return kind;
}

Ancestry load_ancestry(Vm& vm, const ClassCode& code) {
  const auto load = [&](const String& ancestor, std::string_view kind) {
    // One that is waiting for its own checks is complete enough to be inherited from.
    Class* found = vm.registry.classes().find(ancestor);
    if (found == nullptr) found = vm.registry.find_class(ancestor, ClassLookup::ShortNames);
    // A built-in class may extend one that the host has removed, and no other may.
    if (is_removed_class(vm, ancestor) && (found == nullptr || is_removed(vm, *found))) {
      const bool is_builtin = code.file == nullptr && find_builtin(vm, &Builtins::classes, code.name.view()) != nullptr;
      found = is_builtin ? &vm.registry.builtin_class(ancestor) : nullptr;
    }
    if (found == nullptr && !vm.failed()) vm.throw_error(kind, " \"", ancestor, "\" not found");
    return found;
  };
  Ancestry ancestry;
  if (code.parent && (ancestry.parent = load(code.parent, "Class")) == nullptr) return ancestry;
  const std::string_view name = code.name.c_str();
  for (const String& trait_name : code.traits) {
    Class* trait = load(trait_name, "Trait");
    if (trait == nullptr) return ancestry;
    if (!trait->is(modifier::is_trait)) vm.throw_error(name, " cannot use ", trait->name, " - it is not a trait");
    report_if_deprecated(vm, *trait->code, trait, concat("Trait ", trait->name, " used by ", name));
    if (vm.failed()) return ancestry;
    if (std::ranges::find(ancestry.traits, trait) == ancestry.traits.end()) ancestry.traits.push_back(trait);
  }
  for (const String& interface_name : code.interfaces) {
    if (ancestry.interfaces.emplace_back(load(interface_name, "Interface")) == nullptr) break;
  }
  return ancestry;
}

ClassLinker::ClassLinker(Vm& vm, Class& klass, const Ancestry& ancestry)
    : vm_(vm), code_(*klass.code), class_(klass), variance_(vm), declared_interfaces_(ancestry.interfaces) {
  klass.parent = ancestry.parent;
  klass.used_traits = ancestry.traits;
}

void ClassLinker::notify(int level, std::string message, const SourcePosition& position) {
  notices.push_back({level, message, std::string(position.file), position.line});
  if (!is_quiet) vm_.raise_at(level, std::move(message), position);
}

void ClassLinker::add_method(Function& method) {
  if (class_.is(modifier::is_interface)) method.modifiers |= modifier::is_abstract;
  class_.methods.set(method.name, &method);
}

Property& ClassLinker::add_property(const PropertyCode& code) {
  Property& property = *class_.own_properties.emplace_back(std::make_unique<Property>());
  property.name = property.mangled_name = code.name;
  if (!code.is(modifier::is_public)) {
    const std::string_view nul("\0", 1);
    const std::string mangled = concat(nul, code.is(modifier::is_private) ? class_.name.view() : "*", nul, code.name);
    property.mangled_name = class_.home != nullptr ? String(vm_.heap, mangled) : vm_.registry.intern(mangled);
  }
  property.code = &code;
  property.owner = &class_;
  property.prototype = &property;
  property.modifiers = code.modifiers;
  property.type = TypeCheck(code.type);
  if (code.get_hook != nullptr) property.get_hook = &vm_.registry.make_function(*code.get_hook, &class_);
  if (code.set_hook != nullptr) property.set_hook = &vm_.registry.make_function(*code.set_hook, &class_);
  class_.properties.set(property.name, &property);
  return property;
}

void ClassLinker::add_constant(const ConstantCode& code) {
  ClassConstant& constant = *class_.own_constants.emplace_back(new ClassConstant{&code, &class_});
  if (!code.is_case) constant.value = code.value.literal;
  class_.constants.set(code.name, &constant);
}

void ClassLinker::add_enum_members() {
  const std::array<PropertyCode, 3>& codes = vm_.state<EnumProperties>().codes;
  const bool is_backed = code_.backing_type != 0;
  add_property(codes[0]);
  if (is_backed) add_property(codes[code_.backing_type == type_mask::integer ? 1 : 2]);
  for (const Builtin& row : enum_methods.first(is_backed ? enum_methods.size() : 1)) {
    if (class_.methods.find(row.name()) != nullptr)
      fail("Cannot redeclare ", name(), "::", lowercase(row.name()), "()");
    add_method(vm_.registry.make_builtin(row, &class_));
  }
  declared_interfaces_.push_back(&vm_.registry.builtin_class("UnitEnum"));
  if (is_backed) declared_interfaces_.push_back(&vm_.registry.builtin_class("BackedEnum"));
  class_.flags |= Class::ForbidsDynamicProperties;
}

void ClassLinker::find_magic_methods() {
  const auto method = [this](std::string_view method_name) { return class_.methods.find(method_name); };
  class_.magic = {method("__construct"),  method("__destruct"), method("__clone"),   method("__get"),
                  method("__set"),        method("__isset"),    method("__unset"),   method("__call"),
                  method("__callStatic"), method("__invoke"),   method("__toString")};
  if (class_.is_subtype_of("ArrayAccess")) {
    class_.magic.offset_get = method("offsetGet");
    class_.magic.offset_set = method("offsetSet");
    class_.magic.offset_exists = method("offsetExists");
    class_.magic.offset_unset = method("offsetUnset");
  }
  if (class_.is_subtype_of("Iterator")) {
    class_.magic.rewind = method("rewind");
    class_.magic.valid = method("valid");
    class_.magic.current = method("current");
    class_.magic.key = method("key");
    class_.magic.next = method("next");
  }
  if (class_.is_subtype_of("IteratorAggregate")) class_.magic.get_iterator = method("getIterator");
}

void ClassLinker::run_check(const std::function<Verdict(bool)>& check) {
  if (!class_.is_builtin() && check(false) == Verdict::Unknown) open_checks_.push_back(check);
}

void ClassLinker::close_checks() {
  if (!open_checks_.empty()) variance_.load_missing(class_);
  close_checks_of_ancestors(vm_, class_);
  while (closed_count_ < open_checks_.size() && !vm_.failed()) open_checks_[closed_count_++](true);
  if (!vm_.failed()) class_.flags &= ~Class::IsLinking;
}

// Machine code may rest on what this class makes untrue of them.
void ClassLinker::tell_ancestors() {
  if (class_.parent == nullptr) return;
  class_.parent->has_children = true;
  for (const auto& [name, method] : class_.parent->methods) {
    if (!method->is_overridden && class_.methods.find(name) != method) break_assumption(vm_, method->is_overridden);
  }
  if (!class_.has(Class::HasHooks)) return;
  for (Class* ancestor : class_.parent->lineage) break_assumption(vm_, ancestor->has_hooks_below);
}

// PHP's order: own members, then the traits', then the parent's, then the interfaces'.
void ClassLinker::link() {
  assert(class_.lineage.empty() && "a class is linked once");
  if (class_.is(modifier::is_enum)) add_enum_members();
  // A built-in class lists its parent's constants first.
  if (class_.is_builtin() && class_.parent != nullptr) class_.constants = class_.parent->constants;
  for (const ConstantCode& constant : code_.constants) add_constant(constant);
  for (const PropertyCode& property : code_.properties) add_property(property);
  if (code_.find_attribute("AllowDynamicProperties") != nullptr && !class_.is(modifier::is_enum)) {
    class_.flags |= Class::AllowsDynamicProperties;
  }
  if (class_.is(modifier::is_readonly)) class_.flags |= Class::ForbidsDynamicProperties;
  if (class_.is(modifier::is_anonymous)) class_.flags |= Class::Unserializable;
  if (!resolve_trait_rules()) return;
  use_trait_methods(false);
  for (Class* trait : class_.used_traits) use_trait_constants(*trait);
  for (Class* trait : class_.used_traits) use_trait_properties(*trait);

  if (Class* parent = class_.parent) {
    check_parent();
    if (vm_.failed()) return;
    assert(parent->lineage.size() == parent->depth + 1 && parent->lineage.back() == parent &&
           "a parent is linked before its children");
    class_.lineage = parent->lineage;
    class_.interfaces = parent->interfaces;
    class_.flags |=
        parent->flags & (Class::AllowsDynamicProperties | Class::ForbidsDynamicProperties | Class::Unserializable);
    if (class_.state_type == nullptr) class_.state_type = parent->state_type;
    inherit_from(*parent);
  }
  class_.depth = static_cast<std::uint32_t>(class_.lineage.size());
  class_.lineage.push_back(&class_);
  use_trait_methods(true);
  assign_slots();
  assert((class_.parent == nullptr || class_.slots.size() >= class_.parent->slots.size()) &&
         "an instance has its parent's slots first, which the caches of properties rely on");
  implement_interfaces();
  find_magic_methods();
  tell_ancestors();
  if (class_.is_subtype_of("Traversable")) class_.flags |= Class::IsTraversable;
  if (class_.is_subtype_of("Throwable")) class_.flags |= Class::IsThrowable;
  if (class_.state_type != nullptr && class_.state_type->is_true != nullptr) {
    class_.is_true = class_.state_type->is_true;
    break_assumption(vm_, vm_.registry.has_false_objects);
  }
  class_.state_bytes = class_.state_type != nullptr ? class_.state_type->bytes : 0;
  const bool is_plain = class_.state_type == nullptr && class_.magic.destructor == nullptr && class_.unit == nullptr;
  class_.destroy_instance = is_plain ? destroy_plain_object : destroy_object;
  if (class_.is_builtin()) return;
  for (const auto& property : class_.own_properties) check_hooks(*property);
  check_abstract_methods();
  if (class_.is(modifier::is_enum)) check_enum();
  check_override_attributes();
}

std::string redeclaration_message(const Class& existing, std::string_view name) {
  return concat("Cannot redeclare ", existing.kind_name(), " ", name,
                existing.is_builtin()
                    ? ""
                    : concat(" (previously declared in ", existing.code->file->path, ":", existing.code->line, ")"));
}

Class* declare_class(Vm& vm, const ClassCode& code) {
  return name_is_free(vm, code) ? link_user_class(vm, code, false) : nullptr;
}

Class* declare_anonymous_class(Vm& vm, const ClassCode& code) {
  // A file that stays, and is compiled twice, gives its classes the same names twice.
  Class* other = vm.registry.added_class(code.name);
  if (other == nullptr || other->code == &code) return other != nullptr ? other : link_user_class(vm, code, false);
  auto& renamed = vm.state<RenamedClasses>().codes;
  const auto [entry, is_new] = renamed.try_emplace(&code, code);
  if (is_new) entry->second.name = vm.registry.intern(concat(code.name, "-", renamed.size()));
  return declare_anonymous_class(vm, entry->second);
}

void hoist_class(Vm& vm, const ClassCode& code) {
  if (code.parent && vm.registry.find_class(code.parent, ClassLookup::Loaded) == nullptr) return;
  const Class* other = vm.registry.find_class(code.name, ClassLookup::Loaded);
  if (other == nullptr) {
    link_user_class(vm, code, true);
  } else if (other->code == &code) {
    name_is_free(vm, code);
  }
}

Class& link_builtin_class(Vm& vm, const BuiltinClass& entry, ClassCode& code) {
  std::uint32_t flags = 0;
  const std::vector<const Builtin*> methods = read_class(vm.registry, entry, code, flags);
  Class& klass = vm.registry.make_class(code);
  klass.flags = flags;
  klass.state_type = entry.state_type;
  klass.role = entry.role;
  ClassLinker linker(vm, klass, load_ancestry(vm, code));
  for (const Builtin* row : methods) linker.add_method(vm.registry.make_builtin(*row, &klass));
  linker.link();
  if (entry.state_type != nullptr && entry.state_type->destroy != nullptr)
    klass.destroy_instance = entry.state_type->destroy;
  return klass;
}

}  // namespace minphp
