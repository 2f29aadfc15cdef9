// Quick cases
//
// Each instruction is run by a small function, its *case*, which ends by jumping to the next instruction's. A case
// tests that its operands are the usual ones. If they are not, it goes on to a slower case, and at last to the general
// handler, before it has changed anything. Only the slower cases make calls, so the usual ones save no registers.
//
// An opcode has several *variants*: one template, made for each combination of what does not change from one run to the
// next, such as which operands are constants. An instruction starts with none, and gets its own when it first runs.
//
// An instruction may *feed* its result to the next one in a register, instead of storing it in a temporary: an int, a
// float, or a pointer to an element or a property, which is then *lent* and needs no count. If the next one cannot use
// it there, it puts the value in the temporary after all.
//
// An opcode with variants has a *set of cases*: a struct with these static members, of which quick_table.cpp makes the
// table:
//   variants          how many there are
//   choose(site)      the instruction's variant, or `not_yet`
//   run<variant>      the case
//   with_int<variant>, with_float<variant>, with_lent<variant>    if it has them, the cases that are fed their B
//
// The cases store `pc` in the frame only before something may look at it.
#pragma once

#include <array>
#include <cstdint>

#include "vm/engine/watcher.h"
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/quick_paths.h"

namespace minphp::quick {

// Why the cases have returned to the dispatch loop.
enum class Reason : std::uint8_t {
  GoOn,  // with the instruction, or to stop if there is none
  SafePoint,
  Failure,
  CompiledCallee,
  CompiledLoop,
  CompiledCaller,  // for which Vm::returned has a result
};

// An instruction's address, with a Reason in its low bits.
enum class Next : std::uintptr_t {};

inline Next leave_for(Reason reason, const Instruction* pc = nullptr) {
  return static_cast<Next>(reinterpret_cast<std::uintptr_t>(pc) | static_cast<std::uintptr_t>(reason));
}
inline Reason reason_of(Next next) {
  return static_cast<Reason>(static_cast<std::uintptr_t>(next) % sizeof(Instruction));
}
inline Instruction* instruction_of(Next next) {
  return reinterpret_cast<Instruction*>(static_cast<std::uintptr_t>(next) & ~(sizeof(Instruction) - 1));
}

using Case = Next (*)(Vm& vm, Frame* frame, Instruction* pc);
template <typename Operand>
using FedCase = Next (*)(Vm& vm, Frame* frame, Instruction* pc, Operand operand);

// For an instruction whose variant depends on a cache that is still empty.
inline constexpr unsigned not_yet = UINT32_MAX;

struct CaseTable {
  static constexpr std::size_t opcodes = 256;
  static constexpr std::size_t most_variants = Watcher::line_variant;
  static constexpr std::size_t most_fed_variants = 6;

  static constexpr std::size_t index_of(Op op, std::size_t variant) {
    return static_cast<std::size_t>(op) | (variant << 8);
  }
  static std::size_t index_of(const Instruction* pc) { return index_of(pc->op, pc->variant); }

  // Variants are numbered from 1 here and in instructions.
  std::array<Case, opcodes*(most_variants + 1)> plain{};
  std::array<FedCase<const Value*>, opcodes*(most_variants + 1)> lent{};
  std::array<FedCase<std::int64_t>, opcodes*(most_fed_variants + 1)> ints{};
  std::array<FedCase<double>, opcodes*(most_fed_variants + 1)> floats{};
};
[[gnu::visibility("hidden")]] extern const CaseTable cases;

// Goes to an instruction of the innermost frame. Only an optimiser makes that a jump, so without one each case returns
// to the dispatch loop instead.
[[gnu::always_inline]] inline Next go_to([[maybe_unused]] Vm& vm, [[maybe_unused]] Frame* frame, Instruction* pc) {
  assert(frame == vm.frame && "only the innermost frame runs");
#if defined(MINPHP_TAIL_CALLS) && defined(__OPTIMIZE__) && !defined(MINPHP_ADDRESS_SANITIZER)
  return cases.plain[CaseTable::index_of(pc)](vm, frame, pc);
#else
  return leave_for(Reason::GoOn, pc);
#endif
}

// As go_to(), and it is a step of the budget.
[[gnu::always_inline]] inline Next step_to(Vm& vm, Frame* frame, Instruction* pc) {
  if (--vm.limits.budget <= 0) [[unlikely]] {
    return leave_for(Reason::SafePoint, pc);
  }
  return go_to(vm, frame, pc);
}

// Every loop has a jump backward, so only those are steps.
[[gnu::always_inline]] inline Next jump_to_a(Vm& vm, Frame* frame, Instruction* pc) {
  Instruction* const target = jump_from(pc, pc->a);
  return pc->a > 0 ? go_to(vm, frame, target) : step_to(vm, frame, target);
}

// Ends a conditional jump that is `words` long.
[[gnu::always_inline]] inline Next branch(Vm& vm, Frame* frame, Instruction* pc, bool jumps, int words = 1) {
  return jumps ? jump_to_a(vm, frame, pc) : go_to(vm, frame, pc + words);
}

inline bool is_negated(const Instruction& pc) { return (pc.mode & jump_mode::negated) != 0; }

// Goes on after anything that gives what a handler does, and that was called in `frame`.
[[gnu::always_inline]] inline Next go_on(Vm& vm, const Frame* frame, Instruction* pc) {
  if (pc == nullptr || vm.failed()) [[unlikely]] {
    return leave_for(pc == nullptr ? Reason::GoOn : Reason::Failure);
  }
  if (vm.frame != frame && vm.frame->function->is_hot) [[unlikely]] {
    return leave_for(Reason::CompiledCallee, pc);
  }
  return step_to(vm, vm.frame, pc);
}

// As go_to(), after something that may have run a destructor.
[[gnu::always_inline]] inline Next go_on_unless_failed(Vm& vm, Frame* frame, Instruction* pc) {
  return vm.failed() ? leave_for(Reason::Failure) : go_to(vm, frame, pc);
}

// It keeps the Site out of the caller's native frame, which may then be left by a jump.
[[gnu::noinline]] inline Instruction* run_handler(Vm& vm, Frame* frame, Instruction* pc, Handler handler) {
  frame->pc = pc;
  return handler(Site(vm, *frame, *pc));
}

// Has the general handler carry out the instruction.
[[gnu::noinline]] inline Next general(Vm& vm, Frame* frame, Instruction* pc) {
  return go_on(vm, frame, run_handler(vm, frame, pc, general_handlers[static_cast<std::size_t>(pc->op)]));
}

// As general(), for an instruction whose B is at `b`, and so may have been lent.
[[gnu::noinline]] inline Next general_with(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
  if (pc->kind_b() == OperandKind::Temporary && b != &slot_at(frame, pc->b)) new (&slot_at(frame, pc->b)) Value(*b);
  return general(vm, frame, pc);
}

// For an operand that is present, each of these is a test of one bit.
static_assert(static_cast<int>(OperandKind::Temporary) == 1 && static_cast<int>(OperandKind::Constant) == 2);
inline bool is_consumed_b(const Instruction& pc) { return pc.has(1U << 2); }
inline bool is_constant_b(const Instruction& pc) { return pc.has(2U << 2); }
inline bool is_consumed_c(const Instruction& pc) { return pc.has(1U << 4); }
inline bool is_constant_c(const Instruction& pc) { return pc.has(2U << 4); }

// Whether the instruction must consume its B, which is at `b`, and whether that takes more than ignoring it.
[[gnu::always_inline]] inline bool owns_count(const Frame* frame, const Instruction* pc, const Value* b) {
  return b->is_counted() && is_consumed_b(*pc) && b == &slot_at(frame, pc->b);
}

// Gives up the value's count, if it has one. False, with nothing done, if that would take a call.
[[gnu::always_inline]] inline bool let_go(const Value& value) {
  if (!value.is_counted()) return true;
  Counted& counted = *value.counted();
  if (counted.is_unique() || counted.may_become_suspect()) [[unlikely]] {
    return false;
  }
  --counted.count;
  return true;
}

// Consumes B, which is at `b`, and C. False, with nothing done, if that would take a call.
[[gnu::always_inline]] inline bool let_go_of_operands(Frame* frame, const Instruction* pc, const Value* b, Value& c) {
  const bool owns_c = c.is_counted() && is_consumed_c(*pc);
  if (owns_c && !let_go(c)) return false;
  if (owns_count(frame, pc, b)) {
    if (!let_go(*b)) [[unlikely]] {
      if (owns_c) ++c.counted()->count;
      return false;
    }
    slot_at(frame, pc->b).set_tag(tag::undefined);
  }
  if (owns_c) c.set_tag(tag::undefined);
  return true;
}

// Releases what the instruction has replaced or consumed, as its last deed.
[[gnu::noinline]] inline Next release_and_go_to(Vm& vm, Frame* frame, Instruction* pc, Counted* old,
                                                Instruction* next) {
  frame->pc = pc;
  release(old);
  return go_on_unless_failed(vm, frame, next);
}

// Stores an owned value over a plain one, as the instruction's last deed.
[[gnu::always_inline]] inline Next replace(Vm& vm, Frame* frame, Instruction* pc, Value& slot, Tag tag,
                                           std::int64_t payload, Instruction* next) {
  const bool is_released = let_go(slot);
  Counted* const old = slot.counted();
  slot.set_raw(tag, payload);
  return is_released ? go_to(vm, frame, next) : release_and_go_to(vm, frame, pc, old, next);
}

[[gnu::noinline]] inline Next give_checked(Vm& vm, Frame* frame, Instruction* pc, Tag tag, std::int64_t payload,
                                           Instruction* next) {
  frame->pc = pc;
  store_over(vm, slot_at(frame, pc->a), tag, payload);
  return go_on_unless_failed(vm, frame, next);
}

[[gnu::noinline]] inline Next give_over(Vm& vm, Frame* frame, Instruction* pc, Tag tag, std::int64_t payload,
                                        Instruction* next) {
  Value* target = &slot_at(frame, pc->a);
  if (target->tag() == tag::alias) target = target->pointer<Value>();
  if (target->is_reference()) {
    if (target->as_reference().sources != nullptr) return give_checked(vm, frame, pc, tag, payload, next);
    target = &target->as_reference().value;
  }
  return replace(vm, frame, pc, *target, tag, payload, next);
}

// Assigns an owned value to A, and goes to `next`.
[[gnu::always_inline]] inline Next give(Vm& vm, Frame* frame, Instruction* pc, Tag tag, std::int64_t payload,
                                        Instruction* next) {
  Value& target = slot_at(frame, pc->a);
  if ((target.tag() & (tag::counted | tag::aliased)) != 0) [[unlikely]] {
    return give_over(vm, frame, pc, tag, payload, next);
  }
  target.set_raw(tag, payload);
  return go_to(vm, frame, next);
}

// As give(), for a plain value that something else holds.
[[gnu::always_inline]] inline Next give_copy(Vm& vm, Frame* frame, Instruction* pc, const Value& value,
                                             Instruction* next) {
  const Tag tag = value.tag();
  const std::int64_t payload = value.as_int();
  if ((tag & tag::counted) != 0) ++reinterpret_cast<Counted*>(payload)->count;
  return give(vm, frame, pc, tag, payload, next);
}

// As give(), for an instruction that may discard its result.
[[gnu::always_inline]] inline Next give_if_wanted(Vm& vm, Frame* frame, Instruction* pc, Tag tag, std::int64_t payload,
                                                  Instruction* next) {
  if (!pc->has(Instruction::discards_result)) return give(vm, frame, pc, tag, payload, next);
  if ((tag & tag::counted) == 0) return go_to(vm, frame, next);
  return release_and_go_to(vm, frame, pc, reinterpret_cast<Counted*>(payload), next);
}

template <typename Pointee>
[[gnu::always_inline]] inline std::int64_t payload_of(const Pointee* pointer) {
  return reinterpret_cast<std::int64_t>(pointer);
}

// Ends a read of a plain element or property that outlasts the instruction.
template <bool lends>
[[gnu::always_inline]] inline Next give_or_lend(Vm& vm, Frame* frame, Instruction* pc, const Value& value, int words) {
  Instruction* const next = pc + words;
  if constexpr (lends) return cases.lent[CaseTable::index_of(next)](vm, frame, next, &value);
  return give_copy(vm, frame, pc, value, next);
}

// 1 if the next instruction can be lent this one's result, and otherwise 0 or `not_yet`.
unsigned lending_variant(const Instruction& pc);

[[gnu::always_inline]] inline Value& operand_b(const Frame* frame, const Instruction* pc) {
  return operand_at(frame, pc, is_constant_b(*pc) ? OperandKind::Constant : OperandKind::Local, pc->b);
}
[[gnu::always_inline]] inline Value& operand_c(const Frame* frame, const Instruction* pc) {
  return operand_at(frame, pc, is_constant_c(*pc) ? OperandKind::Constant : OperandKind::Local, pc->c);
}

}  // namespace minphp::quick
