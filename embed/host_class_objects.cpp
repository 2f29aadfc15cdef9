// What an object of a bound class does with its C++ instance: it owns, measures, copies and compares it.
#include <algorithm>

#include "embed/host_class.h"
#include "vm/semantics/instances.h"
#include "vm/semantics/lifetime.h"

namespace minphp::api::detail {
namespace {

// While the engine is being destroyed there is no core, and nothing is left to do for the host.
template <typename Callback>
void run_for(const HostClass& bound, Callback callback) {
  if (Core* core = bound.bindings.link.core) core->run_host_code(core->unwatched_calls, callback);
}

}  // namespace

constinit const StateType HostObject::cloneable = state_type_of<HostObject>;
constinit const StateType HostObject::uncloneable = [] {
  StateType type = state_type_of<HostObject>;
  type.copy = nullptr;
  return type;
}();

HostObject::~HostObject() {
  if (first_inner != nullptr || inner_of != nullptr || listed_in_ != nullptr || is_watched) cut_ties();
  if (charged > 0) of_class->bindings.vm.heap.refund(charged);
}

// The collector, and the end of an engine, take objects apart in any order.
void HostObject::cut_ties() {
  while (first_inner != nullptr) {
    first_inner->point_at(nullptr);
    first_inner->leave_outer();
  }
  if (inner_of != nullptr) leave_outer();
  if (listed_in_ != nullptr) unlist();
  if (is_watched) of_class->bindings.watched.erase(this);
}

// Only for the bound class itself, whose objects have no slots.
void HostObject::destroy_instance(Counted* dead) {
  auto& object = *static_cast<Object*>(dead);
  if ((object.flags & (Object::IsWeaklyHeld | Object::IsEmptied)) != 0 || object.klass().magic.destructor != nullptr ||
      object.dynamic_properties)
    return destroy_object(dead);
  Vm& vm = *object.klass().vm;
  vm.heap.free_nested(dead, [&] {
    object.flags |= Object::IsEmptied;
    HostObject& state = object.state<HostObject>();
    state.~HostObject();
    vm.objects.remove(object.id, object);
    vm.heap.free(&state, Heap::rounded(sizeof(HostObject)) + sizeof(Object));
  });
}

ObjectRef HostObject::make(HostClass& bound, Instance&& instance) {
  Vm& vm = bound.bindings.vm;
  php::Class& klass = *bound.klass;
  if (!klass.has(php::Class::IsInitialized) || klass.magic.destructor != nullptr) [[unlikely]] {
    ObjectRef object = instantiate(vm, klass);
    if (object) object->state<HostObject>().hold(bound, std::move(instance));
    return object;
  }
  Object* const object = allocate_bare_object(vm, klass, Heap::rounded(sizeof(HostObject)), 0);
  (new (&object->state<HostObject>()) HostObject)->hold(bound, std::move(instance));
  return ObjectRef::adopt(object);
}

std::size_t HostObject::bytes_beyond() const {
  // Far more than any limit, and far from an overflow.
  static constexpr std::size_t most = std::size_t{1} << 44;
  std::size_t bytes = 0;
  if (pointer == nullptr) return 0;
  run_for(*of_class, [&] {
    of_class->find_in_lineage(pointer, [&bytes](const HostClass& each, const void* part) {
      if (each.description.measure) bytes += std::min(each.description.measure(part), most);
      return false;
    });
  });
  return bytes;
}

void HostObject::point_at(void* place) {
  for (HostObject* inner = first_inner; inner != nullptr; inner = inner->next_inner) {
    const bool is_kept = place != nullptr && inner->pointer != nullptr;
    const auto offset = reinterpret_cast<std::uintptr_t>(inner->pointer) - reinterpret_cast<std::uintptr_t>(pointer);
    inner->point_at(is_kept ? reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(place) + offset) : nullptr);
  }
  pointer = place;
}

void HostObject::enter(HostObject& outer_state, const HostProperty& property) {
  outer = ObjectRef(&Object::holding(outer_state));
  inner_of = &property;
  is_measured = outer_state.is_measured;
  next_inner = std::exchange(outer_state.first_inner, this);
}

void HostObject::leave_outer() {
  HostObject** place = &outer->state<HostObject>().first_inner;
  while (*place != this) place = &(*place)->next_inner;
  *place = std::exchange(next_inner, nullptr);
  inner_of = nullptr;
}

bool HostObject::take_copy(HostClass& bound, Instance (*copy)(const void*), const void* from) {
  std::optional<Instance> made;
  run_for(bound, [&] { made = copy(from); });
  if (!made) return false;
  if (inner_of != nullptr) leave_outer();
  if (listed_in_ != nullptr) unlist();
  point_at(made->pointer);
  // The old instance goes last, for its destructor may run PHP code.
  const std::shared_ptr<void> old = std::move(owner);
  hold(bound, *std::move(made));
  return true;
}

void HostObject::copy_from(Vm& vm, Object& original) {
  const HostObject& source = original.state<HostObject>();
  if (source.pointer == nullptr) {
    vm.throw_error(lacks_instance(source).error().message);
  } else if (source.of_class->description.copy == nullptr) {
    // A script has called the constructor of a base that cannot be cloned.
    vm.throw_error("Trying to clone an uncloneable object of class ", source.of_class->description.name);
  } else {
    take_copy(*source.of_class, source.of_class->description.copy, source.pointer);
  }
  if (vm.failed() && of_class == nullptr) Object::holding(*this).flags |= Object::SkipsDestructor;
}

// What the host lends or shares is the host's to put back. An inner object could not be tied to its outer again.
Saving HostObject::saving() const {
  if (of_class == nullptr) return Saving::ByCopy;
  if (inner_of != nullptr && pointer != nullptr) return Saving::Impossible;
  if (is_const || !is_sole_owner()) return Saving::Needless;
  return of_class->description.copy != nullptr ? Saving::ByCopy : Saving::Impossible;
}

void HostObject::save_from(Vm& vm, Object& original) {
  if (original.state<HostObject>().of_class != nullptr) copy_from(vm, original);
}

void HostObject::list_as_shared() {
  if (listed_in_ != nullptr) unlist();
  of_class->find_in_lineage(pointer, [this](const HostClass& each, void* part) {
    listed_in_ = &each.shared[is_const ? 1 : 0];
    listed_as_ = part;
    return false;
  });
  (*listed_in_)[listed_as_] = &Object::holding(*this);
}

void HostObject::unlist() {
  const auto listed = listed_in_->find(listed_as_);
  if (listed != listed_in_->end() && listed->second == &Object::holding(*this)) listed_in_->erase(listed);
  listed_in_ = nullptr;
}

// One search for garbage looks at an object several times, and must be told the same each time, though another thread
// may drop a shared_ptr meanwhile. Between two searches the number of collections or of destructors has grown.
bool HostObject::is_sole_owner_for_collector() const {
  const Vm& vm = of_class->bindings.vm;
  if (!vm.collector.running) return is_sole_owner();
  const std::uint64_t search = 1 + static_cast<std::uint64_t>(vm.collector.runs) + vm.destructors.run_count;
  if (std::exchange(judged_in_, search) != search) was_sole_owner_ = is_sole_owner();
  return was_sole_owner_;
}

void HostObject::trace(Tracer& tracer) const {
  tracer(outer);
  if (of_class == nullptr || (pin.is_null() && !of_class->holds_values) || !is_sole_owner_for_collector()) return;
  tracer(inner(pin));
  // A destructor may have been called from the middle of a container that is dropping its values.
  if (of_class->bindings.vm.context().destructor_depth > 0) return;
  std::vector<const Value*> shown;
  Holdings holdings(shown);
  of_class->find_in_lineage(pointer, [&holdings](const HostClass& each, const void* part) {
    for (const auto& holder : each.description.holders) holder(part, holdings);
    return false;
  });
  // To show one twice would let the collector free what is in use.
  std::ranges::sort(shown);
  shown.erase(std::unique(shown.begin(), shown.end()), shown.end());
  for (const Value* value : shown) {
    if (Access::link(*value) == &of_class->bindings.link) tracer(inner(*value));
  }
}

// Where C++ finds the two equal, a subclass's own properties decide, as for any object.
std::optional<int> HostObject::compare(Vm& vm, Object& self, Object& other) {
  const HostObject* second = of(other);
  if (second == nullptr || pointer == nullptr || second->pointer == nullptr) return 1;
  int order = of_class == second->of_class && pointer == second->pointer ? 0 : 1;
  of_class->find_in_lineage(pointer, [&](const HostClass& each, const void* left) {
    const void* right = second->of_class->cast(second->pointer, each.description.type);
    if (each.description.compare == nullptr || right == nullptr) return false;
    run_for(each, [&] { order = each.description.compare(left, right); });
    return true;
  });
  return order != 0 || vm.failed() || self.slot_count + other.slot_count == 0
             ? std::optional(order == 0 && &self.klass() != &other.klass() ? 1 : order)
             : std::nullopt;
}

Failure lacks_instance(const HostObject& state) {
  const char* why = state.of_class == nullptr ? "not been constructed" : "been taken back by the host";
  return usage_error(concat("The ", Object::holding(state).klass().display_name(), " object has ", why));
}

}  // namespace minphp::api::detail
