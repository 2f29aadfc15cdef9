#include "vm/semantics/lazy_objects.h"

#include <algorithm>

#include "vm/engine/vm.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/instances.h"
#include "vm/semantics/lifetime.h"
#include "vm/semantics/references.h"

namespace minphp {
namespace {

using namespace std::string_view_literals;

// The entries of a lazy object's table, under names that no script can give a property.
constexpr auto initializer_key = "\0*\0initializer"sv;
constexpr auto closure_key = "\0*\0closure"sv;
constexpr auto is_proxy_key = "\0*\0is_proxy"sv;
constexpr auto skips_key = "\0*\0skips_serializing"sv;
constexpr auto instance_key = "\0*\0instance"sv;

struct RunningInitializers : ScratchState {
  std::vector<const Object*> objects;
};

// Undefined if there is none. It may be anything: an ArrayObject that wraps an object which is then reset can write
// here.
Value entry_of(const Object& object, std::string_view key) {
  const bool has_table = object.is_lazy() && object.dynamic_properties;
  const Value* const entry = has_table ? object.dynamic_properties->find_text(key) : nullptr;
  return entry != nullptr ? *entry : Value();
}

bool waits(const Value& slot) { return slot.is_undefined() && (slot.extra() & Object::IsPending) != 0; }

// The caller releases what this gives, once the object is in a state that a destructor may see.
Value take_slot(Object& object, std::size_t index) {
  Value& slot = object.slot(index);
  const Property& property = *object.klass().slots[index];
  if (slot.is_reference() && property.is_typed())
    remove_type_source(object.klass().vm->heap, slot.as_reference(), property);
  Value taken = std::move(slot);
  slot = {};
  return taken;
}

// A proxy's destructor never runs, and a ghost's only once it is initialised.
void become_lazy(Vm& vm, Object& object, Ref<ArrayData> table) {
  break_assumption(vm, object.klass().has_lazy_instances);
  object.flags |= Object::IsLazy | Object::SkipsDestructor;
  object.dynamic_properties = std::move(table);
}

void end_laziness(Object& object) {
  object.flags &= ~(Object::IsLazy | Object::SkipsDestructor);
  object.dynamic_properties = nullptr;
}

Ref<ArrayData> table_of(Vm& vm, const Laziness& laziness) {
  Array table = Array::hash(vm.heap, 4);
  table->set_text(initializer_key, laziness.initializer);
  table->set_text(closure_key, laziness.closure);
  table->set_text(is_proxy_key, laziness.is_proxy);
  table->set_text(skips_key, laziness.skips_serializing);
  return Ref<ArrayData>(table.get());
}

void point_at_instance(Vm& vm, Object& proxy, ObjectRef instance) {
  std::vector<Value> dropped;
  for (std::size_t index = 0; index < proxy.klass().slots.size(); ++index) {
    if (proxy.klass().slots[index] == nullptr) continue;
    dropped.push_back(take_slot(proxy, index));
    proxy.slot(index).set_extra(Object::IsPending);
  }
  Array table = Array::hash(vm.heap, 1);
  table->set_text(instance_key, std::move(instance));
  become_lazy(vm, proxy, Ref<ArrayData>(table.get()));
}

bool can_be_lazy(Vm& vm, const Class& klass) {
  for (const Class* ancestor = &klass; ancestor != nullptr; ancestor = ancestor->parent) {
    if (!ancestor->is_builtin() || ancestor->name == "stdClass") continue;
    vm.throw_error("Cannot make instance of internal class lazy: ", klass.display_name(),
                   ancestor == &klass ? " is internal" : concat(" inherits internal class ", ancestor->name));
    return false;
  }
  return true;
}

// An object that has no property to wait for does not become lazy.
void empty_and_become_lazy(Vm& vm, Object& object, const Class& klass, const Laziness& laziness, bool is_new) {
  const Ref<ArrayData> old_table = std::exchange(object.dynamic_properties, nullptr);
  end_laziness(object);
  std::vector<Value> dropped;
  for (std::size_t index = 0; index < klass.slots.size(); ++index) {
    const Property* const property = object.klass().slots[index];
    if (property == nullptr) continue;
    const Value& slot = object.slot(index);
    const bool is_frozen =
        property->is(modifier::is_readonly) && !slot.is_undefined() && (slot.extra() & Object::IsRewritable) == 0;
    if (!is_new && is_frozen && (object.klass().is(modifier::is_final) || property->owner != &object.klass())) continue;
    dropped.push_back(take_slot(object, index));
    object.slot(index).set_extra(Object::IsPending);
  }
  if (!dropped.empty()) become_lazy(vm, object, table_of(vm, laziness));
}

// One run of an initialiser, during which the object is not lazy.
class Initialization {
 public:
  Initialization(Vm& vm, Object& object) : vm_(vm), object_(object), table_(object.dynamic_properties.get()) {
    vm.state<RunningInitializers>().objects.push_back(&object);
    object.flags &= ~Object::IsLazy;
    object.dynamic_properties = nullptr;
  }
  Initialization(const Initialization&) = delete;
  Initialization& operator=(const Initialization&) = delete;
  ~Initialization() { std::erase(vm_.state<RunningInitializers>().objects, &object_); }

  // The object is lazy again, with any dynamic properties that it has got meanwhile.
  void give_up() {
    if (object_.dynamic_properties) {
      for (const auto [name, value] : *object_.dynamic_properties) table_.edit(vm_.heap).set(name, value);
    }
    become_lazy(vm_, object_, Ref<ArrayData>(table_.get()));
  }

 private:
  Vm& vm_;
  Object& object_;
  Array table_;
};

using SavedSlots = std::vector<std::pair<Value, std::uint32_t>>;  // each with its extra

// Leaves the values that were there in `saved`.
void put_back(Object& object, SavedSlots& saved) {
  const Class& klass = object.klass();
  for (std::size_t index = 0; index < klass.slots.size(); ++index) {
    if (klass.slots[index] == nullptr) continue;
    Value dropped = take_slot(object, index);
    Value& slot = object.slot(index);
    slot = std::exchange(saved[index].first, std::move(dropped));
    slot.set_extra(saved[index].second);
    if (slot.is_reference() && klass.slots[index]->is_typed())
      add_type_source(klass.vm->heap, slot.as_reference(), *klass.slots[index]);
  }
}

Value run_initializer(Vm& vm, Object& object, const Laziness& laziness) {
  Callable initializer;
  initializer.target = laziness.closure;
  const Value argument = ObjectRef(&object);
  return call_callable(vm, initializer, {argument});
}

bool initialize_ghost(Vm& vm, Object& ghost, const Laziness& laziness) {
  SavedSlots saved;
  for (const Value& slot : ghost.slots()) saved.emplace_back(slot, slot.extra());
  Initialization initialization(vm, ghost);
  for (std::uint32_t index = 0; index < ghost.klass().slots.size(); ++index) skip_initialization(ghost, index);
  const Value result = run_initializer(vm, ghost, laziness);
  if (!vm.failed() && result.is_set()) vm.type_error("Lazy object initializer must return NULL or no value");
  if (!vm.failed()) {
    ghost.flags &= ~Object::SkipsDestructor;
    return true;
  }
  const Ref<ArrayData> dropped = std::exchange(ghost.dynamic_properties, nullptr);
  put_back(ghost, saved);
  initialization.give_up();
  return false;
}

bool can_stand_behind(const Class& real, const Class& proxy) {
  return proxy.is_subtype_of(real) && proxy.slots.size() == real.slots.size() &&
         proxy.magic.destructor == real.magic.destructor && proxy.magic.clone == real.magic.clone;
}

void check_real_instance(Vm& vm, const Object& proxy, const Value& result) {
  if (!result.is_object()) {
    vm.type_error("Lazy proxy factory must return an instance of a class compatible with ",
                  proxy.klass().display_name(), ", ", type_name(result), " returned");
  } else if (!can_stand_behind(result.as_object().klass(), proxy.klass())) {
    vm.type_error("The real instance class ", type_name(result), " is not compatible with the proxy class ",
                  proxy.klass().display_name(),
                  ". The proxy must be a instance of the same class as the real instance, or a sub-class with no "
                  "additional properties, and no overrides of the __destructor or __clone methods.");
  } else if (&result.as_object() == &proxy || result.as_object().is_lazy()) {
    vm.throw_error("Lazy proxy factory must return a non-lazy object");
  }
}

ObjectRef initialize_proxy(Vm& vm, Object& proxy, const Laziness& laziness) {
  Initialization initialization(vm, proxy);
  const Value result = run_initializer(vm, proxy, laziness);
  if (!vm.failed()) check_real_instance(vm, proxy, result);
  if (vm.failed()) {
    initialization.give_up();
    return nullptr;
  }
  ObjectRef instance(&result.as_object());
  point_at_instance(vm, proxy, instance);
  return instance;
}

}  // namespace

ObjectRef make_lazy(Vm& vm, Class& klass, const Laziness& laziness) {
  ObjectRef object = can_be_lazy(vm, klass) ? instantiate(vm, klass) : nullptr;
  if (object) empty_and_become_lazy(vm, *object, klass, laziness, true);
  return object;
}

void reset_as_lazy(Vm& vm, Object& object, const Class& klass, const Laziness& laziness, bool runs_destructor) {
  if (!can_be_lazy(vm, object.klass())) return;
  if (std::ranges::count(vm.state<RunningInitializers>().objects, &object) > 0) {
    vm.throw_error("Can not reset an object while it is being initialized");
    return;
  }
  if (runs_destructor && awaits_destructor(object)) run_destructor(vm, object);
  if (real_instance_of(object) != nullptr) end_laziness(object);
  if (!vm.failed()) empty_and_become_lazy(vm, object, klass, laziness, false);
}

Object* real_instance_of(const Object& object) {
  const Value instance = entry_of(object, instance_key);
  const bool is_sound = instance.is_object() && object.klass().is_subtype_of(instance.as_object().klass());
  return is_sound ? &instance.as_object() : nullptr;
}

std::optional<Laziness> laziness_of(const Object& object) {
  const Value closure = entry_of(object, closure_key);
  if (!closure.is_object() || closure.as_object().klass().role != ClassRole::Closure) return std::nullopt;
  const Value initializer = entry_of(object, initializer_key);
  return Laziness{.is_proxy = entry_of(object, is_proxy_key).is_true(),
                  .skips_serializing = entry_of(object, skips_key).is_true(),
                  .initializer = initializer.is_undefined() ? closure : initializer.dereferenced(),
                  .closure = ObjectRef(&closure.as_object())};
}

Object& end_of_proxies(Object& proxy) {
  // Only the resetting of real instances makes a chain. One that has been tampered with could be a ring.
  constexpr int longest_chain = 1000;
  Object* holder = &proxy;
  for (int link = 0; link < longest_chain && real_instance_of(*holder) != nullptr; ++link)
    holder = real_instance_of(*holder);
  return *holder;
}

ObjectRef initialize_lazy(Vm& vm, Object& object) {
  if (Object* instance = real_instance_of(object)) return ObjectRef(instance);
  const std::optional<Laziness> laziness = laziness_of(object);
  if (!laziness && !vm.failed()) vm.throw_error("Lazy object has lost its initializer");
  if (vm.failed()) return nullptr;
  ObjectRef held(&object);
  if (laziness->is_proxy) return initialize_proxy(vm, object, *laziness);
  return initialize_ghost(vm, object, *laziness) ? held : nullptr;
}

Object* realize_lazy(Vm& vm, Object& object) {
  const ObjectRef held(&object);
  while (holder_of_properties(object).is_lazy()) {
    if (real_instance_of(holder_of_properties(object)) != nullptr) vm.throw_error("Lazy proxies are nested too deeply");
    if (vm.failed() || !initialize_lazy(vm, holder_of_properties(object)) || !vm.tick()) return nullptr;
  }
  if (object.count > 1) return &holder_of_properties(object);
  vm.throw_error("Lazy object was released during initialization");
  return nullptr;
}

void skip_initialization(Object& object, std::uint32_t slot) {
  if (!waits(object.slot(slot))) return;
  object.slot(slot) = object.klass().defaults[slot];
  object.slot(slot).set_extra(0);
}

void mark_initialized(Object& object) {
  if (!laziness_of(object)) return;
  for (std::uint32_t index = 0; index < object.klass().slots.size(); ++index) skip_initialization(object, index);
  end_laziness(object);
}

void end_laziness_if_whole(Object& object) {
  if (object.is_lazy() && real_instance_of(object) == nullptr && std::ranges::none_of(object.slots(), waits))
    end_laziness(object);
}

ObjectRef copy_proxy(Vm& vm, Object& original, ObjectRef instance) {
  ObjectRef copy = allocate_object(vm, original.klass());
  point_at_instance(vm, *copy, std::move(instance));
  return copy;
}

}  // namespace minphp
