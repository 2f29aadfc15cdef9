#include "vm/model/function.h"

#include "base/text.h"
#include "vm/model/class.h"

namespace minphp {

TypeCheck::TypeCheck(const TypeDeclaration& type) : declaration(&type) {
  TypeMask mask = type.is_declared() ? type.mask : type_mask::mixed;
  if (type.allows(type_mask::void_)) mask |= type_mask::null;
  for (unsigned each = 1; each <= static_cast<unsigned>(Type::Resource); ++each) {
    // With the counted flag and without.
    if ((mask & (1U << each)) != 0) tags |= std::uint64_t{3} << tag::of(static_cast<Type>(each));
  }
}

const ParameterCode* Function::parameter_for(std::size_t position) const {
  if (position < fixed_count) return &code->parameters[position];
  return code->is_variadic() ? &code->parameters.back() : nullptr;
}

bool Function::takes_reference_at(std::size_t position) const {
  const ParameterCode* parameter = takes_references ? parameter_for(position) : nullptr;
  return parameter != nullptr && parameter->is(modifier::by_reference);
}

std::string Function::qualified_name() const {
  return scope != nullptr ? concat(scope->display_name(), "::", name) : std::string(name.view());
}

}  // namespace minphp
