// The dispatch loop
//
// The cases of quick_cases.h go from one instruction to the next by themselves. They return here only for what happens
// between instructions: a safe point, unwinding, and going into compiled code.
#include "vm/interpreter/interpreter.h"

#include <cassert>

#include "vm/interpreter/quick_cases.h"
#include "vm/scheduling/switchboard.h"

namespace minphp {
namespace {

using quick::Next;
using quick::Reason;

Next run_cases(Vm& vm, Instruction* pc) {
  [[maybe_unused]] const Function& function = *vm.frame->function;
  assert(!vm.failed() && "a failure is unwound before the next instruction starts");
  assert(pc >= function.entry && pc < function.words.get() + function.code->lines.size() &&
         "an instruction runs in a frame of its own function");
  return quick::cases.plain[quick::CaseTable::index_of(pc)](vm, vm.frame, pc);
}

// What comes after anything that gives what a handler does. That is a step.
Next after(Vm& vm, Instruction* pc) {
  if (pc != nullptr && vm.failed()) return quick::leave_for(Reason::Failure);
  return quick::leave_for(pc != nullptr && --vm.limits.budget <= 0 ? Reason::SafePoint : Reason::GoOn, pc);
}

// The frame has just been popped, and so lies at the top of the stack.
Instruction* return_to_compiled_caller(Vm& vm, bool is_carried) {
  const Tag tag = vm.returned.tag();
  vm.returned.set_tag(tag::undefined);
  return return_to_compiled(vm, reinterpret_cast<const Frame*>(vm.stack.top)->compiled_return, tag,
                            vm.returned.as_int(), is_carried);
}

}  // namespace

Value execute(Vm& vm) {
  vm.probes.count_php_entry();
  if (!vm.stack_guard.overflows()) vm.tick();
  Instruction* pc = vm.frame->pc;
  if (vm.settings.jit != JitMode::Off && !vm.failed()) pc = run_compiled(vm, pc, false);
  return finish_executing(vm, pc);
}

Value finish_executing(Vm& vm, Instruction* pc) {
  if (pc != nullptr) dispatch(vm, pc);
  if (vm.coroutines.switch_target != nullptr) [[unlikely]] {
    vm.coroutines.switchboard->detach();
  }
  return std::move(vm.returned);
}

void dispatch(Vm& vm, Instruction* pc, bool is_carried) {
  vm.probes.count_php_entry();
  // Each resumption of a coroutine adds heat, as a call from C++ does.
  const bool may_be_hot = vm.frame->function->is_hot || (is_carried && vm.settings.jit != JitMode::Off);
  Next next = vm.failed()  ? quick::leave_for(Reason::Failure)
              : may_be_hot ? quick::leave_for(Reason::CompiledCallee, pc)
                           : run_cases(vm, pc);
  while (next != quick::leave_for(Reason::GoOn)) {
    pc = quick::instruction_of(next);
    switch (quick::reason_of(next)) {
      case Reason::GoOn:
        next = run_cases(vm, pc);
        break;
      case Reason::SafePoint:
        pc = serve_safe_point(vm, pc);
        next = after(vm, pc == nullptr || vm.failed() ? pc : run_if_hot(vm, pc, is_carried));
        break;
      case Reason::Failure:
        pc = unwind(vm);
        next = pc != nullptr && !vm.failed() && vm.frame->function->is_hot
                   ? quick::leave_for(Reason::CompiledCallee, pc)
                   : after(vm, pc);
        break;
      case Reason::CompiledCallee:
        next = after(vm, run_compiled(vm, pc, is_carried));
        break;
      case Reason::CompiledLoop:
        next = after(vm, run_compiled_loop(vm, pc, is_carried));
        break;
      case Reason::CompiledCaller:
        next = after(vm, return_to_compiled_caller(vm, is_carried));
        break;
    }
  }
}

}  // namespace minphp
