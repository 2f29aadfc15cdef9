#include "vm/model/symbol_table.h"

#include <algorithm>

namespace minphp {

SymbolTable::SymbolTable(Heap& heap, const LiveFrames& frames) : heap_(heap), frames_(frames) {}

SymbolTable::~SymbolTable() {
  OwnCell* oldest = nullptr;
  while (own_cells_ != nullptr) {
    OwnCell* cell = std::exchange(own_cells_, own_cells_->next);
    cell->next = std::exchange(oldest, cell);
  }
  for (OwnCell* cell = oldest; cell != nullptr; cell = cell->next) cell->value = {};
  if (!blocks_.empty()) {
    for (const auto [name, place] : cells_) *place.pointer<Value>() = {};
  }
  for (const auto [start, bytes] : blocks_) heap_.free(start, bytes);
  while (oldest != nullptr) {
    oldest->name = {};
    heap_.free(std::exchange(oldest, oldest->next), sizeof(OwnCell));
  }
}

Value* SymbolTable::find(const String& name) const {
  const Value* place = cells_->find_verbatim(name.get());
  return place != nullptr ? place->pointer<Value>() : nullptr;
}

Value& SymbolTable::find_or_add(const String& name) {
  free_unset_cells_if_due();
  return find_or_add_quietly(name);
}

Value& SymbolTable::find_or_add_quietly(const String& name) {
  if (Value* cell = find(name)) return *cell;
  if (additions_before_sweep_ > 0) --additions_before_sweep_;
  own_cells_ = new (heap_.allocate(sizeof(OwnCell))) OwnCell{{}, name, own_cells_};
  own_cells_->value.set_extra(0);
  adopt(name, own_cells_->value);
  return own_cells_->value;
}

// A temporary that is no longer in use may still look like a place, which only keeps a cell for longer.
void SymbolTable::free_unset_cells() {
  std::vector<const Value*> in_use;
  std::size_t slots_seen = 0;
  frames_.for_each_frame([&](const Frame& frame) {
    slots_seen += 1 + frame.slot_count();
    for (const Value& slot : std::span(frame.slots(), frame.slot_count())) {
      if (slot.tag() == tag::alias || slot.tag() == tag::place) in_use.push_back(slot.pointer<Value>());
    }
  });
  std::ranges::sort(in_use);
  for (OwnCell** link = &own_cells_; *link != nullptr;) {
    OwnCell& cell = **link;
    if (!cell.value.is_undefined() || cell.value.extra() != 0 || std::ranges::binary_search(in_use, &cell.value)) {
      link = &cell.next;
      continue;
    }
    *link = cell.next;
    cells_.edit(heap_).remove(Key::verbatim(std::exchange(cell.name, {}).get()));
    heap_.free(&cell, sizeof(OwnCell));
  }
  additions_before_sweep_ = std::max({fewest_between_sweeps, std::size_t{cells_.size()}, slots_seen / 8});
}

void SymbolTable::adopt(const String& name, Value& cell) {
  cells_.edit(heap_).add(Key::verbatim(name.get()), Value::pointing(tag::place, &cell));
}

void SymbolTable::adopt_block(void* block, std::size_t bytes) {
  blocks_.push_back({block, bytes});
  adopted_bytes_ += bytes;
}

Array SymbolTable::to_array() const {
  Array variables = Array::hash(heap_, cells_.size());
  for (const auto [name, place] : cells_) {
    const Value& cell = *place.pointer<Value>();
    if (!cell.is_undefined()) variables->set(String(name.as_string()), cell.copy_for_container());
  }
  return variables;
}

void SymbolTable::trace(Tracer& tracer) const {
  for (const OwnCell* cell = own_cells_; cell != nullptr; cell = cell->next) tracer(cell->value);
}

}  // namespace minphp
