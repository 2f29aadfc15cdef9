// Walking a Traversable from C++, as foreach does. Any step can run PHP code and fail.
#pragma once

#include "vm/model/object.h"

namespace minphp {

// Make one with Managed::make.
class Iteration : public Managed {
 public:
  ~Iteration() override {
    if (objects_ != nullptr) objects_->remove(id_);
  }
  // PHP's iterators are objects, so the ids that a script sees meanwhile leave one out.
  void take_object_id(SlotTable<Object>& objects) {
    if (objects_ != nullptr) return;
    objects_ = &objects;
    id_ = objects.add(nullptr);
  }

  virtual void rewind(Vm& vm) = 0;
  // False on failure.
  virtual bool valid(Vm& vm) = 0;
  // A reference only if the iteration is by reference.
  virtual Value current(Vm& vm) = 0;
  virtual Value key(Vm& vm) = 0;
  virtual void next(Vm& vm) = 0;

 private:
  SlotTable<Object>* objects_ = nullptr;
  std::uint32_t id_ = 0;
};

// Follows getIterator(). Null on failure. The caller rewinds.
Ref<Iteration> iterate(Vm& vm, Object& traversable, bool by_reference = false);

}  // namespace minphp
