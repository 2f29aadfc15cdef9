// A scope's variables by name, for globals, $$name, include, extract and compact.
// It points at cells that never move: a frame's slots, or its own. A cell may be undefined or a reference.
// Its own cells are freed some time after they have been unset, unless a frame points at them or they are pinned.
#pragma once

#include <memory>
#include <vector>

#include "vm/model/frame.h"

namespace minphp {

class SymbolTable {
 public:
  explicit SymbolTable(Vm& vm) : vm_(vm) {}
  SymbolTable(const SymbolTable&) = delete;
  SymbolTable& operator=(const SymbolTable&) = delete;
  ~SymbolTable();

  // Null if the name has no cell.
  [[nodiscard]] Value* find(const String& name) const;
  // This may free other cells, and so may any PHP code.
  Value& find_or_add(const String& name);
  // The same without freeing any, for one who is about to point at several.
  Value& find_or_add_quietly(const String& name);
  void free_unset_cells_if_due();
  // Gives a name that has no cell this one, which must outlive the table.
  void adopt(const String& name, Value& cell);
  // Takes over a block of the heap in which adopted cells lie.
  void adopt_block(void* block, std::size_t bytes);
  // Such blocks are never freed, so code that comes and goes may give only a few.
  [[nodiscard]] bool may_adopt_frames() const { return adopted_bytes_ < std::size_t{64} << 10; }

  // For a cell that an instruction remembers.
  static void pin(Value& cell) { cell.set_extra(cell.extra() + 1); }
  static void unpin(Value& cell) { cell.set_extra(cell.extra() - 1); }

  // The variables that are defined, as get_defined_vars() and $GLOBALS give them.
  [[nodiscard]] Array to_array() const;
  // Names to Place values, in order of first mention.
  [[nodiscard]] const Array& cells() const { return cells_; }
  void trace(Tracer& tracer) const;

 private:
  static constexpr std::size_t fewest_between_sweeps = 256;

  struct OwnCell {
    Value value;  // its extra counts the pins
    String name;
    OwnCell* next;
  };
  struct Block {
    void* start;
    std::size_t bytes;
  };

  Vm& vm_;
  Array cells_;
  OwnCell* own_cells_ = nullptr;
  std::size_t additions_before_sweep_ = fewest_between_sweeps;
  std::vector<Block> blocks_;
  std::size_t adopted_bytes_ = 0;
};

// The variables of the code running in `frame`, which is user code.
SymbolTable& symbols_of(Vm& vm, Frame& frame);

}  // namespace minphp
