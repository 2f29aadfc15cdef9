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
  push_values(*list, *array);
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
  if (array->is_packed()) {
    const std::size_t added = size - array.size();
    if (length > 0) push_values(*padded, *array);
    fill_slots({padded->push_slots(added), added}, padding);
    if (length < 0) push_values(*padded, *array);
    return padded;
  }
  const auto pad_to = [&](std::int64_t end) {
    while (padded.size() < end) padded->append(padding);
  };
  if (length < 0) pad_to(size - array.size());
  for (const auto [key, value] : array) add_renumbered(*padded, key, value.copy_for_container());
  pad_to(size);
  return padded;
}

// A result under keys that are computed. They are often numbers that count from 0 or 1, and it is then a list.
class KeyedResult {
 public:
  KeyedResult(Heap& heap, std::size_t expected_size) : heap_(heap), expected_size_(expected_size) {}

  [[gnu::always_inline]] void set(Key key, Value&& value) {
    if (array_->is_packed()) return set_in_list(key, std::move(value));
    array_->set(key, std::move(value));
  }
  void append(Value&& value) {
    if (array_.empty()) array_ = Array(heap_, expected_size_);
    array_->append(std::move(value));
  }
  Array finish() { return without_waste(heap_, std::move(array_), expected_size_); }

 private:
  [[gnu::always_inline]] void set_in_list(Key key, Value&& value) {
    if (array_.empty()) {
      const bool starts_count = key.is_int() && (key.as_int() == 0 || key.as_int() == 1);
      array_ = starts_count ? Array(heap_, expected_size_ + 1) : Array::hash(heap_, expected_size_);
    }
    set_in_order(*array_, key, std::move(value));
    if (!array_->is_packed()) array_->reserve(expected_size_);
  }

  Heap& heap_;
  std::size_t expected_size_;
  Array array_;
};

// Here a key that is no integer is converted as for printing, not as for indexing.
[[gnu::always_inline]] inline void set_under_text(Vm& vm, KeyedResult& array, const Value& key, Value&& value) {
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
  KeyedResult combined(call.heap(), keys.size());
  Vm& vm = call.vm();
  for (Elements key(*keys), value(*values); key != nullptr && !vm.failed(); ++key, ++value) {
    set_under_text(vm, combined, (*key).value, (*value).value.copy_for_container());
  }
  return combined.finish();
}

Array array_fill_keys(Call& call, const Array& keys, const Value& value) {
  if (!admit_table(call.heap(), keys.size())) return {};
  KeyedResult filled(call.heap(), keys.size());
  Vm& vm = call.vm();
  for (Elements key(*keys); key != nullptr && !vm.failed(); ++key) {
    set_under_text(vm, filled, (*key).value, Value(value));
  }
  return filled.finish();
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
  KeyedResult flipped(call.heap(), array.size());
  for_each_as_key(call, array, "flip", [&](Key value, Key key) {
    flipped.set(value, key.to_value());
    return true;
  });
  return flipped.finish();
}

Array array_count_values(Call& call, const Array& array) {
  const std::uint32_t reserved = std::min(array.size(), array.size() <= 16 ? 8U : 512U);
  Array counts = Array::hash(call.heap(), reserved);
  for_each_as_key(call, array, "count", [&](Key value, Key /*key*/) {
    if (Value* const count = counts->find(value)) {
      count->set_raw(tag::integer, count->as_int() + 1);
      return true;
    }
    counts->add(value, 1);
    return tick_for_growth(call.vm(), *counts);
  });
  return without_waste(call.heap(), std::move(counts), reserved);
}

Array array_change_key_case(Call& call, const Array& array, std::int64_t wanted_case) {
  const char first_changed = wanted_case == case_lower ? 'A' : 'a';
  const auto changes = [=](char byte) { return static_cast<unsigned char>(byte - first_changed) <= 'z' - 'a'; };
  Array changed = array_like(call.heap(), *array, array.size());
  for (const auto [key, value] : Elements(*array)) {
    const std::string_view name = key.is_string() ? key.as_string()->view() : "";
    if (std::ranges::none_of(name, changes)) {
      changed->set(key, value.copy_for_container());
      continue;
    }
    String renamed = String::uninitialized(call.heap(), name.size());
    std::ranges::transform(name, renamed.get()->data(),
                           [&](char byte) { return static_cast<char>(changes(byte) ? byte ^ ('a' - 'A') : byte); });
    changed->set(renamed, value.copy_for_container());
  }
  return changed;
}

// Reads one column of rows that are arrays or objects. Rows that were made alike have it in the same place.
class Column {
 public:
  // `name` is an int or a string, unless the column is never read.
  Column(Call& call, const Value& name) : call_(call), name_(name), key_(name.is_set() ? as_key(name) : Key(0)) {}

  // Undefined if the row lacks the column. `row` is an element of an array that outlives this.
  [[gnu::always_inline]] Value read(const Value& row) {
    if (row.is_array()) {
      const Value* cell = find_in(*row.as_array());
      return cell != nullptr ? cell->dereferenced() : Value();
    }
    if (const Value* cell = row.is_object() ? stored_in(row.as_object()) : nullptr) return cell->dereferenced();
    return read_in_general(row.dereferenced());
  }

 private:
  [[gnu::always_inline]] const Value* find_in(const ArrayData& row) {
    if (key_.is_int() || row.is_packed()) return row.find(key_);
    if (position_ < row.end_position() && row.key_at(position_).as_string() == key_.as_string() &&
        !row.value_at(position_).is_undefined())
      return &row.value_at(position_);
    const Value* const found = tick_for_text(call_.vm(), key_.as_string()->size()) ? row.find(key_) : nullptr;
    // The row's own string is likelier than ours to be the next row's too.
    if (found != nullptr) key_ = row.key_at(position_ = row.position_of(found));
    return found;
  }

  // A property that any code may read from where it is stored. Null if it is not one, or has no value.
  const Value* stored_in(Object& row) {
    const Class& klass = row.klass();
    if (key_.is_int() || klass.state_type != nullptr || klass.has(Class::IsThrowable)) return nullptr;
    if (&klass != last_class_) {
      if (!tick_for_text(call_.vm(), name_) || name_.as_string().view().starts_with('\0')) return nullptr;
      last_class_ = &klass;
      property_ = klass.properties.find(name_.as_string());
    }
    if (property_ == nullptr) {
      const bool is_found_quickly = row.dynamic_properties && is_short_string(name_);
      return is_found_quickly ? row.dynamic_properties->find_verbatim(name_.as_string().get()) : nullptr;
    }
    const bool is_open = !property_->is(modifier::is_private | modifier::is_protected | modifier::is_static) &&
                         !property_->has_hooks() && !property_->shadows_private;
    return is_open && !row.slot(property_->slot).is_undefined() ? &row.slot(property_->slot) : nullptr;
  }

  [[gnu::noinline]] Value read_in_general(const Value& row) {
    Vm& vm = call_.vm();
    if (!tick_for_text(vm, name_)) return {};
    if (row.is_array()) {
      const Value* cell = row.as_array()->find(as_key(name_));
      return cell == nullptr ? Value() : cell->dereferenced();
    }
    if (!row.is_object()) return {};
    const ObjectRef object(&row.as_object());
    const String name = to_string(vm, name_);
    Class* const scope = call_.caller_scope();
    // The first question finds a property that is null, and the second asks __isset.
    const bool is_present = has_property(vm, *object, name, scope, Presence::Exists) ||
                            has_property(vm, *object, name, scope, Presence::IsSet);
    return is_present && !vm.failed() ? read_property(vm, *object, name, scope) : Value();
  }

  Call& call_;
  const Value& name_;
  Key key_;
  std::uint32_t position_ = 0;
  const Class* last_class_ = nullptr;
  const Property* property_ = nullptr;  // of that class
};

Result<Array> array_column(Call& call, const Array& rows, const Value& column_name, const Value& index_name) {
  Vm& vm = call.vm();
  Column column(call, column_name);
  const bool takes_whole_rows = !column_name.is_set();
  if (!index_name.is_set()) {
    Array list(vm.heap, rows.size());
    for (const auto [number, row] : Elements(*rows)) {
      Value cell = takes_whole_rows ? row.dereferenced() : column.read(row);
      if (vm.failed()) return Failed{};
      if (!cell.is_undefined()) push(*list, std::move(cell));
    }
    return without_waste(vm.heap, std::move(list), rows.size());
  }
  if (!admit_table(vm.heap, rows.size())) return Failed{};
  Column index(call, index_name);
  KeyedResult result(vm.heap, rows.size());
  for (const auto [number, row] : Elements(*rows)) {
    Value cell = takes_whole_rows ? row.dereferenced() : column.read(row);
    Value key = cell.is_undefined() ? Value() : index.read(row);
    if (!key.is_undefined() && !key.is_int() && !key.is_string()) key = to_key_value(vm, key);
    if (vm.failed() || !tick_for_text(vm, key)) return Failed{};
    if (!key.is_undefined()) {
      result.set(as_key(key), std::move(cell));
    } else if (!cell.is_undefined()) {
      result.append(std::move(cell));
    }
  }
  return result.finish();
}

constexpr auto functions = builtin_table(
    builtin<array_values>("array_values(array $array): array").pure(),
    builtin<array_slice>(
        "array_slice(array $array, int $offset, ?int $length = null, bool $preserve_keys = false): array")
        .pure()
        .is(Intrinsic::ArraySlice)
        .php_inlines(2, 2),
    builtin<array_chunk>("array_chunk(array $array, int $length, bool $preserve_keys = false): array").pure(),
    builtin<array_reverse>("array_reverse(array $array, bool $preserve_keys = false): array").pure(),
    builtin<array_pad>("array_pad(array $array, int $length, mixed $value): array").pure(),
    builtin<array_combine>("array_combine(array $keys, array $values): array"),
    builtin<array_fill_keys>("array_fill_keys(array $keys, mixed $value): array"),
    builtin<array_flip>("array_flip(array $array): array").only(on_elements | effect::may_warn),
    builtin<array_count_values>("array_count_values(array $array): array").only(on_elements | effect::may_warn),
    builtin<array_change_key_case>("array_change_key_case(array $array, int $case = CASE_LOWER): array").pure(),
    builtin<array_column>(
        "array_column(array $array, string|int|null $column_key, string|int|null $index_key = null): array"));

constexpr auto constants = builtin_table(constant("CASE_LOWER", case_lower), constant("CASE_UPPER", case_upper));

}  // namespace

extern constexpr Builtins array_reshaping_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
