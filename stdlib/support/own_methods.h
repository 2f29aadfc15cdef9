// Makes the methods that a StateWithMethods gives, from rows as in a class's table.
#pragma once

#include <map>

#include "vm/sdk/builtin.h"

namespace minphp {

// They last as long as the engine.
struct OwnMethods final : LastingState {
  std::map<const Builtin*, Function*> by_row;
};

// Null if no row has the name.
inline Function* method_from_rows(Vm& vm, std::span<const Builtin> rows, std::string_view name,
                                  std::string_view builtin_class) {
  for (const Builtin& row : rows) {
    if (!row.is_named(name)) continue;
    Function*& method = vm.state<OwnMethods>().by_row[&row];
    if (method == nullptr) method = &vm.registry.make_builtin(row, &vm.registry.builtin_class(builtin_class));
    return method;
  }
  return nullptr;
}

}  // namespace minphp
