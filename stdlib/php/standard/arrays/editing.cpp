// The functions that add and remove elements where the array lies.
#include <cstring>

#include "stdlib/support/array_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

Result<std::int64_t> array_push(Call& call, Reference& variable, Variadic values) {
  ArrayData& array = variable.value.edit_array(call.heap());
  for (const Value& value : values) {
    if (array.append(value) == nullptr) return next_key_is_taken(call.vm());
  }
  return array.size();
}

template <Value (ArrayData::*take)()>
Value take_from_end(Call& call, Reference& variable) {
  if (variable.value.as_array().empty()) return nullptr;
  Value taken = (variable.value.edit_array(call.heap()).*take)();
  return taken.is_reference() ? Value(taken.dereferenced()) : std::move(taken);
}

// Moves the tail of a list by bytes, without touching what its elements point to.
void splice_list(ArrayData& list, Slice slice, std::span<Value> inserted, ArrayData& removed) {
  const std::size_t tail = list.size() - slice.start - slice.count;
  const std::size_t new_size = slice.start + inserted.size() + tail;
  while (list.size() < new_size) list.append(nullptr);
  Value* const gap = list.list_values().data() + slice.start;
  for (Value& value : std::span(gap, slice.count)) push(removed, std::move(value));
  std::memmove(static_cast<void*>(gap + inserted.size()), gap + slice.count, tail * sizeof(Value));
  for (std::size_t index = 0; index < inserted.size(); ++index)
    gap[index].initialize(inserted[index].copy_for_container());
  for (Value& stale : list.list_values().subspan(new_size)) stale.set_tag(tag::null);
  while (list.size() > new_size) list.pop();
  list.set_pointer(0);
}

// Gives what it removed, and so runs no destructor. It renumbers the integer keys.
Array splice(Heap& heap, Value& variable, Slice slice, std::span<Value> inserted) {
  if (variable.as_array()->is_unique() && is_plain_list(*variable.as_array()) && heap.cursor_positions.empty()) {
    Array removed = slice.count > 0 ? Array(heap, slice.count) : Array();
    const std::size_t old_size = variable.as_array().size();
    splice_list(*variable.as_array(), slice, inserted, *removed);
    if (old_size > 64 && variable.as_array().size() < old_size / 2) variable = compacted(heap, *variable.as_array());
    return removed;
  }
  const ArrayData& old = *variable.as_array();
  Array removed = renumbering_array(heap, old, slice.count);
  Array kept = renumbering_array(heap, old, old.size() - slice.count + inserted.size());
  auto at = old.begin();
  const auto move_elements = [&at](ArrayData& target, std::uint32_t count) {
    for (; count > 0; --count, ++at) add_renumbered(target, (*at).key, (*at).value.copy_for_container());
  };
  move_elements(*kept, slice.start);
  move_elements(*removed, slice.count);
  for (const Value& value : inserted) kept->append(value.copy_for_container());
  move_elements(*kept, old.size() - slice.start - slice.count);
  replace_elements(heap, variable, std::move(kept), [&](std::uint32_t index) {
    if (index < slice.start) return index;
    return std::max(index, slice.start + slice.count) - slice.count + static_cast<std::uint32_t>(inserted.size());
  });
  return removed;
}

constexpr std::string_view modified_meanwhile = "Array was modified during array_splice operation";

bool result_is_discarded(const Call& call) {
  const Frame* caller = call.frame().caller;
  return !call.frame().has(Frame::IsEntry | Frame::IsDynamic) && caller != nullptr && caller->is_user_code() &&
         caller->pc->has(Instruction::discards_result);
}

Result<Array> array_splice(Call& call, Reference& variable, std::int64_t offset, std::optional<std::int64_t> length,
                           const Value& replacement) {
  const Array given = to_array(call.vm(), replacement);
  if (call.failed()) return Failed{};
  if (!variable.value.is_array()) return call.vm().throw_error(modified_meanwhile);
  HeapVector<Value> inserted(call.heap());
  inserted.reserve(given.size());
  for (const auto [key, value] : given) inserted.push_back(value.copy_for_container());
  Array removed =
      splice(call.heap(), variable.value, Slice(variable.value.as_array().size(), offset, length), inserted);
  if (!result_is_discarded(call)) return removed;
  // PHP then releases the elements as it goes, and refuses to go on if a destructor changes the array.
  const Array spliced = variable.value.as_array();
  removed = {};
  if (!call.failed() && (!variable.value.is_array() || variable.value.as_array().get() != spliced.get()))
    return call.vm().throw_error(modified_meanwhile);
  return Array();
}

std::int64_t array_unshift(Call& call, Reference& variable, Variadic values) {
  splice(call.heap(), variable.value, Slice(0, 0, 0), values);
  return variable.value.as_array().size();
}

constexpr auto functions =
    builtin_table(builtin<array_push>("array_push(array &$array, mixed ...$values): int").only(on_elements),
                  builtin<take_from_end<&ArrayData::pop>>("array_pop(array &$array): mixed").only(on_elements),
                  builtin<take_from_end<&ArrayData::shift>>("array_shift(array &$array): mixed").only(on_elements),
                  builtin<array_unshift>("array_unshift(array &$array, mixed ...$values): int"),
                  builtin<array_splice>(
                      "array_splice(array &$array, int $offset, ?int $length = null, mixed $replacement = []): array"));

}  // namespace

extern constexpr Builtins array_editing_builtins{.functions = functions};

}  // namespace minphp
