// `...$source`, in an array literal or among arguments.
#pragma once

#include "vm/engine/vm.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/iteration.h"

namespace minphp {

// Calls `add` with each key and value. `context` is "array" or "argument". `source` is the caller's own copy.
template <typename Add>
void unpack(Vm& vm, const Value& source, std::string_view context, Add add) {
  if (source.is_array()) {
    for (const auto [key, value] : source.as_array()) {
      if (!vm.failed()) add(key, value);
    }
    return;
  }
  if (!source.is_object() || !source.as_object().klass().has(Class::IsTraversable)) {
    vm.throw_new(source.is_object() || context != "array" ? "TypeError" : "Error",
                 "Only arrays and Traversables can be unpacked, ", value_name(source), " given");
    return;
  }
  const Ref<Iteration> iteration = iterate(vm, source.as_object());
  if (!iteration) return;
  Value value;
  const ShownToCollector shown(vm.coroutine(), source, iteration, value);
  iteration->rewind(vm);
  for (bool moves_on = false; vm.tick_round(); moves_on = true) {
    value = iteration->turn(vm, moves_on);
    if (value.is_undefined()) return;
    const Value key = vm.failed() ? Value() : iteration->key(vm);
    if (!vm.failed() && !key.is_int() && !key.is_string())
      vm.throw_error("Keys must be of type int|string during ", context, " unpacking");
    if (vm.failed()) return;
    add(as_key(key), value.dereferenced());
    value = {};
    if (vm.failed()) return;
  }
}

// The list that is being built, with room for `count` more. Null if the memory limit refuses that.
inline ArrayData* lengthened(Heap& heap, Value& list, std::size_t count) {
  const std::size_t size = list.as_array().size() + count;
  if (!heap.admit(size, sizeof(Value))) return nullptr;
  if (list.as_array().get() == &ArrayData::empty_array) list = Array(heap, size);
  ArrayData& unique = list.edit_array(heap);
  unique.reserve(size);
  return &unique;
}

}  // namespace minphp
