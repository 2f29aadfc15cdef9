// WeakReference and WeakMap.
#include "stdlib/support/internal_iterator.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"

namespace minphp {
namespace {

class WeakReference final : public BuiltinState, public WeakHolder {
 public:
  explicit WeakReference(Vm& vm) : table_(vm.state<WeakTable>()) {}
  ~WeakReference() override {
    if (referent_ != nullptr) table_.remove(*referent_, *this);
  }

  // An object has at most one.
  static ObjectRef create(Call& call, Object& object) {
    WeakTable& table = call.vm().state<WeakTable>();
    const auto is_reference = [](const WeakHolder& each) { return state_if<WeakReference>(each.owner()) != nullptr; };
    if (const WeakHolder* existing = table.find_holder(object, is_reference)) return ObjectRef(&existing->owner());
    ObjectRef made = instantiate(call.vm(), call.called_class());
    if (!made) return nullptr;
    made->state<WeakReference>().referent_ = &object;
    table.add(object, made->state<WeakReference>());
    return made;
  }

  static ObjectRef get(Call& call) { return ObjectRef(call.state<WeakReference>().referent_); }

  static Failed construct(Call& call) {
    return call.vm().throw_error(
        "Direct instantiation of WeakReference is not allowed, use WeakReference::create instead");
  }

  Array properties_for(Vm& vm, Object& /*self*/, PropertyPurpose purpose) override {
    if (purpose != PropertyPurpose::Debug) return {};
    Array shown = Array::hash(vm.heap, 1);
    shown->set_text("object", ObjectRef(referent_));
    return shown;
  }

  // The checkpoint holds its referent.
  [[nodiscard]] Saving saving() const override { return Saving::Needless; }

  Value forget(Object& /*object*/) override {
    referent_ = nullptr;
    return {};
  }
  [[nodiscard]] Object& owner() const override { return Object::holding(*this); }

 private:
  WeakTable& table_;
  Object* referent_ = nullptr;
};

class WeakMap final : public BuiltinState, public WeakHolder {
 public:
  explicit WeakMap(Vm& vm) : table_(vm.state<WeakTable>()), all_objects_(vm.objects), entries_(Array::hash(vm.heap)) {}
  ~WeakMap() override {
    for (const auto [key, value] : entries_) table_.remove(object_at(key), *this);
  }

  void copy_from(Vm& /*vm*/, Object& original) {
    for (const auto [key, value] : original.state<WeakMap>().entries_) add(object_at(key), value.copy_for_container());
  }

  Value read_element(Vm& vm, Object& /*self*/, const Value& key, Access access) override {
    Object* object = key_object(vm, key);
    if (object == nullptr) return {};
    Value* value = entries_->find(object->id);
    if (value == nullptr) {
      if (access == Access::Quiet) return nullptr;
      vm.throw_error("Object ", object->klass().display_name(), "#", object->id, " not contained in WeakMap");
      return {};
    }
    if (access < Access::Write) return value->dereferenced();
    value->make_reference(vm.heap);
    return *value;
  }

  // The entry of a key that nothing else holds is about to go.
  Value* element_cell(Vm& /*vm*/, Object& /*self*/, const Value& key) override {
    return key.is_object() && !key.as_object().is_unique() ? entries_->find(key.as_object().id) : nullptr;
  }

  void write_element(Vm& vm, Object& /*self*/, const Value& key, const Value& value) override {
    if (key_object(vm, key) != nullptr) *slot_to_assign(vm, key.dereferenced()) = value.dereferenced();
  }

  std::int64_t element_count() override { return size(); }
  const Value* stored_element(const Value& key) override {
    return key.is_object() ? value_under(key.as_object()) : nullptr;
  }
  Value* slot_to_assign(Vm& /*vm*/, const Value& key) override {
    if (!key.is_object()) return nullptr;
    Value* slot = entries_->find(key.as_object().id);
    return slot != nullptr ? slot : &add(key.as_object(), nullptr);
  }

  bool has_element(Vm& vm, Object& /*self*/, const Value& key, Presence presence) override {
    Object* object = key_object(vm, key);
    const Value* value = object != nullptr ? value_under(*object) : nullptr;
    return value != nullptr && (presence == Presence::IsTruthy ? is_truthy(*value) : value->dereferenced().is_set());
  }

  void unset_element(Vm& vm, Object& /*self*/, const Value& key) override {
    Object* object = key_object(vm, key);
    if (object == nullptr) return;
    table_.remove(*object, *this);
    forget(*object);
  }

  Array properties_for(Vm& vm, Object& /*self*/, PropertyPurpose purpose) override {
    if (purpose != PropertyPurpose::Debug) return {};
    Array pairs(vm.heap, entries_.size());
    for (const auto [key, value] : entries_) {
      Array pair = Array::hash(vm.heap, 2);
      pair->set_text("key", ObjectRef(&object_at(key)));
      pair->set_text("value", value.copy_for_container());
      pairs->append(std::move(pair));
    }
    return pairs;
  }

  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override {
    return Managed::make<Walk>(vm.heap, vm.heap, self, by_reference);
  }

  Value forget(Object& object) override { return entries_->remove(object.id); }
  [[nodiscard]] const Value* value_under(Object& object) const override { return entries_->find(object.id); }
  [[nodiscard]] Object& owner() const override { return Object::holding(*this); }
  void for_each_value(absl::FunctionRef<void(const Object&, const Value&)> visit) const override {
    for (const auto [key, value] : entries_) visit(object_at(key), value);
  }
  [[nodiscard]] const WeakHolder* as_weak_holder() const override { return this; }
  [[nodiscard]] std::uint32_t size() const { return entries_.size(); }

 private:
  class Walk final : public ShortStepIteration<Walk> {
   public:
    Walk(Heap& heap, Object& map, bool by_reference) : map_(&map), cursor_(heap), by_reference_(by_reference) {}

    void rewind(Vm& /*vm*/) override { cursor_.move_to(entries(), 0); }
    bool valid(Vm& /*vm*/) override { return position() < entries().end_position(); }
    Value current(Vm& vm) override {
      if (!valid(vm)) return nullptr;
      Value& value = entries().value_at(position());
      if (by_reference_) value.make_reference(vm.heap);
      return by_reference_ ? value : value.dereferenced();
    }
    Value key(Vm& vm) override {
      return ObjectRef(valid(vm) ? &map_->state<WeakMap>().object_at(entries().key_at(position())) : nullptr);
    }
    void next(Vm& vm) override {
      if (valid(vm)) cursor_.move_to(entries(), position() + 1);
    }
    void trace(Tracer& tracer) const override { tracer(map_); }

   private:
    [[nodiscard]] ArrayData& entries() const { return *map_->state<WeakMap>().entries_; }
    [[nodiscard]] std::uint32_t position() const { return entries().skip_holes(cursor_.position_in(entries())); }

    ObjectRef map_;
    ArrayCursor cursor_;
    bool by_reference_;
  };

  [[nodiscard]] Object& object_at(Key id) const { return *all_objects_.at(id.as_int()); }

  // Null on failure.
  static Object* key_object(Vm& vm, const Value& key) {
    if (key.dereferenced().is_object()) return &key.dereferenced().as_object();
    if (key.is_undefined()) {
      vm.throw_error("Cannot append to WeakMap");
    } else {
      vm.type_error("WeakMap key must be an object");
    }
    return nullptr;
  }

  Value& add(Object& object, Value value) {
    table_.add(object, *this);
    return entries_->add(object.id, std::move(value));
  }

  WeakTable& table_;
  const SlotTable<Object>& all_objects_;
  Array entries_;  // by the key's id; never shared
};

Value offset_get(Call& call, const Value& key) {
  return call.state<WeakMap>().read_element(call.vm(), call.self(), key, Access::Read);
}
void offset_set(Call& call, const Value& key, const Value& value) {
  call.state<WeakMap>().write_element(call.vm(), call.self(), key, value);
}
bool offset_exists(Call& call, const Value& key) {
  return call.state<WeakMap>().has_element(call.vm(), call.self(), key, Presence::IsSet);
}
void offset_unset(Call& call, const Value& key) { call.state<WeakMap>().unset_element(call.vm(), call.self(), key); }
std::int64_t count(Call& call) { return call.state<WeakMap>().size(); }
ObjectRef get_iterator(Call& call) {
  return make_internal_iterator(call.vm(), call.state<WeakMap>().iterate(call.vm(), call.self(), false));
}

constexpr auto reference_members =
    builtin_table(builtin<WeakReference::construct>("__construct()"),
                  builtin<WeakReference::create>("static create(object $object): WeakReference"),
                  builtin<WeakReference::get>("get(): ?object"));

constexpr auto map_members = builtin_table(
    builtin<offset_get>("offsetGet($object): mixed"), builtin<offset_set>("offsetSet($object, mixed $value): void"),
    builtin<offset_exists>("offsetExists($object): bool"), builtin<offset_unset>("offsetUnset($object): void"),
    builtin<count>("count(): int"), builtin<get_iterator>("getIterator(): Iterator"));

constexpr auto classes =
    builtin_table(builtin_class<WeakReference>("final class WeakReference; unserializable sealed", reference_members),
                  builtin_class<WeakMap>(
                      "final class WeakMap implements ArrayAccess, Countable, IteratorAggregate; unserializable sealed",
                      map_members));

}  // namespace

extern constexpr Builtins weak_reference_builtins{.classes = classes};

}  // namespace minphp
