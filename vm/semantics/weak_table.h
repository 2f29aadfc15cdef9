// Weak references
//
// A WeakReference or a WeakMap holds an object without a count, so it must hear when the object goes. The WeakTable
// lists the holders of each such object, and a flag in the object says that it is listed, so that freeing any other
// costs one test.
#pragma once

#include <absl/functional/function_ref.h>

#include "vm/engine/module_state.h"
#include "vm/model/object.h"

namespace minphp {

class WeakHolder {
 public:
  // The object is about to be freed. The holder forgets it, and hands over what it kept under it, so that no
  // destructor runs until every holder has been told.
  virtual Value forget(Object& object) = 0;
  // What the holder keeps only for as long as both it and `object` live. A holder does not trace these values itself.
  [[nodiscard]] virtual const Value* value_under(Object& /*object*/) const { return nullptr; }
  virtual void for_each_value(absl::FunctionRef<void(const Object& key, const Value& value)> /*visit*/) const {}
  // The object that the holder is the state of.
  [[nodiscard]] virtual Object& owner() const = 0;

 protected:
  ~WeakHolder() = default;
};

// Reach it by vm.state<WeakTable>().
class WeakTable : public LastingState {
 public:
  explicit WeakTable(Vm& vm);

  void add(Object& object, WeakHolder& holder);
  // Harmless if the pair is not there.
  void remove(Object& object, WeakHolder& holder);
  void object_freed(Object& object);
  // The oldest of the object's holders that passes the test, or null.
  [[nodiscard]] WeakHolder* find_holder(const Object& object, absl::FunctionRef<bool(const WeakHolder&)> test) const;
  // The values that the object holds as a map, and those that it is the key of.
  void for_each_value_of(Object& object,
                         absl::FunctionRef<void(const Object& map, const Object& key, const Value&)> visit) const;

 private:
  Heap& heap_;
  // By each object's id, the address of its holder. Few objects have several, and those are then the keys of an
  // array, which keeps their order and removes any of them at once.
  Array holders_;
};

}  // namespace minphp
