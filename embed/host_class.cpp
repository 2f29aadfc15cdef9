// The PHP classes that stand for a host's C++ classes, and their instances.
#include <algorithm>
#include <unordered_map>

#include "embed/host_function.h"
#include "vm/builtins/builtin.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/instances.h"
#include "vm/semantics/properties.h"

namespace minphp::api {
namespace detail {
namespace {

struct HostClass {
  [[nodiscard]] const ClassDescription::Property* find_property(std::string_view name) const {
    for (const ClassDescription::Property& property : description.properties) {
      if (property.name == name) return &property;
    }
    return base != nullptr ? base->find_property(name) : nullptr;
  }

  Link* link = nullptr;
  ClassDescription description;
  const HostClass* base = nullptr;
  php::Class* klass = nullptr;
  std::string header;
  std::vector<std::unique_ptr<Binding>> methods;
  std::vector<Builtin> members;
  BuiltinClass entry;
  // The objects of shared instances, so that the same instance is the same object.
  std::unordered_map<void*, Object*> shared;
};

struct HostObject final : BuiltinState {
  ~HostObject() override {
    if (owner == nullptr) return;
    const auto known = of_class->shared.find(pointer);
    if (known != of_class->shared.end() && known->second == &Object::holding(*this)) of_class->shared.erase(known);
    if (Core* core = of_class->link->core) core->vm.heap.refund(bytes);
  }

  // A property's getter or setter says why, if the instance is gone.
  bool intercepts_property(Object& /*self*/, const String& name) override {
    return of_class != nullptr && of_class->find_property(name) != nullptr;
  }
  php::Value read_property(Vm& vm, Object& self, const String& name, php::Access access) override {
    php::Value value = get(*of_class->find_property(name), self);
    // To write inside a copy would change nothing. `.=` and its like read for an update, and then write the property.
    const bool is_lost =
        value.is_object() ? is_sole_owner(value.as_object()) : value.is_array() || access != php::Access::Update;
    if (access >= php::Access::Write && is_lost && !vm.failed()) {
      vm.throw_error("Indirect modification of ", self.klass().display_name(), "::$", name, " is not allowed");
    }
    return value;
  }
  void write_property(Vm& vm, Object& self, const String& name, const php::Value& value) override {
    HostFunction* set = of_class->find_property(name)->set.get();
    if (set == nullptr) {
      vm.throw_error("Cannot modify readonly property ", self.klass().display_name(), "::$", name);
      return;
    }
    const php::Value argument = value.dereferenced();
    call_host(*of_class->link, *set, ObjectRef(&self), &argument, nullptr);
  }
  bool has_property(Vm& /*vm*/, Object& self, const String& name, Presence presence) override;
  void unset_property(Vm& vm, Object& self, const String& name) override {
    vm.throw_error("Cannot unset ", self.klass().display_name(), "::$", name);
  }
  Array properties_for(Vm& vm, Object& self, PropertyPurpose /*purpose*/) override {
    Array properties = Array::hash(vm.heap);
    if (pointer != nullptr) add_properties(vm, *of_class, self, *properties);
    for (const auto [key, value] : mangled_properties(vm, self)) properties->set(key, value);
    return properties;
  }
  // Without this, all instances of a class would be equal.
  std::optional<int> compare(Vm& /*vm*/, Object& self, Object& other) override { return &self == &other ? 0 : 1; }

  static bool is_sole_owner(Object& object) {
    const HostObject* state = state_if<HostObject>(object);
    return object.is_unique() && state != nullptr && state->owner.use_count() == 1;
  }
  php::Value get(const ClassDescription::Property& property, Object& self) const {
    return call_host(*of_class->link, *property.get, ObjectRef(&self), nullptr, nullptr);
  }
  void add_properties(Vm& vm, const HostClass& declaring, Object& self, ArrayData& properties) const {
    if (declaring.base != nullptr) add_properties(vm, *declaring.base, self, properties);
    for (const ClassDescription::Property& property : declaring.description.properties) {
      if (!vm.failed()) properties.set_text(property.name, get(property, self));
    }
  }
  void hold(Vm& vm, HostClass& instance_class, Instance instance) {
    of_class = &instance_class;
    pointer = instance.pointer;
    owner = std::move(instance.owner);
    bytes = instance.bytes;
    if (bytes > 0) vm.heap.charge(bytes);
  }

  HostClass* of_class = nullptr;  // null until it is constructed
  void* pointer = nullptr;        // null once it is revoked
  std::shared_ptr<void> owner;
  std::size_t bytes = 0;
};

bool HostObject::has_property(Vm& /*vm*/, Object& self, const String& name, Presence presence) {
  if (presence == Presence::Exists) return true;
  const php::Value value = get(*of_class->find_property(name), self);
  return presence == Presence::IsSet ? value.is_set() : is_truthy(value);
}

void never_called(Call& call) { call.vm().throw_error("Only the host makes a ", call.self().klass().display_name()); }

}  // namespace

struct HostClasses {
  std::vector<std::unique_ptr<HostClass>> all;
};

namespace {

HostClass* find_class(const Core& core, const void* type) {
  if (core.classes == nullptr) return nullptr;
  for (const std::unique_ptr<HostClass>& bound : core.classes->all) {
    if (bound->description.type == type) return bound.get();
  }
  return nullptr;
}

Failure unbound_class() {
  return usage_error("The C++ class is not bound in this engine, and has no minphp::Convert of its own");
}

HostObject* host_object(const Value& value) {
  return is_alive(Access::link(value)) && inner(value).is_object() ? state_if<HostObject>(inner(value).as_object())
                                                                   : nullptr;
}

// Fills in the header and the members, in the form of a built-in table.
Result<void> describe(Core& core, HostClass& bound) {
  const ClassDescription& description = bound.description;
  bound.header = "class " + description.name;
  if (bound.base != nullptr) bound.header += " extends " + bound.base->description.name;
  for (const std::string& name : description.interfaces) {
    const php::Class* interface = core.vm.registry.find_class(name, ClassLookup::Loaded);
    if (interface == nullptr || !interface->is(modifier::is_interface) || !interface->is_builtin()) {
      return usage_error(concat(name, " is not a built-in interface"));
    }
    for (const auto& [method, declaration] : interface->methods) {
      const auto declares = [wanted = method](const ClassDescription::Method& given) {
        return Builtin{given.signature}.is_named(wanted);
      };
      if (std::none_of(description.methods.begin(), description.methods.end(), declares)) {
        return usage_error(concat(description.name, " lacks ", declaration->qualified_name(), "()"));
      }
    }
    bound.header += concat(&name == description.interfaces.data() ? " implements " : ", ", name);
  }
  bound.header += "; unserializable sealed";

  bool has_constructor = false;
  for (const ClassDescription::Method& method : description.methods) {
    Result<std::unique_ptr<Binding>> made = Binding::make(core, method.signature, method.function);
    if (!made) return std::move(made).failure();
    Binding& binding = *bound.methods.emplace_back(*std::move(made));
    const std::string name(Builtin{binding.signature}.name());
    if (method.is_static) binding.signature.insert(0, "static ");
    for (const Builtin& earlier : bound.members) {
      if (earlier.is_named(name)) return usage_error(concat("Cannot redeclare ", description.name, "::", name, "()"));
    }
    has_constructor = has_constructor || equals_ignoring_case(name, "__construct");
    bound.members.push_back({binding.signature, binding.body(), name_hash(name)});
  }
  // It also hides a base's, which would make an instance of the wrong C++ class.
  if (!has_constructor) bound.members.push_back(builtin<never_called>("__construct()"));
  for (const ClassDescription::Property& property : description.properties) {
    if (property.get->arity != 0 || (property.set != nullptr && property.set->arity != 1)) {
      return usage_error(concat("The getter of $", property.name, " must take no parameter, and its setter one"));
    }
  }
  bound.entry = {bound.header, description.name, bound.members, &state_type_of<HostObject>,
                 name_hash(description.name)};
  return {};
}

}  // namespace

Result<Value> make_object(Engine& engine, Instance instance) {
  Link* link = Core::link_of(engine);
  if (!is_alive(link)) return engine_is_gone();
  HostClass* bound = find_class(*link->core, instance.type);
  if (bound == nullptr) return unbound_class();
  return enter(link, [&](Core& core) -> php::Value {
    const auto known = instance.owner != nullptr ? bound->shared.find(instance.pointer) : bound->shared.end();
    // One that nothing holds is waiting to be freed.
    if (known != bound->shared.end() && known->second->count > 0) return ObjectRef(known->second);
    const ObjectRef object = instantiate(core.vm, *bound->klass);
    if (!object) return {};
    if (instance.owner != nullptr && instance.bytes == 0) bound->shared[instance.pointer] = object.get();
    object->state<HostObject>().hold(core.vm, *bound, std::move(instance));
    return object;
  });
}

Result<void> install(const Value& self, Instance instance) {
  HostObject* state = host_object(self);
  if (state == nullptr) return engine_is_gone();
  // A method in progress may be using the first.
  if (state->of_class != nullptr) return usage_error("Cannot call the constructor twice");
  Core& core = *Access::link(self)->core;
  HostClass& bound = *find_class(core, instance.type);
  state->hold(core.vm, bound, std::move(instance));
  return {};
}

Result<void*> instance_of(const Value& value, const void* type, std::shared_ptr<void>* owner) {
  HostObject* state = host_object(value);
  if (state != nullptr && state->pointer == nullptr) {
    const char* why = state->of_class == nullptr ? "not been constructed" : "been taken back by the host";
    return usage_error(concat("The ", value.type_name(), " object has ", why));
  }
  void* pointer = state != nullptr ? state->pointer : nullptr;
  for (const HostClass* bound = state != nullptr ? state->of_class : nullptr; bound != nullptr; bound = bound->base) {
    if (bound->description.type != type) {
      if (bound->base != nullptr) pointer = bound->description.to_base(pointer);
      continue;
    }
    if (owner == nullptr) return pointer;
    if (state->owner == nullptr) return usage_error(concat("The ", value.type_name(), " object is only lent"));
    *owner = state->owner;
    // From now on the host may hand it back.
    state->of_class->shared[state->pointer] = &inner(value).as_object();
    return pointer;
  }
  const Link* link = Access::link(value);
  const HostClass* wanted = is_alive(link) ? find_class(*link->core, type) : nullptr;
  if (is_alive(link) && wanted == nullptr) return unbound_class();
  return mismatch(wanted != nullptr ? std::string_view(wanted->description.name) : "object", value);
}

Slot share_self(const Invocation& call, const void* type, const void* returned) {
  const Borrowed self(*call.self, call.link);
  const Result<void*> pointer = instance_of(self.get(), type);
  if (pointer && *pointer == returned) return share(call.link, self.get());
  const Failure failure = usage_error("A method may return no reference but *this: it could dangle");
  return raise_in_script(call.link, failure.error());
}

}  // namespace detail

void Loan::revoke() noexcept {
  if (detail::HostObject* state = detail::host_object(object_)) state->pointer = nullptr;
  object_ = {};
}

Result<void> Engine::define_class(const detail::ClassDescription& description) {
  if (!is_alive(link_)) return detail::engine_is_gone();
  detail::Core& core = *link_->core;
  Registry& registry = core.vm.registry;
  const std::string& name = description.name;
  if (name.empty() || is_digit(name[0]) || name.find_first_of("|?") != std::string::npos ||
      SignatureReader(name).word() != name) {
    return detail::usage_error(concat("\"", name, "\" is not a name for a class"));
  }
  // Built-ins know a class by its name, so another that took a removed one's would be mistaken for it.
  if (registry.find_class(name, ClassLookup::Loaded) != nullptr || registry.classes().find(name) != nullptr ||
      detail::find_class(core, description.type) != nullptr) {
    return detail::usage_error("Cannot redeclare class " + name);
  }
  auto bound = std::make_unique<detail::HostClass>();
  bound->link = link_;
  bound->description = description;
  if (description.base_type != nullptr) {
    bound->base = detail::find_class(core, description.base_type);
    if (bound->base == nullptr) return detail::usage_error(concat("The base of ", name, " must be defined first"));
  }
  if (Result<void> described = detail::describe(core, *bound); !described) return described;

  if (core.classes == nullptr) core.classes = std::make_shared<detail::HostClasses>();
  detail::HostClass& kept = *core.classes->all.emplace_back(std::move(bound));
  const auto load = [&](detail::Core& /*core*/) {
    kept.klass = &registry.load_builtin_class(kept.entry);
    for (const std::unique_ptr<detail::Binding>& method : kept.methods) {
      kept.klass->methods.find(Builtin{method->signature}.name())->host_data = method.get();
    }
    return php::Value();
  };
  return detail::enter(link_, load).failure();
}

}  // namespace minphp::api
