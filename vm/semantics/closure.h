// Closure objects. The object's slots hold the captured variables, and then the static ones.
#pragma once

#include "vm/model/code_unit.h"
#include "vm/model/native_state.h"

namespace minphp {

struct Closure : NativeState {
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
  std::optional<int> compare(Vm& vm, Object& self, Object& other) override;
  Array properties_for(Vm& vm, Object& self, PropertyPurpose purpose) override;

  // One made from a callable shares its function's static variables, and has no slots.
  [[nodiscard]] bool is_from_callable() const { return !function->is_closure(); }

  Function* function = nullptr;
  Value receiver;  // $this, the class of `static`, or undefined
};

// The captured and static variables of a function, by name. `closure` may be null.
Array static_variables(Vm& vm, Function& function, Object* closure);

}  // namespace minphp
