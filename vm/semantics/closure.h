// Closures
//
// A Closure is one allocation: this state, which names the function and its $this, then the object's header, and then
// slots for the captured variables and the static ones. A call copies the captures into its frame. All closures of one
// declaration in one class share a Function, and so its caches and machine code.
#pragma once

#include "vm/model/bound_function.h"
#include "vm/model/code_unit.h"
#include "vm/semantics/builtin_state.h"

namespace minphp {

struct Closure : BuiltinState, BoundFunction {
  static constexpr std::string_view refuses_new = "Instantiation of class Closure is not allowed";

  // An empty closure of `function`, whose captures the caller fills in.
  static ObjectRef make(Vm& vm, Function& function, Value receiver);
  // `callable(...)`. A Closure gives itself.
  static ObjectRef from_callable(Vm& vm, const Callable& callable);
  // Closure::bind. Null, after a warning, if PHP refuses.
  static ObjectRef bind(Vm& vm, Object& closure, Object* new_this, Class* new_scope);

  ~Closure() override {
    if (function != nullptr) CodeUnit::release(function->unit);
  }

  void copy_from(Vm& vm, Object& original);
  void trace(Tracer& tracer) const override { tracer(receiver); }
  [[nodiscard]] Saving saving() const override { return Saving::Needless; }
  std::optional<int> compare(Vm& vm, Object& self, Object& other) override;
  Array properties_for(Vm& vm, Object& self, PropertyPurpose purpose) override;

  // One made from a callable shares its function's static variables, and has no slots.
  [[nodiscard]] bool is_from_callable() const { return !function->is_closure(); }

  static void destroy_instance(Counted* dead);
};
static_assert(Heap::rounded(sizeof(Closure)) == sizeof(BuiltinState) + sizeof(BoundFunction), "see BoundFunction::of");

// The captured and static variables of a function, by name. `closure` may be null.
Array static_variables(Vm& vm, Function& function, Object* closure);

}  // namespace minphp
