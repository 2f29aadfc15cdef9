#include "vm/builtins/parent_hooks.h"

#include <map>

#include "vm/builtins/builtin.h"
#include "vm/engine/forgetting.h"
#include "vm/semantics/properties.h"

namespace minphp {
namespace {

struct PlainAccessors : LastingState {
  void forget(const FreedCode& freed) override {
    std::erase_if(functions, [&](const auto& entry) { return freed.includes(entry.second->scope); });
  }

  std::map<std::pair<const Property*, bool>, Function*> functions;
};

// The access is made as if by the calling hook, for which the property is its stored value.
template <typename Access>
Value as_caller(Call& call, Access access) {
  Frame* const own = std::exchange(call.vm().frame, call.frame().caller);
  Value result = access(static_cast<const Property*>(own->function->host_data)->name, own->caller->scope());
  call.vm().frame = own;
  return result;
}

Value get_stored(Call& call) {
  return as_caller(
      call, [&](const String& name, Class* scope) { return read_property(call.vm(), call.self(), name, scope); });
}

Value set_stored(Call& call, const Value& value) {
  return as_caller(call, [&](const String& name, Class* scope) {
    return write_property(call.vm(), call.self(), name, value, scope);
  });
}

}  // namespace

Function* parent_hook(Vm& vm, Class& parent, const String& name, bool sets) {
  const Property* property = parent.properties.find(name);
  if (property == nullptr || property->is(modifier::is_private)) {
    vm.throw_error(property == nullptr ? "Undefined property " : "Cannot access private property ",
                   parent.display_name(), "::$", name);
    return nullptr;
  }
  if (Function* hook = sets ? property->set_hook : property->get_hook;
      hook != nullptr && !hook->is(modifier::is_abstract))
    return hook;
  Function*& accessor = vm.state<PlainAccessors>().functions[{property, sets}];
  if (accessor == nullptr) {
    accessor = sets ? vm.registry.make_builtin("set($value)", body_of<set_stored>, property->owner)
                    : vm.registry.make_builtin("get()", body_of<get_stored>, property->owner);
    accessor->name = String(vm.heap, concat("$", name, sets ? "::set" : "::get"));
    accessor->host_data = const_cast<Property*>(property);
  }
  return accessor;
}

}  // namespace minphp
