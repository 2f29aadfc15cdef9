#include "vm/interpreter/selectors.h"

namespace minphp {
namespace {

// Null for a public method, whose name stands for it.
const Function* selecting_method(const Function& method) {
  if (method.is(modifier::is_private)) return &method;
  return !method.is(modifier::is_protected) ? nullptr : method.prototype != nullptr ? method.prototype : &method;
}

Selector selector_of(Vm& vm, Function& method) {
  if (method.selector.identity != nullptr) return method.selector;
  if (const Function* selecting = selecting_method(method)) return method.selector = Selector(selecting);
  const String lower(vm.heap, lowercase(method.name));
  method.selector_name = vm.heap.shapes().names.intern(lower.get());
  return method.selector = Selector(method.selector_name.get());
}

}  // namespace

void fill_method_slot(Vm& vm, Class& klass, Function& first, Function& found) {
  const Selector selector = selector_of(vm, first);
  const bool is_selected = selector_of(vm, found).identity == selector.identity || found.prototype == selector.identity;
  if (!is_selected || klass.method_slots.find(selector) != nullptr) return;
  vm.registry.charge(klass.home, klass.method_slots.add(selector, found));
}

}  // namespace minphp
