// The state of IteratorIterator and its descendants: an inner iterator, and a copy of its current element.
#pragma once

#include <cstdint>

#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"

namespace minphp::spl {

class OuterIterator : public ForwardingState {
 public:
  void trace(Tracer& tracer) const override;
  [[nodiscard]] Object* forwarding_target() const override { return inner.get(); }
  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override;

  // Whether its own constructor has succeeded.
  [[nodiscard]] virtual bool is_ready() const { return static_cast<bool>(iteration); }
  static Failed refuse_use(Call& call);
  // For a constructor. False on failure.
  bool begin_construction(Call& call);
  bool construct(Call& call, Object& traversable) { return begin_construction(call) && wrap(call.vm(), traversable); }
  bool wrap(Vm& vm, Object& traversable);

  // These do nothing after a failure.
  virtual void forget();
  void rewind(Vm& vm);
  bool inner_is_valid(Vm& vm) const { return iteration && !vm.failed() && held()->valid(vm); }
  void copy_element(Vm& vm);
  // Copies the inner iterator's element if it has one.
  bool fetch(Vm& vm);
  void step_inner(Vm& vm) const {
    if (iteration && !vm.failed()) held()->next(vm);
  }
  void advance(Vm& vm);
  // PHP code that a step runs may replace `iteration`.
  [[nodiscard]] Ref<Iteration> held() const { return iteration; }

  // What valid() gives.
  [[nodiscard]] virtual bool has_current() const { return !current.is_undefined(); }

  Function* accept = nullptr;  // a FilterIterator's, once it has been needed
  std::int64_t position = 0;
  Ref<Iteration> iteration;
  ObjectRef inner;
  Value key;
  Value current;  // undefined unless there is an element

 private:
  bool is_constructed_ = false;
};

Failed parent_not_constructed(Vm& vm);

// The state as `State` or one of its bases.
template <typename State = OuterIterator>
State& outer_state(Call& call) {
  return *static_cast<State*>(call.self().builtin_state());
}

// Makes a method of a function that takes the state after the Call, and needs the constructor to have run.
template <auto function, typename = decltype(function)>
struct Constructed;
template <auto function, typename Returned, typename State, typename... Parameters>
struct Constructed<function, Returned (*)(Call&, State&, Parameters...)> {
  static Value run(Call& call, Parameters... parameters) {
    auto& state = outer_state<State>(call);
    if (!state.is_ready()) {
      State::refuse_use(call);
    } else if constexpr (std::is_void_v<Returned>) {
      function(call, state, parameters...);
    } else {
      return function(call, state, parameters...);
    }
    return nullptr;
  }
};
template <auto function>
inline constexpr auto constructed = &Constructed<function>::run;

inline Value or_null(const Value& value) { return value.is_undefined() ? nullptr : value; }

void construct_outer(Call& call, Object& iterator);
inline bool has_current(Call& /*call*/, OuterIterator& outer) { return outer.has_current(); }

}  // namespace minphp::spl
