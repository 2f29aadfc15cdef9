// Bound classes and their objects
//
// A HostClass is one engine's form of a class that the host has described: a built-in class whose methods are Bindings
// and whose properties are HostProperties. Each of its objects has a HostObject, which points to the C++ instance. The
// instance is held in one of three ways:
//
//   owned    `owner` keeps it alive. The host may have shared_ptrs of its own.
//   lent     The host keeps it alive, and clears `pointer` when the Loan ends.
//   inner    It is a data member of the instance of `outer`, which this object holds, and is revoked with that. When a
//            script assigns to the property, the inner object takes a copy of the old value and so leaves its outer.
#pragma once

#include "embed/host_bindings.h"
#include "embed/host_function.h"
#include "vm/semantics/builtin_property.h"

namespace minphp::api::detail {

class HostProperty final : public BuiltinProperty {
 public:
  HostProperty(Bindings& bindings, const HostClass& owner, const ClassDescription::Property& description);

  // Gives the linked property its hooks.
  void attach(Property& property);
  php::Value read(const php::Value& self, php::Access access) override;
  void write(const php::Value& self, php::Value& value) override;

 private:
  // Null if the object lacks one.
  [[nodiscard]] void* instance_in(const HostObject& state) const;
  [[gnu::noinline]] php::Value call_getter(const php::Value& self, php::Access access);
  [[gnu::noinline]] void call_setter(const php::Value& self, php::Value& value);
  php::Value read_inner(const php::Value& self);
  bool release_inner(const php::Value& self);

  Vm& vm_;
  Link& link_;
  const HostClass& owner_;
  const ClassDescription::Property& description_;
  const NumberField* number_;
  const Property* property_ = nullptr;
  std::string subject_;
  int unwatched_calls_ = 0;
};

struct HostClass {
  HostClass(Bindings& in, const DefinedClass& of) : bindings(in), description(of.description) {}

  // Undefined if the enum has no such case.
  [[nodiscard]] php::Value case_for(std::int64_t number) const;
  // Calls `visit(klass, pointer)` for this class and each of its bases, until that returns true.
  template <typename Visit>
  bool find_in_lineage(void* pointer, Visit visit) const {
    for (const HostClass* each = this; each != nullptr; each = each->base) {
      if (visit(*each, pointer)) return true;
      if (each->base != nullptr) pointer = each->description.to_base(pointer);
    }
    return false;
  }
  // Null unless the type is this class's or a base's.
  [[nodiscard]] void* cast(void* pointer, const void* type) const;

  Bindings& bindings;
  const ClassDescription& description;
  const HostClass* base = nullptr;
  php::Class* klass = nullptr;
  bool is_measured = false;  // these two count the bases too
  bool holds_values = false;
  std::list<HostProperty> properties;
  std::vector<std::pair<BinaryOperator, const php::Function*>> operators;
  std::unordered_map<std::int64_t, ClassConstant*> cases;
  // Those to which an instance of this class can be cast at run time, as of that Bindings::class_generation.
  std::vector<const DefinedClass*> subclasses;
  std::size_t subclasses_generation = 0;
  // In a class without a base: the objects of shared instances, so that the same instance is the same object. The
  // second has the const ones.
  mutable std::array<std::unordered_map<void*, Object*>, 2> shared;

  // The row from which the registry has loaded it.
  std::list<std::string> texts;
  std::vector<Builtin> members;
  BuiltinClass entry;
};

struct HostObject final : BuiltinState {
  HostObject() {}  // NOLINT: `= default` would have each new one zeroed first, with a slow instruction.
  ~HostObject() override;
  static void destroy_instance(Counted* dead);

  // Null unless the object is of a bound class.
  static HostObject* of(Object& object) {
    const StateType* type = object.klass().state_type;
    return type == &cloneable || type == &uncloneable ? &object.state<HostObject>() : nullptr;
  }
  // An object of the instance's class, or null with a failure pending.
  static ObjectRef make(HostClass& bound, Instance&& instance);

  void hold(HostClass& bound, Instance&& instance) {
    of_class = &bound;
    pointer = instance.pointer;
    is_const = instance.is_const;
    if (instance.owner == nullptr) return;
    owner = std::move(instance.owner);
    fixed_bytes = instance.bytes;
    is_measured = bound.is_measured;
    measure();
  }
  // Whether this object is all that owns the instance: it is not lent, not inner, and the host has no shared_ptr.
  [[nodiscard]] bool is_sole_owner() const { return owner.use_count() == 1; }
  // Only where StateType::copy is there. This object then owns a copy of the other's instance, in place of any that it
  // had, and its inner objects follow.
  void copy_from(Vm& vm, Object& original);
  // Takes a copy of the instance at `from`. False, with a failure pending, if C++ has thrown.
  bool take_copy(HostClass& bound, Instance (*copy)(const void*), const void* from);
  // Moves it and its inner objects to the instance at `place`; or, for null, revokes them.
  void point_at(void* place);
  void enter(HostObject& outer_state, const HostProperty& property);
  void leave_outer();
  // Charges what the instance takes now.
  void measure() {
    const std::size_t bytes = fixed_bytes + (is_measured ? bytes_beyond() : 0);
    Heap& heap = of_class->bindings.vm.heap;
    const std::size_t before = std::exchange(charged, bytes);
    if (bytes > before) heap.charge(bytes - before);
    if (bytes < before) heap.refund(before - bytes);
  }
  // Makes this the object that stands for its instance.
  void list_as_shared();

  [[nodiscard]] Saving saving() const override;
  void save_from(Vm& vm, Object& original);
  void trace(Tracer& tracer) const override;
  std::optional<int> compare(Vm& vm, Object& self, Object& other) override;
  Array properties_for(Vm& vm, Object& self, PropertyPurpose purpose) override;

  static const StateType cloneable;
  static const StateType uncloneable;

  HostClass* of_class = nullptr;  // null until it is constructed
  void* pointer = nullptr;        // null once it is revoked
  bool is_const = false;
  bool is_watched = false;   // it is in Bindings::watched
  bool is_measured = false;  // it, or the instance that it is inside
  std::shared_ptr<void> owner;
  std::size_t fixed_bytes = 0;
  std::size_t charged = 0;

  ObjectRef outer;                         // it stays after leave_outer(), for a call may still be using the member
  const HostProperty* inner_of = nullptr;  // null unless it is an inner object now
  HostObject* first_inner = nullptr;
  HostObject* next_inner = nullptr;

  // The object itself, while the host shares an instance from which it could not be made again, as that of a script's
  // subclass.
  Value pin;

 private:
  [[nodiscard]] bool is_sole_owner_for_collector() const;
  [[nodiscard]] std::size_t bytes_beyond() const;
  [[gnu::noinline]] void cut_ties();
  void unlist();

  std::unordered_map<void*, Object*>* listed_in_ = nullptr;
  void* listed_as_ = nullptr;
  mutable std::uint64_t judged_in_ = 0;
  mutable bool was_sole_owner_ = false;
};

// The error for an object whose instance is missing.
[[gnu::cold]] Failure lacks_instance(const HostObject& state);

}  // namespace minphp::api::detail
