#include "vm/semantics/calls.h"

#include <algorithm>
#include <cassert>

#include "vm/model/operands.h"
#include "vm/semantics/binding.h"
#include "vm/semantics/resolution.h"

namespace minphp {
namespace {

// The value that a parameter gets from C++ or from an array.
Value passed(Vm& vm, const Callable& callable, std::size_t position, const Value& value) {
  const Function& function = callable.function();
  if (!function.takes_reference_at(position)) return read_slot(value);
  Value shared = value;
  if (value.is_reference() || function.parameter_for(position)->prefers_reference) return shared;
  const std::string label = callable.receiver.is_true()
                                ? concat("Closure::__invoke", argument_suffix(function, position))
                                : argument_label(function, position);
  vm.warning(label, " must be passed by reference, value given");
  shared.make_reference(vm.heap);
  return shared;
}

Frame* open_callable(Vm& vm, const Callable& callable, std::size_t argument_count, std::uint32_t flags) {
  const CallTarget target = callable.unpacked();
  const Function& function = target.function;
  if (function.is(modifier::is_abstract)) {
    vm.throw_error("Cannot call abstract method ", function.scope->display_name(),
                   "::", callable.is_magic() ? callable.target.as_string() : function.name, "()");
    return nullptr;
  }
  return &open_frame(vm, target, static_cast<std::uint32_t>(argument_count), flags);
}

// The name and the arguments, as __call takes them. As in PHP, references among those stay references.
Frame* enter_magic(Vm& vm, const Callable& callable, Array arguments, std::uint32_t flags, bool result_is_discarded) {
  Frame* frame = open_callable(vm, callable, 2, flags);
  if (frame == nullptr) return nullptr;
  place_argument(vm, *frame, 0, callable.target);
  place_argument(vm, *frame, 1, std::move(arguments));
  return bind_arguments(vm, *frame, result_is_discarded) ? frame : nullptr;
}

// How many slots the arguments span. Nothing, with an Error, if they cannot be matched to the parameters.
std::optional<std::uint32_t> count_arguments(Vm& vm, const Function& function, const Array& arguments) {
  std::uint32_t positional = 0;
  std::uint32_t spanned = 0;
  bool has_named = false;
  for (const auto [key, value] : arguments) {
    if (key.is_int()) {
      if (has_named) vm.throw_error("Cannot use positional argument after named argument");
      spanned = ++positional;
    } else if (const std::uint32_t position = position_of_name(function, *key.as_string());
               position < function.fixed_count) {
      if (position < positional)
        vm.throw_error("Named parameter $", key.as_string()->view(), " overwrites previous argument");
      spanned = std::max(spanned, position + 1);
    } else if (!function.code->is_variadic()) {
      vm.throw_error("Unknown named parameter $", key.as_string()->view());
    }
    has_named = has_named || key.is_string();
    if (vm.failed()) return std::nullopt;
  }
  return vm.heap.admit(spanned, sizeof(Value)) ? std::optional(spanned) : std::nullopt;
}

// After enter_quickly().
[[gnu::always_inline]] inline Value run_quickly(Vm& vm, const Function& function) {
  if (function.body != nullptr) return by_value(run_entered(vm));
  vm.frame->flags |= Frame::IsEntry;
  return by_value(execute_call(vm, function));
}

// Apart, so that the quick way keeps its CallTarget in registers.
[[gnu::noinline]] Value call_in_general(Vm& vm, const Callable& callable, Arguments arguments) {
  if (!callable.is_magic()) {
    const CallTarget target = callable.unpacked();
    if (enter_with_more(vm, target, arguments)) return run_quickly(vm, target.function);
  }
  return enter(vm, callable, arguments, Frame::IsDynamic) != nullptr ? by_value(run_entered(vm)) : Value();
}

// For a callable that was made for this call.
Value call_own(Vm& vm, const Callable& callable, Arguments arguments) {
  const ShownToCollector shown(vm.coroutine(), callable.receiver);
  return callable.call(vm, arguments);
}

}  // namespace

Frame* enter(Vm& vm, const Callable& callable, Arguments arguments, std::uint32_t flags) {
  if (callable.is_magic()) {
    Array list(vm.heap, arguments.size());
    for (const Value& argument : arguments) list->append(argument);
    return enter_magic(vm, callable, std::move(list), flags, false);
  }
  Frame* frame = open_callable(vm, callable, arguments.size(), flags);
  if (frame == nullptr) return nullptr;
  for (std::uint32_t i = 0; i < arguments.size(); ++i) {
    place_argument(vm, *frame, i, passed(vm, callable, i, arguments[i]));
  }
  return bind_arguments(vm, *frame) ? frame : nullptr;
}

Frame* enter(Vm& vm, const Callable& callable, const Array& given, std::uint32_t flags, bool result_is_discarded) {
  const Array arguments = given;
  if (callable.is_magic()) {
    Array list(vm.heap, arguments.size());
    for (const auto [key, value] : arguments) {
      if (key.is_int()) {
        list->append(value);
      } else {
        list->set(key, value);
      }
    }
    return enter_magic(vm, callable, std::move(list), flags, result_is_discarded);
  }
  const Function& function = callable.function();
  const bool gathers_rest = !function.is_builtin() && arguments.size() > function.fixed_count;
  if (arguments->is_dense() && !function.takes_references && (!gathers_rest || function.code->is_variadic())) {
    Frame* frame = open_callable(vm, callable, arguments.size(), flags);
    if (frame == nullptr) return nullptr;
    const auto copy = [](std::span<Value> values, Value* slot) {
      for (const Value& value : values) new (slot++) Value(value.dereferenced());
    };
    const std::span<Value> values = arguments->list_values();
    copy(gathers_rest ? values.first(function.fixed_count) : values, frame->slots());
    if (const std::size_t more = values.size() - function.fixed_count;
        gathers_rest && vm.heap.admit(more, sizeof(Value))) {
      ArrayData& rest = frame->edit_extra_arguments(vm.heap);
      rest.reserve(more);
      copy(values.last(more), rest.push_slots(more));
    }
    return bind_arguments(vm, *frame, result_is_discarded) ? frame : nullptr;
  }
  const std::optional<std::uint32_t> count = count_arguments(vm, function, arguments);
  Frame* frame = count ? open_callable(vm, callable, *count, flags) : nullptr;
  if (frame == nullptr) return nullptr;
  std::uint32_t positional = 0;
  for (const auto [key, value] : arguments) {
    const std::uint32_t position = key.is_int() ? positional++ : position_of_name(function, *key.as_string());
    Value argument = passed(vm, callable, position, value);
    if (key.is_string() && position == function.fixed_count) {
      frame->edit_extra_arguments(vm.heap).set(key, std::move(argument));
    } else {
      place_argument(vm, *frame, position, std::move(argument));
    }
  }
  return bind_arguments(vm, *frame, result_is_discarded) ? frame : nullptr;
}

Value run_entered(Vm& vm) {
  Frame& frame = *vm.frame;
  assert(!frame.has(Frame::IsEntry) && "a frame is run from C++ only once");
  frame.flags |= Frame::IsEntry;
  if (frame.has_instructions()) return execute(vm);
  Value result = vm.stack_guard.overflows() || !vm.tick() ? Value() : frame.function->body(vm, frame);
  // A hidden function goes on with its work, and then pops this frame too.
  if (vm.frame != &frame && vm.coroutines.switch_target == nullptr) return execute(vm);
  if (vm.coroutines.switch_target != nullptr) result = await_builtin(vm, frame);
  pop_frame(vm, frame);
  return vm.failed() ? Value() : std::move(result);
}

Value call_callable(Vm& vm, const Callable& callable, Arguments arguments) {
  if (vm.failed()) return {};
  if (!callable.is_magic()) [[likely]] {
    const CallTarget target = callable.unpacked();
    if (enter_quickly(vm, target, arguments)) return run_quickly(vm, target.function);
  }
  return call_in_general(vm, callable, arguments);
}

Value apply_callable(Vm& vm, const Callable& callable, const Array& arguments) {
  if (arguments->is_dense()) return call_callable(vm, callable, Array(arguments)->list_values());
  if (vm.failed() || enter(vm, callable, arguments, Frame::IsDynamic) == nullptr) return {};
  return by_value(run_entered(vm));
}

Value call_for_reference(Vm& vm, Object& object, Function& method, Arguments arguments) {
  if (!method.is(modifier::by_reference)) return call_method(vm, object, method, arguments);
  const bool has_entered = !vm.failed() && enter(vm, Callable(method, object), arguments, 0) != nullptr;
  return has_entered ? run_entered(vm) : Value();
}

Value call_method(Vm& vm, Object& object, Function& method, Arguments arguments) {
  if (!vm.failed() && !method.is(modifier::is_static) && enter_quickly(vm, {method, ObjectRef(&object)}, arguments))
    return run_quickly(vm, method);
  return call_own(vm, Callable(method, object), arguments);
}

Value call_method(Vm& vm, Object& object, std::string_view name, Arguments arguments) {
  if (Function* method = object.klass().methods.find(name)) return call_method(vm, object, *method, arguments);
  if (vm.failed()) return {};
  const Callable magic = find_method(vm, object, String(vm.heap, name), nullptr);
  return magic ? call_own(vm, magic, arguments) : Value();
}

}  // namespace minphp
