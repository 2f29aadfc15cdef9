// The dispatch loop
//
// dispatch() is one function with a label for each opcode, and each case jumps straight to the next one's label. The
// .inc files hold the quick cases, by topic. A quick case tests that its operands are the usual ones, and if not goes
// to `general` before it has changed anything, so that the handler can start the instruction afresh.
//
// The cases are written in the macros below, and share two variables: `pc`, the instruction, and `frame`. They store
// `pc` in the frame only before something may look at it.
#include "vm/interpreter/interpreter.h"

#include <cassert>
#include <cmath>

#include "vm/interpreter/generator_calls.h"
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/quick_calls.h"
#include "vm/interpreter/quick_paths.h"
#include "vm/scheduling/switchboard.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/lifetime.h"
#include "vm/semantics/resolution.h"

namespace minphp {
namespace {

[[maybe_unused]] bool can_start_instruction([[maybe_unused]] const Vm& vm, const Frame& frame,
                                            [[maybe_unused]] const Instruction& pc) {
  [[maybe_unused]] const Function& function = *frame.function;
  assert(!vm.failed() && "a failure is unwound before the next instruction starts");
  assert(&frame == vm.frame && "only the innermost frame runs");
  assert(&pc >= function.entry && &pc < function.words.get() + function.code->lines.size() &&
         "an instruction runs in a frame of its own function");
  return true;
}

// For a quick return during which a destructor has failed. The dispatch loop holds no Value, which would slow its
// jumps.
[[gnu::noinline]] Instruction* abandon_result(Vm& vm, std::uint32_t flags, Tag tag, std::int64_t payload) {
  Value result;
  result.set_raw(tag, payload);
  return deliver_result(vm, flags, std::move(result));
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

#define CASE(label) label:
// Goes to the instruction at `pc`.
#define DISPATCH()                                  \
  do {                                              \
    assert(can_start_instruction(vm, *frame, *pc)); \
    goto* labels[static_cast<std::size_t>(pc->op)]; \
  } while (false)
// Goes to the following instruction, given the length of this one.
#define NEXT(words) \
  do {              \
    pc += (words);  \
    DISPATCH();     \
  } while (false)
// A jump, which is a step of the budget.
#define GO_TO(target)                         \
  do {                                        \
    pc = (target);                            \
    if (--vm.limits.budget <= 0) [[unlikely]] \
      goto safe_point;                        \
    DISPATCH();                               \
  } while (false)
#define JUMP_IF(condition, words)                                                           \
  do {                                                                                      \
    if ((condition) != ((pc->mode & jump_mode::negated) != 0)) GO_TO(jump_from(pc, pc->a)); \
    NEXT(words);                                                                            \
  } while (false)
// Assigns an owned value to A.
#define STORE(value_tag, payload)                                         \
  do {                                                                    \
    const Tag stored_tag = (value_tag);                                   \
    const std::int64_t stored = (payload);                                \
    Value& target = slot_at(frame, pc->a);                                \
    if ((target.tag() & (tag::counted | tag::aliased)) == 0) [[likely]] { \
      target.set_raw(stored_tag, stored);                                 \
    } else if (!replace_quickly(target, stored_tag, stored)) {            \
      frame->pc = pc;                                                     \
      store_over(vm, target, stored_tag, stored);                         \
      if (vm.failed()) goto failure;                                      \
    }                                                                     \
  } while (false)
// Ends an instruction with its result.
#define GIVE(value_tag, payload, words) \
  do {                                  \
    STORE(value_tag, payload);          \
    NEXT(words);                        \
  } while (false)
// Goes on after anything that gives what a handler does.
#define CONTINUE_WITH(next)                   \
  do {                                        \
    pc = (next);                              \
    if (pc == nullptr) [[unlikely]]           \
      return;                                 \
    frame = vm.frame;                         \
    if (vm.failed()) [[unlikely]]             \
      goto failure;                           \
    if (--vm.limits.budget <= 0) [[unlikely]] \
      goto safe_point;                        \
    DISPATCH();                               \
  } while (false)
// Has the general handler carry out the instruction.
#define BY_HANDLER()                                                                                 \
  frame->pc = pc;                                                                                    \
  pc = general_handlers[static_cast<std::size_t>(pc->op)](Site(vm, *frame, *pc));                    \
  if (pc != nullptr && vm.frame != frame && vm.frame->function->jit_records != nullptr) [[unlikely]] \
    goto compiled;                                                                                   \
  CONTINUE_WITH(pc)
// Every way to such a label is laid out as the unlikely one.
#ifdef __clang__
#define RARE_LABEL
#else
#define RARE_LABEL __attribute__((cold))
#endif
// The operand a, b or c, if it is known to be a slot, known to be a constant, or may be either.
#define SLOT(operand) slot_at(frame, pc->operand)
#define CONSTANT(operand) constant_at(pc, pc->operand)
#define OPERAND(operand) operand_at(frame, pc, pc->kind_##operand(), pc->operand)

void dispatch(Vm& vm, Instruction* pc, bool is_carried) {
  static const void* const labels[] = {
#define MINPHP_OP(name, ...) &&name,
#include "lang/bytecode/opcodes.def"
  };
  // Null unless OpInfo::can_be_fed(). The two families for which that holds expand to a comma, which makes the label
  // the second argument of SECOND.
  static const void* const chained_labels[] = {
#define COMMA_FOR_arithmetic(operation) ,
#define COMMA_FOR_comparison(operation) ,
#define SECOND_OF_EXPANDED(first, second, ...) second
#define SECOND(...) SECOND_OF_EXPANDED(__VA_ARGS__)
#define MINPHP_OP(name, family, ...) SECOND(COMMA_FOR_##family(&&name##Chained), nullptr, ),
#include "lang/bytecode/opcodes.def"  // NOLINT(readability-duplicate-include)
  };
  vm.probes.count_php_entry();
  std::int64_t chained = 0;
  Frame* frame = vm.frame;
  if (vm.failed()) goto failure;
  // Each resumption of a coroutine adds heat, as a call from C++ does.
  if (frame->function->jit_records != nullptr || (is_carried && vm.settings.jit != JitMode::Off)) goto compiled;
  DISPATCH();

#include "vm/interpreter/quick_arithmetic.inc"
#include "vm/interpreter/quick_calls.inc"
#include "vm/interpreter/quick_containers.inc"
#include "vm/interpreter/quick_iteration.inc"
#include "vm/interpreter/quick_jumps.inc"

  // These have no quick case.
  // clang-format off
Move: ShareElement: Unset: GetVariable: VariablePlace: GetGlobals: BindGlobal: BindStatic:
InitializeStatic: Binary: BitNot: Concat: JumpUnlessAsserting: NewList: NewRecord: AddElement: AddSpread: UnsetElement:
BindProperty: UnsetProperty: StaticPlace: AssignStatic: ModifyStatic: StepStatic: BindStaticProperty: UnsetStatic:
GetConstant: GetClassConstant: FetchClass: ClassName: WorkingFolder: DeclareFunction: DeclareClass: AnonymousClass:
DeclareConstant: MakeClosure: FindParentHook: AddArgument: SpreadArguments: CallNamed: CallWithArray: MakeCallable: Clone:
Include: ReturnReference: Throw: Fail: FailMatch: Catch: CallFinally:
EndFinally: BeginSilence: EndSilence: Echo: Tick:
  // clang-format on
  BY_HANDLER();

general:
  RARE_LABEL;
  BY_HANDLER();

unchain:
  RARE_LABEL;
  SLOT(b).set_raw(tag::integer, chained);
  DISPATCH();

compiled:
  CONTINUE_WITH(pc == nullptr || vm.failed() ? pc : run_compiled(vm, pc, is_carried));

safe_point:
  RARE_LABEL;
  pc = serve_safe_point(vm, pc);
  CONTINUE_WITH(pc == nullptr || vm.failed() ? pc : run_if_hot(vm, pc, is_carried));

failure:
  RARE_LABEL;
  pc = unwind(vm);
  if (pc != nullptr && vm.frame->function->jit_records != nullptr) goto compiled;
  CONTINUE_WITH(pc);
}

}  // namespace minphp
