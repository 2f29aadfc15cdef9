// array_merge, array_replace and their recursive forms.
#include "stdlib/support/array_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// False if the next integer key is taken.
bool merge_element(ArrayData& target, Key key, const Value& value) {
  if (key.is_int()) return target.append(value.copy_for_container()) != nullptr;
  target.set(key, value.copy_for_container());
  return true;
}

void merge_into(ArrayData& target, const ArrayData& source) {
  if (source.is_dense() && target.is_dense() && target.has_room_to_push()) {
    target.push_copies(source.list_values());  // The caller has reserved room for all.
  } else {
    for (const auto [key, value] : Elements(source)) merge_element(target, key, value);
  }
}

// Whether renumbering would leave a table as it is, because it has never had an integer key.
bool is_plain_record(const ArrayData& array) {
  return !array.is_packed() && array.next_key() == INT64_MIN && array.size() == array.end_position();
}

Result<Array> array_merge(Call& call, Variadic arrays) {
  Heap& heap = call.heap();
  std::uint64_t total = 0;
  Value* first = nullptr;
  for (Value& array : arrays) {
    total += array.as_array().size();
    if (first == nullptr && total > 0) first = &array;
  }
  if (first == nullptr) return Array();
  const Array& head = first->as_array();
  const bool is_record = is_plain_record(*head);
  const bool head_serves = is_record || is_plain_list(*head);
  // As in PHP, the internal pointer stays where it was if the one other array is empty.
  if (head_serves && head.size() == total && (head->pointer() == 0 || arrays.size() == 2)) return head;
  if ((total > 64 && !admit_elements(heap, total)) || !tick_for(call.vm(), total)) return Failed{};
  // A temporary that nothing else holds grows where it lies. A record is copied whole sooner than key by key, unless
  // the copy must then grow.
  const bool extends_head = head_serves && (head->is_unique() || (is_record && total <= std::bit_ceil(head.size())));
  Array merged = extends_head ? head : renumbering_array(heap, *head, total);
  if (extends_head) {
    *first = Array();
    merged.edit(heap).set_pointer(0);
    merged->reserve(total);
  }
  for (const Value& array : arrays) merge_into(*merged, *array.as_array());
  return without_waste(heap, std::move(merged), total);
}

Array array_replace(Call& call, const Array& array, Variadic replacements) {
  Array result = array;
  if (!replacements.empty()) call.argument(1) = Array();  // so that a temporary is changed where it lies
  for (const Value& replacement : replacements) {
    if (replacement.as_array().empty()) continue;
    ArrayData& target = result.edit(call.heap());
    for (const auto [key, value] : Elements(*replacement.as_array())) target.set(key, value.copy_for_container());
  }
  return result;
}

using Combine = bool (*)(Vm& vm, ArrayData& target, const Array& source);

// Combines a nested array into the element `slot`, which stops being a reference.
bool descend(Vm& vm, Value& slot, Array target, const Array& source, Combine combine) {
  const RecursionGuard guard(*source);
  if (guard.is_recursive()) {
    vm.throw_error("Recursion detected");
    return false;
  }
  if (vm.failed() || vm.stack_guard.overflows() || !tick_for(vm, target.size() + source.size())) return false;
  slot = std::move(target);
  return combine(vm, slot.edit_array(vm.heap), source);
}

bool merge_deeply(Vm& vm, ArrayData& target, const Array& source) {
  // An object stands for its properties, and anything else but an array for a list of itself.
  const auto spread = [&vm](const Value& value) {
    return value.is_array() || value.is_object() ? to_array(vm, value) : Array::list(vm.heap, {&value, 1});
  };
  for (const auto [key, value] : source) {
    Value* const present = key.is_string() ? target.find(key) : nullptr;
    if (present != nullptr) {
      const Array addition = spread(value.dereferenced());
      if (!descend(vm, *present, spread(present->dereferenced()), addition, merge_deeply)) return false;
    } else if (!merge_element(target, key, value)) {
      next_key_is_taken(vm);
      return false;
    }
  }
  return true;
}

bool replace_deeply(Vm& vm, ArrayData& target, const Array& source) {
  for (const auto [key, value] : source) {
    Value* const present = value.dereferenced().is_array() ? target.find(key) : nullptr;
    if (present == nullptr || !present->dereferenced().is_array()) {
      target.set(key, value.copy_for_container());
    } else if (!descend(vm, *present, present->dereferenced().as_array(), Array(value.dereferenced().as_array()),
                        replace_deeply)) {
      return false;
    }
  }
  return true;
}

Array combine_all(Call& call, Array result, Variadic arrays, Combine combine) {
  for (const Value& array : arrays) {
    if (!tick_for(call.vm(), array.as_array().size()) ||
        !combine(call.vm(), result.edit(call.heap()), array.as_array()))
      break;
  }
  return result;
}

Array array_merge_recursive(Call& call, Variadic arrays) { return combine_all(call, {}, arrays, merge_deeply); }

Array array_replace_recursive(Call& call, const Array& array, Variadic replacements) {
  return combine_all(call, array, replacements, replace_deeply);
}

constexpr auto functions = builtin_table(
    builtin<array_merge>("array_merge(array ...$arrays): array"),
    builtin<array_merge_recursive>("array_merge_recursive(array ...$arrays): array"),
    builtin<array_replace>("array_replace(array $array, array ...$replacements): array"),
    builtin<array_replace_recursive>("array_replace_recursive(array $array, array ...$replacements): array"));

}  // namespace

extern constexpr Builtins array_merging_builtins{.functions = functions};

}  // namespace minphp
