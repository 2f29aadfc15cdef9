// A scope's variables by name, for globals, $$name, include, extract and compact.
// It points at cells that never move: a frame's slots, or its own. A cell may be undefined or a reference.
#pragma once

#include <memory>
#include <vector>

#include "vm/calls/frame.h"

namespace minphp {

class SymbolTable {
 public:
  explicit SymbolTable(Heap& heap) : heap_(heap) {}
  SymbolTable(const SymbolTable&) = delete;
  SymbolTable& operator=(const SymbolTable&) = delete;
  ~SymbolTable();

  // Null if the name has no cell.
  [[nodiscard]] Value* find(const String& name) const;
  Value& find_or_add(const String& name);
  // Gives a name that has no cell this one, which must outlive the table.
  void adopt(const String& name, Value& cell);

  // The variables that are defined, as get_defined_vars() and $GLOBALS give them.
  [[nodiscard]] Array to_array() const;
  // Names to Place values, in order of first mention.
  [[nodiscard]] const Array& cells() const { return cells_; }
  void trace(Tracer& tracer) const;

 private:
  Heap& heap_;
  Array cells_;
  std::vector<Value*> own_cells_;
};

// The variables of the code running in `frame`, which is user code.
SymbolTable& symbols_of(Vm& vm, Frame& frame);

}  // namespace minphp
