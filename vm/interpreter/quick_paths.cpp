#include "vm/interpreter/quick_paths.h"

namespace minphp {

Value* find_by_digits(const ArrayData& array, const String& key) { return array.find(Key(key)); }

Value* add_named(ArrayData& array, const Value& name) {
  return &array.add_field(name.as_string().get(), nullptr, Founding::Always);
}

Value* add_keyed(ArrayData& array, const Value& key) { return &array.add(as_key(key), nullptr); }

Value* push_null(ArrayData& array) { return array.append(nullptr); }

void remove_keyed(ArrayData& array, const Value& key) { array.remove(as_key(key)); }

Reference* share_slot(Heap& heap, Value& slot) { return Ref<Reference>(&slot.make_reference(heap)).leak(); }

void intern_constant(Heap& heap, Value& name) {
  if (name.is_counted()) return;
  const String interned = heap.shapes().names.intern(name.as_string().get());
  if (interned->is_immortal()) name = interned;
}

}  // namespace minphp
