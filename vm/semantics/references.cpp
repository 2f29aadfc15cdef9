#include "vm/semantics/references.h"

#include "vm/engine/vm.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/type_checks.h"

namespace minphp {

bool assign_checked(Vm& vm, Reference& reference, Value& value) {
  const Ref<Reference> held(&reference);
  // A coercion can run code that changes the list.
  std::vector<const Property*> holders;
  for (const TypeSource* source = reference.sources; source != nullptr; source = source->next) {
    if (!source->property->type.accepts_quickly(value) || source->next != nullptr || !holders.empty()) {
      holders.push_back(source->property);
    }
  }
  Value agreed;
  for (const Property* property : holders) {
    Value coerced = value;
    if (!coerce_to_type(vm, property->type, coerced, property->owner, runs_strictly(vm.frame))) {
      if (!vm.failed())
        vm.type_error("Cannot assign ", value_name(value), " to reference held by ", describe(*property));
      return false;
    }
    if (property != holders[0] && agreed.type() != coerced.type()) {
      vm.type_error("Cannot assign ", value_name(value), " to reference held by ", describe(*holders[0]), " and ",
                    describe(*property), ", as this would result in an inconsistent type conversion");
      return false;
    }
    agreed = std::move(coerced);
  }
  if (!holders.empty()) value = std::move(agreed);
  reference.value = value;
  return true;
}

void store_over(Vm& vm, Value& slot, Tag tag, std::int64_t payload) {
  Value value;
  value.set_raw(tag, payload);
  assign(vm, slot.tag() == tag::alias ? *slot.pointer<Value>() : slot, std::move(value));
}

}  // namespace minphp
