// The memory limit, and work that has been put off
//
// A small allocation never fails. When the heap passes its watermark, it only tells this part, which ends the budget.
// The safe point that follows collects cycles (vm/gc/chores.h), and check_memory() ends the script if the heap is still
// over its limit. A large block whose size the script chose is asked for first, and can be refused on the spot. Before
// any refusal, the engine frees all that it can without running PHP code.
#pragma once

#include "lang/values/heap.h"

namespace minphp {

class Vm;

class Housekeeping final : public HeapObserver {
 public:
  explicit Housekeeping(Vm& vm) : vm_(vm) {}

  // Has the next safe point, or the end of the host's call, see to what could not be done on the spot.
  void ask() { is_wanted = has_leftovers = true; }
  // Raises the fatal error if the heap is over its limit, even after make_room().
  void check_memory();
  // Collects the cycles that have no destructor, and drops the caches.
  void make_room() override;
  // Frees what can be made again, and gives the system back what is free.
  void drop_caches();

  bool is_wanted = false;
  bool wants_collection = false;
  // Set by whatever has something to do when the host's call ends; see ModuleState::entry_ended.
  bool has_leftovers = false;

 private:
  void heap_grew() override;
  void allocation_refused(std::size_t bytes) override;
  void large_block_taken(std::size_t bytes) override;

  Vm& vm_;
};

}  // namespace minphp
