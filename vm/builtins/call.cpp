#include "vm/builtins/call.h"

#include <cassert>

#include "vm/builtins/builtin.h"
#include "vm/model/operands.h"
#include "vm/semantics/binding.h"
#include "vm/semantics/resolution.h"

namespace minphp {

Class* Call::caller_scope() const {
  const Frame* caller = frame_.caller;
  while (caller != nullptr && !caller->is_user_code()) caller = caller->caller;
  return caller != nullptr ? caller->scope() : nullptr;
}

Frame* Call::direct_caller() const {
  assert(frame_.function->facts.has(effect::may_read_locals) && "the row says reads_caller() or writes_caller()");
  if (!frame_.has(Frame::IsDynamic) && frame_.caller != nullptr && frame_.caller->is_user_code()) return frame_.caller;
  vm_.throw_error("Cannot call ", frame_.function->qualified_name(), "() dynamically");
  return nullptr;
}

const Value* Call::value_replaced_by_result() const {
  const Frame* caller = frame_.caller;
  if (frame_.has(Frame::IsEntry | Frame::IsDynamic) || caller == nullptr || !caller->is_user_code()) return nullptr;
  const Instruction& made_by = *caller->pc;
  const bool assigns_variable = (made_by.op == Op::CallFunction || made_by.op == Op::Call) &&
                                !made_by.has(Instruction::discards_result) && made_by.kind_a() == OperandKind::Local;
  return assigns_variable ? &cell_of(slot_at(caller, made_by.a)).dereferenced() : nullptr;
}

Failed Call::argument_error(std::string_view builtin_class, std::size_t number, TextPieces message) const {
  if (vm_.failed()) return {};
  return vm_.throw_new(builtin_class, argument_label(*frame_.function, number - 1), " ", join_pieces(message));
}

bool Call::can_raise() const {
  if (!frame_.function->needs_no_frame || vm_.frame == &frame_) return true;
  if (!vm_.failed()) vm_.throw_error("A diagnostic needs a frame");
  return false;
}

void Call::raise(int level, TextPieces message) const {
  if (!can_raise() || !admit_message(vm_.heap, message)) return;
  vm_.raise(level, {frame_.function->qualified_name(), "(): ", join_pieces(message)});
}

Callable Call::callable_argument(std::size_t number, const Value& value, bool nullable) const {
  if (value.is_object() && &value.as_object().klass() == vm_.registry.closure_class) {
    Callable closure;
    closure.target = value;
    return closure;
  }
  if (Function* function = value.is_string() ? vm_.registry.functions().find(value.as_string()) : nullptr)
    return Callable(*function);
  std::string problem;
  Callable callable = resolve_callable(vm_, value, &problem);
  if (!callable) type_error(number, "must be a valid callback", nullable ? " or null, " : ", ", problem);
  return callable;
}

namespace binding {

Variadic Parameter<Variadic>::read(const Call& call, std::size_t number, const Value& /*value*/) {
  const Frame& frame = call.frame();
  if (frame.has(Frame::HasExtras) && !frame.extras->extra_arguments.empty()) {
    call.vm().throw_new("ArgumentCountError", frame.function->qualified_name(),
                        "() does not accept unknown named parameters");
  }
  return {&call.argument(number), call.argument_count() < number ? 0 : call.argument_count() - number + 1};
}

NamedVariadic Parameter<NamedVariadic>::read(const Call& call, std::size_t number, const Value& /*value*/) {
  return {call.frame().variadic_arguments(call.heap(), number - 1)};
}

}  // namespace binding
}  // namespace minphp
