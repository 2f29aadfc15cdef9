// The functions that call back for each element.
//
// Each goes on in a hidden function where the callback suits one. The loops in C++ are for the other callbacks.
#include <vector>

#include "stdlib/php/standard/arrays/object_positions.h"
#include "stdlib/support/array_building.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"
#include "vm/sdk/scripts.h"

namespace minphp {
namespace {

constexpr std::int64_t filter_uses_both = 1;
constexpr std::int64_t filter_uses_key = 2;

constexpr HiddenFunction map_list{R"php(function map($callback, $receiver, $array, $mapped) {
  foreach ($array as $value) $mapped[] = $callback($value);
  return $mapped;
})php"};
constexpr HiddenFunction map_with_keys{R"php(function map($callback, $receiver, $array, $mapped) {
  foreach ($array as $key => $value) $mapped[$key] = $callback($value);
  return $mapped;
})php"};
constexpr HiddenFunction map_two_lists{R"php(function map($callback, $receiver, $first, $second, $mapped) {
  foreach ($first as $index => $value) {
    $other = $second[$index];
    $mapped[] = $callback($value, $other);
  }
  return $mapped;
})php"};
constexpr HiddenFunction filter_by_value{R"php(function filter($callback, $receiver, $array, $kept) {
  foreach ($array as $key => $value) if ($callback($value)) $kept[$key] = $value;
  return $kept;
})php"};
constexpr HiddenFunction filter_by_key{R"php(function filter($callback, $receiver, $array, $kept) {
  foreach ($array as $key => $value) if ($callback($key)) $kept[$key] = $value;
  return $kept;
})php"};
constexpr HiddenFunction filter_by_both{R"php(function filter($callback, $receiver, $array, $kept) {
  foreach ($array as $key => $value) if ($callback($value, $key)) $kept[$key] = $value;
  return $kept;
})php"};
// The variable lets go of the carry before the callback runs, which can so add to it without copying it.
constexpr HiddenFunction reduce{R"php(function reduce($callback, $receiver, $array, $carry) {
  foreach ($array as $value) $carry = $callback($carry, ($carry = null) ?? $value);
  return $carry;
})php"};
constexpr HiddenFunction find_value{R"php(function find($callback, $receiver, $array) {
  foreach ($array as $key => $value) if ($callback($value, $key)) return $array[$key];
  return null;
})php"};
constexpr HiddenFunction find_key{R"php(function find($callback, $receiver, $array) {
  foreach ($array as $key => $value) if ($callback($value, $key)) return $key;
  return null;
})php"};
constexpr HiddenFunction any_passes{R"php(function any($callback, $receiver, $array) {
  foreach ($array as $key => $value) if ($callback($value, $key)) return true;
  return false;
})php"};
constexpr HiddenFunction all_pass{R"php(function all($callback, $receiver, $array) {
  foreach ($array as $key => $value) if (!$callback($value, $key)) return false;
  return true;
})php"};

template <typename... Values>
Failed go_on_in(const Call& call, const HiddenFunction& hidden, const Callable& callback, Values... values) {
  std::array<Value, sizeof...(Values)> arguments{std::move(values)...};
  return continue_in(call, hidden, callback, arguments);
}

bool has_references(const ArrayData& array) {
  for (const auto [key, value] : Elements(array)) {
    if (value.is_reference()) return true;
  }
  return false;
}

bool passes(Vm& vm, const Value& answer) { return answer.is_true() || (!answer.is_false() && to_bool(vm, answer)); }

Result<Array> map_one(const Call& call, const Callable& callback, const Array& array) {
  Vm& vm = call.vm();
  if (array.empty()) return array;
  if (array->is_record() && suits_hidden_function(callback)) {
    Array record = Array::adopt(ArrayData::make_record(vm.heap, array->shape()));
    for (Value& slot : record->list_values()) slot.set_tag(tag::null);
    return go_on_in(call, map_with_keys, callback, array, std::move(record));
  }
  const bool is_sparse = array.size() < array->end_position() / 4;
  Array mapped =
      array->is_packed() && !is_sparse ? Array(vm.heap, array->end_position()) : Array::hash(vm.heap, array.size());
  const bool is_list = array->is_dense();
  if (suits_hidden_function(callback))
    return go_on_in(call, is_list ? map_list : map_with_keys, callback, array, std::move(mapped));
  const ShownToCollector shown(vm.coroutine(), mapped);
  for (const auto [key, value] : Elements(*array)) {
    Value result = callback.call(vm, std::span(&value, 1));
    if (vm.failed()) return Failed{};
    if (is_list) {
      push(*mapped, std::move(result));
    } else {
      mapped->add(key, std::move(result));
    }
  }
  return mapped;
}

Result<Array> array_map(Call& call, const std::optional<Callable>& callback, const Array& first, Variadic others) {
  Vm& vm = call.vm();
  if (others.empty()) return callback ? map_one(call, *callback, first) : first;
  if (const Array& second = others[0].as_array(); callback && suits_hidden_function(*callback) && others.size() == 1 &&
                                                  first->is_dense() && second->is_dense() &&
                                                  first.size() == second.size()) {
    return go_on_in(call, map_two_lists, *callback, first, second, Array(vm.heap, first.size()));
  }
  std::vector<ArrayData::Iterator> cursors{first.begin()};
  std::uint32_t longest = first.size();
  for (const Value& other : others) {
    cursors.push_back(other.as_array().begin());
    longest = std::max(longest, other.as_array().size());
  }
  Array mapped(vm.heap, longest);
  std::vector<Value> row(cursors.size());
  const ShownToCollector shown(vm.coroutine(), mapped, row);
  while (mapped.size() < longest) {
    for (std::size_t index = 0; index < row.size(); ++index) {
      ArrayData::Iterator& cursor = cursors[index];
      row[index] = cursor == nullptr ? Value(nullptr) : (*cursor).value.copy_for_container();
      if (cursor != nullptr) ++cursor;
    }
    Value result = callback ? callback->call(vm, row) : Array::list(vm.heap, row);
    if (vm.failed() || !tick_for(vm, row.size())) return Failed{};
    push(*mapped, std::move(result));
  }
  return mapped;
}

Result<Array> array_filter(Call& call, const Array& array, const std::optional<Callable>& callback, std::int64_t mode) {
  Vm& vm = call.vm();
  if (array.empty()) return Array();
  Array kept = array_like(vm.heap, *array);
  // A foreach would not keep references.
  if (callback && suits_hidden_function(*callback) && !has_references(*array)) {
    const HiddenFunction& filter = mode == filter_uses_both  ? filter_by_both
                                   : mode == filter_uses_key ? filter_by_key
                                                             : filter_by_value;
    return go_on_in(call, filter, *callback, array, std::move(kept));
  }
  const ShownToCollector shown(vm.coroutine(), kept);
  for (const auto [key, value] : Elements(*array)) {
    const Value answer = !callback                  ? value.dereferenced()
                         : mode == filter_uses_both ? callback->call(vm, {value, key.to_value()})
                         : mode == filter_uses_key  ? callback->call(vm, {key.to_value()})
                                                    : callback->call(vm, std::span(&value, 1));
    if (passes(vm, answer)) kept->add(key, value.copy_for_container());
    if (vm.failed()) return Failed{};
  }
  return kept;
}

Result<Value> array_reduce(Call& call, const Array& array, const Callable& callback, const Value& initial) {
  Vm& vm = call.vm();
  if (suits_hidden_function(callback)) return go_on_in(call, reduce, callback, array, initial);
  Value carry = initial;
  for (Elements at(*array); at != nullptr && !vm.failed(); ++at) {
    // The argument list is gone before the callback runs, so that it can add to an array or a long string without
    // copying it.
    const bool has_entered = enter(vm, callback, {std::move(carry), (*at).value}, Frame::IsDynamic) != nullptr;
    carry = has_entered ? Value(run_entered(vm).dereferenced()) : Value();
  }
  return carry;
}

// The first element for which the callback's answer is `wanted`, or the end.
ArrayData::Iterator find_answer(Vm& vm, const Array& array, const Callable& callback, bool wanted) {
  auto at = array.begin();
  while (at != nullptr && passes(vm, callback.call(vm, {(*at).value, (*at).key.to_value()})) != wanted &&
         !vm.failed()) {
    ++at;
  }
  return at;
}

template <bool gives_key>
Result<Value> array_find(Call& call, const Array& array, const Callable& callback) {
  if (suits_hidden_function(callback)) return go_on_in(call, gives_key ? find_key : find_value, callback, array);
  const auto found = find_answer(call.vm(), array, callback, true);
  if (found == nullptr) return nullptr;
  return gives_key ? (*found).key.to_value() : (*found).value.dereferenced();
}

Result<bool> array_any(Call& call, const Array& array, const Callable& callback) {
  if (suits_hidden_function(callback)) return go_on_in(call, any_passes, callback, array);
  return find_answer(call.vm(), array, callback, true) != nullptr;
}

Result<bool> array_all(Call& call, const Array& array, const Callable& callback) {
  if (suits_hidden_function(callback)) return go_on_in(call, all_pass, callback, array);
  return find_answer(call.vm(), array, callback, false) == nullptr;
}

// array_walk, whose callback may change or replace what it walks.
class Walk {
 public:
  Walk(Vm& vm, const Callable& callback, const Value& extra, bool is_recursive)
      : vm_(vm), callback_(callback), extra_(extra), is_recursive_(is_recursive) {}

  void over(Reference& variable) {
    ArrayCursor cursor(vm_.heap);
    ObjectRef walked_object;
    const ShownToCollector shown(vm_.coroutine(), walked_object);
    for (std::uint32_t next_property = 0; !vm_.failed();) {
      if (variable.value.is_array()) {
        if (!visit_element(variable, cursor)) return;
      } else if (variable.value.is_object()) {
        if (walked_object.get() != &variable.value.as_object()) {
          next_property = 0;
          walked_object = ObjectRef(&variable.value.as_object());
        } else if (!visit_property(*walked_object, next_property)) {
          return;
        }
      } else {
        vm_.type_error("Iterated value is no longer an array or object");
      }
    }
  }

 private:
  // False at the end.
  bool visit_element(Reference& variable, ArrayCursor& cursor) {
    if (variable.value.as_array().empty()) return false;
    ArrayData& array = variable.value.edit_array(vm_.heap);
    const std::uint32_t position = array.skip_holes(std::exchange(has_begun_, true) ? cursor.position_in(array) : 0);
    if (position >= array.end_position()) return false;
    cursor.move_to(array, array.skip_holes(position + 1));
    Value& element = array.value_at(position);
    const bool is_shared = passes_references_ || (is_recursive_ && element.dereferenced().is_array());
    if (is_shared) element.make_reference(vm_.heap);
    visit(element, array.key_at(position));
    // A reference that nothing else kept would only slow later reads down.
    if (is_shared && variable.value.is_array() && variable.value.as_array().get() == &array && array.is_unique() &&
        position < array.end_position() && array.value_at(position).is_reference()) {
      array.value_at(position) = array.value_at(position).copy_for_container();
    }
    return true;
  }

  bool visit_property(Object& given, std::uint32_t& next) {
    const ObjectRef real(realize(vm_, given));
    if (!real) return false;
    Object& object = *real;
    const ObjectPositions properties(object);
    const std::uint32_t position = properties.skip_holes(next);
    if (position >= properties.end_position()) return false;
    next = position + 1;
    const Property* property = properties.property_at(position);
    if (property == nullptr) object.edit_dynamic_properties(vm_.heap);
    Value& slot = properties.value_at(position);
    const bool is_shared = passes_references_ || (is_recursive_ && slot.dereferenced().is_array());
    if (is_shared && !slot.is_reference()) {
      if (property != nullptr && property->is(modifier::is_readonly)) {
        vm_.throw_error("Cannot acquire reference to readonly property ", property->owner->name, "::$", property->name);
        return false;
      }
      Reference& reference = slot.make_reference(vm_.heap);
      if (property != nullptr && property->is_typed()) add_type_source(vm_.heap, reference, *property);
    }
    visit(slot, properties.key_at(position));
    return true;
  }

  void visit(const Value& element, Key key) {
    if (!is_recursive_ || !element.dereferenced().is_array()) {
      if (extra_.is_undefined()) {
        callback_.call(vm_, {element, key.to_value()});
      } else {
        callback_.call(vm_, {element, key.to_value(), extra_});
      }
      return;
    }
    const RecursionGuard guard(element.as_reference());
    if (guard.is_recursive()) {
      vm_.throw_error("Recursion detected");
    } else if (!vm_.stack_guard.overflows() && vm_.tick()) {
      Walk(vm_, callback_, extra_, true).over(element.as_reference());
    }
  }

  Vm& vm_;
  const Callable& callback_;
  const Value& extra_;
  bool is_recursive_;
  bool passes_references_ = callback_.takes_reference_at(0);
  bool has_begun_ = false;
};

template <bool is_recursive>
bool array_walk(Call& call, Reference& variable, const Callable& callback, const Value& extra) {
  Walk(call.vm(), callback, extra, is_recursive).over(variable);
  return true;
}

constexpr auto functions = builtin_table(
    builtin<array_map>("array_map(?callable $callback, array $array, array ...$arrays): array"),
    builtin<array_filter>("array_filter(array $array, ?callable $callback = null, int $mode = 0): array"),
    builtin<array_reduce>("array_reduce(array $array, callable $callback, mixed $initial = null): mixed"),
    builtin<array_find<false>>("array_find(array $array, callable $callback): mixed"),
    builtin<array_find<true>>("array_find_key(array $array, callable $callback): mixed"),
    builtin<array_any>("array_any(array $array, callable $callback): bool"),
    builtin<array_all>("array_all(array $array, callable $callback): bool"),
    builtin<array_walk<false>>("array_walk(object|array &$array, callable $callback, mixed $arg = UNKNOWN): true"),
    builtin<array_walk<true>>(
        "array_walk_recursive(object|array &$array, callable $callback, mixed $arg = UNKNOWN): true"));

constexpr auto constants = builtin_table(constant("ARRAY_FILTER_USE_BOTH", filter_uses_both),
                                         constant("ARRAY_FILTER_USE_KEY", filter_uses_key));

}  // namespace

extern constexpr Builtins array_callback_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
