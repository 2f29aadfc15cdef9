// Concatenation of strings and other scalars, which raises nothing.
#pragma once

#include <span>

#include "vm/interpreter/site.h"

namespace minphp {

// Whether the instruction's result replaces this operand, as in `$s = $s . $x`.
inline bool is_assigned_to(const Instruction& pc, ListedOperand operand) {
  return operand.kind() == OperandKind::Local && operand.offset() == pc.a;
}

// Joins the operands of a Concat, and consumes them. Null, with nothing done, if one is of another type or is all of
// a long result, or near the memory limit.
StringData* join_listed(Vm& vm, Frame* frame, const Instruction* pc);
// As join_listed(), onto the end of `target`. False too if that is no string.
bool append_listed(Vm& vm, Frame* frame, const Instruction* pc, Value& target);

// For compiled code. The pieces are strings and ints. Null, or false with nothing done, as for join_listed().
StringData* join_values(Vm* vm, const Value* pieces, std::size_t count);
// `target` is a string. False too if it is one of the pieces.
bool append_values(Vm* vm, const Value* pieces, std::size_t count, Value* target);

// `$text .= $tail` where the string is unique and has the room. False, with nothing done, otherwise.
[[gnu::always_inline]] inline bool append_in_place(const Value& text, const Value& tail) {
  if (text.tag() != tag::string || !tail.is_string()) return false;
  StringData& string = *text.as_string();
  const std::size_t size = string.size() + tail.as_string().size();
  if (!string.is_unique() || size > string.capacity()) return false;
  put_bytes(string.data() + string.size(), tail.as_string());
  string.set_size(size);
  return true;
}

}  // namespace minphp
