// Symbol tables
//
// Compiled code reaches a variable by its slot. A symbol table is for code that goes by name: globals, $$name, include,
// extract and compact. It maps each name to a cell that never moves, which is either a frame's slot or one of the
// table's own. A cell may be undefined or a reference.
//
// The table's own cells are freed some time after they have been unset, unless a frame points at them or they are
// pinned.
#pragma once

#include <memory>
#include <vector>

#include "vm/model/frame.h"

namespace minphp {

class SymbolTable {
 public:
  SymbolTable(Heap& heap, const LiveFrames& frames);
  SymbolTable(const SymbolTable&) = delete;
  SymbolTable& operator=(const SymbolTable&) = delete;
  ~SymbolTable();

  // Null if the name has no cell.
  [[nodiscard]] Value* find(const String& name) const;
  // This may free other cells, and so may any PHP code.
  Value& find_or_add(const String& name);
  // As find_or_add, but it frees nothing, for a caller that is about to point at several cells.
  Value& find_or_add_quietly(const String& name);
  void free_unset_cells_if_due() {
    if (additions_before_sweep_ == 0) free_unset_cells();
  }
  void free_unset_cells();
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

  Heap& heap_;
  const LiveFrames& frames_;
  Array cells_;
  OwnCell* own_cells_ = nullptr;
  std::size_t additions_before_sweep_ = fewest_between_sweeps;
  std::vector<Block> blocks_;
  std::size_t adopted_bytes_ = 0;
};

}  // namespace minphp
