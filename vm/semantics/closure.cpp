#include "vm/semantics/closure.h"

#include "vm/engine/code_store.h"
#include "vm/engine/scoped_functions.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/lifetime.h"
#include "vm/semantics/resolution.h"

namespace minphp {
namespace {

constexpr std::string_view in_future = ", this will be an error in PHP 9";

Value relay_to_magic(Vm& vm, Frame& frame) {
  return Callable(frame.function->name, *frame.scope(), frame.self).apply(vm, frame.variadic_arguments(vm.heap, 0));
}

struct RelayModel : LastingState {
  explicit RelayModel(Vm& vm) : function(*vm.registry.make_builtin("relay(mixed ...$arguments)", relay_to_magic)) {}
  const Function& function;
};

// A closure of a method that only __call or __callStatic knows has a function of its own, which passes the name on.
ObjectRef relay_closure(Vm& vm, const Callable& callable) {
  const Function& model = vm.state<RelayModel>().function;
  const Function& magic = callable.function();
  const CodeHold unit = vm.registry.code().make_unit();
  Function& relay = vm.registry.make_function(*model.code, magic.scope, unit.get());
  relay.body = model.body;
  relay.name = callable.target.as_string();
  relay.modifiers = modifier::is_public | (magic.modifiers & modifier::is_static);
  return Closure::make(vm, relay, callable.receiver);
}

bool are_same_function(const Function& one, const Function& other) {
  const bool are_relays = one.is_builtin() && one.unit != nullptr && one.code == other.code;
  return &one == &other || (are_relays && one.scope == other.scope && one.name == other.name);
}

void copy_variables(Object& closure, Object& original) {
  for (std::uint32_t i = 0; i < closure.slot_count; ++i) {
    const bool is_shared = i < closure.state<Closure>().function->capture_count;
    const Value& variable = original.slot(i);
    closure.slot(i) = is_shared ? variable : variable.copy_for_container();
  }
}

// Empty if the binding is allowed.
std::string binding_problem(const Closure& closure, const Object* new_this, const Class* new_scope) {
  const Function& function = *closure.function;
  const bool is_method = closure.is_from_callable() && function.scope != nullptr;
  if (new_this != nullptr && function.is(modifier::is_static)) return "Cannot bind an instance to a static closure";
  if (new_this != nullptr && is_method && !new_this->is_instance_of(*function.scope)) {
    return concat("Cannot bind method ", function.qualified_name(), "() to object of class ",
                  new_this->klass().display_name());
  }
  if (new_this == nullptr && is_method && !function.is(modifier::is_static)) return "Cannot unbind $this of method";
  if (new_this == nullptr && !closure.is_from_callable() && closure.receiver.is_object() && function.code->uses_this) {
    return "Cannot unbind $this of closure using $this";
  }
  if (new_scope == function.scope) return {};
  if (new_scope != nullptr && new_scope->is_builtin())
    return concat("Cannot bind closure to scope of internal class ", new_scope->name);
  return closure.is_from_callable()
             ? concat("Cannot rebind scope of closure created from ", is_method ? "method" : "function")
             : "";
}

}  // namespace

ObjectRef Closure::make(Vm& vm, Function& function, Value receiver) {
  Class& klass =
      vm.registry.closure_class != nullptr ? *vm.registry.closure_class : vm.registry.builtin_class("Closure");
  const std::size_t variables = function.is_closure() ? function.capture_count + function.code->statics.size() : 0;
  Object* object =
      allocate_bare_object(vm, klass, Heap::rounded(sizeof(Closure)), static_cast<std::uint32_t>(variables));
  Closure& closure = *new (&object->state<Closure>()) Closure;
  closure.function = &function;
  CodeUnit::hold(function.unit);
  closure.receiver.initialize(std::move(receiver));
  for (Value& slot : object->slots()) slot.set_tag(tag::undefined);
  return ObjectRef::adopt(object);
}

ObjectRef Closure::from_callable(Vm& vm, const Callable& callable) {
  if (callable.target.is_object()) return ObjectRef(&callable.target.as_object());
  return callable.target.is_string() ? relay_closure(vm, callable) : make(vm, callable.function(), callable.receiver);
}

ObjectRef Closure::bind(Vm& vm, Object& closure, Object* new_this, Class* new_scope) {
  const Closure& state = closure.state<Closure>();
  if (const std::string problem = binding_problem(state, new_this, new_scope); !problem.empty()) {
    vm.warning(problem, in_future);
    return nullptr;
  }
  // $this needs some scope to be in.
  if (new_scope == nullptr && new_this != nullptr) new_scope = vm.registry.closure_class;
  Function& function =
      state.is_from_callable() ? *state.function : function_in_scope(vm, *state.function->code, new_scope);
  ObjectRef bound = make(vm, function,
                         new_this != nullptr    ? Value(ObjectRef(new_this))
                         : new_scope != nullptr ? class_value(*new_scope)
                                                : Value());
  copy_variables(*bound, closure);
  return bound;
}

void Closure::copy_from(Vm& /*vm*/, Object& original) {
  receiver = original.state<Closure>().receiver;
  copy_variables(Object::holding(*this), original);
}

std::optional<int> Closure::compare(Vm& /*vm*/, Object& /*self*/, Object& other) {
  const Closure* second = state_if<Closure>(other);
  const bool is_same = second != nullptr && is_from_callable() && are_same_function(*function, *second->function) &&
                       receiver.tag() == second->receiver.tag() &&
                       (receiver.is_undefined() || receiver.counted() == second->receiver.counted());
  return is_same ? 0 : 1;
}

Array Closure::properties_for(Vm& vm, Object& self, PropertyPurpose purpose) {
  if (purpose != PropertyPurpose::Debug) return {};
  const FunctionCode& code = *function->code;
  Array info = Array::hash(vm.heap);
  if (is_from_callable()) {
    info->set_text("function", String(vm.heap, function->qualified_name()));
  } else {
    info->set_text("name", function->name);
    info->set_text("file", code.file->path);
    info->set_text("line", code.line);
  }
  if (Array variables = static_variables(vm, *function, &self); !variables.empty())
    info->set_text("static", std::move(variables));
  if (receiver.is_object()) info->set_text("this", receiver);
  Array parameters = Array::hash(vm.heap);
  for (const ParameterCode& parameter : code.parameters) {
    parameters->set_text(concat(parameter.is(modifier::by_reference) ? "&$" : "$", parameter.name),
                         String(vm.heap, parameters.size() < code.required_count ? "<required>" : "<optional>"));
  }
  if (!parameters.empty()) info->set_text("parameter", std::move(parameters));
  return info;
}

Array static_variables(Vm& vm, Function& function, Object* closure) {
  const FunctionCode& code = *function.code;
  const bool has_own = closure != nullptr && function.is_closure();
  Array variables = Array::hash(vm.heap);
  for (std::size_t i = 0; has_own && i < code.captures.size(); ++i) {
    if (!closure->slot(i).is_undefined()) variables->set(code.captures[i].name, closure->slot(i).copy_for_container());
  }
  for (std::size_t i = 0; i < code.statics.size(); ++i) {
    const Value* value = has_own                       ? &closure->slot(code.captures.size() + i)
                         : i < function.statics.size() ? &function.statics[i]
                                                       : nullptr;
    if (value == nullptr || value->is_undefined()) value = &code.statics[i].initial.literal;
    variables->set(code.statics[i].name, value->is_undefined() ? Value(nullptr) : value->copy_for_container());
  }
  return variables;
}

}  // namespace minphp
