#include "vm/semantics/frames.h"

#include <algorithm>

#include "vm/model/operands.h"
#include "vm/semantics/property_access.h"

namespace minphp {

void pop_magic_call(Vm& vm, Frame& frame, const Value* end) {
  // As in PHP, the guard outlasts the method's variables.
  vm.frame = frame.caller;
  release_slots(frame.slots(), end);
  end_magic(vm, &frame);
  vm.frame = &frame;
  pop_call(vm, frame, frame.slots(), frame.flags);
}

void pop_frame(Vm& vm, Frame& frame) {
  const Value* const end = frame.slots() + frame.slot_count();
  if (frame.has(Frame::GuardsProperty)) return pop_magic_call(vm, frame, end);
  if (!frame.has(Frame::IsScript)) return pop_call(vm, frame, end, frame.flags);
  assert(&frame == vm.frame && "only the innermost frame can be popped");
  release_slots(frame.slots() + frame.function->local_count, end);
  end_file_run(vm, frame);
  vm.frame = frame.caller;
  release_script(vm.heap, frame);
}

Frame& open_frame(Vm& vm, const CallTarget& target, std::uint32_t argument_count, std::uint32_t flags) {
  Function& function = target.function;
  if (!function.is_prepared()) prepare(vm, function);
  const std::size_t bytes = frame_bytes_for(function, argument_count);
  if (!vm.stack.has_room(bytes)) [[unlikely]] {
    vm.stack.make_room(vm.heap, bytes);
  }
  Frame& frame = *push_frame(vm, vm.frame, function, bytes, argument_count, target.closure, flags);
  frame.pc = function.entry;
  new (&frame.self) Value(target.self);
  const std::size_t parameter_slots =
      function.is_builtin() ? std::max(argument_count, function.fixed_count) : function.code->parameters.size();
  for (Value& slot : std::span(frame.slots(), parameter_slots)) slot.set_tag(tag::undefined);
  for (Value& slot : frame.surplus()) slot.set_tag(tag::undefined);
  fill_locals(frame, function, parameter_slots, target.closure);
  return frame;
}

bool enter_with_more(Vm& vm, const CallTarget& target, Arguments arguments, std::uint32_t flags) {
  const Function& function = target.function;
  const std::size_t bytes = frame_bytes_for(function, arguments.size());
  if (bytes == function.frame_bytes || !function.is_prepared() || !vm.stack.has_room(bytes)) return false;
  const Arguments more = arguments.subspan(function.fixed_count);
  const auto fits = [&](const Value& each) {
    return function.parameter_types[function.fixed_count].accepts_quickly(each);
  };
  if (function.is_builtin() && !(function.code->is_variadic() && std::ranges::all_of(more, fits))) return false;
  if (!enter_quickly(vm, target, arguments.first(function.fixed_count), flags)) return false;
  Frame& frame = *vm.frame;
  frame.argument_count = arguments.size();
  auto* slot = reinterpret_cast<Value*>(std::exchange(vm.stack.top, vm.stack.top + (bytes - function.frame_bytes)));
  bool owns_any = false;
  for (const Value& argument : more) {
    owns_any = owns_any || argument.is_counted();
    new (slot++) Value(read_slot(argument));
  }
  if (owns_any && function.stacks_surplus) frame.flags |= Frame::OwnsSurplus;
  return true;
}

SymbolTable& symbols_of(Vm& vm, Frame& frame) {
  FrameExtras& extras = frame.ensure_extras();
  if (extras.symbols != nullptr) return *extras.symbols;
  extras.own_symbols = std::make_unique<SymbolTable>(vm.heap, vm.coroutines);
  extras.symbols = extras.own_symbols.get();
  const std::vector<String>& names = frame.function->code->locals;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i != frame.function->code->rest_slot()) extras.symbols->adopt(names[i], frame.slots()[i]);
  }
  return *extras.symbols;
}

}  // namespace minphp
