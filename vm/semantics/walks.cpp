#include "vm/semantics/walks.h"

#include <typeinfo>

#include "vm/semantics/binding.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/lazy_objects.h"
#include "vm/semantics/property_access.h"
#include "vm/semantics/property_tables.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

// valid() finds the next item and moves past it, so that the loop's body may change anything.
class Walk : public Iteration {
 public:
  void rewind(Vm& /*vm*/) override {}
  Value current(Vm& /*vm*/) override { return std::move(value_); }
  Value key(Vm& /*vm*/) override { return key_; }
  void next(Vm& /*vm*/) override {}

 protected:
  explicit Walk(Heap& heap) : cursor_(heap) {}

  bool take_next(Vm& vm, ArrayData& array, bool by_reference) {
    const std::uint32_t position = array.skip_holes(cursor_.position_in(array));
    if (position >= array.end_position()) return false;
    cursor_.move_to(array, position + 1);
    Value& element = array.value_at(position);
    if (by_reference) element.make_reference(vm.heap);
    key_ = array.key_at(position).to_value();
    value_ = by_reference ? element : element.dereferenced();
    return true;
  }

  ArrayCursor cursor_;
  Value key_;
  Value value_;
};

class ReferenceWalk final : public Walk {
 public:
  ReferenceWalk(Heap& heap, Reference& variable) : Walk(heap), variable_(&variable) {
    cursor_.move_to(variable.value.edit_array(heap), 0);
  }

  bool valid(Vm& vm) override {
    if (Value& subject = variable_->value; subject.is_array()) {
      // A copy that is made only to find the end would share the last element with the original for good.
      const ArrayData& array = *subject.as_array();
      return array.skip_holes(cursor_.position_in(array)) < array.end_position() &&
             take_next(vm, subject.edit_array(vm.heap), true);
    }
    vm.warning("foreach() argument must be of type array|object, ", value_name(variable_->value), " given");
    return false;
  }
  void trace(Tracer& tracer) const override { tracer(variable_); }

  bool move_on(Value& variable) {
    const Value& subject = variable_->value;
    if (!variable.is_reference() || variable.counted()->count != 2 || subject.tag() != tag::array ||
        !subject.counted()->is_unique())
      return false;
    ArrayData& array = *subject.as_array();
    const std::uint32_t position = cursor_.position_in(array);
    if (position == 0 || position >= array.end_position()) return false;
    Value& previous = array.value_at(position - 1);
    Value& next = array.value_at(position);
    if (!previous.is_reference() || previous.counted() != variable.counted() || next.is_undefined()) return false;
    if (next.is_reference()) [[unlikely]] {
      // An earlier loop leaves one that nothing shares.
      if (!next.counted()->is_unique()) return false;
      next = next.dereferenced();
    }
    Value& shared = variable.as_reference().value;
    previous.set_raw(shared);
    shared.set_raw(next);
    next.set_raw(variable);
    cursor_.move_to(array, position + 1);
    key_ = array.key_at(position).to_value();
    return true;
  }

 private:
  Ref<Reference> variable_;
};

class PropertyWalk final : public Walk {
 public:
  PropertyWalk(Heap& heap, Object& object, Class* scope, bool by_reference)
      : Walk(heap),
        object_(&object),
        scope_(scope),
        hooked_(object.klass().has(Class::HasHooks) ? instance_properties(object.klass()) : Properties()),
        declared_(object.klass().has(Class::HasHooks) ? hooked_ : object.klass().slots),
        by_reference_(by_reference) {}

  bool valid(Vm& vm) override { return (!computed_ && take_stored(vm)) || (!vm.failed() && take_computed(vm)); }
  void trace(Tracer& tracer) const override {
    tracer(object_);
    if (computed_) tracer(*computed_);
  }

 private:
  using Properties = std::vector<const Property*>;

  bool take_stored(Vm& vm) {
    while (next_ < declared_.size()) {
      const Property& property = *declared_[next_++];
      if (!is_seen_from(object_->klass(), property, scope_)) continue;
      if (property.get_hook == nullptr && (property.is_virtual() || object_->slot(property.slot).is_undefined()))
        continue;
      key_ = property.name;
      const bool is_stored = !property.has_hooks() && !object_->klass().has(Class::IsThrowable);
      value_ = by_reference_ ? share(vm, property)
               : is_stored   ? object_->slot(property.slot).dereferenced()
                             : read_property(vm, *object_, property.name, scope_);
      return !vm.failed();
    }
    if (!object_->dynamic_properties || object_->is_lazy()) return false;
    ArrayData& table = object_->edit_dynamic_properties(vm.heap);
    if (!std::exchange(is_in_table_, true)) cursor_.move_to(table, 0);
    do {
      if (!take_next(vm, table, by_reference_)) return false;
    } while (is_shadowed());
    if (key_.is_string()) key_ = String(vm.heap, unmangle(key_.as_string()).name);
    return true;
  }

  // The properties that a built-in state shows besides, such as a DateInterval's.
  bool take_computed(Vm& vm) {
    BuiltinState* state = object_->builtin_state();
    if (state == nullptr) return false;
    if (!computed_) {
      computed_ = state->properties_for(vm, *object_, PropertyPurpose::ObjectVars);
      for (const auto [name, value] : mangled_properties(vm, *object_)) computed_->edit(vm.heap).remove(name);
    }
    if (computed_->empty()) return false;
    const auto [name, value] = *computed_->begin();
    key_ = name.to_value();
    value_ = by_reference_ ? Value(Reference::make(vm.heap, value)) : value.dereferenced();
    computed_->edit(vm.heap).remove(as_key(key_));
    return true;
  }

  // In its own class, a private property hides a dynamic one of the same name.
  [[nodiscard]] bool is_shadowed() const {
    return key_.is_string() &&
           look_up_property(object_->klass(), key_.as_string(), scope_).kind == PropertyLookup::Kind::Declared;
  }

  Value share(Vm& vm, const Property& property) {
    if (property.is(modifier::is_readonly)) {
      vm.throw_error("Cannot acquire reference to readonly property ", qualified_name(property));
    } else if (property.has_hooks() &&
               (property.get_hook == nullptr || !property.get_hook->is(modifier::by_reference))) {
      vm.throw_error("Cannot create reference to property ", object_->klass().display_name(), "::$", property.name);
    } else {
      return share_property(vm, *object_, property.name, scope_);
    }
    return {};
  }

  ObjectRef object_;
  Class* scope_;
  Properties hooked_;
  const Properties& declared_;
  std::optional<Array> computed_;  // those that are left
  std::size_t next_ = 0;
  bool by_reference_;
  bool is_in_table_ = false;
};

}  // namespace

Ref<Iteration> walk_by_reference(Vm& vm, Reference& variable) {
  return Managed::make<ReferenceWalk>(vm.heap, vm.heap, variable);
}

bool move_reference_on(Counted& walk, Value& variable) {
  auto& iteration = static_cast<Iteration&>(walk);
  return typeid(iteration) == typeid(ReferenceWalk) &&
         static_cast<ReferenceWalk&>(iteration).move_on(variable.tag() == tag::alias ? *variable.pointer<Value>()
                                                                                     : variable);
}

Ref<Iteration> walk_properties(Vm& vm, Object& object, Class* scope, bool by_reference) {
  Object* const real = realize(vm, object);
  return Managed::make<PropertyWalk>(vm.heap, vm.heap, real != nullptr ? *real : object, scope, by_reference);
}

}  // namespace minphp
