// Walking a Traversable from C++, as foreach does. Any step can run PHP code and fail.
#pragma once

#include "vm/engine/vm.h"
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
  // A turn of a loop in one call: next() if it `moves_on`, then valid() and current(). Undefined at the end or on
  // failure.
  virtual Value turn(Vm& vm, bool moves_on);

 private:
  SlotTable<Object>* objects_ = nullptr;
  std::uint32_t id_ = 0;
};

// What Iteration::turn() does. Given a final class, it makes no virtual call.
template <typename Steps>
[[gnu::always_inline]] inline Value take_turn(Vm& vm, Steps& steps, bool moves_on) {
  if (moves_on) steps.next(vm);
  return !vm.failed() && steps.valid(vm) && !vm.failed() ? steps.current(vm) : Value();
}

// The base of a final class whose steps are so short that a virtual call for each would take most of the time.
template <typename Final>
class ShortStepIteration : public Iteration {
 public:
  Value turn(Vm& vm, bool moves_on) override { return take_turn(vm, static_cast<Final&>(*this), moves_on); }
};

// For the walk of a foreach, whose extra says whether it has begun. The next item; undefined at the end.
inline Value advance(Vm& vm, Value& walk) {
  const bool moves_on = walk.extra() != 0;
  walk.set_extra(1);
  return static_cast<Iteration*>(walk.counted())->turn(vm, moves_on);
}

// Follows getIterator(). Null on failure. The caller rewinds.
Ref<Iteration> iterate(Vm& vm, Object& traversable, bool by_reference = false);

}  // namespace minphp
