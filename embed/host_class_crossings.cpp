// Instances of bound classes on their way from the host to a script, and back.
#include "embed/host_class.h"

namespace minphp::api {
namespace detail {
namespace {

Failure unbound_class() {
  return usage_error("The C++ class is not bound in this engine, and has no minphp::Convert of its own");
}

HostObject* state_in(const Slot& slot) {
  return slot.tag == tag::object ? HostObject::of(*reinterpret_cast<Object*>(slot.payload)) : nullptr;
}

HostObject* state_in(const Value& value) {
  return is_alive(Access::link(value)) ? state_in(Access::slot(value)) : nullptr;
}

// The object whose instance has this one's inside it, or else this one.
HostObject& outermost(HostObject& state) {
  return state.inner_of != nullptr ? outermost(state.outer->state<HostObject>()) : state;
}

// The most derived of the bound classes that the instance has. `pointer` follows.
HostClass& actual_class(HostClass& bound, void*& pointer) {
  Bindings& bindings = bound.bindings;
  if (std::exchange(bound.subclasses_generation, bindings.class_generation) != bindings.class_generation) {
    bound.subclasses.clear();
    for (const std::shared_ptr<const Definitions>& set : bindings.names.sets) {
      for (const auto& [name, each] : set->classes) {
        if (each->description.base_type == bound.description.type && each->description.from_base != nullptr)
          bound.subclasses.push_back(each);
      }
    }
  }
  for (const DefinedClass* subclass : bound.subclasses) {
    if (void* derived = subclass->description.from_base(pointer))
      return actual_class(bindings.load(*subclass), pointer = derived);
  }
  return bound;
}

// The object that already stands for a shared instance, or null.
Object* find_shared(const HostClass& bound, const Instance& instance) {
  Object* found = nullptr;
  bound.find_in_lineage(instance.pointer, [&](const HostClass& each, void* part) {
    const auto& listed = each.shared[instance.is_const ? 1 : 0];
    if (const auto entry = listed.find(part); entry != listed.end()) found = entry->second;
    return false;
  });
  // One that nothing holds is waiting to be freed. One of a base class cannot become more than it is.
  return found != nullptr && found->count > 0 && found->is_instance_of(*bound.klass) ? found : nullptr;
}

// The host may drop a shared_ptr on any thread, and tells nobody. So the objects that wait for that are looked at from
// time to time, at a cost that is spread over those that were added since. Each then loses its pin, and the collector
// looks again for a cycle through what it holds.
void sweep_watched(Bindings& bindings) {
  constexpr std::size_t fewest = 8;
  if (bindings.watched.size() < fewest + (2 * bindings.watched_after_sweep)) return;
  std::vector<Value> dropped;
  std::erase_if(bindings.watched, [&dropped](HostObject* state) {
    if (!state->is_sole_owner() || Object::holding(*state).count == 0) return false;
    state->is_watched = false;
    suspect_if_watched(Object::holding(*state));
    dropped.push_back(std::exchange(state->pin, Value()));
    return true;
  });
  bindings.watched_after_sweep = bindings.watched.size();
}

// From now on the host may hand the instance back. It may run destructors.
void note_sharing(HostObject& state) {
  state.list_as_shared();
  if ((state.pin.is_null() && !state.of_class->holds_values) || std::exchange(state.is_watched, true)) return;
  Bindings& bindings = state.of_class->bindings;
  bindings.watched.insert(&state);
  sweep_watched(bindings);
}

[[gnu::noinline]] ObjectRef shared_object_for(HostClass& bound, Instance&& instance) {
  if (Object* known = find_shared(bound, instance)) return ObjectRef(known);
  ObjectRef object = HostObject::make(bound, std::move(instance));
  if (object) note_sharing(object->state<HostObject>());
  return object;
}

ObjectRef object_for(HostClass& bound, Instance&& instance) {
  const bool is_shared = instance.owner != nullptr && instance.bytes == 0;
  return is_shared ? shared_object_for(bound, std::move(instance)) : HostObject::make(bound, std::move(instance));
}

}  // namespace

Result<Value> make_object(Engine& engine, Instance instance) {
  Link* link = Core::link_of(engine);
  if (!is_alive(link)) return engine_is_gone();
  HostClass* declared = Bindings::of(*link->core).class_of(instance.type);
  if (declared == nullptr) return unbound_class();
  const bool is_leaf =
      declared->subclasses.empty() && declared->subclasses_generation == declared->bindings.class_generation;
  HostClass& bound = is_leaf ? *declared : actual_class(*declared, instance.pointer);
  // Nothing can fail then, so no entry is needed.
  if (bound.klass->has(php::Class::IsInitialized) && !bound.is_measured && !bound.holds_values) [[likely]] {
    return handle_of(*link, object_for(bound, std::move(instance)));
  }
  return enter(link, [&](Core& /*core*/) -> php::Value { return object_for(bound, std::move(instance)); });
}

void NewObject::install(Instance&& instance) const {
  HostObject& state = *state_in(slot);
  // A method in progress may be using the first.
  if (state.of_class != nullptr) [[unlikely]] {
    link->core->vm.throw_error("Cannot call the constructor twice");
    return;
  }
  HostClass& bound = *link->core->bindings->class_of(instance.type);
  state.hold(bound, std::move(instance));
}

Reached reach(const Slot& slot, const void* type, bool changes) noexcept {
  const HostObject* state = state_in(slot);
  if (state == nullptr || state->pointer == nullptr || (changes && state->is_const)) [[unlikely]] {
    return {nullptr, false};
  }
  const HostClass& bound = *state->of_class;
  return {bound.description.type == type ? state->pointer : bound.cast(state->pointer, type), state->is_measured};
}

void review(const Slot& slot) {
  HostObject* state = state_in(slot);
  if (state == nullptr || state->of_class == nullptr) return;
  if (state->is_measured) outermost(*state).measure();
  if (!state->is_watched || !state->is_sole_owner()) return;
  state->of_class->bindings.watched.erase(state);
  state->is_watched = false;
  state->pin = {};
}

Result<void*> instance_of(const Value& value, const void* type, std::shared_ptr<void>* owner, bool changes) {
  HostObject* state = state_in(value);
  if (state != nullptr && state->pointer == nullptr) return lacks_instance(*state);
  void* const pointer = state != nullptr ? state->of_class->cast(state->pointer, type) : nullptr;
  if (pointer == nullptr) {
    const Link* link = Access::link(value);
    const DefinedClass* wanted = is_alive(link) ? Bindings::of(*link->core).names.class_of(type) : nullptr;
    if (is_alive(link) && wanted == nullptr) return unbound_class();
    return mismatch(wanted != nullptr ? std::string_view(wanted->description.name) : "object", value);
  }
  if (changes && state->is_const) return usage_error(concat("The ", value.type_name(), " object is read-only"));
  if (owner == nullptr) return pointer;
  *owner = outermost(*state).owner;
  if (*owner == nullptr) return usage_error(concat("The ", value.type_name(), " object is only lent"));
  if (state->inner_of != nullptr) return pointer;
  // From the instance alone, a script's subclass could not be made again, nor a class that is derived from `type`.
  if (!inner(value).as_object().klass().is_builtin() || state->of_class->description.type != type) state->pin = value;
  note_sharing(*state);
  return pointer;
}

Slot share_self(const Invocation& call, const void* type, const void* returned) {
  if (reach(*call.self, type, false).pointer == returned)
    return share(call.link, Borrowed(*call.self, call.link).get());
  const Failure failure = usage_error("A method may return no reference but *this: it could dangle");
  return raise_in_script(call.link, failure.error());
}

}  // namespace detail

void Loan::take_back() noexcept {
  if (detail::HostObject* state = detail::state_in(object_)) {
    if (state->first_inner != nullptr) state->point_at(nullptr);
    state->pointer = nullptr;
    // Most loans end with nothing else holding the object. To free that runs no code, and so needs no entry.
    if (Object& object = Object::holding(*state); object.is_unique() && (object.flags & Object::IsWeaklyHeld) == 0 &&
                                                  object.klass().magic.destructor == nullptr) {
      detail::Link& link = *detail::Access::link(object_);
      new (&object_) Value();
      php::release(&object);
      release(link);
      return;
    }
  }
  detail::take_back_buffer(object_);
  object_ = {};
}

}  // namespace minphp::api
