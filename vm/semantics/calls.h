// Calling PHP code from C++
//
// Such a call pushes a frame that is marked as an entry, and starts a dispatch loop that ends when that frame does. A
// call does nothing while the engine has failed, and gives undefined if it fails. Callable::call is the usual way.
#pragma once

#include "vm/engine/callable.h"
#include "vm/engine/vm.h"

namespace minphp {

Value call_method(Vm& vm, Object& object, Function& method, Arguments arguments = {});
// Ignores visibility, and falls back to __call. A missing method is an Error.
Value call_method(Vm& vm, Object& object, std::string_view name, Arguments arguments = {});
// These arguments own their counts, so the collector is shown them.
template <typename Method>
Value call_method(Vm& vm, Object& object, Method&& method, std::initializer_list<Value> arguments) {
  const ShownToCollector shown(vm.coroutine(), arguments);
  return call_method(vm, object, std::forward<Method>(method), Arguments(arguments));
}

// Makes the frame of a call the innermost, with its arguments bound. String keys are names. Null on failure.
Frame* enter(Vm& vm, const Callable& callable, Arguments arguments, std::uint32_t flags);
Frame* enter(Vm& vm, const Callable& callable, const Array& arguments, std::uint32_t flags,
             bool result_is_discarded = false);
// Runs the innermost frame, a built-in's too, to its end. What the function returns may be a reference.
Value run_entered(Vm& vm);
// Calls a method, keeping a reference that it returns.
Value call_for_reference(Vm& vm, Object& object, Function& method, Arguments arguments = {});

// As execute(), for a frame of `function` that is at its start.
[[gnu::always_inline]] inline Value execute_call(Vm& vm, const Function& function) {
  vm.probes.count_php_entry();
  if (function.compiled_entry == nullptr || vm.stack_guard.is_low() || !vm.tick()) return execute(vm);
  const auto frame = reinterpret_cast<std::uintptr_t>(vm.frame);
  auto* const pc = static_cast<Instruction*>(vm.machine_code.enter(&vm, function.compiled_entry, false, frame, 0, 0));
  return pc == nullptr && vm.coroutines.switch_target == nullptr ? std::move(vm.returned) : finish_executing(vm, pc);
}

}  // namespace minphp
