#include "stdlib/php/spl/array_storage.h"

#include <algorithm>

#include "stdlib/php/spl/subclassing.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"

namespace minphp::spl {
namespace {

// For a key that to_key() gave, in which only a property's name can look like an integer.
Key borrow_key(const Value& key) { return key.is_int() ? Key(key.as_int()) : Key::verbatim(key.as_string().get()); }

// Not slot_count, which for a generator includes its frame.
std::uint32_t declared_count(const Object& object) { return static_cast<std::uint32_t>(object.klass().slots.size()); }

bool is_hidden(std::string_view mangled_name) { return mangled_name.starts_with('\0'); }

// Whether the class shows state that is not in its properties.
bool is_overloaded(Object& object) {
  for (const std::string_view name :
       {"DateInterval", "DatePeriod", "DateTimeInterface", "DateTimeZone", "SplFixedArray", "WeakMap"}) {
    if (object.is_instance_of(name)) return true;
  }
  return false;
}

class StorageIteration final : public Iteration {
 public:
  StorageIteration(Object& iterator, bool by_reference)
      : object_(&iterator),
        storage_(iterator.state<ArrayStorage>()),
        by_reference_(by_reference),
        rewind_(own_version(iterator.klass().magic.rewind)),
        valid_(own_version(iterator.klass().magic.valid)),
        current_(own_version(iterator.klass().magic.current)),
        key_(own_version(iterator.klass().magic.key)),
        next_(own_version(iterator.klass().magic.next)) {}

  void rewind(Vm& vm) override {
    if (rewind_ != nullptr) {
      call_method(vm, *object_, *rewind_);
    } else {
      storage_.cursor.position = 0;
    }
  }
  bool valid(Vm& vm) override {
    return valid_ != nullptr ? is_truthy(call_method(vm, *object_, *valid_)) : storage_.current() != nullptr;
  }
  Value current(Vm& vm) override {
    if (current_ != nullptr) return call_method(vm, *object_, *current_);
    if (by_reference_) return storage_.share_current(vm);
    const Value* element = storage_.current();
    return element != nullptr ? element->dereferenced() : nullptr;
  }
  Value key(Vm& vm) override { return key_ != nullptr ? call_method(vm, *object_, *key_) : storage_.current_key(); }
  void next(Vm& vm) override {
    if (next_ != nullptr) {
      call_method(vm, *object_, *next_);
    } else {
      storage_.advance();
    }
  }
  Value turn(Vm& vm, bool moves_on) override {
    if (by_reference_ || next_ != nullptr || valid_ != nullptr || current_ != nullptr || vm.failed())
      return Iteration::turn(vm, moves_on);
    if (moves_on) storage_.advance();
    const Value* element = storage_.current();
    return element != nullptr ? element->dereferenced() : Value();
  }
  void trace(Tracer& tracer) const override { tracer(object_); }

 private:
  static Function* own_version(Function* method) { return is_overridden(method) ? method : nullptr; }

  ObjectRef object_;
  ArrayStorage& storage_;
  bool by_reference_;
  Function* rewind_;
  Function* valid_;
  Function* current_;
  Function* key_;
  Function* next_;
};

}  // namespace

Object* ArrayStorage::plain_object() {
  if (backing.is_array()) return nullptr;
  return backing.is_object() ? &backing.as_object() : &Object::holding(*this);
}

void ArrayStorage::follow(ArrayStorage& other) {
  cursor.join(other.cursor);
  follows_other_ = true;
  backing = ObjectRef(&Object::holding(other));
}

bool ArrayStorage::adopt(Call& call, const Value& array_or_object, bool inherit_flags) {
  Object& self = Object::holding(*this);
  ArrayStorage* other = nullptr;
  if (array_or_object.is_object()) {
    Object& object = array_or_object.as_object();
    call.deprecated("Using an object as a backing array for ",
                    self.is_instance_of("ArrayObject") ? "ArrayObject" : "ArrayIterator",
                    " is deprecated, as it allows violating class constraints and invariants");
    if (call.failed()) return false;
    const auto refuse = [&](const auto&... what) {
      call.vm().throw_new("InvalidArgumentException", what..., " not compatible with ", self.klass().display_name());
      return false;
    };
    if (is_overloaded(object)) return refuse("Overloaded object of type ", object.klass().display_name(), " is");
    if (object.is_instance_of("UnitEnum")) return refuse("Enums are");
    other = state_if<ArrayStorage>(object);
    for (ArrayStorage* link = other; link != nullptr && link != this && link->follows_other_;) {
      link = &link->backing.as_object().state<ArrayStorage>();
      if (link == this) return refuse("An object that is backed by this one is");
    }
  }
  Object* const real = array_or_object.is_object() ? realize(call.vm(), array_or_object.as_object()) : nullptr;
  if (call.failed()) return false;
  const Value old = backing;  // Its destructor runs last.
  flags &= ~IsSelf;
  if (other != nullptr && inherit_flags) flags |= other->flags & PublicFlags;
  follows_other_ = false;
  cursor.position = 0;
  if (other == this) {
    flags |= IsSelf;
    backing = nullptr;
  } else if (other != nullptr) {
    follow(*other);
  } else {
    backing = real != nullptr ? Value(ObjectRef(real)) : array_or_object;
  }
  return true;
}

void ArrayStorage::copy_from(Vm& vm, Object& original) {
  auto& from = original.state<ArrayStorage>();
  flags = from.flags;
  iterator_class = from.iterator_class;
  if ((flags & IsSelf) != 0) {
    backing = nullptr;
  } else if (original.is_instance_of("ArrayObject")) {
    backing = from.to_array(vm);
  } else {
    follow(from);
  }
}

void ArrayStorage::save_from(Vm& /*vm*/, Object& original) {
  const auto& from = original.state<ArrayStorage>();
  flags = from.flags;
  iterator_class = from.iterator_class;
  backing = from.backing;
  cursor.position = from.cursor.position;
}

bool ArrayStorage::may_change(Vm& vm) {
  if (!root().is_sorting_) return true;
  vm.throw_error("Modification of ArrayObject during sorting is prohibited");
  return false;
}

// An int or a string, which is all that an object's elements have. Undefined on failure.
Value ArrayStorage::to_key(Vm& vm, const Value& offset, Access access) {
  Value key;
  if (offset.is_int() || offset.is_string()) {
    key = as_key(offset).to_value();
  } else if (offset.is_float()) {
    key = narrow_to_int(vm, offset.as_float());
  } else if (offset.is_scalar() || offset.is_null() || offset.is_resource()) {
    key = to_key_value(vm, offset);
  } else {
    vm.type_error(
        access == Access::Unset ? "Cannot unset" : "Cannot access", " offset of type ", type_name(offset),
        access == Access::Quiet ? " in isset or empty" : concat(" on ", Object::holding(*this).klass().display_name()));
  }
  if (vm.failed()) return {};
  return key.is_int() && root().plain_object() != nullptr ? String::of_int(vm.heap, key.as_int()) : key;
}

// A declared property's slot is found even when it is undefined.
Value* ArrayStorage::find_slot(const Value& key) {
  Object* object = plain_object();
  if (object == nullptr) return backing.as_array()->find(borrow_key(key));
  if (!key.is_string()) return nullptr;
  unfold_any_trace(*object);
  for (const Property* property : object->klass().slots) {
    if (property != nullptr && property->mangled_name == key.as_string()) return &object->slot(property->slot);
  }
  return object->dynamic_properties ? object->dynamic_properties->find(borrow_key(key)) : nullptr;
}

ArrayData& ArrayStorage::edit_table(Heap& heap) {
  Object* object = plain_object();
  return object != nullptr ? object->edit_dynamic_properties(heap) : backing.edit_array(heap);
}

// Adds a null element, at the end if the key is undefined. Null on failure.
Value* ArrayStorage::add(Vm& vm, const Value& key) {
  ArrayData& table = edit_table(vm.heap);
  // Growth closes the holes, which moves the elements under the cursors.
  std::vector<std::pair<StorageCursor*, std::optional<Key>>> places;
  if (backing.is_array() && table.size() != table.end_position()) {
    cursor.for_each([&](StorageCursor& each) {
      if (each.position == 0) return;
      const std::uint32_t position = table.skip_holes(each.position);
      places.emplace_back(&each,
                          position < table.end_position() ? std::optional(table.key_at(position)) : std::nullopt);
    });
  }
  Value* added = key.is_undefined() ? table.append(nullptr) : &table.add(borrow_key(key), nullptr);
  if (added == nullptr) {
    vm.throw_error("Cannot add element to the array as the next element is already occupied");
    return nullptr;
  }
  for (const auto& [each, place] : places) each->position = table.position_of(place ? table.find(*place) : added);
  return added;
}

Value* ArrayStorage::find_writable_slot(Vm& vm, const Value& key) {
  Object* object = plain_object();
  if (object == nullptr || object->dynamic_properties) edit_table(vm.heap);
  if (key.is_undefined() && object != nullptr) {
    vm.throw_error("Cannot append properties to objects, use ArrayObject::offsetSet() instead");
    return nullptr;
  }
  Value* slot = key.is_undefined() ? nullptr : find_slot(key);
  return slot != nullptr ? slot : add(vm, key);
}

// The declared property whose slot this is, or null.
static const Property* property_at(Object* object, const Value* slot) {
  if (object == nullptr || slot < object->slots().data() || slot >= object->slots().data() + declared_count(*object))
    return nullptr;
  return object->klass().slots[slot - object->slots().data()];
}

// Unlike PHP, this keeps a typed property to its type: compiled code relies on that.
static Value share_slot(Vm& vm, Object* object, Value& slot) {
  if (const Property* property = property_at(object, &slot)) {
    if (property->is(modifier::is_readonly)) {
      vm.throw_error("Cannot acquire reference to readonly property ", property->owner->display_name(), "::$",
                     property->name);
      return {};
    }
    if (property->is_typed()) return share_property(vm, *object, property->name, property->owner);
  }
  slot.make_reference(vm.heap);
  return slot;
}

const Value* ArrayStorage::stored_element(const Value& key) {
  return is_plain_access(key) ? backing.as_array()->find(as_key(key)) : nullptr;
}

Value* ArrayStorage::slot_to_assign(Vm& vm, const Value& key) {
  if (is_sorting_ || !(key.is_undefined() ? backing.is_array() : is_plain_access(key))) return nullptr;
  ArrayData& table = backing.edit_array(vm.heap);
  if (Value* slot = key.is_undefined() ? nullptr : table.find(as_key(key))) return slot;
  // Where there are holes, add() must look after the cursors.
  if (table.size() != table.end_position()) return nullptr;
  return key.is_undefined() ? table.append(nullptr) : &table.add(as_key(key), nullptr);
}

const Value* ArrayStorage::find(Vm& vm, const Value& offset) {
  if (is_plain_access(offset)) {
    const Value* element = stored_element(offset);
    return element != nullptr ? &element->dereferenced() : nullptr;
  }
  const Value key = to_key(vm, offset, Access::Quiet);
  const Value* slot = key.is_undefined() ? nullptr : root().find_slot(key);
  return slot != nullptr && !slot->is_undefined() ? &slot->dereferenced() : nullptr;
}

Value ArrayStorage::get(Vm& vm, const Value& offset, Access access) {
  if (offset.is_undefined()) return nullptr;
  const bool writes = access >= Access::Write;
  if (const Value* element = writes ? nullptr : stored_element(offset)) return element->dereferenced();
  if (writes && !may_change(vm)) return {};
  if (Value* slot = writes && stored_element(offset) != nullptr ? slot_to_assign(vm, offset) : nullptr)
    return Ref<Reference>(&slot->make_reference(vm.heap));
  const Value key = to_key(vm, offset, access);
  if (key.is_undefined()) return {};
  const Value* found = root().find_slot(key);
  if (found != nullptr && !found->is_undefined()) {
    if (!writes) return found->dereferenced();
  } else {
    if (access == Access::Quiet || access == Access::Unset) return nullptr;
    if (!writes || access == Access::Update) {
      const std::string_view quote = key.is_string() ? "\"" : "";
      vm.warning("Undefined array key ", quote, borrow_key(key).to_string(vm.heap), quote);
      return writes && !vm.failed() ? get(vm, offset, Access::Write) : nullptr;
    }
  }
  Value* slot = root().find_writable_slot(vm, key);
  return slot != nullptr ? share_slot(vm, root().plain_object(), *slot) : Value();
}

void ArrayStorage::set(Vm& vm, const Value& offset, const Value& value) {
  if (Value* slot = slot_to_assign(vm, offset)) {
    *slot = value;
    return;
  }
  if (!may_change(vm)) return;
  const Value key = offset.is_set() ? to_key(vm, offset, Access::Write) : Value();
  Value* slot = vm.failed() ? nullptr : root().find_writable_slot(vm, key);
  if (slot == nullptr) return;
  Value stored = value;
  const ObjectRef object(root().plain_object());
  if (const Property* property = property_at(object.get(), slot)) {
    assign_to_slot(vm, *property, *slot, stored);
  } else {
    *slot = std::move(stored);
  }
}

void ArrayStorage::unset(Vm& vm, const Value& offset) {
  if (!may_change(vm)) return;
  const Value key = to_key(vm, offset, Access::Unset);
  ArrayStorage& owner = root();
  Value* slot = key.is_undefined() ? nullptr : owner.find_slot(key);
  if (slot == nullptr || slot->is_undefined()) return;
  const ObjectRef object(owner.plain_object());
  if (const Property* property = property_at(object.get(), slot)) {
    return minphp::unset_property(vm, *object, property->name, property->owner);
  }
  ArrayData& table = owner.edit_table(vm.heap);
  // Giving room back would move the elements under the cursors.
  bool is_being_walked = false;
  owner.cursor.for_each([&](const StorageCursor& each) { is_being_walked = is_being_walked || each.position > 0; });
  const Value removed =
      is_being_walked ? table.remove_at(table.position_of(table.find(borrow_key(key)))) : table.remove(borrow_key(key));
  const std::uint32_t end = table.end_position() + (object ? declared_count(*object) : 0);
  owner.cursor.for_each([end](StorageCursor& each) { each.position = std::min(each.position, end); });
}

Value* ArrayStorage::property_from(std::uint32_t& position) {
  Object* object = plain_object();
  for (; position < declared_count(*object); ++position) {
    if (!object->slot(position).is_undefined() && !is_hidden(object->klass().slots[position]->mangled_name)) {
      return &object->slot(position);
    }
  }
  const ArrayData* table = object->dynamic_properties.get();
  for (; table != nullptr && position - declared_count(*object) < table->end_position(); ++position) {
    Value& value = table->value_at(position - declared_count(*object));
    if (!value.is_undefined() && !is_hidden(table->key_at(position - declared_count(*object)).as_string()->view()))
      return &value;
  }
  return nullptr;
}

Value ArrayStorage::current_property_name() {
  const Object* object = root().plain_object();
  if (cursor.position < declared_count(*object)) return object->klass().slots[cursor.position]->name;
  return object->dynamic_properties->key_at(cursor.position - declared_count(*object)).to_value();
}

Value ArrayStorage::share_current(Vm& vm) {
  if (current() == nullptr) return Reference::make(vm.heap, nullptr);
  Value* slot = root().find_writable_slot(vm, current_key());
  return share_slot(vm, root().plain_object(), *slot);
}

std::int64_t ArrayStorage::count() {
  ArrayStorage& owner = root();
  if (owner.backing.is_array()) return owner.backing.as_array().size();
  std::int64_t count = 0;
  for (std::uint32_t position = 0; owner.element_from(position) != nullptr; ++position) ++count;
  return count;
}

Array ArrayStorage::to_array(Vm& vm) {
  Object* object = root().plain_object();
  return object != nullptr ? saved_properties(vm, *object) : root().backing.as_array();
}

void ArrayStorage::sort(Vm& vm, std::string_view function, const Value& argument) {
  if (!may_change(vm)) return;
  ArrayStorage& owner = root();
  const ObjectRef held(&Object::holding(owner));
  const Value elements = Reference::make(vm.heap, to_array(vm));
  owner.is_sorting_ = true;
  call_function(vm, function, argument.is_undefined() ? Arguments{elements} : Arguments{elements, argument});
  owner.is_sorting_ = false;
  const ObjectRef object(owner.plain_object());
  if (!object) {
    owner.backing = elements.dereferenced();
    return;
  }
  // Declared properties have fixed places, so only the dynamic ones move.
  for (const auto [key, value] : elements.dereferenced().as_array()) {
    const String name = key.to_string(vm.heap);
    ArrayData& table = object->edit_dynamic_properties(vm.heap);
    if (Value moved = table.remove(Key::verbatim(name.get())); !moved.is_undefined()) {
      table.add(Key::verbatim(name.get()), std::move(moved));
    }
  }
}

std::optional<int> ArrayStorage::compare(Vm& vm, Object& /*self*/, Object& other) {
  auto* theirs = state_if<ArrayStorage>(other);
  if (theirs == nullptr) return std::nullopt;
  const RecursionGuard guard(Object::holding(*this), RecursionGuard::General);
  if (guard.is_recursive()) {
    vm.throw_error("Nesting level too deep - recursive dependency?");
    return 1;
  }
  const int order = minphp::compare(vm, to_array(vm), theirs->to_array(vm));
  return order != 0 ? std::optional(order) : std::nullopt;
}

Array ArrayStorage::properties_for(Vm& vm, Object& self, PropertyPurpose purpose) {
  const bool shows_elements =
      purpose == PropertyPurpose::ArrayCast || purpose == PropertyPurpose::Export || purpose == PropertyPurpose::Json;
  return shows_elements && (flags & StandardPropertyList) == 0 ? to_array(vm) : mangled_properties(vm, self);
}

Ref<Iteration> ArrayStorage::iterate(Vm& vm, Object& self, bool by_reference) {
  const Function* current = self.klass().magic.current;  // An ArrayObject has none.
  if (current == nullptr || (by_reference && is_overridden(current))) return nullptr;
  return Managed::make<StorageIteration>(vm.heap, self, by_reference);
}

Value ArrayStorage::read_element(Vm& vm, Object& self, const Value& key, Access access) {
  const Class::MagicMethods& methods = self.klass().magic;
  const bool has_own_get = is_overridden(methods.offset_get);
  if (access == Access::Quiet && (has_own_get || is_overridden(methods.offset_exists)) &&
      !has_element(vm, self, key, Presence::IsSet)) {
    return nullptr;
  }
  return has_own_get ? BuiltinState::read_element(vm, self, key, access == Access::Quiet ? Access::Read : access)
                     : get(vm, key, access);
}

Value* ArrayStorage::element_cell(Vm& vm, Object& self, const Value& key) {
  if (is_overridden(self.klass().magic.offset_get) || root().plain_object() != nullptr) return nullptr;
  return key.is_int() || key.is_string() ? root().find_slot(to_key(vm, key, Access::Write)) : nullptr;
}

void ArrayStorage::write_element(Vm& vm, Object& self, const Value& key, const Value& value) {
  if (is_overridden(self.klass().magic.offset_set)) return BuiltinState::write_element(vm, self, key, value);
  set(vm, key, value);
}

bool ArrayStorage::has_element(Vm& vm, Object& self, const Value& key, Presence presence) {
  const Class::MagicMethods& methods = self.klass().magic;
  const bool asks_get = presence == Presence::IsTruthy && is_overridden(methods.offset_get);
  if (is_overridden(methods.offset_exists)) {
    if (!is_truthy(call_method(vm, self, *methods.offset_exists, {key}))) return false;
    if (presence == Presence::IsSet) return true;
    if (asks_get) return is_truthy(call_method(vm, self, *methods.offset_get, {key}));
  }
  const Value* found = find(vm, key);
  if (found == nullptr || presence == Presence::Exists) return found != nullptr;
  if (asks_get) return is_truthy(call_method(vm, self, *methods.offset_get, {key}));
  return presence == Presence::IsTruthy ? is_truthy(*found) : found->is_set();
}

void ArrayStorage::unset_element(Vm& vm, Object& self, const Value& key) {
  if (is_overridden(self.klass().magic.offset_unset)) return BuiltinState::unset_element(vm, self, key);
  unset(vm, key);
}

bool ArrayStorage::intercepts_property(Object& self, const String& name) {
  return (flags & ArrayAsProperties) != 0 &&
         (!self.dynamic_properties || self.dynamic_properties->find_verbatim(name.get()) == nullptr);
}

}  // namespace minphp::spl
