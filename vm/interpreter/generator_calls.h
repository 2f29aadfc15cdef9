// Going into a generator's frame and coming back out, within one dispatch loop.
#pragma once

#include <string_view>

#include "vm/interpreter/site.h"
#include "vm/semantics/generator.h"

namespace minphp {

// `running` is the end of the chain of `driver`. Its `pc` is still at the instruction where it stopped.
[[gnu::always_inline]] inline Frame& enter_generator(Vm& vm, Generator& running, Generator& driver, Frame* consumer) {
  assert(running.status <= Generator::Status::Suspended && "a generator that runs or has finished cannot be resumed");
  Frame& frame = running.frame();
  frame.caller = consumer;
  running.status = Generator::Status::Running;
  running.driver = &driver;
  running.resume_code = driver.consumer_code = nullptr;
  vm.frame = &frame;
  return frame;
}

// Gives the instruction where the frame stopped its result.
[[gnu::always_inline]] inline void receive(Vm& vm, Frame& frame, Value sent) {
  if (!frame.pc->has(Instruction::discards_result)) store(vm, slot_at(&frame, frame.pc->a), std::move(sent));
}

// Whether the call of next() or send() that the consumer is in can end without releasing the last count of anything.
[[gnu::always_inline]] inline bool answers_quickly(const Frame* consumer, const Generator& driver) {
  const Instruction* pc = consumer->pc;
  if (!driver.is_past_first_yield || driver.object().count <= (pc->kind_b() == OperandKind::Local ? 1U : 2U))
    return false;
  if (pc->op != Op::GeneratorSend) return pc->op == Op::GeneratorNext;
  const ListedOperand sent = *operand_list(*pc, 1);
  return is_borrowed(sent.kind()) || !operand_at(consumer, pc, sent.kind(), sent.offset()).is_counted();
}

// Goes on in the consumer, once `running` has yielded or the whole chain has finished. Null if that is C++.
Instruction* leave_to_consumer(Vm& vm, Frame& running, Generator& driver);
// False, with an Error, if it is running.
bool check_not_running(Vm& vm, const Generator& generator);
// Ends the running generator, which has returned or failed. It goes on in the one that delegated to it, or else in the
// consumer; null if that is C++.
Instruction* end_generator(Vm& vm, Generator& generator);

// The method that the instruction calls on a generator without a frame of its own, or nothing.
std::string_view generator_method_name(Op op);
// For a trace, the arguments of such a call.
Array generator_call_arguments(Vm& vm, const Frame& consumer);

}  // namespace minphp
