// Going into a generator's frame and coming back out, within one dispatch loop.
#pragma once

#include <string_view>

#include "vm/interpreter/site.h"
#include "vm/semantics/generator.h"

namespace minphp {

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
// Ends the running generator, which has returned or failed. It goes on in the one that delegated to it, or else in the
// consumer; null if that is C++.
Instruction* end_generator(Vm& vm, Generator& generator);

}  // namespace minphp
