// The functions that run between statements under declare(ticks).
#pragma once

#include <cstdint>

#include "vm/engine/callable.h"
#include "vm/engine/module_state.h"

namespace minphp {

// Reach it by vm.state<TickHandlers>().
class TickHandlers : public PlainState<TickHandlers> {
 public:
  explicit TickHandlers(Vm& vm);

  void add(Callable callable, Array arguments);
  // Removes the first handler that matches, or throws if that one is running.
  void remove(Vm& vm, const Callable& callable);
  // Calls each handler that is not running already.
  void run(Vm& vm);

 private:
  struct Handler {
    Callable callable;
    Array arguments;
    std::uint64_t number;  // ascending, so that run() finds its place again after a handler has changed the list
    bool is_running = false;
  };

  Handler* first_from(std::uint64_t number);

  HeapVector<Handler> handlers_;
  std::uint64_t next_number_ = 0;
};

}  // namespace minphp
