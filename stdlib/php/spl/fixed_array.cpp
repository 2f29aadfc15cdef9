// SplFixedArray.
#include <algorithm>

#include "stdlib/php/spl/subclassing.h"
#include "stdlib/support/elements.h"
#include "stdlib/support/internal_iterator.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace spl;

// -1 on failure.
std::int64_t convert_index(Vm& vm, const Value& index) {
  if (index.is_undefined()) {
    vm.throw_error("[] operator not supported for SplFixedArray");
    return -1;
  }
  if (index.is_string()) {
    if (const Key key(index.as_string()); key.is_int()) return key.as_int();
  } else if (index.is_scalar() || index.is_resource()) {
    const Value key = to_key_value(vm, index);
    return vm.failed() ? -1 : key.as_int();
  }
  vm.type_error("Cannot access offset of type ", type_name(index), " on SplFixedArray");
  return -1;
}

struct FixedArray final : BuiltinState {
  explicit FixedArray(Vm& vm) : values(vm.heap) {}

  void copy_from(Vm& /*vm*/, Object& original) { values = original.state<FixedArray>().values; }
  void trace(Tracer& tracer) const override {
    for (const Value& value : values) tracer(value);
  }

  Value* find(Vm& vm, const Value& index) {
    const auto position = static_cast<std::size_t>(index.is_int() ? index.as_int() : convert_index(vm, index));
    return position < values.size() ? &values[position] : nullptr;
  }
  Value* find_by_int(const Value& index) {
    return index.is_int() && static_cast<std::size_t>(index.as_int()) < values.size() ? &values[index.as_int()]
                                                                                      : nullptr;
  }
  Value* require(Vm& vm, const Value& index) {
    Value* found = find(vm, index);
    if (found == nullptr && !vm.failed()) vm.throw_new("OutOfBoundsException", "Index invalid or out of range");
    return found;
  }
  Value get(Vm& vm, const Value& index) {
    const Value* found = require(vm, index);
    return found != nullptr ? *found : Value();
  }
  void set(Vm& vm, const Value& index, const Value& value) {
    if (Value* found = require(vm, index)) *found = value;
  }

  Value read_element(Vm& vm, Object& self, const Value& key, Access access) override {
    if (access == Access::Quiet && !has_element(vm, self, key, Presence::IsSet)) return nullptr;
    if (is_overridden(self.klass().magic.offset_get)) return BuiltinState::read_element(vm, self, key, Access::Read);
    return get(vm, key);
  }
  void write_element(Vm& vm, Object& self, const Value& key, const Value& value) override {
    if (is_overridden(self.klass().magic.offset_set)) return BuiltinState::write_element(vm, self, key, value);
    set(vm, key, value);
  }
  bool has_element(Vm& vm, Object& self, const Value& key, Presence presence) override {
    if (is_overridden(self.klass().magic.offset_exists))
      return BuiltinState::has_element(vm, self, key, Presence::Exists);
    const Value* found = find(vm, key);
    return found != nullptr && (presence == Presence::IsTruthy ? is_truthy(*found) : found->is_set());
  }

  std::int64_t element_count() override { return std::ssize(values); }
  const Value* stored_element(const Value& key) override { return find_by_int(key); }
  Value* slot_to_assign(Vm& /*vm*/, const Value& key) override { return find_by_int(key); }
  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override;

  Array properties_for(Vm& vm, Object& self, PropertyPurpose purpose) override {
    if (purpose == PropertyPurpose::ObjectVars) return mangled_properties(vm, self);
    Array all = Array::list(vm.heap, values);
    for (const auto [name, value] : mangled_properties(vm, self))
      all.edit(vm.heap).set(name, value.copy_for_container());
    return all;
  }

  bool resize(Heap& heap, std::size_t size) {
    if (size >= values.size()) {
      if (size > values.capacity()) {
        // A little spare room keeps growth by one element at a time linear.
        const std::size_t capacity = std::max(size, values.size() + (values.size() / 8));
        if (!heap.admit(capacity, sizeof(Value))) return false;
        values.reserve(capacity);
      }
      values.resize(size, nullptr);
      return true;
    }
    // Destructors may use the array, so they run once it is whole again. The smaller part is the one that moves.
    const auto cut = std::make_move_iterator(values.begin() + static_cast<std::ptrdiff_t>(size));
    if (size <= values.capacity() / 2) {
      HeapVector<Value> old(std::make_move_iterator(values.begin()), cut, heap);
      values.swap(old);
    } else {
      const HeapVector<Value> removed(cut, std::make_move_iterator(values.end()), heap);
      values.resize(size);
    }
    return true;
  }

  HeapVector<Value> values;
};

class FixedArrayIteration final : public ShortStepIteration<FixedArrayIteration> {
 public:
  explicit FixedArrayIteration(Object& array) : array_(&array) {}

  void rewind(Vm& /*vm*/) override { index_ = 0; }
  bool valid(Vm& /*vm*/) override { return index_ < array_->state<FixedArray>().values.size(); }
  Value current(Vm& vm) override {
    auto& array = array_->state<FixedArray>();
    return valid(vm) ? array.values[index_] : array.get(vm, index_);
  }
  Value key(Vm& /*vm*/) override { return index_; }
  void next(Vm& /*vm*/) override { ++index_; }
  void trace(Tracer& tracer) const override { tracer(array_); }

 private:
  ObjectRef array_;
  std::size_t index_ = 0;
};

Ref<Iteration> FixedArray::iterate(Vm& vm, Object& self, bool by_reference) {
  if (by_reference) return nullptr;
  return Managed::make<FixedArrayIteration>(vm.heap, self);
}

FixedArray& array_of(Call& call) { return call.state<FixedArray>(); }

Result<bool> set_size(Call& call, std::int64_t size) {
  if (size < 0) return call.value_error(1, "must be greater than or equal to 0");
  if (static_cast<std::size_t>(size) > SIZE_MAX / sizeof(Value))
    return call.vm().fatal("Possible integer overflow in memory allocation (", size, " * ", sizeof(Value), " + 0)");
  return array_of(call).resize(call.heap(), size);
}

void construct_array(Call& call, std::int64_t size) {
  if (size < 0 || array_of(call).values.empty()) set_size(call, size);
}

std::size_t count(Call& call) { return array_of(call).values.size(); }
Array to_list(Call& call) { return Array::list(call.heap(), array_of(call).values); }

Result<ObjectRef> from_array(Call& call, const Array& source, bool preserve_keys) {
  preserve_keys = preserve_keys && !source->is_dense();
  std::uint64_t size = preserve_keys ? 0 : source.size();
  if (preserve_keys) {
    for (const auto [key, value] : source) {
      if (!key.is_int() || key.as_int() < 0) {
        return call.vm().throw_new("InvalidArgumentException", "array must contain only positive integer keys");
      }
      size = std::max(size, static_cast<std::uint64_t>(key.as_int()) + 1);
    }
  }
  if (size > INT64_MAX) return call.vm().throw_new("InvalidArgumentException", "integer overflow detected");
  ObjectRef made = instantiate(call.vm(), "SplFixedArray");
  if (!made || !made->state<FixedArray>().resize(call.heap(), size)) return Failed{};
  std::int64_t next = 0;
  Value* const slots = made->state<FixedArray>().values.data();
  for (const auto [key, value] : Elements(*source))
    slots[preserve_keys ? key.as_int() : next++].initialize(Value(value.dereferenced()));
  return made;
}

bool offset_exists(Call& call, const Value& index) {
  const Value* found = array_of(call).find(call.vm(), index);
  return found != nullptr && found->is_set();
}
Value offset_get(Call& call, const Value& index) { return array_of(call).get(call.vm(), index); }
void offset_set(Call& call, const Value& index, const Value& value) { array_of(call).set(call.vm(), index, value); }
void offset_unset(Call& call, const Value& index) { array_of(call).set(call.vm(), index, nullptr); }

ObjectRef get_iterator(Call& call) {
  return make_internal_iterator(call.vm(), Managed::make<FixedArrayIteration>(call.heap(), call.self()));
}

Array save(Call& call) { return array_of(call).properties_for(call.vm(), call.self(), PropertyPurpose::Serialize); }

void restore(Call& call, const Array& data) {
  if (count(call) > 0) return;
  for (const auto [key, value] : data) {
    if (call.failed()) return;
    if (key.is_int()) {
      array_of(call).values.push_back(value.dereferenced());
    } else {
      restore_saved_property(call.vm(), call.self(), key, value);
    }
  }
}

void wake_up(Call& call) {
  if (count(call) > 0 || !call.self().dynamic_properties) return;
  const Ref<ArrayData> properties = std::move(call.self().dynamic_properties);
  for (const auto [name, value] : *properties) array_of(call).values.push_back(value.dereferenced());
}

constexpr auto members = builtin_table(
    builtin<construct_array>("__construct(int $size = 0)"),
    builtin<wake_up>(
        "__wakeup(): tentative void deprecated since 8.4, this method is obsolete, as serialization hooks are "
        "provided by __unserialize() and __serialize()"),
    builtin<save>("__serialize(): array"), builtin<restore>("__unserialize(array $data): void"),
    builtin<count>("count(): tentative int").only(on_state),
    builtin<to_list>("toArray(): tentative array").only(on_state),
    builtin<from_array>("static fromArray(array $array, bool $preserveKeys = true): tentative SplFixedArray"),
    builtin<count>("getSize(): tentative int").only(on_state), builtin<set_size>("setSize(int $size): tentative true"),
    builtin<offset_exists>("offsetExists($index): tentative bool"),
    builtin<offset_get>("offsetGet($index): tentative mixed"),
    builtin<offset_set>("offsetSet($index, mixed $value): tentative void"),
    builtin<offset_unset>("offsetUnset($index): tentative void"), builtin<get_iterator>("getIterator(): Iterator"),
    builtin<to_list>("jsonSerialize(): array"));

constexpr auto classes = builtin_table(builtin_class<FixedArray>(
    "class SplFixedArray implements IteratorAggregate, ArrayAccess, Countable, JsonSerializable", members));

}  // namespace

extern constexpr Builtins spl_fixed_array_builtins{.classes = classes};

}  // namespace minphp
