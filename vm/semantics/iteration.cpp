#include "vm/semantics/iteration.h"

#include "vm/semantics/builtin_state.h"
#include "vm/semantics/calls.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/walks.h"

namespace minphp {
namespace {

class MethodIteration final : public Iteration {
 public:
  explicit MethodIteration(Object& iterator) : iterator_(&iterator), methods_(iterator.klass().magic) {}

  void rewind(Vm& vm) override { call_method(vm, *iterator_, *methods_.rewind); }
  bool valid(Vm& vm) override { return is_truthy(call_method(vm, *iterator_, *methods_.valid)); }
  Value current(Vm& vm) override { return call_method(vm, *iterator_, *methods_.current); }
  Value key(Vm& vm) override { return call_method(vm, *iterator_, *methods_.key); }
  void next(Vm& vm) override { call_method(vm, *iterator_, *methods_.next); }
  void trace(Tracer& tracer) const override { tracer(iterator_); }

 private:
  ObjectRef iterator_;
  const Class::MagicMethods& methods_;
};

}  // namespace

bool check_iterator(Vm& vm, const Object& aggregate, const Value& inner) {
  if (inner.is_object() && inner.as_object().klass().has(Class::IsTraversable) && &inner.as_object() != &aggregate)
    return true;
  vm.throw_new("Exception", "Objects returned by ", aggregate.klass().display_name(),
               "::getIterator() must be traversable or implement interface Iterator");
  return false;
}

Value Iteration::turn(Vm& vm, bool moves_on) { return take_turn(vm, *this, moves_on); }

ObjectRef iterator_behind(Vm& vm, Object& traversable) {
  ObjectRef object(&traversable);
  const ShownToCollector shown(vm.coroutine(), object);
  while (vm.tick()) {
    Function* method = object->klass().magic.get_iterator;
    if (method == nullptr) return object;
    if (method->is_builtin() && object->builtin_state() != nullptr) return object;  // its state may know a quicker way
    const Value inner = call_method(vm, *object, *method);
    if (vm.failed() || !check_iterator(vm, *object, inner)) break;
    object = ObjectRef(&inner.as_object());
  }
  return nullptr;
}

Ref<Iteration> iterate(Vm& vm, Object& traversable, bool by_reference) {
  const ObjectRef object = iterator_behind(vm, traversable);
  if (!object) return nullptr;
  const auto numbered = [&vm](Ref<Iteration> iteration) {
    if (iteration) iteration->take_object_id(vm.objects);
    return iteration;
  };
  if (BuiltinState* state = object->builtin_state()) {
    Ref<Iteration> iteration = state->iterate(vm, *object, by_reference);
    if (iteration || vm.failed()) return numbered(std::move(iteration));
  }
  if (object->klass().magic.valid == nullptr) {
    const Value inner = call_method(vm, *object, "getIterator");
    return inner.is_object() ? iterate(vm, inner.as_object(), by_reference) : nullptr;
  }
  if (!by_reference) return numbered(Managed::make<MethodIteration>(vm.heap, *object));
  vm.throw_error("An iterator cannot be used with foreach by reference");
  return nullptr;
}

}  // namespace minphp
