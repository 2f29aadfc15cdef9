// Questions about classes and objects.
#include "stdlib/support/declared_properties.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/names.h"
#include "vm/sdk/objects.h"
#include "vm/sdk/scripts.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

constexpr std::uint32_t not_a_class = modifier::is_interface | modifier::is_trait;

ClassLookup lookup_for(bool autoload) { return autoload ? ClassLookup::Autoload : ClassLookup::Loaded; }

// A class that has been found by a name keeps that name, and stays for as long as the engine.
struct KnownClasses final : ScratchState {
  NameCache<Class*> by_name;
};

[[gnu::noinline]] Class* find_and_remember(Vm& vm, const String& name, ClassLookup lookup) {
  Class* klass = vm.registry.find_class(name, lookup);
  if (klass != nullptr && !klass->has(Class::IsLinking)) vm.state<KnownClasses>().by_name.remember(name, klass);
  return klass;
}

Class* find_class(Call& call, const String& name, ClassLookup lookup) {
  Class* const* known = call.vm().state<KnownClasses>().by_name.find(name);
  return known != nullptr ? *known : find_and_remember(call.vm(), name, lookup);
}

// Null for an unknown name, and for what is neither an object nor a string.
Class* class_of(Call& call, const Value& object_or_class, bool autoload = true) {
  if (object_or_class.is_object()) return &object_or_class.as_object().klass();
  if (!object_or_class.is_string()) return nullptr;
  return find_class(call, object_or_class.as_string(), lookup_for(autoload));
}

// As class_of(), with a TypeError for the wrong type.
Class* class_if_known(Call& call, const Value& object_or_class, bool autoload = true) {
  if (!object_or_class.is_object() && !object_or_class.is_string()) {
    call.type_error(1, "must be of type object|string, ", value_name(object_or_class), " given");
  }
  return class_of(call, object_or_class, autoload);
}

// As class_of(), with a TypeError whenever that gives null.
Class* required_class(Call& call, const Value& object_or_class) {
  Class* klass = class_of(call, object_or_class);
  if (klass == nullptr && !call.failed()) {
    call.type_error(1, "must be an object or a valid class name, ", value_name(object_or_class), " given");
  }
  return klass;
}

Result<String> get_class(Call& call, Object* object) {
  if (object != nullptr) return object->klass().name;
  const Class* scope = call.caller_scope();
  if (scope == nullptr)
    return call.vm().throw_error("get_class() without arguments must be called from within a class");
  call.vm().deprecated("Calling get_class() without arguments is deprecated");
  return scope->name;
}

Result<String> get_called_class(Call& call) {
  const Frame* caller = call.vm().user_frame();
  const Class* called = caller != nullptr ? caller->called_class() : nullptr;
  if (called == nullptr) return call.vm().throw_error("get_called_class() must be called from within a class");
  return called->name;
}

Value get_parent_class(Call& call, const Value& object_or_class) {
  if (object_or_class.is_undefined())
    call.vm().deprecated("Calling get_parent_class() without arguments is deprecated");
  const Class* klass = object_or_class.is_undefined() ? call.caller_scope() : required_class(call, object_or_class);
  return klass != nullptr && klass->parent != nullptr ? Value(klass->parent->name) : Value(false);
}

template <bool counts_itself>
bool descends_from(Call& call, const Value& object_or_class, const String& name, bool allow_string) {
  if (object_or_class.is_string() && !allow_string) return false;
  const Class* klass = class_of(call, object_or_class);
  if (klass == nullptr) return false;
  if (klass->name == name) return counts_itself;
  const Class* ancestor = find_class(call, name, ClassLookup::Loaded);
  return ancestor != nullptr && (ancestor == klass ? counts_itself : klass->is_subtype_of(*ancestor));
}

Result<Array> get_class_vars(Call& call, std::string_view name) {
  Class* klass = call.vm().registry.find_class(name);
  if (call.failed()) return Failed{};
  if (klass == nullptr) return call.type_error(1, "must be a valid class name, ", name, " given");
  if (!initialize_class(call.vm(), *klass)) return Failed{};
  const Class* scope = call.caller_scope();
  Array defaults = Array::hash(call.heap(), klass->properties.size());
  for (const bool statics : {false, true}) {
    for (const auto& [key, property] : klass->properties) {
      // A built-in's virtual property stands for a stored one that has no default.
      const bool is_virtual = property->is_virtual();
      if (property->is(modifier::is_static) != statics || (is_virtual && !property->owner->is_builtin())) continue;
      if (!is_accessible(*property, scope)) continue;
      Value value = statics      ? declared_default(call.vm(), *property)
                    : is_virtual ? Value()
                                 : klass->defaults[property->slot];
      defaults->set(property->name, value.is_undefined() ? Value(nullptr) : std::move(value));
    }
  }
  return defaults;
}

Array get_object_vars(Call& call, Object& object) { return visible_properties(call.vm(), object, call.caller_scope()); }

Array get_mangled_object_vars(Call& call, Object& object) {
  const Array properties = mangled_properties(call.vm(), object);
  Array with_integer_keys = Array::hash(call.heap(), properties.size());
  for (const auto [key, value] : properties)
    with_integer_keys->set(key.to_string(call.heap()), value.copy_for_container());
  return with_integer_keys;
}

Result<Array> get_class_methods(Call& call, const Value& object_or_class) {
  const Class* klass = required_class(call, object_or_class);
  if (klass == nullptr) return Failed{};
  const Class* scope = call.caller_scope();
  Array names(call.heap(), klass->methods.size());
  for (const auto& [key, method] : klass->methods) {
    if (is_accessible(*method, scope)) names->append(method->name);
  }
  return names;
}

bool method_exists(Call& call, const Value& object_or_class, std::string_view name) {
  const Class* klass = class_if_known(call, object_or_class);
  if (klass == nullptr) return false;
  const Function* method = klass->methods.find(name);
  if (method == nullptr && object_or_class.is_object())
    method = own_method_of(call.vm(), object_or_class.as_object(), name);
  if (method == nullptr && object_or_class.is_object()) {
    const auto* outer = dynamic_cast<ForwardingState*>(object_or_class.as_object().builtin_state());
    if (Object* inner = outer != nullptr ? outer->forwarding_target() : nullptr)
      return !call.vm().stack_guard.overflows() && method_exists(call, ObjectRef(inner), name);
  }
  if (method == nullptr) return klass == call.vm().registry.closure_class && equals_ignoring_case(name, "__invoke");
  return object_or_class.is_object() || !method->is(modifier::is_private) || method->scope == klass;
}

bool property_exists(Call& call, const Value& object_or_class, const String& name) {
  const Class* klass = class_if_known(call, object_or_class);
  if (klass == nullptr) return false;
  const Property* property = klass->properties.find(name);
  if (property != nullptr && belongs_to(*property, *klass)) return true;
  return object_or_class.is_object() &&
         has_property(call.vm(), object_or_class.as_object(), name, call.caller_scope(), Presence::Exists);
}

template <std::uint32_t asked, std::uint32_t wanted>
bool exists(Call& call, const String& name, bool autoload) {
  const Class* klass = find_class(call, name, lookup_for(autoload));
  return klass != nullptr && (klass->modifiers & asked) == wanted;
}

bool is_reserved_class_name(std::string_view name) {
  const std::string word = lowercase(unqualified(name));
  return word == "self" || word == "parent" || (type_mask::named(word) != 0);
}

Result<bool> class_alias(Call& call, std::string_view name, std::string_view alias, bool autoload) {
  Vm& vm = call.vm();
  Class* klass = vm.registry.find_class(name, lookup_for(autoload));
  if (klass == nullptr) {
    if (!call.failed()) vm.warning("Class \"", name, "\" not found");
    return false;
  }
  const std::string_view bare = without_leading_backslash(alias);
  if (is_reserved_class_name(bare)) {
    return vm.fatal("Cannot use \"", lowercase(bare), "\" as a class alias as it is reserved");
  }
  if (bare == "_") vm.deprecated("Using \"_\" as a class alias is deprecated since 8.4");
  if (vm.registry.add_class(call.string(bare), *klass)) return true;
  vm.warning(redeclaration_message(*klass, alias));
  return false;
}

bool is_interface(const BuiltinClass& entry) {
  SignatureReader reader(entry.header);
  reader.modifiers();
  return reader.word() == "interface";
}

template <std::uint32_t kind>
Array declared_names(Call& call) {
  const Registry& registry = call.vm().registry;
  Array names(call.heap());
  for (const Module* module : every_module(call.vm())) {
    for (const Builtins* part : module->parts) {
      for (const BuiltinClass& entry : part->classes) {
        if ((is_interface(entry) ? modifier::is_interface : 0) != kind || is_removed_class(call.vm(), entry.name))
          continue;
        names->append(call.string(entry.name));
      }
    }
  }
  if (HostApi* api = call.vm().host.api) api->load_all();
  for (const auto& [name, klass] : registry.classes()) {
    if (klass == nullptr || klass->has(Class::IsLinking) || (klass->modifiers & not_a_class) != kind) continue;
    if (is_removed(call.vm(), *klass)) continue;
    if (!equals_ignoring_case(name, klass->name)) {
      names->append(call.string(lowercase(name)));
    } else if (!klass->is_builtin() || find_builtin(call.vm(), &Builtins::classes, name) == nullptr) {
      names->append(klass->name);
    }
  }
  for (const auto& [name, klass] : registry.disposable_classes()) {
    if (kind == 0 && !klass->has(Class::IsLinking)) names->append(klass->name);
  }
  return names;
}

std::vector<Class*> interfaces_of(const Class& klass) { return klass.interfaces; }
std::vector<Class*> traits_of(const Class& klass) { return klass.used_traits; }
std::vector<Class*> parents_of(const Class& klass) { return {klass.lineage.rbegin() + 1, klass.lineage.rend()}; }

template <std::vector<Class*> (*relatives_of)(const Class&)>
Value relatives(Call& call, const Value& object_or_class, bool autoload) {
  const Class* klass = class_if_known(call, object_or_class, autoload);
  if (klass == nullptr) {
    if (call.failed()) return {};
    call.warning("Class ", object_or_class.as_string(), " does not exist", autoload ? " and could not be loaded" : "");
    return false;
  }
  Array names = Array::hash(call.heap());
  for (const Class* relative : relatives_of(*klass)) names->set(relative->name, relative->name);
  return names;
}

std::int64_t spl_object_id(Call& /*call*/, Object& object) { return object.id; }

String spl_object_hash(Call& call, Object& object) {
  std::array<char, 32> hash{};
  hash.fill('0');
  std::size_t digit = 16;
  for (std::uint32_t rest = object.id; rest != 0; rest >>= 4) hash[--digit] = lower_digits[rest & 15];
  return call.string({hash.data(), hash.size()});
}

// Where a signature leaves $object_or_class without a type, the function words the TypeError itself, as PHP's does.
constexpr auto functions = builtin_table(
    builtin<get_class>("get_class(object $object = UNKNOWN): string").is(Intrinsic::GetClass).php_inlines(0, 1),
    builtin<get_called_class>("get_called_class(): string").php_inlines(0, 0),
    builtin<get_parent_class>("get_parent_class($object_or_class = UNKNOWN): string|false"),
    builtin<descends_from<false>>(
        "is_subclass_of(mixed $object_or_class, string $class, bool $allow_string = true): bool"),
    builtin<descends_from<true>>("is_a(mixed $object_or_class, string $class, bool $allow_string = false): bool"),
    builtin<get_class_vars>("get_class_vars(string $class): array"),
    builtin<get_object_vars>("get_object_vars(object $object): array"),
    builtin<get_mangled_object_vars>("get_mangled_object_vars(object $object): array"),
    builtin<get_class_methods>("get_class_methods($object_or_class): array"),
    builtin<method_exists>("method_exists($object_or_class, string $method): bool"),
    builtin<property_exists>("property_exists($object_or_class, string $property): bool").php_frameless(2, 2),
    builtin<exists<not_a_class, 0>>("class_exists(string $class, bool $autoload = true): bool").php_frameless(1, 2),
    builtin<exists<not_a_class, modifier::is_interface>>(
        "interface_exists(string $interface, bool $autoload = true): bool"),
    builtin<exists<not_a_class, modifier::is_trait>>("trait_exists(string $trait, bool $autoload = true): bool"),
    builtin<exists<modifier::is_enum, modifier::is_enum>>("enum_exists(string $enum, bool $autoload = true): bool"),
    builtin<class_alias>("class_alias(string $class, string $alias, bool $autoload = true): bool"),
    builtin<declared_names<0>>("get_declared_classes(): array"),
    builtin<declared_names<modifier::is_trait>>("get_declared_traits(): array"),
    builtin<declared_names<modifier::is_interface>>("get_declared_interfaces(): array"),
    builtin<relatives<interfaces_of>>("class_implements($object_or_class, bool $autoload = true): array|false"),
    builtin<relatives<parents_of>>("class_parents($object_or_class, bool $autoload = true): array|false"),
    builtin<relatives<traits_of>>("class_uses($object_or_class, bool $autoload = true): array|false"),
    builtin<spl_object_id>("spl_object_id(object $object): int").pure(),
    builtin<spl_object_hash>("spl_object_hash(object $object): string").pure());

}  // namespace

extern constexpr Builtins class_introspection_builtins{.functions = functions};

}  // namespace minphp
