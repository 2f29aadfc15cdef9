#include "embed/host_function.h"

#include "embed/host_bindings.h"
#include "vm/builtins/builtin.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/type_checks.h"

namespace minphp::api::detail {
namespace {

// Compiled code trusts a built-in's return type, so a host's result is coerced to that, or refused.
[[gnu::noinline]] void fit_result(Vm& vm, const Frame& frame, php::Value& result) {
  const php::Function& function = *frame.function;
  const TypeDeclaration& type = function.code->return_type;
  if (vm.failed() || result.is_undefined()) return;
  if (type.allows(type_mask::void_)) result = nullptr;
  const php::Class* called = frame.self.is_object()      ? &frame.self.as_object().klass()
                             : frame.self.is_undefined() ? nullptr
                                                         : frame.self.pointer<php::Class>();
  if (type.allows(type_mask::void_) ||
      coerce_to_type(vm, function.return_type, result, function.scope, false, called) || vm.failed())
    return;
  vm.type_error(function.qualified_name(), "(): Return value must be of type ",
                resolved_type_name(type, function.scope, called), ", ", value_name(result), " returned");
}

[[gnu::always_inline]] inline php::Value call_with(Vm& vm, Frame& frame, const php::Value* arguments) {
  auto& binding = *static_cast<Binding*>(frame.function->host_data);
  php::Value result = call_host(vm, *binding.function, binding.unwatched_calls,
                                {binding.link, as_slots(&frame.self), as_slots(arguments)}, &frame);
  if (!frame.function->return_type.accepts_quickly(result)) [[unlikely]] {
    fit_result(vm, frame, result);
  }
  return result;
}

php::Value call_fixed(Vm& vm, Frame& frame) { return call_with(vm, frame, frame.slots()); }

php::Value call_variadic(Vm& vm, Frame& frame) {
  const std::size_t fixed = frame.function->fixed_count;
  const Variadic rest = binding::Parameter<Variadic>::read(Call(vm, frame), fixed + 1, frame.slots()[fixed]);
  if (vm.failed()) return {};
  std::vector<php::Value> arguments(frame.slots(), frame.slots() + fixed);
  arguments.emplace_back(Array::list(vm.heap, rest));
  return call_with(vm, frame, arguments.data());
}

std::string parameter_list(const Namespace& names, const Routine& routine, const Signature& parts) {
  std::string list;
  for (std::size_t position = 0; position < routine.prototype->parameters.size(); ++position) {
    if (position > 0) list += ", ";
    if (!parts.has_list) {
      list += concat(names.spell(routine.prototype->parameters[position]), " $arg", position + 1);
      continue;
    }
    const ParameterText& parameter = parts.parameters[position];
    list += concat(parameter.type.text, (parameter.modifiers & modifier::is_variadic) != 0 ? " ...$" : " $",
                   parameter.name);
    if (!parameter.default_value.empty())
      list += concat(" = ", routine.compiled_default(parts, position) != nullptr ? "UNKNOWN" : parameter.default_value);
  }
  return list;
}

std::string head_of(const Routine& routine, const Signature& parts) {
  std::string head = routine.is_static ? "static " : "";
  if ((parts.modifiers & modifier::is_final) != 0) head += "final ";
  if ((parts.modifiers & modifier::visibility) != 0) head += concat(visibility_name(parts.modifiers), " ");
  return concat(head, parts.name);
}

std::pair<std::string, BuiltinBody> row_of_one(const Namespace& names, const Routine& routine) {
  const Signature parts = routine.parts();
  const std::string_view result = equals_ignoring_case(parts.name, "__toString") ? "string" : parts.result;
  // A promise's value reaches the script unchecked. A tentative type is one that nothing relies on.
  const TypeMask promised = routine.prototype->result.mask;
  const bool may_differ = routine.prototype->is_awaited &&
                          (routine.prototype->result.bound != nullptr || (promised & type_mask::object) != 0 ||
                           (promised & ~TypeText{result}.rough_mask()) != 0);
  const std::string_view colon = result.empty() ? "" : may_differ ? ": tentative " : ": ";
  return {concat(head_of(routine, parts), "(", parameter_list(names, routine, parts), ")", colon, result),
          routine.is_variadic ? call_variadic : call_fixed};
}

}  // namespace

// The limits are served here, not at the next safe point, for more calls may come before that.
php::Value finish_call(Core& core, Slot slot, Frame* frame) {
  if (core.vm.limits.interrupted) core.vm.limits.end_budget();
  core.vm.tick(0);
  return slot.tag == awaiting ? await_promise(core, frame) : value_in(slot);
}

php::Value dispatch_watched(HostFunction& function, int& unwatched_calls, const Invocation& call, Frame* frame) {
  Slot slot;
  Core& core = *call.link->core;
  core.run_host_code(unwatched_calls, [&] { slot = function.invoke(call); });
  return finish_call(core, slot, frame);
}

Slot refuse(const Invocation& call, std::size_t number, const Error& error) {
  if (call.subject == nullptr) return refuse_argument(call.link, number, error);
  constexpr std::string_view nameless = "Value ";
  Error named = error;
  if (error.kind == Error::Kind::Conversion && error.message.starts_with(nameless))
    named.message = concat(call.subject, " ", std::string_view(error.message).substr(nameless.size()));
  return raise_in_script(call.link, named);
}

Slot share_text(Link* link, std::string_view text) {
  if (text.size() >= Heap::largest_small) return give(link, to_php(link, text));
  const RawValue string = php::Value(String(link->core->vm.heap, text)).leak();
  return {string.payload, string.tag};
}

std::pair<std::string, BuiltinBody> Bindings::row_of(const Routine& first) const {
  if (first.next == nullptr) return row_of_one(names, first);
  return {head_of(first, first.parts()) + "(mixed ...$arguments)", call_overloaded};
}

void Bindings::attach_one(php::Function& function, const Routine& routine) {
  function.host_data = &bindings_.emplace_back(Binding{&link, routine.function.get()});
  if (routine.extras == nullptr) return;
  // The registry has just read this declaration, and nothing else has seen it.
  auto& code = const_cast<FunctionCode&>(*function.code);
  const Signature parts = routine.parts();
  for (std::size_t position = 0; position < parts.parameters.size(); ++position) {
    const Initializer* compiled = routine.compiled_default(parts, position);
    if (compiled == nullptr) continue;
    code.parameters[position].default_value = *compiled;
    code.parameters[position].default_value.source = vm.registry.intern(parts.parameters[position].default_value);
  }
}

php::Function& Bindings::make_overload(const Routine& routine, php::Class* scope) {
  const auto [signature, body] = row_of_one(names, routine);
  php::Function& function = *vm.registry.make_builtin(signature, body, scope);
  attach_one(function, routine);
  return function;
}

void Bindings::attach(php::Function& function, const Routine& first) {
  if (first.next == nullptr) return attach_one(function, first);
  Binding& binding = bindings_.emplace_back(Binding{&link});
  function.host_data = &binding;
  for (const Routine* each = &first; each != nullptr; each = each->next)
    binding.overloads.push_back(&make_overload(*each, function.scope));
}

}  // namespace minphp::api::detail
