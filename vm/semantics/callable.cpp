#include "vm/engine/callable.h"

#include <algorithm>
#include <cassert>

#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/quick_calls.h"
#include "vm/scheduling/switchboard.h"
#include "vm/semantics/binding.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/resolution.h"

namespace minphp {
namespace {

const Class& class_of_receiver(const Value& receiver) {
  return receiver.is_object() ? receiver.as_object().klass() : *receiver.pointer<Class>();
}

// The value that a parameter gets from C++ or from an array.
Value passed(Vm& vm, const Callable& callable, std::size_t position, const Value& value) {
  const Function& function = callable.function();
  if (!function.takes_reference_at(position)) return value.is_undefined() ? Value(nullptr) : value.dereferenced();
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
  Object* closure = callable.target.is_object() ? &callable.target.as_object() : nullptr;
  Function& function = callable.function();
  if (function.is(modifier::is_abstract)) {
    vm.throw_error("Cannot call abstract method ", function.scope->display_name(),
                   "::", callable.target.is_string() ? callable.target.as_string() : function.name, "()");
    return nullptr;
  }
  Frame* frame = open_frame(vm, function, closure != nullptr ? closure->state<Closure>().receiver : callable.receiver,
                            closure, static_cast<std::uint32_t>(argument_count));
  frame->flags |= flags;
  return frame;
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
    } else if (const std::uint32_t position = position_of_name(function, key.as_string()->view());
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

[[gnu::always_inline]] inline Value by_value(Value result) {
  return result.is_reference() ? result.dereferenced() : std::move(result);
}

// After enter_quickly().
[[gnu::always_inline]] inline Value run_quickly(Vm& vm, const Function& function) {
  if (function.native != nullptr) return by_value(run_entered(vm));
  vm.frame->flags |= Frame::IsEntry;
  return by_value(execute_call(vm, function));
}

}  // namespace

Callable::Callable(Function& function) : target(Value::pointing(tag::of(Type::Function), &function)) {
  receiver.set_extra(0);
}

Callable::Callable(Function& method, Object& object) : Callable(method) {
  receiver = method.is(modifier::is_static) ? class_value(object.klass()) : Value(ObjectRef(&object));
}

Callable::Callable(Function& static_method, Class& called_class) : Callable(static_method) {
  receiver = class_value(called_class);
}

Callable::Callable(const String& name, const Class& owner, Value object_or_class)
    : target(name), receiver(std::move(object_or_class)) {
  const Class& klass = class_of_receiver(receiver);
  assert(klass.is_subtype_of(owner) && "a magic method comes from the receiver's class or an ancestor");
  receiver.set_extra(owner.is(modifier::is_interface) ? 0 : klass.depth - owner.depth);
}

Function& Callable::function() const {
  if (target.is_object()) return *target.as_object().state<Closure>().function;
  if (!target.is_string()) return *target.pointer<Function>();
  const Class& klass = class_of_receiver(receiver);
  const Class& owner = *klass.lineage[klass.depth - receiver.extra()];
  return receiver.is_object() ? *owner.magic.call : *owner.magic.call_static;
}

bool Callable::takes_reference_at(std::size_t position) const {
  return target.is_string() || function().takes_reference_at(position);
}

bool Callable::operator==(const Callable& other) const {
  const auto same = [](const Value& left, const Value& right) {
    if (left.is_string() && right.is_string()) return equals_ignoring_case(left.as_string(), right.as_string());
    return left.tag() == right.tag() && (left.is_undefined() || left.counted() == right.counted());
  };
  return same(target, other.target) && (target.is_object() || same(receiver, other.receiver));
}

bool enter_with_more(Vm& vm, Function& function, const Value& self, Object* closure, Arguments arguments,
                     std::uint32_t flags) {
  const std::size_t bytes = frame_bytes_for(function, arguments.size());
  if (bytes == function.frame_bytes || !is_prepared(function) || !vm.stack.has_room(bytes)) return false;
  const Arguments more = arguments.subspan(function.fixed_count);
  const auto fits = [&](const Value& each) {
    return function.parameter_types[function.fixed_count].accepts_quickly(each);
  };
  if (function.is_builtin() && !(function.code->is_variadic() && std::ranges::all_of(more, fits))) return false;
  if (!enter_quickly(vm, function, self, closure, arguments.first(function.fixed_count), flags)) return false;
  Frame& frame = *vm.frame;
  frame.argument_count = arguments.size();
  auto* slot = reinterpret_cast<Value*>(std::exchange(vm.stack.top, vm.stack.top + (bytes - function.frame_bytes)));
  bool owns_any = false;
  for (const Value& argument : more) {
    owns_any = owns_any || argument.is_counted();
    new (slot++) Value(argument.is_undefined() ? Value(nullptr) : argument.dereferenced());
  }
  if (owns_any && function.stacks_surplus) frame.flags |= Frame::OwnsSurplus;
  return true;
}

Frame* enter(Vm& vm, const Callable& callable, Arguments arguments, std::uint32_t flags) {
  if (callable.target.is_string()) {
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
  if (callable.target.is_string()) {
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
  if (arguments->is_dense() && !function.takes_references &&
      (function.is_builtin() || arguments.size() <= function.fixed_count)) {
    Frame* frame = open_callable(vm, callable, arguments.size(), flags);
    if (frame == nullptr) return nullptr;
    Value* slot = frame->slots();
    for (const Value& value : arguments->list_values()) new (slot++) Value(value.dereferenced());
    return bind_arguments(vm, *frame, result_is_discarded) ? frame : nullptr;
  }
  const std::optional<std::uint32_t> count = count_arguments(vm, function, arguments);
  Frame* frame = count ? open_callable(vm, callable, *count, flags) : nullptr;
  if (frame == nullptr) return nullptr;
  std::uint32_t positional = 0;
  for (const auto [key, value] : arguments) {
    const std::uint32_t position = key.is_int() ? positional++ : position_of_name(function, key.as_string()->view());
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
  if (frame.is_user_code()) return execute(vm);
  Value result = vm.native_stack_overflows() || !vm.tick() ? Value() : frame.function->native(vm, frame);
  if (vm.switch_target != nullptr) result = vm.switchboard().wait_natively(frame);
  pop_frame(vm, frame);
  return vm.failed() ? Value() : std::move(result);
}

Value Callable::call(Vm& vm, Arguments arguments) const {
  if (vm.failed()) return {};
  if (!target.is_string()) [[likely]] {
    Object* closure = target.is_object() ? &target.as_object() : nullptr;
    const Value& self = closure != nullptr ? closure->state<Closure>().receiver : receiver;
    Function& called = closure != nullptr ? *closure->state<Closure>().function : *target.pointer<Function>();
    if (enter_quickly(vm, called, self, closure, arguments) || enter_with_more(vm, called, self, closure, arguments))
      return run_quickly(vm, called);
  }
  return enter(vm, *this, arguments, Frame::IsDynamic) != nullptr ? by_value(run_entered(vm)) : Value();
}

Value Callable::apply(Vm& vm, const Array& arguments) const {
  if (arguments->is_dense()) return call(vm, Array(arguments)->list_values());
  return !vm.failed() && enter(vm, *this, arguments, Frame::IsDynamic) != nullptr ? by_value(run_entered(vm)) : Value();
}

Value call_for_reference(Vm& vm, Object& object, Function& method, Arguments arguments) {
  if (!method.is(modifier::by_reference)) return call_method(vm, object, method, arguments);
  return !vm.failed() && enter(vm, Callable(method, object), arguments, 0) != nullptr ? run_entered(vm) : Value();
}

Value call_method(Vm& vm, Object& object, Function& method, Arguments arguments) {
  if (!vm.failed() && !method.is(modifier::is_static) &&
      enter_quickly(vm, method, ObjectRef(&object), nullptr, arguments))
    return run_quickly(vm, method);
  return Callable(method, object).call(vm, arguments);
}

Value call_method(Vm& vm, Object& object, std::string_view name, Arguments arguments) {
  if (Function* method = object.klass().methods.find(name)) return call_method(vm, object, *method, arguments);
  return vm.failed() ? Value() : [&] {
    const Callable magic = find_method(vm, object, String(vm.heap, name), nullptr);
    return magic ? magic.call(vm, arguments) : Value();
  }();
}

}  // namespace minphp
