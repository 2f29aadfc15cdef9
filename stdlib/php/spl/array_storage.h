// What an ArrayObject or ArrayIterator holds: an array, another of its kind, or the properties of an object.
#pragma once

#include <cstdint>

#include "stdlib/php/spl/cursor_ring.h"
#include "vm/sdk/builtin.h"

namespace minphp::spl {

struct StorageCursor : CursorRing<StorageCursor> {
  // In an array, its own position. In an object, the slots come first and then the dynamic properties.
  std::uint32_t position = 0;
};

class ArrayStorage final : public BuiltinState {
 public:
  enum Flag : std::int64_t {
    StandardPropertyList = 1,
    ArrayAsProperties = 2,
    ChildArraysOnly = 4,
    PublicFlags = 0xffff,
    IsSelf = 0x100'0000,  // it holds its own properties, and `backing` is null
  };

  void copy_from(Vm& vm, Object& original);
  void save_from(Vm& vm, Object& original);
  [[nodiscard]] Saving saving() const override { return follows_other_ ? Saving::Impossible : Saving::ByCopy; }
  void trace(Tracer& tracer) const override { tracer(backing); }
  std::optional<int> compare(Vm& vm, Object& self, Object& other) override;
  Array properties_for(Vm& vm, Object& self, PropertyPurpose purpose) override;
  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override;

  Value read_element(Vm& vm, Object& self, const Value& key, Access access) override;
  void write_element(Vm& vm, Object& self, const Value& key, const Value& value) override;
  bool has_element(Vm& vm, Object& self, const Value& key, Presence presence) override;
  void unset_element(Vm& vm, Object& self, const Value& key) override;
  Value* element_cell(Vm& vm, Object& self, const Value& key) override;
  std::int64_t element_count() override { return count(); }
  const Value* stored_element(const Value& key) override;
  Value* slot_to_assign(Vm& vm, const Value& key) override;

  bool intercepts_property(Object& self, const String& name) override;
  Value read_property(Vm& vm, Object& self, const String& name, Access access) override {
    return read_element(vm, self, name, access);
  }
  void write_property(Vm& vm, Object& self, const String& name, const Value& value) override {
    write_element(vm, self, name, value);
  }
  bool has_property(Vm& vm, Object& self, const String& name, Presence presence) override {
    return has_element(vm, self, name, presence);
  }
  void unset_property(Vm& vm, Object& self, const String& name) override { unset_element(vm, self, name); }

  // With PHP's checks and deprecation. False on failure.
  bool adopt(Call& call, const Value& array_or_object, bool inherit_flags);
  // Shows what `other` holds, now and later.
  void follow(ArrayStorage& other);
  // The one at the end of the chain, which holds an array or a plain object.
  ArrayStorage& root() {
    ArrayStorage* storage = this;
    while (storage->follows_other_) storage = &storage->backing.as_object().state<ArrayStorage>();
    return *storage;
  }
  // On the root: the object whose properties are the elements, or null.
  Object* plain_object();
  // False, with an Error, during a sort.
  bool may_change(Vm& vm);

  // These ignore a subclass's overrides.
  Value get(Vm& vm, const Value& offset, Access access);
  void set(Vm& vm, const Value& offset, const Value& value);
  void unset(Vm& vm, const Value& offset);
  const Value* find(Vm& vm, const Value& offset);
  std::int64_t count();
  Array to_array(Vm& vm);
  // Calls a sorting function on the elements.
  void sort(Vm& vm, std::string_view function, const Value& argument);

  // Moves the cursor past what is missing or hidden. Null at the end.
  [[gnu::always_inline]] Value* current() { return root().element_from(cursor.position); }
  [[gnu::always_inline]] Value current_key() {
    if (current() == nullptr) return nullptr;
    const Value& elements = root().backing;
    return elements.is_array() ? elements.as_array()->key_at(cursor.position).to_value() : current_property_name();
  }
  void advance() {
    if (current() != nullptr) ++cursor.position;
  }
  Value share_current(Vm& vm);

  Value backing = Array();
  std::int64_t flags = 0;
  Class* iterator_class = nullptr;  // null for ArrayIterator
  StorageCursor cursor;

 private:
  // Whether it holds an array itself, and the key needs no conversion.
  [[nodiscard]] bool is_plain_access(const Value& key) const {
    return backing.is_array() && (key.is_int() || key.is_string());
  }
  Value current_property_name();

  // The rest are for the root.
  Value to_key(Vm& vm, const Value& offset, Access access);
  Value* find_slot(const Value& key);
  Value* find_writable_slot(Vm& vm, const Value& key);
  ArrayData& edit_table(Heap& heap);
  Value* add(Vm& vm, const Value& key);
  [[gnu::always_inline]] Value* element_from(std::uint32_t& position) {
    if (!backing.is_array()) return property_from(position);
    const ArrayData& array = *backing.as_array();
    position = array.skip_holes(position);
    return position < array.end_position() ? &array.value_at(position) : nullptr;
  }
  Value* property_from(std::uint32_t& position);

  bool is_sorting_ = false;
  bool follows_other_ = false;
};

}  // namespace minphp::spl
