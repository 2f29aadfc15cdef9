// The host's calls of a script's functions, closures and methods.
#include "embed/quick_entries.h"
#include "vm/model/operands.h"
#include "vm/semantics/calls.h"
#include "vm/semantics/frames.h"
#include "vm/semantics/resolution.h"

namespace minphp::api {
namespace detail {
namespace {

void drop(std::span<php::Value> arguments) {
  for (const php::Value& argument : arguments) {
    if (argument.is_counted()) php::release(argument.counted());
  }
}

// Calls whatever `find(vm)` gives, and then drops the arguments.
template <typename Find>
[[gnu::noinline]] RawValue call_in_general(Vm& vm, PassedSlots slots, Find find) {
  const Callable callable = find(vm);
  php::Value result = callable ? callable.call(vm, owned_values(slots)) : php::Value();
  drop(owned_values(slots));
  return result.leak();
}

// Moves the arguments to where the next frame's parameters will be. False, with nothing done that counts, if one of
// them needs a coercion or a slow check.
[[gnu::always_inline]] inline bool place_arguments(Vm& vm, const php::Function& function, PassedSlots slots) {
  const php::Value* const arguments = owned_values(slots).data();
  php::Value* const parameters = reinterpret_cast<Frame*>(vm.stack.top)->slots();
  const TypeCheck* const types = function.parameter_types;
#pragma GCC unroll 3
  for (std::size_t index = 0; index < slots.count; ++index) {
    if (!types[index].accepts_quickly(arguments[index])) [[unlikely]] {
      return false;
    }
    parameters[index].set_raw(arguments[index]);
  }
  return true;
}

// After place_arguments(). The locals are left to the caller.
[[gnu::always_inline]] inline Frame& push_entry_frame(Vm& vm, const CallTarget& target, std::uint32_t count) {
  Frame& frame = *push_frame(vm, vm.frame, target.function, target.function.frame_bytes, count, target.closure,
                             Frame::IsDynamic | Frame::IsEntry);
  frame.pc = target.function.entry;
  new (&frame.self) php::Value(target.self);
  return frame;
}

// Ends a plain entry, whose machine code has given `pc`.
[[gnu::noinline]] CallResult finish_call(Core& core, void* pc) {
  const auto finish = [pc](Vm& vm) { return finish_executing(vm, static_cast<Instruction*>(pc)).leak(); };
  return enter_quickly(core.link, finish, HostEntry::Begun());
}

// `find` gives the same target as a Callable, for a call that cannot go the quick way of frames.h.
template <typename Find>
[[gnu::always_inline]] inline RawValue call_target(Vm& vm, const CallTarget& target, PassedSlots slots, Find find) {
  php::Function& function = target.function;
  const auto count = static_cast<std::uint32_t>(slots.count);
  if (function.body != nullptr || !can_call_quickly(vm, function, count) || !place_arguments(vm, function, slots))
      [[unlikely]] {
    return call_in_general(vm, slots, find);
  }
  complete_quickly(vm, push_entry_frame(vm, target, count), function, count, target.closure);
  return execute_call(vm, function).leak();
}

CallTarget target_of_closure(Object& closure) {
  const auto& bound = php::BoundFunction::of(closure);
  return {*bound.function, bound.receiver, &closure};
}

// The class of the object that a Function depends on, or null.
const void* class_of_object(const Value& target, const Value& receiver) {
  const php::Value& object = inner(target).is_object() ? inner(target) : inner(receiver);
  return object.is_object() ? &object.as_object().klass() : nullptr;
}

// It holds copies, because the call may drop the handles.
Callable callable_of(const Value& target, const Value& receiver, std::uint32_t magic_depth) {
  Callable callable;
  callable.target = inner(target);
  if (!receiver.is_null()) callable.receiver = inner(receiver);
  callable.receiver.set_extra(magic_depth);
  return callable;
}

// For Function::magic_depth_, in a handle that looks for its callable at each call.
constexpr std::uint32_t by_name = UINT32_MAX;

// Whether it is, or belongs to, something that a restore takes away and may then free.
bool is_provisional(const Callable& callable) {
  if (callable.receiver.type() == Type::Class)
    return callable.receiver.pointer<php::Class>()->tenure != Tenure::Lasting;
  return callable.target.type() == Type::Function && callable.function().tenure != Tenure::Lasting;
}

Callable find_public_method(Vm& vm, Object& object, std::string_view name) {
  php::Function* const method = object.klass().methods.find(name);
  if (method == nullptr) return find_method(vm, object, String(vm.heap, name), nullptr);
  if (is_accessible(*method, nullptr)) return {*method, object};
  vm.throw_error("Call to ", visibility_name(method->modifiers), " method ", method->qualified_name(),
                 "() from global scope");
  return {};
}

}  // namespace

Callable require_callable(Vm& vm, const php::Value& value) {
  std::string problem;
  Callable callable = resolve_callable(vm, value, &problem);
  if (!callable && !vm.failed()) vm.type_error("Value must be a valid callback, ", problem);
  return callable;
}

CallResult call_with_copies(Link* link, Values values, void* context, CallResult (*run)(void*, PassedSlots)) {
  const ArgumentList arguments(link, values);
  if (Failure failure = arguments.check()) return failed_call(std::move(failure));
  const std::span<const php::Value> copies = arguments.values();
  if (!is_alive(link)) return run(context, {nullptr, 0});  // which says why not
  for (const php::Value& copy : copies) {
    if (copy.is_counted()) ++copy.counted()->count;
  }
  return run(context, {reinterpret_cast<const Slot*>(copies.data()), copies.size()});
}

CallResult refuse_call(Link* link, PassedSlots arguments, Failure why) {
  for (const Slot& slot : std::span(arguments.first, arguments.count)) {
    if (slot.tag <= Slot::real) continue;
    ++link->count;
    static_cast<void>(Access::adopt(slot, link));
  }
  return failed_call(std::move(why));
}

CallResult refuse_entry(Link* link, PassedSlots arguments) {
  return refuse_call(link, arguments, is_alive(link) ? engine_is_unwinding() : engine_is_gone());
}

Failure object_is_gone() {
  return usage_error("The object was made after the checkpoint that the engine went back to");
}

[[gnu::noinline]] CallResult conclude_unusually(Core& core, RawValue raw) {
  const bool is_outermost = core.vm.entries.depth == 1;
  php::Value result = php::Value::adopt(raw);
  if (is_outermost) core.finish_entry();
  if (!core.vm.failed()) return call_result_of(core.link, read_slot(result).leak());
  result = {};
  return failed_call(core.take_error(is_outermost));
}

}  // namespace detail

using detail::call_in_general;
using detail::call_target;
using detail::CallResult;
using detail::inner;
using detail::PassedSlots;

CallResult Value::invoke(PassedSlots arguments) const {
  if (link_ == nullptr) return detail::refuse_call(link_, arguments, detail::mismatch("callable", *this));
  if (!can_enter(link_)) return refuse_entry(link_, arguments);
  return enter_quickly(*link_, [this, arguments](Vm& vm) {
    const auto find = [this](Vm& engine) { return detail::require_callable(engine, php::Value(inner(*this))); };
    const php::Value& callee = inner(*this);
    if (!callee.is_object() || &callee.as_object().klass() != vm.registry.closure_class) {
      return call_in_general(vm, arguments, find);
    }
    return call_target(vm, detail::target_of_closure(callee.as_object()), arguments, find);
  });
}

[[gnu::flatten]] CallResult Value::invoke_method(std::string_view name, PassedSlots arguments) const {
  if (!inner(*this).is_object()) return detail::refuse_call(link_, arguments, detail::mismatch("object", *this));
  if (!can_enter(link_)) return refuse_entry(link_, arguments);
  return enter_quickly(*link_, [this, name, arguments](Vm& vm) {
    Object& object = inner(*this).as_object();
    const auto find = [&object, name](Vm& engine) { return detail::find_public_method(engine, object, name); };
    php::Function* const method = object.klass().methods.find(name);
    if (method == nullptr || method->is(modifier::is_private | modifier::is_protected | modifier::is_static))
        [[unlikely]] {
      return call_in_general(vm, arguments, find);
    }
    return call_target(vm, {*method, inner(*this)}, arguments, find);
  });
}

Result<Function> Function::resolve(const Value& given) {
  if (detail::Access::link(given) == nullptr) return detail::mismatch("callable", given);
  Function function;
  function.given_ = given;
  Result<Value> resolved = detail::enter(detail::Access::link(given), [&function](detail::Core& core) {
    Callable callable = detail::require_callable(core.vm, inner(function.given_));
    if (detail::is_provisional(callable)) {
      function.target_ = function.given_;
      function.magic_depth_ = detail::by_name;
      return php::Value();
    }
    function.magic_depth_ = callable.receiver.extra();
    function.target_ = core.wrap(std::move(callable.target));
    if (!callable.receiver.is_undefined()) function.receiver_ = core.wrap(std::move(callable.receiver));
    function.object_class_ = detail::class_of_object(function.target_, function.receiver_);
    return php::Value();
  });
  if (!resolved) return std::move(resolved).failure();
  return function;
}

template <std::size_t count>
[[gnu::flatten]] CallResult Function::invoke(PassedSlots arguments) const {
  if constexpr (count != any_count) arguments.count = count;
  const detail::Link* const link = detail::Access::link(target_);
  if (inner(target_).tag() != tag::of(php::Type::Function) || !receiver_.is_null() || link->engine == nullptr)
      [[unlikely]] {
    return invoke_in_general(arguments);
  }
  detail::Core& core = *link->core;
  Vm& vm = core.vm;
  php::Function& function = *inner(target_).pointer<php::Function>();
  const void* const door = function.compiled_entry;
  if (door == nullptr || function.plain_count != arguments.count || vm.failed() || !HostEntry::would_be_plain(vm) ||
      !vm.stack.has_room(function.frame_bytes) || !detail::place_arguments(vm, function, arguments)) [[unlikely]] {
    return invoke_in_general(arguments);
  }
  HostEntry::begin_plainly(vm);
  // The code at a function's start clears its other locals, and takes a step.
  vm.frame = &detail::push_entry_frame(vm, {function, {}}, static_cast<std::uint32_t>(arguments.count));
  vm.probes.count_php_entry();
  void* const pc = vm.machine_code.enter(&vm, door, false, reinterpret_cast<std::uintptr_t>(vm.frame), 0, 0);
  if (!detail::has_run_through(vm, pc) || !can_end_quietly(core) || !detail::can_cross(vm.returned.tag()))
      [[unlikely]] {
    return detail::finish_call(core, pc);
  }
  HostEntry::end_plainly(vm);
  return call_result_of(core.link, vm.returned.leak());
}

template CallResult Function::invoke<0>(PassedSlots arguments) const;
template CallResult Function::invoke<1>(PassedSlots arguments) const;
template CallResult Function::invoke<2>(PassedSlots arguments) const;
template CallResult Function::invoke<3>(PassedSlots arguments) const;
template CallResult Function::invoke<Function::any_count>(PassedSlots arguments) const;

[[gnu::noinline, gnu::flatten]] CallResult Function::invoke_in_general(PassedSlots arguments) const {
  detail::Link* const link = detail::Access::link(target_);
  if (!can_enter(link)) return refuse_entry(link, arguments);
  if (magic_depth_ == detail::by_name) [[unlikely]] {
    const auto find = [this](Vm& vm) { return detail::require_callable(vm, php::Value(inner(given_))); };
    return enter_quickly(*link, [&](Vm& vm) { return call_in_general(vm, arguments, find); });
  }
  if (detail::class_of_object(target_, receiver_) != object_class_) [[unlikely]] {
    return refuse_call(link, arguments, detail::object_is_gone());
  }
  return enter_quickly(*link, [this, arguments](Vm& vm) {
    const auto find = [this](Vm& /*engine*/) { return detail::callable_of(target_, receiver_, magic_depth_); };
    const php::Value& target = inner(target_);
    if (target.is_string()) return call_in_general(vm, arguments, find);
    const php::Value none;
    const php::Value& self = receiver_.is_null() ? none : inner(receiver_);
    return call_target(vm,
                       target.is_object() ? detail::target_of_closure(target.as_object())
                                          : CallTarget{*target.pointer<php::Function>(), self},
                       arguments, find);
  });
}

}  // namespace minphp::api
