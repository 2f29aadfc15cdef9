// Giving functions new code in place.
//
// The new code comes in a *fresh* Function, and the two exchange all but their places in the engine. The fresh one is
// then the *retired* copy of the old, and the frames that have not ended are pointed at it. All of one reload's lie in
// one unit, which lasts until a reload finds that nothing runs in it.
#pragma once

#include <set>
#include <string>
#include <unordered_map>

#include "vm/engine/vm.h"

namespace minphp {

// Why no function may change now, or nothing.
std::string_view obstacle_to_replacing(Vm& vm);

// The names, in lower case, that the unfinished code and the closures of a file could still call.
std::set<std::string> names_in_live_code(Vm& vm, std::string_view path, const std::set<const FunctionCode*>& ignored);
void add_names_in(const FunctionCode& code, std::set<std::string>& names);

class Replacement {
 public:
  explicit Replacement(Vm& vm);

  // The owner of the fresh functions.
  [[nodiscard]] CodeUnit* unit() const { return retired_.get(); }

  // `current` may be null, for a name that is new. It gives the function that has the fresh code now.
  Function& replace(Function* current, Function& fresh);
  // Whatever still has it as a callback gets an Error from now on.
  void remove(Function& current);
  // Re-points the frames, and empties every cache that may rest on the old code or on a constant.
  void finish();

 private:
  Vm& vm_;
  CodeHold retired_;
  std::unordered_map<const Function*, Function*> retired_copies_;
};

// Of calls and of constants, in all functions.
void empty_caches(Vm& vm);

}  // namespace minphp
