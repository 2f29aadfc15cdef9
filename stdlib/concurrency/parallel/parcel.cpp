#include "stdlib/concurrency/parallel/parcel.h"

namespace minphp::parallel {

std::string layout_of(const Class& klass) {
  std::string layout =
      concat(klass.kind_name(), reinterpret_cast<std::int64_t>(klass.state_type), packs_itself(klass) ? "!" : "");
  for (const Property* property : klass.slots) {
    layout += property != nullptr ? concat(";", property->mangled_name, ":", property->code->type.to_string()) : ";";
  }
  return layout;
}

bool packs_itself(const Class& klass) {
  return klass.methods.find("__serialize") != nullptr && klass.methods.find("__unserialize") != nullptr;
}

Failed refuse_copy(Vm& vm, std::string_view what, std::string_view detail) {
  return vm.failed() ? Failed{} : vm.throw_error("Minphp\\parallel() cannot copy ", what, detail);
}

}  // namespace minphp::parallel
