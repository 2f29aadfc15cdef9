#include "vm/engine/module_state.h"

namespace minphp {

void ModuleStates::add(const void* type, ModuleState* owned) {
  entries_.push_back({type, std::unique_ptr<ModuleState>(owned)});
}

void ModuleStates::clear() {
  while (!entries_.empty()) {
    const std::unique_ptr<ModuleState> last = std::move(entries_.back().state);
    entries_.pop_back();
  }
}

}  // namespace minphp
