#include "vm/runtime/symbol_table.h"

#include "vm/vm.h"

namespace minphp {

SymbolTable::~SymbolTable() {
  for (Value* cell : own_cells_) *cell = {};
  for (Value* cell : own_cells_) heap_.free(cell, sizeof(Value));
}

Value* SymbolTable::find(const String& name) const {
  const Value* place = cells_->find_verbatim(name.get());
  return place != nullptr ? place->pointer<Value>() : nullptr;
}

Value& SymbolTable::find_or_add(const String& name) {
  if (Value* cell = find(name)) return *cell;
  Value* cell = own_cells_.emplace_back(new (heap_.allocate(sizeof(Value))) Value());
  adopt(name, *cell);
  return *cell;
}

void SymbolTable::adopt(const String& name, Value& cell) {
  cells_.edit(heap_).add(Key::verbatim(name.get()), Value::pointing(tag::place, &cell));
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
  for (const Value* cell : own_cells_) tracer(*cell);
}

SymbolTable& symbols_of(Vm& vm, Frame& frame) {
  FrameExtras& extras = frame.ensure_extras();
  if (extras.symbols != nullptr) return *extras.symbols;
  extras.own_symbols = std::make_unique<SymbolTable>(vm.heap);
  extras.symbols = extras.own_symbols.get();
  const std::vector<String>& names = frame.function->code->locals;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i != frame.function->code->rest_slot()) extras.symbols->adopt(names[i], frame.slots()[i]);
  }
  return *extras.symbols;
}

}  // namespace minphp
