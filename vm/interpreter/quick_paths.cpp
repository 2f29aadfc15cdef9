#include "vm/interpreter/quick_paths.h"

#include <cmath>

#include "vm/semantics/iteration.h"
#include "vm/semantics/quiet_comparison.h"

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

RawValue operate_quietly(BinaryOperator operation, const Value& left, const Value& right) {
  Value result;
  double base = 0;
  double exponent = 0;
  if (operation == BinaryOperator::Spaceship) {
    if (const int order = compare_quietly(left, right); order != undecided) result = order;
  } else if (operation == BinaryOperator::Power && as_floats(left, right, base, exponent) && exponent >= 0) {
    result = left.is_int() && right.is_int() ? raise_ints(left.as_int(), right.as_int()) : std::pow(base, exponent);
  }
  return result.leak();
}

RawValue next_item(Vm& vm, Value& walk) {
  Value item = advance(vm, walk);
  if (vm.failed()) item = {};
  return by_value(std::move(item)).leak();
}

RawValue item_key(Vm& vm, const Value& walk) {
  Value key = by_value(static_cast<Iteration*>(walk.counted())->key(vm));
  if (vm.failed() || key.is_undefined()) key = nullptr;
  return key.leak();
}

RawValue text_of_int(Heap& heap, std::int64_t number) { return Value(String::of_int(heap, number)).leak(); }

Reference* share_slot(Heap& heap, Value& slot) { return Ref<Reference>(&slot.make_reference(heap)).leak(); }

void intern_constant(Heap& heap, Value& name) {
  if (name.is_counted()) return;
  const String interned = heap.shapes().names.intern(name.as_string().get());
  if (interned->is_immortal()) name = interned;
}

}  // namespace minphp
