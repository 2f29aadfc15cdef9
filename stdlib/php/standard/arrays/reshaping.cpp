// The functions that give an array's elements in another shape or under other keys.
#include "stdlib/support/array_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

constexpr std::int64_t case_lower = 0;
constexpr std::int64_t case_upper = 1;

enum class Keys : std::uint8_t { Kept, IntegersRenumbered, Dropped };

// `count` elements from `position`, which it moves past them.
Array copy_run(Heap& heap, const ArrayData& array, std::uint32_t& position, std::uint32_t count, Keys keys) {
  if (count == 0) return {};
  if (array.is_dense() && (keys != Keys::Kept || position == 0)) {
    Array list(heap, count);
    list->push_copies(array.list_values().subspan(position, count));
    position += count;
    return list;
  }
  if (keys == Keys::Dropped) {
    Array list(heap, count);
    std::uint32_t next = position;
    for (Value& slot : std::span(list->push_slots(count), count)) {
      next = array.skip_holes(next);
      copy_into(slot, array.value_at(next++));
    }
    position = next;
    return list;
  }
  const bool is_list = keys != Keys::Kept && array.key_at(array.skip_holes(position)).is_int();
  Array run = is_list ? Array(heap, count) : Array::hash(heap, count);
  for (; count > 0; --count, ++position) {
    position = array.skip_holes(position);
    const Key key = array.key_at(position);
    Value value = array.value_at(position).copy_for_container();
    if (keys != Keys::Kept && key.is_int()) {
      run->append(std::move(value));
    } else {
      run->add(key, std::move(value));
    }
  }
  return run;
}

Array array_values(Call& call, const Array& array) {
  if (is_plain_list(*array)) return array;
  if (array.empty()) return {};
  Array list(call.heap(), array.size());
  Value* slot = list->push_slots(array.size());
  for (const auto [key, value] : Elements(*array)) copy_into(*slot++, value);
  return list;
}

Array array_slice(Call& call, const Array& array, std::int64_t offset, std::optional<std::int64_t> length,
                  bool preserves_keys) {
  const Slice slice(array.size(), offset, length);
  const bool makes_table = preserves_keys && (slice.start > 0 || !array->is_dense());
  if (makes_table && !admit_table(call.heap(), slice.count)) return {};
  std::uint32_t position = position_of_index(*array, slice.start);
  return copy_run(call.heap(), *array, position, slice.count, preserves_keys ? Keys::Kept : Keys::IntegersRenumbered);
}

Result<Array> array_chunk(Call& call, const Array& array, std::int64_t length, bool preserves_keys) {
  if (length < 1) return call.value_error(2, "must be greater than 0");
  if (array.empty()) return Array();
  Array chunks(call.heap(), ((array.size() - 1) / length) + 1);
  std::uint32_t position = 0;
  for (std::int64_t left = array.size(); left > 0; left -= length) {
    const auto count = static_cast<std::uint32_t>(std::min(left, length));
    if (!call.vm().tick() || (preserves_keys && !admit_table(call.heap(), count))) return Failed{};
    push(*chunks, copy_run(call.heap(), *array, position, count, preserves_keys ? Keys::Kept : Keys::Dropped));
  }
  return chunks;
}

Array array_reverse(Call& call, const Array& array, bool preserves_keys) {
  if (array.empty()) return {};
  Heap& heap = call.heap();
  if (preserves_keys && !admit_table(heap, array.size())) return {};
  Array reversed = preserves_keys ? Array::hash(heap, array.size()) : renumbering_array(heap, *array, array.size());
  if (array->is_packed() && !preserves_keys) {
    Value* slot = reversed->push_slots(array.size()) + array.size();
    for (const Value& value : array->list_values()) {
      if (!value.is_undefined()) copy_into(*--slot, value);
    }
    return reversed;
  }
  for (std::uint32_t position = array->end_position(); position-- > 0;) {
    Value value = array->value_at(position).copy_for_container();
    if (value.is_undefined()) continue;
    if (preserves_keys) {
      reversed->add(array->key_at(position), std::move(value));
    } else {
      add_renumbered(*reversed, array->key_at(position), std::move(value));
    }
  }
  return reversed;
}

Result<Array> array_pad(Call& call, const Array& array, std::int64_t length, const Value& padding) {
  if (length < -std::int64_t{ArrayData::max_size} || length > ArrayData::max_size) {
    return call.value_error(2, "must not exceed the maximum allowed array size");
  }
  const std::int64_t size = length < 0 ? -length : length;
  if (size <= array.size()) return array;
  if (!admit_elements(call.heap(), size)) return Failed{};
  Array padded = renumbering_array(call.heap(), *array, size);
  const auto pad_to = [&](std::int64_t end) {
    while (padded.size() < end) padded->append(padding);
  };
  if (length < 0) pad_to(size - array.size());
  for (const auto [key, value] : array) add_renumbered(*padded, key, value.copy_for_container());
  pad_to(size);
  return padded;
}

// Here a key that is no integer is converted as for printing, not as for indexing.
[[gnu::always_inline]] inline void set_under_text(Vm& vm, ArrayData& array, const Value& key, Value&& value) {
  if (const Value& plain = key.dereferenced(); plain.is_int() || plain.is_string()) {
    if (tick_for_text(vm, plain)) array.set(as_key(plain), std::move(value));
    return;
  }
  array.set(to_string(vm, key), std::move(value));
}

Result<Array> array_combine(Call& call, const Array& keys, const Array& values) {
  if (keys.size() != values.size()) {
    return call.value_error(1, "and argument #2 ($values) must have the same number of elements");
  }
  if (!admit_table(call.heap(), keys.size())) return Failed{};
  Array combined = Array::hash(call.heap(), keys.size());
  Vm& vm = call.vm();
  for (Elements key(*keys), value(*values); key != nullptr && !vm.failed(); ++key, ++value) {
    set_under_text(vm, *combined, (*key).value, (*value).value.copy_for_container());
  }
  return without_waste(vm.heap, std::move(combined), keys.size());
}

Array array_fill_keys(Call& call, const Array& keys, const Value& value) {
  if (!admit_table(call.heap(), keys.size())) return {};
  Array filled = Array::hash(call.heap(), keys.size());
  Vm& vm = call.vm();
  for (Elements key(*keys); key != nullptr && !vm.failed(); ++key) {
    set_under_text(vm, *filled, (*key).value, Value(value));
  }
  return without_waste(vm.heap, std::move(filled), keys.size());
}

// Calls `use` with each value as a key, and with its own key, for as long as that gives true.
template <typename Use>
void for_each_as_key(Call& call, const Array& array, std::string_view verb, Use use) {
  for (const auto [key, element] : Elements(*array)) {
    const Value& value = element.dereferenced();
    if (value.is_int() || value.is_string()) {
      if (!tick_for_text(call.vm(), value) || !use(as_key(value), key)) return;
      continue;
    }
    call.warning("Can only ", verb, " string and integer values, entry skipped");
    if (call.failed()) return;
  }
}

Array array_flip(Call& call, const Array& array) {
  if (!admit_table(call.heap(), array.size())) return {};
  Array flipped = Array::hash(call.heap(), array.size());
  for_each_as_key(call, array, "flip", [&](Key value, Key key) {
    flipped->set(value, key.to_value());
    return true;
  });
  return without_waste(call.heap(), std::move(flipped), array.size());
}

Array array_count_values(Call& call, const Array& array) {
  Array counts = Array::hash(call.heap(), std::min(array.size() / 2, 128U));
  for_each_as_key(call, array, "count", [&](Key value, Key /*key*/) {
    if (Value* const count = counts->find(value)) {
      count->set_raw(tag::integer, count->as_int() + 1);
      return true;
    }
    counts->add(value, 1);
    return tick_for_growth(call.vm(), *counts);
  });
  return counts;
}

Array array_change_key_case(Call& call, const Array& array, std::int64_t wanted_case) {
  const char first_changed = wanted_case == case_lower ? 'A' : 'a';
  Array changed = array_like(call.heap(), *array, array.size());
  for (const auto [key, value] : array) {
    if (key.is_int()) {
      changed->add(key, value.copy_for_container());
      continue;
    }
    std::string name(key.as_string()->view());
    for (char& byte : name) byte ^= byte >= first_changed && byte <= first_changed + ('z' - 'a') ? 'a' - 'A' : 0;
    changed->set(call.string(name), value.copy_for_container());
  }
  return changed;
}

// Undefined if the row lacks the column.
Value read_column(Call& call, const Value& row, const Value& column) {
  if (row.is_array()) {
    const Value* cell = row.as_array()->find(as_key(column));
    return cell == nullptr ? Value() : cell->dereferenced();
  }
  if (!row.is_object()) return {};
  Vm& vm = call.vm();
  const ObjectRef object(&row.as_object());
  const String name = to_string(vm, column);
  Class* const scope = call.caller_scope();
  // The first question finds a property that is null, and the second asks __isset.
  const bool is_present = has_property(vm, *object, name, scope, Presence::Exists) ||
                          has_property(vm, *object, name, scope, Presence::IsSet);
  return is_present && !vm.failed() ? read_property(vm, *object, name, scope) : Value();
}

// Rows that were made alike have a column at the same position, under the very same string.
class ColumnFinder {
 public:
  explicit ColumnFinder(Key key) : key_(key) {}

  // The rows must outlive the finder.
  [[gnu::always_inline]] const Value* find_in(Vm& vm, const ArrayData& row) {
    if (key_.is_int() || row.is_packed()) return row.find(key_);
    if (position_ < row.end_position() && row.key_at(position_).as_string() == key_.as_string())
      return &row.value_at(position_);
    const Value* const found = tick_for_text(vm, key_.as_string()->size()) ? row.find(key_) : nullptr;
    if (found != nullptr) key_ = row.key_at(position_ = row.position_of(found));
    return found;
  }

 private:
  Key key_;
  std::uint32_t position_ = 0;
};

Result<Array> array_column(Call& call, const Array& rows, const Value& column, const Value& index) {
  if (index.is_set() && !admit_table(call.heap(), rows.size())) return Failed{};
  Array result = index.is_set() ? Array::hash(call.heap(), rows.size()) : Array(call.heap(), rows.size());
  const bool makes_list = column.is_set() && !index.is_set();
  ColumnFinder finder(makes_list ? as_key(column) : Key(0));
  for (const auto [number, row] : Elements(*rows)) {
    if (makes_list && row.is_array()) {
      if (const Value* const found = finder.find_in(call.vm(), *row.as_array())) push(*result, found->dereferenced());
      continue;
    }
    if (!tick_for_text(call.vm(), column) || !tick_for_text(call.vm(), index)) return Failed{};
    Value cell = column.is_set() ? read_column(call, row.dereferenced(), column) : row.dereferenced();
    Value key = index.is_set() && !cell.is_undefined() ? read_column(call, row.dereferenced(), index) : Value();
    if (!key.is_undefined() && !key.is_int() && !key.is_string()) key = to_key_value(call.vm(), key);
    if (call.failed() || !tick_for_text(call.vm(), key)) return Failed{};
    if (cell.is_undefined()) continue;
    if (key.is_undefined()) {
      result->append(std::move(cell));
    } else {
      result->set(as_key(key), std::move(cell));
    }
  }
  return without_waste(call.heap(), std::move(result), rows.size());
}

constexpr auto functions = builtin_table(
    builtin<array_values>("array_values(array $array): array"),
    builtin<array_slice>(
        "array_slice(array $array, int $offset, ?int $length = null, bool $preserve_keys = false): array")
        .is(Intrinsic::ArraySlice)
        .php_inlines(2, 2),
    builtin<array_chunk>("array_chunk(array $array, int $length, bool $preserve_keys = false): array"),
    builtin<array_reverse>("array_reverse(array $array, bool $preserve_keys = false): array"),
    builtin<array_pad>("array_pad(array $array, int $length, mixed $value): array"),
    builtin<array_combine>("array_combine(array $keys, array $values): array"),
    builtin<array_fill_keys>("array_fill_keys(array $keys, mixed $value): array"),
    builtin<array_flip>("array_flip(array $array): array"),
    builtin<array_count_values>("array_count_values(array $array): array"),
    builtin<array_change_key_case>("array_change_key_case(array $array, int $case = CASE_LOWER): array"),
    builtin<array_column>(
        "array_column(array $array, string|int|null $column_key, string|int|null $index_key = null): array"));

constexpr auto constants = builtin_table(constant("CASE_LOWER", case_lower), constant("CASE_UPPER", case_upper));

}  // namespace

extern constexpr Builtins array_reshaping_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
