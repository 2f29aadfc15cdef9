// Calls and returns in general.
#include "vm/interpreter/calling.h"

#include <bit>
#include <cassert>

#include "vm/interpreter/handlers.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/quick_paths.h"
#include "vm/interpreter/serving_calls.h"
#include "vm/loading/script_frames.h"
#include "vm/semantics/calls.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/frameless.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

Value listed_argument(const Site& site, const Function& function, std::uint32_t index, std::uint32_t position) {
  if (!function.takes_reference_at(position)) return site.take_listed(operand_list(site.pc, 1), index);
  const ListedOperand listed = operand_list(site.pc, 1)[index];
  const Site::LiveOperand operand = site.listed(listed);
  if (operand.is_local() && operand.number() != this_offset)
    return Ref<Reference>(&operand.cell().make_reference(site.vm.heap));
  Value value = operand.take_shared();
  if (operand.is_local()) value.make_reference(site.vm.heap);
  const AtListedOperand line(site.frame, index);
  share_result(site.vm, function, position, value, listed.kind() == OperandKind::Other);
  return value;
}

// Whether it is the name of a function that is loaded, or an object with the name of a public method.
bool is_plainly_callable(Vm& vm, const Value& value) {
  if (value.is_string()) return vm.registry.functions().find(value.as_string()) != nullptr;
  const Value* const pair = method_pair(value);
  const Function* const method =
      pair != nullptr ? pair[0].as_object().klass().methods.find(pair[1].as_string()) : nullptr;
  return method != nullptr && !method->is(modifier::is_private | modifier::is_protected);
}

// The next most common arguments: references, instances of a subclass, an int for a float, and callables.
[[gnu::noinline]] bool pass_quietly(const Site& site, const Function& function, std::uint32_t position, Value& slot) {
  const ListedOperand listed = operand_list(site.pc, 1)[position];
  const Site::LiveOperand operand = site.listed(listed);
  const Value& value = operand.cell().dereferenced();
  const TypeCheck& type = function.parameter_types[position];
  const TypeDeclaration& declared = *type.declaration;
  const bool fits = !declared.is_declared() || declared.allows(type_mask::of(value.type())) ||
                    (value.is_object() && type.first_class != nullptr && declared.classes[0].size() == 1 &&
                     value.as_object().is_instance_of(*type.first_class));
  if (type.tags == never_quick) {
    if (!fits || !(operand.is_local() ? operand.number() != this_offset : operand.raw().is_reference())) return false;
    slot.initialize(Ref<Reference>(&operand.cell().make_reference(site.vm.heap)));
  } else if (type.accepts_quickly(value) || (fits && !value.is_undefined())) {
    new (&slot) Value(value);
  } else if (value.is_int() && declared.allows(type_mask::real)) {
    slot.initialize(static_cast<double>(value.as_int()));
  } else if (declared.allows(type_mask::callable) && is_plainly_callable(site.vm, value)) {
    new (&slot) Value(value);
  } else {
    return false;
  }
  operand.drop();
  return true;
}

Instruction* start(Vm& vm, Frame& frame) { return frame.has_instructions() ? frame.pc : run_builtin(vm, frame); }

[[gnu::always_inline]] inline bool enter_with_list(Vm& vm, const Callable& callee, Arguments arguments,
                                                   std::uint32_t flags) {
  const CallTarget target = callee.unpacked();
  return enter_quickly(vm, target, arguments, flags) || enter_with_more(vm, target, arguments, flags);
}

Instruction* place_and_start(const Site& site, Frame& frame, std::uint32_t done) {
  for (std::uint32_t i = done; i < site.pc.mode && !site.vm.failed(); ++i) {
    place_argument(site.vm, frame, i, listed_argument(site, *frame.function, i, i));
  }
  return bind_arguments(site.vm, frame, site.pc.has(Instruction::discards_result)) ? start(site.vm, frame)
                                                                                   : site.next();
}

// The end of `new` for a class without a constructor. If an argument has failed, the object has no destructor.
Instruction* construct_nothing(const Site& site, Value object) {
  if (!site.vm.failed()) object.as_object().flags &= ~Object::SkipsDestructor;
  return site.give(std::move(object));
}

void refuse_return(const Site& site, const Value& value) {
  const Function& function = *site.frame.function;
  const TypeDeclaration& type = function.code->return_type;
  if (type.allows(type_mask::never)) {
    site.vm.type_error(function.qualified_name(), "(): never-returning ",
                       function.scope != nullptr ? "method" : "function", " must not implicitly return");
  } else if (!site.vm.failed()) {
    site.vm.type_error(function.qualified_name(), "(): Return value must be of type ",
                       resolved_type_name(type, function.scope, site.frame.called_class()), ", ",
                       value.is_undefined() ? "none" : value_name(value), " returned");
  }
}

void fit_return_type(const Site& site, Value& value) {
  const Function& function = *site.frame.function;
  if (!coerce_in_place(site.vm, function.return_type, value, function.scope, runs_strictly(&site.frame),
                       site.frame.called_class())) {
    refuse_return(site, value);
  }
}

}  // namespace

void share_result(Vm& vm, const Function& function, std::size_t position, Value& value, bool is_call_result) {
  if (value.is_reference() || function.parameter_for(position)->prefers_reference) return;
  if (is_call_result) {
    vm.notice("Only variables should be passed by reference");
  } else {
    vm.throw_error(argument_label(function, position), " could not be passed by reference");
  }
  value.make_reference(vm.heap);
}

Instruction* finish_listed_call(Vm& vm, const Function& function, std::uint32_t done, Object* closure) {
  Frame& callee = *reinterpret_cast<Frame*>(vm.stack.top - function.frame_bytes);
  assert(callee.function == &function && callee.caller == vm.frame && "the callee's frame is the last on the stack");
  const Site site(vm, *callee.caller, *callee.caller->pc);
  for (; done < callee.argument_count; ++done) {
    const ListedOperand listed = operand_list(site.pc, 1)[done];
    Value& operand = operand_at(&site.frame, &site.pc, listed.kind(), listed.offset());
    const TypeCheck& type = function.parameter_types[done];
    if (is_shared_as_it_is(type, operand) || type.accepts_quickly(operand)) {
      callee.slots()[done].set_raw(operand);
      acquire(operand, listed.kind());
    } else if (!pass_quietly(site, function, done, callee.slots()[done])) {
      break;
    }
  }
  if (done == callee.argument_count) {
    complete_quickly(vm, callee, function, done, closure);
    return function.body == nullptr ? function.entry : run_builtin(vm, callee);
  }
  callee.pc = function.entry;
  for (std::uint32_t i = done; i < function.fixed_count; ++i) callee.slots()[i].set_tag(tag::undefined);
  fill_locals(callee, function, function.fixed_count, closure);
  return place_and_start(site, callee, done);
}

Instruction* call_listed(const Site& site, Callable callee, std::uint32_t flags) {
  Vm& vm = site.vm;
  if (vm.failed()) return site.next();
  if (!callee || callee.is_magic()) {
    Array arguments(vm.heap, site.pc.mode);
    for (std::uint32_t i = 0; i < site.pc.mode; ++i) arguments->append(site.take_listed(operand_list(site.pc, 1), i));
    if (callee && !vm.failed() && enter_quickly(vm, callee.unpacked(), {callee.target, arguments}, flags)) {
      return start(vm, *vm.frame);
    }
    if (callee) return call_with(site, std::move(callee), arguments, flags);
    arguments = {};
    return construct_nothing(site, std::move(callee.receiver));
  }
  const CallTarget target = callee.unpacked();
  Function& function = target.function;
  Object* const closure = target.closure;
  if (site.pc.mode >= function.fewest_quick && site.pc.mode <= function.fixed_count &&
      (closure == nullptr || !closure->is_unique())) {
    Value self = closure != nullptr ? target.self : std::move(callee.receiver);
    if (!vm.stack.has_room(function.frame_bytes)) vm.stack.make_room(vm.heap, function.frame_bytes);
    const Tag self_tag = self.tag();
    self.set_tag(tag::undefined);
    callee.target = {};
    const QuickCall call =
        begin_call(vm, &site.frame, &site.pc, site.pc.mode, function, self_tag, self.as_int(), closure, flags);
    if (call.callee == nullptr) return finish_listed_call(vm, function, call.copied, closure);
    return function.body == nullptr ? function.entry : run_builtin(vm, *call.callee);
  }
  const bool has_entered = enter_variadic(vm, &site.frame, &site.pc, target, flags);
  Frame& frame = has_entered ? *vm.frame : open_frame(vm, target, site.pc.mode, flags);
  callee = {};
  return has_entered ? start(vm, frame) : place_and_start(site, frame, 0);
}

bool enter_variadic(Vm& vm, Frame* caller, Instruction* pc, const CallTarget& target, std::uint32_t flags) {
  Function& function = target.function;
  const FunctionCode& code = *function.code;
  const std::uint32_t count = pc->mode;
  const std::uint32_t fixed = function.fixed_count;
  const std::size_t bytes = frame_bytes_for(function, count);
  if (!code.is_variadic() || count < fixed || !function.is_prepared() || !vm.stack.has_room(bytes) ||
      code.deprecation || !code.attributes.empty()) {
    return false;
  }
  const ListedOperand* const list = operand_list(*pc, 1);
  for (std::uint32_t i = 0; i < count; ++i) {
    const TypeCheck& type = function.parameter_types[std::min(i, fixed)];
    Value& operand = operand_at(caller, pc, list[i].kind(), list[i].offset());
    if (!type.accepts_quickly(seen_through(operand, list[i].kind())) && !is_shared_as_it_is(type, operand))
      return false;
  }
  const bool gathers_rest = !function.is_builtin();
  Value rest = gathers_rest && count > fixed ? Array(vm.heap, count - fixed) : Array();
  Frame& frame = *push_frame(vm, caller, function, bytes, count, target.closure, flags);
  frame.pc = function.entry;
  new (&frame.self) Value(target.self);
  Value* slot = frame.slots();
  for (std::uint32_t i = 0; i < count; ++i) {
    if (i == fixed && gathers_rest) slot = rest.as_array()->push_slots(count - fixed);
    Value& operand = operand_at(caller, pc, list[i].kind(), list[i].offset());
    const bool is_shared = function.parameter_types[std::min(i, fixed)].tags == never_quick;
    const Value& value = is_shared ? operand : seen_through(operand, list[i].kind());
    (slot++)->set_raw(value);
    acquire_through(operand, value, list[i].kind());
  }
  fill_locals(frame, function, gathers_rest ? fixed + 1 : count, target.closure);
  if (gathers_rest) {
    new (&frame.slots()[fixed]) Value(rest);
    frame.slots()[*code.rest_slot()].initialize(std::move(rest));
  }
  vm.frame = &frame;
  return true;
}

bool enter_variadic_function(Vm& vm, Frame* caller, Instruction* pc, Function& function, const Value& self) {
  return enter_variadic(vm, caller, pc, {function, self}, 0);
}

Instruction* spread_and_call(const Site& site) {
  constexpr std::size_t most_arguments = 8;
  Instruction* const call = site.next();
  auto& callee = *reinterpret_cast<Callable*>(&site.b().raw());
  const Array& leading = site.a().raw().as_array();
  const Value& rest = site.c().cell().dereferenced();
  if (call->op != Op::CallWithArray || !takes_only_values(callee.target) || !leading->is_dense() || !rest.is_array() ||
      !rest.as_array()->is_dense() || leading.size() + rest.as_array().size() > most_arguments) {
    return handlers::spread_arguments(site);
  }
  alignas(Value) std::array<std::byte, most_arguments * sizeof(Value)> room;
  auto* const borrowed = reinterpret_cast<Value*>(room.data());
  Value* end = borrowed;
  for (const Value& value : leading->list_values()) (end++)->set_raw(value);
  for (const Value& value : rest.as_array()->list_values()) (end++)->set_raw(value.dereferenced());
  if (!enter_with_list(site.vm, callee, std::span(borrowed, end), callee.target.extra() | Frame::ServesInstruction))
    return handlers::spread_arguments(site);
  // The new frame has a count of all that these hold, so no destructor runs.
  site.frame.pc = call;
  site.c().drop();
  site.a().raw() = {};
  callee = {};
  return start(site.vm, *site.vm.frame);
}

std::uint32_t match_arguments(const Instruction& pc, const Function& function, ArgumentPositions& positions) {
  const std::span<Value> names = constant_at(&pc, pc.c).as_array()->list_values();
  const std::uint32_t unnamed = pc.mode - names.size();
  if (pc.mode > positions.size() || function.fixed_count > 64) return 0;
  std::uint64_t taken = 0;
  for (std::uint32_t i = 0; i < pc.mode; ++i) {
    const std::uint32_t position = i < unnamed ? i : position_of_name(function, *names[i - unnamed].as_string());
    if (position >= function.fixed_count || ((taken >> position) & 1) != 0) return 0;
    taken |= std::uint64_t{1} << position;
    positions[i] = static_cast<std::uint8_t>(position);
  }
  return std::bit_width(taken);
}

void add_to_arguments(Vm& vm, Value& arguments, Key key, Value value) {
  ArrayData& array = arguments.edit_array(vm.heap);
  if (key.is_string() && array.find(key) != nullptr) {
    vm.throw_error("Named parameter $", key.as_string()->view(), " overwrites previous argument");
  } else if (key.is_string()) {
    array.add(key, std::move(value));
  } else if (!array.is_packed()) {
    vm.throw_error("Cannot use positional argument after named argument during unpacking");
  } else {
    array.append(std::move(value));
  }
}

Instruction* call_by_names(const Site& site, Callable callee, std::uint32_t flags) {
  Vm& vm = site.vm;
  Function* function = callee && !callee.is_magic() ? &callee.function() : nullptr;
  ArgumentPositions positions;
  if (const std::uint32_t count = function != nullptr ? match_arguments(site.pc, *function, positions) : 0) {
    Frame& frame = open_frame(vm, callee.unpacked(), count, flags);
    callee = {};
    for (std::uint32_t i = 0; i < site.pc.mode && !vm.failed(); ++i) {
      const ListedOperand listed = operand_list(site.pc, 1)[i];
      Value& operand = operand_at(&site.frame, &site.pc, listed.kind(), listed.offset());
      Value& slot = frame.slots()[positions[i]];
      if (function->parameter_types[positions[i]].accepts_quickly(operand)) {
        slot.set_raw(operand);
        acquire(operand, listed.kind());
      } else {
        slot.initialize(listed_argument(site, *function, i, positions[i]));
      }
    }
    return place_and_start(site, frame, site.pc.mode);
  }
  const std::span<Value> names = site.c().raw().as_array()->list_values();
  const std::uint32_t unnamed = site.pc.mode - names.size();
  Value arguments = Array();
  for (std::uint32_t i = 0; i < site.pc.mode && !vm.failed(); ++i) {
    const Key key = i < unnamed ? Key(i) : Key::verbatim(names[i - unnamed].as_string().get());
    Value value =
        function == nullptr
            ? site.take_listed(site.list(), i)
            : listed_argument(site, *function, i, key.is_int() ? i : position_of_name(*function, *key.as_string()));
    if (!vm.failed()) add_to_arguments(vm, arguments, key, std::move(value));
  }
  return call_with(site, std::move(callee), arguments.as_array(), flags);
}

Instruction* call_with(const Site& site, Callable callee, const Array& arguments, std::uint32_t flags) {
  Vm& vm = site.vm;
  if (vm.failed()) return site.next();
  if (!callee) {
    for (const auto [key, value] : arguments) {
      if (key.is_string() && !vm.failed()) vm.throw_error("Unknown named parameter $", key.as_string()->view());
    }
    return construct_nothing(site, std::move(callee.receiver));
  }
  if (arguments->is_dense() && !callee.is_magic() && enter_with_list(vm, callee, arguments->list_values(), flags)) {
    callee = {};
    return start(vm, *vm.frame);
  }
  Frame* frame = enter(vm, std::exchange(callee, {}), arguments, flags, site.pc.has(Instruction::discards_result));
  return frame != nullptr ? start(vm, *frame) : site.next();
}

Instruction* deliver_result(Vm& vm, std::uint32_t flags, RawValue owned) {
  Value result = Value::adopt(owned);
  // Only now, since the destructor of one of its variables can still make a constructor fail.
  if ((flags & Frame::IsConstructing) != 0 && !vm.failed()) result.as_object().flags &= ~Object::SkipsDestructor;
  if ((flags & Frame::IsEntry) != 0) {
    if (vm.failed()) result = {};
    vm.returned = std::move(result);
    return nullptr;
  }
  // A hidden function has finished the work of a built-in.
  if (!vm.frame->has_instructions()) return return_from(vm, *vm.frame, std::move(result));
  const Site caller(vm, *vm.frame, *vm.frame->pc);
  if ((flags & Frame::ServesInstruction) != 0 && caller.pc.op != Op::CallWithArray)
    return finish_instruction(caller, flags, std::move(result));
  if (result.is_reference() && !caller.pc.has(Instruction::keeps_result)) result = result.dereferenced();
  return caller.give(std::move(result));
}

Instruction* return_from(Vm& vm, Frame& frame, Value result) {
  assert((!frame.has_instructions() || no_temporary_is_counted(frame)) && "each instruction releases what it consumes");
  const std::uint32_t flags = frame.flags;
  if ((flags & Frame::IsConstructing) != 0 && !vm.failed()) result = frame.self;
  pop_frame(vm, frame);
  return deliver_result(vm, flags, result.leak());
}

[[gnu::always_inline]] static inline Instruction* end_builtin(Vm& vm, Frame& frame, Value& result) {
  if (vm.coroutines.switch_target != nullptr) return nullptr;
  if (vm.frame != &frame) return vm.frame->pc;
  if (frame.flags != 0 || !is_plain(result) || vm.failed()) [[unlikely]] {
    return return_from(vm, frame, std::move(result));
  }
  Frame& caller = *frame.caller;
  pop_call(vm, frame, frame.slots() + std::max(frame.argument_count, frame.function->fixed_count), 0);
  return Site(vm, caller, *caller.pc).give(std::move(result));
}

RawValue run_body(Vm& vm, Frame& frame) { return frame.function->body(vm, frame).leak(); }

Instruction* finish_builtin(Vm& vm, Frame& frame, RawValue result) {
  Value owned = Value::adopt(result);
  return end_builtin(vm, frame, owned);
}

RawValue call_listed_without_frame(Vm& vm, Frame* frame, const Instruction* pc, Function& function) {
  constexpr RawValue needs_frame{tag::undefined, 0};
  const std::uint32_t count = pc->mode;
  if (!takes_frameless_call(function, count)) return needs_frame;
  alignas(Frame) std::array<std::byte, sizeof(Frame) + (most_frameless_arguments * sizeof(Value))> room;
  Frame& header = *reinterpret_cast<Frame*>(room.data());
  header.begin(function, frame, count, 0);
  const ListedOperand* const list = operand_list(*pc, 1);
  bool owns_any = false;
  for (std::uint32_t i = 0; i < count; ++i) {
    Value& operand = operand_at(frame, pc, list[i].kind(), list[i].offset());
    const Value& value = seen_through(operand, list[i].kind());
    const TypeCheck& type = function.parameter_types[std::min(i, function.fixed_count)];
    if (type.accepts_quickly(value)) [[likely]] {
      header.slots()[i].set_raw(value);
      owns_any = owns_any || (value.is_counted() && !is_borrowed(list[i].kind()));
    } else if (value.is_int() && type.declaration->allows(type_mask::real)) {
      header.slots()[i].set_raw(tag::real, bits_of(static_cast<double>(value.as_int())));
    } else {
      return needs_frame;
    }
  }
  for (std::uint32_t i = count; i < function.fixed_count; ++i) header.slots()[i].set_raw(function.defaults[i]);
  Value result = function.body(vm, header);
  if (vm.failed()) [[unlikely]] {
    drop_exception_of_frameless_call(vm);
    return needs_frame;
  }
  for (std::uint32_t i = 0; owns_any && i < count; ++i) {
    if (is_borrowed(list[i].kind())) continue;
    Value& operand = slot_at(frame, list[i].offset());
    release_slots(&operand, &operand + 1);
  }
  return result.leak();
}

Instruction* run_builtin(Vm& vm, Frame& frame) {
  Value result = frame.function->body(vm, frame);
  return end_builtin(vm, frame, result);
}

Instruction* resume_builtin(Vm& vm, BuiltinBody on_resume) {
  Frame& frame = *vm.frame;
  Value result = vm.failed() ? Value() : on_resume(vm, frame);
  if (vm.coroutines.switch_target == nullptr) frame.flags &= ~Frame::HasCompiledCaller;
  return end_builtin(vm, frame, result);
}

namespace handlers {

Instruction* include(const Site& site) {
  Value result;
  const Value source = site.b().take();
  const Frame* script =
      site.vm.failed() ? nullptr : enter_included(site.vm, site.pc.mode_as<IncludeKind>(), source, &site.frame, result);
  return script != nullptr ? script->pc : site.give(std::move(result));
}

Instruction* check_return(const Site& site) {
  if (site.b().is_present()) {
    fit_return_type(site, site.b().raw());
  } else {
    refuse_return(site, {});
  }
  return site.next();
}

Instruction* return_value(const Site& site) {
  Value value = site.b().take();
  if (site.pc.mode != 0 && site.frame.extras->included_by) value = 1;
  if (!site.vm.failed()) fit_return_type(site, value);
  return site.vm.failed() ? site.next() : return_from(site.vm, site.frame, std::move(value));
}

Instruction* return_reference(const Site& site) {
  Value value = site.b().take_shared();
  if (!value.is_reference() && site.pc.mode != 0)
    site.vm.notice("Only variable references should be returned by reference");
  value.make_reference(site.vm.heap);
  return site.vm.failed() ? site.next() : return_from(site.vm, site.frame, std::move(value));
}

}  // namespace handlers
}  // namespace minphp
