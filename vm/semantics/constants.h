// Constants and constant expressions
//
// A constant expression that the compiler could not fold is a small function. It runs when its value is first needed,
// which can autoload, throw or suspend, so a class is linked first and initialised later.
#pragma once

#include "vm/engine/registry.h"
#include "vm/model/class.h"

namespace minphp {

class Journal;

// Evaluates a constant expression as if it stood in `scope`. Undefined on failure.
Value evaluate(Vm& vm, const Initializer& initializer, Class* scope);
// A global constant's value, with its deprecation if it has one.
Value read_constant(Vm& vm, const Constant& constant);

// Evaluates constants, defaults and static properties, once. False on failure.
bool initialize_class(Vm& vm, Class& klass);
// Undefined on failure. An enum case's value is its object.
const Value& constant_value(Vm& vm, ClassConstant& constant);
// `Class::NAME` as code in `scope` reads it, with its errors and deprecations.
Value read_class_constant(Vm& vm, Class& klass, std::string_view name, const Class* scope);

// Tells whether what has been evaluated since it was made is volatile; see vm/engine/journal.h.
class VolatilityWatch {
 public:
  explicit VolatilityWatch(const Vm& vm);
  [[nodiscard]] bool has_seen_any() const;

 private:
  const Journal* journal_;
  std::uint64_t before_;
};

}  // namespace minphp
