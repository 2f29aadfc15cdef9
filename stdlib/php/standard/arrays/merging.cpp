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

[[gnu::always_inline]] inline void merge_into(ArrayData& target, const ArrayData& source) {
  if (source.is_packed() && target.is_dense() && target.has_room_to_push()) {
    push_values(target, source);  // The caller has reserved room for all.
  } else {
    for (const auto [key, value] : Elements(source)) merge_element(target, key, value);
  }
}

// Whether renumbering would leave a table as it is, because it has never had an integer key.
bool is_plain_record(const ArrayData& array) {
  return !array.is_packed() && array.next_key() == INT64_MIN && array.size() == array.end_position();
}

// Whether merging the arrays into `head` releases nothing that could run a destructor.
bool replaces_only_scalars(const ArrayData& head, Variadic added) {
  if (std::ranges::all_of(added, [](const Value& array) { return array.as_array()->is_packed(); })) return true;
  // Looking each key up twice must cost less than the copy that it may spare.
  if (added.size() > 1 || added[0].as_array().size() > head.size() / 2) return false;
  for (const auto [key, value] : Elements(*added[0].as_array())) {
    const Value* replaced = key.is_string() ? head.find(key) : nullptr;
    if (replaced != nullptr && replaced->type() > Type::String) return false;
  }
  return true;
}

// In `$all = array_merge($all, $more)`, only the variable and the argument hold the array, and the variable is about to
// lose it. If no PHP code runs until then, the array can grow where it lies, and a loop of such merges is linear.
bool is_about_to_be_replaced(Call& call, const Value& head, Variadic added) {
  if (!head.is_counted() || head.counted()->count != 2 || !call.heap().cursor_positions.empty()) return false;
  const Value* replaced = call.value_replaced_by_result();
  return replaced != nullptr && replaced->is_array() && replaced->counted() == head.counted() &&
         replaces_only_scalars(*head.as_array(), added);
}

// Up to an eighth more, so that a list that grows by a little at a time is seldom moved.
std::size_t with_spare_room(std::size_t size) {
  const std::size_t step = std::max<std::size_t>(std::bit_floor(size) / 8, 4);
  return (size + step - 1) / step * step;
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
  ArrayData& head = *first->as_array();
  const std::uint32_t head_size = head.size();
  const bool is_record = is_plain_record(head);
  const bool head_serves = is_record || is_plain_list(head);
  // As in PHP, the internal pointer stays where it was if the one other array is empty.
  if (head_serves && head_size == total && (head.pointer() == 0 || arrays.size() == 2)) return first->as_array();
  if ((total > 64 && !admit_elements(heap, total)) || !tick_for(call.vm(), total - head_size)) return Failed{};
  const Variadic rest(first + 1, arrays.data() + arrays.size());
  // A temporary that nothing else holds grows where it lies, too.
  if (head_serves && (head.is_unique() || is_about_to_be_replaced(call, *first, rest))) {
    if (!head.is_unique()) *first = Array();
    head.set_pointer(0);
    if (!is_record) head.reserve(with_spare_room(total));
    for (const Value& array : rest) merge_into(head, *array.as_array());
    return without_waste(heap, Array(&head), total);
  }
  if (!tick_for(call.vm(), head_size)) return Failed{};
  // A record is copied whole sooner than key by key. The others often bring few new keys, so it gets no room for them
  // unless they must.
  Array merged = is_record ? Array::adopt(head.copy(heap)) : renumbering_array(heap, head, total);
  if (is_record) {
    merged->set_pointer(0);
    if (total > std::uint64_t{4} * head_size) merged->reserve(total);
  } else {
    merge_into(*merged, head);
  }
  for (const Value& array : rest) merge_into(*merged, *array.as_array());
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

Array array_merge_recursive(Call& call, Variadic arrays) {
  if (arrays.empty() || !is_plain_record(*arrays[0].as_array())) return combine_all(call, {}, arrays, merge_deeply);
  Array head = Array::adopt(arrays[0].as_array()->copy(call.heap()));
  head->set_pointer(0);
  return combine_all(call, std::move(head), arrays.subspan(1), merge_deeply);
}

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
