// Objects
//
// An object is one allocation, and an Object* points into its middle:
//
//   [ C++ state, for a built-in class ][ Object: the 32-byte header ][ a slot for each declared property ]
//
// So a property is at the same distance from the header whatever the class descends from, and the state is at a
// distance that its C++ type knows. Dynamic properties are in a separate table, made when the first is added.
#pragma once

#include <cstdint>
#include <span>

#include "lang/values/array.h"
#include "vm/model/class.h"

namespace minphp {

class BuiltinState;

class Object : public ObjectHeader {
 public:
  enum Flag : std::uint8_t {
    SkipsDestructor = 2,  // it has run, or the constructor has not finished
    IsEmptied = 4,        // the collector has released what it held
    IsWeaklyHeld = 8,     // see vm/semantics/weak_table.h
    // Without either of these, no __get or its like is running on it. HasNestedMagic is never cleared.
    IsInMagic = 16,
    HasNestedMagic = 32,
    IsLazy = 64,  // uninitialised, or a proxy: see vm/semantics/lazy_objects.h
  };
  // The extra of a property's slot.
  enum SlotState : std::uint32_t {
    WasUnset = 1,      // so that reading it calls __get, which merely being uninitialised does not
    IsRewritable = 2,  // a readonly property while its object is being cloned
    IsPending = 4,     // using it initialises the lazy object, or goes on to a proxy's real instance
  };

  Object(Class& klass, std::uint32_t slots) : ObjectHeader(klass), slot_count(slots) {}

  [[nodiscard]] Class& klass() const { return *static_cast<Class*>(class_header); }
  [[nodiscard]] bool is_lazy() const { return (flags & IsLazy) != 0; }
  [[nodiscard]] bool is_instance_of(const Class& other) const { return klass().is_subtype_of(other); }
  [[nodiscard]] bool is_instance_of(std::string_view builtin_name) const { return klass().is_subtype_of(builtin_name); }

  // Declared properties in order of declaration, ancestors first. A slot may be undefined or a reference.
  [[nodiscard]] Value& slot(std::size_t index) { return reinterpret_cast<Value*>(this + 1)[index]; }
  [[nodiscard]] std::span<Value> slots() { return {&slot(0), slot_count}; }

  // `State` must be the one that the built-in class was declared with.
  template <typename State>
  [[nodiscard]] State& state() {
    return *reinterpret_cast<State*>(reinterpret_cast<char*>(this) - Heap::rounded(sizeof(State)));
  }
  template <typename State>
  [[nodiscard]] static Object& holding(const State& state) {
    return *reinterpret_cast<Object*>(reinterpret_cast<std::uintptr_t>(&state) + Heap::rounded(sizeof(State)));
  }
  // Null unless the class descends from a built-in one with state.
  [[nodiscard]] BuiltinState* builtin_state() {
    const std::uint32_t bytes = klass().state_bytes;
    return bytes == 0 ? nullptr : reinterpret_cast<BuiltinState*>(reinterpret_cast<char*>(this) - bytes);
  }

  // Creates the table of dynamic properties, or unshares it. Its keys are all strings: use Key::verbatim.
  ArrayData& edit_dynamic_properties(Heap& heap);

  std::uint32_t slot_count;
  Ref<ArrayData> dynamic_properties;  // may be null
};
static_assert(sizeof(Object) == 32);

using ObjectRef = Ref<Object>;

}  // namespace minphp
