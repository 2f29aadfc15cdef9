// Who must hear that an object is gone: WeakReference and WeakMap.
#pragma once

#include <unordered_map>
#include <vector>

#include "vm/objects/object.h"
#include "vm/runtime/module_state.h"

namespace minphp {

class WeakHolder {
 public:
  // The object is about to be freed. The holder forgets it, and hands over what it kept under it, so that no
  // destructor runs until every holder has been told.
  virtual Value forget(Object& object) = 0;
  // What the holder keeps only for as long as both it and `object` live. A holder does not trace these values itself.
  [[nodiscard]] virtual const Value* value_under(Object& /*object*/) const { return nullptr; }
  // The object that the holder is the state of.
  [[nodiscard]] virtual Object& owner() const = 0;

 protected:
  ~WeakHolder() = default;
};

// Reach it by vm.state<WeakTable>().
class WeakTable : public ModuleState {
 public:
  using Holders = std::vector<WeakHolder*>;

  void add(Object& object, WeakHolder& holder);
  // Harmless if the pair is not there.
  void remove(Object& object, WeakHolder& holder);
  void object_freed(Object& object);
  [[nodiscard]] const std::unordered_map<Object*, Holders>& entries() const { return entries_; }

 private:
  std::unordered_map<Object*, Holders> entries_;
};

}  // namespace minphp
