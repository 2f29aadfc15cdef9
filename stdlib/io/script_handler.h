// An object of the script's whose methods serve a stream or a filter, and any of which may be missing.
#pragma once

#include <initializer_list>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

// Undefined if the object has no such method, or the call fails.
inline Value call_if_present(Vm& vm, Object& object, std::string_view name,
                             std::initializer_list<Value> arguments = {}) {
  const ObjectRef held(&object);
  Function* method = object.klass().methods.find(name);
  if (method != nullptr && method->is(modifier::is_static))
    return Callable(*method, object.klass()).call(vm, arguments);
  if (method != nullptr && is_accessible(*method, nullptr)) return call_method(vm, object, *method, arguments);
  if (object.klass().magic.call == nullptr) return {};
  return Callable(String(vm.heap, name), object.klass(), held).call(vm, arguments);
}

}  // namespace minphp
