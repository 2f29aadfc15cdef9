#include "stdlib/support/declared_properties.h"

#include "vm/sdk/scripts.h"

namespace minphp {

Value declared_default(Vm& vm, const Property& property) {
  const PropertyCode& code = *property.code;
  if (!code.default_value.is_present()) return has_declared_default(property) ? Value(nullptr) : Value();
  Value value = evaluate(vm, code.default_value, property.owner);
  if (value.is_int() && code.type.allows(type_mask::real) && !code.type.allows(type_mask::integer)) {
    return static_cast<double>(value.as_int());
  }
  return value;
}

}  // namespace minphp
