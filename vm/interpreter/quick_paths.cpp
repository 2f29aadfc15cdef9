#include "vm/interpreter/quick_paths.h"

namespace minphp {

Value* find_by_digits(const ArrayData& array, const String& key) { return array.find(Key(key)); }

Value* add_named(ArrayData& array, const Value& name) {
  return &array.add_field(name.as_string().get(), nullptr, Founding::Always);
}

Value* add_keyed(ArrayData& array, const Value& key) {
  const Key index = as_key(key);
  // A name that the source spells out is a field's, even if it comes through a variable. A single byte seldom is.
  const bool is_field =
      index.is_string() && array.takes_fields() && index.as_string()->is_literal() && index.as_string()->size() > 1;
  return is_field ? &array.add_field(index.as_string(), nullptr, Founding::IfRepeated) : &array.add(index, nullptr);
}

Value* push_null(ArrayData& array) { return array.append(nullptr); }

void remove_keyed(ArrayData& array, const Value& key) { array.remove(as_key(key)); }

RawValue text_of_int(Heap& heap, std::int64_t number) { return Value(String::of_int(heap, number)).leak(); }

Reference* share_slot(Heap& heap, Value& slot) { return Ref<Reference>(&slot.make_reference(heap)).leak(); }

void intern_constant(Heap& heap, Value& name) {
  if (name.is_counted()) return;
  const String interned = heap.shapes().names.intern(name.as_string().get());
  if (interned->is_immortal()) name = interned;
}

}  // namespace minphp
