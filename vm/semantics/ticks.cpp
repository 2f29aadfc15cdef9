#include "vm/semantics/ticks.h"

#include <algorithm>

#include "vm/engine/vm.h"

namespace minphp {

TickHandlers::TickHandlers(Vm& vm) : handlers_(vm.heap) {}

void TickHandlers::add(Callable callable, Array arguments) {
  handlers_.push_back({std::move(callable), std::move(arguments), next_number_++});
}

void TickHandlers::remove(Vm& vm, const Callable& callable) {
  for (auto handler = handlers_.begin(); handler != handlers_.end(); ++handler) {
    if (handler->callable != callable) continue;
    if (handler->is_running) {
      vm.throw_error("Registered tick function cannot be unregistered while it is being executed");
      return;
    }
    const Handler removed = std::move(*handler);  // Its destructors run once the list is sound again.
    handlers_.erase(handler);
    return;
  }
}

TickHandlers::Handler* TickHandlers::first_from(std::uint64_t number) {
  const auto found = std::partition_point(handlers_.begin(), handlers_.end(),
                                          [number](const Handler& each) { return each.number < number; });
  return found != handlers_.end() ? &*found : nullptr;
}

void TickHandlers::run(Vm& vm) {
  for (std::uint64_t number = 0; !vm.failed(); ++number) {
    Handler* handler = first_from(number);
    if (handler == nullptr) return;
    number = handler->number;
    if (handler->is_running) continue;
    handler->is_running = true;
    const Handler held = *handler;
    ++vm.coroutines.switch_blockers;
    held.callable.apply(vm, held.arguments);
    --vm.coroutines.switch_blockers;
    first_from(number)->is_running = false;
  }
}

}  // namespace minphp
